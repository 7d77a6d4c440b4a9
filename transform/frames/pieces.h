/* A device's kernel is a frame, written in C in this folder, around pieces that the compiler makes from a nest. */
#ifndef HEDDLE_TRANSFORM_FRAMES_PIECES_H
#define HEDDLE_TRANSFORM_FRAMES_PIECES_H

#include "runtime/device_call.h"

/* The constants that a frame is specialized for. */
typedef struct {
    int64_t is_simulated, rank, is_unrolled, partial_words, reports_errno;
    int64_t operand_counts[2]; /* of a contraction's rows, and of its columns */
    int64_t along_steps[2];    /* their neighbours in memory differ in the step */
} FrameTraits;

typedef struct {
    int64_t at[HEDDLE_STAGE_RANK];
    int64_t thread, threads; /* in the whole grid */
    int64_t error;           /* what the point leaves in errno, or 0 */
} Point;

/* Besides a result that is not a number or not finite, what sets errno. */
enum { ERRNO_NO_MORE, ERRNO_ON_ZERO };

enum {
    MOST_CONTRACTED_OPERANDS = 4,
    PANEL_PADDING = 4,
    PANEL_DEPTH = 8,
    TILE_ROW_BYTES = 512, /* so a contraction's tile is 128 floats or 64 doubles wide */
    TENSOR_SIDE = 128,
    TENSOR_DEPTH = 16,
    TENSOR_PANEL = TENSOR_SIDE * (TENSOR_DEPTH + PANEL_PADDING),
};

#endif
