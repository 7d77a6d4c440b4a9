/* A large `fread` hands its bytes on to the ranks a window at a time, so that rank 0 never holds them all. */
#include "runtime/cluster/mpi/ranks.h"

#include <errno.h>

static void serve_scatter(Message *order)
{
    static Transfers sends, receives;
    const int owner = (int)heddle_take_word(order);
    const Intervals bytes = heddle_take_intervals(order);
    sends.count = receives.count = heddle_ledger.lost.count = 0;
    if (!heddle_ledger.rank)
        heddle_add_all(heddle_transfer_with(&sends, owner), &bytes);
    else if (heddle_ledger.rank == owner)
        heddle_add_all(heddle_transfer_with(&receives, 0), &bytes);
    heddle_transfer(&sends, &receives);
    heddle_settle_writing(&heddle_ledger, &bytes, owner);
    heddle_release_lost();
}

/* An array that is distributed keeps its owners, and any other is cut into blocks. */
static void choose_owners(Transfers *owners, Interval array)
{
    static Partition blocks;
    heddle_find_owners(&heddle_ledger, ONLY(array), owners);
    if (owners->items[owners->count - 1].peer > 0)
        return;
    owners->count = 0;
    heddle_cut_afresh(&blocks, &(HeddleBox){{0}, {(int64_t)(array.end - array.begin), 1, 1}},
                      (int64_t[]){heddle_ledger.size, 1, 1});
    for (int rank = 0; rank < heddle_ledger.size; rank++)
        heddle_add_interval(heddle_transfer_with(owners, rank), array.begin + (uintptr_t)blocks.boxes[rank].begin[0],
                            array.begin + (uintptr_t)blocks.boxes[rank].end[0]);
}

static void scatter(Interval window, const Transfers *owners)
{
    static Intervals bytes;
    heddle_claim(ONLY(window));
    for (const Transfer *part = owners->items; part != owners->items + owners->count; part++) {
        heddle_select_bytes(&bytes, ONLY(window), &part->bytes, true);
        if (!part->peer || !bytes.count)
            continue;
        Message *order = heddle_begin_order(serve_scatter);
        heddle_put_word(order, part->peer);
        heddle_put_intervals(order, &bytes);
        heddle_send_order();
        serve_scatter(order);
    }
}

/* Only the bytes that have been read change their owner, so after a short read the rest keeps its values. */
size_t heddle_read_in_windows(void *items, size_t size, size_t count, FILE *stream)
{
    static Transfers owners;
    int last_errno = errno;
    bool was_in_span = heddle_in_span;
    size_t bytes, done = 0;
    bool is_large = !__builtin_mul_overflow(size, count, &bytes) && bytes >= (size_t)FEWEST_WINDOWS * WINDOW_BYTES &&
                    bytes <= INT64_MAX;
    Interval array = {(uintptr_t)items, (uintptr_t)items + bytes};
    if (!is_large || !heddle_reach_ranks() || !heddle_find_place_for(array)) {
        if (!was_in_span)
            heddle_end_span();
        heddle_get_actual(items, (int64_t)bytes);
        heddle_actual(items, (int64_t)bytes);
        errno = last_errno;
        return fread(items, size, count, stream);
    }
    choose_owners(&owners, array);
    for (size_t length = 0, got = 0; done < bytes && got == length; done += got) {
        length = bytes - done < WINDOW_BYTES ? bytes - done : WINDOW_BYTES;
        errno = last_errno;
        got = fread((char *)items + done, 1, length, stream);
        last_errno = errno;
        if (got)
            scatter((Interval){array.begin + done, array.begin + done + got}, &owners);
    }
    heddle_renew_span();
    errno = last_errno;
    return done / size;
}
