/* Global scalars that serve as local ones, as the counters of older programs do. */
#ifndef HEDDLE_ANALYSIS_SCRATCH_GLOBALS_H
#define HEDDLE_ANALYSIS_SCRATCH_GLOBALS_H

#include "analysis/nest.h"

/* Whether the program is sure to assign `global` again before it reads what the extract's loop has left there. */
bool is_scratch_global(const Extract *extract, LLVMValueRef global);

#endif
