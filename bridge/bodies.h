/* Copies of function bodies, from which a function can be put back as it was. */
#ifndef HEDDLE_BRIDGE_BODIES_H
#define HEDDLE_BRIDGE_BODIES_H

#include "bridge/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct BridgeBodies BridgeBodies;

BridgeBodies *bridge_bodies_new(LLVMModuleRef module);
void bridge_bodies_free(BridgeBodies *bodies);

/* The copy does not show among the uses of any global. A body with a label whose address is taken gets none. */
void bridge_save_body(BridgeBodies *bodies, LLVMValueRef function);

/* Does nothing if there is no copy, or if a global that it needs has been deleted. */
void bridge_restore_body(BridgeBodies *bodies, LLVMValueRef function);

#ifdef __cplusplus
}
#endif

#endif
