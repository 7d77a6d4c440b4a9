/* A launch as an order, and what each rank does with it. Rank 0 reads its own order back, and so does the same. */
#include "runtime/cluster/mpi/ranks.h"

#include <mpi.h>
#include <string.h>

static void put_launch(Message *order, const Slot *slot, const HeddleDeviceLaunch *launch)
{
    const HeddleClusterNest *nest = slot->nest;
    const HeddleLaunch *own = &launch->on_threads;
    heddle_put_slot(order, slot);
    heddle_put_word(order, heddle_count_stages(slot, own->work));
    heddle_put_word(order, is_forced());
    heddle_put(order, launch, sizeof *launch);
    heddle_put(order, own->environment, (size_t)nest->environment_size);
    heddle_put(order, own->start, (size_t)nest->on_ranks->partial_size);
    heddle_put_copies(order, nest, own);
    if (nest->on_device) {
        heddle_put(order, launch->boxes, (size_t)nest->on_device->stage_count * sizeof(HeddleStageBox));
        heddle_put(order, launch->call, (size_t)nest->call_size);
    }
}

static void take_launch(Message *order, Share *share)
{
    const HeddleClusterNest *nest = share->slot->nest;
    HeddleLaunch *launch = &share->launch.on_threads;
    launch->environment =
        memcpy(heddle_take(order, (size_t)nest->environment_size), &heddle_own_mirror, sizeof heddle_own_mirror);
    launch->start = heddle_take(order, (size_t)nest->on_ranks->partial_size);
    launch->total = memcpy(share->results, launch->start, (size_t)nest->on_ranks->partial_size);
    heddle_take_copies(order, share);
    if (nest->on_device) {
        share->launch.boxes = heddle_take(order, (size_t)nest->on_device->stage_count * sizeof(HeddleStageBox));
        share->launch.call = heddle_take(order, (size_t)nest->call_size);
    }
}

/* Rank 0 waits only if the nest has results. */
static void return_results(const Share *share, const HeddleLaunch *original, int *last_errno)
{
    static int64_t *all;
    static size_t capacity;
    const HeddleClusterNest *nest = share->slot->nest;
    int64_t words = (nest->on_ranks->partial_size / (int64_t)sizeof(int64_t)) + 1;
    if (nest->on_ranks->partial_size || nest->reports_errno) {
        all = heddle_reserve(all, &capacity, original ? (size_t)(words * heddle_ledger.size) : 0, sizeof(int64_t));
        MPI_Gather(share->results, (int)words, MPI_INT64_T, all, (int)words, MPI_INT64_T, 0, MPI_COMM_WORLD);
        for (const int64_t *results = all; original && results != all + (words * heddle_ledger.size);
             results += words) {
            if (nest->on_ranks->partial_size)
                nest->on_ranks->combine(original->total, results);
            *last_errno = results[words - 1] ? (int)results[words - 1] : *last_errno;
        }
    }
    heddle_return_copies(share, original);
}

/* Only rank 0 has a launch and counters. */
static void run_part(Message *order, const HeddleDeviceLaunch *launch, LoopCounters *counters, int *last_errno)
{
    static Transfers sends, receives;
    Share share = {heddle_take_slot(order)};
    const HeddleClusterNest *nest = share.slot->nest;
    const int64_t result_count = nest->on_ranks->partial_size / (int64_t)sizeof(int64_t);
    share.stages = heddle_take_word(order);
    share.is_forced = heddle_take_word(order);
    share.launch = *(const HeddleDeviceLaunch *)heddle_take(order, sizeof(HeddleDeviceLaunch));
    HeddleCopy copies[share.launch.on_threads.copy_count + 1];
    StandIn stand_ins[share.launch.on_threads.copy_count + 1];
    _Alignas(CACHE_LINE) int64_t results[result_count + 1];
    share.copies = copies;
    share.stand_ins = stand_ins;
    share.results = results;
    take_launch(order, &share);
    heddle_charge_launch(nest->on_ranks, &share.launch.on_threads, WAY_CLUSTER);

    const Exchange *exchange = &share.slot->exchange;
    heddle_find_transfers(&heddle_ledger, exchange, &sends, &receives);
    heddle_note_transfers(&heddle_ledger, &sends, &receives);
    int error = heddle_exchange_and_run(&share, &sends, &receives);
    results[result_count] = nest->reports_errno ? error : 0;
    heddle_recompute_shadows(&share);
    heddle_settle_exchange(&heddle_ledger, exchange);
    heddle_note_shadows(share.slot);
    heddle_release_lost();
    Activity before = heddle_begin_activity(ACTIVITY_COMMUNICATION);
    return_results(&share, launch ? &launch->on_threads : NULL, last_errno);
    heddle_end_activity(before);
    if (counters) {
        counters->overlapped += share.has_overlapped;
        counters->recomputed += share.has_recomputed;
    }
}

static void serve_launch(Message *order)
{
    run_part(order, NULL, NULL, &(int){0});
}

void heddle_run_parts(const Slot *slot, const HeddleDeviceLaunch *launch, LoopCounters *counters, int *last_errno)
{
    Message *order = heddle_begin_order(serve_launch);
    put_launch(order, slot, launch);
    heddle_send_order();
    run_part(order, launch, counters, last_errno);
}
