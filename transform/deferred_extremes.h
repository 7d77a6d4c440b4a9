/* `m = m > x ? m : x`, which is also Fortran's `max(m, x)`, forgets all that came before a NaN, and no vector does
 * that. So the loop only collects its candidates, in strips. A strip is folded by vectors, or in order if it has a NaN.
 */
#ifndef HEDDLE_TRANSFORM_DEFERRED_EXTREMES_H
#define HEDDLE_TRANSFORM_DEFERRED_EXTREMES_H

#include "analysis/nest.h"

/* Does that to the innermost loops of a finished kernel for the nest. The results keep every bit. */
void defer_extremes(const Nest *nest, LLVMValueRef kernel);

#endif
