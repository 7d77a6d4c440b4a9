/* OpenMP's constructs for a team that spans the ranks. `place` and `thread` are the OpenMP library's. */
#include "runtime/cluster/pages/pages.h"

#include <sched.h>
#include <unistd.h>

/* The library uses only the start of the variable that names a critical section. */
typedef struct {
    uint64_t library[3], lock;
} CriticalName;

/* NOLINTBEGIN(bugprone-reserved-identifier): the library's names */
void __kmpc_critical(void *place, int32_t thread, CriticalName *name);
void __kmpc_end_critical(void *place, int32_t thread, CriticalName *name);
/* NOLINTEND(bugprone-reserved-identifier) */

int heddle_team_get_thread_num(void)
{
    return (int)heddle_member.number;
}

int heddle_team_get_num_threads(void)
{
    return (int)heddle_member.team->size;
}

int heddle_team_in_parallel(void)
{
    return true;
}

/* For the calls that only close a construct. */
void heddle_team_nothing(void)
{
}

void heddle_team_barrier(void *place, int32_t thread)
{
    heddle_meet(place, thread, 0);
}

/* Also for `single`, whose input and output and whose private variables are thus rank 0's. */
int32_t heddle_team_master(void)
{
    return heddle_member.number == 0;
}

int32_t heddle_team_masked(void *place, int32_t thread, int32_t filter)
{
    (void)place, (void)thread;
    return heddle_member.number == filter;
}

void heddle_team_copyprivate(void *place, int32_t thread, size_t size, void *variables,
                             void (*copy)(void *targets, void *sources), int32_t is_source)
{
    (void)size;
    void *sources = (void *)(uintptr_t)heddle_meet(place, thread, (int64_t)(uintptr_t)variables);
    if (!is_source)
        copy(variables, sources);
    heddle_meet(place, thread, 0);
}

/* Rank 0 takes the library's lock too, which is all that unseen code knows of. */
void heddle_team_critical(void *place, int32_t thread, CriticalName *name)
{
    if (!heddle_team_is_away)
        __kmpc_critical(place, thread, name);
    heddle_team_set_lock(&name->lock);
}

void heddle_team_end_critical(void *place, int32_t thread, CriticalName *name)
{
    heddle_team_unset_lock(&name->lock);
    if (!heddle_team_is_away)
        __kmpc_end_critical(place, thread, name);
}

/* The answer has each thread fold its own values into the shared variables. */
int32_t heddle_team_reduce(void *place, int32_t thread, int32_t count, size_t size, void *values, void *combine,
                           CriticalName *name)
{
    (void)count, (void)size, (void)values, (void)combine;
    heddle_team_critical(place, thread, name);
    return 1;
}

/* A thread that pauses may be polling a plain variable, which works among the threads of one process. */
int heddle_team_sched_yield(void)
{
    heddle_team_flush();
    return sched_yield();
}

int heddle_team_usleep(useconds_t microseconds)
{
    heddle_team_flush();
    return usleep(microseconds);
}

unsigned heddle_team_sleep(unsigned seconds)
{
    heddle_team_flush();
    return sleep(seconds);
}
