/* Whether different base pointers may lead to the same memory. */
#ifndef HEDDLE_ANALYSIS_OVERLAP_H
#define HEDDLE_ANALYSIS_OVERLAP_H

#include "analysis/nest.h"

/* Keeps each written object apart from every other, by proof or by a guard; or else blocks the loop. */
void separate_objects(Nest *nest);

/* Whether `other`, a different underlying object, cannot point into `object`. */
bool is_out_of_reach(Program *program, LLVMValueRef object, LLVMValueRef other);

/* Whether, where a guard against overlap fails, the original loop may read `object` through another base, or overwrite
 * what its bounds and subscripts load. */
bool may_be_read_astray(Nest *nest, const Object *object);

/* Whether the guards let the two objects be one and the same. */
bool may_coincide(const Nest *nest, const Object *a, const Object *b);

#endif
