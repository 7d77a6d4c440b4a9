/* A launch as an order, and what each rank does with it. Rank 0 reads its own order back, and so does the same. */
#include "runtime/cluster/mpi/ranks.h"
#include "runtime/cuda/devices.h"

#include <errno.h>
#include <math.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

/* What a stage of a pipeline costs besides its work, in operations. */
enum { STAGE_COST = 40000, MOST_STAGES = 256 };

Slot heddle_slots[EXCHANGE_SLOTS];

/* Fields that the compiler leaves unset become zeros, so that equal launches have equal descriptions. */
static HeddleAccess cleaned(const HeddleAccess *access)
{
    const HeddleSection *section = &access->section;
    HeddleAccess clean = {
        {section->base, {section->bytes.begin, section->bytes.end}, section->table_count, .tables_exist = 1},
        access->flags};
    memcpy(clean.section.tables, section->tables, (size_t)section->table_count * sizeof(HeddleRange));
    if (access->flags & (HEDDLE_ACCESS_BYTES_MOVE | HEDDLE_ACCESS_ROWS_MOVE)) {
        clean.slope = access->slope;
        clean.rest_begin = access->rest_begin;
        clean.rest_end = access->rest_end;
    }
    return clean;
}

void heddle_describe_launch(Message *description, HeddleClusterNest *nest, const HeddleFootprint *footprint,
                            const Intervals *tables)
{
    description->size = 0;
    heddle_put_symbol(description, nest);
    heddle_put(description, &(HeddleFootprint){NULL, footprint->count, footprint->begin, footprint->end},
               sizeof(HeddleFootprint));
    for (const HeddleAccess *access = footprint->accesses; access != footprint->accesses + footprint->count; access++) {
        HeddleAccess clean = access->flags & HEDDLE_ACCESS_HOST_ONLY ? (HeddleAccess){.flags = HEDDLE_ACCESS_HOST_ONLY}
                                                                     : cleaned(access);
        heddle_put(description, &clean, sizeof clean);
    }
    heddle_put_word(description, nest->narrow ? heddle_watched_changes : 0);
    heddle_put_intervals(description, tables);
    for (const Interval *table = tables->items; table != tables->items + tables->count; table++)
        heddle_put(description, local(table->begin), table->end - table->begin);
}

/* The tables' bytes are the latest, so a worker may put them into its mirror whoever owns them. */
void heddle_plan_slot(Slot *slot)
{
    Message *description = &slot->description;
    Exchange *exchange = &slot->exchange;
    description->read = 0;
    slot->nest = heddle_take_symbol(description);
    exchange->footprint = *(const HeddleFootprint *)heddle_take(description, sizeof(HeddleFootprint));
    exchange->footprint.accesses = heddle_take(description, (size_t)exchange->footprint.count * sizeof(HeddleAccess));
    heddle_take_word(description);
    exchange->cuts = slot->cuts = (const int64_t *)slot->layout.bytes;
    exchange->narrowed = slot->nest->narrow ? (const HeddleRange *)(slot->cuts + heddle_ledger.size + 1) : NULL;
    exchange->is_pipeline = slot->nest->on_ranks->flags & HEDDLE_NEST_PIPELINE;
    const Intervals tables = heddle_take_intervals(description);
    for (const Interval *table = tables.items; heddle_ledger.rank && table != tables.items + tables.count; table++)
        memcpy(local(table->begin), heddle_take(description, table->end - table->begin), table->end - table->begin);
    if (!heddle_is_planned(&heddle_ledger, exchange))
        heddle_plan_exchange(&heddle_ledger, exchange);
}

static size_t size_of(const HeddleCopy *copy)
{
    return copy->end > copy->begin ? (size_t)(copy->end - copy->begin) : 0;
}

static bool is_kept(const HeddleClusterNest *nest, int64_t number)
{
    return nest->kept_copies >> number & 1;
}

/* Each stage hands on all that later ranks read, so more stages cost more, and fewer keep those ranks waiting longer.
 */
static int64_t count_stages(const Slot *slot, const HeddleLaunch *launch)
{
    const Transfers *downstream = &slot->exchange.downstream;
    double cost = STAGE_COST + (downstream->count ? 4 * (double)heddle_bytes_in(&downstream->items[0].bytes) : 0);
    int64_t columns = clamp(launch->box.end[1] - launch->box.begin[1], 1, MOST_STAGES);
    return clamp((int64_t)sqrt((double)launch->work / cost), is_forced() && columns > 2 ? 3 : 1, columns);
}

void heddle_order_launch(Message *order, Slot *slot, const HeddleDeviceLaunch *launch)
{
    const HeddleClusterNest *nest = slot->nest;
    const HeddleLaunch *own = &launch->on_threads;
    heddle_put_word(order, slot - heddle_slots);
    const Message *const parts[] = {&slot->description, &slot->layout};
    for (int i = 0; i < 2; i++) {
        heddle_put_word(order, slot->is_sent ? 0 : (int64_t)parts[i]->size);
        heddle_put(order, parts[i]->bytes, slot->is_sent ? 0 : parts[i]->size);
    }
    slot->is_sent = true;
    heddle_put_word(order, slot->exchange.is_pipeline ? count_stages(slot, own) : 1);
    heddle_put(order, launch, sizeof *launch);
    heddle_put(order, own->environment, (size_t)nest->environment_size);
    heddle_put(order, own->start, (size_t)nest->on_ranks->partial_size);
    for (const HeddleCopy *copy = own->copies; copy != own->copies + own->copy_count; copy++) {
        heddle_put(order, copy, sizeof *copy);
        heddle_put_symbol(order, (const void *)copy->clear);
        heddle_put_symbol(order, (const void *)copy->merge);
        if (copy->copy_in || is_kept(nest, copy - own->copies))
            heddle_put(order, copy->base + copy->begin, size_of(copy));
    }
    if (nest->on_device) {
        heddle_put(order, launch->boxes, (size_t)nest->on_device->stage_count * sizeof(HeddleStageBox));
        heddle_put(order, launch->call, (size_t)nest->call_size);
    }
}

static Slot *take_slot(Message *order)
{
    Slot *slot = &heddle_slots[heddle_take_word(order)];
    Message *const parts[] = {&slot->description, &slot->layout};
    for (int i = 0; i < 2; i++) {
        size_t size = (size_t)heddle_take_word(order);
        const void *bytes = heddle_take(order, size);
        if (heddle_ledger.rank && size) {
            parts[i]->size = 0;
            heddle_put(parts[i], bytes, size);
            slot->exchange.epoch = 0;
        }
    }
    if (heddle_ledger.rank)
        heddle_plan_slot(slot);
    return slot;
}

/* A rank's own array in the place of a copied one's original. */
typedef struct {
    char *memory;
    const char *before; /* the contents that it started with, if any */
} StandIn;

typedef struct {
    const Slot *slot;
    HeddleDeviceLaunch launch;
    HeddleCopy *copies;
    StandIn *stand_ins;
    int64_t stages, *results; /* the partial results, and then errno */
} Share;

static void take_copy(Message *order, Share *share, int64_t number)
{
    HeddleCopy *copy = &share->copies[number];
    StandIn *stand_in = &share->stand_ins[number];
    *copy = *(const HeddleCopy *)heddle_take(order, sizeof *copy);
    copy->clear = (HeddleArrayStep *)heddle_take_symbol(order);
    copy->merge = (HeddleArrayStep *)heddle_take_symbol(order);
    stand_in->before = copy->copy_in || is_kept(share->slot->nest, number) ? heddle_take(order, size_of(copy)) : NULL;
    if (posix_memalign((void **)&stand_in->memory, HEDDLE_COPY_ALIGNMENT, size_of(copy) + HEDDLE_COPY_ALIGNMENT) != 0)
        heddle_fail("rank %d has no memory left for its copy of an array", heddle_ledger.rank);
    char *first = stand_in->memory + (((uintptr_t)copy->base + (uintptr_t)copy->begin) % HEDDLE_COPY_ALIGNMENT);
    copy->base = (char *)((uintptr_t)first - (uintptr_t)copy->begin);
    if (copy->clear)
        copy->clear(first, first, (int64_t)size_of(copy));
    else if (stand_in->before)
        memcpy(first, stand_in->before, size_of(copy));
}

static void take_launch(Message *order, Share *share)
{
    const HeddleClusterNest *nest = share->slot->nest;
    HeddleLaunch *launch = &share->launch.on_threads;
    launch->environment =
        memcpy(heddle_take(order, (size_t)nest->environment_size), &heddle_own_mirror, sizeof heddle_own_mirror);
    launch->start = heddle_take(order, (size_t)nest->on_ranks->partial_size);
    launch->total = memcpy(share->results, launch->start, (size_t)nest->on_ranks->partial_size);
    launch->copies = share->copies;
    for (int64_t number = 0; number < launch->copy_count; number++)
        take_copy(order, share, number);

    if (nest->on_device) {
        share->launch.boxes = heddle_take(order, (size_t)nest->on_device->stage_count * sizeof(HeddleStageBox));
        share->launch.call = heddle_take(order, (size_t)nest->call_size);
    }
}

/* Where threads are turned down there is no original loop to fall back on, so the kernel runs the box in one call. */
static void run_box(const Share *share, HeddleLaunch launch)
{
    HeddleNest *nest = share->slot->nest->on_ranks;
    if (heddle_launch(nest, &launch))
        return;
    void *bases[launch.copy_count + 1];
    for (int64_t number = 0; number < launch.copy_count; number++)
        bases[number] = launch.copies[number].base;
    nest->kernel(launch.environment, &launch.box, launch.total, bases);
}

static void run_stages(const Share *share)
{
    const Exchange *exchange = &share->slot->exchange;
    const HeddleLaunch *whole = &share->launch.on_threads;
    HeddleLaunch launch = *whole;
    launch.work /= share->stages;
    heddle_bring_home(&exchange->own.all);
    heddle_note_writes(HOST, &exchange->own.written, false);
    for (int64_t stage = 0; stage < share->stages; stage++) {
        int saved_errno = errno;
        if (exchange->is_pipeline) {
            launch.box.begin[1] =
                whole->box.begin[1] + ((whole->box.end[1] - whole->box.begin[1]) * stage / share->stages);
            launch.box.end[1] =
                whole->box.begin[1] + ((whole->box.end[1] - whole->box.begin[1]) * (stage + 1) / share->stages);
            heddle_transfer(&(Transfers){0}, &exchange->upstream);
        }
        errno = saved_errno;
        run_box(share, launch);
        saved_errno = errno;
        if (exchange->is_pipeline)
            heddle_transfer(&exchange->downstream, &(Transfers){0});
        errno = saved_errno;
    }
}

static void run_iterations(Share *share)
{
    HeddleLaunch *launch = &share->launch.on_threads;
    const HeddleClusterNest *nest = share->slot->nest;
    int64_t begin = share->slot->cuts[heddle_ledger.rank], end = share->slot->cuts[heddle_ledger.rank + 1];
    launch->work =
        (int64_t)((double)launch->work * (double)(end - begin) / (double)(launch->box.end[0] - launch->box.begin[0]));
    launch->box.begin[0] = begin;
    launch->box.end[0] = end;
    share->launch.footprint = heddle_footprint_for(&share->slot->exchange, heddle_ledger.rank);
    int error = errno = 0;
    bool is_offloaded =
        begin < end && nest->on_device && heddle_offload(nest->on_device, &share->launch, begin, end, &error);
    if (begin < end && !is_offloaded) {
        errno = 0;
        run_stages(share);
        error = errno;
    }
    share->results[nest->on_ranks->partial_size / (int64_t)sizeof(int64_t)] = nest->reports_errno ? error : 0;
}

/* Rank 0 folds the ranks' arrays into the original in their order. A private array's values are the last rank's. */
static void return_copy(const Share *share, int64_t number, const HeddleCopy *original)
{
    const HeddleCopy *copy = &share->copies[number];
    const int64_t *cuts = share->slot->cuts;
    char *own = copy->base + copy->begin;
    for (int rank = 0; rank < heddle_ledger.size && (copy->merge || is_kept(share->slot->nest, number)); rank++) {
        if (cuts[rank] == cuts[rank + 1] || (!copy->merge && cuts[rank + 1] != cuts[heddle_ledger.size]))
            continue;
        if (rank && rank == heddle_ledger.rank)
            heddle_send_bytes(own, size_of(copy), 0);
        if (rank && original)
            heddle_receive_bytes(own, size_of(copy), rank);
        if (original && copy->merge)
            copy->merge(original->base + original->begin, own, (int64_t)size_of(copy));
        else if (original)
            heddle_write_changes(original->base + original->begin, (char *)share->stand_ins[number].before, own,
                                 size_of(copy));
    }
    free(share->stand_ins[number].memory);
}

/* Rank 0 waits only if the nest has results. */
static void return_results(const Share *share, const HeddleDeviceLaunch *original, int *last_errno)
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
                nest->on_ranks->combine(original->on_threads.total, results);
            *last_errno = results[words - 1] ? (int)results[words - 1] : *last_errno;
        }
    }
    for (int64_t number = 0; number < share->launch.on_threads.copy_count; number++)
        return_copy(share, number, original ? &original->on_threads.copies[number] : NULL);
}

void heddle_run_part(Message *order, const HeddleDeviceLaunch *launch, int *last_errno)
{
    static Transfers sends, receives;
    Share share = {take_slot(order)};
    share.stages = heddle_take_word(order);
    share.launch = *(const HeddleDeviceLaunch *)heddle_take(order, sizeof(HeddleDeviceLaunch));
    HeddleCopy copies[share.launch.on_threads.copy_count + 1];
    StandIn stand_ins[share.launch.on_threads.copy_count + 1];
    _Alignas(CACHE_LINE) int64_t results[(share.slot->nest->on_ranks->partial_size / (int64_t)sizeof(int64_t)) + 1];
    share.copies = copies;
    share.stand_ins = stand_ins;
    share.results = results;
    take_launch(order, &share);

    const Exchange *exchange = &share.slot->exchange;
    heddle_find_transfers(&heddle_ledger, exchange, &sends, &receives);
    heddle_transfer(&sends, &receives);
    heddle_note_transfers(&heddle_ledger, &sends, &receives);
    heddle_drop_twins(&exchange->own.written);
    run_iterations(&share);
    heddle_settle_exchange(&heddle_ledger, exchange);
    heddle_note_writes(HOST, &heddle_ledger.lost, false);
    heddle_release_pages(&heddle_ledger.lost);
    return_results(&share, launch, last_errno);
}
