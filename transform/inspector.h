/* Functions that run a slice of a nest before the nest itself. */
#ifndef HEDDLE_TRANSFORM_INSPECTOR_H
#define HEDDLE_TRANSFORM_INSPECTOR_H

#include "transform/evaluate.h"

/* Copies the nest's blocks to where the builder stands; error paths return 0. What is mapped already is left out. */
void copy_blocks(Nest *nest, Builder *builder, BridgeMapping *mapping);

/* Removes from that copy all instructions and branches but those in `kept`. */
void keep_slice(Nest *nest, Builder *builder, BridgeMapping *mapping, const Map *kept);

/* Refuses the launch unless a rehearsal passes, and returns the record of its two extremes (rehearsing.c). */
LLVMValueRef evaluate_rehearsal(Evaluator *evaluator, const Rehearsal *rehearsal);

#endif
