/* Arrays whose conflicts go away when iterations work on copies. */
#ifndef HEDDLE_ANALYSIS_COPIES_H
#define HEDDLE_ANALYSIS_COPIES_H

#include "analysis/nest.h"

/* Whether the references can be pointed at a copy; if so, sets its extent (private_arrays.c). */
bool can_be_copied(Nest *nest, Copy *copy);

/* Whether no iteration reads what another wrote, and the last one leaves all that is read later. May add guards
 * (private_arrays.c). */
bool is_private_array(Nest *nest, Copy *copy);

/* Whether the last iteration of `innermost`, in the last of the loops around it, writes whatever any iteration does.
 * All references must lie within it. May add guards (private_arrays.c). */
bool last_iteration_writes_all(Nest *nest, const Copy *copy, const Loop *innermost);

/* Whether only `loop` uses the object, and each of its iterations reads only what it has written (private_arrays.c). */
bool is_scratch_of(Nest *nest, const Object *object, const Loop *loop);

/* The same, but with a guard against the sizes for which it is not so (private_arrays.c). */
bool assume_scratch_of(Nest *nest, const Object *object, const Loop *loop);

/* Whether every copied array is scratch of `loop` that nothing reads later, so that its iterations may move from thread
 * to thread (private_arrays.c). */
bool are_copies_scratch_of(Nest *nest, const Loop *loop);

/* Whether each element is only ever updated by one operator; if so, sets the reduction (reduction_arrays.c). */
bool is_reduction_array(Nest *nest, Copy *copy);

#endif
