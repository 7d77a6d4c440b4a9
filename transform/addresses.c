#include "analysis/symbols.h"
#include "transform/kernel.h"

/* Whether a kernel cannot compute the symbol from counters and fixed values alone. */
static bool is_out_of_reach(const Symbol *symbol, const void *unused)
{
    if (symbol->kind == SYMBOL_COUNTER)
        return poly_has_symbol(symbol->scope->first, is_out_of_reach, unused);
    return symbol->scope != NULL;
}

/* The instance's value for the base of an access, or NULL if none is at hand there. */
static LLVMValueRef base_of(Instance *instance, const Access *access)
{
    if (!access->base->scope)
        return captured(instance->kernel, access->base->value);
    LLVMValueRef pointer = operand(access->instruction, access->operand);
    while (opcode(pointer) == LLVMGetElementPtr)
        pointer = operand(pointer, 0);
    bool is_base = opcode(pointer) == LLVMLoad && symbol_for(instance->kernel->nest, pointer, false) == access->base;
    return is_base ? bridge_mapped(instance->mapping, pointer) : NULL;
}

void rewrite_address(Instance *instance, const Access *access, LLVMValueRef copy)
{
    Builder *builder = instance->arithmetic.builder;
    LLVMValueRef own_base =
        access->reference->copy ? map_get(&instance->kernel->values, access->reference->copy) : NULL;
    bool is_plain = access->offset && !poly_has_symbol(access->offset, is_out_of_reach, NULL);
    LLVMValueRef base = own_base ? own_base : is_plain ? base_of(instance, access) : NULL, offset;
    if (!base)
        return;
    build_before(builder, copy);
    if (is_plain) {
        offset = build_poly(&instance->arithmetic, access->offset);
    } else {
        LLVMValueRef address = LLVMBuildPtrToInt(builder->ir, operand(copy, access->operand), builder->word, "");
        offset = LLVMBuildSub(builder->ir, address, build_symbol(&instance->arithmetic, access->base), "");
    }
    /* A copy's base may lie outside the copy, and a call may be given a pointer that it does not use. */
    LLVMValueRef pointer = offset_pointer(builder, base, offset);
    if (!own_base && !is_call(copy) && pointer != base && LLVMIsAGetElementPtrInst(pointer))
        LLVMSetIsInBounds(pointer, true);
    LLVMSetOperand(copy, (unsigned)access->operand, pointer);
}
