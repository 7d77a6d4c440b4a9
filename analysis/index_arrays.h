/* Writes that are independent because of what an index array holds. */
#ifndef HEDDLE_ANALYSIS_INDEX_ARRAYS_H
#define HEDDLE_ANALYSIS_INDEX_ARRAYS_H

#include "analysis/nest.h"

/* Removes an object's conflicts by a guard that reads an index array, if it can; returns whether it has. */
bool resolve_by_indices(Nest *nest, Object *object);

#endif
