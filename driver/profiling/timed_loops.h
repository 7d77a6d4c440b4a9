/* The loops of the findings while they are given their times, and the ways to find them from a run. */
#ifndef HEDDLE_DRIVER_PROFILING_TIMED_LOOPS_H
#define HEDDLE_DRIVER_PROFILING_TIMED_LOOPS_H

#include "driver/profiling/symbols.h"
#include "toolchain/profiles/profile.h"

typedef struct TimedLoop {
    json_object *finding;
    struct TimedLoop *parent;
    Costs costs;
    double own_seconds;      /* in no loop inside it, unless that is part of its launches */
    double seconds_in_nests; /* of the launches of loops around it */
    json_object *launches;   /* by their way, or NULL */
    json_object *observed;   /* dependences, or NULL */
} TimedLoop;

typedef LIST(TimedLoop *) TimedLoops;

typedef struct {
    Arena *arena;
    TimedLoops loops;      /* as in the findings, but one for each position */
    json_object *by_file;  /* real path -> numbers of its loops */
    json_object *resolved; /* a file's name -> its key in `by_file` */
} LoopIndex;

LoopIndex index_loops(Arena *arena, json_object *findings);

/* The innermost loop that holds a place, or NULL. */
TimedLoop *loop_around(LoopIndex *index, Place place);

/* The loop whose keyword is at an object's `file` and `line`, and `column` if it has one; or NULL. */
TimedLoop *loop_named_by(LoopIndex *index, json_object *object);

bool lies_within(const TimedLoop *loop, const TimedLoop *outer);

/* Sets the profile's `loops` and `files`. */
void store_loops(const LoopIndex *index, json_object *profile);

#endif
