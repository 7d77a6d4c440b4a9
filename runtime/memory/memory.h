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

/* One interval, which must be an lvalue, as a pointer to Intervals. */
#define ONLY(interval) (&(Intervals){&(interval), 1, 1})
#define ALL_BYTES ONLY(((Interval){0, UINTPTR_MAX}))

/* Zeroed memory from `calloc`, or the end of the program. */
void *heddle_allocate(size_t count, size_t item_size);
/* Makes room for `count` items in an array from `malloc`, or ends the program. */
void *heddle_reserve(void *items, size_t *capacity, size_t count, size_t item_size);
void heddle_add_interval(Intervals *intervals, uintptr_t begin, uintptr_t end);
/* Sorts them, and joins those that meet. Every function below takes and gives intervals in that form. */
void heddle_normalize(Intervals *intervals);
bool heddle_intervals_meet(const Intervals *a, const Intervals *b);
bool heddle_intervals_hold(const Intervals *intervals, uintptr_t begin, uintptr_t end);
int64_t heddle_bytes_in(const Intervals *intervals);
/* The bytes of `a` that are in `b`, or with `are_inside` false that are not. `a` may be `result`. */
void heddle_select_bytes(Intervals *result, const Intervals *a, const Intervals *b, bool are_inside);
void heddle_add_all(Intervals *intervals, const Intervals *more);

/* Bytes (bytes.c) */

/* Whether the calling process can read them all. */
bool heddle_are_readable(const Intervals *intervals);
/* Stores to `host` the bytes of `now` that differ from their twin, and brings the twin up to date. */
void heddle_write_changes(char *host, char *twin, const char *now, size_t size);

/* Addresses are the program's. A rank that does not run the program keeps their bytes in a mirror. */
typedef struct {
    uintptr_t start, mask;
} Mirror;

extern Mirror heddle_own_mirror;

static inline char *in_mirror(Mirror mirror, uintptr_t address)
{
    return (char *)(mirror.start + ((address + HEDDLE_MIRROR_SHIFT) & mirror.mask));
}

static inline char *local(uintptr_t address)
{
    return in_mirror(heddle_own_mirror, address);
}

/* Lattices (lattices.c) */

/* The offsets first + k[0] * steps[0] + ... + b, where 0 <= k[d] < counts[d] and 0 <= b < width. */
typedef struct {
    int64_t first, width, steps[HEDDLE_MOTION_TERMS], counts[HEDDLE_MOTION_TERMS];
    int64_t pieces, end;
    bool is_exact; /* it has no offset that the motion lacks */
} Lattice;

/* Covers what a motion reaches in a box, by as few pieces as keep it apart from its neighbours in a grid. Returns false
 * if the numbers overflow. */
bool heddle_find_lattice(Lattice *lattice, const HeddleMotion *motion, const HeddleBox *box);
/* The offset at which one of its pieces begins. */
int64_t heddle_piece_of(const Lattice *lattice, int64_t piece);

/* Needs (needs.c) */

/* A rank's part of a footprint. */
typedef struct HeddlePortion {
    HeddleBox box;          /* unbounded where the grid does not cut it, and for the root */
    const Intervals *picks; /* unless NULL, for each access, addresses beyond which it reads nothing */
} Portion;

/* What some iterations touch. */
typedef struct {
    Intervals all, written, covered, tables;
    Intervals solid, loose; /* must be valid beforehand; loose bytes may belong to anything, or not exist */
    uintptr_t spread;       /* the address bits in which some byte differs from its base, after the mirror's shift */
} Needs;

/* Finds the needs of the root's iterations from `begin` to `end`. Returns false if they cannot be known.
 * It fetches the row tables that it follows, from other ranks too. */
bool heddle_find_needs(Needs *needs, const HeddleFootprint *footprint, int64_t begin, int64_t end, bool on_host);

/* Segments (segments.c) */

/* Bytes that no segment holds have the state AT_HOME. */
enum { AT_HOME = 1 };

typedef struct {
    uintptr_t begin, end;
    unsigned state;
    bool is_solid;
} Segment;

/* Disjoint segments in rising order. The zero value has none. */
typedef struct {
    Segment *items;
    size_t count, capacity;
    int64_t bytes;
} Segments;

/* The state becomes (state & kept) | added. */
typedef struct {
    unsigned kept, added;
    bool is_solid;
} Change;

void heddle_change_segments(Segments *segments, const Intervals *where, Change change);
/* The state of the bytes from `at` on, as far as it stays the same below `limit`. `*hint` starts as 0, and serves calls
 * with rising addresses. */
Segment heddle_segment_at(const Segments *segments, size_t *hint, uintptr_t at, uintptr_t limit);

/* The directory of one process (directory.c) */

/* Space 0 is the host, and the others are devices. A segment's state has a bit for each that holds it. */
enum { HOST = 0, MOST_SPACES = 9 };

/* Appends the parts of `where` that `space` lacks; with a `source` other than -1, only those that it holds, and that
 * are solid or not as `are_solid` says. */
void heddle_find_missing(const Intervals *where, int space, int source, bool are_solid, Intervals *missing);
size_t heddle_segment_count(void);
/* The bytes that some device, or another rank, holds. */
int64_t heddle_resident_bytes(void);

/* What the other ranks are to the one that runs the program. */
typedef struct {
    bool (*fetch)(const Intervals *where);
    void (*claim)(const Intervals *where);
    void (*end)(void);
    int64_t (*bytes_away)(void);
} OtherRanks;

/* NULL unless a span has reached them. */
extern const OtherRanks *heddle_other_ranks;

/* The program is about to read these bytes, wherever they are. Returns whether anything had to be copied. */
bool heddle_fetch(const Intervals *where);
/* The program is about to overwrite them. */
void heddle_claim(const Intervals *where);

/* Copies between the host and another space. Loose bytes go back only where the space has changed them. */
typedef struct {
    void (*send)(int space, const Intervals *intervals, bool are_solid);
    void (*receive)(int space, const Intervals *intervals, bool are_solid);
    void (*wait)(void);
} Transport;

/* Begins a span, unless the calling thread is in one. Returns false if another thread is. Without
 * devices, `transport` is NULL. */
bool heddle_begin_span(const Transport *transport);
/* From the devices. Returns whether anything had to be copied. */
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
/* Prepares for a launch that was turned down. A span that it has begun ends. */
void heddle_stay_on_host(const HeddleFootprint *footprint, bool was_in_span);

/* Remembered scans (scans.c) */

void heddle_forget_scans(const Intervals *written);
/* Rises when indices that heddle_scan_watched has read may have changed. */
extern int64_t heddle_watched_changes;

#pragma GCC visibility pop

#endif
