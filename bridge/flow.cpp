#include "bridge/bridge.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

struct BridgeFlow {
    DominatorTree dominators;
    LoopInfo loops;
    std::vector<BasicBlock *> order;
};

static Loop *unwrap(BridgeLoop *loop)
{
    return reinterpret_cast<Loop *>(loop);
}

static const LLVMBasicBlockRef *wrap_blocks(ArrayRef<BasicBlock *> blocks, int *count)
{
    *count = static_cast<int>(blocks.size());
    return reinterpret_cast<const LLVMBasicBlockRef *>(blocks.data());
}

BridgeFlow *bridge_flow_new(LLVMValueRef function)
{
    auto *flow = new BridgeFlow;
    flow->dominators.recalculate(*unwrap<Function>(function));
    flow->loops.analyze(flow->dominators);
    append_range(flow->order, ReversePostOrderTraversal<Function *>(unwrap<Function>(function)));
    return flow;
}

void bridge_flow_free(BridgeFlow *flow)
{
    delete flow;
}

bool bridge_is_irreducible(BridgeFlow *flow)
{
    return containsIrreducibleCFG<BasicBlock *>(flow->order, flow->loops);
}

bool bridge_dominates(BridgeFlow *flow, LLVMBasicBlockRef above, LLVMBasicBlockRef below)
{
    return flow->dominators.dominates(unwrap(above), unwrap(below));
}

LLVMBasicBlockRef bridge_immediate_dominator(BridgeFlow *flow, LLVMBasicBlockRef block)
{
    const DomTreeNode *node = flow->dominators.getNode(unwrap(block));
    return node && node->getIDom() ? wrap(node->getIDom()->getBlock()) : nullptr;
}

const LLVMBasicBlockRef *bridge_ordered_blocks(BridgeFlow *flow, int *count)
{
    return wrap_blocks(flow->order, count);
}

BridgeLoop *bridge_loop_of(BridgeFlow *flow, LLVMBasicBlockRef block)
{
    return reinterpret_cast<BridgeLoop *>(flow->loops.getLoopFor(unwrap(block)));
}

BridgeLoop *bridge_loop_parent(BridgeLoop *loop)
{
    return reinterpret_cast<BridgeLoop *>(unwrap(loop)->getParentLoop());
}

LLVMBasicBlockRef bridge_loop_header(BridgeLoop *loop)
{
    return wrap(unwrap(loop)->getHeader());
}

LLVMBasicBlockRef bridge_loop_preheader(BridgeLoop *loop)
{
    return wrap(unwrap(loop)->getLoopPreheader());
}

LLVMBasicBlockRef bridge_loop_latch(BridgeLoop *loop)
{
    return wrap(unwrap(loop)->getLoopLatch());
}

const LLVMBasicBlockRef *bridge_loop_blocks(BridgeLoop *loop, int *count)
{
    return wrap_blocks(unwrap(loop)->getBlocks(), count);
}

bool bridge_loop_is_simplified(BridgeLoop *loop)
{
    return unwrap(loop)->getLoopPreheader() && unwrap(loop)->getLoopLatch() && unwrap(loop)->isSafeToClone();
}

LLVMMetadataRef bridge_loop_location(BridgeLoop *loop)
{
    return wrap(unwrap(loop)->getStartLoc().get());
}

LLVMMetadataRef bridge_distinct_node(LLVMContextRef context)
{
    return wrap(MDNode::getDistinct(*unwrap(context), {}));
}

void bridge_add_loop_property(LLVMValueRef terminator, LLVMMetadataRef property)
{
    Instruction *branch = unwrap<Instruction>(terminator);
    branch->setMetadata(LLVMContext::MD_loop,
                        makePostTransformationMetadata(branch->getContext(), branch->getMetadata(LLVMContext::MD_loop),
                                                       {}, {unwrap<MDNode>(property)}));
}

void bridge_remove_predecessor(LLVMBasicBlockRef block, LLVMBasicBlockRef predecessor)
{
    unwrap(block)->removePredecessor(unwrap(predecessor), true);
}
