#include "transform/watch/internal.h"

#include "analysis/effects.h"

#include <llvm-c/DebugInfo.h>

enum { LONGEST_STATEMENT = 256, LONGEST_UPDATE = 8 };

/* The value of the `?:`, `&&` or `||` that `branch` decides, or NULL. */
static LLVMValueRef chosen_by(const Body *body, LLVMValueRef branch)
{
    LLVMBasicBlockRef join = block_of(branch);
    for (int i = 0; i < LONGEST_STATEMENT && (join = LLVMGetNextBasicBlock(join)); i++)
        if (bridge_immediate_dominator(body->flow, join) == block_of(branch) &&
            LLVMIsAPHINode(LLVMGetFirstInstruction(join)))
            return LLVMGetFirstInstruction(join);
    return NULL;
}

static LLVMValueRef next_store_of_value(LLVMValueRef store)
{
    LLVMValueRef next = LLVMGetNextInstruction(store);
    while (next && opcode(next) != LLVMStore)
        next = LLVMGetNextInstruction(next);
    LLVMMetadataRef here = LLVMInstructionGetDebugLoc(store), there = next ? LLVMInstructionGetDebugLoc(next) : NULL;
    if (!here || !there || operand(next, 0) != operand(store, 0))
        return NULL;
    /* In `a = b = 0`, the later store stands further left. */
    bool is_chained = LLVMDILocationGetLine(there) == LLVMDILocationGetLine(here) &&
                      LLVMDILocationGetColumn(there) < LLVMDILocationGetColumn(here);
    return is_chained ? next : NULL;
}

LLVMValueRef store_fed_by(const Body *body, LLVMValueRef access)
{
    if (opcode(access) == LLVMStore)
        return next_store_of_value(access);
    Values reached = {0};
    LLVMValueRef first = NULL;
    PUSH(body->arena, reached, access);
    for (int i = 0; i < reached.count && i < LONGEST_STATEMENT && !first; i++)
        EACH_USER (user, reached.items[i]) {
            LLVMValueRef next = opcode(user) == LLVMBr ? chosen_by(body, user) : user;
            if (opcode(user) == LLVMStore)
                first = user;
            else if (next && !is_among(&reached, next))
                PUSH(body->arena, reached, next);
        }
    return first;
}

static HeddleUpdate operation_of(LLVMValueRef value, int index)
{
    switch (opcode(value)) {
    case LLVMAdd:
    case LLVMFAdd:
        return HEDDLE_SUM_UPDATE;
    case LLVMSub:
    case LLVMFSub:
        return index == 0 ? HEDDLE_SUM_UPDATE : HEDDLE_MIXED_UPDATE;
    case LLVMMul:
    case LLVMFMul:
        return HEDDLE_PRODUCT_UPDATE;
    case LLVMFDiv:
        return index == 0 ? HEDDLE_PRODUCT_UPDATE : HEDDLE_MIXED_UPDATE;
    case LLVMAnd:
        return HEDDLE_AND_UPDATE;
    case LLVMOr:
        return HEDDLE_OR_UPDATE;
    case LLVMXor:
        return HEDDLE_XOR_UPDATE;
    default:
        if (calls_intrinsic(value, "llvm.fmuladd."))
            return index == 2 ? HEDDLE_SUM_UPDATE : HEDDLE_MIXED_UPDATE;
        if (calls_intrinsic(value, "llvm.minnum."))
            return HEDDLE_MIN_UPDATE;
        return calls_intrinsic(value, "llvm.maxnum.") ? HEDDLE_MAX_UPDATE : HEDDLE_NO_UPDATE;
    }
}

static LLVMValueRef before_casts(LLVMValueRef value)
{
    for (int i = 0; i < LONGEST_UPDATE && LLVMIsACastInst(value); i++)
        value = operand(value, 0);
    return value;
}

static bool is_value_of(LLVMValueRef value, LLVMValueRef variable)
{
    value = before_casts(value);
    return opcode(value) == LLVMLoad && operand(value, 0) == variable;
}

/* The ways from the variable's old value to `value`: their number, and what the last one does. */
typedef struct {
    int count;
    HeddleUpdate update;
} Ways;

// NOLINTNEXTLINE(misc-no-recursion): at most LONGEST_UPDATE deep
static Ways ways_to(LLVMValueRef value, LLVMValueRef variable, int depth)
{
    Ways ways = {0};
    value = before_casts(value);
    if (!LLVMIsAInstruction(value) || opcode(value) == LLVMLoad || depth == LONGEST_UPDATE)
        return ways;
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        HeddleUpdate own = operation_of(value, i);
        Ways inner =
            is_value_of(operand(value, i), variable) ? (Ways){1, own} : ways_to(operand(value, i), variable, depth + 1);
        if (inner.count)
            ways = (Ways){ways.count + inner.count, !own || !inner.update ? HEDDLE_NO_UPDATE
                                                    : own == inner.update ? own
                                                                          : HEDDLE_MIXED_UPDATE};
    }
    return ways;
}

/* Whether `value` is picked, or else `store` is reached, by ordering the variable and something else. */
static bool is_chosen_by_order(const Body *body, LLVMValueRef store, LLVMValueRef value)
{
    LLVMValueRef test = opcode(value) == LLVMSelect ? operand(value, 0) : NULL;
    LLVMBasicBlockRef above = bridge_immediate_dominator(body->flow, block_of(LLVMIsAPHINode(value) ? value : store));
    if (!test && above && is_conditional_branch(LLVMGetBasicBlockTerminator(above)) &&
        (LLVMIsAPHINode(value) || predecessors_of(body->arena, block_of(store)).count == 1))
        test = LLVMGetCondition(LLVMGetBasicBlockTerminator(above));
    return test && LLVMIsACmpInst(test) &&
           (is_value_of(operand(test, 0), operand(store, 1)) || is_value_of(operand(test, 1), operand(store, 1)));
}

HeddleUpdate update_of(const Body *body, LLVMValueRef store)
{
    LLVMValueRef value = before_casts(operand(store, 0));
    Ways ways = ways_to(value, operand(store, 1), 0);
    if (ways.count == 1 && ways.update)
        return ways.update;
    return is_chosen_by_order(body, store, value) ? HEDDLE_CHOICE_UPDATE : HEDDLE_NO_UPDATE;
}

/* Clang combines as `original OP copy`, and as `original > copy ? original : copy`. */
static HeddleUpdate combination_by(LLVMValueRef user)
{
    if (opcode(user) == LLVMFCmp)
        return LLVMGetFCmpPredicate(user) == LLVMRealOGT   ? HEDDLE_MAX_UPDATE
               : LLVMGetFCmpPredicate(user) == LLVMRealOLT ? HEDDLE_MIN_UPDATE
                                                           : HEDDLE_NO_UPDATE;
    if (opcode(user) != LLVMICmp)
        return operation_of(user, 0);
    LLVMIntPredicate order = LLVMGetICmpPredicate(user);
    return order == LLVMIntSGT || order == LLVMIntUGT   ? HEDDLE_MAX_UPDATE
           : order == LLVMIntSLT || order == LLVMIntULT ? HEDDLE_MIN_UPDATE
                                                        : HEDDLE_NO_UPDATE;
}

/* Whether the block is among the cases of a switch on the result of `__kmpc_reduce`. */
static bool is_in_combination(const Body *body, LLVMBasicBlockRef block)
{
    for (LLVMBasicBlockRef above; (above = bridge_immediate_dominator(body->flow, block)); block = above) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(above);
        LLVMValueRef callee = opcode(end) == LLVMSwitch ? callee_of(operand(end, 0)) : NULL;
        if (callee && is_word_of(" __kmpc_reduce __kmpc_reduce_nowait ", symbol_name(callee)))
            return block != LLVMGetSwitchDefaultDest(end);
    }
    return false;
}

HeddleUpdate reduction_of_copy(const Body *body, LLVMValueRef copy)
{
    EACH_USER (load, copy)
        if (opcode(load) == LLVMLoad && is_in_combination(body, block_of(load)))
            EACH_USER (user, load)
                if (combination_by(user))
                    return combination_by(user);
    return HEDDLE_NO_UPDATE;
}
