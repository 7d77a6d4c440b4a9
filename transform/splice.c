#include "transform/lower.h"

#include <llvm-c/DebugInfo.h>

static Values copy_values(Arena *arena, Values values)
{
    Values copy = {0};
    EACH (value, values)
        PUSH(arena, copy, value);
    return copy;
}

Gate gate_of(Arena *arena, const Extract *extract, LLVMValueRef function)
{
    return (Gate){function, copy_values(arena, extract->inputs)};
}

Lowered add_gate(Arena *arena, Splice *site, const Plan *plan)
{
    const Extract *extract = plan->nest->extract;
    isl_ctx_reset_error(plan->nest->program->isl);
    isl_ctx_set_max_operations(plan->nest->program->isl, 0);
    Lowered lowered = lower_plan(plan);
    Gate *gate = plan->cut ? &site->tiled : &site->plain;
    *gate = gate_of(arena, extract, lowered.gate);
    gate->role = lowered.role;
    site->tries_plain_first = plan->is_last_resort;
    if (site->preheader)
        return lowered;
    site->carried = copy_values(arena, extract->carried);
    site->preheader = bridge_loop_preheader(extract->host_loop);
    site->exiting = extract->host_exiting;
    site->exit = extract->host_exit;
    site->location = bridge_loop_location(extract->host_loop);
    BasicBlocks blocks = blocks_in(extract->host_loop);
    EACH (block, blocks)
        if (block == extract->host_exiting || !bridge_dominates(extract->host_flow, extract->host_exiting, block))
            PUSH(arena, site->last_pass, block);
    return lowered;
}

/* Gives the blocks that the copy of the last pass leaves to the values that it brings along. */
static void join_exits(Arena *arena, const Splice *site, BridgeMapping *mapping)
{
    EACH (block, site->last_pass) {
        LLVMBasicBlockRef copy = mapped_block(mapping, block);
        BasicBlocks targets = successors_of(arena, copy);
        EACH (target, targets)
            EACH_PHI (phi, target) {
                LLVMValueRef value = incoming_from(phi, block);
                if (value)
                    LLVMAddIncoming(phi, (LLVMValueRef[]){mapped_value(mapping, value)}, &copy, 1);
            }
    }
}

/* Branches on the gate's answer, and goes on building for the case that it has not launched. */
static void call_gate(Builder *builder, Gate gate, LLVMValueRef slots, LLVMBasicBlockRef launched)
{
    LLVMBasicBlockRef otherwise = new_block(builder, "unlaunched");
    Values arguments = copy_values(builder->arena, gate.inputs);
    PUSH(builder->arena, arguments, slots);
    LLVMBuildCondBr(builder->ir, build_call(builder, gate.function, arguments.items, arguments.count), launched,
                    otherwise);
    add_attribute(gate.function, LLVMAttributeFunctionIndex, "alwaysinline");
    build_in(builder, otherwise);
}

static LLVMValueRef load_result(Builder *builder, const Splice *site, LLVMValueRef slots, int number)
{
    return load_at(builder, LLVMTypeOf(site->carried.items[number]), slots, (int64_t)number * RESULT_SLOT_BYTES);
}

/* After a plain launch only the last, incomplete pass is left, which gets a copy. */
static LLVMBasicBlockRef build_last_pass(Builder *builder, const Splice *site, LLVMBasicBlockRef header,
                                         LLVMValueRef slots)
{
    LLVMBasicBlockRef launched = begin_block(builder, "launched");
    BridgeMapping *mapping = mapping_new(builder->arena);
    for (int i = 0; i < site->carried.count; i++)
        bridge_map(mapping, site->carried.items[i], load_result(builder, site, slots, i));
    bridge_clone_blocks(mapping, site->last_pass.items, site->last_pass.count, builder->function);
    LLVMBuildBr(builder->ir, mapped_block(mapping, header));
    redirect(builder, mapped_block(mapping, site->exiting), site->exit);
    join_exits(builder->arena, site, mapping);
    return launched;
}

/* After tiles the original loop goes on, since they may leave whole iterations to it. */
static LLVMBasicBlockRef build_resumption(Builder *builder, const Splice *site, LLVMBasicBlockRef header,
                                          LLVMValueRef slots)
{
    LLVMBasicBlockRef resumed = begin_block(builder, "resumed");
    for (int i = 0; i < site->carried.count; i++)
        LLVMAddIncoming(site->carried.items[i], (LLVMValueRef[]){load_result(builder, site, slots, i)}, &resumed, 1);
    LLVMBuildBr(builder->ir, header);
    return resumed;
}

static const char results_mark[] = "heddle.results";

bool holds_results(LLVMValueRef variable)
{
    return LLVMIsAAllocaInst(variable) && bears_mark(variable, results_mark);
}

void splice(const Splice *site)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, LLVMGetBasicBlockParent(site->preheader));
    LLVMValueRef entry_edge = LLVMGetBasicBlockTerminator(site->preheader);
    LLVMBasicBlockRef header = LLVMGetSuccessor(entry_edge, 0);
    LLVMValueRef slots = build_record(builder, (int64_t)site->carried.count * RESULT_SLOT_BYTES);
    attach_mark(slots, results_mark);
    LLVMMetadataRef subprogram = LLVMGetSubprogram(builder->function);
    LLVMSetCurrentDebugLocation2(builder->ir,
                                 site->location || !subprogram
                                     ? site->location
                                     : LLVMDIBuilderCreateDebugLocation(builder->context, 0, 0, subprogram, NULL));
    LLVMBasicBlockRef last_pass = site->plain.function ? build_last_pass(builder, site, header, slots) : NULL;
    LLVMBasicBlockRef resumed = site->tiled.function ? build_resumption(builder, site, header, slots) : NULL;
    LLVMInstructionEraseFromParent(entry_edge);
    build_in(builder, site->preheader);
    if (site->device.function)
        call_gate(builder, site->device, slots, last_pass);
    if (last_pass && site->tries_plain_first)
        call_gate(builder, site->plain, slots, last_pass);
    if (resumed)
        call_gate(builder, site->tiled, slots, resumed);
    if (last_pass && !site->tries_plain_first && !site->has_team)
        call_gate(builder, site->plain, slots, last_pass);
    LLVMBasicBlockRef unlaunched = current_block(builder);
    LLVMBuildBr(builder->ir, header);
    EACH (phi, site->carried)
        LLVMAddIncoming(phi, (LLVMValueRef[]){incoming_from(phi, site->preheader)}, &unlaunched, 1);
    bridge_remove_predecessor(header, site->preheader);
}
