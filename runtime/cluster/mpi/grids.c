/* Grids of ranks, and the blocks that they cut a box of iterations into. */
#include "runtime/cluster/mpi/ranks.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = 8 };

static int64_t given[MOST_AXES];
static int given_count;

void heddle_read_grid(void)
{
    const char *text = getenv("HEDDLE_GRID");
    int64_t ranks = 1;
    for (const char *at = text && *text ? text : NULL; at;) {
        char *end;
        int64_t side = strtol(at, &end, 10);
        end += strspn(end, " ");
        if (given_count == MOST_AXES || side < 1 || side > heddle_ledger.size / ranks ||
            (*end ? !strchr("xX", *end) : ranks * side != heddle_ledger.size))
            heddle_fail("HEDDLE_GRID is '%s', but must be up to %d sides whose product is the %d ranks, as in '2x3'",
                        text, MOST_AXES, heddle_ledger.size);
        ranks *= given[given_count++] = side;
        at = *end ? end + 1 : NULL;
    }
}

int heddle_given_grid(int64_t dimensions, int64_t *sides)
{
    int needed = 0;
    for (int d = 0; d < dimensions; d++)
        sides[d] = 1;
    for (int axis = 0; axis < given_count; axis++) {
        sides[axis < dimensions ? axis : dimensions - 1] *= given[axis];
        needed = given[axis] > 1 ? axis + 1 : needed;
    }
    return needed;
}

void heddle_grid_of_ranks(int64_t axis_count, int64_t *sides)
{
    int even[axis_count];
    if (heddle_given_grid(axis_count, sides) || heddle_ledger.size == 1)
        return;
    memset(even, 0, sizeof even);
    MPI_Dims_create(heddle_ledger.size, (int)axis_count, even);
    for (int axis = 0; axis < axis_count; axis++)
        sides[axis] = even[axis];
}

void heddle_clear_partition(Partition *partition)
{
    if (!partition->boxes)
        partition->boxes = heddle_allocate((size_t)heddle_ledger.size, sizeof(HeddleBox));
    memset(partition->boxes, 0, (size_t)heddle_ledger.size * sizeof(HeddleBox));
}

void heddle_measure_load(Partition *partition, const HeddleBox *whole)
{
    partition->load = 0;
    for (int rank = 0; rank < heddle_ledger.size; rank++) {
        double load = heddle_points_in(&partition->boxes[rank]) / heddle_points_in(whole) /
                      ((heddle_weights[rank] * heddle_ledger.size) + 1e-9);
        partition->load = load > partition->load ? load : partition->load;
    }
}

/* A position along an axis weighs as much as all its ranks. */
static void cut_dimension(Partition *partition, const HeddleBox *whole, int d, int64_t ranks_per_step)
{
    int64_t side = partition->sides[d], cuts[side + 1];
    double weights[side], before = 0, length = (double)((uint64_t)whole->end[d] - (uint64_t)whole->begin[d]);
    memset(weights, 0, sizeof weights);
    for (int rank = 0; rank < heddle_ledger.size; rank++)
        weights[rank / ranks_per_step % side] += heddle_weights[rank];
    cuts[0] = whole->begin[d];
    for (int64_t position = 1; position < side; position++) {
        before += weights[position - 1];
        cuts[position] = clamp(whole->begin[d] + (int64_t)((before * length) + 0.5), cuts[position - 1], whole->end[d]);
    }
    cuts[side] = whole->end[d];
    for (int rank = 0; rank < heddle_ledger.size; rank++) {
        partition->boxes[rank].begin[d] = cuts[rank / ranks_per_step % side];
        partition->boxes[rank].end[d] = cuts[(rank / ranks_per_step % side) + 1];
    }
}

void heddle_cut_afresh(Partition *partition, const HeddleBox *whole, const int64_t sides[HEDDLE_MAX_RANK])
{
    heddle_clear_partition(partition);
    memcpy(partition->sides, sides, sizeof partition->sides);
    int64_t ranks_per_step = 1;
    for (int d = HEDDLE_MAX_RANK; d-- > 0; ranks_per_step *= sides[d])
        cut_dimension(partition, whole, d, ranks_per_step);
    heddle_measure_load(partition, whole);
}
