#include "toolchain/system/report.h"

#include "support/json.h"
#include "support/totals.h"
#include "toolchain/system/files.h"
#include "toolchain/system/process.h"

#include <string.h>

const char *text_at(json_object *object, const char *key)
{
    const char *text = json_object_get_string(json_object_object_get(object, key));
    return text ? text : "";
}

int number_at(json_object *object, const char *key)
{
    return json_object_get_int(json_object_object_get(object, key));
}

bool is_true_at(json_object *object, const char *key)
{
    return json_object_get_boolean(json_object_object_get(object, key));
}

JsonList list_at(Arena *arena, json_object *object, const char *key)
{
    JsonList list = {0};
    json_object *array = json_object_object_get(object, key);
    for (size_t i = 0; json_object_is_type(array, json_type_array) && i < json_object_array_length(array); i++)
        PUSH(arena, list, json_object_array_get_idx(array, i));
    return list;
}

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

const char *findings_text(Arena *arena, json_object *findings)
{
    int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    return arena_format(arena, "%s\n", json_object_to_json_string_ext(findings, style));
}
