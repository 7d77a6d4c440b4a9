/* The launch ABI's part for DVMH's directives, under the rules of abi.h. Only one thread may call these at a time. */
#ifndef HEDDLE_RUNTIME_DVMH_ABI_H
#define HEDDLE_RUNTIME_DVMH_ABI_H

#include <stdint.h>

enum { HEDDLE_DVMH_MAX_RANK = 15 };

enum { HEDDLE_FORMAT_BLOCK, HEDDLE_FORMAT_GENBLOCK, HEDDLE_FORMAT_WGTBLOCK, HEDDLE_FORMAT_MULTBLOCK };

/* How one dimension is split along an axis of the grid of ranks. */
typedef struct {
    int64_t dimension, axis, axis_count;
    int64_t format;
    int64_t number;     /* of weights, or of sizes (0 if unknown), or the multiple */
    int64_t value_size; /* of a weight or a size */
} HeddleSplit;

enum { HEDDLE_EVERYWHERE = -2, HEDDLE_PINNED = -1 };

/* An index of the base: `scale` times the index in `dimension` of what is aligned, plus `offset`. */
typedef struct {
    int64_t dimension; /* or one of the above */
    int64_t scale, offset;
} HeddleLink;

typedef struct {
    const char *file; /* as a JSON string */
    int64_t line;
    void *open; /* the runtime's own; starts as NULL */
} HeddleInterval;

#pragma GCC visibility push(hidden)

/* These are in the cluster's library. An array is known by its first byte and a template by any address of its own;
 * an unknown one is passed over. `where` is the directive's position, for a warning about what cannot be obeyed. */

void heddle_dvmh_create_array(const void *first, int64_t bytes);
void heddle_dvmh_create_template(const void *name, int64_t rank, const int64_t *extents);
void heddle_dvmh_destroy(const void *first);

/* Starts a new mapping. `sizes[d]` is the bytes that d + 1 subscripts lead to; a template has none. */
void heddle_dvmh_begin_mapping(const void *first, int64_t rank, const int64_t *sizes, const char *where);
void heddle_dvmh_split(const void *first, const HeddleSplit *split, const void *values);
/* `links` has one for each dimension of the base. */
void heddle_dvmh_align(const void *first, const void *base, int64_t link_count, const HeddleLink *links);
/* Places the array, and all that is aligned with it. */
void heddle_dvmh_end_mapping(const void *first);

/* Ends the program unless it has got the block for a local array. */
void heddle_dvmh_require_memory(const void *block, int64_t bytes, const char *where);

/* Intervals, for HEDDLE_STATS. One that is left by a jump does not count. */
void heddle_dvmh_begin_interval(HeddleInterval *interval, int64_t has_number, int64_t number);
void heddle_dvmh_end_interval(HeddleInterval *interval);
void heddle_dvmh_exit_interval(int64_t number);

#pragma GCC visibility pop

#endif
