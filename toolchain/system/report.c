#include "toolchain/system/report.h"

#include "support/json.h"
#include "support/totals.h"
#include "toolchain/system/files.h"
#include "toolchain/system/process.h"

#include <string.h>

static void append_members(Arena *arena, json_object *to, json_object *from, const char *key)
{
    JsonList members = list_at(arena, from, key);
    EACH (member, members)
        json_object_array_add(json_object_object_get(to, key), json_object_get(member));
}

json_object *read_findings(Arena *arena, const char *path)
{
    json_object *all = json_tokener_parse("{\"schema\": 1, \"loops\": [], \"functions\": [], \"transfers\": []}");
    arena_defer(arena, release_json, all);
    const char *text = read_file(arena, path).bytes;
    json_tokener *tokener = json_tokener_new();
    while (text && *(text += strspn(text, " \n"))) {
        json_object *one = json_tokener_parse_ex(tokener, text, -1);
        if (!one)
            fail(STATUS_FAULT, "the plugin's findings are damaged: %s",
                 json_tokener_error_desc(json_tokener_get_error(tokener)));
        append_members(arena, all, one, "loops");
        append_members(arena, all, one, "functions");
        append_members(arena, all, one, "transfers");
        json_object_put(one);
        text += json_tokener_get_parse_end(tokener);
    }
    json_tokener_free(tokener);
    count_totals(all);
    return all;
}
