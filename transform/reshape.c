/* Changes the form of an extract so that more of it can be scheduled. */
#include "transform/builder.h"
#include "transform/extract.h"
#include "transform/tiling.h"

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

/* Whether two pointers of the header change places in each iteration. */
static bool swaps_pointers(BridgeLoop *loop)
{
    LLVMBasicBlockRef header = bridge_loop_header(loop), latch = bridge_loop_latch(loop);
    EACH_PHI (phi, header) {
        LLVMValueRef other = incoming_from(phi, latch);
        if (is_pointer(phi) && other != phi && LLVMIsAPHINode(other) && block_of(other) == header &&
            incoming_from(other, latch) == phi)
            return true;
    }
    return false;
}

/* The test `counter < bound` or the like, if the header is no more than that and the counter steps towards a fixed
 * bound without wrapping around. Stores the step. */
static LLVMValueRef plain_exit_test(BridgeFlow *flow, BridgeLoop *loop, int64_t *step)
{
    LLVMBasicBlockRef header = bridge_loop_header(loop);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(header);
    LLVMValueRef test = is_conditional_branch(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    if (!test || block_of(test) != header || LLVMGetNextUse(LLVMGetFirstUse(test)) ||
        loop_holds(flow, loop, LLVMGetSuccessor(branch, 1)) || !LLVMIsAPHINode(operand(test, 0)) ||
        block_of(operand(test, 0)) != header ||
        LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(bridge_loop_latch(loop))) != 1)
        return NULL;
    LLVMValueRef next = incoming_from(operand(test, 0), bridge_loop_latch(loop)), bound = operand(test, 1);
    if (opcode(next) != LLVMAdd || !LLVMGetNSW(next) || operand(next, 0) != operand(test, 0) ||
        !is_integer_constant(operand(next, 1), step) ||
        (LLVMIsAInstruction(bound) && block_of(bound) == header && opcode(bound) != LLVMLoad))
        return NULL;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    bool is_towards = *step > 0 ? predicate == LLVMIntSLT || predicate == LLVMIntSLE
                                : predicate == LLVMIntSGT || predicate == LLVMIntSGE;
    return is_towards && *step ? test : NULL;
}

static bool has_other_exits(Arena *arena, BridgeFlow *flow, BridgeLoop *loop)
{
    BasicBlocks blocks = blocks_in(loop);
    EACH (block, blocks) {
        BasicBlocks successors = successors_of(arena, block);
        EACH (successor, successors)
            if (block != blocks.items[0] && !loop_holds(flow, loop, successor))
                return true;
    }
    return false;
}

/* The header asks whether two more iterations are due. An odd last one is left to the original loop. */
static bool double_steps(Arena *arena, LLVMValueRef function)
{
    BridgeFlow *flow = flow_of(arena, function);
    BridgeLoop *loop = loop_of_extract(flow, function);
    int64_t step;
    LLVMValueRef test =
        loop && swaps_pointers(loop) && !has_other_exits(arena, flow, loop) ? plain_exit_test(flow, loop, &step) : NULL;
    if (!test)
        return false;
    LLVMBasicBlockRef header = bridge_loop_header(loop), latch = bridge_loop_latch(loop);
    Builder *builder = builder_for(arena, function);
    BridgeMapping *second = mapping_new(arena);
    BasicBlocks blocks = blocks_in(loop);
    EACH_PHI (phi, header)
        bridge_map(second, phi, incoming_from(phi, latch));
    bridge_clone_blocks(second, blocks.items, blocks.count, function);
    LLVMBasicBlockRef middle = mapped_block(second, header), last = mapped_block(second, latch);
    redirect(builder, middle, LLVMGetSuccessor(LLVMGetBasicBlockTerminator(middle), 0));
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(last), 0, header);
    Values nexts = {0};
    EACH_PHI (phi, header) {
        LLVMValueRef next = incoming_from(phi, latch);
        PUSH(arena, nexts, bridge_mapped(second, next) ? bridge_mapped(second, next) : next);
    }
    LLVMValueRef *next = nexts.items;
    EACH_PHI (phi, header)
        LLVMAddIncoming(phi, next++, &last, 1);
    build_before(builder, test);
    LLVMSetOperand(test, 0,
                   LLVMBuildNSWAdd(builder->ir, operand(test, 0),
                                   LLVMConstInt(LLVMTypeOf(operand(test, 0)), (unsigned long long)step, true), ""));
    redirect(builder, latch, middle);
    return true;
}

void reshape_extract(Arena *arena, const Canonicalizer *canonicalizer, Extract *extract)
{
    /* The lists of respelt loads would lack the copies. */
    if (!extract->unchanging.count && !extract->speculated.count && double_steps(arena, extract->function))
        simplify_extract(canonicalizer, extract->function);
    split_stores(arena, extract->function);
}
