/* What debug information says of Fortran. */
#ifndef HEDDLE_BRIDGE_FORTRAN_H
#define HEDDLE_BRIDGE_FORTRAN_H

#include "bridge/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* False without debug information. */
bool bridge_is_fortran(LLVMValueRef function);

/* The file of the unit that a local scope was compiled in, if that is Fortran; otherwise NULL. */
LLVMMetadataRef bridge_fortran_file(LLVMMetadataRef scope);

/* Of one dimension of an array type. Returns whether it is a constant. */
bool bridge_lower_bound(LLVMMetadataRef array, int dimension, int64_t *bound);

/* A variable of a COMMON block, as one program unit declares it. */
typedef struct {
    BridgeText name;
    LLVMMetadataRef type, unit;
    int64_t offset;
} BridgeCommonMember;

typedef void BridgeCommonVisitor(void *context, const BridgeCommonMember *member);

/* Visits nothing unless `global` is a COMMON block. */
void bridge_members_of(LLVMValueRef global, BridgeCommonVisitor *visit, void *context);

#ifdef __cplusplus
}
#endif

#endif
