/* The page faults of OpenMP teams that span ranks, by source line and variable. */
#include "driver/profiling/pages.h"

#include "driver/profiling/columns.h"
#include "driver/profiling/symbols.h"
#include "support/json.h"
#include "toolchain/profiles/profile.h"
#include "toolchain/system/json_file.h"

#include <stdio.h>
#include <string.h>

enum { MOST_ROWS = 15 };

static const char *key_of(Arena *arena, const char *file, int line, int column)
{
    return arena_format(arena, "%d:%d:%s", line, column, basename(file));
}

/* The variables that regions access, by position. */
static json_object *names_in(Arena *arena, json_object *findings)
{
    json_object *names = json_map(arena);
    JsonList functions = list_at(arena, findings, "functions");
    EACH (function, functions) {
        JsonList regions = list_at(arena, function, "regions");
        EACH (region, regions) {
            JsonList accesses = list_at(arena, region, "accesses");
            EACH (access, accesses)
                add_text(names,
                         key_of(arena, text_at(access, "file"), number_at(access, "line"), number_at(access, "column")),
                         text_at(access, "name"));
        }
    }
    return names;
}

static int by_bytes(const void *first, const void *second)
{
    double a = real_at(*(json_object *const *)first, "bytes"), b = real_at(*(json_object *const *)second, "bytes");
    return (a < b) - (a > b);
}

/* A tally without a line of its own counts for its region's. */
static Place place_of(const Symbols *symbols, json_object *tally)
{
    Places places = places_at(symbols, json_object_object_get(tally, "code"));
    return places.count && places.items[0].line ? places.items[0]
                                                : (Place){text_at(tally, "file"), "", number_at(tally, "line")};
}

void store_pages(Arena *arena, JsonList ranks, json_object *findings, const char *executable, json_object *profile)
{
    JsonList tallies = {0}, addresses = {0};
    EACH (rank, ranks) {
        JsonList own = list_at(arena, rank, "pages");
        EACH (tally, own) {
            PUSH(arena, tallies, tally);
            if (real_at(tally, "code") > 0)
                PUSH(arena, addresses, json_object_object_get(tally, "code"));
        }
    }
    if (!tallies.count)
        return;
    const Symbols symbols = look_up_addresses(arena, executable, addresses);
    json_object *names = names_in(arena, findings), *rows = json_map(arena), *pages = add_array(profile, "pages");
    EACH (tally, tallies) {
        Place place = place_of(&symbols, tally);
        const char *variable = *text_at(tally, "variable")
                                   ? text_at(tally, "variable")
                                   : text_at(names, key_of(arena, place.file, place.line, place.column)),
                   *key = arena_format(arena, "%s %d %s", variable, place.line, place.file);
        json_object *row = json_object_object_get(rows, key);
        if (!row) {
            json_object_object_add(rows, key, json_object_get(row = append_object(profile, "pages")));
            add_text(row, "file", place.file);
            add_number(row, "line", place.line);
            add_text(row, "variable", *variable ? variable : NULL);
        }
        add_number(row, "faults", (int64_t)(real_at(row, "faults") + real_at(tally, "faults")));
        add_number(row, "bytes", (int64_t)(real_at(row, "bytes") + real_at(tally, "bytes")));
    }
    json_object_array_sort(pages, by_bytes);
}

void print_pages(Arena *arena, json_object *profile)
{
    JsonList rows = list_at(arena, profile, "pages");
    if (!rows.count)
        return;
    Columns columns = {arena, "llrr"};
    add_cells(&columns, "line", "variable", "faults", "bytes", NULL);
    for (int i = 0; i < rows.count && i < MOST_ROWS; i++) {
        json_object *row = rows.items[i];
        add_cells(&columns, arena_format(arena, "%s:%d", basename(text_at(row, "file")), number_at(row, "line")),
                  *text_at(row, "variable") ? text_at(row, "variable") : "-",
                  arena_format(arena, "%.0f", real_at(row, "faults")), bytes_text(arena, real_at(row, "bytes")), NULL);
    }
    puts("\nShared pages. A page's bytes count for the access that last faulted on it.\n");
    print_columns(&columns);
    if (rows.count > MOST_ROWS)
        printf("and %d more in the profile\n", rows.count - MOST_ROWS);
}
