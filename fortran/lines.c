/* Cuts a file, and those that it includes, into lines. */
#include "fortran/internal.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEEPEST_INCLUDE = 16, MOST_INCLUDED_LINES = 1 << 22 };

typedef struct {
    Arena *arena;
    FortranSource *source;
    FortranIncluder *includer;
    void *context;
    Strings open_files;
} Reading;

FortranForm fortran_form(const char *path, Strings flags)
{
    static const char *const fixed[] = {".f", ".F", ".for", ".FOR", ".fpp", ".FPP", ".ff", ".f77", ".fdv"};
    const char *ending = strrchr(path, '.');
    FortranForm form = {ending && strings_contain(&(Strings){(const char **)fixed, COUNT(fixed)}, ending), false,
                        FIXED_WIDTH};
    EACH (flag, flags) {
        const char *width = after_any_prefix(flag, "-ffixed-line-length= -ffixed-line-length-");
        if (width)
            form.width = (int)strtol(width, NULL, 10);
        if (strcmp(flag, "-ffixed-form") == 0 || strcmp(flag, "-ffree-form") == 0)
            form.is_fixed = strcmp(flag, "-ffixed-form") == 0;
        if (after_prefix(flag, "-fd-lines-as-"))
            form.d_lines_are_code = strcmp(flag, "-fd-lines-as-code") == 0;
    }
    form.width = form.width > FIXED_MARGIN ? form.width : INT_MAX / 2;
    return form;
}

Field fixed_field(const char *text, FortranForm form)
{
    int size = (int)strlen(text), tab = (int)strcspn(text, "\t");
    Field field = {size};
    if (*text == '&') {
        field = (Field){1, .continues = true};
    } else if (tab < size && tab < FIXED_MARGIN) {
        field.continues = text[tab + 1] >= '1' && text[tab + 1] <= '9';
        field.begin = tab + 1 + field.continues;
    } else if (size >= FIXED_MARGIN) {
        field = (Field){FIXED_MARGIN, .continues = !strchr(" 0", text[FIXED_MARGIN - 1])};
    }
    field.end = size - field.begin > form.width - FIXED_MARGIN ? field.begin + form.width - FIXED_MARGIN : size;
    return field;
}

static const char *after_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

const char *preprocessor_command(const FortranLine *line, FortranForm form)
{
    const char *sign = after_blanks(line->text);
    bool is_continuation = form.is_fixed && sign - line->text == FIXED_MARGIN - 1;
    return *sign == '#' && !is_continuation ? after_blanks(sign + 1) : NULL;
}

static const char *quoted_name(Arena *arena, const char *text)
{
    const char *end = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
    return end ? arena_format(arena, "%.*s", (int)(end - text - 1), text + 1) : NULL;
}

static const char *included_name(const Reading *reading, const FortranLine *line)
{
    const char *command = preprocessor_command(line, reading->source->form);
    const char *text = command ? command : after_blanks(line->text);
    return strncasecmp(text, "include", strlen("include")) == 0
               ? quoted_name(reading->arena, after_blanks(text + strlen("include")))
               : NULL;
}

/* Obeys `#line 5 "name"`, for the line after `line`. Returns whether it is that. */
static bool renumber(const Reading *reading, FortranLine *line)
{
    const char *command = preprocessor_command(line, reading->source->form);
    if (!command)
        return false;
    command = after_blanks(after_prefix(command, "line") ? command + strlen("line") : command);
    const char *file = quoted_name(reading->arena, command);
    char *rest;
    long number = strtol(file ? command + strlen(file) + 2 : command, &rest, 10);
    if (number < 1 || number > INT_MAX / 2)
        return false;
    file = file ? file : quoted_name(reading->arena, after_blanks(rest));
    line->file = file ? file : line->file;
    line->number = (int)number - 1;
    return true;
}

static void add_file(Reading *reading, const char *path, const char *text);

static bool add_included(Reading *reading, const FortranLine *line)
{
    const char *name = reading->includer ? included_name(reading, line) : NULL, *path = NULL;
    if (!name || reading->open_files.count > DEEPEST_INCLUDE || reading->source->lines.count > MOST_INCLUDED_LINES)
        return false;
    const char *text = reading->includer(reading->context, LAST(reading->open_files), name, &path);
    if (!text || strings_contain(&reading->open_files, path))
        return false;
    strings_add_once(reading->arena, &reading->source->included, path);
    add_file(reading, path, text);
    return true;
}

static void add_file(Reading *reading, const char *path, const char *text)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    PUSH(reading->arena, reading->open_files, path);
    FortranLine line = {path, .is_included = reading->open_files.count > 1};
    for (const char *at = after_prefix(text, byte_order_mark) ? text + strlen(byte_order_mark) : text; *at;) {
        size_t size = strcspn(at, "\n");
        line.number++;
        line.text = arena_format(reading->arena, "%.*s", (int)(size - (size && at[size - 1] == '\r')), at);
        line.offset = (size_t)(at - text);
        if (!renumber(reading, &line) && !add_included(reading, &line))
            PUSH(reading->arena, reading->source->lines, line);
        at += size + (at[size] == '\n');
    }
    reading->open_files.count--;
}

FortranSource *read_fortran_lines(Arena *arena, const char *path, const char *text, FortranForm form,
                                  FortranIncluder *includer, void *context)
{
    Reading reading = {arena, NEW(arena, FortranSource), includer, context};
    reading.source->form = form;
    add_file(&reading, path, text);
    return reading.source;
}
