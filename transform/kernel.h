/* The function that runs a box of a nest's iterations. */
#ifndef HEDDLE_TRANSFORM_KERNEL_H
#define HEDDLE_TRANSFORM_KERNEL_H

#include "transform/arithmetic.h"
#include "transform/partials.h"
#include "transform/plan.h"

/* A value of the extract that is fixed for the nest, and its place in the kernel's environment. */
typedef struct {
    LLVMValueRef value;
    int64_t offset;
} Capture;

typedef struct {
    const Plan *plan;
    Nest *nest;
    Builder *builder;
    Builder *entry; /* stands before the end of the entry block */

    LIST(Capture) captures;
    int64_t environment_size, frame_size;
    LIST(const Copy *) copies; /* those that the runtime provides, in the order of the kernel's bases */
    Partials partials;

    Map values;            /* fixed value, stack variable, Copy, or Partial's scalar -> the kernel's value for it */
    Map flags;             /* Scalar -> the variable that holds its flags */
    LLVMValueRef bad_root; /* a variable: whether a square root had a negative argument; NULL if calls set errno */
    Map metadata;          /* Object -> its alias scope; the kernel -> their domain */
    LLVMMetadataRef access_group;
} Kernel;

/* Builds the HeddleKernel of a plan. */
Kernel *build_kernel(const Plan *plan);

/* The kernel's value for one that is fixed for the nest. */
LLVMValueRef captured(Kernel *kernel, LLVMValueRef value);

/* Builds the loops that run the plan's schedule over a HeddleBox, with the statements in them (loops.c). */
void build_loops(Kernel *kernel, LLVMValueRef box);

/* One copy of a statement, for the given values of its counters. */
typedef struct {
    Arithmetic arithmetic;
    Kernel *kernel;
    const Statement *statement;
    BridgeMapping *mapping;
    Map counters; /* Loop -> its counter's value */
} Instance;

/* Builds a statement where the kernel's builder stands, and leaves the builder after it (statement.c). */
void build_statement(Kernel *kernel, const Statement *statement, LLVMValueRef *counters);

/* What stands for a value of the extract in an instance whose blocks have been copied. */
LLVMValueRef copy_of(Instance *instance, LLVMValueRef value);

/* Points `copy`, the instance's copy of an access, at the kernel's copy of its array if there is one. Where it can, it
 * computes the address afresh in 64 bits, as the guards against wrap-around allow (addresses.c). */
void rewrite_address(Instance *instance, const Access *access, LLVMValueRef copy);

/* Passes on to LLVM's optimizer what the analysis and the guards have established (vectorizing.c). */
void state_facts(Instance *instance);
void mark_if_independent(Kernel *kernel, const Loop *loop, LLVMValueRef back_edge);

#endif
