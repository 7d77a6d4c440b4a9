#include "runtime/internal.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { SMALL_FRAME = 16 << 10, GUARD_BYTES = 1 << 20 };
#define LARGEST_STACK (INT64_C(4) << 30)

static _Thread_local struct {
    void (*work)(void *context);
    void *context;
} pending;

int64_t heddle_stack_size(void)
{
    static _Thread_local size_t size;
    pthread_attr_t attributes;
    if (!size && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &size);
        pthread_attr_destroy(&attributes);
    }
    return size && size < LARGEST_STACK ? (int64_t)size : LARGEST_STACK;
}

static void run_pending(void)
{
    pending.work(pending.context);
}

void heddle_run_with_stack(int64_t frame_size, int64_t stack_size, void (*work)(void *context), void *context)
{
    if (frame_size <= SMALL_FRAME && heddle_stack_size() >= stack_size) {
        work(context);
        return;
    }
    size_t size = (size_t)(GUARD_BYTES + frame_size + stack_size);
    char *stack =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    ucontext_t caller, callee;
    if (stack == MAP_FAILED || mprotect(stack, GUARD_BYTES, PROT_NONE) != 0 || getcontext(&callee) != 0) {
        perror("heddle: cannot make a stack for a parallel loop");
        abort();
    }
    callee.uc_stack = (stack_t){.ss_sp = stack + GUARD_BYTES, .ss_size = size - GUARD_BYTES};
    callee.uc_link = &caller;
    pending.work = work;
    pending.context = context;
    makecontext(&callee, run_pending, 0);
    swapcontext(&caller, &callee);
    munmap(stack, size);
}
