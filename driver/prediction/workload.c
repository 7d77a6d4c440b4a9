#include "driver/prediction/workload.h"

#include "driver/prediction/estimates.h"

#include <math.h>
#include <string.h>

static bool is_at(json_object *entry, json_object *place)
{
    return number_at(entry, "line") == number_at(place, "line") && text_is(entry, "file", text_at(place, "file"));
}

/* Instances of a template share a line; the one that was launched most often stands for all. */
static json_object *footprint_of(Arena *arena, json_object *survey, json_object *nest)
{
    json_object *best = NULL;
    JsonList footprints = list_at(arena, survey, "footprints");
    EACH (footprint, footprints)
        if (is_at(footprint, nest) && real_at(footprint, "launches") > real_at(best, "launches"))
            best = footprint;
    return best;
}

static double distributed_launches(Arena *arena, json_object *survey, json_object *place)
{
    double launches = 0;
    JsonList nests = list_at(arena, survey, "nests");
    EACH (nest, nests)
        if (is_at(nest, place) && text_is(nest, "way", "cluster"))
            launches += real_at(nest, "launches");
    return launches;
}

/* Threads that were held up by memory would each have been faster alone. */
static double seconds_alone(const Machine *machine, double threads, double seconds, double bytes)
{
    const NodeTraits *node = &machine->node;
    double computing = seconds * threads / slowdown_of(node, threads);
    if (threads > 1 && bytes / bandwidth_of(node, threads) > 0.8 * seconds)
        return fmax(seconds, fmin(computing, seconds * bandwidth_of(node, threads) / bandwidth_of(node, 1)));
    return computing;
}

static Launches launches_of(Arena *arena, json_object *nest, json_object *survey)
{
    double count = fmax(1, real_at(nest, "launches"));
    Launches own = {count,
                    real_at(nest, "work") / count,
                    .sides = {1, 1, 1},
                    fmax(1, real_at(nest, "blocks")),
                    fmax(1, real_at(nest, "stages")),
                    is_true_at(nest, "pipeline"),
                    is_true_at(nest, "tiled"),
                    text_is(nest, "way", "cluster"),
                    footprint_of(arena, survey, nest)};
    JsonList sides = list_at(arena, nest, "sides");
    for (int d = 0; d < sides.count && d < MOST_SIDES; d++)
        own.sides[d] = fmax(1, real_of(sides.items[d]));
    own.footprint_share = 1 / fmax(1, distributed_launches(arena, survey, nest));
    if (own.footprint && !own.is_tiled)
        own.bytes = (real_at(own.footprint, "touched_bytes") + real_at(own.footprint, "written_bytes")) /
                    real_at(own.footprint, "launches");
    return own;
}

Workload workload_of(Arena *arena, json_object *run, json_object *survey, const Machine *machine)
{
    Workload workload = {
        .peak_bytes = real_at(run, "peak_bytes"), real_at(run, "fetches"), real_at(run, "fetched_bytes")};
    double threads = fmax(1, real_at(run, "threads")), speed = machine->node.core_speed;
    Costs rest = costs_at(run);
    JsonList nests = list_at(arena, run, "nests");
    EACH (nest, nests) {
        Costs costs = costs_at(nest);
        Launches own = launches_of(arena, nest, survey);
        double streamed = workload.peak_bytes > machine->node.cache_bytes ? own.bytes * own.launches : 0;
        own.seconds = (seconds_alone(machine, threads, costs.seconds[USEFUL], streamed) + costs.seconds[SEQUENTIAL]) /
                      own.launches / speed;
        own.leading_seconds = own.is_distributed ? costs.seconds[LAUNCHING] / own.launches / speed : 0;
        PUSH(arena, workload.nests, own);
        add_costs(&rest, costs, -1);
    }
    workload.sequential_seconds = fmax(0, rest.seconds[SEQUENTIAL] + rest.seconds[LAUNCHING]) / speed;
    *(run == survey ? &workload.copying_seconds : &workload.scanning_seconds) =
        threads * fmax(0, rest.seconds[USEFUL]) / speed;
    return workload;
}
