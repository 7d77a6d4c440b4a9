/* Aligns a launch with its data: the cuts go where the owner of what the iterations touch changes. That covers offsets,
 * strides, reversals and transpositions alike. */
#include "runtime/cluster/mpi/ranks.h"

#include <string.h>

/* A border that sequential code has left with rank 0 is this much narrower than the block beside it. */
enum { BORDER_RATIO = 8 };

/* What is written is followed unless another access gives a partition that is this much faster. */
static const double least_advantage = 1.15;

/* One access, with the loops that are not cut held in their middle. */
typedef struct {
    const Task *task;
    HeddleAccess access;
    HeddleMotion motions[HEDDLE_MAX_TABLES + 1];
    int64_t declared_axes;
} Probe;

static int64_t middle_of(int64_t begin, int64_t end)
{
    return (int64_t)((uint64_t)begin + (((uint64_t)end - (uint64_t)begin) / 2));
}

static void aim_probe(Probe *probe, const Task *task, const HeddleAccess *access)
{
    *probe = (Probe){task, *access};
    for (int64_t level = 0; access->motions && level <= access->section.table_count; level++) {
        probe->motions[level] = access->motions[level];
        probe->access.motions = probe->motions;
        for (HeddleTerm *term = probe->motions[level].terms + task->cut_rank;
             term != probe->motions[level].terms + HEDDLE_MOTION_TERMS; term++)
            if (term->begin < term->end) {
                term->begin = middle_of(term->begin, term->end);
                term->end = term->begin + 1;
            }
    }
}

/* The owner of the middle of what the iteration in the middle of `box` touches, or -1. */
static int owner_in(Probe *probe, HeddleBox box)
{
    static Needs needs;
    Iterations single = probe->task->iterations;
    single.footprint.accesses = &probe->access;
    single.footprint.count = 1;
    for (int d = 0; d < probe->task->cut_rank; d++) {
        box.begin[d] = middle_of(box.begin[d], box.end[d]);
        box.end[d] = box.begin[d] + 1;
    }
    if (!heddle_find_box_needs(&needs, &single, &box, 0) || !needs.all.count)
        return -1;
    Interval bytes = needs.all.items[needs.all.count / 2];
    uintptr_t middle = bytes.begin + ((bytes.end - bytes.begin) / 2);
    int declared = heddle_declared_owner(middle, &probe->declared_axes);
    return declared >= 0
               ? declared
               : (int)(heddle_segment_at(&heddle_ledger.owners, &(size_t){0}, middle, middle + 1).state - AT_HOME);
}

static int owner_along(Probe *probe, int d, int64_t position)
{
    HeddleBox box = probe->task->iterations.whole;
    box.begin[d] = position;
    box.end[d] = position + 1;
    return owner_in(probe, box);
}

static bool is_border(Probe *probe, int d, const int64_t *run, const int64_t *beside)
{
    return !probe->declared_axes &&
           run[1] - run[0] <= (beside[1] - beside[0]) / BORDER_RATIO + (run[1] - run[0] == 1) &&
           beside[1] - beside[0] > 2 && owner_along(probe, d, run[0]) <= 0;
}

/* Cuts a line through the middle of the box into runs of one owner. Returns their number, or 0 if there are too many.
 */
static int64_t cut_line(Probe *probe, int d, int64_t *cuts)
{
    const HeddleBox *whole = &probe->task->iterations.whole;
    int64_t count = 0;
    for (cuts[0] = whole->begin[d]; cuts[count] < whole->end[d]; count++) {
        if (count == heddle_ledger.size + 2)
            return 0;
        int64_t low = d < probe->task->cut_rank ? cuts[count] + 1 : whole->end[d], high = whole->end[d];
        int owner = low < high ? owner_along(probe, d, cuts[count]) : -1;
        while (low < high) {
            int64_t middle = middle_of(low, high);
            if (owner_along(probe, d, middle) == owner)
                low = middle + 1;
            else
                high = middle;
        }
        cuts[count + 1] = high;
    }
    if (count > 1 && is_border(probe, d, &cuts[count - 1], &cuts[count - 2]))
        cuts[--count] = whole->end[d];
    if (count > 1 && is_border(probe, d, &cuts[0], &cuts[1]))
        memmove(cuts + 1, cuts + 2, (size_t)--count * sizeof *cuts);
    return count;
}

/* Returns whether the owners form a grid, which is more than rank 0 alone. */
static bool follow_access(Partition *partition, Probe *probe)
{
    int64_t cuts[HEDDLE_MAX_RANK][heddle_ledger.size + 3], cells = 1;
    for (int d = 0; d < HEDDLE_MAX_RANK; d++) {
        cells *= partition->sides[d] = cut_line(probe, d, cuts[d]);
        if (!cells || cells > heddle_ledger.size)
            return false;
    }
    heddle_clear_partition(partition);
    int latest = -1;
    for (int64_t cell = 0; cell < cells; cell++) {
        HeddleBox box;
        for (int64_t d = HEDDLE_MAX_RANK, rest = cell; d-- > 0; rest /= partition->sides[d]) {
            box.begin[d] = cuts[d][rest % partition->sides[d]];
            box.end[d] = cuts[d][(rest % partition->sides[d]) + 1];
        }
        int owner = owner_in(probe, box);
        if (owner < 0 || heddle_points_in(&partition->boxes[owner]) > 0 || (probe->task->keeps_order && owner < latest))
            return false;
        partition->boxes[latest = owner] = box;
    }
    heddle_measure_load(partition, &probe->task->iterations.whole);
    return cells > 1 || latest > 0;
}

static bool moves(const HeddleAccess *access)
{
    return !(access->flags & HEDDLE_ACCESS_HOST_ONLY) &&
           (access->motions || access->flags & (HEDDLE_ACCESS_BYTES_MOVE | HEDDLE_ACCESS_ROWS_MOVE));
}

/* Of a stencil's reads, the one in the middle balances best. */
Following heddle_follow_data(Partition *partition, const Task *task)
{
    static Partition candidate;
    const HeddleFootprint *footprint = &task->iterations.footprint;
    Following best = FOLLOWS_NOTHING;
    double margin = 1;
    Probe probe;
    for (int64_t writes = HEDDLE_ACCESS_WRITES; writes >= 0; writes--)
        for (const HeddleAccess *access = footprint->accesses; access != footprint->accesses + footprint->count;
             access++) {
            if ((access->flags & HEDDLE_ACCESS_WRITES) != writes || !moves(access))
                continue;
            aim_probe(&probe, task, access);
            if (!follow_access(&candidate, &probe))
                continue;
            bool is_binding = probe.declared_axes && probe.declared_axes <= task->cut_rank &&
                              candidate.sides[0] * candidate.sides[1] * candidate.sides[2] > 1;
            bool is_better = best == FOLLOWS_NOTHING || candidate.load * margin < partition->load;
            if (best == FOLLOWS_DECLARATION ? is_binding && is_better : is_binding || is_better) {
                const Partition spare = *partition;
                *partition = candidate;
                candidate = spare;
                best = is_binding ? FOLLOWS_DECLARATION : FOLLOWS_OWNERS;
                margin = writes ? least_advantage : 1;
            }
            if ((is_binding && writes) || (!heddle_declarations && partition->load * heddle_ledger.size <= margin))
                return best;
        }
    return best;
}
