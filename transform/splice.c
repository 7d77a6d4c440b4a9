#include "transform/lower.h"

#include <llvm-c/DebugInfo.h>

static Values copy_values(Arena *arena, Values values)
{
    Values copy = {0};
    EACH (value, values)
        PUSH(arena, copy, value);
    return copy;
}

Splice prepare_splice(Arena *arena, const Extract *extract, LLVMValueRef gate)
{
    Splice site = {gate,
                   copy_values(arena, extract->inputs),
                   copy_values(arena, extract->carried),
                   bridge_loop_preheader(extract->host_loop),
                   extract->host_exiting,
                   extract->host_exit,
                   {0},
                   bridge_loop_location(extract->host_loop)};
    BasicBlocks blocks = blocks_in(extract->host_loop);
    EACH (block, blocks)
        if (block == extract->host_exiting || !bridge_dominates(extract->host_flow, extract->host_exiting, block))
            PUSH(arena, site.last_pass, block);
    return site;
}

/* Gives the blocks that the copy of the last pass leaves to the values that it brings along. */
static void join_exits(Arena *arena, const Splice *site, BridgeMapping *mapping)
{
    EACH (block, site->last_pass) {
        LLVMBasicBlockRef copy = mapped_block(mapping, block);
        BasicBlocks targets = successors_of(arena, copy);
        EACH (target, targets)
            EACH_PHI (phi, target) {
                LLVMValueRef value = incoming_from(phi, block), own = value ? bridge_mapped(mapping, value) : NULL;
                if (value)
                    LLVMAddIncoming(phi, own ? &own : &value, &copy, 1);
            }
    }
}

void splice(const Splice *site)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, LLVMGetBasicBlockParent(site->preheader));
    LLVMValueRef entry_edge = LLVMGetBasicBlockTerminator(site->preheader);
    LLVMBasicBlockRef header = LLVMGetSuccessor(entry_edge, 0);
    LLVMValueRef slots = build_record(builder, (int64_t)site->carried.count * RESULT_SLOT_BYTES);
    LLVMMetadataRef subprogram = LLVMGetSubprogram(builder->function);
    LLVMSetCurrentDebugLocation2(builder->ir,
                                 site->location || !subprogram
                                     ? site->location
                                     : LLVMDIBuilderCreateDebugLocation(builder->context, 0, 0, subprogram, NULL));

    LLVMBasicBlockRef launched = begin_block(builder, "launched");
    BridgeMapping *mapping = mapping_new(arena);
    for (int i = 0; i < site->carried.count; i++)
        bridge_map(mapping, site->carried.items[i],
                   load_at(builder, LLVMTypeOf(site->carried.items[i]), slots, (int64_t)i * RESULT_SLOT_BYTES));
    bridge_clone_blocks(mapping, site->last_pass.items, site->last_pass.count, builder->function);
    LLVMBuildBr(builder->ir, mapped_block(mapping, header));
    redirect(builder, mapped_block(mapping, site->exiting), site->exit);
    join_exits(arena, site, mapping);

    LLVMInstructionEraseFromParent(entry_edge);
    build_in(builder, site->preheader);
    Values arguments = copy_values(arena, site->inputs);
    PUSH(arena, arguments, slots);
    LLVMValueRef has_run = build_call(builder, site->gate, arguments.items, arguments.count);
    LLVMBuildCondBr(builder->ir, has_run, launched, header);
    add_attribute(site->gate, LLVMAttributeFunctionIndex, "alwaysinline");
}
