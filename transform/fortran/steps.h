/* The steps of conventions.h. Those that return a truth value say whether they have changed anything. */
#ifndef HEDDLE_TRANSFORM_FORTRAN_STEPS_H
#define HEDDLE_TRANSFORM_FORTRAN_STEPS_H

#include "analysis/nest.h"
#include "transform/builder.h"

/* Where a descriptor has its fields, as in ISO_Fortran_binding.h. A dimension's follow from its start. */
enum {
    DESCRIPTOR_BASE = 0,
    DESCRIPTOR_ELEMENT_SIZE = 8,
    DESCRIPTOR_TYPE = 21,
    DESCRIPTOR_DIMENSIONS = 24,
    DIMENSION_EXTENT = 8,
    DIMENSION_STRIDE = 16,
    DIMENSION_SIZE = 24
};

/* The instructions of a function as they are now, for a walk that changes them (functions.c). */
Values instructions_of(Arena *arena, LLVMValueRef function);

/* The values that the program stores at a constant offset from a variable (functions.c). */
Values stored_at(Arena *arena, LLVMModuleRef module, LLVMValueRef variable, int64_t offset);

/* Passes a copy in place of each scalar that no callee keeps the address of, so that the variable can stay in a
 * register. `known` is shared by the calls for one program (arguments.c). */
void pass_scalars_by_copy(Program *program, Map *known, LLVMValueRef function);

/* Puts loops beside the library call that assigns a whole array, for when that need only copy (assignments.c). */
void expand_assignments(LLVMValueRef function);

/* Has DO loops with a constant step test their variable, and not a counter of the trips that are left (do_loops.c). */
bool test_do_variables(LLVMValueRef function);

/* Marks the branches by which Flang chooses between a loop for unit strides and the general one (strides.c). */
void mark_stride_tests(LLVMValueRef function);

/* Keeps only the general loops, which restores the nests (strides.c). */
bool drop_stride_tests(LLVMValueRef function);

/* Expects arrays to be dense in their first dimension, unless the program is seen to make them otherwise (strides.c).
 */
void expect_unit_strides(Arena *arena, Extract *extract);

/* Leaves inlined code only the tags that tell descriptors from data, in the tree of the host (alias_tags.c). */
void join_alias_tags(Arena *arena, const Extract *extract);

/* Makes an input of each variable of a COMMON block, so that they are objects of their own (storage.c). */
bool separate_commons(Arena *arena, Extract *extract);

/* Has inlined internal procedures name their host's variables directly (storage.c). */
bool resolve_host_variables(Arena *arena, Extract *extract);

/* Gives MAXVAL and its kin, and the reductions of logicals, a plain form (reductions.c). */
bool respell_reductions(Arena *arena, Extract *extract);

#endif
