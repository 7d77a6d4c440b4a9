/* The launch ABI's part for clusters, under the rules of abi.h. Its spans are those of device_abi.h.
 *
 * Rank 0 runs the program, and the others run parts of its launches. All run the same executable. */
#ifndef HEDDLE_RUNTIME_CLUSTER_ABI_H
#define HEDDLE_RUNTIME_CLUSTER_ABI_H

#include "device_abi.h"

#include <stdio.h>

enum { HEDDLE_CLUSTER_ABI_VERSION = 1, HEDDLE_FEWEST_STREAMED_BYTES = 12 << 20 };

/* What some iterations reach of a section through indices. */
typedef struct {
    HeddleRange bytes;
    /* With a `scale`, only the `size` bytes at `origin` + scale * v, for the integers v that heddle_scan would read. */
    int64_t scale, origin, size;
    const char *indices;
    HeddleRange range;
    int64_t width, flags;
} HeddleReach;

/* Stores in `reaches[k]` what the root's iterations from `begin` to `end` reach of the footprint's k-th section, where
 * it can tell by their indices. It leaves the others alone. */
typedef void HeddleNarrowing(const void *arguments, HeddleReach *reaches, int64_t begin, int64_t end);

typedef struct {
    int64_t version;
    void *site; /* the runtime's own; starts as NULL */
    /* Its environment starts with the `mirror` and the `mask` of a HeddleCall, and it combines partial results into
     * partial results. */
    HeddleNest *on_ranks;
    int64_t environment_size, reports_errno;
    int64_t kept_copies;         /* a bit for each private array that is read later */
    HeddleDeviceNest *on_device; /* or NULL */
    int64_t call_size;
    HeddleNarrowing *narrow; /* or NULL */
    int64_t cut_rank;        /* the leading dimensions of its box that a grid of ranks may cut */
    int64_t takes_any_order; /* of its boxes; otherwise later iterations go to later ranks */
    int64_t narrowing_input_count;
} HeddleClusterNest;

/* A dimension of an array whose distribution the program declares. */
typedef struct {
    int64_t extent;
    int64_t axis; /* of the grid of ranks, or -1 if the dimension is whole on each rank */
    /* For each position along the axis, the first index that it has and the one after its last. */
    const int64_t (*blocks)[2];
} HeddleDimension;

#pragma GCC visibility push(hidden)

/* As their namesakes for devices. Without a nest for a device, only `on_threads` and `footprint` of the launch count.
 * The copies are in no section but as host-only. */
int64_t heddle_cluster_appeals(HeddleClusterNest *nest, int64_t work);
int64_t heddle_launch_on_cluster(HeddleClusterNest *nest, const HeddleDeviceLaunch *launch);
int64_t heddle_threads_yield_to_cluster(HeddleDriverOpener *open_driver, int64_t role, int64_t work, int64_t trips);

/* heddle_announce, for a loop that can take its data a window at a time. If it is to, these return how many passes
 * through its header there are up to and including the next that must call heddle_advance_window first; otherwise 0. */
int64_t heddle_announce_in_windows(const HeddleFootprint *footprint);
int64_t heddle_advance_window(void);
/* `fwrite`, likewise. It announces its own reads. */
size_t heddle_write_in_windows(const void *items, size_t size, size_t count, FILE *stream);
/* `fread`, which hands a large array on to the ranks as it arrives. It may begin a span. */
size_t heddle_read_in_windows(void *items, size_t size, size_t count, FILE *stream);

/* `memmove` and `memset`, done by the ranks that have the bytes. They announce their own accesses. */
void heddle_copy_section(void *target, const void *source, int64_t size);
void heddle_fill_section(void *target, int64_t byte, int64_t size);

/* heddle_scan, for a HeddleNarrowing. */
int64_t heddle_scan_watched(const char *base, const HeddleRange *range, int64_t width, int64_t flags,
                            int64_t extremes[2]);

/* Stores the sides of a grid with so many axes, whose product is the number of ranks. The last axis varies fastest. */
void heddle_grid_of_ranks(int64_t axis_count, int64_t *sides);
/* From now on, a launch gives each rank the iterations that write, or else read, its blocks of this row-major array.
 * Along an axis that no dimension names, they belong to position 0. This moves no data and changes no result. */
void heddle_place_array(const void *first, int64_t element_size, int64_t axis_count, int64_t dimension_count,
                        const HeddleDimension *dimensions);
/* Forgets the distribution of the array that starts there. */
void heddle_unplace_array(const void *first);

/* Does nothing. A program that calls it has the cluster's runtime, and so runs only once. */
void heddle_join_cluster(void);
/* Dismisses the other ranks, before an exit that runs no handlers. */
void heddle_leave_cluster(void);

#pragma GCC visibility pop

#endif
