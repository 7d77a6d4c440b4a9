/* The launch ABI: all that compiled code and the runtime know of each other.
 *
 * Every field is 8 bytes wide, so the compiler fills these records as arrays of words. Fields are only ever added
 * at the end of a record; `HeddleNest.version` tells the runtime which ones a nest and its launches have. */
#ifndef HEDDLE_RUNTIME_ABI_H
#define HEDDLE_RUNTIME_ABI_H

#include <stdint.h>

enum {
    HEDDLE_ABI_VERSION = 1,
    HEDDLE_MAX_RANK = 3,        /* dimensions of a box */
    HEDDLE_MAX_TABLES = 3,      /* levels of pointers above a section */
    HEDDLE_COPY_ALIGNMENT = 64, /* a copy keeps its original's address modulo this */
};

/* The iterations begin[d] <= x[d] < end[d] of a schedule's outer band. */
typedef struct {
    int64_t begin[HEDDLE_MAX_RANK], end[HEDDLE_MAX_RANK];
} HeddleBox;

/* Runs one box. `partial` holds the reductions and last values, and is updated in place. `bases[k]` replaces the base
 * address of the launch's k-th copied array. */
typedef void HeddleKernel(const void *environment, const HeddleBox *box, void *partial, void *const *bases);

/* Folds the partial results of later iterations into those of all earlier ones. */
typedef void HeddleCombine(void *total, const void *partial);

/* Works on `size` bytes of a reduction array: fills `copy` with the identity, or folds it into `original`. */
typedef void HeddleArrayStep(void *original, void *copy, int64_t size);

typedef struct {
    const char *file; /* as a JSON string, quotes included */
    int64_t line;
} HeddleSourceLoop;

enum {
    HEDDLE_NEST_PIPELINE = 1,   /* a box needs the boxes before it in every dimension */
    HEDDLE_NEST_DEEP_STACK = 2, /* the kernel's stack use is large or unknown */
    HEDDLE_NEST_SETS_ERRNO = 4,
    HEDDLE_NEST_TILED = 8,    /* its launches have a tiling */
    HEDDLE_NEST_BY_ROWS = 16, /* a pipeline in which each row needs partial results of its own */
};

/* What is constant about a nest. */
typedef struct {
    int64_t version;
    void *site; /* the runtime's own; starts as NULL */
    int64_t flags;
    int64_t rank;
    HeddleSourceLoop loops[HEDDLE_MAX_RANK];
    HeddleKernel *kernel;
    HeddleCombine *combine;
    int64_t partial_size;
    int64_t frame_size; /* bytes of stack that the kernel is known to need */
} HeddleNest;

/* Bytes begin <= b < end from `base`, of which the iterations need copies of their own. */
typedef struct {
    char *base;
    int64_t begin, end;
    int64_t copy_in;        /* a private copy starts with the original's contents */
    HeddleArrayStep *clear; /* NULL for a private array */
    HeddleArrayStep *merge;
} HeddleCopy;

/* How the box of a restructured nest is cut into tiles. The launch's box then bounds x[d] less the sum of
 * slopes[d][e] * x[e] over e < d. A tile needs those before it in every dimension from `parallel_rank` on. The kernel's
 * first base is the thread's scratch memory, and its second that of the launch. */
typedef struct {
    int64_t parallel_rank;
    int64_t least[HEDDLE_MAX_RANK], most[HEDDLE_MAX_RANK]; /* of a tile's sides; only the latter is binding */
    int64_t slopes[HEDDLE_MAX_RANK][HEDDLE_MAX_RANK];
    int64_t tiles_per_thread; /* that balance the work */
    int64_t repeating;        /* the dimension along which a tile passes over the same data again, or -1 */
    int64_t follows_threads;  /* results do not depend on the sides, so these may depend on the number of threads */
    int64_t most_points;      /* in the other dimensions of a tile */
    int64_t own_bytes, shared_bytes;
} HeddleTiling;

typedef struct {
    HeddleBox box;
    int64_t work; /* an estimate of the operations in the box, from sizes alone */
    const void *environment;
    const void *start; /* the partial results that each block starts from */
    void *total;       /* the values before the nest; receives those after it */
    int64_t copy_count;
    const HeddleCopy *copies;
    const HeddleTiling *tiling;
} HeddleLaunch;

/* The offsets begin, begin + stride, ... below end. */
typedef struct {
    int64_t begin, end, stride;
} HeddleRange;

/* Memory that a nest may touch: `bytes` from `base`, or from each pointer that `tables` lead to from `base`. */
typedef struct {
    const char *base;
    HeddleRange bytes;
    int64_t table_count;
    HeddleRange tables[HEDDLE_MAX_TABLES];
    int64_t tables_exist; /* the nest is certain to read every entry */
} HeddleSection;

/* Two sections that must not overlap. A section paired with itself must not overlap from row to row. */
typedef struct {
    int64_t first, second;
    int64_t may_coincide; /* equal bases are fine too */
} HeddlePair;

enum { HEDDLE_SCAN_UNSIGNED = 1, HEDDLE_SCAN_EXISTS = 2, HEDDLE_SCAN_RISING = 4 };

/* Nests with less work than this run their original loops without calling the runtime. */
extern int64_t heddle_work_floor;

/* Runs the launch and returns 1, or changes nothing and returns 0 so that the original loop runs. */
int64_t heddle_launch(HeddleNest *nest, const HeddleLaunch *launch);

/* Runs the halves of a tile one after the other and returns 1, or returns 0 if no side is longer than `least`. */
int64_t heddle_halve(HeddleKernel *kernel, const void *environment, const HeddleBox *box, void *partial,
                     void *const *bases, int64_t least);

/* Counts a launch that a guard or the cost of its guards turned down. */
void heddle_decline(HeddleNest *nest);

int64_t heddle_sections_apart(const HeddleSection *sections, int64_t section_count, const HeddlePair *pairs,
                              int64_t pair_count);

/* Whether `size` bytes at `address` can be read without a fault. */
int64_t heddle_readable(const void *address, int64_t size);

/* Finds the least and greatest of the integers of `width` bytes in `range` from `base`. Returns 0 when they cannot be
 * read, or when they must be rising and are not. */
int64_t heddle_scan(const char *base, const HeddleRange *range, int64_t width, int64_t flags, int64_t extremes[2]);

#endif
