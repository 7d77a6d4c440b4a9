#include "toolchain/system/json_file.h"

#include "support/json.h"
#include "toolchain/system/files.h"
#include "toolchain/system/process.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

static int line_at(const char *text, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

const char *parse_json_file(Arena *arena, const char *path, const char *role, json_object **document)
{
    *document = NULL;
    Contents contents = read_text_file(arena, path);
    if (!contents.bytes || contents.size >= INT_MAX)
        return arena_format(arena, "cannot read %s '%s': %s", role, path, strerror(contents.bytes ? EFBIG : errno));
    if (strlen(contents.bytes) != contents.size)
        return arena_format(arena, "%s '%s' has zero bytes in it; save it as UTF-8", role, path);
    const char *text = contents.bytes;
    if (!text[strspn(text, " \t\r\n")])
        return arena_format(arena, "%s '%s' is empty", role, path);
    json_tokener *tokener = json_tokener_new();
    *document = held_by(arena, json_tokener_parse_ex(tokener, text, -1));
    enum json_tokener_error error = json_tokener_get_error(tokener);
    size_t end = strnlen(text, json_tokener_get_parse_end(tokener));
    json_tokener_free(tokener);
    if (error == json_tokener_success && !text[end])
        return NULL;
    return arena_format(arena, "%s '%s' is not JSON at line %d: %s", role, path, line_at(text, end),
                        error != json_tokener_success ? json_tokener_error_desc(error) : "text follows the document");
}

json_object *read_json_file(Arena *arena, const char *path, const char *role)
{
    json_object *document;
    const char *fault = parse_json_file(arena, path, role, &document);
    if (fault)
        fail(STATUS_FAULT, "%s", fault);
    return document;
}

const char *text_at(json_object *object, const char *key)
{
    const char *text = json_object_get_string(json_object_object_get(object, key));
    return text ? text : "";
}

bool text_is(json_object *object, const char *key, const char *text)
{
    return strcmp(text_at(object, key), text) == 0;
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

const char *json_text(Arena *arena, json_object *document)
{
    int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    return arena_format(arena, "%s\n", json_object_to_json_string_ext(document, style));
}

bool has_member(json_object *object, const char *key, json_type type)
{
    return json_object_is_type(json_object_object_get(object, key), type);
}

json_object *json_map(Arena *arena)
{
    return held_by(arena, json_object_new_object());
}

void append_at(json_object *map, const char *key, json_object *value)
{
    if (!json_object_object_get(map, key))
        json_object_object_add(map, key, json_object_new_array());
    json_object_array_add(json_object_object_get(map, key), value);
}
