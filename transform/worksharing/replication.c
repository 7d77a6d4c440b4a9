/* A team of one thread is a valid way to run any region. It also gives what a larger team would, if the program cannot
 * tell threads apart, and what all of them run has no effect but on their private variables. */
#include "analysis/host_calls.h"
#include "analysis/names.h"
#include "transform/worksharing/draft.h"

#include <string.h>

static const char *name_construct(Draft *draft, LLVMValueRef callee)
{
    static const char *const names[][2] = {
        {"__kmpc_critical", "a `critical` construct apart from its loops"},
        {"__kmpc_flush", "a `flush`"},
        {"__kmpc_fork_", "another parallel region"},
        {"__kmpc_for_static_init", "`sections`"},
        {"__kmpc_omp_task", "tasks"},
        {"__kmpc_ordered", "`ordered`"},
        {"__kmpc_doacross", "`ordered`"},
        {"__kmpc_dispatch_fini", "`ordered`"},
        {"_Znw", "`new`"},
        {"_Zna", "`new`"},
        {"__cxa_begin_catch", "exceptions"},
        {"__cxa_allocate_exception", "exceptions"},
        {"__kmpc_", "a construct other than `for`, `single`, `master` and `barrier`"},
        {"llvm.threadlocal", "a thread-local variable"},
        {"_ZTH", "a thread-local variable"},
        {"heddle.", "one of Heddle's pragmas"}};
    for (int i = 0; i < COUNT(names); i++)
        if (strncmp(symbol_name(callee), names[i][0], strlen(names[i][0])) == 0)
            return arena_format(draft->arena, "it has %s", names[i][1]);
    return arena_format(draft->arena, "it calls `%s`, which may tell its threads apart",
                        readable_symbol(draft->arena, symbol_name(callee)));
}

static bool is_blind_library_call(Draft *draft, LLVMValueRef call)
{
    const char *name = symbol_name(callee_of(call));
    if (calls_named(call, "__kmpc_") || calls_intrinsic(call, "llvm.threadlocal.") ||
        strcmp(name, "__errno_location") == 0 || (calls_named(call, "omp_") && !calls_named(call, "omp_get_wt")) ||
        !LLVMIsDeclaration(callee_of(call)))
        return false;
    return effects_of_call(draft->program, call).hazard != HAZARD_UNSAFE ||
           is_shallow_call(draft->program, call, &(Effects){0}) || has_attribute(callee_of(call), "noreturn");
}

static const char *check_call(Draft *draft, LLVMValueRef call, Map *seen);

static const char *check_callee(Draft *draft, LLVMValueRef callee, Map *seen)
{
    if (!has_known_body(callee))
        return name_construct(draft, callee);
    if (!map_mark(draft->arena, seen, callee))
        return NULL;
    EACH_BLOCK (block, callee)
        EACH_INSTRUCTION (call, block) {
            const char *obstacle = is_call(call) && !is_fatal_landing(block) ? check_call(draft, call, seen) : NULL;
            if (obstacle)
                return obstacle;
        }
    return NULL;
}

/* Why the call might behave differently on another thread or in another team, or NULL. */
static const char *check_call(Draft *draft, LLVMValueRef call, Map *seen)
{
    if (callee_of(call))
        return is_blind_library_call(draft, call) ? NULL : check_callee(draft, callee_of(call), seen);
    Values targets = indirect_targets(draft->program, call);
    const char *obstacle = targets.count ? NULL : "it calls through a pointer";
    EACH (target, targets)
        obstacle = obstacle ? obstacle : check_callee(draft, target, seen);
    return obstacle;
}

static bool has_only_private_effects(Draft *draft, LLVMValueRef instruction)
{
    Effects effects = effects_of_instruction(draft->program, instruction);
    bool has = !effects.hazard && !effects.written_globals.count && !effects.allocates && !effects.frees &&
               (opcode(instruction) != LLVMStore || points_to_private(accessed_pointer(instruction)));
    for (int i = 0; is_call(instruction) && i < (int)LLVMGetNumArgOperands(instruction); i++)
        has &= !is_pointer(operand(instruction, i)) || points_to_private(operand(instruction, i)) ||
               (i < 64 && !(effects.writes >> i & 1));
    return has;
}

/* Whether only code for one thread reads what the phi chooses. */
static bool stays_solo(Draft *draft, LLVMValueRef phi, Map *seen)
{
    if (!map_mark(draft->arena, seen, phi))
        return true;
    EACH_USER (user, phi)
        if (zone_of(draft, user)->kind != ZONE_SOLO && !(LLVMIsAPHINode(user) && stays_solo(draft, user, seen)))
            return false;
    return true;
}

static bool may_differ(Draft *draft, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (map_get(&draft->zones, LLVMGetIncomingBlock(phi, i)))
            return true;
    return false;
}

static bool note_results(Draft *draft, Construct *construct, LLVMValueRef instruction)
{
    bool is_result = false;
    EACH_USER (user, instruction) {
        const Zone *zone = zone_of(draft, user);
        if (zone != &construct->zone && zone != &construct->last_zone)
            return false;
        is_result |= zone == &construct->last_zone;
    }
    if (is_result)
        PUSH(draft->arena, construct->results, instruction);
    return true;
}

static const char *check_instruction(Draft *draft, LLVMValueRef instruction, Map *seen)
{
    const Zone *zone = zone_of(draft, instruction);
    Construct *construct = zone->kind == ZONE_LOOP ? zone->construct : NULL;
    if (zone->kind == ZONE_FATAL || (construct && (instruction == construct->init || instruction == construct->next ||
                                                   instruction == construct->finish)))
        return NULL;
    bool is_tail = construct && is_in_tail(construct, instruction);
    if ((construct && is_critical_call(instruction)) || (is_tail && calls_named(instruction, "__kmpc_barrier")))
        return NULL;
    const char *obstacle = is_call(instruction) ? check_call(draft, instruction, seen) : NULL;
    if (obstacle)
        return obstacle;
    if (is_tail && !has_only_private_effects(draft, instruction) &&
        !merges_partial_result(draft, construct, instruction))
        return "after a loop, each thread does more than to merge its results";
    if (construct && !note_results(draft, construct, instruction))
        return "a thread goes on with a private value from its own iterations";
    if (zone->kind != ZONE_REPLICATED)
        return NULL;
    if (LLVMIsAPHINode(instruction) && may_differ(draft, instruction) && !stays_solo(draft, instruction, &(Map){0}))
        return "all threads read a private variable that only one has set";
    return has_only_private_effects(draft, instruction) ? NULL : "code that every thread runs has side effects";
}

const char *check_replication(Draft *draft)
{
    Map seen = {0};
    EACH_BLOCK (block, draft->function)
        EACH_INSTRUCTION (instruction, block) {
            const char *obstacle = check_instruction(draft, instruction, &seen);
            if (obstacle)
                return obstacle;
        }
    return NULL;
}
