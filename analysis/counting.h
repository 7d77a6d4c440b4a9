/* Trip counts and induction variables. */
#ifndef HEDDLE_ANALYSIS_COUNTING_H
#define HEDDLE_ANALYSIS_COUNTING_H

#include "analysis/values.h"

/* Gives `loop` its counter and, where they can be known beforehand, its bounds. */
void count_loop(Nest *nest, Loop *loop);

/* Whether the loop may be left before its counter reaches the end. */
bool leaves_early(const Loop *loop);

/* What each iteration adds to a header phi, or NULL if that is not the same for all of them. */
const Poly *step_of(Nest *nest, LLVMValueRef phi);

/* What the iterations before the counter's have added to a header phi, or NULL. Its step may grow with the counter. */
const Poly *progress_of(Nest *nest, LLVMValueRef phi, const Poly *counter);

/* A header phi as a function of its loop's counter, or NULL. */
const Poly *read_induction(Nest *nest, LLVMValueRef phi, Reading reading, Use use);

/* The value that a phi in an exit block takes from an inner loop, or NULL. */
const Poly *read_exit_value(Nest *nest, LLVMValueRef phi, Reading reading, Use use);

#endif
