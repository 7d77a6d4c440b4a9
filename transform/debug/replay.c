/* The copy of a block that finds which iteration writes an element, and the counters that name an iteration. */
#include "analysis/effects.h"
#include "analysis/names.h"
#include "runtime/block_abi.h"
#include "transform/announcing.h"
#include "transform/debug/blocks.h"

#include <llvm-c/DebugInfo.h>

static bool is_tested(LLVMValueRef value)
{
    EACH_USER (user, value)
        if (LLVMIsAICmpInst(user) ? block_of(user) == block_of(value) : LLVMIsACastInst(user) && is_tested(user))
            return true;
    return false;
}

static bool is_stepped(BridgeLoop *loop, LLVMValueRef phi)
{
    LLVMValueRef next = incoming_from(phi, bridge_loop_latch(loop));
    return (opcode(next) == LLVMAdd || opcode(next) == LLVMSub) && operand(next, 0) == phi &&
           LLVMIsAConstantInt(operand(next, 1));
}

/* The integer that the header tests and that goes in even steps, or failing that one that does either. */
static NamedCounter counter_of(Arena *arena, Program *program, BridgeLoop *loop)
{
    NamedCounter best = {0};
    int best_rank = 0;
    EACH_PHI (phi, bridge_loop_header(loop)) {
        bool is_word = integer_width(phi) > 1 && integer_width(phi) <= 64 && bridge_loop_is_simplified(loop);
        int rank = is_word ? (2 * is_tested(phi)) + is_stepped(loop, phi) : 0;
        const char *name = rank > best_rank ? pointer_name(arena, program, phi) : NULL;
        if (name) {
            best = (NamedCounter){phi, name};
            best_rank = rank;
        }
    }
    return best;
}

NamedCounters counters_around(Arena *arena, Program *program, BridgeLoop *loop)
{
    if (!loop)
        return (NamedCounters){0};
    NamedCounters counters = counters_around(arena, program, bridge_loop_parent(loop));
    NamedCounter own = counter_of(arena, program, loop);
    if (own.phi && counters.count < HEDDLE_MOST_COUNTERS)
        PUSH(arena, counters, own);
    return counters;
}

LLVMValueRef describe_statement(Builder *builder, LLVMMetadataRef location, NamedCounters counters,
                                NotedElement element)
{
    Position position = position_of(builder->arena, location);
    Values names = {0};
    EACH (counter, counters)
        PUSH(builder->arena, names, constant_string(builder, counter.name));
    LLVMValueRef fields[] = {constant_string(builder, position.file),
                             constant_word(builder, position.line),
                             constant_word(builder, position.column),
                             constant_word(builder, names.count),
                             pointer_table(builder, names),
                             constant_string(builder, element.array ? element.array : ""),
                             constant_word(builder, element.subscripts.count)};
    return constant_global(builder, constant_record(builder, (Values){fields, COUNT(fields)}));
}

LLVMValueRef store_counters(Builder *builder, NamedCounters counters, Values subscripts)
{
    LLVMValueRef record = build_record(builder, (counters.count + subscripts.count) * (int64_t)sizeof(int64_t));
    for (int i = 0; i < counters.count; i++)
        store_at(builder, record, i * (int64_t)sizeof(int64_t),
                 LLVMBuildSExt(builder->ir, counters.items[i].phi, builder->word, ""));
    for (int i = 0; i < subscripts.count; i++)
        store_at(builder, record, (counters.count + i) * (int64_t)sizeof(int64_t), subscripts.items[i]);
    return record;
}

bool can_run_twice(const Nest *nest)
{
    EACH_BLOCK (block, nest->extract->function)
        EACH_INSTRUCTION (instruction, block) {
            Effects effects = effects_of_instruction(nest->program, instruction);
            if ((effects.hazard || effects.allocates != effects.frees || effects.may_throw) &&
                opcode(LLVMGetBasicBlockTerminator(block)) != LLVMUnreachable)
                return false;
        }
    return true;
}

LLVMValueRef build_replay(Nest *nest)
{
    Arena *arena = nest->arena;
    BridgeMapping *mapping = mapping_new(arena);
    Builder *builder = builder_for(arena, bridge_clone_function(mapping, nest->extract->function));
    EACH (access, nest->accesses) {
        bool is_bulk = LLVMIsAMemIntrinsic(access->instruction) && access->writes;
        if (opcode(access->instruction) != LLVMStore && !is_bulk)
            continue;
        NamedCounters counters =
            counters_around(arena, nest->program, access->block->loop ? access->block->loop->natural : NULL);
        for (int i = 0; i < counters.count; i++)
            counters.items[i].phi = bridge_mapped(mapping, counters.items[i].phi);
        LLVMValueRef store = bridge_mapped(mapping, access->instruction);
        NotedElement element = noted_element(arena, store);
        build_before(builder, store);
        LLVMValueRef size = is_bulk ? LLVMBuildZExt(builder->ir, operand(store, 2), builder->word, "")
                                    : constant_word(builder, store_size(builder->module, accessed_type(store)));
        LLVMValueRef arguments[] = {
            describe_statement(builder, access->block->loop ? LLVMInstructionGetDebugLoc(access->instruction) : NULL,
                               counters, element),
            operand(store, access->operand), size, store_counters(builder, counters, element.subscripts)};
        call_span_function(builder, "heddle_replay_store", LLVMVoidTypeInContext(builder->context), arguments,
                           COUNT(arguments));
    }
    bridge_strip_locations(builder->function);
    add_attribute(builder->function, LLVMAttributeFunctionIndex, "optsize");
    add_attribute(builder->function, LLVMAttributeFunctionIndex, "noinline");
    return builder->function;
}
