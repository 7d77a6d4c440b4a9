#include "runtime/internal.h"

#include <fenv.h>

/* The entry that both LLVM's and GCC's OpenMP libraries provide, so either can be linked. */
void GOMP_parallel(void (*function)(void *), void *data, unsigned threads, unsigned flags);
int omp_get_max_threads(void);
int omp_get_thread_num(void);
int omp_get_level(void);

typedef struct {
    void (*work)(void *context, int thread);
    void *context;
    _Atomic int exceptions;
} Region;

static atomic_flag is_reserved = ATOMIC_FLAG_INIT;

int heddle_reserve_team(void)
{
    if (atomic_flag_test_and_set(&is_reserved))
        return 0;
    if (omp_get_level() == 0)
        return omp_get_max_threads();
    heddle_release_team();
    return 0;
}

void heddle_release_team(void)
{
    atomic_flag_clear(&is_reserved);
}

static void run_member(void *data)
{
    Region *region = data;
    int thread = omp_get_thread_num();
    region->work(region->context, thread);
    int raised = thread ? fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT) : 0;
    if (raised) {
        atomic_fetch_or(&region->exceptions, raised);
        feclearexcept(raised);
    }
}

void heddle_run_team(int size, void (*work)(void *context, int thread), void *context)
{
    Region region = {work, context, 0};
    if (size > 1)
        GOMP_parallel(run_member, &region, (unsigned)size, 0);
    else
        work(context, 0);
    /* The program finds the flags that a division by zero or an overflow would have left on its own thread. */
    if (region.exceptions)
        feraiseexcept(region.exceptions);
}
