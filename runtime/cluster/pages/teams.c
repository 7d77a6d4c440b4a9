/* A team that spans the ranks is one team of the OpenMP library on each, with the threads numbered through. */
#include "runtime/cluster/pages/pages.h"

#include <errno.h>
#include <fenv.h>
#include <sched.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the library's names */
int32_t __kmpc_global_thread_num(void *place);
void __kmpc_push_num_threads(void *place, int32_t thread, int32_t count);
void __kmpc_fork_call(void *place, int32_t argument_count, void (*enter)(int32_t *, int32_t *, void *), ...);
void __kmpc_barrier(void *place, int32_t thread);
/* NOLINTEND(bugprone-reserved-identifier) */
int omp_get_dynamic(void);
int omp_get_level(void);
int omp_get_max_active_levels(void);
int omp_get_max_threads(void);
int omp_get_num_threads(void);
int omp_get_thread_num(void);
void omp_get_schedule(int32_t *kind, int32_t *chunk);
void omp_set_dynamic(int is_dynamic);
void omp_set_num_threads(int count);

typedef struct {
    Team team;
    femode_t mode;
    const HeddleRegion *region;
    const uint64_t *arguments;
} Fork;

int64_t heddle_team_is_away;
_Thread_local Member heddle_member;

static _Thread_local int64_t requested_size;
static bool is_spreading;
static int64_t chosen_size; /* by `omp_set_num_threads` */

int64_t heddle_in_team(void)
{
    return heddle_member.team && omp_get_level() == 1;
}

void heddle_request_team(int64_t size)
{
    requested_size = size;
}

/* Only the main thread's teams span the ranks, so that threadprivate variables keep their owners. */
static bool can_spread(void)
{
    return heddle_threads_before() && omp_get_level() == 0 && gettid() == getpid() && !is_spreading &&
           omp_get_max_active_levels() > 0;
}

static int64_t usual_size(void)
{
    return chosen_size ? chosen_size : heddle_threads_before()[heddle_ledger.size];
}

int heddle_team_get_max_threads(void)
{
    if (heddle_team_is_away)
        return (int)chosen_size;
    return heddle_threads_before() && (omp_get_level() || gettid() == getpid()) ? (int)usual_size()
                                                                                : omp_get_max_threads();
}

/* Rank 0 alone gets no more threads than it has cores for. */
void heddle_team_set_num_threads(int size)
{
    if (can_spread()) {
        chosen_size = clamp(size, 1, INT32_MAX);
        size = (int)clamp(size, 1, heddle_threads_before()[1]);
    }
    omp_set_num_threads(size);
}

void heddle_team_set_num_threads_at(const int *size)
{
    heddle_team_set_num_threads(*size);
}

static int64_t receive_news(void)
{
    Message *answer = heddle_ask();
    int64_t word = heddle_take_word(answer);
    heddle_take_cessions(answer);
    heddle_take_news(answer);
    return word;
}

static int64_t meet_ranks(int64_t word)
{
    if (!heddle_team_is_away) {
        heddle_hold_barrier(word);
        return word;
    }
    heddle_begin_letter();
    heddle_release();
    heddle_request(REQUEST_ARRIVE);
    word = receive_news();
    heddle_end_letter();
    return word;
}

int64_t heddle_meet(void *place, int32_t thread, int64_t word)
{
    static int64_t common_word;
    int saved_errno = errno;
    heddle_member.loops = 0;
    __kmpc_barrier(place, thread);
    if (heddle_member.number == heddle_member.team->first)
        common_word = meet_ranks(word);
    __kmpc_barrier(place, thread);
    errno = saved_errno;
    return common_word;
}

static void run_member(int32_t *thread, int32_t *number, void *context)
{
    const Fork *fork = context;
    if (omp_get_num_threads() != fork->team.count)
        heddle_fail("rank %d cannot start its %d threads", heddle_ledger.rank, (int)fork->team.count);
    heddle_member = (Member){&fork->team, fork->team.first + omp_get_thread_num()};
    fesetmode(&fork->mode);
    fork->region->enter(thread, number, fork->arguments);
    heddle_member.team = NULL;
}

static void run_kept_member(int32_t *thread, int32_t *number, void *context)
{
    const Fork *fork = context;
    fork->region->enter(thread, number, fork->arguments);
}

static void fork_threads(Fork *fork, int64_t count, void (*run)(int32_t *, int32_t *, void *))
{
    void *place = fork->region->place;
    if (count)
        __kmpc_push_num_threads(place, __kmpc_global_thread_num(place), (int32_t)count);
    __kmpc_fork_call(place, 1, run, fork);
}

/* Returns the seconds that they have worked, all together. */
static double run_own_threads(Fork *fork, const int64_t *first_threads)
{
    int was_dynamic = omp_get_dynamic();
    fork->team.first = first_threads[heddle_ledger.rank];
    fork->team.count = first_threads[heddle_ledger.rank + 1] - fork->team.first;
    omp_set_dynamic(false);
    Activity before = heddle_begin_activity(ACTIVITY_USEFUL);
    double start = heddle_seconds();
    heddle_sharing_seconds = 0;
    fork_threads(fork, fork->team.count, run_member);
    heddle_end_activity(before);
    omp_set_dynamic(was_dynamic);
    return (heddle_seconds() - start - heddle_sharing_seconds) * (double)fork->team.count;
}

static size_t bytes_of_first_threads(void)
{
    return ((size_t)heddle_ledger.size + 1) * sizeof(int64_t);
}

static void join_region(Message *order)
{
    Fork fork = *(const Fork *)heddle_take(order, sizeof fork);
    const int64_t *first_threads = heddle_take(order, bytes_of_first_threads());
    chosen_size = heddle_take_word(order);
    fork.arguments = heddle_take(order, (size_t)fork.region->argument_count * sizeof(uint64_t));
    if (first_threads[heddle_ledger.rank] == first_threads[heddle_ledger.rank + 1])
        return;
    femode_t own_mode;
    fegetmode(&own_mode);
    heddle_tallied_region = fork.region;
    heddle_begin_letter();
    receive_news();
    heddle_borrow_mixed_pages();
    heddle_listen(true);
    heddle_end_letter();
    heddle_team_is_away = true;
    heddle_in_span = 0;
    double work = run_own_threads(&fork, first_threads);
    heddle_in_span = 1;
    heddle_team_is_away = false;
    heddle_begin_letter();
    heddle_return_ceded();
    heddle_return_stock();
    heddle_release();
    heddle_put(heddle_request(REQUEST_LEAVE), &work, sizeof work);
    heddle_post();
    heddle_listen(false);
    heddle_end_letter();
    fesetmode(&own_mode);
}

/* The ranks get threads in proportion to those that they have. */
static const int64_t *share_threads(int64_t size)
{
    static int64_t *first_threads;
    static size_t capacity;
    const int64_t *before = heddle_threads_before(), all = before[heddle_ledger.size];
    first_threads = heddle_reserve(first_threads, &capacity, (size_t)heddle_ledger.size + 1, sizeof(int64_t));
    for (int rank = 0; rank <= heddle_ledger.size; rank++)
        first_threads[rank] = ((size * before[rank]) + all - 1) / all;
    return first_threads;
}

/* The thread keeps the span that it has taken, but hides it. So neither the region's code nor a handler of a signal or
 * of `exit` can send an order meanwhile. Returns the seconds that rank 0 alone would have taken. */
static double spread(Fork *fork, const int64_t *first_threads)
{
    int saved_errno = errno;
    heddle_end_span();
    while (!heddle_begin_span(NULL))
        sched_yield();
    fegetmode(&fork->mode);
    omp_get_schedule(&fork->team.schedule, &fork->team.chunk);
    Activity before = heddle_begin_activity(ACTIVITY_LAUNCHING);
    Message *order = heddle_begin_order(join_region);
    heddle_put(order, fork, sizeof *fork);
    heddle_put(order, first_threads, bytes_of_first_threads());
    heddle_put_word(order, usual_size());
    heddle_put(order, fork->arguments, (size_t)fork->region->argument_count * sizeof(uint64_t));
    heddle_send_order();
    heddle_in_span = 0;
    is_spreading = true;
    heddle_open_home(first_threads, fork->region);
    errno = saved_errno;
    double work = run_own_threads(fork, first_threads);
    saved_errno = errno;
    work += heddle_close_home();
    is_spreading = false;
    heddle_in_span = 1;
    heddle_end_activity(before);
    heddle_end_span();
    errno = saved_errno;
    return work > 0 ? work / (double)clamp(fork->team.size, 1, heddle_threads_before()[1]) : 0;
}

void heddle_fork_team(HeddleRegion *region, const uint64_t *arguments)
{
    double start = heddle_seconds(), seconds_alone = -1;
    Fork fork = {{requested_size}, .region = region, .arguments = arguments};
    bool is_outermost = can_spread(),
         spreads = is_outermost && region->flags & HEDDLE_REGION_SPREADS && heddle_spreading_pays(region);
    requested_size = 0;
    if (fork.team.size <= 0 && (spreads || (is_outermost && region->flags & HEDDLE_REGION_SEES_TEAM)))
        fork.team.size = usual_size();
    const int64_t *first_threads = spreads ? share_threads(fork.team.size) : NULL;
    if (spreads && first_threads[1] < fork.team.size)
        seconds_alone = spread(&fork, first_threads);
    else
        fork_threads(&fork, fork.team.size, run_kept_member);
    heddle_count_region(region, heddle_seconds() - start, seconds_alone);
}
