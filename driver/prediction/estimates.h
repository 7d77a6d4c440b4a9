/* The models of a run on threads, on ranks and on GPUs. docs/predicting.md explains them. */
#ifndef HEDDLE_DRIVER_PREDICTION_ESTIMATES_H
#define HEDDLE_DRIVER_PREDICTION_ESTIMATES_H

#include "driver/prediction/workload.h"
#include "toolchain/profiles/profile.h"

typedef struct {
    Costs costs;
    double memory_seconds; /* the part of useful work that waits for a node's bandwidth */
} Estimate;

/* One node (node_model.c) */

/* How the work of a rank, or of the only process, meets a node. */
typedef struct {
    double threads;    /* its own */
    double neighbours; /* the ranks that work on the node, itself included */
    double node_bytes; /* of the program's data there */
} Placement;

/* With so many cores at work. */
double slowdown_of(const NodeTraits *node, double cores);
double bandwidth_of(const NodeTraits *node, double cores);

void add_estimate(Estimate *sum, Estimate more, double factor);

/* The part `share` of one launch, on the threads of one rank. */
Estimate launch_on_node(const Launches *nest, double share, const NodeTraits *node, Placement placement);

Estimate estimate_threads(const Workload *workload, const Machine *machine, double threads);

/* Several ranks (cluster_model.c). The workload is a survey's. */

Estimate estimate_ranks(const Workload *workload, const Machine *machine, int ranks, double threads);

/* With one rank for each. */
Estimate estimate_gpus(const Workload *workload, const Machine *machine, int gpus);

#endif
