/* Maps iterations to ranks. The first launch that writes an array spreads it in blocks, and later ones follow their
 * data, so arrays that are used together end up aligned. */
#include "runtime/cluster/mpi/ranks.h"

/* Following the data may give a rank this much more than its share. */
static const double most_imbalance = 1.15;

/* The owner of the middle of what one iteration touches through an access, or -1. */
static int owner_at(const HeddleFootprint *single, int64_t iteration)
{
    static Needs needs;
    if (!heddle_find_needs(&needs, single, iteration, iteration + 1, false) || !needs.all.count)
        return -1;
    Interval bytes = needs.all.items[needs.all.count / 2];
    uintptr_t middle = bytes.begin + ((bytes.end - bytes.begin) / 2);
    return (int)(heddle_segment_at(&heddle_ledger.owners, &(size_t){0}, middle, middle + 1).state - AT_HOME);
}

static bool follow_owners(const HeddleFootprint *single, int64_t *cuts)
{
    for (int rank = 0; rank < heddle_ledger.size; rank++) {
        int64_t low = cuts[rank], high = single->end;
        while (low < high && rank < heddle_ledger.size - 1) {
            int64_t middle = low + ((high - low) / 2);
            if (owner_at(single, middle) > rank)
                high = middle;
            else
                low = middle + 1;
        }
        cuts[rank + 1] = high;
        if ((double)(high - cuts[rank]) >
            (most_imbalance * heddle_weights[rank] * (double)(single->end - single->begin)) + 1)
            return false;
    }
    return true;
}

static void choose_cuts(const HeddleFootprint *footprint, int64_t *cuts)
{
    cuts[0] = footprint->begin;
    for (int64_t writes = HEDDLE_ACCESS_WRITES; writes >= 0; writes--)
        for (const HeddleAccess *access = footprint->accesses; access != footprint->accesses + footprint->count;
             access++)
            if ((access->flags & HEDDLE_ACCESS_WRITES) == writes &&
                access->flags & (HEDDLE_ACCESS_BYTES_MOVE | HEDDLE_ACCESS_ROWS_MOVE) &&
                follow_owners(&(HeddleFootprint){access, 1, footprint->begin, footprint->end}, cuts))
                return;
    double before = 0;
    for (int rank = 0; rank < heddle_ledger.size; rank++) {
        before += heddle_weights[rank];
        cuts[rank + 1] =
            clamp(footprint->begin + (int64_t)((before * (double)(footprint->end - footprint->begin)) + 0.5),
                  cuts[rank], footprint->end);
    }
    cuts[heddle_ledger.size] = footprint->end;
}

void heddle_lay_out(Message *layout, const HeddleClusterNest *nest, const HeddleDeviceLaunch *launch)
{
    size_t ranks = (size_t)heddle_ledger.size, count = nest->narrow ? (size_t)launch->footprint.count : 0;
    layout->size = 0;
    int64_t *cuts = heddle_put(layout, NULL, ((ranks + 1) * sizeof(int64_t)) + (ranks * count * sizeof(HeddleRange)));
    choose_cuts(&launch->footprint, cuts);
    HeddleRange *narrowed = (HeddleRange *)(cuts + ranks + 1);
    for (size_t i = 0; i < ranks * count; i++)
        narrowed[i] = (HeddleRange){INT64_MIN, INT64_MAX};
    for (size_t rank = 0; nest->narrow && rank < ranks; rank++)
        if (cuts[rank] < cuts[rank + 1])
            nest->narrow(launch->arguments, narrowed + (rank * count), cuts[rank], cuts[rank + 1]);
}
