/* The steps from a run's recording to its profile and its trace. */
#ifndef HEDDLE_DRIVER_PROFILING_PROFILING_H
#define HEDDLE_DRIVER_PROFILING_PROFILING_H

#include "driver/call.h"
#include "driver/profiling/timed_loops.h"
#include "toolchain/system/files.h"

typedef struct {
    json_object *entry; /* as recorded on rank 0; that of sequential code has no `way` */
    TimedLoop *loop;    /* or NULL */
    Costs costs;        /* over all ranks */
} Account;

typedef struct {
    Arena *arena;
    JsonList ranks;
    json_object *first; /* rank 0 */
    LIST(Account) accounts;
    Costs costs;
    TimedLoops stack_loops; /* for each stack, its innermost loop or NULL */
} Recording;

/* Ends the process unless the file holds a recording (recordings.c). */
Recording read_recording(Arena *arena, const char *path, LoopIndex *index);

/* Stores the run's totals and `nests`, and its `intervals` or its survey's counts (recordings.c). */
void store_run(const Recording *recording, json_object *profile);
void store_survey(const Recording *recording, LoopIndex *index, json_object *survey);

/* Gives the loops their times, and the recording its `stack_loops` (attribution.c). */
void time_loops(Recording *recording, LoopIndex *index, const char *executable);

/* Gives the loops that are not proved parallel their `observed`, from a run in a copy of the folder (observing.c). */
void observe_dependences(const Call *call, Strings arguments, const char *input, LoopIndex *index);

/* In the JSON of Chrome's traces (trace.c). */
Contents chrome_trace(const Recording *recording, LoopIndex *index);

/* Prints the profile for a reader (summary.c). */
void print_profile(Arena *arena, json_object *profile);

#endif
