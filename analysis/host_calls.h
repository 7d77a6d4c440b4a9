/* What the host's calls of the C library mean for memory that a device may hold. */
#ifndef HEDDLE_ANALYSIS_HOST_CALLS_H
#define HEDDLE_ANALYSIS_HOST_CALLS_H

#include "analysis/effects.h"

/* Whether the call is of a library function that runs none of the program's code, keeps no pointer, and touches of the
 * program's memory only what its arguments point to. If so, stores which of them it reads and writes, and how far. */
bool is_shallow_call(Program *program, LLVMValueRef call, Effects *effects);

/* Looks at what the program declares and defines. */
Surroundings survey_surroundings(Program *program, DeviceKind device, Hoisting hoisting);

#endif
