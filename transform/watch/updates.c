#include "transform/watch/internal.h"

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
        return index == 0 ? HEDDLE_SUM_UPDATE : HEDDLE_NO_UPDATE;
    case LLVMMul:
    case LLVMFMul:
        return HEDDLE_PRODUCT_UPDATE;
    case LLVMAnd:
        return HEDDLE_AND_UPDATE;
    case LLVMOr:
        return HEDDLE_OR_UPDATE;
    case LLVMXor:
        return HEDDLE_XOR_UPDATE;
    default:
        return index == 2 && calls_intrinsic(value, "llvm.fmuladd.") ? HEDDLE_SUM_UPDATE : HEDDLE_NO_UPDATE;
    }
}

static LLVMValueRef before_casts(LLVMValueRef value)
{
    for (int i = 0; i < LONGEST_UPDATE && LLVMIsACastInst(value); i++)
        value = operand(value, 0);
    return value;
}

HeddleUpdate update_of(LLVMValueRef store)
{
    LLVMValueRef value = before_casts(operand(store, 0));
    for (int i = 0; LLVMIsAInstruction(value) && i < LLVMGetNumOperands(value); i++) {
        LLVMValueRef old = before_casts(operand(value, i));
        if (opcode(old) == LLVMLoad && operand(old, 0) == operand(store, 1))
            return operation_of(value, i);
    }
    return HEDDLE_NO_UPDATE;
}
