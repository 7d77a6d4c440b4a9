/* Changes the form of an extract so that more of it can be scheduled. */
#include "transform/builder.h"
#include "transform/extract.h"
#include "transform/tiling.h"
#include "transform/unrolling.h"

enum { SHALLOWEST_SPLIT_LOOP = 3, MOST_SPLITS = 3 };

static int depth_in(BridgeLoop *loop)
{
    return loop ? 1 + depth_in(bridge_loop_parent(loop)) : 0;
}

static bool has_arithmetic_after(LLVMValueRef instruction)
{
    while ((instruction = LLVMGetNextInstruction(instruction)))
        if (opcode(instruction) == LLVMLoad || is_floating(LLVMTypeOf(instruction)))
            return true;
    return false;
}

/* Moves all up to `last` into a new block in front. */
static void split_after(Builder *builder, LLVMValueRef last)
{
    LLVMBasicBlockRef rest = block_of(last), front = LLVMInsertBasicBlockInContext(builder->context, rest, "part");
    BasicBlocks predecessors = predecessors_of(builder->arena, rest);
    EACH (predecessor, predecessors) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(predecessor);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
            if (LLVMGetSuccessor(end, i) == rest)
                LLVMSetSuccessor(end, i, front);
    }
    build_in(builder, front);
    LLVMValueRef jump = LLVMBuildBr(builder->ir, rest);
    while (block_of(last) == rest)
        move_before(LLVMGetFirstInstruction(rest), jump);
}

static void split_stores(Arena *arena, LLVMValueRef function)
{
    BridgeFlow *flow = flow_of(arena, function);
    Values stores = {0};
    EACH_BLOCK (block, function) {
        BridgeLoop *loop = bridge_loop_of(flow, block);
        int before = stores.count;
        if (depth_in(loop) < SHALLOWEST_SPLIT_LOOP || blocks_in(loop).count != 2 || block == bridge_loop_header(loop))
            continue;
        EACH_INSTRUCTION (instruction, block)
            if (opcode(instruction) == LLVMStore && has_arithmetic_after(instruction))
                PUSH(arena, stores, instruction);
        stores.count = stores.count - before > MOST_SPLITS ? before : stores.count;
    }
    Builder *builder = builder_for(arena, function);
    EACH (store, stores)
        split_after(builder, store);
}

void reshape_extract(Arena *arena, const Canonicalizer *canonicalizer, Extract *extract)
{
    /* The lists of respelt loads would lack the copies. */
    if (!extract->unchanging.count && !extract->speculated.count && unroll_period(arena, extract->function))
        simplify_extract(canonicalizer, extract->function);
    split_stores(arena, extract->function);
}
