/* Launches that are spread over ranks or GPUs: their grid, their exchanges, and what goes through rank 0. */
#include "driver/prediction/estimates.h"

#include <math.h>

/* As the runtime reckons a stage of a pipeline, in operations. */
enum { STAGE_COST = 40000, MOST_STAGES = 256 };
/* A byte is copied into a message and out of it, and each copy reads both its ends and writes one. */
enum { TRAFFIC_OF_PACKING = 6 };
enum { QUARTERS = 4, WAVE_SIDE = 64 };

typedef struct {
    const Machine *machine;
    int ranks;
    bool has_gpus;
    Placement placement;
    LinkTraits link;
    double sharing; /* the ranks whose messages go through one link */
} Job;

typedef struct {
    int sides[MOST_SIDES];
} Grid;

/* What one launch sends to the middle one of so many parts along its root. Between the surveyed numbers, and beyond
 * them, the amount follows a power of the number. */
static double received_bytes(const Launches *nest, const char *source, double parts)
{
    SCOPED_ARENA *arena = arena_new();
    JsonList cuts = list_at(arena, nest->footprint, "cuts");
    if (cuts.count < 2)
        return 0;
    int next = 1;
    while (next + 1 < cuts.count && real_at(cuts.items[next], "parts") < parts)
        next++;
    double fewer = real_at(cuts.items[next - 1], "parts"), more = real_at(cuts.items[next], "parts");
    double before = real_at(cuts.items[next - 1], source), after = real_at(cuts.items[next], source);
    if (parts <= fewer || before <= 0 || after <= 0 || fewer <= 0 || more <= fewer)
        return nest->footprint_share * (parts <= fewer ? before : after);
    double power = log(after / before) / log(more / fewer);
    power = parts > more ? fmax(-1, fmin(0, power)) : power;
    return nest->footprint_share * after * pow(parts / more, power);
}

/* Shadows are as large however thin the parts are, and small beside the whole. Anything else comes from all ranks. */
static bool has_only_shadows(const Launches *nest)
{
    double thin = received_bytes(nest, "from_ranks", 64), thick = received_bytes(nest, "from_ranks", 4);
    return thin > thick / 2 && thin < 2 * thick && thin < nest->bytes / 16;
}

/* The slowest rank's part of the work. */
static double load_of(const Launches *nest, Grid grid)
{
    SCOPED_ARENA *arena = arena_new();
    double load = 1, all = 0, longest = 0, halves[2] = {0};
    for (int d = 0; d < MOST_SIDES; d++)
        load *= ceil(nest->sides[d] / grid.sides[d]) / nest->sides[d];
    JsonList quarters = list_at(arena, nest->footprint, "quarter_seconds");
    for (int i = 0; i < quarters.count && i < QUARTERS; i++) {
        all += real_of(quarters.items[i]);
        halves[2 * i / QUARTERS] += real_of(quarters.items[i]);
        longest = fmax(longest, real_of(quarters.items[i]));
    }
    if (all <= 0 || grid.sides[0] == 1)
        return load;
    return fmin(1, load * (grid.sides[0] < QUARTERS ? 2 * fmax(halves[0], halves[1]) : QUARTERS * longest) / all);
}

typedef struct {
    double bytes, messages;
} Exchange;

static Exchange exchange_of(const Launches *nest, Grid grid, int ranks)
{
    if (ranks == 1)
        return (Exchange){0};
    if (!has_only_shadows(nest)) {
        double bytes = received_bytes(nest, "from_ranks", ranks);
        return (Exchange){bytes, fmin(ranks - 1, bytes / sizeof(double))};
    }
    double per_point = received_bytes(nest, "from_ranks", 4) / 2 / (nest->sides[1] * nest->sides[2]), points = 1;
    Exchange exchange = {0};
    for (int d = 0; d < MOST_SIDES; d++)
        points *= ceil(nest->sides[d] / grid.sides[d]);
    for (int d = 0; d < MOST_SIDES; d++) {
        double faces = fmin(2, grid.sides[d] - 1);
        exchange.bytes += faces * per_point * points / ceil(nest->sides[d] / grid.sides[d]);
        exchange.messages += faces;
    }
    return exchange;
}

static double message_seconds(const Job *job, double messages, double bytes)
{
    return (messages * job->link.latency_seconds) + (bytes / job->link.bytes_per_second);
}

/* What a rank does to the bytes of an exchange besides sending them. */
static double handling_seconds(const Job *job, const Launches *nest, double bytes)
{
    const NodeTraits *node = &job->machine->node;
    double all = received_bytes(nest, "from_ranks", job->ranks),
           compared = received_bytes(nest, "compared", job->ranks),
           packed = fmax(compared, received_bytes(nest, "packed", job->ranks));
    return all > 0 ? bytes / all *
                         ((packed * TRAFFIC_OF_PACKING / node->core_bytes_per_second) +
                          (compared / node->compared_bytes_per_second))
                   : 0;
}

static Estimate launch_on_gpu(const Launches *nest, double share, const GpuTraits *gpu)
{
    double points = share * nest->sides[0] * nest->sides[1] * nest->sides[2],
           waves = nest->is_pipeline ? ceil(((share * nest->sides[0]) + nest->sides[1]) / WAVE_SIDE) : 1;
    double at_once = nest->is_pipeline ? fmin(share * nest->sides[0], nest->sides[1]) / 2 : points;
    double full =
               fmax(share * nest->operations / gpu->operations_per_second, share * nest->bytes / gpu->bytes_per_second),
           narrow = share * nest->operations / gpu->operations_per_second * gpu->points_at_once / fmax(1, at_once);
    return (Estimate){
        {{[USEFUL] = full, [IMBALANCE] = fmax(0, narrow - full), [LAUNCHING] = waves * gpu->launch_seconds}}};
}

/* Later ranks start a stage behind the one before, and every stage exchanges. */
static void add_pipeline(Estimate *estimate, const Job *job, const Launches *nest, Grid grid)
{
    double stages = grid.sides[0] > 1 && grid.sides[1] > 1
                        ? 1
                        : fmax(1, fmin(sqrt(nest->operations / STAGE_COST), fmin(nest->sides[1], MOST_STAGES)));
    estimate->costs.seconds[IMBALANCE] += seconds_in(estimate->costs) * (grid.sides[0] + grid.sides[1] - 2) / stages;
    estimate->costs.seconds[COMMUNICATION] += message_seconds(job, stages + grid.sides[0] - 1, 0);
}

static Estimate launch_on_grid(const Job *job, const Launches *nest, Grid grid)
{
    const GpuTraits *gpu = &job->machine->gpu;
    double load = load_of(nest, grid), even = fmin(1, 1 / (load * job->ranks));
    Estimate estimate = job->has_gpus ? launch_on_gpu(nest, load, gpu)
                                      : launch_on_node(nest, load, &job->machine->node, job->placement);
    double *seconds = estimate.costs.seconds;
    seconds[IMBALANCE] += (1 - even) * seconds[USEFUL];
    seconds[USEFUL] *= even;
    estimate.memory_seconds *= even;
    if (nest->is_pipeline && job->ranks > 1)
        add_pipeline(&estimate, job, nest, grid);
    Exchange exchange = exchange_of(nest, grid, job->ranks);
    double returned = real_at(nest->footprint, "returned_bytes") * nest->footprint_share, hops = ceil(log2(job->ranks));
    seconds[COMMUNICATION] += message_seconds(job, exchange.messages + (returned > 0 ? 2 * hops : hops),
                                              (exchange.bytes * job->sharing) + (returned * (job->ranks - 1)));
    seconds[COMMUNICATION] += handling_seconds(job, nest, exchange.bytes);
    seconds[LAUNCHING] += nest->leading_seconds * (1 + load);
    if (job->has_gpus)
        seconds[TRANSFERS] += (2 * exchange.bytes / gpu->link_bytes_per_second) +
                              (((2 * exchange.messages) + (returned > 0)) * gpu->launch_seconds);
    return estimate;
}

/* As the runtime does, takes the best of the grids over the loops that may be cut. */
static Estimate launch_on_ranks(const Job *job, const Launches *nest)
{
    int cut_loops = number_at(nest->footprint, "cut_loops");
    Estimate best = launch_on_grid(job, nest, (Grid){{job->ranks, 1, 1}});
    for (int last = 1; last <= (cut_loops > 2 ? job->ranks : 1); last++)
        for (int second = 1; job->ranks % last == 0 && cut_loops > 1 && second <= job->ranks / last; second++) {
            if (job->ranks / last % second)
                continue;
            Estimate other = launch_on_grid(job, nest, (Grid){{job->ranks / last / second, second, last}});
            best = seconds_in(other.costs) < seconds_in(best.costs) ? other : best;
        }
    return best;
}

/* What sequential code has written goes out from rank 0, and what it reads comes back there. Pages are fresh only once.
 */
static void add_host_traffic(Estimate *all, const Job *job, const Workload *workload)
{
    const Machine *machine = job->machine;
    double sent = 0, others = job->ranks - 1, fetched = workload->fetched_bytes * others / job->ranks;
    EACH (nest, workload->nests)
        sent += nest.is_distributed ? nest.launches * received_bytes(&nest, "from_host", job->ranks) : 0;
    if (others > 0)
        all->costs.seconds[COMMUNICATION] +=
            message_seconds(job, workload->fetches * (1 + ceil(log2(job->ranks))), (sent * others) + fetched) +
            (fmin(sent + fetched, workload->peak_bytes) / machine->node.fresh_bytes_per_second);
    if (job->has_gpus)
        all->costs.seconds[TRANSFERS] +=
            ((sent + (workload->fetched_bytes / job->ranks)) / machine->gpu.link_bytes_per_second) +
            (workload->fetches * machine->gpu.launch_seconds);
}

static Estimate estimate_job(const Workload *workload, const Machine *machine, int ranks, double threads, bool has_gpus)
{
    double per_node = fmin(ranks, has_gpus ? machine->gpu.per_node : floor(machine->node.cores / threads));
    bool has_nodes = ranks > per_node;
    const Job job = {machine,
                     ranks,
                     has_gpus,
                     {threads, per_node, workload->peak_bytes * per_node / ranks},
                     has_nodes ? machine->network : machine->shared_memory,
                     has_nodes ? sqrt(per_node) : 1};
    Estimate all = {{{[SEQUENTIAL] = workload->sequential_seconds, [USEFUL] = workload->copying_seconds / ranks}}};
    EACH (nest, workload->nests) {
        if (nest.is_distributed) {
            add_estimate(&all, launch_on_ranks(&job, &nest), nest.launches);
            continue;
        }
        Estimate on_first = launch_on_node(&nest, 1, &machine->node, (Placement){threads, 1, workload->peak_bytes});
        all.costs.seconds[SEQUENTIAL] += nest.launches * seconds_in(on_first.costs);
    }
    add_host_traffic(&all, &job, workload);
    return all;
}

Estimate estimate_ranks(const Workload *workload, const Machine *machine, int ranks, double threads)
{
    return estimate_job(workload, machine, ranks, threads, false);
}

Estimate estimate_gpus(const Workload *workload, const Machine *machine, int gpus)
{
    double threads = fmax(1, floor(machine->node.cores / fmin(gpus, machine->gpu.per_node)));
    return estimate_job(workload, machine, gpus, threads, true);
}
