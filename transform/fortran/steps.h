/* The steps of conventions.h. Those that return a truth value say whether they have changed anything. */
#ifndef HEDDLE_TRANSFORM_FORTRAN_STEPS_H
#define HEDDLE_TRANSFORM_FORTRAN_STEPS_H

#include "analysis/nest.h"
#include "transform/fortran/descriptors.h"

/* Adds an expectation with a blocker, with an annotation that keeps its value from being deleted (functions.c). */
void add_expectation(Builder *builder, Extract *extract, Expectation expectation);

/* Passes a copy in place of each scalar that no callee keeps the address of, so that the variable can stay in a
 * register. `known` is shared by the calls for one program (arguments.c). */
void pass_scalars_by_copy(Program *program, Map *known, LLVMValueRef function);

/* Puts loops beside the library call that assigns a whole array, for when that need only copy (assignments.c). */
void expand_assignments(LLVMValueRef function);

/* Puts code in the place of the library's tests of contiguity and its norms of vectors, and drops initializations that
 * do nothing (library_calls.c). */
void expand_library_calls(LLVMValueRef function);

/* Says that a condition is nearly always true, and spares a call of the library if it is (library_calls.c). */
LLVMValueRef build_usual(Builder *builder, LLVMValueRef condition);

/* Takes such conditions as true, and expects that of them (library_calls.c). */
void assume_usual(Arena *arena, Extract *extract);

/* Has a call through a type's table name the procedure for the usual case, if only one can be meant (bindings.c). */
void guess_bindings(LLVMValueRef function);

/* Makes such calls direct, and expects the guesses to be right (bindings.c). */
bool assume_bindings(Arena *arena, Extract *extract);

/* Gives each element of a masked WHERE or FORALL its own place in the temporary array (masks.c). */
void unpack_temporaries(LLVMValueRef function);

/* Gives DO loops the position of their statement, whatever comes to stand before them (do_loops.c). */
void locate_do_loops(LLVMValueRef function);

/* Has DO loops with a constant step test their variable, and not a counter of the trips that are left (do_loops.c). */
bool test_do_variables(LLVMValueRef function);

/* Marks the branches by which Flang chooses between a loop for unit strides and the general one (strides.c). */
void mark_stride_tests(LLVMValueRef function);

/* Keeps only the general loops, which restores the nests (strides.c). */
void drop_stride_tests(LLVMValueRef function);

/* Marks the addresses of elements with their size, which only unfolded code shows (strides.c). */
void note_element_sizes(LLVMValueRef function);

/* Expects arrays to be dense in their first dimension, unless the program is seen to make them otherwise (strides.c).
 */
void expect_unit_strides(Arena *arena, Extract *extract);

/* Leaves inlined code only the tags that tell descriptors from data, in the tree of the host. Returns whether
 * the extract has any of Flang's tags (alias_tags.c). */
bool join_alias_tags(Arena *arena, const Extract *extract);

/* Whether its tag says that the access is to a descriptor, or to an array that Flang has made for itself. Positions
 * cannot tell Flang's code from the program's, since all of a macro has one (alias_tags.c). */
bool is_tagged_as_descriptor(LLVMValueRef access);
bool is_tagged_as_temporary(LLVMValueRef access);

/* Keeps small temporary arrays on the stack, and drops needless restores of its pointer (stack.c). */
void settle_stack(Arena *arena, LLVMValueRef function);

/* Makes an input of each variable of a COMMON block, so that they are objects of their own (storage.c). */
void separate_commons(Arena *arena, Extract *extract);

/* Whether it is the argument by which an internal procedure finds its host's variables (storage.c). */
bool is_static_chain(LLVMValueRef value);

/* Has inlined internal procedures name their host's variables directly (storage.c). */
bool resolve_host_variables(Arena *arena, Extract *extract);

/* Gives MAXVAL and its kin, and the reductions of logicals, a plain form (reductions.c). */
bool respell_reductions(Arena *arena, Extract *extract);

#endif
