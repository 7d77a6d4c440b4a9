#include "bridge/text.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

static void visit_record(DbgVariableRecord &record, Value *value, BridgeVariableVisitor *visit, void *context)
{
    const DILocalVariable *variable = record.getVariable();
    const auto fragment = record.getExpression()->getFragmentInfo();
    const bool is_storage = record.isAddressOfVariable() || (record.isDbgAssign() && record.getAddress() == value);
    const BridgeVariable found = {wrap_text(variable->getName()),
                                  wrap(variable->getType()),
                                  fragment ? fragment->OffsetInBits / 8 : 0,
                                  wrap(value),
                                  wrap(record.getParent()),
                                  variable->getLine(),
                                  is_storage,
                                  record.getDebugLoc().getInlinedAt() != nullptr};
    /* OpenMP's private copies are artificial too, but have the names of their originals. */
    StringRef name = variable->getName();
    if (!variable->isArtificial() || variable->isObjectPointer() || (!name.empty() && isAlpha(name.front())))
        visit(context, &found);
}

void bridge_variables_of(LLVMValueRef value, BridgeVariableVisitor *visit, void *context)
{
    if (const auto *global = dyn_cast<GlobalVariable>(unwrap(value))) {
        SmallVector<DIGlobalVariableExpression *> expressions;
        global->getDebugInfo(expressions);
        for (const DIGlobalVariableExpression *expression : expressions) {
            const DIGlobalVariable *variable = expression->getVariable();
            const BridgeVariable found = {wrap_text(variable->getName()),
                                          wrap(variable->getType()),
                                          0,
                                          value,
                                          nullptr,
                                          variable->getLine(),
                                          true,
                                          false};
            visit(context, &found);
        }
        return;
    }
    if (isa<Constant>(unwrap(value)))
        return;
    SmallVector<DbgVariableRecord *> records;
    findDbgUsers(unwrap(value), records);
    for (DbgVariableRecord *record : records)
        if (!record->hasArgList() && !record->getExpression()->isComplex())
            visit_record(*record, unwrap(value), visit, context);
}

void bridge_variables_set_in(LLVMBasicBlockRef block, BridgeVariableVisitor *visit, void *context)
{
    for (Instruction &instruction : *unwrap(block))
        for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
            if (record.isDbgValue())
                visit_record(record, record.getVariableLocationOp(0), visit, context);
}

static const DIType *without_qualifiers(const DIType *type)
{
    while (const auto *derived = dyn_cast_or_null<DIDerivedType>(type)) {
        if (derived->getTag() == dwarf::DW_TAG_pointer_type || derived->getTag() == dwarf::DW_TAG_reference_type)
            break;
        type = derived->getBaseType();
    }
    return type;
}

LLVMMetadataRef bridge_pointee_type(LLVMMetadataRef type)
{
    const auto *pointer = dyn_cast_or_null<DIDerivedType>(without_qualifiers(cast_or_null<DIType>(unwrap(type))));
    return pointer ? wrap(pointer->getBaseType()) : nullptr;
}

BridgeText bridge_enter_member(LLVMMetadataRef *type, uint64_t *offset)
{
    const auto *record = dyn_cast_or_null<DICompositeType>(without_qualifiers(cast_or_null<DIType>(unwrap(*type))));
    if (!record || (record->getTag() != dwarf::DW_TAG_structure_type && record->getTag() != dwarf::DW_TAG_class_type))
        return {};
    for (const DINode *element : record->getElements()) {
        const auto *member = dyn_cast<DIDerivedType>(element);
        if (member && member->getTag() == dwarf::DW_TAG_member &&
            (*offset * 8) - member->getOffsetInBits() < member->getSizeInBits()) {
            *offset -= member->getOffsetInBits() / 8;
            *type = wrap(member->getBaseType());
            return wrap_text(member->getName());
        }
    }
    return {};
}

void bridge_adopt_locations(LLVMValueRef function, LLVMMetadataRef location)
{
    Function &adopter = *unwrap<Function>(function);
    LLVMContext &context = adopter.getContext();
    const DILocation *place = unwrap<DILocation>(location);
    const DISubprogram *origin = place->getInlinedAtScope()->getSubprogram();
    DISubprogram *subprogram = DISubprogram::getDistinct(
        context, place->getFile(), adopter.getName(), StringRef(), place->getFile(), place->getLine(),
        DISubroutineType::get(context, DINode::FlagZero, 0, MDTuple::get(context, {})), place->getLine(), nullptr, 0, 0,
        DINode::FlagArtificial, DISubprogram::toSPFlags(true, true, true), origin->getUnit());
    adopter.setSubprogram(subprogram);
    DILocation *site = DILocation::getDistinct(context, place->getLine(), place->getColumn(), subprogram);
    DenseMap<const MDNode *, MDNode *> cache;
    const auto adopt = [&](const DILocation *own) {
        return DILocation::get(context, own->getLine(), own->getColumn(), own->getScope(),
                               DebugLoc::appendInlinedAt(own, site, context, cache).get());
    };
    for (Instruction &instruction : instructions(adopter)) {
        instruction.setDebugLoc(instruction.getDebugLoc() ? adopt(instruction.getDebugLoc()) : site);
        for (DbgRecord &record : instruction.getDbgRecordRange())
            record.setDebugLoc(adopt(record.getDebugLoc()));
        updateLoopMetadataDebugLocations(instruction, [&](Metadata *operand) -> Metadata * {
            const auto *own = dyn_cast_or_null<DILocation>(operand);
            return own ? adopt(own) : operand;
        });
    }
}

void bridge_move_subprogram(LLVMValueRef from, LLVMValueRef to)
{
    unwrap<Function>(to)->setSubprogram(unwrap<Function>(from)->getSubprogram());
    unwrap<Function>(from)->setSubprogram(nullptr);
}

BridgeText bridge_function_name(LLVMValueRef function)
{
    const DISubprogram *subprogram = unwrap<Function>(function)->getSubprogram();
    return wrap_text(subprogram ? subprogram->getName() : unwrap(function)->getName());
}

char *bridge_demangle(const char *symbol)
{
    return strdup(demangle(symbol).c_str());
}

void bridge_strip_locations(LLVMValueRef function)
{
    stripDebugInfo(*unwrap<Function>(function));
}

void bridge_keep_only_lines(LLVMModuleRef module)
{
    stripNonLineTableDebugInfo(*unwrap(module));
}
