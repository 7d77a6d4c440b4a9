/* The canonical form sways LLVM's optimizer, for better or worse. So a function that launches nothing gets its own
 * form back, and is compiled as it would be without Heddle. */
#ifndef HEDDLE_PASSES_ORIGINALS_H
#define HEDDLE_PASSES_ORIGINALS_H

#include "analysis/ir.h"
#include "bridge/bodies.h"

/* The copies last as long as the arena. */
BridgeBodies *save_originals(Arena *arena, LLVMModuleRef module, Values functions);

/* Restores those of the functions that call no generated code. */
void restore_originals(BridgeBodies *originals, Values functions);

#endif
