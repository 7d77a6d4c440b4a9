/* The calls at the start and the ends of each block. They go through functions of Heddle's own, which spans pass. */
#include "analysis/names.h"
#include "runtime/block_abi.h"
#include "transform/announcing.h"
#include "transform/debug/blocks.h"

LLVMValueRef pointer_table(Builder *builder, Values pointers)
{
    return constant_global(builder, LLVMConstArray2(builder->pointer, pointers.items, (uint64_t)pointers.count));
}

static BasicBlocks exits_of(Arena *arena, const Map *inside, BridgeLoop *loop)
{
    BasicBlocks exits = {0}, parts = blocks_in(loop);
    Map seen = {0};
    EACH (part, parts) {
        BasicBlocks successors = successors_of(arena, part);
        EACH (successor, successors)
            if (map_get(inside, successor) != loop && map_mark(arena, &seen, successor))
                PUSH(arena, exits, successor);
    }
    return exits;
}

void add_compared_block(ComparedBlocks *blocks, BridgeLoop *loop, const char *key, Nest *nest)
{
    Arena *arena = blocks->program->arena;
    BasicBlocks parts = blocks_in(loop);
    EACH (part, parts)
        map_put(arena, &blocks->inside, part, loop);
    ComparedBlock block = {bridge_loop_preheader(loop), exits_of(arena, &blocks->inside, loop),
                           bridge_loop_location(loop),
                           counters_around(arena, blocks->program, bridge_loop_parent(loop))};
    Operands operands = nest ? describe_operands(nest) : (Operands){0};
    if (operands.describe)
        block.describe = gate_of(arena, nest->extract, operands.describe);
    if (operands.describe && operands.are_all_writes && can_run_twice(nest)) {
        block.replay = gate_of(arena, nest->extract, build_replay(nest));
        block.result_bytes = (int64_t)nest->extract->carried.count * RESULT_SLOT_BYTES;
    }
    Builder *builder = builder_for(arena, LLVMGetBasicBlockParent(block.preheader));
    LLVMValueRef zero = constant_word(builder, 0);
    LLVMValueRef fields[] = {zero,
                             zero,
                             zero,
                             zero,
                             constant_string(builder, key),
                             constant_string(builder, function_name(arena, builder->function)),
                             describe_statement(builder, block.location, block.outer_counters, (NotedElement){0}),
                             constant_word(builder, operands.are_all_writes && !operands.has_unknown_types),
                             constant_word(builder, block.replay.function != NULL),
                             constant_word(builder, operands.descriptors.count),
                             pointer_table(builder, operands.descriptors)};
    block.descriptor = build_descriptor_global(builder, (Values){fields, COUNT(fields)});
    PUSH(arena, blocks->list, block);
}

/* Calls a new function with the gate's inputs and `record`, and returns a builder for its body. */
static Builder *call_new_hook(Builder *host, const ComparedBlock *block, Gate gate, LLVMValueRef record)
{
    Values arguments = {0};
    LLVMTypeRef *types = NEW_ARRAY(host->arena, LLVMTypeRef, gate.inputs.count + 1);
    EACH (input, gate.inputs)
        PUSH(host->arena, arguments, input);
    PUSH(host->arena, arguments, record);
    for (int i = 0; i < arguments.count; i++)
        types[i] = LLVMTypeOf(arguments.items[i]);
    Builder *hook =
        begin_function(host->arena, host->function, "heddle.block",
                       LLVMFunctionType(LLVMVoidTypeInContext(host->context), types, (unsigned)arguments.count, false));
    add_attribute(hook->function, LLVMAttributeFunctionIndex, "noinline");
    if (block->location)
        LLVMSetCurrentDebugLocation2(host->ir, block->location);
    build_call(host, hook->function, arguments.items, arguments.count);
    return hook;
}

/* The hook has the gate's inputs as its first parameters. */
static void call_from_hook(Builder *hook, Gate gate, int64_t result_bytes)
{
    if (!gate.function)
        return;
    LLVMValueRef *arguments = NEW_ARRAY(hook->arena, LLVMValueRef, gate.inputs.count + 1);
    LLVMGetParams(hook->function, arguments);
    arguments[gate.inputs.count] = build_record(hook, result_bytes);
    build_call(hook, gate.function, arguments, gate.inputs.count + 1);
}

static void replay_if(Builder *hook, const ComparedBlock *block, LLVMValueRef answer)
{
    LLVMBasicBlockRef end = begin_if(hook, LLVMBuildIsNotNull(hook->ir, answer, ""));
    call_from_hook(hook, block->replay, block->result_bytes);
    call_span_function(hook, "heddle_end_replay", LLVMVoidTypeInContext(hook->context), NULL, 0);
    end_if(hook, end);
}

/* The HeddleVariableExtents. The table takes their addresses, so it must not exist while the program is planned. */
static LLVMValueRef list_variables(Builder *builder)
{
    Values fields = {0};
    for (LLVMValueRef global = LLVMGetFirstGlobal(builder->module); global; global = LLVMGetNextGlobal(global)) {
        if (LLVMIsDeclaration(global) || LLVMIsGlobalConstant(global) || LLVMIsThreadLocal(global) ||
            LLVMGetLinkage(global) == LLVMAppendingLinkage)
            continue;
        int64_t size = store_size(builder->module, LLVMGlobalGetValueType(global));
        if (size < HEDDLE_SMALLEST_ALLOCATION)
            continue;
        PUSH(builder->arena, fields, global);
        PUSH(builder->arena, fields, constant_word(builder, size));
    }
    PUSH(builder->arena, fields, LLVMConstNull(builder->pointer));
    PUSH(builder->arena, fields, constant_word(builder, 0));
    return constant_global(builder, constant_record(builder, fields));
}

void enter_compared_blocks(const ComparedBlocks *blocks)
{
    LLVMValueRef variables = NULL;
    EACH (block, blocks->list) {
        SCOPED_ARENA *arena = arena_new();
        Builder *host = builder_for(arena, LLVMGetBasicBlockParent(block.preheader));
        build_before(host, LLVMGetBasicBlockTerminator(block.preheader));
        Builder *hook =
            call_new_hook(host, &block, block.describe, store_counters(host, block.outer_counters, (Values){0}));
        variables = variables ? variables : list_variables(hook);
        LLVMValueRef arguments[] = {block.descriptor, LLVMGetLastParam(hook->function), variables};
        LLVMValueRef answer = call_span_function(hook, "heddle_enter_block", hook->word, arguments, COUNT(arguments));
        LLVMBasicBlockRef end = begin_if(hook, LLVMBuildIsNotNull(hook->ir, answer, ""));
        call_from_hook(hook, block.describe, 0);
        replay_if(hook, &block, call_span_function(hook, "heddle_needs_survey", hook->word, NULL, 0));
        end_if(hook, end);
        LLVMBuildRetVoid(hook->ir);
    }
}

/* A scalar that leaves a block, and the value that is read back after the comparison. */
typedef struct {
    LLVMValueRef phi, store, corrected;
} Correction;

typedef LIST(Correction) Corrections;

static void leave_by(const ComparedBlocks *blocks, const ComparedBlock *block, LLVMBasicBlockRef exit,
                     Corrections *corrections)
{
    Arena *arena = blocks->program->arena;
    Builder *host = builder_for(arena, LLVMGetBasicBlockParent(exit));
    Values phis = {0}, scalars = {0};
    Strings keys = {0};
    LLVMValueRef first = LLVMGetFirstInstruction(exit);
    for (; LLVMIsAPHINode(first); first = LLVMGetNextInstruction(first)) {
        LLVMValueRef scalar =
            describe_scalar(host, pointer_name(arena, blocks->program, first), LLVMTypeOf(first), &keys);
        if (scalar) {
            PUSH(arena, phis, first);
            PUSH(arena, scalars, scalar);
        }
    }
    build_before(host, LLVMIsALandingPadInst(first) ? LLVMGetNextInstruction(first) : first);
    LLVMValueRef values = build_record(host, (int64_t)phis.count * HEDDLE_SCALAR_BYTES);
    int known = corrections->count;
    for (int i = 0; i < phis.count; i++)
        PUSH(arena, *corrections,
             (Correction){phis.items[i], store_at(host, values, (int64_t)i * HEDDLE_SCALAR_BYTES, phis.items[i])});
    Builder *hook = call_new_hook(host, block, block->replay, values);
    for (int i = 0; i < phis.count; i++)
        corrections->items[known + i].corrected =
            load_at(host, LLVMTypeOf(phis.items[i]), values, (int64_t)i * HEDDLE_SCALAR_BYTES);
    LLVMValueRef arguments[] = {pointer_table(hook, scalars), constant_word(hook, scalars.count),
                                LLVMGetLastParam(hook->function)};
    replay_if(hook, block, call_span_function(hook, "heddle_leave_block", hook->word, arguments, COUNT(arguments)));
    LLVMBuildRetVoid(hook->ir);
}

/* One block's scalars are another's inputs, so they are replaced only when all calls are in place. */
void leave_compared_blocks(const ComparedBlocks *blocks)
{
    Corrections corrections = {0};
    EACH (block, blocks->list)
        EACH (exit, block.exits)
            leave_by(blocks, &block, exit, &corrections);
    EACH (correction, corrections) {
        LLVMReplaceAllUsesWith(correction.phi, correction.corrected);
        LLVMSetOperand(correction.store, 0, correction.phi);
    }
}
