/* Runs a rank's box: at once, in the stages of a pipeline, or its interior first while its shadows are on their way. */
#include "runtime/cluster/mpi/ranks.h"

#include <errno.h>
#include <math.h>

/* What a stage of a pipeline costs besides its work, in operations: once, and in cache misses for each row. */
enum { STAGE_COST = 40000, ROW_COST = 250, MOST_STAGES = 256 };
/* Messages advance between the slices of an interior. */
enum { WIDEST_RIM = 8, LEAST_OVERLAPPED_WORK = 1 << 19, SLICES = 2 };

static const Transfers nothing;

static HeddleLaunch launch_of(const Share *share, const HeddleBox *box)
{
    HeddleLaunch launch = share->launch.on_threads;
    launch.box = *box;
    launch.work = (int64_t)((double)launch.work * heddle_points_in(box) /
                            heddle_points_in(&share->slot->exchange.iterations.whole));
    return launch;
}

/* Where threads are turned down there is no original loop to fall back on, so the kernel runs the box in one call. */
int heddle_run_nest(HeddleNest *nest, const HeddleLaunch *launch)
{
    errno = 0;
    if (heddle_launch(nest, launch))
        return errno;
    void *bases[launch->copy_count + 1];
    for (int64_t number = 0; number < launch->copy_count; number++)
        bases[number] = launch->copies[number].base;
    Activity before = heddle_begin_activity(ACTIVITY_USEFUL);
    if (launch->start)
        nest->kernel(launch->environment, &launch->box, launch->total, bases);
    else
        heddle_run_rows(nest, launch, launch->box, bases);
    heddle_end_activity(before);
    return errno;
}

int heddle_run_box(const Share *share, const HeddleBox *box, void *total)
{
    HeddleLaunch launch = launch_of(share, box);
    launch.total = total;
    return heddle_points_in(box) == 0 ? 0 : heddle_run_nest(share->slot->nest->on_ranks, &launch);
}

static void run_on_host(const Share *share, const HeddleBox *box, int *error)
{
    int own = heddle_run_box(share, box, share->launch.on_threads.total);
    *error = own ? own : *error;
}

/* A stage has the footprint of the rank's whole box, and so overwrites none of it for certain. */
static bool run_on_device(const Share *share, const HeddleBox *box, int *error)
{
    const Exchange *exchange = &share->slot->exchange;
    const Portion portion =
        heddle_portion_of(&exchange->iterations, &exchange->boxes[heddle_ledger.rank], heddle_ledger.rank);
    HeddleDeviceLaunch launch = share->launch;
    HeddleAccess accesses[exchange->iterations.footprint.count + 1];
    launch.on_threads = launch_of(share, box);
    launch.footprint = exchange->iterations.footprint;
    for (int64_t i = 0; i < launch.footprint.count; i++) {
        accesses[i] = launch.footprint.accesses[i];
        accesses[i].flags &= share->stages > 1 ? ~HEDDLE_ACCESS_COVERS : ~0;
    }
    launch.footprint.accesses = accesses;
    launch.footprint.portion = &portion;
    return heddle_offload(share->slot->nest->on_device, &launch, box->begin[0], box->end[0], error);
}

static void prepare_host(const Exchange *exchange)
{
    heddle_bring_home(&exchange->own.all);
    heddle_note_writes(HOST, &exchange->own.written, false);
}

static HeddleBox slice_of(HeddleBox box, int d, int64_t slice, int64_t count)
{
    int64_t begin = box.begin[d], length = box.end[d] - begin;
    box.begin[d] = begin + (length * slice / count);
    box.end[d] = begin + (length * (slice + 1) / count);
    return box;
}

/* Each stage hands on all that later ranks read, so more stages cost more, and fewer keep those ranks waiting longer.
 * Stages follow a dimension that every rank has whole. */
int64_t heddle_count_stages(const Slot *slot, int64_t work)
{
    const Exchange *exchange = &slot->exchange;
    const HeddleBox *whole = &exchange->iterations.whole;
    if (!exchange->is_pipeline || (slot->is_cut[0] && slot->is_cut[1]))
        return 1;
    const Transfers *downstream = &exchange->downstream;
    double cost = STAGE_COST + (downstream->count ? 4 * (double)heddle_bytes_in(&downstream->items[0].bytes) : 0);
    if (!slot->is_cut[1])
        cost += ROW_COST * (double)(whole->end[0] - whole->begin[0]) / heddle_ledger.size;
    int64_t length = clamp(whole->end[!slot->is_cut[1]] - whole->begin[!slot->is_cut[1]], 1, MOST_STAGES);
    return clamp((int64_t)sqrt((double)work / cost), is_forced() && length > 2 ? 3 : 1, length);
}

static int run_stages(const Share *share, const HeddleBox *own)
{
    const Exchange *exchange = &share->slot->exchange;
    HeddleDeviceNest *on_device = share->slot->nest->on_device;
    int error = 0;
    for (int64_t stage = 0; stage < share->stages; stage++) {
        const HeddleBox box = slice_of(*own, !share->slot->is_cut[1], stage, share->stages);
        if (exchange->is_pipeline)
            heddle_transfer(&nothing, &exchange->upstream);
        if (!on_device || !run_on_device(share, &box, &error)) {
            if (!stage || on_device)
                prepare_host(exchange);
            run_on_host(share, &box, &error);
        }
        if (exchange->is_pipeline)
            heddle_transfer(&exchange->downstream, &nothing);
    }
    return error;
}

/* The results of each row wait for its next stage. */
static int run_stages_by_rows(const Share *share, const HeddleBox *own)
{
    const HeddleNest *nest = share->slot->nest->on_ranks;
    Share by_rows = *share;
    by_rows.launch.on_threads.box = *own;
    by_rows.launch.on_threads = heddle_part_rows(nest, &by_rows.launch.on_threads);
    if (!by_rows.launch.on_threads.total)
        heddle_fail("there is no memory left for the results of a pipeline");
    int error = run_stages(&by_rows, own);
    heddle_join_rows(nest, &by_rows.launch.on_threads, share->results);
    return error;
}

static bool meets_any(const Intervals *bytes, const Transfers *transfers)
{
    for (size_t i = 0; i < transfers->count; i++)
        if (heddle_intervals_meet(bytes, &transfers->items[i].bytes))
            return true;
    return false;
}

static bool is_clear_of(const Needs *needs, const Transfers *sends, const Transfers *receives)
{
    return !meets_any(&needs->all, receives) && !meets_any(&needs->written, sends);
}

/* The rank's box without the narrowest rim that keeps it clear of the transfers; an empty box if there is none. */
static void find_interior(Slot *slot, const Transfers *sends, const Transfers *receives)
{
    const Iterations *iterations = &slot->exchange.iterations;
    for (int64_t rim = 1; rim <= WIDEST_RIM; rim *= 2) {
        HeddleBox *box = &slot->interior;
        *box = slot->exchange.boxes[heddle_ledger.rank];
        for (int d = 0; d < HEDDLE_MAX_RANK; d++) {
            box->begin[d] += box->begin[d] == iterations->whole.begin[d] ? 0 : rim;
            box->end[d] -= box->end[d] == iterations->whole.end[d] ? 0 : rim;
        }
        if (heddle_find_box_needs(&slot->interior_needs, iterations, box, heddle_ledger.rank) &&
            is_clear_of(&slot->interior_needs, sends, receives))
            return;
    }
    slot->interior = (HeddleBox){0};
}

static bool can_overlap(const Share *share, const Transfers *sends, const Transfers *receives)
{
    Slot *slot = share->slot;
    if (!receives->count || !slot->nest->takes_any_order || slot->nest->on_device || slot->nest->narrow ||
        share->launch.on_threads.copy_count ||
        (!share->is_forced && share->launch.on_threads.work / heddle_ledger.size < LEAST_OVERLAPPED_WORK))
        return false;
    if (heddle_points_in(&slot->interior) > 0 && is_clear_of(&slot->interior_needs, sends, receives))
        return true;
    if (heddle_is_doubling(++slot->interior_searches))
        find_interior(slot, sends, receives);
    else
        slot->interior = (HeddleBox){0};
    return heddle_points_in(&slot->interior) > 0;
}

static int run_interior_first(const Share *share, HeddleBox rest)
{
    const HeddleBox *interior = &share->slot->interior;
    int error = 0;
    heddle_bring_home(&share->slot->interior_needs.all);
    for (int64_t slice = 0; slice < SLICES; slice++) {
        heddle_advance_transfers();
        run_on_host(share, (HeddleBox[]){slice_of(*interior, 0, slice, SLICES)}, &error);
    }
    heddle_finish_transfers();
    prepare_host(&share->slot->exchange);
    for (int d = 0; d < HEDDLE_MAX_RANK; d++) {
        HeddleBox before = rest, after = rest;
        before.end[d] = rest.begin[d] = interior->begin[d];
        after.begin[d] = rest.end[d] = interior->end[d];
        run_on_host(share, &before, &error);
        run_on_host(share, &after, &error);
    }
    return error;
}

int heddle_exchange_and_run(Share *share, const Transfers *sends, const Transfers *receives)
{
    const Exchange *exchange = &share->slot->exchange;
    const HeddleBox *own = &exchange->boxes[heddle_ledger.rank];
    int error = 0;
    share->has_overlapped = can_overlap(share, sends, receives);
    heddle_start_transfers(sends, receives);
    if (share->has_overlapped) {
        error = run_interior_first(share, *own);
    } else {
        heddle_finish_transfers();
    }
    heddle_drop_twins(&exchange->own.written);
    if (share->has_overlapped || heddle_points_in(own) == 0)
        return error;
    return share->slot->nest->on_ranks->flags & HEDDLE_NEST_BY_ROWS ? run_stages_by_rows(share, own)
                                                                    : run_stages(share, own);
}
