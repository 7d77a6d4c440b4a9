/* Turns a plan into code: a kernel, a launcher that tests the guards, and an inlined gate that tests the work. */
#ifndef HEDDLE_TRANSFORM_LOWER_H
#define HEDDLE_TRANSFORM_LOWER_H

#include "transform/evaluate.h"
#include "transform/plan.h"

/* Builds the plan's functions and returns the gate. It takes the extract's arguments, and returns true if it has run
 * the loop's complete iterations and stored the results (launcher.c). */
LLVMValueRef lower_plan(const Plan *plan);

/* Refuses the launch unless the nest's guards hold and cost far less than `work` (checks.c). */
void check_guards(Evaluator *evaluator, LLVMValueRef work);

/* A function with the extract's arguments that returns whether the loop takes no error path (inspector.c). */
LLVMValueRef build_inspector(Nest *nest);

/* The least work that is launched, which is 0 when the user forces launches. */
LLVMValueRef load_work_floor(Builder *builder);

typedef struct {
    LLVMValueRef function; /* NULL if there is none */
    Values inputs;
} Gate;

/* A loop's gates, and where in the host they go. */
typedef struct {
    Gate tiled, plain;
    bool tries_plain_first;
    Values carried;
    LLVMBasicBlockRef preheader, exiting, exit;
    BasicBlocks last_pass; /* from the header to `exiting` */
    LLVMMetadataRef location;
} Splice;

/* Lowers a plan, and notes in `site` what `splice` needs: the extract and the host's loop information will be gone by
 * then (splice.c). */
void add_gate(Arena *arena, Splice *site, const Plan *plan);

/* Calls the gates before the original loop, which stays as the fallback. An outer loop must be spliced before an inner.
 */
void splice(const Splice *site);

#endif
