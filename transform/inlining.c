#include "analysis/effects.h"
#include "analysis/liveness.h"
#include "bridge/fortran.h"
#include "transform/calls.h"
#include "transform/extract.h"
#include "transform/target.h"

#include <string.h>

/* In instructions. A callee with side effects is worth inlining only for the chance that a guard rules them out. */
enum { INLINING_BUDGET = 20000, LARGEST_HAZARDOUS_CALLEE = 300, DEEPEST_INLINING = 12, DEEPEST_FLAG = 4 };

static bool agree_on(LLVMValueRef caller, LLVMValueRef callee, const char *key)
{
    return LLVMGetStringAttributeAtIndex(caller, LLVMAttributeFunctionIndex, key, (unsigned)strlen(key)) ==
           LLVMGetStringAttributeAtIndex(callee, LLVMAttributeFunctionIndex, key, (unsigned)strlen(key));
}

static bool is_portable(LLVMValueRef function)
{
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVectorTypeKind ||
                calls_intrinsic(instruction, "llvm.x86.") || calls_intrinsic(instruction, "llvm.aarch64."))
                return false;
    return true;
}

static bool has_same_features(LLVMValueRef caller, LLVMValueRef callee)
{
    if (agree_on(caller, callee, "target-features") || has_attribute(callee, "alwaysinline"))
        return true;
    /* Clang lists the features that a processor implies, and Flang does not. */
    return bridge_is_fortran(caller) != bridge_is_fortran(callee) && agree_on(caller, callee, "target-cpu") &&
           fuses_products(caller) == fuses_products(callee) && is_portable(callee);
}

static bool has_side_effects(Program *program, LLVMValueRef instruction)
{
    return effects_of_instruction(program, instruction).hazard > HAZARD_UNTRACKED_WRITE;
}

/* Whether no condition could keep `function` from its side effects. */
static bool starts_with_side_effects(Program *program, LLVMValueRef function, int depth)
{
    EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function)) {
        LLVMValueRef callee = callee_of(instruction);
        if (callee && has_side_effects(program, instruction) &&
            (!has_known_body(callee) || (depth && starts_with_side_effects(program, callee, depth - 1))))
            return true;
    }
    return false;
}

/* Whether `value` comes straight from arguments and constants, or from what is stored there, or is expected. */
static bool looks_fixed(LLVMValueRef value, int depth)
{
    if (calls_intrinsic(value, "llvm.expect."))
        return true;
    bool is_fixed = !LLVMIsAInstruction(value) || (depth && opcode(value) != LLVMPHI && !is_call(value));
    for (int i = 0; is_fixed && LLVMIsAInstruction(value) && i < LLVMGetNumOperands(value); i++)
        is_fixed = looks_fixed(operand(value, i), depth - 1);
    return is_fixed;
}

static bool is_behind_flag(Arena *arena, LLVMBasicBlockRef block)
{
    BasicBlocks before = predecessors_of(arena, block);
    LLVMValueRef branch = before.count == 1 ? LLVMGetBasicBlockTerminator(before.items[0]) : NULL;
    return branch && is_conditional_branch(branch) && looks_fixed(LLVMGetCondition(branch), DEEPEST_FLAG);
}

/* Whether each side effect of `function` is on an error path, or right behind a test such as `if (verbose)`. */
static bool has_only_optional_effects(Arena *arena, Program *program, LLVMValueRef function, int *room)
{
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block) {
            if (--*room < 0)
                return false;
            if (has_side_effects(program, instruction) && !is_behind_flag(arena, block) &&
                !is_error_path(arena, block) &&
                !(has_known_body(callee_of(instruction)) &&
                  has_only_optional_effects(arena, program, callee_of(instruction), room)))
                return false;
        }
    return true;
}

static bool is_worth_inlining(Arena *arena, Program *program, LLVMValueRef call, const Effects *effects, int budget)
{
    LLVMValueRef callee = callee_of(call);
    if (effects->is_recursive || effects->size > budget)
        return false;
    bool may_help =
        effects->hazard <= HAZARD_UNTRACKED_WRITE ||
        (effects->size <= LARGEST_HAZARDOUS_CALLEE ? !starts_with_side_effects(program, callee, DEEPEST_FLAG)
                                                   : has_only_optional_effects(arena, program, callee, &budget));
    return may_help && !reason_to_leave(callee) && !has_attribute(callee, "noreturn") &&
           has_same_features(function_of(call), callee) && bridge_is_inlinable(callee);
}

static Values calls_in(Arena *arena, LLVMValueRef function)
{
    Values calls = {0};
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (is_call(instruction) && opcode(LLVMGetBasicBlockTerminator(block)) != LLVMUnreachable)
                PUSH(arena, calls, instruction);
    return calls;
}

/* Clang takes any function without `noexcept` to throw. Tidying the blocks then makes these plain calls. */
static void drop_needless_handlers(Arena *arena, Program *program, LLVMValueRef function)
{
    Values calls = calls_in(arena, function);
    EACH (call, calls) {
        Effects effects = effects_of_call(program, call);
        if (opcode(call) == LLVMInvoke && !effects.hazard && !effects.may_throw)
            LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                                     LLVMCreateEnumAttribute(LLVMGetValueContext(call), attribute_kind("nounwind"), 0));
    }
}

/* A stride of 1 that stays in memory would keep a callee's path for other strides in the footprint. */
static void fold_literal_arguments(Program *program, LLVMValueRef function)
{
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (load, block) {
            LLVMValueRef global = opcode(load) == LLVMLoad ? LLVMIsAGlobalVariable(operand(load, 0)) : NULL;
            if (global && is_plain_access(load) && LLVMGlobalGetValueType(global) == LLVMTypeOf(load) &&
                is_literal_argument(program, global))
                LLVMReplaceAllUsesWith(load, LLVMGetInitializer(global));
        }
}

void inline_calls(Arena *arena, Program *program, const Extract *extract)
{
    int budget = INLINING_BUDGET;
    bool has_inlined = true;
    for (int depth = 0; has_inlined && depth < DEEPEST_INLINING; depth++) {
        Values calls = calls_in(arena, extract->function);
        has_inlined = false;
        EACH (call, calls) {
            if (!has_known_body(callee_of(call))) {
                has_inlined |= !callee_of(call) && branch_to_targets(arena, extract, call);
                continue;
            }
            Effects effects = effects_of_call(program, call);
            if (is_worth_inlining(arena, program, call, &effects, budget) && bridge_inline(call)) {
                budget -= effects.own_size;
                has_inlined = true;
            }
        }
    }
    fold_literal_arguments(program, extract->function);
    drop_needless_handlers(arena, program, extract->function);
}
