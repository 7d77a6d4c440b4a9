/* The function that runs a box of a nest's iterations. */
#ifndef HEDDLE_TRANSFORM_KERNEL_H
#define HEDDLE_TRANSFORM_KERNEL_H

#include "transform/arithmetic.h"
#include "transform/partials.h"
#include "transform/plan.h"

/* A value of the extract that is fixed for the nest, or else a formula, and its place in the kernel's environment. */
typedef struct {
    LLVMValueRef value;
    const Formula *formula;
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

    Map values;            /* fixed value, Formula, variable, Copy, or Partial's scalar -> the kernel's value for it */
    Map flags;             /* Scalar -> the variable that holds its flags */
    LLVMValueRef bad_root; /* a variable: whether a square root had a negative argument; NULL if calls set errno */
    Map metadata;          /* array -> its alias scope; the kernel -> their domain */
    LLVMMetadataRef access_group;
    bool is_for_device;
    bool is_for_ranks; /* it reaches the program's memory through a mirror */
    Map spreads;       /* Copy -> how much further apart than in the original its elements lie */
} Kernel;

/* Builds the HeddleKernel of a plan. */
Kernel *build_kernel(const Plan *plan, bool is_for_ranks);

/* The parts of that which a device's pieces share. A piece has the same parameters, but a Point in place of the box. */
enum { KERNEL_ENVIRONMENT, KERNEL_BOX, KERNEL_PARTIAL, KERNEL_BASES, KERNEL_PARAMETERS };
void begin_kernel(Kernel *kernel, const char *suffix);
/* Makes a private array a variable of the kernel if it has at most `largest` bytes, and returns whether it did. */
bool keep_in_frame(Kernel *kernel, const Copy *copy, int64_t largest);
/* The first call brings the partial results in, and the second puts them back. */
void transfer_partials(Kernel *kernel);
LLVMValueRef load_capture(Kernel *kernel, Capture capture, LLVMTypeRef type);

/* The kernel's value for one that is fixed for the nest. */
LLVMValueRef captured(Kernel *kernel, LLVMValueRef value);

LLVMValueRef captured_formula(Kernel *kernel, const Formula *formula);

/* The same for a symbol, which may be an end of the box. */
LLVMValueRef captured_symbol(Kernel *kernel, const Symbol *symbol);

/* The scratch memory of a tiled kernel: the launch's, or else the thread's. */
LLVMValueRef scratch_base(Kernel *kernel, bool is_shared);

/* Builds loops of the plan's schedule, with the statements in them (loops.c). */
void build_loops(Kernel *kernel, isl_ast_node *loops);

/* Tests a condition on the box and on fixed values (loops.c). */
LLVMValueRef build_box_test(Kernel *kernel, const Condition *condition);

/* One copy of a statement, for the given values of its counters. */
typedef struct {
    Arithmetic arithmetic;
    Kernel *kernel;
    const Statement *statement;
    BridgeMapping *mapping;
    Map counters; /* Loop -> its counter's value */
    Map blocks;   /* the statement's own */
} Instance;

/* Builds nothing yet (instance.c). */
Instance *begin_instance(Kernel *kernel, const Statement *statement, LLVMValueRef *counters);

/* Computes a value where the kernel's builder stands, unless the instance has it already (instance.c). */
LLVMValueRef provide(Instance *instance, LLVMValueRef value);

/* What stands for a value of the extract in an instance whose blocks have been copied (instance.c). */
LLVMValueRef copy_of(Instance *instance, LLVMValueRef value);

static inline bool is_in_statement(const Instance *instance, const Block *block)
{
    return map_get(&instance->blocks, block) != NULL;
}

/* Builds a statement where the kernel's builder stands, and leaves the builder after it (statement.c). */
void build_statement(Kernel *kernel, const Statement *statement, LLVMValueRef *counters);

/* Points `copy`, the instance's copy of an access, at the kernel's copy of its array if there is one. Where it can, it
 * computes the address afresh in 64 bits, as the guards against wrap-around allow (addresses.c). */
void rewrite_address(Instance *instance, const Access *access, LLVMValueRef copy);

/* The address of an access that has a plain one (addresses.c). */
LLVMValueRef build_plain_address(Instance *instance, const Access *access);

/* The instance's element of a temporary; `offset` is the byte in a private array, or NULL (addresses.c). */
LLVMValueRef temporary_address(Instance *instance, const Temporary *temporary, LLVMValueRef offset);

/* Passes on to LLVM's optimizer what the analysis and the guards have established (vectorizing.c). */
void state_facts(Instance *instance);

/* For a leaf that is jammed or runs in wavefronts (prefetching.c). */
void prefetch_ahead(Instance *instance);

/* Says that an instruction touches only `array`: an Object, a Temporary, or the Plan for its panels (aliasing.c). */
void state_separation(Kernel *kernel, const void *array, LLVMValueRef instruction);

/* The same for the instance's copy of an access (aliasing.c). */
void state_access(Instance *instance, const Access *access, LLVMValueRef copy);

/* Says that no iteration of a loop touches what another writes (aliasing.c). */
void mark_independent(Kernel *kernel, LLVMValueRef back_edge);

#endif
