/* A variable of a nest, as the clauses of a directive describe it. */
#ifndef HEDDLE_TRANSFORM_PRINTOUT_VARIABLES_H
#define HEDDLE_TRANSFORM_PRINTOUT_VARIABLES_H

#include "transform/printout/printout.h"

/* What becomes of a private copy: nothing, or the variable gets that of the last iteration, of the last that sets it,
 * or one that no iteration changes. */
typedef enum { LAST_NONE, LAST_ALWAYS, LAST_SOMETIMES, LAST_IF_UNSET } LastValue;

typedef struct {
    Mention mention;
    const char *reduction, *extreme; /* the operator; for a position, the variable with the extreme */
    const char *section, *step;
    bool is_induction, copies_in, is_array, has_varying_size, is_named_by_callees;
    bool may_start_unbounded; /* a floating-point extreme that may be infinite or a NaN before the loop */
    bool drops_nan;           /* as `fmin` and `fmax` do */
    bool is_in_register;      /* so nothing is known of its aliases */
    LastValue last;
    Strings aliases; /* other variables that may point into it */
} Variable;

/* These are in variables.c. */

void add_variable(Printout *printout, Variable variable);

void refuse_variable(Printout *printout, const char *name, const char *why);

/* Whether iterations fall back on the value from before the loop, as after `if (fixed) x = ...;`. */
bool reads_initial_value(const Nest *nest, const Scalar *scalar);

/* Whether the object is a temporary of the loop's body, or a variable of that or of a callee: no clause need name it.
 */
bool belongs_to_iteration(Printout *printout, const Object *object);

LastValue last_value_of(const Nest *nest, const Scalar *scalar);

const char *step_in_elements(Printout *printout, const Scalar *scalar, BridgeType type);

/* These are in reductions.c. */

const char *operator_name(Operator op);

/* A clause compares and adds in the declared type. */
void check_reduction(Printout *printout, const char *name, Reduction reduction, BridgeType type);

/* `start` is NULL unless the variable has just one value. */
void describe_extreme(Variable *variable, Reduction reduction, LLVMTypeRef type, LLVMValueRef start);

const char *reduction_of(Printout *printout, const Scalar *scalar, const char *name, BridgeType type);

/* These are in registers.c. */

void describe_registers(Printout *printout);

/* Whether a position moves on to an equal extreme. */
bool keeps_last_position(const Scalar *position);

/* These are in arrays.c. */

/* The variable that an object is, or the pointer through which the loop reaches it. Its name is NULL if there is none.
 */
Variable variable_for(Printout *printout, const Object *object, Spelled *spelled);

BridgeType scalar_type_of(Spelled variable);

/* Has the whole of a variable copied to each thread's stack. */
void copy_whole(Printout *printout, const Object *object, Spelled spelled, Variable *variable);

/* `bytes` must all exist, since a reduction reads and writes every element of its section. */
void reduce_section(Printout *printout, Spelled spelled, Interval bytes, Variable *variable);

void describe_copies(Printout *printout, const Object *object);

/* These are in cells.c. */

void describe_cells(Printout *printout, const Object *object);

#endif
