/* What the frames share. They are compiled to bitcode for the GPU, and the simulated device runs the same bitcode. */
#ifndef HEDDLE_TRANSFORM_FRAMES_FRAME_H
#define HEDDLE_TRANSFORM_FRAMES_FRAME_H

#include "transform/frames/pieces.h"

#include <stdbool.h>

#define UNROLLED _Pragma("unroll")

extern const FrameTraits heddle_traits;

/* `values` are the partial results of a sweep, or what a contraction's piece takes and gives. */
typedef void Piece(const HeddleCall *call, Point *point, void *values, char *scratch);

unsigned thread_number(void) __asm__("llvm.nvvm.read.ptx.sreg.tid.x");
unsigned thread_count(void) __asm__("llvm.nvvm.read.ptx.sreg.ntid.x");
unsigned block_number(void) __asm__("llvm.nvvm.read.ptx.sreg.ctaid.x");
unsigned block_count(void) __asm__("llvm.nvvm.read.ptx.sreg.nctaid.x");
void barrier(unsigned number) __asm__("llvm.nvvm.barrier.cta.sync.aligned.all");
unsigned shuffle(unsigned lanes, unsigned value, unsigned lane, unsigned clamp) __asm__("llvm.nvvm.shfl.sync.idx.i32");

extern _Alignas(16) __attribute__((address_space(3))) char heddle_shared[];

static inline void *shared_memory(void)
{
    return (void *)heddle_shared;
}

static inline char *device_memory(uint64_t address)
{
    return heddle_traits.is_simulated ? (char *)(address - HEDDLE_SIMULATED_BIAS)
                                      : (char *)(__attribute__((address_space(1))) char *)address;
}

/* What another lane of the warp offers. All lanes must take part. */
static inline uint64_t word_of_lane(uint64_t word, unsigned lane)
{
    return shuffle(~0U, (unsigned)word, lane, HEDDLE_WARP - 1) |
           (uint64_t)shuffle(~0U, (unsigned)(word >> 32), lane, HEDDLE_WARP - 1) << 32;
}

static inline void mark_progress(const HeddleCall *call)
{
    if (!thread_number() && !block_number())
        *(uint64_t *)device_memory(call->progress) = call->mark;
}

/* Indices within a box have 32 bits; the runtime sees to it that they fit. */
static inline Point point_at(const HeddleCall *call, unsigned z, unsigned y, unsigned x, unsigned step)
{
    return (Point){{call->begin[HEDDLE_Z] + z, call->begin[HEDDLE_Y] + y, call->begin[HEDDLE_X] + x,
                    call->begin[HEDDLE_STEP] + step},
                   ((int64_t)block_number() * thread_count()) + thread_number(),
                   (int64_t)block_count() * thread_count(),
                   0};
}

#endif
