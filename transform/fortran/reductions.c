/* Flang's reductions allow for a start that hardly occurs: a NaN for an extreme, and for a logical another value than
 * 0 or 1. A guard rules that out. */
#include "transform/fortran/steps.h"

enum { DEEPEST_LOGIC = 8 };

typedef struct {
    Arena *arena;
    Map seen;
    Values starts; /* the extract's inputs that the value may come from */
} Trace;

static bool compares_with_itself(LLVMValueRef test, LLVMRealPredicate predicate)
{
    return opcode(test) == LLVMFCmp && LLVMGetFCmpPredicate(test) == predicate && operand(test, 0) == operand(test, 1);
}

/* For `x > m || (m != m && x == x) ? x : m` and its like for a minimum, the test `m != m`; otherwise NULL. */
static LLVMValueRef test_for_nan(LLVMValueRef update)
{
    LLVMValueRef either = opcode(update) == LLVMSelect ? operand(update, 0) : update;
    if (either == update || opcode(either) != LLVMOr || opcode(operand(either, 1)) != LLVMAnd)
        return NULL;
    LLVMValueRef order = operand(either, 0), both = operand(either, 1), candidate = operand(update, 1);
    bool is_ordered =
        opcode(order) == LLVMFCmp && LLVMGetFCmpPredicate(order) < LLVMRealORD && operand(order, 0) == candidate;
    bool is_update = is_ordered && compares_with_itself(operand(both, 0), LLVMRealUNE) &&
                     compares_with_itself(operand(both, 1), LLVMRealOEQ) &&
                     operand(operand(both, 0), 0) == operand(update, 2) && operand(operand(both, 1), 0) == candidate;
    return is_update ? operand(both, 0) : NULL;
}

static bool is_logic(LLVMValueRef value)
{
    return opcode(value) == LLVMAnd || opcode(value) == LLVMOr;
}

/* Whether a real is no NaN, or an integer is 0 or 1, provided that the starts are. */
static bool is_ordinary(Trace *trace, LLVMValueRef value)
{
    if (!map_mark(trace->arena, &trace->seen, value))
        return true;
    if (opcode(value) == LLVMPHI || is_logic(value)) {
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            if (!is_ordinary(trace, operand(value, i)))
                return false;
        return true;
    }
    if (test_for_nan(value))
        return is_ordinary(trace, operand(value, 2));
    if (opcode(value) == LLVMZExt)
        return integer_width(operand(value, 0)) == 1;
    PUSH(trace->arena, trace->starts, value);
    return LLVMIsAInstruction(value) ? block_of(value) == LLVMGetEntryBasicBlock(function_of(value))
                                     : !LLVMIsUndef(value);
}

/* Returns whether a guard can make sure that `phi` has an ordinary value, and then expects that. */
static bool expect_ordinary(Builder *builder, Extract *extract, LLVMValueRef phi)
{
    Trace trace = {builder->arena};
    if (opcode(phi) != LLVMPHI || !is_ordinary(&trace, phi))
        return false;
    build_before(builder, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(builder->function)));
    bool is_real = is_floating(LLVMTypeOf(phi));
    EACH (start, trace.starts) {
        LLVMValueRef is_odd =
            is_real ? LLVMBuildFCmp(builder->ir, LLVMRealUNO, start, start, "")
                    : LLVMBuildICmp(builder->ir, LLVMIntUGT, start, LLVMConstInt(LLVMTypeOf(start), 1, false), "");
        if (LLVMIsAConstant(is_odd) && !LLVMIsNull(is_odd))
            return false;
        if (LLVMIsAConstant(is_odd))
            continue;
        LLVMValueRef word = LLVMBuildZExt(builder->ir, is_odd, builder->word, "");
        const char *text = is_real ? "the extreme does not start as a NaN" : "the logical starts as true or false";
        add_expectation(builder, extract,
                        (Expectation){word, 0, text, "the value that a reduction starts from cannot be tested",
                                      "start it from a constant"});
    }
    return true;
}

/* The logical of `type` that `truth` tests within `and` and `or`, if that is carried by a loop; or NULL. */
static LLVMValueRef carried_logical(LLVMValueRef truth, LLVMTypeRef type, int depth)
{
    if (is_logic(truth) && depth) {
        LLVMValueRef found = carried_logical(operand(truth, 0), type, depth - 1);
        return found ? found : carried_logical(operand(truth, 1), type, depth - 1);
    }
    bool is_test = opcode(truth) == LLVMICmp && LLVMGetICmpPredicate(truth) == LLVMIntNE &&
                   operand(truth, 1) == LLVMConstNull(type);
    return is_test ? LLVMIsAPHINode(operand(truth, 0)) : NULL;
}

/* Computes `truth` in the type of `logical`, without a test of that. */
static LLVMValueRef widen(Builder *builder, LLVMValueRef truth, LLVMValueRef logical)
{
    if (carried_logical(truth, LLVMTypeOf(logical), DEEPEST_LOGIC) != logical)
        return LLVMBuildZExt(builder->ir, truth, LLVMTypeOf(logical), "");
    if (!is_logic(truth))
        return logical;
    LLVMValueRef first = widen(builder, operand(truth, 0), logical);
    return LLVMBuildBinOp(builder->ir, opcode(truth), first, widen(builder, operand(truth, 1), logical), "");
}

bool respell_reductions(Arena *arena, Extract *extract)
{
    Builder *builder = builder_for(arena, extract->function);
    Values instructions = instructions_of(arena, extract->function), settled = {0};
    bool has_changed = false;
    EACH (update, instructions) {
        if (test_for_nan(update) && expect_ordinary(builder, extract, operand(update, 2)))
            PUSH(arena, settled, test_for_nan(update));
        LLVMValueRef logical = opcode(update) == LLVMZExt && is_logic(operand(update, 0))
                                   ? carried_logical(operand(update, 0), LLVMTypeOf(update), DEEPEST_LOGIC)
                                   : NULL;
        if (logical && expect_ordinary(builder, extract, logical)) {
            build_before(builder, update);
            LLVMReplaceAllUsesWith(update, widen(builder, operand(update, 0), logical));
            has_changed = true;
        }
    }
    EACH (test, settled)
        LLVMReplaceAllUsesWith(test, constant_truth(builder, false));
    return has_changed || settled.count;
}
