/* The extremes of an index array, which bound the accesses that go through it. */
#include "runtime/internal.h"
#include "runtime/recording.h"

#include <errno.h>
#include <string.h>

enum { PIECE_LENGTH = 1 << 15, MOST_PIECES = 256, FEWEST_PIECES_FOR_TEAM = 4 };

#ifdef __x86_64__
#define WITH_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WITH_VECTORS
#endif

typedef struct {
    int64_t least, greatest;
    bool falls;
} Extremes;

typedef Extremes Scanner(const char *first, int64_t count, int64_t stride, bool checks_order);

/* The dense case stands apart so that the compiler vectorizes it. */
#define DEFINE_SCANNER(name, Type)                                                                                    \
    static inline Type name##_at(const char *first, int64_t offset)                                                   \
    {                                                                                                                 \
        Type value;                                                                                                   \
        memcpy(&value, first + offset, sizeof value);                                                                 \
        return value;                                                                                                 \
    }                                                                                                                 \
    static inline __attribute__((always_inline)) Extremes name##_by(const char *first, int64_t count, int64_t stride, \
                                                                    bool checks_order)                                \
    {                                                                                                                 \
        Type least = name##_at(first, 0), greatest = least, falls = 0;                                                \
        for (int64_t i = 1; checks_order && i < count; i++)                                                           \
            falls |= name##_at(first, i * stride) < name##_at(first, (i - 1) * stride);                               \
        for (int64_t i = checks_order ? count - 1 : 1; i < count; i++) {                                              \
            Type value = name##_at(first, i * stride);                                                                \
            least = value < least ? value : least;                                                                    \
            greatest = value > greatest ? value : greatest;                                                           \
        }                                                                                                             \
        return (Extremes){least, greatest, falls != 0};                                                               \
    }                                                                                                                 \
    WITH_VECTORS static Extremes name(const char *first, int64_t count, int64_t stride, bool checks_order)            \
    {                                                                                                                 \
        return stride == sizeof(Type) ? name##_by(first, count, sizeof(Type), checks_order)                           \
                                      : name##_by(first, count, stride, checks_order);                                \
    }

DEFINE_SCANNER(scan_int8, int8_t)
DEFINE_SCANNER(scan_uint8, uint8_t)
DEFINE_SCANNER(scan_int16, int16_t)
DEFINE_SCANNER(scan_uint16, uint16_t)
DEFINE_SCANNER(scan_int32, int32_t)
DEFINE_SCANNER(scan_uint32, uint32_t)
DEFINE_SCANNER(scan_int64, int64_t)

typedef struct {
    Scanner *scanner;
    const char *first;
    int64_t count, stride, pieces;
    bool checks_order;
    int threads;
    _Atomic bool is_taken[MOST_PIECES];
    Extremes found[MOST_PIECES];
} Scan;

/* Neighbouring pieces share an element, so that a fall between them is seen. Each thread starts where its share of the
 * nest will, which leaves the indices in its cache. */
static void scan_pieces(void *context, int thread)
{
    Scan *scan = context;
    for (int64_t turn = 0; turn < scan->pieces; turn++) {
        int64_t piece = ((scan->pieces * thread / scan->threads) + turn) % scan->pieces;
        if (atomic_exchange(&scan->is_taken[piece], true))
            continue;
        int64_t begin = (scan->count - 1) * piece / scan->pieces, last = (scan->count - 1) * (piece + 1) / scan->pieces;
        scan->found[piece] =
            scan->scanner(scan->first + (begin * scan->stride), last - begin + 1, scan->stride, scan->checks_order);
    }
}

int64_t heddle_scan(const char *base, const HeddleRange *range, int64_t width, int64_t flags, int64_t extremes[2])
{
    static Scanner *const scanners[][2] = {
        {scan_int8, scan_uint8}, {scan_int16, scan_uint16}, {scan_int32, scan_uint32}, {scan_int64, scan_int64}};
    int64_t span;
    extremes[0] = extremes[1] = 0;
    if (range->end <= range->begin)
        return 1;
    const char *first = (const char *)((uintptr_t)base + (uintptr_t)range->begin);
    if (__builtin_sub_overflow(range->end, range->begin, &span) || span > INT64_MAX / MOST_PIECES ||
        (!(flags & HEDDLE_SCAN_EXISTS) && !heddle_readable(first, span - 1 + width)))
        return 0;
    int saved_errno = errno;
    Scan scan = {.scanner = scanners[__builtin_ctzll((uint64_t)width)][flags & HEDDLE_SCAN_UNSIGNED],
                 .first = first,
                 .count = ((span - 1) / range->stride) + 1,
                 .stride = range->stride,
                 .checks_order = flags & HEDDLE_SCAN_RISING};
    scan.pieces = clamp(scan.count / PIECE_LENGTH, 1, MOST_PIECES);
    int available = scan.pieces >= FEWEST_PIECES_FOR_TEAM ? heddle_reserve_team() : 0;
    scan.threads = (int)clamp(available, 1, scan.pieces);
    Activity before = available ? heddle_begin_shared_work() : ACTIVITY_UNRECORDED;
    heddle_run_team(scan.threads, scan_pieces, &scan);
    heddle_end_activity(before);
    if (available)
        heddle_release_team();
    errno = saved_errno;

    Extremes all = scan.found[0];
    for (const Extremes *own = scan.found; own != scan.found + scan.pieces; own++)
        all = (Extremes){own->least < all.least ? own->least : all.least,
                         own->greatest > all.greatest ? own->greatest : all.greatest, all.falls || own->falls};
    extremes[0] = all.least;
    extremes[1] = all.greatest;
    return !all.falls;
}
