/* A nest's way to a cluster. Each rank runs a box of the band's iterations, on its threads or its device. */
#ifndef HEDDLE_TRANSFORM_DEVICE_CLUSTER_H
#define HEDDLE_TRANSFORM_DEVICE_CLUSTER_H

#include "transform/device/device.h"

#include <json-c/json.h>

typedef struct {
    const char *obstacle; /* why the nest stays on rank 0, or NULL */
    Kernel *kernel;
    DevicePlan *device; /* or NULL; it may have an obstacle of its own */
} ClusterPlan;

/* The result lasts as long as the nest. Its kernel is deleted with that, unless it is lowered. */
ClusterPlan *plan_cluster(const Plan *plain);
/* Returns the gate. */
LLVMValueRef lower_cluster_plan(ClusterPlan *cluster);
/* The HeddleNarrowing, or NULL. Appends the values on which its answers depend, besides the indices (narrowing.c). */
LLVMValueRef build_narrowing(Nest *nest, Symbols *inputs);
/* How the nest wants each array that it touches, for the findings. */
json_object *describe_distribution(Nest *nest);

/* Makes `main` run on one rank only, and an exit without handlers end the others too. */
void enrol_in_cluster(Program *program);

#endif
