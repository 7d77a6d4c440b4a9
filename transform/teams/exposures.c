/* The calls before which rank 0 must reclaim pages that it has ceded to other ranks: a system call fails on a protected
 * page, and a freed one may go to anybody. */
#include "analysis/effects.h"
#include "transform/announcing.h"
#include "transform/teams/region.h"

enum { DEEPEST_CALL = 8 };

static const char freeing[] = " free realloc _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm ";

/* Whether it is given no memory but constants and a stream. */
static bool only_prints_numbers(LLVMValueRef call)
{
    const char *name = external_callee(call);
    bool has_stream = is_word_of(" fprintf fflush _FortranAioEndIoStatement ", name) || has_prefix(name, "_ZNSols") ||
                      has_prefix(name, "_ZStls") || has_prefix(name, "_FortranAioOutput"),
         only = has_stream || is_word_of(" printf puts putchar ", name) || has_prefix(name, "_FortranAioBeginExternal");
    for (int i = has_stream; only && i < (int)LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = operand(call, i);
        only = !is_pointer(argument) || LLVMIsNull(argument) || LLVMIsAFunction(argument) ||
               (LLVMIsAGlobalVariable(argument) && LLVMIsGlobalConstant(argument));
    }
    return only;
}

/* Of a function that a library has too, the copy that announces nothing may run. So its caller announces for it. */
static bool exposes_within(const Teams *teams, LLVMValueRef call, int depth)
{
    if (!is_call(call) || only_prints_numbers(call))
        return false;
    if (is_word_of(freeing, external_callee(call)) || is_part_of_failure(call) || must_run_at_home(teams, call))
        return true;
    LLVMValueRef callee = named_callee(call);
    if (!callee || LLVMIsDeclaration(callee) || (!depth && !*external_callee(call)))
        return false;
    EACH_BLOCK (block, callee)
        EACH_INSTRUCTION (instruction, block)
            if (depth == DEEPEST_CALL || exposes_within(teams, instruction, depth + 1))
                return true;
    return false;
}

bool exposes_memory(const Teams *teams, LLVMValueRef instruction)
{
    return exposes_within(teams, instruction, 0);
}

static bool starts_threads(LLVMValueRef function)
{
    const char *name = symbol_name(function);
    return LLVMGetFirstUse(function) &&
           (is_word_of(" pthread_create thrd_create timer_create ", name) || strstr(name, "_M_start_thread"));
}

bool may_cede_pages(const Program *program)
{
    bool may = !program->surroundings.hidden_access;
    EACH_FUNCTION (function, program->module)
        may &= !starts_threads(function);
    return may;
}

void announce_exposure(LLVMValueRef call)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, function_of(call));
    bool frees = is_word_of(freeing, external_callee(call));
    build_before(builder, call);
    call_span_function(builder, frees ? "heddle_team_expose_block" : "heddle_team_expose_memory",
                       LLVMVoidTypeInContext(builder->context), (LLVMValueRef[]){operand(call, 0)}, frees);
}
