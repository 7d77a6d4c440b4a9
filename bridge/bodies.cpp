#include "bridge/bodies.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace
{
/* A saved body has no operand that is built on a global; this says what belongs there. */
struct Gap {
    Use *use;
    WeakTrackingVH constant;
};

struct Body {
    Function *copy = nullptr;
    std::vector<Gap> gaps;
};

} // namespace

struct BridgeBodies {
    Module shelf;
    DenseMap<Function *, Body> saved;
};

BridgeBodies *bridge_bodies_new(LLVMModuleRef module)
{
    return new BridgeBodies{Module("bodies", unwrap(module)->getContext()), DenseMap<Function *, Body>()};
}

void bridge_bodies_free(BridgeBodies *bodies)
{
    delete bodies;
}

void bridge_save_body(BridgeBodies *bodies, LLVMValueRef function)
{
    Function &original = *unwrap<Function>(function);
    if (any_of(original, [](const BasicBlock &block) { return block.hasAddressTaken(); }))
        return;
    Body &body = bodies->saved[&original];
    body.copy = Function::Create(original.getFunctionType(), GlobalValue::PrivateLinkage, "", bodies->shelf);
    ValueToValueMapTy values;
    for (auto [argument, copy] : zip(original.args(), body.copy->args()))
        values[&argument] = &copy;
    SmallVector<BasicBlock *> blocks;
    for (const BasicBlock &block : original)
        values[&block] = blocks.emplace_back(CloneBasicBlock(&block, values, "", body.copy, nullptr, false));
    remapInstructionsInBlocks(blocks, values);
    DenseMap<DIAssignID *, DIAssignID *> assignments;
    for (Instruction &instruction : instructions(body.copy)) {
        at::remapAssignID(assignments, instruction);
        for (Use &use : instruction.operands())
            if (isa<Constant>(use) && !isa<ConstantData>(use)) {
                body.gaps.push_back({&use, use.get()});
                use.set(PoisonValue::get(use->getType()));
            }
    }
}

void bridge_restore_body(BridgeBodies *bodies, LLVMValueRef function)
{
    Function &original = *unwrap<Function>(function);
    const Body body = bodies->saved.lookup(&original);
    if (!body.copy || any_of(body.gaps, [](const Gap &gap) { return !gap.constant; }))
        return;
    bodies->saved.erase(&original);
    for (const Gap &gap : body.gaps)
        gap.use->set(gap.constant);
    for (BasicBlock &block : original)
        block.dropAllReferences();
    original.erase(original.begin(), original.end());
    original.splice(original.end(), body.copy);
    for (auto [argument, copy] : zip(original.args(), body.copy->args()))
        copy.replaceAllUsesWith(&argument);
}
