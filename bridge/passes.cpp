#include "bridge/bridge.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

struct BridgePasses {
    PassBuilder builder;
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager components;
    ModuleAnalysisManager modules;
    FunctionPassManager pipeline;
};

BridgePasses *bridge_passes_new(const char *pipeline)
{
    auto *passes = new BridgePasses;
    passes->builder.registerModuleAnalyses(passes->modules);
    passes->builder.registerFunctionAnalyses(passes->functions);
    passes->builder.registerLoopAnalyses(passes->loops);
    passes->builder.crossRegisterProxies(passes->loops, passes->functions, passes->components, passes->modules);
    cantFail(passes->builder.parsePassPipeline(passes->pipeline, pipeline));
    return passes;
}

void bridge_passes_run(BridgePasses *passes, LLVMValueRef function)
{
    passes->pipeline.run(*unwrap<Function>(function), passes->functions);
    passes->functions.clear();
}

void bridge_passes_free(BridgePasses *passes)
{
    delete passes;
}

bool bridge_tidy_blocks(LLVMValueRef function)
{
    Function &tidied = *unwrap<Function>(function);
    bool changed = removeUnreachableBlocks(tidied);
    for (BasicBlock &block : make_early_inc_range(tidied))
        changed |= MergeBlockIntoPredecessor(&block);
    return changed;
}

void bridge_lower_atomic(LLVMValueRef update)
{
    lowerAtomicRMWInst(unwrap<AtomicRMWInst>(update));
}

bool bridge_inline(LLVMValueRef call)
{
    InlineFunctionInfo information;
    return InlineFunction(*unwrap<CallBase>(call), information).isSuccess();
}

bool bridge_remarks_enabled(LLVMModuleRef module)
{
    LLVMContext &context = unwrap(module)->getContext();
    return context.getLLVMRemarkStreamer() || context.getDiagHandlerPtr()->isAnyRemarkEnabled("heddle");
}

void bridge_remark(LLVMValueRef function, LLVMMetadataRef location, bool passed, const char *name, const char *text)
{
    const BasicBlock *region = &unwrap<Function>(function)->getEntryBlock();
    const DebugLoc place(cast_or_null<DILocation>(unwrap(location)));
    if (passed)
        region->getContext().diagnose(OptimizationRemark("heddle", name, place, region) << text);
    else
        region->getContext().diagnose(OptimizationRemarkMissed("heddle", name, place, region) << text);
}

void bridge_error(LLVMModuleRef module, const char *text)
{
    unwrap(module)->getContext().emitError(text);
}
