/* Sequential code that reads a large distributed array gets it a window at a time, so that rank 0 never holds it all.
 */
#include "runtime/cluster/mpi/ranks.h"

#include <errno.h>
#include <string.h>

static struct {
    HeddleFootprint footprint; /* of the reads that move with the loop */
    HeddleAccess *accesses;
    size_t capacity;
    Intervals kept, fetched; /* for the whole loop, and for the present window */
    int64_t next, length;
} sweep;

static void serve_forgetting(Message *order)
{
    heddle_settle_forgetting(&heddle_ledger, (Intervals[]){heddle_take_intervals(order)});
}

static void move_window(Intervals *fetched, const Intervals *wanted)
{
    static Intervals done, away;
    heddle_select_bytes(&done, fetched, wanted, false);
    heddle_select_bytes(fetched, fetched, wanted, true);
    if (done.count) {
        heddle_put_intervals(heddle_begin_order(serve_forgetting), &done);
        heddle_send_order();
        heddle_settle_forgetting(&heddle_ledger, &done);
        heddle_forget_scans(&done);
        heddle_select_owned(&heddle_ledger, &away, &done, 0, false);
        heddle_release_pages(&away);
    }
    heddle_select_lacking(&heddle_ledger, &away, wanted);
    heddle_add_all(fetched, &away);
    heddle_fetch(wanted);
}

int64_t heddle_advance_window(void)
{
    static Needs needs;
    if (!heddle_in_span || !heddle_other_ranks)
        return 0;
    int saved_errno = errno;
    /* The last window takes the loop's last, incomplete pass too. */
    bool is_last = sweep.footprint.end - sweep.next <= sweep.length;
    int64_t end = is_last ? sweep.footprint.end + 1 : sweep.next + sweep.length;
    if (heddle_find_needs(&needs, &sweep.footprint, sweep.next, end, true)) {
        heddle_add_all(&needs.all, &sweep.kept);
        move_window(&sweep.fetched, &needs.all);
    } else {
        heddle_end_span();
    }
    sweep.next = end;
    errno = saved_errno;
    return is_last ? 0 : sweep.length;
}

static bool is_swept(const HeddleAccess *access)
{
    return !(access->flags & HEDDLE_ACCESS_WRITES) &&
           access->flags & (HEDDLE_ACCESS_BYTES_MOVE | HEDDLE_ACCESS_ROWS_MOVE);
}

/* The swept accesses come first. Returns the footprint of the others. */
static HeddleFootprint part_accesses(const HeddleFootprint *whole)
{
    sweep.accesses = heddle_reserve(sweep.accesses, &sweep.capacity, (size_t)whole->count, sizeof(HeddleAccess));
    sweep.footprint = (HeddleFootprint){sweep.accesses, 0, whole->begin, whole->end};
    int64_t others = whole->count;
    for (const HeddleAccess *access = whole->accesses; access != whole->accesses + whole->count; access++)
        sweep.accesses[is_swept(access) ? sweep.footprint.count++ : --others] = *access;
    return (HeddleFootprint){sweep.accesses + others, whole->count - others, whole->begin, whole->end};
}

/* A loop that is reached from one with windows finds its own data here, and so leaves `sweep` alone. */
int64_t heddle_announce_in_windows(const HeddleFootprint *footprint)
{
    static Needs needs;
    static Intervals away;
    int saved_errno = errno;
    bool may_be_large = heddle_other_ranks && heddle_ledger.owners.bytes >= (int64_t)FEWEST_WINDOWS * WINDOW_BYTES &&
                        footprint->end > footprint->begin;
    away.count = 0;
    if (may_be_large && heddle_find_needs(&needs, footprint, footprint->begin, footprint->end, true))
        heddle_select_lacking(&heddle_ledger, &away, &needs.all);
    int64_t windows = heddle_bytes_in(&away) / WINDOW_BYTES;
    errno = saved_errno;
    if (windows < FEWEST_WINDOWS) {
        heddle_announce(footprint);
        return 0;
    }
    const HeddleFootprint others = part_accesses(footprint);
    heddle_find_needs(&needs, &others, others.begin, others.end, true);
    sweep.kept.count = sweep.fetched.count = 0;
    heddle_add_all(&sweep.kept, &needs.all);
    sweep.next = footprint->begin;
    sweep.length = ((footprint->end - footprint->begin) / windows) + 1;
    errno = saved_errno;
    heddle_announce(&others);
    return 1;
}

size_t heddle_write_in_windows(const void *items, size_t size, size_t count, FILE *stream)
{
    static Intervals fetched;
    size_t bytes, done = 0;
    if (!heddle_in_span || !heddle_other_ranks || heddle_is_surveying || __builtin_mul_overflow(size, count, &bytes) ||
        bytes < (size_t)FEWEST_WINDOWS * WINDOW_BYTES) {
        heddle_get_actual(items, (int64_t)(size * count));
        return fwrite(items, size, count, stream);
    }
    fetched.count = 0;
    for (size_t length = 0, written = 0; done < bytes && written == length; done += written) {
        int saved_errno = errno;
        length = bytes - done < WINDOW_BYTES ? bytes - done : WINDOW_BYTES;
        move_window(&fetched,
                    &(Intervals){&(Interval){(uintptr_t)items + done, (uintptr_t)items + done + length}, 1, 1});
        errno = saved_errno;
        written = fwrite((const char *)items + done, 1, length, stream);
    }
    return done / size;
}
