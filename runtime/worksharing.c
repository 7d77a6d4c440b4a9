#include "runtime/internal.h"
#include "runtime/worksharing_abi.h"

int64_t heddle_time_fork(void)
{
    return (int64_t)(heddle_seconds() * 1e9);
}

void heddle_count_fork(HeddleSharedLoop *shared, int64_t start)
{
    Site *site = heddle_site_in(&shared->site, &shared->loop, 1);
    if (!site)
        return;
    atomic_fetch_add_explicit(&site->loops[0].threads, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&site->loops[0].nanoseconds, heddle_time_fork() - start, memory_order_relaxed);
}
