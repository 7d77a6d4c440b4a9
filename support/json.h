/* Short ways to build JSON. */
#ifndef HEDDLE_SUPPORT_JSON_H
#define HEDDLE_SUPPORT_JSON_H

#include "support/arena.h"

#include <json-c/json.h>
#include <stdbool.h>

static inline void release_json(void *value)
{
    json_object_put(value);
}

/* Releases the value with the arena. */
static inline json_object *held_by(Arena *arena, json_object *value)
{
    arena_defer(arena, release_json, value);
    return value;
}

/* Each of these sets a member, in place of any that has the same key. */

static inline json_object *add_array(json_object *object, const char *key)
{
    json_object *array = json_object_new_array();
    json_object_object_add(object, key, array);
    return array;
}

static inline json_object *add_object(json_object *object, const char *key)
{
    json_object *member = json_object_new_object();
    json_object_object_add(object, key, member);
    return member;
}

/* NULL becomes null. */
static inline void add_text(json_object *object, const char *key, const char *text)
{
    json_object_object_add(object, key, text ? json_object_new_string(text) : NULL);
}

static inline void add_number(json_object *object, const char *key, int64_t number)
{
    json_object_object_add(object, key, json_object_new_int64(number));
}

static inline void add_truth(json_object *object, const char *key, bool truth)
{
    json_object_object_add(object, key, json_object_new_boolean(truth));
}

/* Adds `amount` to a member that is a number, or is missing. */
static inline void add_to_count(json_object *object, const char *key, int amount)
{
    add_number(object, key, json_object_get_int(json_object_object_get(object, key)) + amount);
}

/* Appends an empty object to the array at `key`, which is made if need be. */
static inline json_object *append_object(json_object *object, const char *key)
{
    json_object *array = json_object_object_get(object, key), *element = json_object_new_object();
    json_object_array_add(array ? array : add_array(object, key), element);
    return element;
}

#endif
