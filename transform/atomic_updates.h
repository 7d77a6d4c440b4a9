/* Reduction arrays that all threads of a device update in place. */
#ifndef HEDDLE_TRANSFORM_ATOMIC_UPDATES_H
#define HEDDLE_TRANSFORM_ATOMIC_UPDATES_H

#include "transform/kernel.h"

/* An LLVMAtomicRMWBinOp, or -1 if a device has no such instruction. */
int atomic_operation(const Copy *copy);
/* Makes the updates of reduction arrays atomic, in a statement that has just been built. */
void fold_atomically(Instance *instance);

#endif
