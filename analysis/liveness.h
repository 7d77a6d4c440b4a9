/* What the rest of the program can see of an object. */
#ifndef HEDDLE_ANALYSIS_LIVENESS_H
#define HEDDLE_ANALYSIS_LIVENESS_H

#include "analysis/nest.h"

/* Whether code outside the nest's loop may read what the loop leaves in `object`. */
bool is_read_after_loop(Nest *nest, const Object *object);

/* Whether a pointer to an identified object may be found in memory, in an argument or in a call's result. */
bool has_escaped(Program *program, LLVMValueRef object);

#endif
