/* What each thread has for itself, and the original loop shared among its iterations. */
#include "analysis/effects.h"
#include "analysis/names.h"
#include "analysis/sources.h"
#include "transform/printout/printout.h"

#include <string.h>

static const char environment_functions[] =
    " fesetround fetestexcept fegetexceptflag feenableexcept fesetenv feupdateenv feholdexcept uselocale"
    " llvm.set.rounding _FortranAfetestexcept _FortranAfeenableexcept _FortranASetUnderflowMode ";

/* Whether `errno` has just been cleared, or set by a call whose failure is being handled. */
static bool is_fresh(const Nest *nest, LLVMValueRef load)
{
    LLVMBasicBlockRef block = block_of(load);
    for (LLVMValueRef at = load;;) {
        at = LLVMGetPreviousInstruction(at);
        BasicBlocks earlier = at ? (BasicBlocks){0} : predecessors_of(nest->arena, block);
        if (!at && earlier.count != 1)
            return false;
        if (!at)
            at = LLVMGetBasicBlockTerminator(block = earlier.items[0]);
        if (opcode(at) == LLVMStore && callee_of(accessed_pointer(at)) == callee_of(accessed_pointer(load)))
            return true;
        if (!is_call(at) || is_annotation(at) || callee_of(at) == callee_of(accessed_pointer(load)))
            continue;
        if (!callee_of(at) || !LLVMIsDeclaration(callee_of(at)))
            return false;
        Effects effects = effects_of_call(nest->program, at);
        if (LLVMGetFirstUse(at) && (effects.hazard || effects.allocates))
            return true;
    }
}

const char *thread_state_obstacle(const Nest *nest)
{
    EACH_FUNCTION (function, nest->program->module) {
        if (!LLVMGetFirstUse(function) || !LLVMIsDeclaration(function))
            continue;
        if (is_word_of(environment_functions, symbol_name(function)))
            return arena_format(nest->arena, "the program calls `%s`, which bears on one thread only",
                                readable_symbol(nest->arena, symbol_name(function)));
        if (!nest->errno_setters.count || strcmp(symbol_name(function), "__errno_location") != 0)
            continue;
        EACH_USER (call, function)
            EACH_USER (user, call)
                if (opcode(user) == LLVMLoad ? !is_fresh(nest, user)
                                             : opcode(user) != LLVMStore || operand(user, 0) == call)
                    return "it may set `errno`, which the program reads and no clause brings back from other threads";
    }
    return NULL;
}

typedef struct {
    Arena *arena;
    const Nest *nest;
    Callees callees;
    Values pending; /* functions */
    Map seen;
} Survey;

static void note_operand(Survey *survey, LLVMValueRef value, bool is_in_callee)
{
    for (int i = 0; LLVMIsAConstantExpr(value) && i < LLVMGetNumOperands(value); i++)
        note_operand(survey, operand(value, i), is_in_callee);
    if (LLVMIsAGlobalAlias(value))
        note_operand(survey, LLVMAliasGetAliasee(value), is_in_callee);
    if (LLVMIsAFunction(value) && !LLVMIsDeclaration(value) && map_mark(survey->arena, &survey->seen, value))
        PUSH(survey->arena, survey->pending, value);
    if (!LLVMIsAGlobalVariable(value))
        return;
    survey->callees.uses_thread_local |= LLVMIsThreadLocal(value);
    if (is_in_callee && map_mark(survey->arena, &survey->callees.globals, value) && !LLVMIsGlobalConstant(value))
        PUSH(survey->arena, survey->callees.changing_globals, value);
}

static void note_indirect_call(Survey *survey, LLVMValueRef call)
{
    Values targets = targets_of(survey->arena, call, LLVMGetCalledValue(call));
    EACH (target, targets)
        note_operand(survey, target, true);
    EACH_FUNCTION (function, survey->nest->program->module)
        if (!targets.count && !is_generated(function) && !find_calls(survey->arena, function, &(Values){0}))
            note_operand(survey, function, true);
}

static void note_block(Survey *survey, LLVMBasicBlockRef block, bool is_in_callee)
{
    EACH_INSTRUCTION (instruction, block) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            note_operand(survey, operand(instruction, i), is_in_callee);
        if (is_call(instruction) && !callee_of(instruction))
            note_indirect_call(survey, instruction);
        if (LLVMIsAAllocaInst(instruction))
            survey->callees.frame_bytes += (int64_t)bridge_object_size(survey->nest->program->module, instruction);
        survey->callees.exist |= is_call(instruction) && !calls_intrinsic(instruction, "llvm.");
    }
}

Callees callees_of_loop(Arena *arena, const Nest *nest)
{
    Survey survey = {arena, nest};
    BasicBlocks blocks = blocks_in(nest->extract->host_loop);
    EACH (block, blocks)
        note_block(&survey, block, false);
    while (survey.pending.count) {
        LLVMValueRef function = survey.pending.items[--survey.pending.count];
        EACH_BLOCK (block, function)
            note_block(&survey, block, true);
    }
    return survey.callees;
}
