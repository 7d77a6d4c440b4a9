/* From places in the findings to those of the protocol, and back. */
#ifndef HEDDLE_ADVISOR_FEATURES_PLACES_H
#define HEDDLE_ADVISOR_FEATURES_PLACES_H

#include "advisor-server/state/server.h"
#include "toolchain/project/outline.h"

/* A file as the editor sees it: an open document, or else what is on disk. */
typedef struct {
    const char *uri;
    Text text;
    const Document *document; /* or NULL */
} SeenFile;

/* Reads each file once. It starts with the first three members. */
typedef struct {
    Arena *arena;
    const Server *server;
    const Document *own; /* the one that is asked about */
    json_object *files;
} Locator;

const SeenFile *seen_file(Locator *locator, const char *path);

/* The Range of the word or sign at an object's `line` and `column`. With no column, that of its `name` in the line. */
json_object *word_range(const Text *text, json_object *place);

/* The Location of an object with `file`, `line` and `column`. */
json_object *location_of(Locator *locator, json_object *place);

/* A copy of the value in which each such object has its `location` too. */
json_object *with_locations(Locator *locator, json_object *value);

/* The Range from a loop's keyword to its closing parenthesis, within its first line. */
json_object *head_range(const Document *document, json_object *loop);

/* Whether a blocker of the loop, or the other end of one, is in that line of the loop's file. */
bool is_blocked_at(Arena *arena, json_object *loop, int line);

#endif
