/* Moves the program's bytes between ranks. Long intervals go as they lie, and short ones are packed.
 *
 * Loose bytes that another rank owns have a twin on rank 0, as for a device, and only changes to it are written. */
#include "runtime/cluster/mpi/ranks.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 1 << 28, LEAST_RELEASED = 1 << 17, DATA_TAG = 1, RESULT_TAG = 2 };

/* One message: some intervals of a transfer, or a piece of one. */
typedef struct {
    const Interval *first;
    size_t count;
    Interval piece; /* if there is just one */
    char *packed;   /* or NULL */
    bool is_received;
} Parcel;

static Parcel *parcels;
static MPI_Request *requests;
static size_t parcel_count, parcel_capacity, request_capacity;
static Intervals twinned;

void heddle_keep_twins(const Intervals *where)
{
    for (const Interval *bytes = where->items; bytes != where->items + where->count; bytes++)
        memcpy(in_mirror(heddle_rank_mirror, bytes->begin), local(bytes->begin), bytes->end - bytes->begin);
    heddle_add_all(&twinned, where);
}

void heddle_drop_twins(const Intervals *where)
{
    heddle_select_bytes(&twinned, &twinned, where, false);
}

const Intervals *heddle_twinned_part(Interval interval, bool is_twinned)
{
    static Intervals part;
    heddle_select_bytes(&part, ONLY(interval), &twinned, is_twinned);
    return &part;
}

static void move_packed(Interval interval, char *packed, bool unpacks)
{
    for (int is_twinned = 0; is_twinned <= (twinned.count > 0); is_twinned++) {
        const Intervals *part = heddle_twinned_part(interval, is_twinned);
        for (const Interval *bytes = part->items; bytes != part->items + part->count; bytes++) {
            char *own = packed + (bytes->begin - interval.begin), *twin = in_mirror(heddle_rank_mirror, bytes->begin);
            size_t size = bytes->end - bytes->begin;
            if (!unpacks)
                memcpy(own, is_twinned ? twin : local(bytes->begin), size);
            else if (is_twinned)
                heddle_write_changes(local(bytes->begin), twin, own, size);
            else
                memcpy(local(bytes->begin), own, size);
        }
    }
}

static void move_parcel(const Parcel *parcel)
{
    char *packed = parcel->packed;
    for (size_t i = 0; packed && i < parcel->count; i++) {
        Interval interval = parcel->count == 1 ? parcel->piece : parcel->first[i];
        move_packed(interval, packed, parcel->is_received);
        packed += interval.end - interval.begin;
    }
}

static void post(Parcel parcel, size_t size, int peer)
{
    if ((parcel.count > 1 || heddle_twinned_part(parcel.piece, true)->count) && !(parcel.packed = malloc(size)))
        heddle_fail("rank %d has no memory left for a message", heddle_ledger.rank);
    parcels = heddle_reserve(parcels, &parcel_capacity, parcel_count + 1, sizeof(Parcel));
    requests =
        (MPI_Request *)heddle_reserve((void *)requests, &request_capacity, parcel_count + 1, sizeof(MPI_Request));
    char *bytes = parcel.packed ? parcel.packed : local(parcel.piece.begin);
    if (parcel.is_received) {
        MPI_Irecv(bytes, (int)size, MPI_BYTE, peer, DATA_TAG, MPI_COMM_WORLD, &requests[parcel_count]);
    } else {
        move_parcel(&parcel);
        MPI_Isend(bytes, (int)size, MPI_BYTE, peer, DATA_TAG, MPI_COMM_WORLD, &requests[parcel_count]);
        heddle_traffic.between_ranks += (int64_t)size;
    }
    parcels[parcel_count++] = parcel;
}

/* Both ends cut the same intervals into the same messages. */
static void post_transfer(const Transfer *transfer, bool is_received)
{
    const Interval *end = transfer->bytes.items + transfer->bytes.count;
    for (const Interval *first = transfer->bytes.items, *next = first; first != end; first = next) {
        size_t size = 0;
        for (; next != end && next->end - next->begin < LONG_INTERVAL && size < LONGEST_MESSAGE; next++)
            size += next->end - next->begin;
        if (size) {
            post((Parcel){first, (size_t)(next - first), *first, NULL, is_received}, size, transfer->peer);
            continue;
        }
        for (uintptr_t at = first->begin; at < first->end; at += size) {
            size = first->end - at < LONGEST_MESSAGE ? first->end - at : LONGEST_MESSAGE;
            post((Parcel){first, 1, {at, at + size}, NULL, is_received}, size, transfer->peer);
        }
        next++;
    }
}

void heddle_start_transfers(const Transfers *sends, const Transfers *receives)
{
    Activity before = heddle_begin_activity(ACTIVITY_COMMUNICATION);
    parcel_count = 0;
    for (const Transfer *receive = receives->items; receive != receives->items + receives->count; receive++) {
        heddle_note_writes(HOST, &receive->bytes, false);
        post_transfer(receive, true);
    }
    for (const Transfer *send = sends->items; send != sends->items + sends->count; send++) {
        heddle_bring_home(&send->bytes);
        post_transfer(send, false);
    }
    heddle_end_activity(before);
}

void heddle_advance_transfers(void)
{
    Activity before = heddle_begin_activity(ACTIVITY_COMMUNICATION);
    MPI_Testall((int)parcel_count, requests, &(int){0}, MPI_STATUSES_IGNORE);
    heddle_end_activity(before);
}

void heddle_finish_transfers(void)
{
    Activity before = heddle_begin_activity(ACTIVITY_COMMUNICATION);
    MPI_Waitall((int)parcel_count, requests, MPI_STATUSES_IGNORE);
    for (const Parcel *parcel = parcels; parcel != parcels + parcel_count; parcel++) {
        if (parcel->is_received)
            move_parcel(parcel);
        free(parcel->packed);
    }
    heddle_end_activity(before);
}

void heddle_transfer(const Transfers *sends, const Transfers *receives)
{
    heddle_start_transfers(sends, receives);
    heddle_finish_transfers();
}

void heddle_send_bytes(const void *bytes, size_t size, int peer)
{
    for (size_t at = 0; at < size; at += LONGEST_MESSAGE)
        MPI_Send((const char *)bytes + at, (int)clamp((int64_t)(size - at), 0, LONGEST_MESSAGE), MPI_BYTE, peer,
                 RESULT_TAG, MPI_COMM_WORLD);
    heddle_traffic.between_ranks += (int64_t)size;
}

void heddle_receive_bytes(void *bytes, size_t size, int peer)
{
    for (size_t at = 0; at < size; at += LONGEST_MESSAGE)
        MPI_Recv((char *)bytes + at, (int)clamp((int64_t)(size - at), 0, LONGEST_MESSAGE), MPI_BYTE, peer, RESULT_TAG,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void heddle_release_lost(void)
{
    heddle_note_writes(HOST, &heddle_ledger.lost, false);
    heddle_release_pages(&heddle_ledger.lost);
}

/* Twinned bytes stay, since only those that change come back. */
void heddle_release_pages(const Intervals *where)
{
    static Intervals released;
    uintptr_t page = (uintptr_t)getpagesize();
    heddle_select_bytes(&released, where, &twinned, false);
    for (const Interval *bytes = released.items; bytes != released.items + released.count; bytes++) {
        uintptr_t begin = (bytes->begin + page - 1) & -page;
        if (bytes->end - bytes->begin >= LEAST_RELEASED)
            madvise(local(begin), (bytes->end & -page) - begin, MADV_DONTNEED);
    }
}
