#include "runtime/internal.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

/* The entry that both LLVM's and GCC's OpenMP libraries provide, so either can be linked. */
void GOMP_parallel(void (*function)(void *), void *data, unsigned threads, unsigned flags);
int omp_get_max_threads(void);
int omp_get_thread_num(void);
int omp_get_level(void);
int omp_pause_resource_all(int kind);

enum { OMP_PAUSE_HARD = 2 };

typedef struct {
    void (*work)(void *context, int thread);
    void *context;
    femode_t mode;
    _Atomic int exceptions;
} Region;

static atomic_flag is_reserved = ATOMIC_FLAG_INIT;
static atomic_bool has_workers;
static pthread_key_t main_thread_key;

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

/* GCC's library would wait for workers that the child of a fork does not have. */
static void withhold_team(void)
{
    if (has_workers)
        atomic_flag_test_and_set(&is_reserved);
    pthread_setspecific(main_thread_key, NULL);
}

/* After `pthread_exit` in `main`, idle workers would keep the process alive. */
static void dismiss_workers(void *unused)
{
    (void)unused;
    while (atomic_flag_test_and_set(&is_reserved))
        sched_yield();
    if (has_workers)
        omp_pause_resource_all(OMP_PAUSE_HARD);
}

/* This comes before any call of OpenMP, so that the key's destructor runs while LLVM's library still knows the thread.
 */
__attribute__((constructor(101))) static void watch_process(void)
{
    if (pthread_key_create(&main_thread_key, dismiss_workers) == 0 && gettid() == getpid())
        pthread_setspecific(main_thread_key, &main_thread_key);
    pthread_atfork(NULL, NULL, withhold_team);
}

/* The runtime may be part of a library that is unloaded. */
__attribute__((destructor(101))) static void stop_watching(void)
{
    pthread_key_delete(main_thread_key);
}

/* A signal for the process must reach one of the program's own threads, which may be waiting for it. */
static void block_signals(void)
{
    static const int own[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS, SIGPROF};
    static _Thread_local bool is_done;
    if (is_done)
        return;
    sigset_t signals;
    sigfillset(&signals);
    for (size_t i = 0; i < sizeof own / sizeof own[0]; i++)
        sigdelset(&signals, own[i]);
    is_done = pthread_sigmask(SIG_BLOCK, &signals, NULL) == 0;
}

static void run_member(void *data)
{
    Region *region = data;
    int thread = omp_get_thread_num();
    if (thread) {
        block_signals();
        fesetmode(&region->mode);
    }
    region->work(region->context, thread);
    int raised = thread ? fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT) : 0;
    if (raised) {
        atomic_fetch_or(&region->exceptions, raised);
        feclearexcept(raised);
    }
}

void heddle_run_team(int size, void (*work)(void *context, int thread), void *context)
{
    if (size == 1) {
        work(context, 0);
        return;
    }
    Region region = {.work = work, .context = context};
    fegetmode(&region.mode);
    atomic_store_explicit(&has_workers, true, memory_order_relaxed);
    GOMP_parallel(run_member, &region, (unsigned)size, 0);
    /* The program finds the flags that a division by zero or an overflow would have left on its own thread. */
    if (region.exceptions)
        feraiseexcept(region.exceptions);
}

#ifdef __x86_64__
/* The C library looks at the x87 unit alone, so the vector unit's mode is read here. */
enum { ROUNDING_AND_MASKS = 0x7f80, NEAREST_AND_MASKED = 0x1f80, FLUSHING = 0x8040 };

static unsigned flushing_at_start;

/* With `-ffast-math`, start-up code has subnormal numbers flushed to zero, and the program may not count on that. */
__attribute__((constructor)) static void note_flushing(void)
{
    flushing_at_start = __builtin_ia32_stmxcsr() & FLUSHING;
}
#endif

bool heddle_can_leave_thread(void)
{
#ifdef __x86_64__
    if ((__builtin_ia32_stmxcsr() & (ROUNDING_AND_MASKS | (FLUSHING & ~flushing_at_start))) != NEAREST_AND_MASKED)
        return false;
#endif
    return omp_get_level() == 0 && fegetround() == FE_TONEAREST && fegetexcept() <= 0;
}
