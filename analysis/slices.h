/* The part of a nest that some of its values depend on, by data or by control. */
#ifndef HEDDLE_ANALYSIS_SLICES_H
#define HEDDLE_ANALYSIS_SLICES_H

#include "analysis/nest.h"

typedef struct {
    /* It covers the root's first iteration alone, and ends at the root's phis and at values that are fixed. */
    bool is_of_one_iteration;
    Map has, blocks;
    Values members; /* instructions */
    Values inputs;  /* the fixed values at which it ends */
    int followed;
} Slice;

/* Adds `value` and all that it depends on. */
void slice_value(Nest *nest, Slice *slice, LLVMValueRef value);

/* Adds all that decides whether `block` runs, and how often. */
void slice_block(Nest *nest, Slice *slice, Block *block);

#endif
