/* Launches on the threads of one node, as the runtime cuts and runs them. */
#include "driver/prediction/estimates.h"

#include <math.h>

double slowdown_of(const NodeTraits *node, double cores)
{
    return node->cores > 1 ? 1 + ((node->busy_slowdown - 1) * fmin(1, (cores - 1) / (node->cores - 1))) : 1;
}

double bandwidth_of(const NodeTraits *node, double cores)
{
    return fmin(cores * node->core_bytes_per_second, node->bytes_per_second);
}

void add_estimate(Estimate *sum, Estimate more, double factor)
{
    add_costs(&sum->costs, more.costs, factor);
    sum->memory_seconds += factor * more.memory_seconds;
}

/* The part of a launch's work that lies on its longest path. Tiles are fitted to the number of threads. */
static double path_of(const Launches *nest, double threads)
{
    double busy = fmin(threads, nest->blocks);
    double rounds = nest->is_tiled || nest->is_pipeline ? nest->blocks / busy : ceil(nest->blocks / busy);
    if (!nest->is_pipeline)
        return rounds / nest->blocks;
    return fmax((rounds * nest->stages) + busy - 1, nest->blocks + nest->stages - 1) / (nest->blocks * nest->stages);
}

/* A nest that beats one core's bandwidth finds some of its bytes in the cache, and only the rest count. */
static Estimate launch_with(const Launches *nest, double share, const NodeTraits *node, Placement placement)
{
    double cores = placement.threads * placement.neighbours, seconds = share * nest->seconds * slowdown_of(node, cores);
    double bytes =
        placement.node_bytes > node->cache_bytes ? share * fmin(nest->bytes, nest->seconds * bandwidth_of(node, 1)) : 0;
    double even = seconds / placement.threads,
           longest = placement.threads > 1 ? seconds * path_of(nest, placement.threads) : seconds;
    Estimate estimate = {.memory_seconds =
                             fmax(0, (bytes * placement.neighbours / bandwidth_of(node, cores)) - longest)};
    estimate.costs.seconds[USEFUL] = even + estimate.memory_seconds;
    estimate.costs.seconds[IMBALANCE] = fmax(0, longest - even);
    estimate.costs.seconds[LAUNCHING] = node->launch_seconds * log2(placement.threads) / log2(fmax(2, node->cores));
    return estimate;
}

Estimate launch_on_node(const Launches *nest, double share, const NodeTraits *node, Placement placement)
{
    Estimate together = launch_with(nest, share, node, placement),
             alone = launch_with(nest, share, node, (Placement){1, placement.neighbours, placement.node_bytes});
    if (seconds_in(together.costs) <= seconds_in(alone.costs))
        return together;
    return (Estimate){{{[SEQUENTIAL] = seconds_in(alone.costs)}}};
}

Estimate estimate_threads(const Workload *workload, const Machine *machine, double threads)
{
    Estimate all = {{{[SEQUENTIAL] = workload->sequential_seconds + workload->copying_seconds,
                      [USEFUL] = workload->scanning_seconds * slowdown_of(&machine->node, threads) / threads}}};
    EACH (nest, workload->nests)
        add_estimate(&all, launch_on_node(&nest, 1, &machine->node, (Placement){threads, 1, workload->peak_bytes}),
                     nest.launches);
    return all;
}
