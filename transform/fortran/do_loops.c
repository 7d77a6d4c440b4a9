/* Flang runs `do i = first, last, step` while a counter, which starts at (last - first + step) / step, is positive. */
#include "transform/fortran/steps.h"

#include <stdlib.h>

enum { MOST_TERMS = 6, LARGEST_STEP = 1 << 20, NARROWEST_VARIABLE = 32 };

/* A constant and multiples of values. */
typedef struct {
    LLVMValueRef values[MOST_TERMS];
    int64_t factors[MOST_TERMS], constant;
    int count;
    bool is_too_long;
} Sum;

/* The arithmetic that Flang has added may wrap around, and the program's own may not. */
static void add_terms(Sum *sum, LLVMValueRef value, int64_t sign)
{
    int64_t constant;
    while (opcode(value) == LLVMSExt)
        value = operand(value, 0);
    if (is_integer_constant(value, &constant)) {
        sum->is_too_long |= __builtin_mul_overflow(constant, sign, &constant) ||
                            __builtin_add_overflow(sum->constant, constant, &sum->constant);
    } else if ((opcode(value) == LLVMAdd || opcode(value) == LLVMSub) && integer_width(value) == 64 &&
               !LLVMGetNSW(value)) {
        add_terms(sum, operand(value, 0), sign);
        add_terms(sum, operand(value, 1), opcode(value) == LLVMAdd ? sign : -sign);
    } else {
        int i = 0;
        while (i < sum->count && sum->values[i] != value)
            i++;
        sum->is_too_long |= i == MOST_TERMS;
        if (i == MOST_TERMS)
            return;
        sum->count += i == sum->count;
        sum->values[i] = value;
        sum->factors[i] += sign;
    }
}

/* A constant of the type from which one more step does not overflow, or NULL. */
static LLVMValueRef constant_bound(LLVMTypeRef type, int64_t bound, int64_t step)
{
    int64_t greatest = (INT64_MAX >> (64 - LLVMGetIntTypeWidth(type))) - llabs(step);
    return bound <= greatest && bound >= -greatest ? LLVMConstInt(type, (uint64_t)bound, true) : NULL;
}

/* The loop's `last`, if the number of trips shows it; or NULL. */
static LLVMValueRef last_of(LLVMValueRef trips, LLVMValueRef first, int64_t step)
{
    Sum sum = {.constant = -step};
    int64_t divisor;
    if (opcode(trips) == LLVMSDiv && is_integer_constant(operand(trips, 1), &divisor) && divisor == step)
        add_terms(&sum, operand(trips, 0), 1);
    else if (llabs(step) == 1 || LLVMIsAConstantInt(trips))
        add_terms(&sum, trips, step);
    else
        return NULL;
    add_terms(&sum, first, 1);
    LLVMValueRef last = NULL;
    for (int i = 0; i < sum.count; i++) {
        if (sum.factors[i] && (last || sum.factors[i] != 1 || sum.constant))
            return NULL;
        last = sum.factors[i] ? sum.values[i] : last;
    }
    if (sum.is_too_long)
        return NULL;
    return last ? last : constant_bound(LLVMTypeOf(first), sum.constant, step);
}

/* The phi of `header` that `next` is the next value of, and adds a constant to or takes one from; or NULL. */
static LLVMValueRef stepped_phi(LLVMValueRef next, LLVMOpcode code, LLVMBasicBlockRef header, int64_t *step)
{
    LLVMValueRef phi = next && opcode(next) == code ? LLVMIsAPHINode(operand(next, 0)) : NULL;
    bool is_stepped = phi && block_of(phi) == header && LLVMCountIncoming(phi) == 2 &&
                      incoming_from(phi, block_of(next)) == next && is_integer_constant(operand(next, 1), step);
    return is_stepped ? phi : NULL;
}

static LLVMValueRef start_of(LLVMValueRef phi, LLVMValueRef next)
{
    return operand(phi, operand(phi, 0) == next);
}

static bool has_one_use(LLVMValueRef value)
{
    return LLVMGetFirstUse(value) && !LLVMGetNextUse(LLVMGetFirstUse(value));
}

/* A latch ends by stepping the variable, and then the counter. */
static bool test_variable(Builder *builder, LLVMBasicBlockRef latch)
{
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(latch), fewer = LLVMGetPreviousInstruction(jump);
    if (!fewer || LLVMGetNumSuccessors(jump) != 1)
        return false;
    LLVMBasicBlockRef header = LLVMGetSuccessor(jump, 0);
    LLVMValueRef next = LLVMGetPreviousInstruction(fewer), branch = LLVMGetBasicBlockTerminator(header);
    int64_t one, step;
    LLVMValueRef trips = stepped_phi(fewer, LLVMSub, header, &one),
                 variable = stepped_phi(next, LLVMAdd, header, &step);
    LLVMValueRef test = is_conditional_branch(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    if (!trips || !variable || one != 1 || !step || llabs(step) > LARGEST_STEP || !LLVMGetNSW(next) ||
        integer_width(variable) < NARROWEST_VARIABLE || !test || operand(test, 0) != trips ||
        LLVMGetICmpPredicate(test) != LLVMIntSGT || operand(test, 1) != LLVMConstNull(LLVMTypeOf(trips)))
        return false;
    LLVMValueRef last = last_of(start_of(trips, fewer), start_of(variable, next), step);
    if (!last || integer_width(last) > integer_width(variable))
        return false;
    build_before(builder, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(trips, operand(trips, 0) == fewer)));
    last = LLVMBuildSExt(builder->ir, last, LLVMTypeOf(variable), "");
    build_before(builder, test);
    LLVMReplaceAllUsesWith(test, LLVMBuildICmp(builder->ir, step > 0 ? LLVMIntSLE : LLVMIntSGE, variable, last, ""));
    LLVMInstructionEraseFromParent(test);
    /* An extract still owes its host the counter of the outermost loop. */
    if (has_one_use(trips) && has_one_use(fewer)) {
        LLVMReplaceAllUsesWith(trips, LLVMGetPoison(LLVMTypeOf(trips)));
        LLVMInstructionEraseFromParent(trips);
        LLVMInstructionEraseFromParent(fewer);
    }
    return true;
}

bool test_do_variables(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, function);
    bool has_changed = false;
    EACH_BLOCK (block, function)
        has_changed |= test_variable(builder, block);
    return has_changed;
}
