/* Parses the comments, after bringing each declaration to the form `keyword name ...`. */
#include "fortran/dvmh/internal.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_MESSAGE = 600, LONGEST_SHOWN_LINE = 400 };

typedef LIST(Expression) Phrases;

static void tell_at(FortranDvmh *dvmh, const FortranComment *comment, int token, const char *kind, const char *message)
{
    bool is_at_end = token >= comment->tokens.count;
    FortranToken at = !comment->tokens.count ? (FortranToken){"", comment->first_line, 1}
                      : is_at_end            ? LAST(comment->tokens)
                                             : comment->tokens.items[token];
    at.column += is_at_end ? (int)strlen(at.text) : 0;
    const FortranLine *line = &dvmh->source->lines.items[at.line];
    char *margin = arena_format(dvmh->arena, "%.*s", at.column - 1, line->text);
    for (char *letter = margin; *letter; letter++)
        *letter = *letter == '\t' ? '\t' : ' ';
    PUSH(dvmh->arena, dvmh->messages,
         arena_format(dvmh->arena, "%s:%d:%d: %s: %s", line->file, line->number, at.column, kind, message));
    if (strlen(line->text) <= LONGEST_SHOWN_LINE)
        PUSH(dvmh->arena, dvmh->messages,
             arena_format(dvmh->arena, "%5d | %s\n      | %s^", line->number, line->text, margin));
    dvmh->has_errors |= strcmp(kind, "error") == 0;
}

void error_at(FortranDvmh *dvmh, const PlacedDirective *placed, const Word *word, const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tell_at(dvmh, placed->comment, (int)word->place, "error", message);
}

void warning_at(FortranDvmh *dvmh, const PlacedDirective *placed, const Word *word, const char *message)
{
    tell_at(dvmh, placed->comment, (int)word->place, "warning", message);
}

const char *as_written(const FortranDvmh *dvmh, const PlacedDirective *placed, Expression words)
{
    Words written = {0};
    for (int i = 0; i < words.count; i++)
        PUSH(dvmh->arena, written, (Word){placed->comment->tokens.items[words.first[i].place].text});
    return spell(dvmh->arena, (Expression){written.items, written.count});
}

static Phrases split_words(Arena *arena, Expression words, const char *separator)
{
    Phrases phrases = {0};
    PUSH(arena, phrases, (Expression){words.first});
    for (int i = 0, depth = 0; i < words.count; i++) {
        const char *text = words.first[i].text;
        depth += (*text == '(') - (*text == ')');
        if (!depth && strcmp(text, separator) == 0)
            PUSH(arena, phrases, (Expression){words.first + i + 1});
        else
            LAST(phrases).count++;
    }
    return phrases;
}

static bool starts_with_word(Expression words, const char *text)
{
    return words.count && strcmp(words.first->text, text) == 0;
}

static Expression first_word(Expression words)
{
    return (Expression){words.first, words.count > 0};
}

static Expression other_words(Expression words)
{
    return words.count ? (Expression){words.first + 1, words.count - 1} : words;
}

/* A template takes no memory as an array of empty strings, and Flang then knows its scope and its bounds. */
static void declare_template(FortranDvmh *dvmh, const PlacedDirective *placed)
{
    const Words *words = &placed->directive->words;
    const char *declarator = as_written(dvmh, placed, (Expression){words->items + 1, words->count - 1});
    int line = placed->comment->first_line;
    add_statement(dvmh->copy, line, line, arena_format(dvmh->arena, "character(0) :: %s", declarator));
}

/* Why no directive can stand before `next`, or NULL. */
static const char *misplacement(const FortranComment *comment, const FortranStatement *next)
{
    if (!next || next->kind == FORTRAN_UNIT || (next->unit->contains && next->unit->contains->index < next->index))
        return "a directive must stand among the declarations or statements of a program unit";
    return next->first_line < comment->first_line ? "a directive cannot stand between the lines of a statement" : NULL;
}

/* Returns whether the words of the parts make a directive. */
static bool add_directive(FortranDvmh *dvmh, const FortranComment *comment, const Expression *parts, int count)
{
    Words words = {0};
    for (int part = 0; part < count; part++)
        for (int i = 0; i < parts[part].count; i++)
            PUSH(dvmh->arena, words, parts[part].first[i]);
    ParseFault fault;
    Directive *directive = parse_directive(dvmh->arena, DIALECT_FORTRAN, words, &fault);
    if (!directive) {
        bool is_at_word = words.items && fault.word < words.count;
        tell_at(dvmh, comment, is_at_word ? (int)words.items[fault.word].place : comment->tokens.count, "error",
                fault.message);
        return false;
    }
    PlacedDirective *placed = NEW(dvmh->arena, PlacedDirective);
    *placed = (PlacedDirective){directive, comment, dvmh->source->statements.items[comment->next]};
    /* An interface only repeats what its procedure says. */
    if (placed->next->kind == FORTRAN_NESTED)
        return true;
    PUSH(dvmh->arena, dvmh->directives, placed);
    if (directive->warning)
        warning_at(dvmh, placed, directive->keyword, directive->warning);
    if (directive->kind == DIRECTIVE_TEMPLATE)
        declare_template(dvmh, placed);
    return true;
}

/* `attribute, attribute :: name, name`, where only a template's name may have bounds. */
static void add_declarations(FortranDvmh *dvmh, const FortranComment *comment, Phrases attributes, Phrases names)
{
    Expression dimensions = {0};
    bool has_template = false;
    EACH (attribute, attributes) {
        has_template |= starts_with_word(attribute, "template");
        dimensions = starts_with_word(attribute, "dimension") ? other_words(attribute) : dimensions;
    }
    EACH (name, names)
        EACH (attribute, attributes) {
            Expression parts[] = {first_word(attribute), has_template ? first_word(name) : name,
                                  other_words(attribute)};
            if (starts_with_word(attribute, "template") && (name.count > 1 || dimensions.count))
                parts[2] = name.count > 1 ? other_words(name) : dimensions;
            if (!(has_template && starts_with_word(attribute, "dimension")) &&
                !add_directive(dvmh, comment, parts, COUNT(parts)))
                return;
        }
}

static void read_comment(FortranDvmh *dvmh, const FortranComment *comment)
{
    Arena *arena = dvmh->arena;
    Word *words = NEW_ARRAY(arena, Word, comment->tokens.count + 1);
    for (int i = 0; i < comment->tokens.count; i++)
        words[i] = (Word){in_lower_case(arena, comment->tokens.items[i].text), (unsigned)i};
    Expression all = {words, comment->tokens.count};
    Phrases sides = split_words(arena, all, "::");
    if (sides.count == 1 && starts_with_word(all, "template")) {
        sides.items[0] = first_word(all);
        PUSH(arena, sides, other_words(all));
    }
    if (sides.count == 2 && all.count <= MOST_DIRECTIVE_WORDS)
        add_declarations(dvmh, comment, split_words(arena, sides.items[0], ","),
                         split_words(arena, sides.items[1], ","));
    else
        add_directive(dvmh, comment, &all, 1);
}

void read_fortran_directives(FortranDvmh *dvmh)
{
    const FortranSource *source = dvmh->source;
    EACH (comment, source->comments) {
        if (comment->sentinel != SENTINEL_DVM || (!comment->tokens.count && !comment->fault))
            continue;
        const FortranStatement *next =
            comment->next < source->statements.count ? source->statements.items[comment->next] : NULL;
        const char *fault = comment->fault ? comment->fault : misplacement(comment, next);
        if (comment->is_cut)
            tell_at(dvmh, comment, 0, "warning",
                    arena_format(dvmh->arena, "fixed form drops what this directive has after column %d",
                                 source->form.width));
        if (fault)
            tell_at(dvmh, comment, 0, "error", fault);
        else
            read_comment(dvmh, comment);
    }
}
