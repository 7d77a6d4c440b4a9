/* Reports what OpenMP's library is asked to do. */
#include "transform/watch/internal.h"

#include "analysis/effects.h"

#include <string.h>

/* By the starts of their names. */
static const struct {
    const char *name;
    HeddleTeamEvent event;
} events[] = {{"__kmpc_fork_call", HEDDLE_TEAM_BEGINS},
              {"__kmpc_fork_call", HEDDLE_TEAM_ENDS},
              {"__kmpc_serialized_parallel", HEDDLE_LONE_TEAM_BEGINS},
              {"__kmpc_end_serialized_parallel", HEDDLE_TEAM_ENDS},
              {"__kmpc_critical", HEDDLE_LOCKS},
              {"__kmpc_end_critical", HEDDLE_UNLOCKS},
              {"__kmpc_ordered", HEDDLE_LOCKS},
              {"__kmpc_end_ordered", HEDDLE_UNLOCKS},
              {"omp_set_lock", HEDDLE_LOCKS},
              {"omp_unset_lock", HEDDLE_UNLOCKS},
              {"omp_set_nest_lock", HEDDLE_LOCKS},
              {"omp_unset_nest_lock", HEDDLE_UNLOCKS},
              {"pthread_mutex_lock", HEDDLE_LOCKS},
              {"pthread_mutex_unlock", HEDDLE_UNLOCKS},
              {"__kmpc_for_static_init", HEDDLE_SHARES_LOOP},
              {"__kmpc_dispatch_init", HEDDLE_SHARES_LOOP},
              {"__kmpc_doacross_init", HEDDLE_ORDERS_ITERATIONS},
              {"__kmpc_doacross_fini", HEDDLE_ENDS_ORDER},
              {"__cxa_guard_acquire", HEDDLE_BEGINS_STATIC},
              {"__cxa_guard_release", HEDDLE_ENDS_STATIC},
              {"__cxa_guard_abort", HEDDLE_ENDS_STATIC},
              {"omp_get_thread_num", HEDDLE_ASKS_THREAD_NUMBER}};

/* Adds what `user` makes of `value`. Returns false if that cannot be followed. */
static bool follow_use(const Body *body, Values *pending, LLVMValueRef value, LLVMValueRef user)
{
    if (opcode(user) == LLVMStore) {
        LLVMValueRef target = operand(user, 1);
        if (target == value || map_get(&body->is_numbered, target))
            return true;
        if (!LLVMIsAAllocaInst(target))
            return false;
        EACH_USER (access, target)
            if (opcode(access) == LLVMLoad)
                PUSH(body->arena, *pending, access);
            else if (opcode(access) == LLVMStore ? operand(access, 0) == target
                                                 : !calls_intrinsic(access, "llvm.lifetime."))
                return false;
        return true;
    }
    if (is_call(user) && !calls_intrinsic(user, "llvm."))
        return callee_of(user) && is_word_of(" printf fprintf ", symbol_name(callee_of(user)));
    if (!is_floating(LLVMTypeOf(user)))
        PUSH(body->arena, *pending, user);
    return opcode(user) != LLVMRet;
}

void follow_thread_number(Body *body, LLVMValueRef call)
{
    Values pending = {0};
    if (calls_function(call, "omp_get_thread_num"))
        PUSH(body->arena, pending, call);
    while (pending.count) {
        LLVMValueRef value = pending.items[--pending.count];
        if (map_mark(body->arena, &body->is_numbered, value))
            EACH_USER (user, value)
                body->passes_thread_number |= !follow_use(body, &pending, value, user);
    }
}

void watch_team_call(Body *body, LLVMValueRef call)
{
    for (int i = 0; i < COUNT(events); i++) {
        if (strncmp(symbol_name(callee_of(call)), events[i].name, strlen(events[i].name)) != 0)
            continue;
        if (events[i].event == HEDDLE_ASKS_THREAD_NUMBER && !body->passes_thread_number)
            continue;
        if (events[i].event != HEDDLE_TEAM_ENDS || !build_after(body, call))
            build_before(body->builder, call);
        call_hook(body->builder, "team", &(LLVMValueRef){constant_word(body->builder, events[i].event)}, 1);
    }
}
