/* The indices that each position along an axis of ranks gets. */
#ifndef HEDDLE_RUNTIME_DVMH_CLUSTER_BLOCKS_H
#define HEDDLE_RUNTIME_DVMH_CLUSTER_BLOCKS_H

#include "runtime/dvmh_abi.h"

/* The first index, and the one after the last. */
typedef int64_t Block[2];

#pragma GCC visibility push(hidden)

/* Stores `count` blocks. Returns what is wrong with the format, or NULL. */
const char *heddle_split_extent(int64_t extent, const HeddleSplit *split, const void *values, int64_t count,
                                Block *blocks);

/* The indices below `extent` that the link takes into the base's block. Its scale is not 0. */
void heddle_follow_link(const Block base, HeddleLink link, int64_t extent, Block block);

#pragma GCC visibility pop

#endif
