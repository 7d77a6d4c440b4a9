#include "toolchain/system/json_file.h"

#include "support/json.h"
#include "toolchain/system/arguments.h"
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
    Contents contents = read_file(arena, path);
    if (!contents.bytes || contents.size >= INT_MAX)
        return arena_format(arena, "cannot read %s '%s': %s", role, path, strerror(contents.bytes ? EFBIG : errno));
    if (strlen(contents.bytes) != contents.size)
        return arena_format(arena, "%s '%s' has zero bytes in it; save it as UTF-8", role, path);
    const char *text = contents.bytes + (starts_with(contents.bytes, "\xef\xbb\xbf") ? 3 : 0);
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
