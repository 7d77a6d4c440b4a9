/* A lock is a word of shared memory. That of a nestable one holds its owner and its depth. */
#include "runtime/cluster/pages/pages.h"

#include <errno.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

enum { DEPTH_BITS = 20, THREAD_BITS = 22, EAGER_TRIES = 100, TAKINGS_PER_PAUSE = 256, PAUSE_NANOSECONDS = 20000 };

/* Returns what the lock held. */
static uint64_t try_to_take(uint64_t *lock, uint64_t mark)
{
    return heddle_team_atomic(lock, sizeof *lock, HEDDLE_ATOMIC_COMPARE_AND_SWAP, mark, 0,
                              HEDDLE_ATOMIC_ACQUIRES_IF_EQUAL);
}

static void pause_after(int64_t tries)
{
    if (heddle_member.team && !heddle_team_is_away)
        heddle_lend_a_hand();
    if (tries < EAGER_TRIES)
        sched_yield();
    else
        clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){0, PAUSE_NANOSECONDS}, NULL);
}

/* A thread that polls under a lock must keep neither it nor a core from the thread that it waits for. */
static void give_way(void)
{
    static _Thread_local unsigned takings;
    if (heddle_member.team && ++takings % TAKINGS_PER_PAUSE == 0)
        pause_after(0);
}

void heddle_team_init_lock(uint64_t *lock)
{
    *lock = 0;
}

/* Its memory may be put to other uses. */
void heddle_team_destroy_lock(uint64_t *lock)
{
    if (heddle_is_far((uintptr_t)lock))
        heddle_team_atomic(lock, sizeof *lock, HEDDLE_ATOMIC_LOAD, 0, 0, 0);
}

int heddle_team_test_lock(uint64_t *lock)
{
    give_way();
    return (heddle_is_far((uintptr_t)lock) && heddle_take_parked(lock)) || try_to_take(lock, 1) == 0;
}

void heddle_team_set_lock(uint64_t *lock)
{
    give_way();
    bool is_far = heddle_is_far((uintptr_t)lock);
    if (is_far && heddle_take_parked(lock))
        return;
    double first_try = is_far ? heddle_seconds() : 0, last_try = first_try;
    for (int64_t tries = 0; try_to_take(lock, 1); tries++) {
        pause_after(tries);
        last_try = is_far ? heddle_seconds() : 0;
    }
    if (is_far)
        heddle_consider_lease(lock, first_try, last_try);
}

void heddle_team_unset_lock(uint64_t *lock)
{
    int saved_errno = errno;
    if (heddle_is_far((uintptr_t)lock))
        heddle_park_or_return(lock);
    else
        __atomic_store_n(lock, 0, __ATOMIC_SEQ_CST);
    errno = saved_errno;
}

int heddle_team_test_nest_lock(uint64_t *lock)
{
    give_way();
    uint64_t owner = (uint64_t)heddle_ledger.rank << THREAD_BITS | (uint64_t)gettid(),
             held = try_to_take(lock, owner << DEPTH_BITS | 1);
    if (held >> DEPTH_BITS != owner)
        return held == 0;
    heddle_team_atomic(lock, sizeof *lock, HEDDLE_ATOMIC_SWAP, held + 1, 0, HEDDLE_ATOMIC_IS_UNREAD);
    return (int)(held % (1 << DEPTH_BITS)) + 1;
}

void heddle_team_set_nest_lock(uint64_t *lock)
{
    for (int64_t tries = 0; !heddle_team_test_nest_lock(lock); tries++)
        pause_after(tries);
}

void heddle_team_unset_nest_lock(uint64_t *lock)
{
    uint64_t held = heddle_team_atomic(lock, sizeof *lock, HEDDLE_ATOMIC_LOAD, 0, 0, 0);
    if (held % (1 << DEPTH_BITS) == 1)
        heddle_team_unset_lock(lock);
    else
        heddle_team_atomic(lock, sizeof *lock, HEDDLE_ATOMIC_SWAP, held - 1, 0, HEDDLE_ATOMIC_IS_UNREAD);
}
