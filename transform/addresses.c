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

static const Temporary *expansion_of(const Instance *instance, const Access *access)
{
    const Cut *cut = instance->kernel->plan->cut;
    return cut ? map_get(&cut->temporary_for, access->reference) : NULL;
}

/* A register tile may name an address beyond the edge, and leave it alone. */
static LLVMValueRef point_into(Instance *instance, LLVMValueRef base, LLVMValueRef offset)
{
    LLVMValueRef pointer = offset_pointer(instance->arithmetic.builder, base, offset);
    if (!instance->statement->contraction && pointer != base && LLVMIsAGetElementPtrInst(pointer))
        LLVMSetIsInBounds(pointer, true);
    return pointer;
}

static LLVMValueRef add_steps(Builder *builder, LLVMValueRef sum, LLVMValueRef place, LLVMValueRef origin,
                              LLVMValueRef stride)
{
    return build_sum(builder, sum, LLVMBuildNSWMul(builder->ir, build_difference(builder, place, origin), stride, ""));
}

LLVMValueRef temporary_address(Instance *instance, const Temporary *temporary, LLVMValueRef offset)
{
    Kernel *kernel = instance->kernel;
    Builder *builder = instance->arithmetic.builder;
    LLVMValueRef bytes = captured_formula(kernel, temporary->start);
    for (int level = 0; level < temporary->loop->depth; level++) {
        LLVMValueRef origin = temporary->origins[level] ? captured_formula(kernel, temporary->origins[level])
                                                        : captured_symbol(kernel, kernel->plan->ends[level][0]);
        bytes = add_steps(builder, bytes, map_get(&instance->counters, loop_at(temporary->loop, level + 1)), origin,
                          captured_formula(kernel, temporary->strides[level]));
    }
    if (offset)
        bytes = add_steps(builder, bytes, offset, captured_formula(kernel, temporary->bytes.low),
                          captured_formula(kernel, temporary->spread));
    return point_into(instance, scratch_base(kernel, !kernel->plan->is_root_parallel), bytes);
}

LLVMValueRef build_plain_address(Instance *instance, const Access *access)
{
    Builder *builder = instance->arithmetic.builder;
    LLVMValueRef offset = build_poly(&instance->arithmetic, access->offset);
    if (expansion_of(instance, access))
        return temporary_address(instance, expansion_of(instance, access), offset);
    if (!access->base->scope)
        return point_into(instance, captured(instance->kernel, access->base->value), offset);
    const Access *entry = map_get(&instance->kernel->plan->cut->access_of, access->base->value);
    LLVMValueRef row = load_at(builder, builder->pointer, build_plain_address(instance, entry), 0);
    state_access(instance, entry, row);
    return point_into(instance, row, offset);
}

void rewrite_address(Instance *instance, const Access *access, LLVMValueRef copy)
{
    Builder *builder = instance->arithmetic.builder;
    const Temporary *expansion = expansion_of(instance, access);
    LLVMValueRef own_base =
        access->reference->copy ? map_get(&instance->kernel->values, access->reference->copy) : NULL;
    bool is_plain = access->offset && !poly_has_symbol(access->offset, is_out_of_reach, NULL);
    LLVMValueRef base = own_base ? own_base : is_plain && !expansion ? base_of(instance, access) : NULL, offset;
    if (!base && !expansion)
        return;
    build_before(builder, copy);
    if (is_plain) {
        offset = build_poly(&instance->arithmetic, access->offset);
    } else {
        LLVMValueRef address = LLVMBuildPtrToInt(builder->ir, operand(copy, access->operand), builder->word, "");
        offset = LLVMBuildSub(builder->ir, address, build_symbol(&instance->arithmetic, access->base), "");
    }
    if (own_base && map_get(&instance->kernel->spreads, access->reference->copy))
        offset = LLVMBuildMul(builder->ir, offset, map_get(&instance->kernel->spreads, access->reference->copy), "");
    /* A copy's base may lie outside the copy, and a call may be given a pointer that it does not use. */
    LLVMValueRef pointer = expansion                   ? temporary_address(instance, expansion, offset)
                           : own_base || is_call(copy) ? offset_pointer(builder, base, offset)
                                                       : point_into(instance, base, offset);
    LLVMSetOperand(copy, (unsigned)access->operand, pointer);
}
