#include "analysis/counting.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"
#include "analysis/webs.h"
#include "transform/kernel.h"

static bool is_in_statement(const Instance *instance, const Block *block)
{
    return is_within(block->loop, instance->statement->loop);
}

static LLVMValueRef counter_of(Instance *instance, Loop *loop);

static LLVMValueRef instance_leaf(Arithmetic *arithmetic, Symbol *symbol)
{
    Instance *instance = (Instance *)arithmetic;
    return symbol->kind == SYMBOL_COUNTER ? counter_of(instance, symbol->scope)
                                          : captured(instance->kernel, symbol->value);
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

/* Whether a load is of a value that addresses or bounds rely on, and that was made before the nest. */
static bool is_loaded_before(Nest *nest, LLVMValueRef value)
{
    Symbol **symbols = opcode(value) == LLVMLoad ? (Symbol **)map_get(&nest->symbols_of, value) : NULL;
    for (int i = 0; symbols && i < 2; i++)
        if (symbols[i] && symbols[i]->kind == SYMBOL_LOAD && !symbols[i]->scope && symbols[i]->is_relied_on)
            return !block_around(nest, value)->is_excluded;
    return false;
}

static LLVMValueRef provide(Instance *instance, LLVMValueRef value);

static LLVMValueRef provide_phi(Instance *instance, LLVMValueRef phi, Loop *loop)
{
    Kernel *kernel = instance->kernel;
    Builder *builder = kernel->builder;
    EACH (partial, kernel->partials.list)
        if (phi_in_band(kernel->nest, partial.scalar, loop) == phi)
            return LLVMBuildLoad2(builder->ir, partial.type, map_get(&kernel->values, partial.scalar), "");
    LLVMValueRef start = provide(instance, initial_value(loop, phi));
    return build_induction(&instance->arithmetic, phi, start, poly_symbol(builder->arena, loop->counter));
}

/* Computes, ahead of the statement's blocks, a value that they do not compute themselves. */
static LLVMValueRef provide(Instance *instance, LLVMValueRef value)
{
    Nest *nest = instance->kernel->nest;
    LLVMValueRef own =
        LLVMIsAInstruction(value) || LLVMIsAArgument(value) ? bridge_mapped(instance->mapping, value) : value;
    if (own)
        return own;
    if (LLVMIsAArgument(value) || block_around(nest, value) == nest->entry || is_loaded_before(nest, value)) {
        own = captured(instance->kernel, opcode(value) == LLVMLoad ? symbol_for(nest, value, false)->value : value);
    } else if (loop_carrying(nest, value)) {
        own = provide_phi(instance, value, loop_carrying(nest, value));
    } else {
        LLVMValueRef *operands = NEW_ARRAY(nest->arena, LLVMValueRef, LLVMGetNumOperands(value));
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            operands[i] = provide(instance, operand(value, i));
        own = build_copy(instance->kernel->builder, value);
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            LLVMSetOperand(own, (unsigned)i, operands[i]);
    }
    bridge_map(instance->mapping, value, own);
    return own;
}

static void provide_if_outside(Instance *instance, LLVMValueRef value)
{
    if (LLVMIsAArgument(value) ||
        (LLVMIsAInstruction(value) && !is_in_statement(instance, block_around(instance->kernel->nest, value))))
        provide(instance, value);
}

static BasicBlocks provide_inputs(Instance *instance)
{
    Nest *nest = instance->kernel->nest;
    Loop *loop = instance->statement->loop;
    BasicBlocks blocks = {0};
    EACH (block, nest->blocks) {
        if (!is_in_statement(instance, block))
            continue;
        PUSH(nest->arena, blocks, block->ir);
        EACH_INSTRUCTION (instruction, block->ir) {
            if (loop_carrying(nest, instruction) == loop || is_loaded_before(nest, instruction))
                provide(instance, instruction);
            else
                for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                    provide_if_outside(instance, operand(instruction, i));
        }
    }
    EACH (partial, instance->kernel->partials.list)
        provide_if_outside(instance, next_value(loop, phi_in_band(nest, partial.scalar, loop)));
    return blocks;
}

LLVMValueRef copy_of(Instance *instance, LLVMValueRef value)
{
    LLVMValueRef copy = bridge_mapped(instance->mapping, value);
    return copy ? copy : value;
}

typedef struct {
    Instance *instance;
    const Scalar *scalar;
    Builder *builder;
    Map of_value;
} Flags;

/* The flags after an extreme that takes unordered candidates has taken one. The builder stands where it does. */
static LLVMValueRef flags_after_taking(Flags *flags, LLVMValueRef candidate, LLVMValueRef before)
{
    Builder *builder = flags->builder;
    LLVMTypeRef byte = LLVMTypeOf(before);
    LLVMValueRef is_unordered = LLVMBuildFCmp(builder->ir, LLVMRealUNO, candidate, candidate, "");
    LLVMValueRef news = LLVMBuildSelect(builder->ir, is_unordered, LLVMConstInt(byte, FLAG_SET | FLAG_UNORDERED, false),
                                        LLVMConstInt(byte, FLAG_SET, false), "");
    return LLVMBuildOr(builder->ir, before, news, "");
}

/* A select whose arms are set later. The arms it starts with are no constants, or the builder could fold it. */
static LLVMValueRef build_open_select(Builder *builder, LLVMValueRef condition, LLVMTypeRef type)
{
    LLVMValueRef placeholder = LLVMBuildFreeze(builder->ir, LLVMGetPoison(type), "");
    return LLVMBuildSelect(builder->ir, condition, placeholder, placeholder, "");
}

/* The flags that go with a value of the scalar: a second web of phis and selects beside the scalar's own. */
static LLVMValueRef flags_of(Flags *flags, LLVMValueRef value)
{
    Builder *builder = flags->builder;
    const Scalar *scalar = flags->scalar;
    LLVMTypeRef byte = LLVMInt8TypeInContext(builder->context);
    LLVMValueRef own = map_get(&flags->of_value, value), copy = copy_of(flags->instance, value);
    if (own || !in_web(&scalar->web, value))
        return own ? own : LLVMConstInt(byte, FLAG_SET, false);
    if (LLVMIsACastInst(value))
        return flags_of(flags, operand(value, 0));
    bool is_phi = opcode(value) == LLVMPHI;
    LLVMPositionBuilderBeforeInstrAndDbgRecords(builder->ir, copy);
    own = is_phi ? LLVMBuildPhi(builder->ir, byte, "") : build_open_select(builder, operand(copy, 0), byte);
    map_put(builder->arena, &flags->of_value, value, own);
    for (int i = !is_phi; i < LLVMGetNumOperands(value); i++) {
        LLVMBasicBlockRef from = is_phi ? LLVMGetIncomingBlock(copy, (unsigned)i) : NULL;
        LLVMValueRef input = flags_of(flags, operand(value, i));
        if (scalar->kind == SCALAR_REDUCTION && !in_web(&scalar->web, operand(value, i))) {
            input = flags_of(flags, operand(scalar->comparison, in_web(&scalar->web, operand(scalar->comparison, 1))));
            build_before(builder, is_phi ? LLVMGetBasicBlockTerminator(from) : own);
            input = flags_after_taking(flags, operand(copy, i), input);
        }
        if (is_phi)
            LLVMAddIncoming(own, &input, &from, 1);
        else
            LLVMSetOperand(own, (unsigned)i, input);
    }
    return own;
}

/* Stores what the iteration leaves in each partial result. `first` is the block that its inputs were provided in. */
static void update_partials(Instance *instance, LLVMBasicBlockRef first)
{
    Kernel *kernel = instance->kernel;
    Builder *builder = kernel->builder;
    Loop *loop = instance->statement->loop;
    EACH (partial, kernel->partials.list) {
        LLVMValueRef phi = phi_in_band(kernel->nest, partial.scalar, loop), next = next_value(loop, phi);
        LLVMBuildStore(builder->ir, copy_of(instance, next), map_get(&kernel->values, partial.scalar));
        /* A partial sum may overflow where the whole one does not. */
        EACH (member, partial.scalar->web.members)
            if (integer_width(member) && LLVMIsAInstruction(bridge_mapped(instance->mapping, member)))
                bridge_drop_poison_flags(copy_of(instance, member));
        LLVMValueRef variable = map_get(&kernel->flags, partial.scalar);
        if (!variable)
            continue;
        Flags flags = {instance, partial.scalar, builder_for(builder->arena, builder->function), {0}};
        build_before(flags.builder, LLVMGetBasicBlockTerminator(first));
        map_put(builder->arena, &flags.of_value, phi,
                LLVMBuildLoad2(flags.builder->ir, LLVMGetAllocatedType(variable), variable, ""));
        LLVMBuildStore(builder->ir, flags_of(&flags, next), variable);
    }
}

static bool is_exclusion(const Nest *nest, LLVMValueRef branch, unsigned successor)
{
    EACH (exclusion, nest->exclusions)
        if (exclusion.branch == branch && exclusion.side == (successor == 0))
            return true;
    return false;
}

/* Leads the back edge to `after`, and cuts the ways that the bounds and the guards rule out. */
static void close_statement(Instance *instance, LLVMBasicBlockRef after)
{
    Nest *nest = instance->kernel->nest;
    Builder *builder = instance->kernel->builder;
    LLVMBasicBlockRef nowhere = begin_block(builder, "nowhere");
    LLVMBuildUnreachable(builder->ir);
    EACH (block, nest->blocks) {
        if (!is_in_statement(instance, block))
            continue;
        LLVMValueRef original = LLVMGetBasicBlockTerminator(block->ir), end = copy_of(instance, original);
        LLVMBasicBlockRef only_way = NULL;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(original); i++) {
            const Block *target = block_for(nest, LLVMGetSuccessor(original, i));
            if (!is_in_statement(instance, target))
                LLVMSetSuccessor(end, i, nowhere);
            else if (target == instance->statement->loop->header)
                LLVMSetSuccessor(end, i, after);
        }
        for (unsigned i = 0; i < 2 && is_conditional_branch(original); i++)
            if (LLVMGetSuccessor(end, i) == nowhere || is_exclusion(nest, original, i))
                only_way = LLVMGetSuccessor(end, !i);
        if (block == instance->statement->loop->latch)
            LLVMSetMetadata(end, metadata_kind(end, "llvm.loop"), NULL);
        if (only_way || block->is_excluded)
            redirect(builder, block_of(end), block->is_excluded ? NULL : only_way);
    }
}

void build_statement(Kernel *kernel, const Statement *statement, LLVMValueRef *counters)
{
    Builder *builder = kernel->builder;
    Instance instance = {
        {builder, kernel->nest, instance_leaf, NULL}, kernel, statement, mapping_new(builder->arena), {0}};
    Loop *loop = statement->loop;
    for (int level = loop->depth; level-- > 0; loop = loop->parent)
        map_put(builder->arena, &instance.counters, loop, counters[level]);
    BasicBlocks blocks = provide_inputs(&instance);
    LLVMBasicBlockRef first = current_block(builder);
    bridge_clone_blocks(instance.mapping, blocks.items, blocks.count, builder->function);
    LLVMBuildBr(builder->ir, mapped_block(instance.mapping, statement->loop->header->ir));
    LLVMBasicBlockRef after = begin_block(builder, "next");
    update_partials(&instance, first);
    instance.arithmetic.builder = builder_for(builder->arena, builder->function);
    state_facts(&instance);
    close_statement(&instance, after);
    build_in(builder, after);
}
