/* Keeps the main thread's time. A launch on threads brings its own times along, and so costs no reading of the clock.
 */
#include "runtime/profile/recorder.h"

#include <errno.h>

enum { MOST_THREADS = 4096 };

/* What a sample does not account for was spent off the processor, and probably elsewhere. */
static const double longest_sample = 0.05;

typedef struct {
    _Alignas(CACHE_LINE) double start;
    double seconds, waited;
} Member;

Recorder heddle_recorder;

static _Thread_local bool is_recorded;
static Activity activity = ACTIVITY_SEQUENTIAL;
static Costs costs;
static double mark, sampled_seconds;

static struct {
    Costs before;
    double start;
    Account *account;
    Way way;
} episode;

static struct {
    volatile sig_atomic_t is_running;
    int size;
    Member *members;
} team;

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

void heddle_begin_activities(void)
{
    is_recorded = true;
    mark = heddle_recorder.origin;
    team.members = heddle_map_records(MOST_THREADS, sizeof(Member));
}

static bool is_watching(void)
{
    return heddle_is_recording && is_recorded && !team.is_running;
}

static void set_busy(bool is_busy)
{
    atomic_signal_fence(memory_order_seq_cst);
    heddle_recorder.is_busy = is_busy;
    atomic_signal_fence(memory_order_seq_cst);
}

void heddle_add_costs(Costs *sum, const Costs *more, double factor)
{
    for (int i = 0; i < ACTIVITY_COUNT; i++)
        sum->seconds[i] += factor * more->seconds[i];
}

Costs heddle_costs(void)
{
    Costs now = costs;
    if (heddle_is_recording)
        now.seconds[activity] += heddle_seconds() - mark;
    return now;
}

static void advance(double now)
{
    costs.seconds[activity] += now - mark;
    mark = now;
}

static void begin_episode(void)
{
    episode.before = costs;
    episode.start = mark;
}

static void end_episode(void)
{
    Costs own = costs;
    heddle_add_costs(&own, &episode.before, -1);
    if (episode.account)
        heddle_note_event(EVENT_LAUNCH, heddle_number_of(episode.account), 0, episode.start, mark - episode.start);
    heddle_charge(episode.account ? episode.account : heddle_account_of(NULL, NULL, WAY_THREADS), &own);
}

Activity heddle_begin_activity(Activity next)
{
    if (!is_watching() || next == activity)
        return ACTIVITY_UNRECORDED;
    set_busy(true);
    Activity before = activity;
    advance(heddle_seconds());
    if (before == ACTIVITY_SEQUENTIAL) {
        episode.account = NULL;
        begin_episode();
    }
    activity = next;
    set_busy(false);
    return before;
}

Activity heddle_begin_shared_work(void)
{
    return heddle_recorder.ranks == 1 ? heddle_begin_activity(ACTIVITY_USEFUL) : ACTIVITY_UNRECORDED;
}

void heddle_end_activity(Activity before)
{
    if (before == ACTIVITY_UNRECORDED || !heddle_is_recording)
        return;
    int saved_errno = errno;
    set_busy(true);
    double now = heddle_seconds();
    if (activity != ACTIVITY_LAUNCHING)
        heddle_note_event((int)activity, 0, 0, mark, now - mark);
    advance(now);
    activity = before;
    if (before == ACTIVITY_SEQUENTIAL)
        end_episode();
    set_busy(false);
    errno = saved_errno;
}

void heddle_charge_launch(HeddleNest *nest, const HeddleLaunch *launch, Way way)
{
    if (!is_watching() || episode.account)
        return;
    episode.account = heddle_account_of(nest, launch, way);
    episode.way = way;
}

bool heddle_begin_team(HeddleNest *nest, const HeddleLaunch *launch, int threads)
{
    if (!is_watching() || threads > MOST_THREADS)
        return false;
    if (activity == ACTIVITY_SEQUENTIAL)
        episode.account = NULL;
    heddle_charge_launch(nest, launch, WAY_THREADS);
    team.size = threads;
    atomic_signal_fence(memory_order_seq_cst);
    team.is_running = true;
    return true;
}

void heddle_end_member(int thread, double start, double seconds, double seconds_waited)
{
    team.members[thread] = (Member){start, seconds, seconds_waited};
}

/* Shares a team's time out as the average over all threads that there are. */
static Costs costs_of_team(double seconds)
{
    Costs own = {0};
    if (team.size == 1) {
        own.seconds[heddle_recorder.threads == 1 ? ACTIVITY_USEFUL : ACTIVITY_SEQUENTIAL] = seconds;
        return own;
    }
    double busy = 0, longest = 0;
    for (int thread = 0; thread < team.size; thread++) {
        Member *member = &team.members[thread];
        if (member->seconds > 0)
            heddle_note_event(ACTIVITY_USEFUL, heddle_number_of(episode.account), thread, member->start,
                              member->seconds);
        busy += member->seconds - member->waited;
        longest = greater(longest, member->seconds);
        *member = (Member){0};
    }
    own.seconds[ACTIVITY_USEFUL] = busy / greater(team.size, heddle_recorder.threads);
    own.seconds[ACTIVITY_IMBALANCE] = longest - own.seconds[ACTIVITY_USEFUL];
    own.seconds[ACTIVITY_LAUNCHING] = seconds - longest;
    return own;
}

static void charge_team(double start, double seconds)
{
    advance(start);
    if (activity == ACTIVITY_SEQUENTIAL)
        begin_episode();
    Costs own = costs_of_team(seconds);
    if (episode.way != WAY_CLUSTER) {
        own.seconds[ACTIVITY_SEQUENTIAL] += own.seconds[ACTIVITY_USEFUL] * (1 - (1.0 / heddle_recorder.ranks));
        own.seconds[ACTIVITY_USEFUL] /= heddle_recorder.ranks;
    }
    heddle_add_costs(&costs, &own, 1);
    sampled_seconds += own.seconds[ACTIVITY_SEQUENTIAL];
    mark = start + seconds;
    if (activity == ACTIVITY_SEQUENTIAL)
        end_episode();
}

void heddle_end_team(double start, double seconds)
{
    set_busy(true);
    team.is_running = false;
    charge_team(start, seconds);
    set_busy(false);
}

/* A sample of sequential code stands for all of that since the last one. */
void heddle_sample(void)
{
    if (heddle_recorder.is_busy || !heddle_is_recording || !is_recorded)
        return;
    if (team.is_running) {
        heddle_charge_stack(heddle_present_stack(heddle_number_of(episode.account), true),
                            &(Costs){{[ACTIVITY_USEFUL] = 1}});
    } else if (activity == ACTIVITY_SEQUENTIAL) {
        double now = heddle_seconds(), all = costs.seconds[ACTIVITY_SEQUENTIAL] + now - mark,
               seconds = lesser(all - sampled_seconds, longest_sample);
        int stack = heddle_present_stack(NO_ACCOUNT, false);
        heddle_charge_stack(stack, &(Costs){{[ACTIVITY_SEQUENTIAL] = seconds}});
        heddle_note_event(EVENT_SAMPLE, stack, 0, now - lesser(seconds, now - mark), lesser(seconds, now - mark));
        sampled_seconds = all;
    } else if (activity == ACTIVITY_USEFUL && !episode.account) {
        /* An OpenMP team that spans the ranks is no nest, so the sample takes its time out of the episode. */
        double *counted = &episode.before.seconds[ACTIVITY_USEFUL],
               seconds = lesser(costs.seconds[ACTIVITY_USEFUL] + heddle_seconds() - mark - *counted, longest_sample);
        heddle_charge_stack(heddle_present_stack(NO_ACCOUNT, false), &(Costs){{[ACTIVITY_USEFUL] = seconds}});
        *counted += seconds;
    }
}
