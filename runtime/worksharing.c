#include "runtime/internal.h"
#include "runtime/worksharing_abi.h"

#include <errno.h>

int64_t heddle_time_fork(void)
{
    return (int64_t)(heddle_seconds() * 1e9);
}

void heddle_count_fork(HeddleSharedLoop *shared, int64_t start)
{
    int saved_errno = errno;
    Site *site = __atomic_load_n(&shared->site, __ATOMIC_ACQUIRE);
    if (!site && (site = heddle_new_site(&shared->loop, 1)))
        __atomic_store_n(&shared->site, site, __ATOMIC_RELEASE);
    errno = saved_errno;
    if (!site)
        return;
    atomic_fetch_add_explicit(&site->loops[0].threads, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&site->loops[0].nanoseconds, heddle_time_fork() - start, memory_order_relaxed);
}
