/* Copies the bodies of an extract's loops. The extract must be simplified afterwards. */
#ifndef HEDDLE_TRANSFORM_UNROLLING_H
#define HEDDLE_TRANSFORM_UNROLLING_H

#include "transform/builder.h"

/* If the outermost loop rotates pointers, has each iteration make a whole turn of them, and leaves the last few
 * iterations to the original loop. Returns whether it does. */
bool unroll_period(Arena *arena, LLVMValueRef function);

/* The trips of a loop that counts up between two constants and has no other way out; otherwise 0. */
int64_t plain_trips(Arena *arena, BridgeFlow *flow, BridgeLoop *loop);
void unroll_fully(Builder *builder, BridgeLoop *loop, int64_t trips);

#endif
