#include "directives/reader.h"

#include <ctype.h>
#include <string.h>

static const char *const dialect_names[] = {"dvm", "DVM", "spf", "fdvmh", "fdvm"};

static void number_operands(Directive *directive)
{
    EACH (expression, directive->expressions)
        expression->operand = directive->operand_count++;
    EACH (mention, directive->mentions) {
        mention->operand = directive->operand_count;
        directive->operand_count += 2 + mention->subscripts.count;
    }
}

Directive *parse_directive(Arena *arena, Dialect dialect, Words words, ParseFault *fault)
{
    static void (*const grammars[])(Reader *) = {read_pragma, read_macro, read_sapfor, read_fortran, read_fortran};
    Reader reader = {arena, NEW(arena, Directive)};
    *reader.directive = (Directive){.dialect = dialect, .words = words, .keyword = words.items};
    if (words.count > MOST_DIRECTIVE_WORDS)
        refuse(&reader, words.items, "a directive may have at most %d tokens", MOST_DIRECTIVE_WORDS);
    grammars[dialect](&reader);
    if (!is_at_end(&reader))
        expected(&reader, "the end of the directive");
    *fault = reader.fault;
    if (fault->message)
        return NULL;
    number_operands(reader.directive);
    return reader.directive;
}

bool is_in_fortran(const Directive *directive)
{
    return directive->dialect >= DIALECT_FORTRAN;
}

const Clause *find_clause(const Directive *directive, ClauseKind kind)
{
    EACH (clause, directive->clauses)
        if (clause->kind == kind)
            return clause;
    return NULL;
}

static bool is_letter_or_digit(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || (unsigned char)letter > 127;
}

bool is_name(const char *text)
{
    return is_letter_or_digit(*text) && !isdigit((unsigned char)*text) && !strpbrk(text, "'\"");
}

const char *spell(Arena *arena, Expression expression)
{
    Strings parts = {0};
    for (const Word *word = expression.first; word != expression.first + expression.count; word++) {
        const char *before = word == expression.first ? "(" : word[-1].text;
        if (*before == ',' ||
            (is_letter_or_digit(*word->text) && (is_letter_or_digit(*before) || strchr("])", *before))))
            PUSH(arena, parts, " ");
        PUSH(arena, parts, word->text);
    }
    return strings_join(arena, &parts, "");
}

const char *directive_to_text(Arena *arena, const Directive *directive)
{
    Strings lines = {0};
    PUSH(arena, lines, dialect_names[directive->dialect]);
    EACH (word, directive->words)
        PUSH(arena, lines, word.text);
    return strings_join(arena, &lines, "\n");
}

Directive *directive_from_text(Arena *arena, const char *text, ParseFault *fault)
{
    char *rest = arena_format(arena, "%s", text);
    const char *dialect = strsep(&rest, "\n");
    Words words = {0};
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (*line)
            PUSH(arena, words, (Word){line});
    for (int i = 0; i < COUNT(dialect_names); i++)
        if (strcmp(dialect, dialect_names[i]) == 0)
            return parse_directive(arena, (Dialect)i, words, fault);
    *fault = (ParseFault){"the text is no directive"};
    return NULL;
}
