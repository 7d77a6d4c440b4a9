/* The flow of an accumulated value through one iteration. */
#ifndef HEDDLE_ANALYSIS_WEBS_H
#define HEDDLE_ANALYSIS_WEBS_H

#include "analysis/nest.h"

/* `seed` and all that is computed from it within `loop`. Comparisons and stores are members, but lead no further. */
Web web_from(Nest *nest, LLVMValueRef seed, const Loop *loop);

bool in_web(const Web *web, LLVMValueRef value);

/* The one associative operator by which the web folds other values into `seed`, or OP_NONE. `sink` is the store that
 * ends it, or NULL. */
Operator arithmetic_of(const Web *web, LLVMValueRef seed, LLVMValueRef sink);

/* Whether two values are computed in the same way from the same values. */
bool is_same_value(Nest *nest, LLVMValueRef a, LLVMValueRef b);

/* Stores how a call of a minimum or maximum intrinsic reduces; returns whether `value` is such a call. */
bool is_extreme_intrinsic(LLVMValueRef value, Reduction *reduction);

/* Reads a comparison of the accumulator, operand `own`, with a candidate that is taken when it gives `outcome`.
 * Returns whether that keeps a minimum or a maximum. */
bool is_extreme_test(LLVMValueRef comparison, int own, bool outcome, Reduction *reduction);

/* Whether a floating-point extreme takes the new value when either is not a number. */
bool takes_unordered(Reduction reduction, LLVMTypeRef type);

#endif
