/* Reports what OpenMP's library is asked to do. */
#include "transform/watch/internal.h"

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
              {"omp_get_thread_num", HEDDLE_ASKS_THREAD_NUMBER}};

void watch_team_call(Body *body, LLVMValueRef call)
{
    for (int i = 0; i < COUNT(events); i++) {
        if (strncmp(symbol_name(callee_of(call)), events[i].name, strlen(events[i].name)) != 0)
            continue;
        if (events[i].event != HEDDLE_TEAM_ENDS || !build_after(body, call))
            build_before(body->builder, call);
        call_hook(body->builder, "team", &(LLVMValueRef){constant_word(body->builder, events[i].event)}, 1);
    }
}
