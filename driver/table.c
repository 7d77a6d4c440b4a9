#include "driver/analysis_parts.h"
#include "driver/files.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

enum { TAB_WIDTH = 4, LONGEST_EXCERPT = 200, LOOP_COLUMN = 16 };

typedef enum { PLAIN, BOLD, FAINT, GREEN, YELLOW, RED, CYAN } Style;

typedef struct {
    Arena *arena;
    bool has_colour;
    const char *file, *source; /* the file that was last quoted */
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

static const char *source_line(Printer *printer, const char *file, int line)
{
    if (!printer->file || strcmp(printer->file, file) != 0) {
        printer->file = file;
        printer->source = read_file(printer->arena, file).bytes;
    }
    const char *text = printer->source;
    while (text && --line > 0) {
        text += strcspn(text, "\r\n");
        text = *text ? text + 1 + (text[0] == '\r' && text[1] == '\n') : NULL;
    }
    return text;
}

/* Prints the source line at a position, and a caret under its column. */
static void print_excerpt(Printer *printer, json_object *position)
{
    const char *line = source_line(printer, text_at(position, "file"), number_at(position, "line"));
    if (!line || number_at(position, "column") < 1)
        return;
    size_t length = strcspn(line, "\r\n"), column = (size_t)number_at(position, "column") - 1;
    column = column < length ? column : length;
    size_t start = column > LONGEST_EXCERPT ? column - (LONGEST_EXCERPT / 2) : 0, rest = length - column;
    start += !start && column >= 3 && strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    print_styled(printer, FAINT, arena_format(printer->arena, "%5d | ", number_at(position, "line")));
    int indent = print_text(line + start, column - start);
    print_text(line + column, rest < LONGEST_EXCERPT ? rest : LONGEST_EXCERPT);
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
}

static void add_trait(Arena *arena, Strings *notes, json_object *loop, const char *key)
{
    Strings names = {0};
    JsonList members = list_at(arena, loop, key);
    EACH (member, members)
        strings_add_once(arena, &names,
                         json_object_is_type(member, json_type_string)
                             ? json_object_get_string(member)
                             : arena_format(arena, "%s:%s", text_at(member, "op"), text_at(member, "name")));
    if (names.count)
        PUSH(arena, *notes, arena_format(arena, "%s(%s)", key, strings_join(arena, &names, ", ")));
}

static const char *notes_on(Arena *arena, json_object *loop)
{
    static const char *const traits[] = {"reduction", "private", "firstprivate", "lastprivate", "induction"};
    Strings notes = {0};
    JsonList blockers = list_at(arena, loop, "blockers");
    EACH (blocker, blockers)
        strings_add_once(arena, &notes, text_at(blocker, "code"));
    for (int i = 0; !blockers.count && i < COUNT(traits); i++)
        add_trait(arena, &notes, loop, traits[i]);
    return strings_join(arena, &notes, blockers.count ? ", " : " ");
}

/* Where the loop is launched, or NULL. */
static const char *place_of_launch(Arena *arena, json_object *loop)
{
    JsonList decisions = list_at(arena, loop, "decisions");
    EACH (decision, decisions)
        if (strcmp(text_at(decision, "runs_on"), "sequential") != 0)
            return text_at(decision, "runs_on");
    return NULL;
}

typedef struct {
    int depth;
    bool is_covered; /* it, or a loop around it, is launched */
} Nesting;

static void print_row(const Printer *printer, json_object *loop, Nesting nesting)
{
    Arena *arena = printer->arena;
    const char *verdict = text_at(loop, "verdict"), *notes = notes_on(arena, loop);
    bool is_own = place_of_launch(arena, loop);
    print_cell(printer, PLAIN, arena_format(arena, "%*sline %d", 2 * (nesting.depth + 1), "", number_at(loop, "line")),
               LOOP_COLUMN + 2);
    print_cell(printer,
               strcmp(verdict, "parallel") == 0   ? GREEN
               : strcmp(verdict, "pipeline") == 0 ? YELLOW
                                                  : RED,
               verdict, 12);
    print_cell(printer, is_own ? BOLD : FAINT,
               is_own               ? place_of_launch(arena, loop)
               : nesting.is_covered ? "(within)"
                                    : "-",
               *notes ? 10 : 0);
    print_styled(printer, PLAIN, notes);
    putchar('\n');
    JsonList guards = list_at(arena, loop, "guards"), decisions = list_at(arena, loop, "decisions");
    for (int i = 0; is_own && i < guards.count; i++) {
        print_styled(printer, FAINT,
                     arena_format(arena, "%*s%s %s", LOOP_COLUMN + 24, "", i ? "and" : " if",
                                  json_object_get_string(guards.items[i])));
        putchar('\n');
    }
    JsonList assertions = list_at(arena, loop, "assertions");
    EACH (assertion, assertions) {
        if (strcmp(verdict, "sequential") == 0 ||
            !json_object_get_boolean(json_object_object_get(assertion, "relied_on")))
            continue;
        const char *place =
            number_at(assertion, "line") ? arena_format(arena, " at line %d", number_at(assertion, "line")) : "";
        print_styled(
            printer, YELLOW,
            arena_format(arena, "%*srests on `%s`%s", LOOP_COLUMN + 24, "", text_at(assertion, "text"), place));
        putchar('\n');
    }
    if (!nesting.is_covered && strcmp(verdict, "sequential") != 0 && decisions.count) {
        print_styled(printer, FAINT,
                     arena_format(arena, "%*sbut %s", LOOP_COLUMN + 24, "", text_at(decisions.items[0], "why")));
        putchar('\n');
    }
}

void print_table(Arena *arena, json_object *findings)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    const char *terminal = getenv("TERM");
    Printer printer = {arena,
                       isatty(STDOUT_FILENO) && !getenv("NO_COLOR") && !(terminal && strcmp(terminal, "dumb") == 0)};
    JsonList loops = list_at(arena, findings, "loops"), blocked = {0};
    Nesting *nestings = NEW_ARRAY(arena, Nesting, loops.count);
    int covered = 0;
    if (loops.count) {
        print_styled(&printer, FAINT,
                     arena_format(arena, "%-*s%-12s%-10s%s", LOOP_COLUMN + 2, "loop", "verdict", "runs on", "notes"));
        putchar('\n');
    }
    for (int i = 0; i < loops.count; i++) {
        json_object *loop = loops.items[i];
        int parent = i - 1;
        while (parent >= 0 && nestings[parent].depth &&
               strcmp(text_at(loops.items[parent], "id"), text_at(loop, "parent")) != 0)
            parent--;
        if (parent >= 0 && *text_at(loop, "parent"))
            nestings[i] = (Nesting){nestings[parent].depth + 1, nestings[parent].is_covered};
        nestings[i].is_covered |= place_of_launch(arena, loop) != NULL;
        covered += nestings[i].is_covered;
        if (!i || strcmp(text_at(loop, "function"), text_at(loops.items[i - 1], "function")) != 0 ||
            strcmp(text_at(loop, "file"), text_at(loops.items[i - 1], "file")) != 0) {
            print_styled(&printer, BOLD, text_at(loop, "function"));
            print_styled(&printer, FAINT, arena_format(arena, " in %s", text_at(loop, "file")));
            putchar('\n');
        }
        print_row(&printer, loop, nestings[i]);
        if (!nestings[i].is_covered)
            PUSH(arena, blocked, loop);
    }
    EACH (loop, blocked)
        explain(&printer, loop);
    printf("%s%d of %d loop%s on threads or within a loop that does.\n", loops.count ? "\n" : "", covered, loops.count,
           loops.count == 1 ? " runs" : "s run");
}
