#include "fortran/copy.h"

#include "fortran/text.h"

#include <string.h>

FortranCopy *begin_copy(Arena *arena, const FortranSource *source)
{
    FortranCopy *copy = NEW(arena, FortranCopy);
    *copy = (FortranCopy){arena, source, NEW_ARRAY(arena, AddedLines, source->lines.count)};
    return copy;
}

static int piece_length(const char *text, int width)
{
    if ((int)strnlen(text, (size_t)width + 1) <= width)
        return (int)strlen(text);
    int after_blank = 0, after_sign = 0;
    bool is_quoted = false;
    for (int i = 0; i < width; i++) {
        is_quoted ^= text[i] == '\'';
        if (!is_quoted && i && strchr(" ,(+-", text[i]))
            *(text[i] == ' ' ? &after_blank : &after_sign) = i + 1;
    }
    return after_blank ? after_blank : after_sign ? after_sign : width;
}

Strings wrap_fortran(Arena *arena, const char *text, int width)
{
    Strings pieces = {0};
    for (int length; *text; text += length) {
        length = piece_length(text, width);
        PUSH(arena, pieces, arena_format(arena, "%.*s", length, text));
    }
    return pieces;
}

void add_statement(FortranCopy *copy, int line, int origin, const char *statement)
{
    Strings pieces = wrap_fortran(copy->arena, statement, FIXED_WIDTH - FIXED_MARGIN);
    for (int i = 0; i < pieces.count; i++) {
        bool needs_sign = !copy->source->form.is_fixed && i + 1 < pieces.count;
        const char *text =
            arena_format(copy->arena, "     %c%s%s", i ? '&' : ' ', pieces.items[i], needs_sign ? "&" : "");
        PUSH(copy->arena, copy->before[line], (AddedLine){text, origin});
    }
    copy->has_additions = true;
}

/* The lines are short, so that they stay whole when their macros are expanded. */
static void carry_directive(FortranCopy *copy, const FortranComment *comment)
{
    enum { WIDTH = 40 };
    AddedLines *lines = &copy->before[comment->first_line];
    FortranToken last = {0};
    EACH (token, comment->tokens) {
        bool is_joined = last.text && token.line == last.line && token.column == last.column + (int)strlen(last.text);
        bool may_part = last.text && (!is_joined || strchr(",()", *last.text));
        if (!last.text || (may_part && strlen(LAST(*lines).text) + strlen(token.text) > WIDTH))
            PUSH(copy->arena, *lines, (AddedLine){last.text ? CARRIED_SENTINEL "+" : CARRIED_SENTINEL, token.line});
        LAST(*lines).text = arena_format(copy->arena, "%s%s%s", LAST(*lines).text, is_joined ? "" : " ", token.text);
        last = token;
    }
}

void carry_directives(FortranCopy *copy)
{
    EACH (comment, copy->source->comments)
        if (comment->sentinel == SENTINEL_DVM)
            carry_directive(copy, comment);
}

static bool is_carried(const FortranLine *line)
{
    return after_prefix(line->text + strspn(line->text, " "), CARRIED_SENTINEL) != NULL;
}

typedef struct {
    Arena *arena;
    Strings lines;
    const char *file;
    int number; /* of the next line */
} Printer;

static void print_line(Printer *printer, const FortranLine *place, const char *text)
{
    if (place->file != printer->file || place->number != printer->number)
        PUSH(printer->arena, printer->lines,
             arena_format(printer->arena, "#line %d \"%s\"", place->number, place->file));
    PUSH(printer->arena, printer->lines, text);
    printer->file = place->file;
    printer->number = place->number + 1;
}

const char *text_of_copy(const FortranCopy *copy)
{
    Printer printer = {copy->arena};
    const FortranLine *lines = copy->source->lines.items;
    for (int i = 0; i < copy->source->lines.count; i++) {
        EACH (added, copy->before[i])
            print_line(&printer, &lines[added.origin], added.text);
        print_line(&printer, &lines[i], is_carried(&lines[i]) ? "" : lines[i].text);
        /* The preprocessor passes over a `#line` in a branch that it leaves out. */
        if (preprocessor_command(&lines[i], copy->source->form) && !strchr(lines[i].text, '\\'))
            printer.file = NULL;
    }
    PUSH(copy->arena, printer.lines, "");
    return strings_join(copy->arena, &printer.lines, "\n");
}
