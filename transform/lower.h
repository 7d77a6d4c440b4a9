/* Turns a plan into code: a kernel, a launcher that tests the guards, and an inlined gate that tests the work. */
#ifndef HEDDLE_TRANSFORM_LOWER_H
#define HEDDLE_TRANSFORM_LOWER_H

#include "transform/evaluate.h"
#include "transform/kernel.h"

/* A gate takes the extract's arguments, and returns true if it has run the loop's complete iterations and stored the
 * results. */
typedef struct {
    LLVMValueRef gate, descriptor;
    LLVMValueRef role; /* in a program with devices, a constant for its HeddleThreadsRole */
    const Kernel *kernel;
} Lowered;

/* Builds the plan's functions (launcher.c). */
Lowered lower_plan(const Plan *plan);

/* The parts of that which launchers for devices share (launcher.c). */
Builder *begin_like_extract(Nest *nest, const char *suffix);
/* Its refusal is still to be built. */
Evaluator *begin_launcher(Nest *nest, const char *suffix);
/* The HeddleNest. */
LLVMValueRef build_nest_descriptor(Builder *builder, const Kernel *kernel);
/* Fills in a HeddleLaunch, and returns its `start`. */
LLVMValueRef store_launch(Evaluator *evaluator, const Kernel *kernel, LLVMValueRef work, LLVMValueRef total,
                          LLVMValueRef launch);
void store_captures(Evaluator *evaluator, const Kernel *kernel, LLVMValueRef environment);
/* Appends the fields of HEDDLE_MAX_RANK HeddleSourceLoops. */
void add_source_loops(Builder *builder, const Nest *nest, Loop *const *loops, int count, Values *fields);
/* Returns what a function with the same parameters does. */
void return_call(Builder *builder, LLVMValueRef launcher);

/* Refuses the launch unless the nest's guards hold and cost far less than `work` (checks.c). */
void check_guards(Evaluator *evaluator, LLVMValueRef work);

/* A function with the extract's arguments that returns whether the loop takes no error path (inspector.c). */
LLVMValueRef build_inspector(Nest *nest);

/* The least work that is launched, which is 0 when the user forces launches. */
LLVMValueRef load_work_floor(Builder *builder);

typedef struct {
    LLVMValueRef function; /* NULL if there is none */
    Values inputs;
    LLVMValueRef role;
} Gate;

/* It lasts as long as `arena`, and the extract need not. */
Gate gate_of(Arena *arena, const Extract *extract, LLVMValueRef function);

/* A loop's gates, and where in the host they go. */
typedef struct {
    Gate device, tiled, plain; /* the first is only there beside the last */
    bool tries_plain_first;
    bool has_team; /* the threads are to be those of its own OpenMP directive */
    Values carried;
    LLVMBasicBlockRef preheader, exiting, exit;
    BasicBlocks last_pass; /* from the header to `exiting` */
    LLVMMetadataRef location;
} Splice;

/* Lowers a plan, and notes in `site` what `splice` needs: the extract and the host's loop information will be gone by
 * then (splice.c). */
Lowered add_gate(Arena *arena, Splice *site, const Plan *plan);

/* Calls the gates before the original loop, which stays as the fallback. An outer loop must be spliced before an inner.
 */
void splice(const Splice *site);
/* Whether a variable of the host is the one in which gates leave their results. */
bool holds_results(LLVMValueRef variable);

/* The file's name as a JSON string, for the runtime's counters. */
LLVMValueRef quoted_file(Builder *builder, Position position);

#endif
