#include "driver/profiling/columns.h"

#include "driver/reports/source_texts.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

static int width_of(const char *cell)
{
    int width = 0;
    for (Contents rest = {cell, strlen(cell)}; rest.size;)
        width += wcwidth(take_character(&rest));
    return width;
}

static const char *printable(Arena *arena, const char *text)
{
    char *made = arena_allocate(arena, strlen(text) + 1), *end = made;
    for (Contents rest = {text, strlen(text)}; rest.size;) {
        const char *start = rest.bytes;
        bool is_printable = wcwidth(take_character(&rest)) >= 0;
        end = is_printable ? mempcpy(end, start, (size_t)(rest.bytes - start)) : stpcpy(end, "?");
    }
    return made;
}

void add_cells(Columns *columns, ...)
{
    va_list cells;
    va_start(cells, columns);
    for (const char *cell; (cell = va_arg(cells, const char *));)
        PUSH(columns->arena, columns->cells, printable(columns->arena, cell));
    va_end(cells);
}

void print_columns(const Columns *columns)
{
    int count = (int)strlen(columns->alignments), *widths = NEW_ARRAY(columns->arena, int, count), pending = 0;
    for (int i = 0; i < columns->cells.count; i++) {
        int width = width_of(columns->cells.items[i]);
        widths[i % count] = width > widths[i % count] ? width : widths[i % count];
    }
    for (int i = 0; i < columns->cells.count; i++) {
        const char *cell = columns->cells.items[i];
        int room = widths[i % count] - width_of(cell), before = columns->alignments[i % count] == 'r' ? room : 0;
        pending += before;
        if (*cell)
            printf("%*s%s", pending, "", cell);
        pending = (*cell ? 0 : pending) + room - before + 2;
        if (i % count == count - 1) {
            putchar('\n');
            pending = 0;
        }
    }
}
