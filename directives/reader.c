#include "directives/reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_MESSAGE = 400 };

bool is_at_end(const Reader *reader)
{
    return reader->next >= reader->directive->words.count;
}

const Word *here(const Reader *reader)
{
    return reader->next ? reader->directive->words.items + reader->next : reader->directive->words.items;
}

bool comes(const Reader *reader, int ahead, const char *text)
{
    return reader->next + ahead < reader->directive->words.count && strcmp(here(reader)[ahead].text, text) == 0;
}

bool take(Reader *reader, const char *text)
{
    bool is_there = comes(reader, 0, text);
    reader->next += is_there;
    return is_there;
}

int take_one_of(Reader *reader, const char *const *texts, int count)
{
    for (int i = 0; i < count; i++)
        if (texts[i] && take(reader, texts[i]))
            return i;
    return -1;
}

void skip_to_end(Reader *reader)
{
    reader->next = reader->directive->words.count;
}

void refuse(Reader *reader, const Word *at, const char *format, ...)
{
    if (reader->fault.message)
        return;
    char *message = arena_allocate(reader->arena, LONGEST_MESSAGE);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, LONGEST_MESSAGE, format, arguments);
    va_end(arguments);
    reader->fault = (ParseFault){message, at ? (int)(at - reader->directive->words.items) : 0};
    skip_to_end(reader);
}

void expected(Reader *reader, const char *what)
{
    static const char *const dialects[] = {"#pragma dvm", "DVM(...)", "#pragma spf", "!dvm$", "!dvm$"};
    refuse(reader, here(reader), "expected %s in '%s'", what, dialects[reader->directive->dialect]);
}

void expect(Reader *reader, const char *text)
{
    if (!take(reader, text))
        expected(reader, arena_format(reader->arena, "'%s'", text));
}

const Word *read_name(Reader *reader)
{
    static const Word missing = {""};
    if (!is_at_end(reader) && is_name(here(reader)->text))
        return &reader->directive->words.items[reader->next++];
    expected(reader, "a name");
    return &missing;
}

/* A compiler may compute an operand any number of times, or never. */
static bool has_effect(const char *text)
{
    static const char *const operators[] = {
        "++", "--", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "{", "}", "#", "##"};
    return strings_contain(&(Strings){(const char **)operators, COUNT(operators)}, text);
}

int measure_expression(Reader *reader)
{
    char closers[DEEPEST_BRACKETS];
    int depth = 0, count = 0;
    for (; reader->next + count < reader->directive->words.count; count++) {
        const Word *word = here(reader) + count;
        char sign = (char)(word->text[1] ? 0 : word->text[0]);
        bool opens = sign && strchr("([?", sign), closes = sign && strchr(")]:;", sign);
        if (!depth && (closes || sign == ','))
            break;
        if (has_effect(word->text)) {
            refuse(reader, word, "'%s' cannot stand in a directive, whose expressions have no effects", word->text);
            return 0;
        }
        if (opens && depth == DEEPEST_BRACKETS) {
            refuse(reader, word, "brackets in a directive may be nested at most %d deep", DEEPEST_BRACKETS);
            return 0;
        }
        if (closes && closers[depth - 1] != sign)
            break;
        if (opens)
            closers[depth++] = (char)(sign == '(' ? ')' : sign == '[' ? ']' : ':');
        depth -= closes;
    }
    if (!depth)
        return count;
    reader->next += count;
    expect(reader, (char[]){closers[depth - 1], '\0'});
    return 0;
}

Expression *new_expression(Reader *reader, int count)
{
    Expression *expression = NEW(reader->arena, Expression);
    *expression = (Expression){here(reader), count};
    PUSH(reader->arena, reader->directive->expressions, expression);
    return expression;
}

Expression *take_expression(Reader *reader, int count)
{
    Expression *expression = new_expression(reader, count);
    reader->next += count;
    if (!count)
        expected(reader, "an expression");
    return expression;
}

Expression *read_expression(Reader *reader)
{
    return take_expression(reader, measure_expression(reader));
}
