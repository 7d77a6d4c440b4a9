#include "bridge/bridge.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

struct BridgeMapping {
    ValueToValueMapTy values;
};

BridgeMapping *bridge_mapping_new(void)
{
    return new BridgeMapping;
}

void bridge_mapping_free(BridgeMapping *mapping)
{
    delete mapping;
}

void bridge_map(BridgeMapping *mapping, LLVMValueRef from, LLVMValueRef to)
{
    mapping->values[unwrap(from)] = unwrap(to);
}

LLVMValueRef bridge_mapped(BridgeMapping *mapping, LLVMValueRef from)
{
    return wrap(mapping->values.lookup(unwrap(from)));
}

static bool is_foreign(const Value *value, const Function *function)
{
    if (const auto *instruction = dyn_cast_or_null<Instruction>(value))
        return instruction->getFunction() != function;
    const auto *argument = dyn_cast_or_null<Argument>(value);
    return argument && argument->getParent() != function;
}

static void remap(Instruction &copy, ValueToValueMapTy &values)
{
    const RemapFlags flags = RF_NoModuleLevelChanges | RF_IgnoreMissingLocals;
    RemapInstruction(&copy, values, flags);
    RemapDbgRecordRange(copy.getModule(), copy.getDbgRecordRange(), values, flags);
    copy.setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    for (DbgRecord &record : make_early_inc_range(copy.getDbgRecordRange())) {
        auto *variable = dyn_cast<DbgVariableRecord>(&record);
        if (!variable || variable->isDbgAssign())
            record.eraseFromParent();
        else if (any_of(variable->location_ops(), [&](Value *value) { return is_foreign(value, copy.getFunction()); }))
            variable->setKillLocation();
    }
}

void bridge_clone_blocks(BridgeMapping *mapping, const LLVMBasicBlockRef *blocks, int count, LLVMValueRef function)
{
    SmallVector<Instruction *> copies;
    for (LLVMBasicBlockRef original : ArrayRef(blocks, count)) {
        BasicBlock *block = unwrap(original);
        BasicBlock *target = BasicBlock::Create(block->getContext(), block->getName(), unwrap<Function>(function));
        mapping->values[block] = target;
        for (Instruction &instruction : *block) {
            if (mapping->values.count(&instruction))
                continue;
            Instruction *copy = copies.emplace_back(instruction.clone());
            copy->setName(instruction.getName());
            copy->insertInto(target, target->end());
            copy->cloneDebugInfoFrom(&instruction);
            mapping->values[&instruction] = copy;
        }
    }
    for (Instruction *copy : copies)
        remap(*copy, mapping->values);
}

void bridge_copy_target_attributes(LLVMValueRef from, LLVMValueRef to)
{
    for (const Attribute attribute : unwrap<Function>(from)->getAttributes().getFnAttrs())
        if (attribute.isStringAttribute() || attribute.hasAttribute(Attribute::UWTable) ||
            attribute.hasAttribute(Attribute::VScaleRange) || attribute.hasAttribute(Attribute::NullPointerIsValid))
            unwrap<Function>(to)->addFnAttr(attribute);
}

LLVMValueRef bridge_clone_function(BridgeMapping *mapping, LLVMValueRef function)
{
    return wrap(CloneFunction(unwrap<Function>(function), mapping->values));
}

LLVMValueRef bridge_insert_if(LLVMValueRef condition, LLVMValueRef instruction)
{
    return wrap(SplitBlockAndInsertIfThen(unwrap(condition), unwrap<Instruction>(instruction)->getIterator(), false));
}
