#include "bridge/hooks.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

LLVMBasicBlockRef bridge_split_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    if (isa<IndirectBrInst>(unwrap(from)->getTerminator()) || unwrap(to)->isEHPad())
        return nullptr;
    return wrap(SplitBlockPredecessors(unwrap(to), {unwrap(from)}, ".edge"));
}

void bridge_add_constructor(LLVMValueRef function, int priority)
{
    appendToGlobalCtors(*unwrap<Function>(function)->getParent(), unwrap<Function>(function), priority);
}

bool bridge_is_artificial(LLVMMetadataRef variable)
{
    const auto *local = dyn_cast<DILocalVariable>(unwrap(variable));
    return local && local->isArtificial();
}

bool bridge_is_parameter(LLVMMetadataRef variable)
{
    const auto *local = dyn_cast<DILocalVariable>(unwrap(variable));
    return local && local->isParameter();
}
