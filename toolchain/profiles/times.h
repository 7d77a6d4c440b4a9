/* A profile's times beside the findings of the source as it is now. */
#ifndef HEDDLE_TOOLCHAIN_PROFILES_TIMES_H
#define HEDDLE_TOOLCHAIN_PROFILES_TIMES_H

#include "toolchain/profiles/profile.h"

/* Of the profile's loops that took time, in the files that the findings have. */
typedef struct {
    int changed, lost;
    bool is_foreign; /* the findings have loops, and the profile has none of them */
} Matching;

/* Gives the loops of the findings their `time`, `cold` and `observed`, which a NULL profile takes away. Loops are known
 * by their text, and not by their lines. */
Matching add_times(Arena *arena, json_object *findings, json_object *profile);

/* The same for a command: ends the process if the profile is another program's, and warns if it is out of date. */
void add_times_from(Arena *arena, json_object *findings, const char *path, json_object *profile);

/* A profile's loops or intervals, or the findings' loops: the longest first, and equals in their order. */
JsonList by_time(Arena *arena, JsonList entries);

/* The words on a loop of the findings or of a profile. They are empty if there is nothing to say. */

/* As in `41% of the run, 1.20 s`. */
const char *time_text(Arena *arena, json_object *loop);
/* As in `#2: 41% of the run, 1.20 s`. */
const char *ranked_time_text(Arena *arena, json_object *loop);
/* The kinds of its time, as in `useful 90%, imbalance 10%`. */
const char *costs_text(Arena *arena, json_object *loop);
/* As in `100 launches on threads`. */
const char *launches_text(Arena *arena, json_object *loop);
/* What a run has shown of its dependences. */
Strings observation_texts(Arena *arena, json_object *loop);

#endif
