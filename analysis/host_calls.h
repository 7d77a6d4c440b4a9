/* What the host's calls of the C library mean for memory that a device may hold. */
#ifndef HEDDLE_ANALYSIS_HOST_CALLS_H
#define HEDDLE_ANALYSIS_HOST_CALLS_H

#include "analysis/effects.h"

/* Of the functions in runtime/dvmh_abi.h. */
#define DVMH_RUNTIME_PREFIX "heddle_dvmh_"

/* Whether the call is of a library function that runs none of the program's code, keeps no pointer, and touches of the
 * program's memory only what its arguments point to. If so, stores which of them it reads and writes, and how far. */
bool is_shallow_call(Program *program, LLVMValueRef call, Effects *effects);

/* Whether a shallow call is given a stream other than the standard output or error. */
bool uses_own_stream(LLVMValueRef call);

/* Whether a shallow call reads each of its arguments up to a zero byte at most. */
bool reads_only_strings(LLVMValueRef call);

/* The bytes of a constant string, or NULL. */
const char *constant_text(LLVMValueRef value, size_t *length);
bool has_conversion(const char *format, size_t length, char conversion);

#endif
