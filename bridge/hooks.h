/* Places for calls that a program did not have. */
#ifndef HEDDLE_BRIDGE_HOOKS_H
#define HEDDLE_BRIDGE_HOOKS_H

#include "bridge/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A new block on the edges from `from` to `to`, or NULL if they cannot have one. */
LLVMBasicBlockRef bridge_split_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef to);

/* Lower priorities run first. */
void bridge_add_constructor(LLVMValueRef function, int priority);

bool bridge_is_artificial(LLVMMetadataRef variable);
bool bridge_is_parameter(LLVMMetadataRef variable);

#ifdef __cplusplus
}
#endif

#endif
