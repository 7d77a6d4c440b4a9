/* Findings as the driver handles them: JSON documents from the plugin. */
#ifndef HEDDLE_TOOLCHAIN_SYSTEM_REPORT_H
#define HEDDLE_TOOLCHAIN_SYSTEM_REPORT_H

#include "support/arena.h"

#include <json-c/json.h>

/* One document from all those in a file, which may be missing. It lasts as long as the arena. */
json_object *read_findings(Arena *arena, const char *path);

/* The document as text, with a final newline. */
const char *findings_text(Arena *arena, json_object *findings);

/* "", 0 and false for a member that is missing or null. */
const char *text_at(json_object *object, const char *key);
int number_at(json_object *object, const char *key);
bool is_true_at(json_object *object, const char *key);

typedef LIST(json_object *) JsonList;

/* The elements of an array member. */
JsonList list_at(Arena *arena, json_object *object, const char *key);

#endif
