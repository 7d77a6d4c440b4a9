/* Reports what OpenMP's library is asked to do. */
#include "transform/watch/internal.h"

#include "analysis/effects.h"

void watch_team_call(Body *body, LLVMValueRef call)
{
    static const char *const names[] = {
        [HEDDLE_TEAM_BEGINS] = " __kmpc_fork_call ",
        [HEDDLE_LONE_TEAM_BEGINS] = " __kmpc_serialized_parallel ",
        [HEDDLE_TEAM_ENDS] = " __kmpc_fork_call __kmpc_end_serialized_parallel ",
        [HEDDLE_LOCKS] = (" __kmpc_critical __kmpc_critical_with_hint __kmpc_ordered omp_set_lock omp_set_nest_lock"
                          " pthread_mutex_lock "),
        [HEDDLE_UNLOCKS] =
            " __kmpc_end_critical __kmpc_end_ordered omp_unset_lock omp_unset_nest_lock pthread_mutex_unlock ",
        [HEDDLE_SHARES_LOOP] = (" __kmpc_for_static_init_4 __kmpc_for_static_init_4u __kmpc_for_static_init_8"
                                " __kmpc_for_static_init_8u __kmpc_dispatch_init_4 __kmpc_dispatch_init_4u"
                                " __kmpc_dispatch_init_8 __kmpc_dispatch_init_8u "),
        [HEDDLE_ORDERS_ITERATIONS] = " __kmpc_doacross_init ",
        [HEDDLE_ENDS_ORDER] = " __kmpc_doacross_fini ",
        [HEDDLE_ASKS_THREAD_NUMBER] = " omp_get_thread_num "};
    for (int event = 0; event < COUNT(names); event++) {
        if (!is_word_of(names[event], symbol_name(callee_of(call))))
            continue;
        if (event != HEDDLE_TEAM_ENDS || !build_after(body, call))
            build_before(body->builder, call);
        call_hook(body->builder, "team", &(LLVMValueRef){constant_word(body->builder, event)}, 1);
    }
}
