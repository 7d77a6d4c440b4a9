#include "transform/inspector.h"

#include "transform/lower.h"

void copy_blocks(Nest *nest, Builder *builder, BridgeMapping *mapping)
{
    LLVMBasicBlockRef entry = current_block(builder), failed = begin_block(builder, "failed");
    LLVMBuildRet(builder->ir, LLVMConstNull(LLVMGetReturnType(LLVMGlobalGetValueType(builder->function))));
    EACH (exit, nest->error_exits)
        bridge_map(mapping, LLVMBasicBlockAsValue(exit.to), LLVMBasicBlockAsValue(failed));
    BasicBlocks blocks = {0};
    EACH (block, nest->blocks)
        PUSH(nest->arena, blocks, block->ir);
    bridge_clone_blocks(mapping, blocks.items, blocks.count, builder->function);
    bridge_strip_locations(builder->function);
    build_in(builder, entry);
    LLVMBuildBr(builder->ir, mapped_block(mapping, nest->entry->ir));
}

static void erase(LLVMValueRef instruction)
{
    if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
    LLVMInstructionEraseFromParent(instruction);
}

/* A branch that is not kept leads straight to its join. */
void keep_slice(Nest *nest, Builder *builder, BridgeMapping *mapping, const Map *kept)
{
    Values unwanted = {0};
    EACH (block, nest->blocks)
        EACH_INSTRUCTION (instruction, block->ir)
            if (!LLVMIsATerminatorInst(instruction) && !map_get(kept, instruction))
                PUSH(nest->arena, unwanted, bridge_mapped(mapping, instruction));
    EACH (instruction, unwanted)
        erase(instruction);
    EACH (block, nest->blocks) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block->ir);
        if (block->loop && block->is_excluded)
            redirect(builder, mapped_block(mapping, block->ir), NULL);
        else if (block->loop && LLVMGetNumSuccessors(end) > 1 && !map_get(kept, end))
            redirect(builder, mapped_block(mapping, block->ir),
                     block->join ? mapped_block(mapping, block->join->ir) : NULL);
    }
}

LLVMValueRef build_inspector(Nest *nest)
{
    Arena *arena = nest->arena;
    const Extract *extract = nest->extract;
    const char *name = arena_format(arena, "%s.inspect", symbol_name(extract->function));
    Builder *builder = begin_function(arena, extract->host, name, LLVMGlobalGetValueType(extract->function));
    BridgeMapping *mapping = mapping_new(arena);
    for (unsigned i = 0; i < LLVMCountParams(extract->function); i++)
        bridge_map(mapping, LLVMGetParam(extract->function, i), LLVMGetParam(builder->function, i));
    copy_blocks(nest, builder, mapping);
    Map kept = {0};
    EACH (block, nest->blocks)
        EACH_INSTRUCTION (instruction, block->ir) {
            bool is_fixed =
                block == nest->entry && opcode(instruction) != LLVMLoad && opcode(instruction) != LLVMAlloca;
            if (is_fixed || map_get(&nest->error_slice, instruction))
                map_mark(arena, &kept, instruction);
        }
    keep_slice(nest, builder, mapping, &kept);
    bridge_tidy_blocks(builder->function);
    return builder->function;
}
