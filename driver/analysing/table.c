#include "driver/analysing/analysing.h"
#include "driver/analysing/rows.h"
#include "driver/reports/source_texts.h"
#include "toolchain/profiles/times.h"
#include "toolchain/project/outline.h"
#include "toolchain/system/steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

enum { TAB_WIDTH = 4, LONGEST_EXCERPT = 200, LOOP_COLUMN = 16, TIME_COLUMN = 8 };

typedef enum { PLAIN, BOLD, FAINT, GREEN, YELLOW, RED, CYAN } Style;

typedef struct {
    Arena *arena;
    bool has_colour;
    SourceTexts texts;
    int time_column; /* its width, or 0 without a profile */
} Printer;

/* Prints up to `size` bytes, with what is not printable as a question mark, and returns the columns they take. */
static int print_text(const char *text, size_t size)
{
    int columns = 0;
    mbstate_t state = {0};
    for (const char *end = text + strnlen(text, size); text < end;) {
        wchar_t character;
        size_t length = mbrtowc(&character, text, (size_t)(end - text), &state);
        int width = length <= (size_t)(end - text) ? wcwidth(character) : -1;
        if (*text == '\t')
            columns += printf("%*s", TAB_WIDTH - (columns % TAB_WIDTH), "");
        else if (width < 0)
            columns += printf("?");
        else
            columns += fwrite(text, 1, length, stdout) ? width : 0;
        state = (mbstate_t){0};
        text += length <= (size_t)(end - text) ? length : 1;
    }
    return columns;
}

static int print_styled(const Printer *printer, Style style, const char *text)
{
    static const char *const codes[] = {"0", "1", "2", "32", "33", "31", "36"};
    if (printer->has_colour && style != PLAIN)
        printf("\033[%sm", codes[style]);
    int columns = print_text(text, strlen(text));
    if (printer->has_colour && style != PLAIN)
        printf("\033[0m");
    return columns;
}

static void print_cell(const Printer *printer, Style style, const char *text, int width)
{
    int columns = print_styled(printer, style, text);
    printf("%*s", columns < width ? width - columns : 1, "");
}

/* Prints the source line at a position, and a caret under its column. */
static void print_excerpt(Printer *printer, json_object *position)
{
    int number = number_at(position, "line"), column = number_at(position, "column");
    SplitLine line = split_line(source_text(&printer->texts, text_at(position, "file")), number, column);
    if (!line.before.bytes || column < 1)
        return;
    size_t lead = line.before.size > LONGEST_EXCERPT ? LONGEST_EXCERPT / 2 : line.before.size;
    print_styled(printer, FAINT, arena_format(printer->arena, "%5d | ", number));
    int indent = print_text(line.after.bytes - lead, lead);
    print_text(line.after.bytes, line.after.size < LONGEST_EXCERPT ? line.after.size : LONGEST_EXCERPT);
    putchar('\n');
    print_styled(printer, FAINT, "      | ");
    printf("%*s", indent, "");
    print_styled(printer, GREEN, "^");
    putchar('\n');
}

static void print_message(Printer *printer, json_object *position, Style style, const char *kind, const char *message)
{
    print_styled(printer, BOLD,
                 arena_format(printer->arena, "%s:%d:%d: ", text_at(position, "file"), number_at(position, "line"),
                              number_at(position, "column")));
    print_styled(printer, style, kind);
    print_styled(printer, PLAIN, message);
    putchar('\n');
    print_excerpt(printer, position);
}

static void explain(Printer *printer, json_object *loop)
{
    JsonList blockers = list_at(printer->arena, loop, "blockers");
    EACH (blocker, blockers) {
        putchar('\n');
        const char *kind = arena_format(printer->arena, "blocks the loop at line %d: ", number_at(loop, "line"));
        print_message(printer, blocker, RED, kind,
                      arena_format(printer->arena, "%s [%s]", text_at(blocker, "message"), text_at(blocker, "code")));
        if (json_object_object_get(blocker, "related"))
            print_message(printer, json_object_object_get(blocker, "related"), CYAN,
                          "note: ", "the other end of the dependence is here");
        print_styled(printer, GREEN, "  fix: ");
        print_styled(printer, PLAIN, text_at(blocker, "advice"));
        putchar('\n');
    }
    Strings observations = observation_texts(printer->arena, loop);
    EACH (observation, observations) {
        print_styled(printer, CYAN, "  in the profiled run: ");
        print_styled(printer, PLAIN, observation);
        putchar('\n');
    }
}

static void print_time(const Printer *printer, double share)
{
    if (printer->time_column)
        print_cell(printer, share >= 0.1 ? BOLD : PLAIN,
                   share > 0 ? arena_format(printer->arena, "%5.1f%%", 100 * share) : "", printer->time_column);
}

static void print_row(const Printer *printer, const Row *row)
{
    const OutlinedLoop *nesting = row->first;
    json_object *loop = nesting->entry;
    Arena *arena = printer->arena;
    const char *verdict = text_at(loop, "verdict"), *notes = strings_join(arena, &row->notes, " ");
    if (row->loop_count > 1)
        notes = arena_format(arena, "%d loops%s%s", row->loop_count, *notes ? ": " : "", notes);
    bool is_own = row->runs_on;
    int indent = LOOP_COLUMN + printer->time_column + 24;
    print_cell(printer, PLAIN, arena_format(arena, "%*sline %d", 2 * (row->depth + 1), "", number_at(loop, "line")),
               LOOP_COLUMN + 2);
    print_time(printer, row->time_share);
    print_cell(printer,
               strcmp(verdict, "parallel") == 0   ? GREEN
               : strcmp(verdict, "pipeline") == 0 ? YELLOW
                                                  : RED,
               verdict, 12);
    print_cell(printer, is_own ? BOLD : FAINT,
               is_own                ? row->runs_on
               : nesting->is_covered ? "(within)"
                                     : "-",
               *notes ? 10 : 0);
    print_styled(printer, PLAIN, notes);
    putchar('\n');
    JsonList decisions = list_at(arena, loop, "decisions");
    for (int i = 0; i < row->guards.count; i++) {
        print_styled(printer, FAINT,
                     arena_format(arena, "%*s%s %s", indent, "", i ? "and" : " if", row->guards.items[i]));
        putchar('\n');
    }
    JsonList assertions = list_at(arena, loop, "assertions");
    EACH (assertion, assertions) {
        if (strcmp(verdict, "sequential") == 0 || !is_true_at(assertion, "relied_on"))
            continue;
        const char *place =
            number_at(assertion, "line") ? arena_format(arena, " at line %d", number_at(assertion, "line")) : "";
        print_styled(printer, YELLOW,
                     arena_format(arena, "%*srests on `%s`%s", indent, "", text_at(assertion, "text"), place));
        putchar('\n');
    }
    if (!nesting->is_covered && strcmp(verdict, "sequential") != 0 && decisions.count) {
        print_styled(printer, FAINT, arena_format(arena, "%*sbut %s", indent, "", text_at(decisions.items[0], "why")));
        putchar('\n');
    }
}

/* Nests stay whole. Without times they stay in their order, too. */
static OutlinedLoops in_order_of_time(Arena *arena, const Outline *outline)
{
    JsonList roots = {0};
    Map members = {0};
    EACH (loop, outline->loops) {
        const OutlinedLoop *root = loop;
        while (root->parent)
            root = root->parent;
        if (root == loop) {
            PUSH(arena, roots, loop->entry);
            map_put(arena, &members, loop->entry, NEW(arena, OutlinedLoops));
        }
        PUSH(arena, *(OutlinedLoops *)map_get(&members, root->entry), loop);
    }
    OutlinedLoops all = {0};
    roots = by_time(arena, roots);
    EACH (root, roots) {
        const OutlinedLoops *nest = map_get(&members, root);
        EACH (loop, *nest)
            PUSH(arena, all, loop);
    }
    return all;
}

void print_table(Arena *arena, json_object *findings)
{
    Printer printer = {arena, takes_colour(STDOUT_FILENO), {arena}};
    printer.time_column = json_object_object_get(findings, "profile") ? TIME_COLUMN : 0;
    Outline outline = outline_loops(arena, findings);
    OutlinedLoops loops = in_order_of_time(arena, &outline);
    if (outline.loops.count) {
        print_styled(&printer, FAINT,
                     arena_format(arena, "%-*s%-*s%-12s%-10s%s", LOOP_COLUMN + 2, "loop", printer.time_column,
                                  printer.time_column ? "  time" : "", "verdict", "runs on", "notes"));
        putchar('\n');
    }
    json_object *previous = NULL;
    Rows rows = rows_of(arena, loops);
    EACH (row, rows) {
        const OutlinedLoop *loop = row->first;
        const char *function = text_at(loop->entry, "function"), *file = text_at(loop->entry, "file");
        if (!previous || strcmp(function, text_at(previous, "function")) != 0 ||
            strcmp(file, text_at(previous, "file")) != 0) {
            print_styled(&printer, BOLD, function);
            print_styled(&printer, FAINT, arena_format(arena, " in %s", file));
            putchar('\n');
        }
        print_row(&printer, row);
        previous = loop->entry;
    }
    EACH (loop, loops)
        if (!loop->is_covered)
            explain(&printer, loop->entry);
    printf("%s%s\n", outline.loops.count ? "\n" : "", coverage_text(arena, &outline));
}
