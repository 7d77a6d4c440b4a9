/* What is not the first touch of a page goes to rank 0, which has the program's handlers. */
#include "runtime/cluster/pages/pages.h"

#include <errno.h>
#include <signal.h>

static uintptr_t faulting_code(const ucontext_t *context)
{
#ifdef __x86_64__
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#else
    return context->uc_mcontext.pc;
#endif
}

/* The faults come from the region's own code, or from library functions that hold no lock. */
static void handle_fault(int number, siginfo_t *information, void *context)
{
    int saved_errno = errno;
    uintptr_t address = (uintptr_t)information->si_addr, code = faulting_code(context);
    bool is_in_region = heddle_team_is_away && heddle_begin_letter();
    if (is_in_region && number == SIGSEGV && information->si_code > 0 && address != code && heddle_is_paged(address)) {
        heddle_resolve_fault(address, code);
        heddle_end_letter();
        errno = saved_errno;
        return;
    }
    if (is_in_region) {
        bool is_wild = number == SIGSEGV && information->si_code > 0 && address < PAGE;
        Message *letter = heddle_request(REQUEST_SIGNAL);
        heddle_put_word(letter, number);
        heddle_put_word(letter, is_wild ? (int64_t)address : -1);
        heddle_ask();
    }
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
}

void heddle_catch_faults(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    struct sigaction action = {.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO};
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigaction(faults[i], &action, NULL);
}
