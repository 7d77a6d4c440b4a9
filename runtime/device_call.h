/* What a device's kernel is called with. The runtime, the compiler and the kernels' frames share it. */
#ifndef HEDDLE_RUNTIME_DEVICE_CALL_H
#define HEDDLE_RUNTIME_DEVICE_CALL_H

#include <stdint.h>

enum {
    HEDDLE_STAGE_RANK = 4,
    HEDDLE_WARP = 32,
    HEDDLE_BLOCK = 256,    /* the most threads in a block, and those of an unrolled sweep or a contraction */
    HEDDLE_WAVE_SIDE = 64, /* of a wavefront's tile, which has a thread for each row */
    HEDDLE_MOST_PARTIAL_WORDS = 32,
    HEDDLE_MOST_CALL_BYTES = 4096,
};

/* A sweep's box has the first three dimensions, and neighbouring threads differ in X. A contraction's has all four:
 * batches, rows, columns and steps. */
enum { HEDDLE_Z, HEDDLE_Y, HEDDLE_X, HEDDLE_STEP };

/* A device holds the host's address p at mirror + ((p + HEDDLE_MIRROR_SHIFT) & mask). The shift moves the places where
 * that wraps around away from those where programs have memory. */
#define HEDDLE_MIRROR_SHIFT (UINT64_C(1) << 43)
/* A simulated device's addresses are this far from its memory, so that only kernels can use them, and no others. */
#define HEDDLE_SIMULATED_BIAS (UINT64_C(1) << 62)

/* The runtime fills this in. The partial results that each thread starts from follow it, and then the environment. */
typedef struct {
    uint64_t mirror, mask, scratch;
    uint64_t results;        /* the partial results of each block, or of each row of a wavefront */
    uint64_t progress, mark; /* the kernel stores `mark` there, so that a fault can be traced to it */
    int64_t begin[HEDDLE_STAGE_RANK], length[HEDDLE_STAGE_RANK];
    int64_t order[HEDDLE_STAGE_RANK]; /* how many iterations of the source lie between neighbours */
    int64_t tiles, tiles_across;      /* the blocks take the tiles in turn */
    int64_t width_bits;               /* a tile is 1 << width_bits threads wide */
    int64_t run, runs;                /* a thread takes `run` points of a tile, and Y holds `runs` of those */
    int64_t wave, first_row;          /* of tiles, in a wavefront */
} HeddleCall;

#endif
