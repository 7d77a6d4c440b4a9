/* For `collapse`, Clang counts through all iterations in one loop, and gets the source's counters as the quotient and
 * the remainder of a division. Such subscripts are not affine, so the loops are taken apart again. */
#include "transform/worksharing/draft.h"

#include <llvm-c/DebugInfo.h>

/* A loop from 0 whose counter serves only as `counter / length` and the remainder of that. */
typedef struct {
    BridgeFlow *flow;
    BridgeLoop *loop;
    LLVMValueRef dispatch, counter, test, increment, quotient, remainder, length;
} Merged;

static bool is_remainder(const Merged *merged, LLVMValueRef value)
{
    if (opcode(value) == LLVMURem)
        return operand(value, 0) == merged->counter && operand(value, 1) == merged->length;
    LLVMValueRef product = opcode(value) == LLVMSub && operand(value, 0) == merged->counter ? operand(value, 1) : NULL;
    return product && opcode(product) == LLVMMul && operand(product, 0) == merged->quotient &&
           operand(product, 1) == merged->length;
}

static bool read_uses(Merged *merged)
{
    EACH_USER (user, merged->counter)
        if ((opcode(user) == LLVMSDiv || opcode(user) == LLVMUDiv) && operand(user, 0) == merged->counter) {
            merged->quotient = user;
            merged->length = operand(user, 1);
        }
    EACH_USER (user, merged->counter)
        if (merged->quotient && !merged->remainder && is_remainder(merged, user))
            merged->remainder = user;
        else if (user != merged->test && user != merged->increment && user != merged->quotient)
            return false;
    return merged->quotient != NULL;
}

static bool read_form(Merged *merged)
{
    LLVMBasicBlockRef header = bridge_loop_header(merged->loop);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(header);
    merged->test = is_conditional_branch(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    merged->counter = merged->test ? LLVMIsAPHINode(operand(merged->test, 0)) : NULL;
    if (!merged->counter || block_of(merged->counter) != header || !bridge_loop_is_simplified(merged->loop))
        return false;
    merged->increment = incoming_from(merged->counter, bridge_loop_latch(merged->loop));
    LLVMValueRef first = incoming_from(merged->counter, bridge_loop_preheader(merged->loop));
    return LLVMIsAConstantInt(first) && LLVMIsNull(first) && sole_user(merged->increment) &&
           !LLVMIsAPHINode(LLVMGetFirstInstruction(LLVMGetSuccessor(branch, 0))) && read_uses(merged);
}

/* Moves the computation of a value before the dispatch; returns whether it now stands there. */
static bool hoist(const Merged *merged, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || bridge_dominates(merged->flow, block_of(value), block_of(merged->dispatch)))
        return true;
    if (LLVMIsAPHINode(value) || bridge_touches_memory(value) || !bridge_is_speculatable(value))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!hoist(merged, operand(value, i)))
            return false;
    move_before(value, merged->dispatch);
    return true;
}

/* Returns how often the outer loop runs. Unless that comes out even, the dispatch chooses the team. */
static LLVMValueRef build_outer_count(Builder *builder, const Merged *merged)
{
    LLVMBuilderRef ir = builder->ir;
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(merged->counter)), one = LLVMConstInt(LLVMTypeOf(zero), 1, false);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(merged->test);
    build_before(builder, merged->dispatch);
    LLVMValueRef all =
        LLVMBuildAdd(ir, operand(merged->test, 1), predicate == LLVMIntSLE || predicate == LLVMIntULE ? one : zero, "");
    LLVMValueRef has_rows = LLVMBuildICmp(ir, LLVMIntSGT, merged->length, zero, "");
    LLVMValueRef count = LLVMBuildSDiv(ir, all, LLVMBuildSelect(ir, has_rows, merged->length, one, ""), "");
    LLVMValueRef is_even = LLVMBuildICmp(ir, LLVMIntEQ, LLVMBuildMul(ir, count, merged->length, ""), all, "");
    LLVMValueRef holds =
        LLVMBuildAnd(ir, LLVMBuildAnd(ir, has_rows, is_even, ""), LLVMBuildICmp(ir, LLVMIntSGT, all, zero, ""), "");
    LLVMSetCondition(merged->dispatch, LLVMBuildAnd(ir, LLVMGetCondition(merged->dispatch), holds, ""));
    return count;
}

/* The line where the inner counter gets its value. Nothing is left at the column of the loop's keyword. */
static LLVMMetadataRef inner_location(Builder *builder, const Merged *merged)
{
    LLVMValueRef last = merged->remainder ? merged->remainder : merged->quotient, user = last;
    EACH_USER (other, last)
        user = LLVMInstructionGetDebugLoc(other) && opcode(other) != LLVMSub ? other : user;
    if (is_division(user) && sole_user(user))
        user = sole_user(user);
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(user);
    return location ? LLVMDIBuilderCreateDebugLocation(builder->context, LLVMDILocationGetLine(location), 0,
                                                       LLVMDILocationGetScope(location),
                                                       LLVMDILocationGetInlinedAt(location))
                    : NULL;
}

/* Carries a value of the outer loop through the inner one too, whose header the builder stands in. */
static void carry_inside(Builder *builder, const Merged *merged, LLVMValueRef phi)
{
    LLVMBasicBlockRef latch = bridge_loop_latch(merged->loop);
    Values users = {0};
    EACH_USER (user, phi)
        if (block_of(user) != block_of(phi) && loop_holds(merged->flow, merged->loop, block_of(user)))
            PUSH(builder->arena, users, user);
    LLVMValueRef inner = build_phi(builder, phi, block_of(phi), incoming_from(phi, latch), latch);
    EACH (user, users)
        replace_operands(user, phi, inner);
    LLVMSetOperand(phi, LLVMGetIncomingBlock(phi, 0) != latch, inner);
}

static LLVMValueRef build_step(Builder *builder, LLVMValueRef counter)
{
    return LLVMBuildNSWAdd(builder->ir, counter, LLVMConstInt(LLVMTypeOf(counter), 1, false), "");
}

/* The loop becomes the outer one, and so keeps its assertions and position. Returns the header of the inner one. */
static LLVMBasicBlockRef take_apart(Builder *builder, const Merged *merged)
{
    LLVMBasicBlockRef header = bridge_loop_header(merged->loop), latch = bridge_loop_latch(merged->loop);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(header), back_edge = LLVMGetBasicBlockTerminator(latch);
    LLVMMetadataRef location = inner_location(builder, merged);
    LLVMValueRef count = build_outer_count(builder, merged);
    build_before(builder, branch);
    LLVMSetCondition(branch, LLVMBuildICmp(builder->ir, LLVMIntSLT, merged->counter, count, ""));

    LLVMBasicBlockRef body = LLVMGetSuccessor(branch, 0), inner = begin_block(builder, "collapsed");
    LLVMSetSuccessor(branch, 0, inner);
    EACH_PHI (phi, header)
        if (phi != merged->counter)
            carry_inside(builder, merged, phi);
    /* A carried value may be handed on as it is, to itself or to another. */
    EACH_PHI (phi, inner)
        if (LLVMIsAPHINode(operand(phi, 1)) && block_of(operand(phi, 1)) == header)
            LLVMSetOperand(phi, 1, incoming_from(operand(phi, 1), latch));
    LLVMValueRef counter = build_phi(builder, LLVMConstNull(LLVMTypeOf(count)), header, NULL, NULL);
    LLVMBasicBlockRef outer_latch = split_before(back_edge);
    LLVMBuildCondBr(builder->ir, LLVMBuildICmp(builder->ir, LLVMIntSLT, counter, merged->length, ""), body,
                    outer_latch);
    LLVMValueRef inner_edge = LLVMGetBasicBlockTerminator(latch);
    LLVMSetSuccessor(inner_edge, 0, inner);
    place_loop(inner_edge, location);
    build_before(builder, inner_edge);
    LLVMAddIncoming(counter, (LLVMValueRef[]){build_step(builder, counter)}, &latch, 1);
    build_before(builder, back_edge);
    replace_operands(merged->counter, merged->increment, build_step(builder, merged->counter));

    if (merged->remainder)
        LLVMReplaceAllUsesWith(merged->remainder, counter);
    LLVMReplaceAllUsesWith(merged->quotient, merged->counter);
    LLVMValueRef unused[] = {merged->quotient, merged->remainder, merged->increment, merged->test};
    for (int i = 0; i < COUNT(unused); i++)
        if (unused[i])
            bridge_delete_if_dead(unused[i]);
    return inner;
}

void restore_collapsed_loops(Draft *draft, LLVMValueRef dispatch)
{
    Builder *builder = builder_for(draft->arena, draft->function);
    BridgeFlow *flow = flow_of(draft->arena, draft->function);
    Merged merged = {
        flow, next_loop(draft->arena, flow, LLVMGetSuccessor(dispatch, 0), bridge_loop_of(flow, block_of(dispatch))),
        dispatch};
    while (merged.loop && read_form(&merged) && hoist(&merged, merged.length) &&
           hoist(&merged, operand(merged.test, 1))) {
        LLVMBasicBlockRef inner = take_apart(builder, &merged);
        bridge_passes_run(draft->worksharing->canonicalizer->close_loops, draft->function);
        flow = flow_of(draft->arena, draft->function);
        merged = (Merged){flow, bridge_loop_of(flow, inner), dispatch};
    }
}
