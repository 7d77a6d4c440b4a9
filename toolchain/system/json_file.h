/* JSON that the user supplies. */
#ifndef HEDDLE_TOOLCHAIN_SYSTEM_JSON_FILE_H
#define HEDDLE_TOOLCHAIN_SYSTEM_JSON_FILE_H

#include "toolchain/system/report.h"

/* The document lasts as long as the arena. Ends the process, naming `role` and the line, if there is none. */
json_object *read_json_file(Arena *arena, const char *path, const char *role);

/* The same, but returns what is wrong, or NULL. */
const char *parse_json_file(Arena *arena, const char *path, const char *role, json_object **document);

bool has_member(json_object *object, const char *key, json_type type);

/* An empty object that lasts as long as the arena, for use as a map from strings. */
json_object *json_map(Arena *arena);

/* Appends to the array at `key`, which is made if need be. The map takes over the reference to `value`. */
void append_at(json_object *map, const char *key, json_object *value);

#endif
