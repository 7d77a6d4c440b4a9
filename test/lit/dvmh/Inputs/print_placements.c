// Stands between runtime/dvmh/ and the cluster, through --wrap, and prints the blocks of each array that is placed.
#include "runtime/cluster_abi.h"

void __real_heddle_place_array(const void *, int64_t, int64_t, int64_t, const HeddleDimension *);

void __wrap_heddle_place_array(const void *first, int64_t size, int64_t axes, int64_t count,
                               const HeddleDimension *dimensions)
{
    int64_t sides[8];
    heddle_grid_of_ranks(axes, sides);
    printf("placed %ld-byte elements:", size);
    for (const HeddleDimension *dimension = dimensions; dimension != dimensions + count; dimension++) {
        printf(" [%ld", dimension->extent);
        for (int64_t i = 0; dimension->axis >= 0 && i < sides[dimension->axis]; i++)
            printf("%s%ld-%ld", i ? " " : ": ", dimension->blocks[i][0], dimension->blocks[i][1]);
        printf("]");
    }
    puts("");
    __real_heddle_place_array(first, size, axes, count, dimensions);
}
