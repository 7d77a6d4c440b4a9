/* Makes calls direct where their targets can be known. */
#ifndef HEDDLE_TRANSFORM_CALLS_H
#define HEDDLE_TRANSFORM_CALLS_H

#include "analysis/nest.h"

/* Gives each call that was made without a prototype, as after `void f();`, the type of the definition that it fits. */
void supply_prototypes(LLVMValueRef function);

/* Replaces an extract's call through a pointer by a choice among direct calls; returns whether it could. */
bool branch_to_targets(Arena *arena, const Extract *extract, LLVMValueRef call);

#endif
