#include "transform/lower.h"

/* Removes what the error paths do not depend on. A branch that they do not depend on leads straight to its join. */
static void keep_slice(Nest *nest, Builder *builder, BridgeMapping *mapping, const Block *block)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block->ir);
    if (block->is_excluded)
        redirect(builder, mapped_block(mapping, block->ir), NULL);
    else if (LLVMGetNumSuccessors(end) > 1 && !map_get(&nest->error_slice, end))
        redirect(builder, mapped_block(mapping, block->ir),
                 block->join ? mapped_block(mapping, block->join->ir) : NULL);
}

static void erase(LLVMValueRef instruction)
{
    if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
    LLVMInstructionEraseFromParent(instruction);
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
    LLVMBasicBlockRef entry = current_block(builder), failed = begin_block(builder, "failed");
    LLVMBuildRet(builder->ir, constant_truth(builder, false));
    EACH (exit, nest->error_exits)
        bridge_map(mapping, LLVMBasicBlockAsValue(exit.to), LLVMBasicBlockAsValue(failed));
    BasicBlocks blocks = {0};
    EACH (block, nest->blocks)
        PUSH(arena, blocks, block->ir);
    bridge_clone_blocks(mapping, blocks.items, blocks.count, builder->function);
    bridge_strip_locations(builder->function);
    build_in(builder, entry);
    LLVMBuildBr(builder->ir, mapped_block(mapping, nest->entry->ir));

    Values unwanted = {0};
    EACH (block, nest->blocks)
        EACH_INSTRUCTION (instruction, block->ir) {
            bool is_fixed =
                block == nest->entry && opcode(instruction) != LLVMLoad && opcode(instruction) != LLVMAlloca;
            if (!is_fixed && !LLVMIsATerminatorInst(instruction) && !map_get(&nest->error_slice, instruction))
                PUSH(arena, unwanted, bridge_mapped(mapping, instruction));
        }
    EACH (instruction, unwanted)
        erase(instruction);
    EACH (block, nest->blocks)
        if (block->loop)
            keep_slice(nest, builder, mapping, block);
    bridge_tidy_blocks(builder->function);
    return builder->function;
}
