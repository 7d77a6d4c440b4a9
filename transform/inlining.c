#include "analysis/effects.h"
#include "transform/extract.h"

/* In instructions. A callee with side effects is worth inlining only for the chance that a guard rules them out. */
enum { INLINING_BUDGET = 20000, LARGEST_HAZARDOUS_CALLEE = 300, DEEPEST_INLINING = 12 };

static bool has_same_features(LLVMValueRef caller, LLVMValueRef callee)
{
    static const char key[] = "target-features";
    return LLVMGetStringAttributeAtIndex(caller, LLVMAttributeFunctionIndex, key, sizeof key - 1) ==
               LLVMGetStringAttributeAtIndex(callee, LLVMAttributeFunctionIndex, key, sizeof key - 1) ||
           has_attribute(callee, "alwaysinline");
}

static bool is_worth_inlining(LLVMValueRef call, const Effects *effects, int budget)
{
    LLVMValueRef callee = callee_of(call);
    int limit = effects->hazard > HAZARD_UNTRACKED_WRITE && budget > LARGEST_HAZARDOUS_CALLEE ? LARGEST_HAZARDOUS_CALLEE
                                                                                              : budget;
    return !effects->is_recursive && effects->size <= limit && !reason_to_leave(callee) &&
           !has_attribute(callee, "noreturn") && has_same_features(function_of(call), callee) &&
           bridge_is_inlinable(callee);
}

void inline_calls(Arena *arena, Program *program, LLVMValueRef function)
{
    int budget = INLINING_BUDGET;
    bool has_inlined = true;
    for (int depth = 0; has_inlined && depth < DEEPEST_INLINING; depth++) {
        Values calls = {0};
        EACH_BLOCK (block, function)
            EACH_INSTRUCTION (instruction, block)
                if (has_known_body(callee_of(instruction)) &&
                    opcode(LLVMGetBasicBlockTerminator(block)) != LLVMUnreachable)
                    PUSH(arena, calls, instruction);
        has_inlined = false;
        EACH (call, calls) {
            Effects effects = effects_of_call(program, call);
            if (is_worth_inlining(call, &effects, budget) && bridge_inline(call)) {
                budget -= effects.own_size;
                has_inlined = true;
            }
        }
    }
}
