#include "bridge/declarations.h"

#include "bridge/text.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>

using namespace llvm;

void bridge_bindings_in(LLVMBasicBlockRef block, void (*visit)(void *context, BridgeBinding binding), void *context)
{
    for (Instruction &instruction : *unwrap(block))
        for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
            const DILocalVariable *variable = record.getVariable();
            const auto piece = record.getExpression()->getFragmentInfo();
            const bool is_exact =
                !record.isKillLocation() && !record.hasArgList() && !record.getExpression()->isComplex();
            if ((!variable->isArtificial() || variable->isObjectPointer()) && !record.getDebugLoc().getInlinedAt())
                visit(context, {wrap(variable), is_exact ? wrap(record.getVariableLocationOp(0)) : nullptr, block,
                                piece ? piece->OffsetInBits / 8 : 0, record.isAddressOfVariable()});
        }
}

LLVMMetadataRef bridge_variable_of_global(LLVMValueRef global)
{
    SmallVector<DIGlobalVariableExpression *> expressions;
    unwrap<GlobalVariable>(global)->getDebugInfo(expressions);
    return expressions.empty() ? nullptr : wrap(expressions.front()->getVariable());
}

BridgeDeclaration bridge_declaration(LLVMMetadataRef variable)
{
    const auto *own = unwrap<DIVariable>(variable);
    const auto *global = dyn_cast<DIGlobalVariable>(own);
    return {wrap_text(own->getName()), wrap(own->getType()), own->getLine(),
            isa_and_nonnull<DICompileUnit>(own->getScope()), global && !global->isLocalToUnit()};
}

bool bridge_is_in_scope(LLVMMetadataRef variable, LLVMMetadataRef location)
{
    const DIScope *home = unwrap<DIVariable>(variable)->getScope();
    const DILocalScope *inner = unwrap<DILocation>(location)->getScope();
    if (isa_and_nonnull<DICompileUnit>(home))
        return bridge_declaration(variable).is_external || home == inner->getSubprogram()->getUnit();
    for (const DIScope *scope = inner; scope; scope = scope->getScope())
        if (scope == home)
            return true;
    return false;
}

static BridgeTypeKind kind_of_encoding(unsigned encoding)
{
    switch (encoding) {
    case dwarf::DW_ATE_signed:
    case dwarf::DW_ATE_signed_char:
        return BRIDGE_SIGNED;
    case dwarf::DW_ATE_unsigned:
    case dwarf::DW_ATE_unsigned_char:
        return BRIDGE_UNSIGNED;
    case dwarf::DW_ATE_boolean:
        return BRIDGE_BOOLEAN;
    case dwarf::DW_ATE_float:
        return BRIDGE_FLOATING;
    default:
        return BRIDGE_OTHER;
    }
}

static BridgeTypeKind kind_of(const DIType *type)
{
    if (const auto *basic = dyn_cast<DIBasicType>(type))
        return kind_of_encoding(basic->getEncoding());
    switch (type->getTag()) {
    case dwarf::DW_TAG_pointer_type:
        return BRIDGE_POINTER;
    case dwarf::DW_TAG_reference_type:
    case dwarf::DW_TAG_rvalue_reference_type:
        return BRIDGE_REFERENCE;
    case dwarf::DW_TAG_array_type:
        return type->isVector() ? BRIDGE_OTHER : BRIDGE_ARRAY;
    case dwarf::DW_TAG_structure_type:
    case dwarf::DW_TAG_class_type:
    case dwarf::DW_TAG_union_type:
        return BRIDGE_RECORD;
    default:
        return BRIDGE_OTHER;
    }
}

BridgeType bridge_type(LLVMMetadataRef type)
{
    const auto *bare = cast_or_null<DIType>(unwrap(type));
    while (bare && isa<DIDerivedType>(bare) && kind_of(bare) == BRIDGE_OTHER)
        bare = cast<DIDerivedType>(bare)->getBaseType();
    if (!bare)
        return {};
    BridgeType described = {
        kind_of(bare), wrap(bare), nullptr, wrap_text(bare->getName()), bare->getSizeInBits() / 8, 0};
    if (const auto *derived = dyn_cast<DIDerivedType>(bare))
        described.element = wrap(derived->getBaseType());
    if (described.kind == BRIDGE_ARRAY) {
        described.element = wrap(cast<DICompositeType>(bare)->getBaseType());
        described.rank = static_cast<int>(cast<DICompositeType>(bare)->getElements().size());
    }
    return described;
}

uint64_t bridge_array_extent(LLVMMetadataRef type, int dimension)
{
    const auto *range = dyn_cast<DISubrange>(unwrap<DICompositeType>(bridge_type(type).bare)->getElements()[dimension]);
    const auto *count = range ? dyn_cast_if_present<ConstantInt *>(range->getCount()) : nullptr;
    return count && !count->isNegative() ? count->getZExtValue() : 0;
}

BridgeMember bridge_member_at(LLVMMetadataRef type, uint64_t offset)
{
    const auto *record = unwrap<DICompositeType>(bridge_type(type).bare);
    for (const DINode *element : record->getElements()) {
        const auto *member = dyn_cast<DIDerivedType>(element);
        if (!member || member->isStaticMember() || member->isBitField() || member->isVirtual() ||
            (member->getTag() != dwarf::DW_TAG_member && member->getTag() != dwarf::DW_TAG_inheritance))
            continue;
        const uint64_t start = member->getOffsetInBits() / 8;
        const BridgeType own = bridge_type(wrap(member->getBaseType()));
        const bool is_empty = own.kind == BRIDGE_RECORD && own.size == 1 && !bridge_member_at(own.bare, 0).type;
        const bool is_public = member->isPublic() || (!member->isPrivate() && !member->isProtected() &&
                                                      record->getTag() != dwarf::DW_TAG_class_type);
        if (offset - start < (own.size ? own.size : member->getSizeInBits() / 8) && !is_empty)
            return {wrap_text(member->getName()), wrap(member->getBaseType()), start, is_public};
    }
    return {};
}
