/* Private and reduction arrays. Their originals stay with rank 0, and every rank works on a stand-in. */
#include "runtime/cluster/mpi/ranks.h"

#include <stdlib.h>
#include <string.h>

static size_t size_of(const HeddleCopy *copy)
{
    return copy->end > copy->begin ? (size_t)(copy->end - copy->begin) : 0;
}

static bool is_kept(const HeddleClusterNest *nest, int64_t number)
{
    return nest->kept_copies >> number & 1;
}

static Interval original_of(const HeddleCopy *copy)
{
    return (Interval){(uintptr_t)copy->base + (uintptr_t)copy->begin, (uintptr_t)copy->base + (uintptr_t)copy->end};
}

static bool changes_original(const HeddleClusterNest *nest, const HeddleLaunch *launch, const HeddleCopy *copy)
{
    return copy->begin < copy->end && (copy->merge || is_kept(nest, copy - launch->copies));
}

/* A copy travels in one message, which bounds its size. */
bool heddle_prepare_originals(const HeddleClusterNest *nest, const HeddleLaunch *launch)
{
    for (const HeddleCopy *copy = launch->copies; copy != launch->copies + launch->copy_count; copy++) {
        Interval bytes = original_of(copy);
        const Intervals where = {&bytes, copy->begin < copy->end, 1};
        bool is_sent = copy->copy_in || is_kept(nest, copy - launch->copies);
        if (copy->begin < copy->end &&
            ((uint64_t)copy->end - (uint64_t)copy->begin > INT32_MAX || (is_sent && !heddle_are_readable(&where))))
            return false;
        if (is_sent || copy->merge) {
            heddle_fetch(&where);
            heddle_claim(&where);
        }
    }
    return true;
}

bool heddle_are_originals_apart(const HeddleClusterNest *nest, const HeddleLaunch *launch, const Intervals *written)
{
    for (const HeddleCopy *copy = launch->copies; copy != launch->copies + launch->copy_count; copy++) {
        Interval bytes = original_of(copy);
        if (changes_original(nest, launch, copy) && heddle_intervals_meet(ONLY(bytes), written))
            return false;
    }
    return true;
}

void heddle_claim_originals(const HeddleClusterNest *nest, const HeddleLaunch *launch)
{
    for (const HeddleCopy *copy = launch->copies; copy != launch->copies + launch->copy_count; copy++) {
        Interval bytes = original_of(copy);
        if (changes_original(nest, launch, copy))
            heddle_claim(ONLY(bytes));
    }
}

void heddle_put_copies(Message *order, const HeddleClusterNest *nest, const HeddleLaunch *launch)
{
    for (const HeddleCopy *copy = launch->copies; copy != launch->copies + launch->copy_count; copy++) {
        heddle_put(order, copy, sizeof *copy);
        heddle_put_symbol(order, (const void *)copy->clear);
        heddle_put_symbol(order, (const void *)copy->merge);
        if (copy->copy_in || is_kept(nest, copy - launch->copies))
            heddle_put(order, copy->base + copy->begin, size_of(copy));
    }
}

static void take_copy(Message *order, HeddleCopy *copy, StandIn *stand_in, bool keeps)
{
    *copy = *(const HeddleCopy *)heddle_take(order, sizeof *copy);
    copy->clear = (HeddleArrayStep *)heddle_take_symbol(order);
    copy->merge = (HeddleArrayStep *)heddle_take_symbol(order);
    stand_in->before = copy->copy_in || keeps ? heddle_take(order, size_of(copy)) : NULL;
    if (posix_memalign((void **)&stand_in->memory, HEDDLE_COPY_ALIGNMENT, size_of(copy) + HEDDLE_COPY_ALIGNMENT) != 0)
        heddle_fail("rank %d has no memory left for its copy of an array", heddle_ledger.rank);
    char *first = stand_in->memory + (((uintptr_t)copy->base + (uintptr_t)copy->begin) % HEDDLE_COPY_ALIGNMENT);
    copy->base = (char *)((uintptr_t)first - (uintptr_t)copy->begin);
    if (copy->clear)
        copy->clear(first, first, (int64_t)size_of(copy));
    else if (stand_in->before)
        memcpy(first, stand_in->before, size_of(copy));
}

void heddle_take_copies(Message *order, Share *share)
{
    share->launch.on_threads.copies = share->copies;
    for (int64_t number = 0; number < share->launch.on_threads.copy_count; number++)
        take_copy(order, &share->copies[number], &share->stand_ins[number], is_kept(share->slot->nest, number));
}

/* Rank 0 folds the ranks' arrays into the original in their order. A private array's values are the last rank's. */
static void return_copy(const Share *share, int64_t number, const HeddleCopy *original)
{
    const HeddleCopy *copy = &share->copies[number];
    const Exchange *exchange = &share->slot->exchange;
    char *own = copy->base + copy->begin;
    for (int rank = 0; rank < heddle_ledger.size && (copy->merge || is_kept(share->slot->nest, number)); rank++) {
        const HeddleBox *box = &exchange->boxes[rank];
        if (heddle_points_in(box) == 0 || (!copy->merge && box->end[0] != exchange->iterations.whole.end[0]))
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

void heddle_return_copies(const Share *share, const HeddleLaunch *original)
{
    for (int64_t number = 0; number < share->launch.on_threads.copy_count; number++)
        return_copy(share, number, original ? &original->copies[number] : NULL);
}
