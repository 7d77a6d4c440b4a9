/* Decides whether a launch gets the team or runs on the calling thread.
 *
 * What a fork costs depends on the machine, on its load and on whether the workers sleep, so it is measured. A long
 * launch always forks. For shorter ones each nest times both ways, keeps to the faster, and now and then spends a small
 * share of its time on trying the other again. */
#include "runtime/internal.h"

#include <math.h>

enum { ALONE, TEAM, TRIAL_LAUNCHES = 4, TIME_PER_TRIAL = 50, FORKS_IN_LONG_LAUNCH = 10 };

static const double first_guess_per_work = 0.15e-9, long_launch = 1e-3;
static const double decisive_launch = 1e-2, least_share_of_run = 0.03;

/* Until the first fork, this is a guess at the cost of starting the threads. */
static double fork_seconds = 200e-6;

/* What launches have taken before the first fork, and when the program began. */
static double seconds_unforked, birth;
static bool has_forked;

__attribute__((constructor(101))) static void note_birth(void)
{
    birth = heddle_seconds();
}

static Experience *experience_for(CostModel *model, int64_t work)
{
    return &model->classes[work > 0 ? 63 - __builtin_clzll((uint64_t)work) : 0];
}

static double expected_seconds(const CostModel *model, int64_t work)
{
    return (double)work * (model->seconds_per_work > 0 ? model->seconds_per_work : first_guess_per_work);
}

static bool is_long(double seconds)
{
    return seconds > long_launch && seconds > FORKS_IN_LONG_LAUNCH * fork_seconds;
}

bool heddle_workers_pay(const CostModel *model, int64_t work, double now)
{
    double alone = expected_seconds(model, work);
    return has_forked || alone > decisive_launch || seconds_unforked + alone > least_share_of_run * (now - birth);
}

bool heddle_team_pays(CostModel *model, int64_t work, int threads)
{
    double alone = expected_seconds(model, work);
    if (is_long(alone))
        return true;
    Experience *experience = experience_for(model, work);
    if (!experience->is_known) {
        *experience = (Experience){.seconds_per_work = {INFINITY, INFINITY}, .is_known = true};
        experience->prefers_team = alone - (alone / threads) > 2 * fork_seconds;
        experience->until_trial = TIME_PER_TRIAL * (experience->prefers_team ? alone : fork_seconds / 4);
    }
    return experience->prefers_team != (experience->trial_launches > 0);
}

void heddle_learn(CostModel *model, int64_t work, int threads, double seconds, double overhead)
{
    int way = threads > 1 ? TEAM : ALONE;
    has_forked |= way == TEAM;
    seconds_unforked += seconds;
    if (way == TEAM)
        fork_seconds = overhead < 2 * fork_seconds ? (fork_seconds + overhead) / 2 : 1.5 * fork_seconds;
    model->seconds_per_work = (seconds - overhead) * threads / (double)(work + 1);
    Experience *experience = experience_for(model, work);
    if (!experience->is_known)
        return;
    /* Noise only ever adds time, so an estimate falls at once and rises slowly. */
    double rate = seconds / (double)(work + 1), *estimate = &experience->seconds_per_work[way];
    *estimate = rate < 1.1 * *estimate ? rate : 1.1 * *estimate;
    if (experience->trial_launches) {
        experience->until_trial += TIME_PER_TRIAL * seconds;
        if (--experience->trial_launches == 0)
            experience->prefers_team = experience->seconds_per_work[TEAM] < experience->seconds_per_work[ALONE];
        return;
    }
    experience->until_trial -= seconds;
    if (experience->until_trial < 0) {
        experience->until_trial = 0;
        experience->trial_launches = TRIAL_LAUNCHES;
        experience->seconds_per_work[!way] = INFINITY;
    }
}
