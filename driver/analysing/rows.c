#include "driver/analysing/rows.h"

#include "support/json.h"
#include "support/totals.h"
#include "toolchain/compiler/flang.h"
#include "toolchain/profiles/profile.h"
#include "toolchain/system/json_file.h"

#include <string.h>

static const char *key_of(Arena *arena, const OutlinedLoop *loop)
{
    json_object *entry = loop->entry;
    if (!is_fortran_file(text_at(entry, "file")))
        return text_at(entry, "id");
    return arena_format(arena, "%s:%d %s %s %d", text_at(entry, "file"), number_at(entry, "line"),
                        text_at(entry, "function"), text_at(entry, "verdict"), loop->is_covered);
}

static void add_loop(Arena *arena, Row *row, const OutlinedLoop *loop)
{
    row->loop_count++;
    row->runs_on = row->runs_on ? row->runs_on : loop->runs_on;
    const char *notes = notes_on(arena, loop->entry);
    if (*notes)
        strings_add_once(arena, &row->notes, notes);
    JsonList guards = loop->runs_on ? list_at(arena, loop->entry, "guards") : (JsonList){0};
    EACH (guard, guards)
        if (!strstr(json_object_get_string(guard), "`" TEMPORARY_NAME "`"))
            strings_add_once(arena, &row->guards, json_object_get_string(guard));
}

Rows rows_of(Arena *arena, OutlinedLoops loops)
{
    Rows rows = {0};
    Map row_of = {0};
    json_object *indices = json_map(arena);
    EACH (loop, loops) {
        const char *key = key_of(arena, loop);
        const Row *around = loop->parent ? map_get(&row_of, loop->parent) : NULL;
        if (!rows.count || !json_object_object_get(indices, key)) {
            add_number(indices, key, rows.count);
            PUSH(arena, rows, NEW(arena, Row));
            *LAST(rows) = (Row){.first = loop, .depth = around ? around->depth + 1 : 0};
        }
        Row *row = rows.items[number_at(indices, key)];
        map_put(arena, &row_of, loop, row);
        add_loop(arena, row, loop);
        if (row != around)
            row->time_share += real_at(json_object_object_get(loop->entry, "time"), "share");
    }
    return rows;
}
