/* JSON documents: reading them from files, looking into them, and writing them. */
#ifndef HEDDLE_TOOLCHAIN_SYSTEM_JSON_FILE_H
#define HEDDLE_TOOLCHAIN_SYSTEM_JSON_FILE_H

#include "support/arena.h"

#include <json-c/json.h>

/* The document lasts as long as the arena. Ends the process, naming `role` and the line, if there is none. */
json_object *read_json_file(Arena *arena, const char *path, const char *role);

/* The same, but returns what is wrong, or NULL. */
const char *parse_json_file(Arena *arena, const char *path, const char *role, json_object **document);

/* The document as text, with a final newline. */
const char *json_text(Arena *arena, json_object *document);

/* "", 0 and false for a member that is missing or null. */
const char *text_at(json_object *object, const char *key);
int number_at(json_object *object, const char *key);
bool is_true_at(json_object *object, const char *key);

bool text_is(json_object *object, const char *key, const char *text);

typedef LIST(json_object *) JsonList;

/* The elements of an array member. */
JsonList list_at(Arena *arena, json_object *object, const char *key);

bool has_member(json_object *object, const char *key, json_type type);

/* An empty object that lasts as long as the arena, for use as a map from strings. */
json_object *json_map(Arena *arena);

/* Appends to the array at `key`, which is made if need be. The map takes over the reference to `value`. */
void append_at(json_object *map, const char *key, json_object *value);

#endif
