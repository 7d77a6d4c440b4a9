/* Runs a block with one fibre for each thread. A fibre goes on until it has to wait, which shows a missing barrier. */
#undef _FORTIFY_SOURCE /* it takes a jump to another stack for an error */
#include "runtime/cuda/simulator/simulator.h"

#include "runtime/internal.h"

#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 17, GUARD_BYTES = 1 << 16 };

typedef enum { READY, AT_BARRIER, AT_SHUFFLE, DONE } State;

typedef struct {
    jmp_buf place;
    State state;
    bool is_made;
    unsigned offered, wanted_lane, received;
} Fibre;

_Alignas(64) char heddle_simulated_shared[MOST_SHARED_BYTES];

static Fibre fibres[HEDDLE_BLOCK];
static jmp_buf scheduler;
static struct {
    const HeddleSimulatedKernel *kernel;
    const HeddleCall *call;
    unsigned thread, threads, block, blocks;
    bool has_faulted;
} running;

unsigned heddle_simulated_thread(void)
{
    return running.thread;
}

unsigned heddle_simulated_threads(void)
{
    return running.threads;
}

unsigned heddle_simulated_block(void)
{
    return running.block;
}

unsigned heddle_simulated_blocks(void)
{
    return running.blocks;
}

static void suspend(State state)
{
    fibres[running.thread].state = state;
    if (!_setjmp(fibres[running.thread].place))
        _longjmp(scheduler, 1);
}

void heddle_simulated_barrier(unsigned number)
{
    (void)number;
    suspend(AT_BARRIER);
}

unsigned heddle_simulated_shuffle(unsigned lanes, unsigned value, unsigned lane, unsigned clamp)
{
    (void)lanes;
    fibres[running.thread].offered = value;
    fibres[running.thread].wanted_lane = lane & clamp;
    suspend(AT_SHUFFLE);
    return fibres[running.thread].received;
}

static void run_fibre(void)
{
    for (;;) {
        running.kernel->entry(running.call);
        suspend(DONE);
    }
}

static void start_fibre(unsigned thread)
{
    static char *stacks;
    if (!stacks && (stacks = mmap(NULL, (size_t)HEDDLE_BLOCK * (GUARD_BYTES + STACK_BYTES), PROT_NONE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) == MAP_FAILED)
        heddle_fail("there is no memory for the simulated device's threads");
    /* Staggered tops keep the stacks in different sets of the cache. */
    char *stack = stacks + ((size_t)thread * (GUARD_BYTES + STACK_BYTES)) + GUARD_BYTES;
    ucontext_t context;
    if (mprotect(stack, STACK_BYTES, PROT_READ | PROT_WRITE) != 0 || getcontext(&context) != 0)
        heddle_fail("there is no memory for the simulated device's threads");
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES - ((size_t)thread * CACHE_LINE)};
    makecontext(&context, run_fibre, 0);
    fibres[thread].is_made = true;
    setcontext(&context);
}

/* Only the faulty thread ends, so that the one which marks the kernel's progress runs in any order. */
static void catch_fault(int signal)
{
    (void)signal;
    running.has_faulted = true;
    fibres[running.thread].state = DONE;
    fibres[running.thread].is_made = false;
    _longjmp(scheduler, 1);
}

static void resume(unsigned thread)
{
    running.thread = thread;
    if (_setjmp(scheduler))
        return;
    if (!running.kernel->synchronizes) {
        running.kernel->entry(running.call);
        fibres[thread].state = DONE;
    } else if (fibres[thread].is_made) {
        _longjmp(fibres[thread].place, 1);
    } else {
        start_fibre(thread);
    }
}

static uint64_t draw(void)
{
    static uint64_t state = 1;
    state = (state * 6364136223846793005U) + 1442695040888963407U;
    return state >> 33;
}

static unsigned count_in(const Fibre *group, unsigned size, State state)
{
    unsigned count = 0;
    for (unsigned i = 0; i < size; i++)
        count += group[i].state == state;
    return count;
}

/* Runs a warp until all its threads wait at a barrier or are done. */
static void run_warp(Fibre *warp)
{
    for (;;) {
        unsigned flips = (unsigned)draw() % HEDDLE_WARP;
        for (unsigned lane = 0; lane < HEDDLE_WARP; lane++)
            if (warp[lane ^ flips].state == READY)
                resume((unsigned)(warp - fibres) + (lane ^ flips));
        unsigned shuffling = count_in(warp, HEDDLE_WARP, AT_SHUFFLE);
        if (!shuffling)
            return;
        running.has_faulted |= shuffling != HEDDLE_WARP;
        for (Fibre *fibre = warp; fibre != warp + HEDDLE_WARP; fibre++)
            if (fibre->state == AT_SHUFFLE) {
                fibre->received = warp[fibre->wanted_lane].offered;
                fibre->state = READY;
            }
    }
}

static void run_block(void)
{
    unsigned warps = running.threads / HEDDLE_WARP;
    for (State waking = DONE; waking == DONE || count_in(fibres, running.threads, AT_BARRIER); waking = AT_BARRIER) {
        running.has_faulted |= waking == AT_BARRIER && count_in(fibres, running.threads, DONE);
        for (unsigned thread = 0; thread < running.threads; thread++)
            if (waking == DONE || fibres[thread].state == AT_BARRIER)
                fibres[thread].state = READY;
        unsigned flips = warps > 1 ? (unsigned)draw() % warps : 0;
        for (unsigned warp = 0; warp < warps; warp++)
            run_warp(fibres + ((size_t)(warp ^ flips) * HEDDLE_WARP));
    }
}

bool heddle_simulate(const HeddleSimulatedKernel *kernel, const HeddleCall *call, unsigned blocks, unsigned threads,
                     unsigned shared_bytes)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    enum { FAULT_COUNT = sizeof faults / sizeof faults[0] };
    struct sigaction before[FAULT_COUNT];
    for (int i = 0; i < FAULT_COUNT; i++)
        sigaction(faults[i], &(struct sigaction){.sa_handler = catch_fault, .sa_flags = SA_NODEFER}, &before[i]);
    running.kernel = kernel;
    running.call = call;
    running.threads = threads;
    running.blocks = blocks;
    running.has_faulted = false;
    uint64_t first = draw() % blocks, step = draw() % 2 ? 1 : blocks - 1;
    for (uint64_t turn = 0; turn < blocks; turn++) {
        running.block = (unsigned)((first + (turn * step)) % blocks);
        memset(heddle_simulated_shared, POISON, shared_bytes);
        run_block();
    }
    for (int i = 0; i < FAULT_COUNT; i++)
        sigaction(faults[i], &before[i], NULL);
    return !running.has_faulted;
}
