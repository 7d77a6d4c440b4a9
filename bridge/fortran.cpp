#include "bridge/fortran.h"

#include "bridge/text.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/GlobalVariable.h>

using namespace llvm;

LLVMMetadataRef bridge_fortran_file(LLVMMetadataRef scope)
{
    const auto *local = dyn_cast_or_null<DILocalScope>(unwrap(scope));
    const DICompileUnit *unit = local ? local->getSubprogram()->getUnit() : nullptr;
    const bool is_fortran =
        unit && !unit->getSourceLanguage().hasVersionedName() &&
        dwarf::isFortran(static_cast<dwarf::SourceLanguage>(unit->getSourceLanguage().getUnversionedName()));
    return is_fortran ? wrap(unit->getFile()) : nullptr;
}

bool bridge_is_fortran(LLVMValueRef function)
{
    return bridge_fortran_file(wrap(unwrap<Function>(function)->getSubprogram())) != nullptr;
}

bool bridge_lower_bound(LLVMMetadataRef array, int dimension, int64_t *bound)
{
    const auto *range = dyn_cast<DISubrange>(unwrap<DICompositeType>(array)->getElements()[dimension]);
    if (!range)
        return false;
    const auto *constant = dyn_cast_if_present<ConstantInt *>(range->getLowerBound());
    *bound = constant ? constant->getSExtValue() : 1;
    return constant || !range->getRawLowerBound();
}

void bridge_members_of(LLVMValueRef global, BridgeCommonVisitor *visit, void *context)
{
    SmallVector<DIGlobalVariableExpression *> expressions;
    if (const auto *variable = dyn_cast<GlobalVariable>(unwrap(global)))
        variable->getDebugInfo(expressions);
    for (const DIGlobalVariableExpression *expression : expressions) {
        const DIGlobalVariable *variable = expression->getVariable();
        const auto *block = dyn_cast_or_null<DICommonBlock>(variable->getScope());
        BridgeCommonMember member = {wrap_text(variable->getName()), wrap(variable->getType()), nullptr, 0};
        if (!block || !expression->getExpression()->extractIfOffset(member.offset))
            continue;
        member.unit = wrap(block->getScope());
        visit(context, &member);
    }
}
