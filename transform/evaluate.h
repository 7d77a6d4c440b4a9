/* Code that computes, before a nest, the values that are fixed for it.
 *
 * The loop itself might never compute some of them, so nothing here may trap: a division by zero gives some value,
 * and a load is made only if the loop is sure to make it or its address proves readable. */
#ifndef HEDDLE_TRANSFORM_EVALUATE_H
#define HEDDLE_TRANSFORM_EVALUATE_H

#include "transform/arithmetic.h"

typedef struct {
    Arithmetic arithmetic;
    LLVMBasicBlockRef refusal; /* where a failed test leads; NULL to only estimate, with no tests and no probes */
    LLVMValueRef all_loaded;   /* whether every load so far was made */
    Map values;
    int probe_count;     /* of loads that will always need a probe */
    bool announces;      /* its loads, since it may run within a span */
    const char *scanner; /* the function in place of heddle_scan, or NULL */
} Evaluator;

/* Builds into a function that takes the same arguments as the nest's extract. */
Evaluator *evaluator_new(Nest *nest, Builder *builder, LLVMBasicBlockRef refusal);

LLVMValueRef evaluate_value(Evaluator *evaluator, LLVMValueRef value);
LLVMValueRef evaluate_formula(Evaluator *evaluator, const Formula *formula);

/* Stores an interval as the begin and the end of a HeddleRange or the like, which starts at `offset` in `record`. */
void store_interval(Evaluator *evaluator, LLVMValueRef record, int64_t offset, Interval interval);

/* Whether a formula holds, as a truth value. */
LLVMValueRef evaluate_test(Evaluator *evaluator, const Formula *test);

/* Refuses the launch unless `condition` holds and no arithmetic has overflowed. */
void insist(Evaluator *evaluator, LLVMValueRef condition);

/* Calls a function of the runtime unless arithmetic has overflowed, and refuses the launch if it answers 0. */
void insist_on_answer(Evaluator *evaluator, const char *function, LLVMValueRef *arguments, int count);

enum { WORK_PER_GUARD = 4 };

/* Refuses a launch that is not forced unless `work` is WORK_PER_GUARD times a guard's `cost`. */
void insist_on_worth(Evaluator *evaluator, LLVMValueRef work, LLVMValueRef cost);

/* A divisor with which the division cannot trap, and that is the same wherever the original one does not. */
LLVMValueRef harmless_divisor(Builder *builder, LLVMValueRef division, LLVMValueRef dividend, LLVMValueRef divisor);

#endif
