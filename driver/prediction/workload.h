/* What a profile says of a program's work, apart from the threads that it happened to have. */
#ifndef HEDDLE_DRIVER_PREDICTION_WORKLOAD_H
#define HEDDLE_DRIVER_PREDICTION_WORKLOAD_H

#include "driver/prediction/machine.h"

enum { MOST_SIDES = 3 };

/* A nest's launches of one way. Amounts are the average for one launch. */
typedef struct {
    double launches, operations;
    double seconds;         /* on one thread of the machine */
    double leading_seconds; /* for rank 0 to work out what it touches */
    double bytes;           /* to and from memory; 0 where unknown, or where tiles keep them in the cache */
    double sides[MOST_SIDES], blocks, stages;
    bool is_pipeline, is_tiled, is_distributed;
    json_object *footprint; /* the survey's entry, or NULL */
    double footprint_share; /* the part of that entry's totals that belongs to one launch */
} Launches;

typedef struct {
    LIST(Launches) nests;
    double sequential_seconds;
    double copying_seconds;  /* in `memcpy` and `memset` of distributed memory */
    double scanning_seconds; /* on one thread, in guards' scans of indices, which threads share */
    double peak_bytes, fetches, fetched_bytes;
} Workload;

/* `run` is the profile or its survey. */
Workload workload_of(Arena *arena, json_object *run, json_object *survey, const Machine *machine);

#endif
