/* The description of a machine, as docs/predicting.md has it. */
#ifndef HEDDLE_DRIVER_PREDICTION_MACHINE_H
#define HEDDLE_DRIVER_PREDICTION_MACHINE_H

#include "toolchain/system/json_file.h"

typedef struct {
    double cores, core_speed, busy_slowdown;
    double cache_bytes, core_bytes_per_second, bytes_per_second, fresh_bytes_per_second, compared_bytes_per_second;
    double launch_seconds;
} NodeTraits;

typedef struct {
    double latency_seconds, bytes_per_second;
} LinkTraits;

typedef struct {
    double per_node, operations_per_second, points_at_once;
    double bytes_per_second, link_bytes_per_second, launch_seconds;
} GpuTraits;

typedef struct {
    NodeTraits node;
    LinkTraits shared_memory, network;
    GpuTraits gpu;
    json_object *description;
} Machine;

/* What the description lacks gets an assumed value. Ends the process at a fault, and calls the description `name`. */
Machine described_machine(Arena *arena, json_object *description, const char *name);

/* The description of the machine that this runs on: its node, and with MPI its shared memory. */
json_object *measure_machine(Arena *arena);

#endif
