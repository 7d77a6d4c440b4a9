/* The variables of COMMON blocks. In IR a block is one global of bytes, which each program unit may divide otherwise.
 */
#ifndef HEDDLE_ANALYSIS_COMMONS_H
#define HEDDLE_ANALYSIS_COMMONS_H

#include "analysis/ir.h"
#include "bridge/fortran.h"

/* The variable that holds byte `offset` of `global`, as `unit` declares the block, or else as any unit does. Its name
 * is empty unless the global is a COMMON block of several variables. */
BridgeCommonMember member_at(LLVMValueRef global, int64_t offset, LLVMMetadataRef unit);

#endif
