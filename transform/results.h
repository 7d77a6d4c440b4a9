/* The values that a launch leaves in the loop's variables. */
#ifndef HEDDLE_TRANSFORM_RESULTS_H
#define HEDDLE_TRANSFORM_RESULTS_H

#include "transform/evaluate.h"
#include "transform/kernel.h"

typedef struct {
    LLVMValueRef address, before, after; /* `after` is NULL for a partial result */
    const Partial *partial;
    bool is_cell;
} Result;

typedef LIST(Result) Results;

/* Everything that the results need is evaluated before the nest, which may overwrite what it is loaded from. */
Results prepare_results(Evaluator *evaluator, const Kernel *kernel);
/* `total` has the combined partial results. */
void store_results(Evaluator *evaluator, const Results *results, LLVMValueRef total);

#endif
