/* The scalars that pass from one iteration to the next: inductions, reductions and last values. */
#ifndef HEDDLE_ANALYSIS_SCALARS_H
#define HEDDLE_ANALYSIS_SCALARS_H

#include "analysis/nest.h"

Scalars classify_scalars(Nest *nest, Loop *loop);

/* Blocks the root for each scalar that none of the kinds explains. */
void check_scalars(Nest *nest);

/* Whether it has done so for this name. What lies behind such a pointer needs no blocker of its own. */
bool is_blamed_scalar(const Nest *nest, const char *name);

/* Whether the loop keeps a minimum or maximum in `scalar`. If so, sets its reduction, and makes positions of the last
 * values among `all` that are set together with it (extremes.c). */
bool find_extreme(Nest *nest, Scalar *scalar, const Scalars *all);

/* Whether combining the reduction in another order may round differently. */
bool is_inexact(Reduction reduction, LLVMTypeRef type);

#endif
