/* The shared memory through which `heddle debug` joins a reference run, or a trace of one, to the run that is compared
 * with it. It holds their settings and results, and a ring of bytes with one writer and one reader. */
#ifndef HEDDLE_SUPPORT_CHANNEL_H
#define HEDDLE_SUPPORT_CHANNEL_H

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* Each names the channel's file: the first for the reference, the second for the other run. */
#define SENDER_VARIABLE "HEDDLE_DEBUG_SEND"
#define RECEIVER_VARIABLE "HEDDLE_DEBUG_RECEIVE"

/* It changes with the records in the ring (runtime/debug/session.h), which are also the body of a trace. */
enum { TRACE_VERSION = 1 };

enum { RING_BYTES = 1 << 21, MOST_CHANNEL_LOOPS = 1 << 16, PLACE_BYTES = 512, REPORT_BYTES = 1 << 16 };

/* The first three after `off` are for the ends of blocks, and the rest for single accesses. */
typedef enum {
    LEVEL_OFF,
    LEVEL_CHECKSUMS,
    LEVEL_ENDS,
    LEVEL_REGIONS,
    LEVEL_ITERATIONS,
    LEVEL_DISTRIBUTED,
    LEVEL_WRITES,
    LEVEL_EVERYTHING
} Level;

typedef enum { ALL_ITERATIONS, ONLY_FACES, ONLY_CORNERS } Boundary;

/* What is recorded of a loop. */
typedef struct {
    Level level;
    Boundary boundary;
    int32_t width;
} Detail;

/* The driver may list a loop to set its detail. The reference adds the others, and counts for all. */
typedef struct {
    char place[PLACE_BYTES]; /* FILE:LINE:COLUMN */
    Detail detail;
    int64_t runs, iterations, bytes;
} ChannelLoop;

/* The place of the entry for what happens outside any loop. */
#define OUTSIDE_LOOPS "outside"

/* Assignments in the source that have run, and those of them that were recorded at least once. */
typedef struct {
    int64_t run, recorded;
    char missed[PLACE_BYTES]; /* the places of the first that were not */
} Coverage;

typedef struct {
    /* From the driver. */
    Detail detail;
    bool only_counts, corrects;
    bool declares_arrays;      /* directives say which arrays are distributed */
    char ignored[PLACE_BYTES]; /* names, each between commas */
    double absolute, relative; /* the second is negative if each type has its default */
    pid_t driver;

    /* From the reference. */
    int64_t label_bytes;
    int32_t loop_count;

    /* From both. */
    bool has_met_team;    /* the program has parallel regions of its own */
    Coverage coverage[2]; /* the second is the reference's */

    /* From the run that is compared. */
    int64_t loop_runs, values, rounded, differences;
    int64_t partial_runs; /* of blocks whose writes were not all compared; `partial_place` has the first */
    bool is_foreign;      /* the two have parted before they had a value in common */
    bool has_reached_end, has_skipped_handlers; /* the latter as by `_exit`, which leaves no counters */
    double worst_rounding;
    char worst_place[PLACE_BYTES], partial_place[PLACE_BYTES], current_place[PLACE_BYTES], report[REPORT_BYTES];

    /* Totals of bytes. The writer publishes `pending` as `written` now and then, and the driver when it has ended. */
    _Alignas(64) _Atomic int64_t written;
    _Atomic bool is_closed, is_abandoned; /* the writer has ended; the reader has */
    _Alignas(64) _Atomic int64_t read;
    _Alignas(64) int64_t pending;

    ChannelLoop loops[MOST_CHANNEL_LOOPS];
} Channel;

enum {
    RING_OFFSET = (sizeof(Channel) + RING_BYTES - 1) / RING_BYTES * RING_BYTES,
    CHANNEL_BYTES = RING_OFFSET + RING_BYTES
};

/* NULL if it cannot. The ring is mapped twice in a row, so that any stretch of it is contiguous. */
static inline Channel *map_channel(int file)
{
    int access = PROT_READ | PROT_WRITE;
    char *start = mmap(NULL, CHANNEL_BYTES + RING_BYTES, access, MAP_SHARED, file, 0);
    if (start == MAP_FAILED ||
        mmap(start + CHANNEL_BYTES, RING_BYTES, access, MAP_SHARED | MAP_FIXED, file, RING_OFFSET) == MAP_FAILED)
        return NULL;
    return (Channel *)(void *)start;
}

static inline char *ring_at(Channel *channel, int64_t position)
{
    return (char *)channel + RING_OFFSET + (position % RING_BYTES);
}

/* Gives way to the other end, which has been waited for `turns` times in a row. Returns whether it has slept. */
static inline bool give_way(int64_t turns)
{
    enum { YIELDS = 200, MICROSECONDS = 50 };
    if (turns < YIELDS)
        sched_yield();
    else
        usleep(MICROSECONDS);
    return turns >= YIELDS;
}

#endif
