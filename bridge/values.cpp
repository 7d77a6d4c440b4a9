#include "bridge/bridge.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

int bridge_split_offset(LLVMValueRef gep, int64_t *constant, LLVMValueRef *indices, int64_t *scales, int capacity)
{
    SmallMapVector<Value *, APInt, 4> variable;
    APInt fixed(64, 0);
    const Instruction *instruction = unwrap<Instruction>(gep);
    if (!cast<GEPOperator>(instruction)->collectOffset(instruction->getDataLayout(), 64, variable, fixed) ||
        static_cast<int>(variable.size()) > capacity)
        return -1;
    *constant = fixed.getSExtValue();
    for (const auto &[index, scale] : variable) {
        *indices++ = wrap(index);
        *scales++ = scale.getSExtValue();
    }
    return static_cast<int>(variable.size());
}

LLVMValueRef bridge_strip_constant_offset(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset)
{
    const DataLayout &layout = unwrap(module)->getDataLayout();
    APInt bytes(layout.getIndexTypeSizeInBits(unwrap(pointer)->getType()), 0);
    const Value *base = unwrap(pointer)->stripAndAccumulateConstantOffsets(layout, bytes, true);
    *offset = bytes.getSExtValue();
    return wrap(base);
}

int bridge_underlying_objects(LLVMValueRef pointer, LLVMValueRef *objects, int capacity)
{
    SmallVector<const Value *> found;
    getUnderlyingObjects(unwrap(pointer), found, nullptr, 0);
    if (static_cast<int>(found.size()) > capacity)
        return -1;
    for (const Value *object : found)
        *objects++ = wrap(object);
    return static_cast<int>(found.size());
}

bool bridge_is_identified_object(LLVMValueRef object)
{
    return isIdentifiedObject(unwrap(object));
}

bool bridge_is_function_local_object(LLVMValueRef object)
{
    return isIdentifiedFunctionLocal(unwrap(object));
}

bool bridge_may_be_captured(LLVMValueRef object)
{
    return PointerMayBeCaptured(unwrap(object), false);
}

uint64_t bridge_dereferenceable_bytes(LLVMModuleRef module, LLVMValueRef pointer)
{
    bool may_be_null = false, may_be_freed = false;
    const uint64_t bytes =
        unwrap(pointer)->getPointerDereferenceableBytes(unwrap(module)->getDataLayout(), may_be_null, may_be_freed);
    return may_be_null ? 0 : bytes;
}

uint64_t bridge_object_size(LLVMModuleRef module, LLVMValueRef object)
{
    const DataLayout &layout = unwrap(module)->getDataLayout();
    if (const auto *global = dyn_cast<GlobalVariable>(unwrap(object)))
        return global->hasDefinitiveInitializer() ? layout.getTypeAllocSize(global->getValueType()).getFixedValue() : 0;
    const auto *variable = dyn_cast<AllocaInst>(unwrap(object));
    const std::optional<TypeSize> size = variable ? variable->getAllocationSize(layout) : std::nullopt;
    return size && size->isFixed() ? size->getFixedValue() : 0;
}

/* One location for a scalar access, and one for each field of a copied struct. */
static SmallVector<MemoryLocation> typed_locations(LLVMValueRef access)
{
    AAMDNodes tags = unwrap<Instruction>(access)->getAAMetadata();
    const MDNode *fields = tags.TBAA ? nullptr : tags.TBAAStruct;
    SmallVector<MemoryLocation> locations;
    for (unsigned tag = 2; fields && tag < fields->getNumOperands(); tag += 3) {
        tags.TBAA = dyn_cast_or_null<MDNode>(fields->getOperand(tag));
        locations.push_back(MemoryLocation::getBeforeOrAfter(unwrap(access), tags));
    }
    if (locations.empty())
        locations.push_back(MemoryLocation::getBeforeOrAfter(unwrap(access), tags));
    return locations;
}

bool bridge_types_may_alias(LLVMValueRef first, LLVMValueRef second)
{
    // The query wants a description of the C library, which type-based analysis never reads.
    static const TargetLibraryInfoImpl description{Triple()};
    static const TargetLibraryInfo library(description);
    AAResults results(library);
    SimpleAAQueryInfo query(results);
    for (const MemoryLocation &one : typed_locations(first))
        for (const MemoryLocation &other : typed_locations(second))
            if (TypeBasedAAResult(false).alias(one, other, query, nullptr) != AliasResult::NoAlias)
                return true;
    return false;
}

BridgeCallEffects bridge_call_effects(LLVMValueRef call)
{
    const CallBase *site = unwrap<CallBase>(call);
    const MemoryEffects effects = site->getMemoryEffects();
    const ModRefInfo arguments = effects.getModRef(IRMemLocation::ArgMem);
    const ModRefInfo other =
        effects.getWithoutLoc(IRMemLocation::ArgMem).getWithoutLoc(IRMemLocation::ErrnoMem).getModRef();
    return {isRefSet(arguments),
            isModSet(arguments),
            isRefSet(other),
            isModSet(other),
            isModSet(effects.getModRef(IRMemLocation::ErrnoMem)),
            site->willReturn() && site->doesNotThrow()};
}

bool bridge_has_side_effects(LLVMValueRef instruction)
{
    return unwrap<Instruction>(instruction)->mayHaveSideEffects();
}

bool bridge_touches_memory(LLVMValueRef instruction)
{
    return unwrap<Instruction>(instruction)->mayReadOrWriteMemory();
}

bool bridge_is_speculatable(LLVMValueRef instruction)
{
    return isSafeToSpeculativelyExecute(unwrap<Instruction>(instruction));
}

bool bridge_is_interposable(LLVMValueRef global)
{
    return unwrap<GlobalValue>(global)->isInterposable();
}

bool bridge_is_inlinable(LLVMValueRef function)
{
    return isInlineViable(*unwrap<Function>(function)).isSuccess();
}

bool bridge_never_negative_zero(LLVMModuleRef module, LLVMValueRef value)
{
    return cannotBeNegativeZero(unwrap(value), SimplifyQuery(unwrap(module)->getDataLayout()));
}

void bridge_drop_poison_flags(LLVMValueRef instruction)
{
    unwrap<Instruction>(instruction)->dropPoisonGeneratingAnnotations();
}

void bridge_delete_if_dead(LLVMValueRef instruction)
{
    RecursivelyDeleteTriviallyDeadInstructions(unwrap(instruction));
}

bool bridge_is_same_operation(LLVMValueRef instruction, LLVMValueRef other)
{
    const auto *second = dyn_cast<Instruction>(unwrap(other));
    return second && unwrap<Instruction>(instruction)->isSameOperationAs(second, Instruction::CompareIgnoringAlignment);
}
