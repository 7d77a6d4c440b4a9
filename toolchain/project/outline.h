/* The loops of the findings as nests, and the few words that sum each one up. */
#ifndef HEDDLE_TOOLCHAIN_PROJECT_OUTLINE_H
#define HEDDLE_TOOLCHAIN_PROJECT_OUTLINE_H

#include "toolchain/system/json_file.h"

typedef struct OutlinedLoop {
    json_object *entry;
    const struct OutlinedLoop *parent;
    int index, depth;
    const char *runs_on; /* where it is launched, or NULL */
    bool is_covered;     /* it, or a loop around it, is launched */
} OutlinedLoop;

typedef struct {
    LIST(const OutlinedLoop *) loops; /* in the findings' order */
    json_object *indices;             /* by id */
    int covered;
} Outline;

Outline outline_loops(Arena *arena, json_object *findings);

/* NULL if there is none. */
const OutlinedLoop *loop_with_id(const Outline *outline, const char *id);

/* A loop's lists of variables. The first ones are of those that each iteration or thread has a copy of. */
enum { COPYING_TRAITS = 5, ALL_TRAITS = 8 };
extern const char *const trait_names[ALL_TRAITS];

/* The names in a list such as `private`, with commas; a reduction as `op:name`. */
const char *trait_text(Arena *arena, json_object *object, const char *key);

/* The codes of a loop's blockers, or else its traits. */
const char *notes_on(Arena *arena, json_object *loop);

/* A dependence's distance in each loop, as in `(1, -2..2, *)`. */
const char *distance_text(Arena *arena, json_object *dependence);

/* A sentence on how many loops run in parallel. */
const char *coverage_text(Arena *arena, const Outline *outline);

#endif
