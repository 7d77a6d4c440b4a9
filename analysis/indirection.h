/* Bounds of values that come from data: loaded indices, remainders, and choices between other values. */
#ifndef HEDDLE_ANALYSIS_INDIRECTION_H
#define HEDDLE_ANALYSIS_INDIRECTION_H

#include "analysis/nest.h"

/* Bounds a varying symbol by the way it is computed, wherever it is computed. */
Interval interval_from_definition(Nest *nest, Symbol *symbol);

/* A test that holds only if `load` is certain to read both ends of the interval of its address. */
const Formula *reads_both_ends(Nest *nest, LLVMValueRef load, const Poly *offset);

/* A scan of all that `load` would read at `place`, or NULL. */
Scan *scan_at(Nest *nest, const Symbol *load, Place *place);

/* The load of `start[i]`, if `loop` runs from there to the root's next, which is `*gap` bytes on; or NULL. */
Symbol *row_start(Nest *nest, const Loop *loop, int64_t *gap);

#endif
