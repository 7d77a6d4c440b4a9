#include "transform/unrolling.h"

#include "transform/builder.h"
#include "transform/extract.h"

enum { LONGEST_PERIOD = 3 };

/* The number of iterations after which some pointers of the header are back in their places, or 0. */
static int period_of_rotation(BridgeLoop *loop)
{
    LLVMBasicBlockRef header = bridge_loop_header(loop), latch = bridge_loop_latch(loop);
    EACH_PHI (phi, header) {
        LLVMValueRef other = incoming_from(phi, latch);
        for (int period = 2; period <= LONGEST_PERIOD && is_pointer(phi) && other != phi && LLVMIsAPHINode(other) &&
                             block_of(other) == header;
             period++)
            if ((other = incoming_from(other, latch)) == phi)
                return period;
    }
    return 0;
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

/* What a copy of the loop's body leaves for a phi of the header; without a copy, its first value. */
static LLVMValueRef value_after(BridgeLoop *loop, BridgeMapping *copy, LLVMValueRef phi)
{
    return copy ? mapped_value(copy, incoming_from(phi, bridge_loop_latch(loop)))
                : incoming_from(phi, bridge_loop_preheader(loop));
}

/* Appends a copy of the loop's blocks, whose header goes straight on with the values that `earlier` leaves. */
static BridgeMapping *copy_step(Builder *builder, BridgeLoop *loop, BridgeMapping *earlier)
{
    LLVMBasicBlockRef header = bridge_loop_header(loop);
    BridgeMapping *copy = mapping_new(builder->arena);
    BasicBlocks blocks = blocks_in(loop);
    EACH_PHI (phi, header)
        bridge_map(copy, phi, value_after(loop, earlier, phi));
    bridge_clone_blocks(copy, blocks.items, blocks.count, builder->function);
    header = mapped_block(copy, header);
    redirect(builder, header, LLVMGetSuccessor(LLVMGetBasicBlockTerminator(header), 0));
    return copy;
}

/* The header asks whether a whole period of iterations is due. */
bool unroll_period(Arena *arena, LLVMValueRef function)
{
    BridgeFlow *flow = flow_of(arena, function);
    BridgeLoop *loop = loop_of_extract(flow, function);
    int64_t step;
    int period = loop ? period_of_rotation(loop) : 0;
    LLVMValueRef test = period && !has_other_exits(arena, flow, loop) ? plain_exit_test(flow, loop, &step) : NULL;
    if (!test)
        return false;
    LLVMBasicBlockRef header = bridge_loop_header(loop), latch = bridge_loop_latch(loop);
    Builder *builder = builder_for(arena, function);
    BridgeMapping *steps[LONGEST_PERIOD] = {mapping_new(arena)};
    for (int i = 1; i < period; i++)
        steps[i] = copy_step(builder, loop, steps[i - 1]);
    for (int i = 1; i < period; i++)
        LLVMSetSuccessor(LLVMGetBasicBlockTerminator(mapped_block(steps[i], latch)), 0,
                         i + 1 < period ? mapped_block(steps[i + 1], header) : header);
    LLVMBasicBlockRef last = mapped_block(steps[period - 1], latch);
    EACH_PHI (phi, header)
        LLVMAddIncoming(phi, (LLVMValueRef[]){value_after(loop, steps[period - 1], phi)}, &last, 1);
    build_before(builder, test);
    LLVMValueRef lead =
        LLVMConstInt(LLVMTypeOf(operand(test, 0)), (unsigned long long)step * (unsigned)(period - 1), true);
    LLVMSetOperand(test, 0, LLVMBuildNSWAdd(builder->ir, operand(test, 0), lead, ""));
    redirect(builder, latch, mapped_block(steps[1], header));
    return true;
}

int64_t plain_trips(Arena *arena, BridgeFlow *flow, BridgeLoop *loop)
{
    int64_t step, first, bound;
    LLVMValueRef test = bridge_loop_is_simplified(loop) && !has_other_exits(arena, flow, loop)
                            ? plain_exit_test(flow, loop, &step)
                            : NULL;
    if (!test || step != 1 || !is_integer_constant(value_after(loop, NULL, operand(test, 0)), &first) ||
        !is_integer_constant(operand(test, 1), &bound) || first < INT32_MIN || bound > INT32_MAX || bound < first)
        return 0;
    return bound - first + (LLVMGetICmpPredicate(test) == LLVMIntSLE);
}

void unroll_fully(Builder *builder, BridgeLoop *loop, int64_t trips)
{
    LLVMBasicBlockRef header = bridge_loop_header(loop), preheader = bridge_loop_preheader(loop);
    BridgeMapping **steps = NEW_ARRAY(builder->arena, BridgeMapping *, trips);
    for (int64_t i = 0; i < trips; i++)
        steps[i] = copy_step(builder, loop, i ? steps[i - 1] : NULL);
    LLVMBasicBlockRef last = preheader, latch = bridge_loop_latch(loop);
    Values finals = {0};
    EACH_PHI (phi, header)
        PUSH(builder->arena, finals, value_after(loop, steps[trips - 1], phi));
    for (int64_t i = 0; i < trips; i++) {
        LLVMSetSuccessor(LLVMGetBasicBlockTerminator(last), 0, mapped_block(steps[i], header));
        last = mapped_block(steps[i], latch);
    }
    redirect(builder, last, header);
    EACH (value, finals) {
        LLVMReplaceAllUsesWith(LLVMGetFirstInstruction(header), value);
        LLVMInstructionEraseFromParent(LLVMGetFirstInstruction(header));
    }
    redirect(builder, header, LLVMGetSuccessor(LLVMGetBasicBlockTerminator(header), 1));
}
