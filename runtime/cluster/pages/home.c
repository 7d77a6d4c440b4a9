/* Rank 0 answers the others' letters on a thread of its own, and on any that is waiting.
 *
 * That thread shares a core with the program, so it sleeps between its looks, the longer the less there is to do. */
#include "runtime/cluster/pages/pages.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>

static const double seconds_awake = 30e-6, longest_sleep = 1e-3, sleep_per_idleness = 0.25;

static pthread_mutex_t home = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static pthread_cond_t opening = PTHREAD_COND_INITIALIZER;
static const int64_t *first_threads; /* NULL between regions */
static int guests, arrived;
static Message letter, answer;
static double last_letter, guests_work;

static HomeVisit block_signals(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    HomeVisit visit = {.saved_errno = errno};
    sigset_t others;
    sigfillset(&others);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigdelset(&others, faults[i]);
    pthread_sigmask(SIG_SETMASK, &others, &visit.blocked);
    return visit;
}

HomeVisit heddle_enter_home(void)
{
    HomeVisit visit = block_signals();
    visit.is_outermost = pthread_mutex_lock(&home) == 0;
    return visit;
}

void heddle_leave_home(const HomeVisit *visit)
{
    if (visit->is_outermost)
        pthread_mutex_unlock(&home);
    pthread_sigmask(SIG_SETMASK, &visit->blocked, NULL);
    errno = visit->saved_errno;
}

static void serve_free(void)
{
    void *block = (void *)(uintptr_t)heddle_take_word(&letter);
    heddle_team_expose_block(block);
    free(block);
}

static bool is_guest(int rank)
{
    return first_threads[rank] < first_threads[rank + 1];
}

/* A wild access is repeated, so that a handler learns its address. */
static void serve_signal(void)
{
    int number = (int)heddle_take_word(&letter);
    int64_t address = heddle_take_word(&letter);
    if (address >= 0)
        (void)*(const volatile char *)(uintptr_t)address;
    raise(number);
    heddle_put_word(&answer, 0);
}

static void serve_request(Request request, int rank)
{
    switch (request) {
    case REQUEST_FETCH:
        heddle_serve_fetch(&letter, &answer, rank);
        break;
    case REQUEST_MERGE:
        heddle_serve_merge(&letter, rank);
        break;
    case REQUEST_ACQUIRE:
        heddle_find_changes(true);
        heddle_put_news(&answer, rank);
        break;
    case REQUEST_ATOMIC:
        heddle_serve_atomic(&letter, &answer, rank);
        break;
    case REQUEST_ALLOCATE:
        heddle_serve_allocation(&letter, &answer);
        break;
    case REQUEST_FREE:
        serve_free();
        break;
    case REQUEST_CHUNK:
        heddle_serve_chunk(&letter, &answer);
        break;
    case REQUEST_ARRIVE:
        arrived++;
        break;
    case REQUEST_RETURN:
        heddle_reclaim_from(rank);
        heddle_put_word(&answer, 0);
        break;
    case REQUEST_LEAVE:
        guests_work += *(const double *)heddle_take(&letter, sizeof(double));
        arrived++;
        break;
    case REQUEST_PRINT:
        heddle_serve_print(&letter, &answer);
        break;
    case REQUEST_EXIT:
        heddle_team_expose_memory();
        exit((int)heddle_take_word(&letter));
    case REQUEST_SIGNAL:
        serve_signal();
        break;
    }
}

static bool serve_letter(void)
{
    int rank = heddle_receive_letter(&letter);
    if (rank < 0)
        return false;
    while (letter.read < letter.size)
        serve_request((Request)heddle_take_word(&letter), rank);
    if (answer.size)
        heddle_send_letter(&answer, rank);
    last_letter = heddle_seconds();
    return true;
}

static void *serve_meanwhile(void *unused)
{
    prctl(PR_SET_TIMERSLACK, 1000);
    for (;;) {
        pthread_mutex_lock(&home);
        while (!first_threads)
            pthread_cond_wait(&opening, &home);
        double idle = serve_letter() ? 0 : heddle_seconds() - last_letter, sleep = idle * sleep_per_idleness;
        pthread_mutex_unlock(&home);
        if (idle > seconds_awake)
            nanosleep(&(struct timespec){0, (long)(1e9 * (sleep < longest_sleep ? sleep : longest_sleep))}, NULL);
    }
    return unused;
}

/* The program ends within a region. Its thread stays at home for good. */
static bool dismiss_guests(void)
{
    HomeVisit visit = heddle_enter_home();
    if (!first_threads) {
        heddle_leave_home(&visit);
        return false;
    }
    heddle_reclaim_from(0);
    for (int rank = 1; rank < heddle_ledger.size; rank++)
        if (is_guest(rank))
            heddle_dismiss(rank);
    pthread_sigmask(SIG_SETMASK, &visit.blocked, NULL);
    return true;
}

/* Called at home, since a signal for the process must reach one of the program's own threads. */
static void start_server(void)
{
    if (heddle_interrupt_ranks)
        return;
    int error = pthread_create(&(pthread_t){0}, NULL, serve_meanwhile, NULL);
    if (error)
        heddle_fail("rank 0 cannot start the thread that serves shared pages: %s", strerror(error));
    heddle_interrupt_ranks = dismiss_guests;
}

static void send_news(int64_t word)
{
    heddle_forget_loops();
    for (int rank = 1; rank < heddle_ledger.size; rank++)
        if (is_guest(rank)) {
            heddle_put_word(&answer, word);
            heddle_put_cessions(&answer, rank);
            heddle_put_news(&answer, rank);
            heddle_send_letter(&answer, rank);
        }
    heddle_count_barrier();
    last_letter = heddle_seconds();
}

/* What other orders have brought, a network's adapter may have stored without the kernel's knowledge. */
void heddle_open_home(const int64_t *firsts, const HeddleRegion *region)
{
    static int64_t known_orders;
    HomeVisit visit = heddle_enter_home();
    start_server();
    first_threads = firsts;
    guests = 0;
    guests_work = 0;
    for (int rank = 1; rank < heddle_ledger.size; rank++)
        guests += is_guest(rank);
    heddle_find_changes(heddle_orders_sent == known_orders + 1);
    heddle_recall_unreadable();
    known_orders = heddle_orders_sent;
    heddle_begin_ceding(region->flags & HEDDLE_REGION_MAY_CEDE && !sigismember(&visit.blocked, SIGSEGV));
    send_news(0);
    pthread_cond_signal(&opening);
    heddle_leave_home(&visit);
}

/* Returns at home. It leaves now and then, since a guest may be waiting for what a signal's handler does. */
static HomeVisit await_guests(void)
{
    Activity before = heddle_begin_activity(ACTIVITY_IMBALANCE);
    HomeVisit visit = heddle_enter_home();
    for (double entered = heddle_seconds(); arrived < guests;) {
        serve_letter();
        if (heddle_seconds() > entered + longest_sleep) {
            heddle_leave_home(&visit);
            sched_yield();
            visit = heddle_enter_home();
            entered = heddle_seconds();
        }
    }
    arrived = 0;
    heddle_end_activity(before);
    return visit;
}

void heddle_hold_barrier(int64_t word)
{
    double start = heddle_seconds();
    HomeVisit visit = await_guests();
    Activity before = heddle_begin_activity(ACTIVITY_COMMUNICATION);
    heddle_find_changes(true);
    send_news(word);
    heddle_end_activity(before);
    heddle_sharing_seconds += heddle_seconds() - start;
    heddle_leave_home(&visit);
}

double heddle_close_home(void)
{
    HomeVisit visit = await_guests();
    first_threads = NULL;
    heddle_end_ceding();
    heddle_leave_home(&visit);
    return guests_work;
}

void heddle_lend_a_hand(void)
{
    HomeVisit visit = block_signals();
    visit.is_outermost = pthread_mutex_trylock(&home) == 0;
    if (visit.is_outermost && first_threads)
        serve_letter();
    heddle_leave_home(&visit);
}
