#include "analysis/structure.h"
#include "analysis/webs.h"
#include "transform/atomic_updates.h"
#include "transform/kernel.h"

static void provide_if_outside(Instance *instance, LLVMValueRef value)
{
    if (LLVMIsAArgument(value) ||
        (LLVMIsAInstruction(value) && !is_in_statement(instance, block_around(instance->kernel->nest, value))))
        provide(instance, value);
}

static void provide_for(Instance *instance, LLVMValueRef instruction)
{
    const Statement *statement = instance->statement;
    bool is_needed = !instance->kernel->plan->cut || map_get(&statement->needs, instruction);
    bool comes_from_outside =
        (opcode(instruction) == LLVMPHI && block_of(instruction) == statement->blocks.items[0]->ir) ||
        is_loaded_before(instance->kernel->nest, instruction);
    if (is_needed && comes_from_outside) {
        provide(instance, instruction);
    } else if (is_needed) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            provide_if_outside(instance, operand(instruction, i));
    } else if (!LLVMIsATerminatorInst(instruction)) {
        /* What is mapped is not copied. */
        bool has_value = LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind;
        bridge_map(instance->mapping, instruction,
                   LLVMGetPoison(has_value ? LLVMTypeOf(instruction) : instance->kernel->builder->word));
    }
}

static BasicBlocks provide_inputs(Instance *instance)
{
    Nest *nest = instance->kernel->nest;
    const Statement *statement = instance->statement;
    BasicBlocks blocks = {0};
    EACH (block, statement->blocks) {
        PUSH(nest->arena, blocks, block->ir);
        EACH_INSTRUCTION (instruction, block->ir)
            provide_for(instance, instruction);
    }
    EACH (scalar, statement->scalars)
        provide_if_outside(instance, next_value(statement->loop, phi_in_band(nest, scalar, statement->loop)));
    EACH (output, statement->outputs)
        provide_if_outside(instance, output.value);
    return blocks;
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

static LLVMValueRef flags_of(Flags *flags, LLVMValueRef value);

/* A block's first candidate and every NaN are taken, so after a select the flags need not wait for its comparison. */
static LLVMValueRef flags_after_select(Flags *flags, LLVMValueRef select, int candidate)
{
    LLVMValueRef before = flags_of(flags, operand(select, candidate == 1 ? 2 : 1));
    LLVMValueRef copy = copy_of(flags->instance, select), known = map_get(&flags->of_value, select);
    if (known)
        return known;
    build_before(flags->builder, copy);
    LLVMValueRef own = flags_after_taking(flags, operand(copy, candidate), before);
    map_put(flags->builder->arena, &flags->of_value, select, own);
    return own;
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
    for (int i = 1; scalar->kind == SCALAR_REDUCTION && !is_phi && i <= 2; i++)
        if (!in_web(&scalar->web, operand(value, i)))
            return flags_after_select(flags, value, i);
    LLVMPositionBuilderBeforeInstrAndDbgRecords(builder->ir, copy);
    own = is_phi ? LLVMBuildPhi(builder->ir, byte, "") : build_open_select(builder, operand(copy, 0), byte);
    map_put(builder->arena, &flags->of_value, value, own);
    for (int i = !is_phi; i < LLVMGetNumOperands(value); i++) {
        LLVMBasicBlockRef from = is_phi ? LLVMGetIncomingBlock(copy, (unsigned)i) : NULL;
        LLVMValueRef input = flags_of(flags, operand(value, i));
        if (scalar->kind == SCALAR_REDUCTION && !in_web(&scalar->web, operand(value, i))) {
            input = flags_of(flags, operand(scalar->comparison, in_web(&scalar->web, operand(scalar->comparison, 1))));
            build_before(builder, LLVMGetBasicBlockTerminator(from));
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
    EACH (scalar, instance->statement->scalars) {
        LLVMValueRef phi = phi_in_band(kernel->nest, scalar, loop), next = next_value(loop, phi);
        LLVMBuildStore(builder->ir, copy_of(instance, next), map_get(&kernel->values, scalar));
        /* A partial sum may overflow where the whole one does not. */
        EACH (member, scalar->web.members)
            if (integer_width(member) && LLVMIsAInstruction(bridge_mapped(instance->mapping, member)))
                bridge_drop_poison_flags(copy_of(instance, member));
        LLVMValueRef variable = map_get(&kernel->flags, scalar);
        if (!variable)
            continue;
        Flags flags = {instance, scalar, builder_for(builder->arena, builder->function), {0}};
        build_before(flags.builder, LLVMGetBasicBlockTerminator(first));
        map_put(builder->arena, &flags.of_value, phi,
                LLVMBuildLoad2(flags.builder->ir, LLVMInt8TypeInContext(builder->context), variable, ""));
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

/* Leads the way out to `after`, and cuts the ways that the bounds and the guards rule out. */
static void close_statement(Instance *instance, LLVMBasicBlockRef after)
{
    Nest *nest = instance->kernel->nest;
    Builder *builder = instance->kernel->builder;
    LLVMBasicBlockRef nowhere = begin_block(builder, "nowhere");
    LLVMBuildUnreachable(builder->ir);
    EACH (block, instance->statement->blocks) {
        LLVMValueRef original = LLVMGetBasicBlockTerminator(block->ir), end = copy_of(instance, original);
        LLVMBasicBlockRef only_way = NULL;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(original); i++) {
            const Block *target = block_for(nest, LLVMGetSuccessor(original, i));
            if (target == instance->statement->next)
                LLVMSetSuccessor(end, i, after);
            else if (!is_in_statement(instance, target))
                LLVMSetSuccessor(end, i, nowhere);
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

/* Tiles have rows side by side, so each instance updates its own row's record. The kernel is given that of row 0. */
static void choose_row(Kernel *kernel, LLVMValueRef row)
{
    Builder *builder = kernel->builder;
    LLVMValueRef first = LLVMGetParam(builder->function, KERNEL_PARTIAL);
    LLVMValueRef record = offset_pointer(builder, first, build_multiple(builder, row, kernel->partials.size));
    EACH (partial, kernel->partials.list) {
        map_put(builder->arena, &kernel->values, partial.scalar,
                offset_pointer(builder, record, constant_word(builder, partial.offset)));
        if (partial.flag_offset >= 0)
            map_put(builder->arena, &kernel->flags, partial.scalar,
                    offset_pointer(builder, record, constant_word(builder, partial.flag_offset)));
    }
}

void build_statement(Kernel *kernel, const Statement *statement, LLVMValueRef *counters)
{
    Builder *builder = kernel->builder;
    if (kernel->plan->cut && has_results_by_rows(kernel->plan))
        choose_row(kernel, counters[0]);
    Instance *instance = begin_instance(kernel, statement, counters);
    LLVMBasicBlockRef first_block = statement->blocks.items[0]->ir;
    BasicBlocks blocks = provide_inputs(instance);
    LLVMBasicBlockRef first = current_block(builder);
    bridge_clone_blocks(instance->mapping, blocks.items, blocks.count, builder->function);
    LLVMBuildBr(builder->ir, mapped_block(instance->mapping, first_block));
    LLVMBasicBlockRef after = begin_block(builder, "next");
    update_partials(instance, first);
    EACH (output, statement->outputs) {
        LLVMValueRef address = temporary_address(instance, output.temporary, NULL);
        state_separation(kernel, output.temporary, store_at(builder, address, 0, copy_of(instance, output.value)));
    }
    instance->arithmetic.builder = builder_for(builder->arena, builder->function);
    state_facts(instance);
    if (kernel->is_for_device)
        fold_atomically(instance);
    close_statement(instance, after);
    build_in(builder, after);
}
