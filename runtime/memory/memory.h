/* The memory directory: which bytes are valid in which space. Only the thread that is in a span may use it. */
#ifndef HEDDLE_RUNTIME_MEMORY_H
#define HEDDLE_RUNTIME_MEMORY_H

#include "runtime/device_abi.h"
#include "runtime/internal.h"

#pragma GCC visibility push(hidden)

/* Intervals (intervals.c) */

typedef struct {
    uintptr_t begin, end;
} Interval;

typedef struct {
    Interval *items;
    size_t count, capacity;
} Intervals;

/* Makes room for `count` items in an array from `malloc`, or ends the program. */
void *heddle_reserve(void *items, size_t *capacity, size_t count, size_t item_size);
void heddle_add_interval(Intervals *intervals, uintptr_t begin, uintptr_t end);
/* Sorts them, and joins those that meet. Every function below takes and gives intervals in that form. */
void heddle_normalize(Intervals *intervals);
bool heddle_intervals_meet(const Intervals *a, const Intervals *b);
bool heddle_intervals_hold(const Intervals *intervals, uintptr_t begin, uintptr_t end);
int64_t heddle_bytes_in(const Intervals *intervals);

/* Needs (needs.c) */

/* What some iterations touch. */
typedef struct {
    Intervals all, written, covered;
    Intervals solid, loose; /* must be valid beforehand; loose bytes may belong to anything, or not exist */
    uintptr_t spread;       /* the address bits in which some byte differs from its base, after the mirror's shift */
} Needs;

/* Finds the needs of the root's iterations from `begin` to `end`. Returns false if they cannot be known. */
bool heddle_find_needs(Needs *needs, const HeddleFootprint *footprint, int64_t begin, int64_t end, bool on_host);

/* Segments (segments.c) */

/* Space 0 is the host, and the others are devices. */
enum { HOST = 0, MOST_SPACES = 9 };

/* Bytes that no segment holds are valid on the host alone. */
typedef struct {
    uintptr_t begin, end;
    unsigned holders; /* a bit for each space */
    bool is_solid;
} Segment;

/* The holders become (holders & kept) | added. */
typedef struct {
    unsigned kept, added;
    bool is_solid;
} Change;

void heddle_change_segments(const Intervals *where, Change change);
/* Appends the parts of `where` that `space` lacks; with a `source` other than -1, only those that it holds, and that
 * are solid or not as `are_solid` says. */
void heddle_find_missing(const Intervals *where, int space, int source, bool are_solid, Intervals *missing);
size_t heddle_segment_count(void);
/* The bytes that some device holds. */
int64_t heddle_resident_bytes(void);

/* The directory (directory.c) */

/* Copies between the host and another space. Loose bytes go back only where the space has changed them. */
typedef struct {
    void (*send)(int space, const Intervals *intervals, bool are_solid);
    void (*receive)(int space, const Intervals *intervals, bool are_solid);
    void (*wait)(void);
} Transport;

/* Begins a span, unless the calling thread is in one. Returns false if another thread is. */
bool heddle_begin_span(const Transport *transport);
/* Returns whether anything had to be copied. */
bool heddle_bring_home(const Intervals *where);
/* Copies what `space` lacks of the needs. Returns false if some of that cannot be read. */
bool heddle_supply(int space, const Needs *needs);
void heddle_note_writes(int space, const Intervals *written, bool are_solid);
/* Brings home what `space` holds there, and has it hold nothing. */
void heddle_evict(int space, const Intervals *where);

/* The host's accesses (announcements.c) */

/* A copy's seconds, by guess. */
double heddle_copy_seconds(int64_t bytes);
/* Notes that a launch has made use of the span. */
void heddle_renew_span(void);

/* Remembered scans (scans.c) */

void heddle_forget_scans(const Intervals *written);

#pragma GCC visibility pop

#endif
