/* The values that one instance of a statement takes from its counters, from the nest and from other statements. */
#include "analysis/counting.h"
#include "analysis/symbols.h"
#include "transform/kernel.h"

static LLVMValueRef counter_of(Instance *instance, Loop *loop);

static LLVMValueRef instance_leaf(Arithmetic *arithmetic, Symbol *symbol)
{
    Instance *instance = (Instance *)arithmetic;
    return symbol->kind == SYMBOL_COUNTER ? counter_of(instance, symbol->scope)
                                          : captured_symbol(instance->kernel, symbol);
}

/* A loop inside the statement gets a counter beside its own variables. */
static LLVMValueRef counter_of(Instance *instance, Loop *loop)
{
    LLVMValueRef counter = map_get(&instance->counters, loop);
    if (counter)
        return counter;
    Builder *outer = instance->arithmetic.builder, *builder = builder_for(outer->arena, outer->function);
    LLVMBasicBlockRef preheader = mapped_block(instance->mapping, loop->preheader->ir),
                      latch = mapped_block(instance->mapping, loop->latch->ir);
    instance->arithmetic.builder = builder;
    build_before(builder, LLVMGetBasicBlockTerminator(preheader));
    LLVMValueRef first = build_poly(&instance->arithmetic, loop->first);
    instance->arithmetic.builder = outer;
    LLVMBasicBlockRef header = mapped_block(instance->mapping, loop->header->ir);
    LLVMPositionBuilderBeforeInstrAndDbgRecords(builder->ir, LLVMGetFirstInstruction(header));
    counter = build_phi(builder, first, preheader, NULL, NULL);
    build_before(builder, LLVMGetBasicBlockTerminator(latch));
    LLVMValueRef next = LLVMBuildNSWAdd(builder->ir, counter, constant_word(builder, 1), "");
    LLVMAddIncoming(counter, &next, &latch, 1);
    map_put(builder->arena, &instance->counters, loop, counter);
    return counter;
}

Instance *begin_instance(Kernel *kernel, const Statement *statement, LLVMValueRef *counters)
{
    Builder *builder = kernel->builder;
    Instance *instance = NEW(builder->arena, Instance);
    *instance =
        (Instance){{builder, kernel->nest, instance_leaf, NULL}, kernel, statement, mapping_new(builder->arena)};
    for (Loop *loop = statement->loop; loop; loop = loop->parent)
        map_put(builder->arena, &instance->counters, loop, counters[loop->depth - 1]);
    EACH (block, statement->blocks)
        map_mark(builder->arena, &instance->blocks, block);
    return instance;
}

static LLVMValueRef provide_phi(Instance *instance, LLVMValueRef phi, Loop *loop)
{
    Kernel *kernel = instance->kernel;
    Builder *builder = kernel->builder;
    EACH (scalar, instance->statement->scalars)
        if (phi_in_band(kernel->nest, scalar, loop) == phi)
            return LLVMBuildLoad2(builder->ir, LLVMTypeOf(phi), map_get(&kernel->values, scalar), "");
    LLVMValueRef start = provide(instance, initial_value(loop, phi));
    return build_induction(&instance->arithmetic, phi, start, poly_symbol(builder->arena, loop->counter));
}

static LLVMValueRef compute_again(Instance *instance, LLVMValueRef value)
{
    const Cut *cut = instance->kernel->plan->cut;
    const Access *access = cut ? map_get(&cut->access_of, value) : NULL;
    bool is_plain = access && has_plain_address(cut, instance->statement, access);
    LLVMValueRef *operands = NEW_ARRAY(instance->kernel->nest->arena, LLVMValueRef, LLVMGetNumOperands(value));
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        operands[i] = is_plain ? build_plain_address(instance, access) : provide(instance, operand(value, i));
    LLVMValueRef own = build_copy(instance->kernel->builder, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        LLVMSetOperand(own, (unsigned)i, operands[i]);
    if (access)
        state_access(instance, access, own);
    return own;
}

LLVMValueRef provide(Instance *instance, LLVMValueRef value)
{
    Kernel *kernel = instance->kernel;
    Nest *nest = kernel->nest;
    Cut *cut = kernel->plan->cut;
    LLVMValueRef own =
        LLVMIsAInstruction(value) || LLVMIsAArgument(value) ? bridge_mapped(instance->mapping, value) : value;
    if (own)
        return own;
    const Temporary *temporary = cut ? temporary_read_by(cut, instance->statement, value) : NULL;
    if (LLVMIsAArgument(value) || block_around(nest, value) == nest->entry || is_loaded_before(nest, value)) {
        own = captured(kernel, opcode(value) == LLVMLoad ? symbol_for(nest, value, false)->value : value);
    } else if (cut && through_exits(cut, value) != value) {
        own = provide(instance, through_exits(cut, value));
    } else if (temporary) {
        own = load_at(kernel->builder, temporary->element, temporary_address(instance, temporary, NULL), 0);
        state_separation(kernel, temporary, own);
    } else {
        own = loop_carrying(nest, value) ? provide_phi(instance, value, loop_carrying(nest, value))
                                         : compute_again(instance, value);
    }
    bridge_map(instance->mapping, value, own);
    return own;
}

LLVMValueRef copy_of(Instance *instance, LLVMValueRef value)
{
    return mapped_value(instance->mapping, value);
}
