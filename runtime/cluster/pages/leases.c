/* A rank that takes one lock again and again keeps it for a moment. Between its holders the lock is parked: rank 0 sees
 * it as taken, and the rank's threads pass it on without a letter. Any other synchronization gives it back first. */
#include "runtime/cluster/pages/pages.h"

#include <pthread.h>
#include <semaphore.h>
#include <time.h>

/* Within these bounds, a lease lasts twice as long as it took to get. */
enum { SHORTEST_LEASE = 250000, LONGEST_LEASE = 2000000 /* nanoseconds */ };

static uint64_t *leased, *last_returned;
static double lease_end, returned_at;
static bool is_parked;
static sem_t new_leases;

static void note_return(uint64_t *lock)
{
    last_returned = lock;
    returned_at = heddle_seconds();
    leased = leased == lock ? NULL : leased;
}

void heddle_return_parked(void)
{
    if (!is_parked)
        return;
    uint64_t *lock = leased;
    is_parked = false;
    note_return(lock);
    heddle_unlock_at_home(lock);
}

/* The rank's threads may go on to compute for a long time. */
static void *end_leases(void *unused)
{
    for (;;) {
        sem_wait(&new_leases);
        heddle_begin_letter();
        while (leased && heddle_seconds() < lease_end) {
            heddle_end_letter();
            nanosleep(&(struct timespec){0, SHORTEST_LEASE}, NULL);
            heddle_begin_letter();
        }
        heddle_return_parked();
        heddle_end_letter();
    }
    return unused;
}

static bool can_end_leases(void)
{
    static bool has_started;
    if (!has_started)
        has_started =
            sem_init(&new_leases, false, 0) == 0 && pthread_create(&(pthread_t){0}, NULL, end_leases, NULL) == 0;
    return has_started;
}

bool heddle_take_parked(const uint64_t *lock)
{
    heddle_begin_letter();
    bool takes = is_parked && leased == lock;
    is_parked &= !takes;
    heddle_end_letter();
    return takes;
}

void heddle_consider_lease(uint64_t *lock, double first_try, double last_try)
{
    heddle_begin_letter();
    if (lock == last_returned && first_try - returned_at < 1e-9 * SHORTEST_LEASE && can_end_leases()) {
        heddle_return_parked();
        leased = lock;
        double now = heddle_seconds();
        lease_end = now + (1e-9 * (double)clamp((int64_t)(2e9 * (now - last_try)), SHORTEST_LEASE, LONGEST_LEASE));
        sem_post(&new_leases);
    }
    heddle_end_letter();
}

void heddle_park_or_return(uint64_t *lock)
{
    heddle_begin_letter();
    if (leased == lock && heddle_seconds() < lease_end) {
        is_parked = true;
    } else {
        heddle_unlock_at_home(lock);
        note_return(lock);
    }
    heddle_end_letter();
}
