/* Pages that rank 0 has ceded to the one rank that uses them. That rank sends no changes until rank 0 reclaims them.
 *
 * They are the only pages that rank 0 protects, and neither the kernel, `malloc` nor MPI may run into one. So a page is
 * ceded only at a barrier, and only if it lies within one of the program's objects. Compiled code announces the calls
 * that may free it or hand it to the system. */
#include "runtime/cluster/pages/pages.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A page is ceded when its rank has changed it between SHORTEST_STREAK pairs of barriers. That number doubles each time
 * that it is reclaimed before PAYING_BARRIERS have passed. Each run of pages costs two of the process's mappings. */
enum { SHORTEST_STREAK = 2, PAYING_BARRIERS = 8, MOST_DOUBLINGS = 10, MOST_RUNS = 4096, LONGEST_RECLAIM = 512 };

typedef struct {
    int64_t barrier; /* after which it was last merged, ceded or reclaimed */
    int rank, streak;
    uint8_t doublings;
    bool is_ceded, was_reclaimed;
} History;

static PageTable histories = {sizeof(History)};
static Intervals candidates, ceded;
static int64_t barriers, first_barrier; /* streaks from before the latter do not count */
static atomic_bool may_cede;
static bool is_catching;
static Interval stack; /* of the main thread, below the frames that outlast the region */
static int own_memory;

static History *history_of(uintptr_t page)
{
    return heddle_item_of(&histories, page);
}

static bool can_cede(void)
{
    static int answer;
    Dl_info allocator, library;
    pthread_attr_t attributes;
    size_t size;
    if (!answer && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, (void **)&stack.begin, &size);
        pthread_attr_destroy(&attributes);
        bool knows_heap = dladdr((void *)malloc, &allocator) && dladdr((void *)gnu_get_libc_version, &library) &&
                          allocator.dli_fbase == library.dli_fbase;
        answer = knows_heap && (own_memory = open("/proc/self/mem", O_RDWR | O_CLOEXEC)) >= 0 ? 1 : -1;
    }
    return answer > 0;
}

void heddle_begin_ceding(bool is_allowed)
{
    may_cede = is_allowed && can_cede();
    stack.end = (uintptr_t)__builtin_frame_address(0) + PAGE;
    first_barrier = ++barriers;
}

/* The C library puts a block's size into the last word before it, which no other rank would change. */
static bool may_begin_block(const uint64_t *before, const uint64_t *after)
{
    enum { SMALLEST_BLOCK = 32 };
    for (size_t i = 1; i < PAGE / sizeof(uint64_t); i += 2)
        if (before[i] == after[i] && after[i] >= SMALLEST_BLOCK && after[i] < ADDRESS_END)
            return true;
    return false;
}

static bool is_in_global(uintptr_t page)
{
    const HeddleSharedGlobal *global = heddle_global_at(page);
    return global && page + PAGE <= (uintptr_t)(global->address + global->size);
}

static bool is_used_by(uintptr_t page, int rank)
{
    const History *history = history_of(page);
    return history->rank == rank && history->streak && history->barrier >= first_barrier;
}

static bool has_long_streak(const History *history)
{
    return history->streak >= SHORTEST_STREAK << history->doublings;
}

bool heddle_count_merge(uintptr_t page, int rank)
{
    if (!may_cede || barriers < first_barrier)
        return false;
    History *history = history_of(page);
    int streak = is_used_by(page, rank) ? history->streak + (history->barrier != barriers) : 1;
    *history = (History){barriers, rank, (int)clamp(streak, 1, INT16_MAX), history->doublings};
    return has_long_streak(history) && heddle_is_sole_borrower(page, rank);
}

void heddle_consider_ceding(uintptr_t page, const void *before, const void *after)
{
    if ((page < stack.begin || page >= stack.end) && (!may_begin_block(before, after) || is_in_global(page)))
        heddle_add_interval(&candidates, page, page + PAGE);
}

static void protect(Interval pages, int protection)
{
    if (mprotect((void *)pages.begin, pages.end - pages.begin, protection) != 0)
        heddle_fail("rank 0 cannot change the access to a shared page: %s", strerror(errno));
}

/* Fills a protected page, so that no thread sees it before it is whole. */
static bool restore(uintptr_t page, size_t size)
{
    return pwrite(own_memory, heddle_lent_twin(page), size, (off_t)page) == (ssize_t)size;
}

/* They are all ceded to one rank. */
static void reclaim_run(Interval pages)
{
    Message *changes = heddle_summon(history_of(pages.begin)->rank, pages);
    for (uintptr_t page = pages.begin; page < pages.end; page += PAGE) {
        heddle_take_difference(changes, heddle_lent_twin(page), heddle_lent_twin(page));
        if (!restore(page, PAGE))
            heddle_fail("rank 0 cannot restore a shared page: %s", strerror(errno));
        History *history = history_of(page);
        int doublings = barriers - history->barrier < PAYING_BARRIERS ? history->doublings + 1 : 0;
        *history = (History){barriers, history->rank, .doublings = (uint8_t)clamp(doublings, 0, MOST_DOUBLINGS),
                             .was_reclaimed = true};
    }
    protect(pages, PROT_READ | PROT_WRITE);
    heddle_select_bytes(&ceded, &ceded, ONLY(pages), false);
    heddle_watch_lent(ONLY(pages), true);
}

static Interval ceded_run_at(uintptr_t first, uintptr_t most_pages)
{
    Interval run = {first, first + PAGE};
    while (run.end < first + (most_pages * PAGE) && history_of(run.end)->is_ceded &&
           history_of(run.end)->rank == history_of(first)->rank)
        run.end += PAGE;
    return run;
}

static bool is_just_reclaimed(uintptr_t page)
{
    return history_of(page)->was_reclaimed && history_of(page)->barrier == barriers;
}

/* A sweep in either direction takes as many pages ahead as it has behind it. */
bool heddle_reclaim_page(uintptr_t page)
{
    if (!ceded.count || page >= ADDRESS_END || !history_of(page)->is_ceded)
        return false;
    uintptr_t below = 0, above = 0, first = page;
    while (below < LONGEST_RECLAIM && is_just_reclaimed(page - ((below + 1) * PAGE)))
        below++;
    while (above < LONGEST_RECLAIM && is_just_reclaimed(page + ((above + 1) * PAGE)))
        above++;
    for (; above > 1 && history_of(first - PAGE)->is_ceded && history_of(first - PAGE)->rank == history_of(page)->rank;
         above--)
        first -= PAGE;
    reclaim_run(ceded_run_at(first, ((page - first) / PAGE) + (below ? below : 1)));
    return true;
}

/* Those that end above `from`, and begin below `to`; with a `rank` other than 0, only its own. */
static void reclaim_between(uintptr_t from, uintptr_t to, int rank)
{
    static Intervals chosen;
    Interval range = {page_of(from), page_of(to + PAGE - 1)};
    heddle_select_bytes(&chosen, &ceded, ONLY(range), true);
    for (size_t i = 0; i < chosen.count; i++)
        for (Interval run = {0, chosen.items[i].begin}; run.end < chosen.items[i].end;) {
            run = ceded_run_at(run.end,
                               (uintptr_t)clamp((int64_t)((chosen.items[i].end - run.end) / PAGE), 1, LONGEST_RECLAIM));
            if (!rank || history_of(run.begin)->rank == rank)
                reclaim_run(run);
        }
}

void heddle_reclaim_from(int rank)
{
    reclaim_between(0, ADDRESS_END, rank);
}

/* Another thread may have reclaimed the page since the fault, so only the second fault in a row is a true one. */
static void handle_fault(int number, siginfo_t *information, void *context)
{
    static _Thread_local uintptr_t last_page;
    static _Thread_local int64_t last_barrier;
    (void)context;
    HomeVisit visit = heddle_enter_home();
    uintptr_t page = page_of((uintptr_t)information->si_addr);
    bool is_sent = information->si_code <= 0;
    if (is_sent || (!heddle_reclaim_page(page) && page == last_page && barriers == last_barrier))
        signal(number, SIG_DFL);
    last_page = page;
    last_barrier = barriers;
    heddle_leave_home(&visit);
    if (is_sent)
        raise(number);
}

/* Returns false if the program has a handler of its own. */
static bool catch_faults(bool catches)
{
    struct sigaction present, own = {.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGSEGV, NULL, &present);
    is_catching = catches;
    return (present.sa_handler == SIG_DFL || present.sa_sigaction == handle_fault) &&
           sigaction(SIGSEGV, catches ? &own : &(struct sigaction){.sa_handler = SIG_DFL}, NULL) == 0;
}

/* Memory that other processes share cannot be restored. */
static bool try_to_cede(Interval pages)
{
    protect(pages, PROT_NONE);
    for (uintptr_t page = pages.begin; page < pages.end; page += PAGE)
        if (!restore(page, 1)) {
            protect(pages, PROT_READ | PROT_WRITE);
            history_of(page)->streak = 0;
            history_of(page)->doublings = MOST_DOUBLINGS;
            return false;
        }
    for (uintptr_t page = pages.begin; page < pages.end; page += PAGE) {
        history_of(page)->is_ceded = true;
        history_of(page)->barrier = barriers;
    }
    heddle_add_all(&ceded, ONLY(pages));
    heddle_watch_lent(ONLY(pages), false);
    return true;
}

/* The first and the last page of what the rank writes may hold something else too. */
static bool is_fit_for(uintptr_t page, int rank)
{
    return is_used_by(page, rank) && has_long_streak(history_of(page)) && !history_of(page)->is_ceded &&
           heddle_is_sole_borrower(page, rank) && is_used_by(page - PAGE, rank) && is_used_by(page + PAGE, rank);
}

void heddle_put_cessions(Message *answer, int rank)
{
    static Intervals fit, given;
    fit.count = given.count = 0;
    heddle_normalize(&candidates);
    for (size_t i = 0; i < candidates.count; i++)
        for (uintptr_t page = candidates.items[i].begin; page < candidates.items[i].end; page += PAGE)
            if (is_fit_for(page, rank))
                heddle_add_interval(&fit, page, page + PAGE);
    heddle_normalize(&fit);
    if (fit.count && catch_faults(true))
        for (size_t i = 0; i < fit.count && ceded.count < MOST_RUNS; i++)
            if (try_to_cede(fit.items[i]))
                heddle_add_interval(&given, fit.items[i].begin, fit.items[i].end);
    heddle_put_intervals(answer, &given);
}

void heddle_count_barrier(void)
{
    candidates.count = 0;
    barriers++;
}

void heddle_end_ceding(void)
{
    if (is_catching)
        catch_faults(false);
    may_cede = false;
    candidates.count = 0;
}

void heddle_team_expose_memory(void)
{
    if (!may_cede)
        return;
    HomeVisit visit = heddle_enter_home();
    heddle_reclaim_from(0);
    first_barrier = barriers + 1;
    heddle_leave_home(&visit);
}

void heddle_team_expose_block(void *block)
{
    size_t size = may_cede ? malloc_usable_size(block) : 0;
    if (size < PAGE)
        return;
    HomeVisit visit = heddle_enter_home();
    reclaim_between((uintptr_t)block, (uintptr_t)block + size, 0);
    for (uintptr_t page = page_of((uintptr_t)block); page < (uintptr_t)block + size; page += PAGE)
        if (history_of(page)->streak)
            history_of(page)->streak = 0;
    heddle_leave_home(&visit);
}
