/* What the rest of the program can see of an object. */
#ifndef HEDDLE_ANALYSIS_LIVENESS_H
#define HEDDLE_ANALYSIS_LIVENESS_H

#include "analysis/nest.h"

/* Whether what the loop leaves in `object` may be read outside it or, with `by_itself`, when it runs again. */
bool is_read_after_loop(Nest *nest, const Object *object, bool by_itself);

/* Whether a pointer to an identified object may be found in memory, in an argument or in a call's result. */
bool has_escaped(Program *program, LLVMValueRef object);

/* Whether `global` is an integer that is only ever passed by address and read, as Fortran's literals are in C. */
bool is_literal_argument(Program *program, LLVMValueRef global);

#endif
