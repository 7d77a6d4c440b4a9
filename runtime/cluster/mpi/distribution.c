/* Maps iterations to ranks. The first launch that writes an array spreads it in the grid that costs least, and later
 * ones follow their data, so arrays that are used together end up aligned. Data moves to a better partition once
 * staying has lost as much as moving costs. */
#include "runtime/cluster/mpi/ranks.h"

#include <string.h>

/* Differences below this part of a launch's time are beyond the model. Without the model, only balance counts. */
static const double least_difference = 0.03, most_forced_imbalance = 1.15;

static Needs needs;

/* A launch's time while its data stays: the slowest rank's work, and what a rank inside the grid touches beyond its
 * share. */
static double steady_seconds(const Task *task, const Partition *partition)
{
    const HeddleBox *whole = &task->iterations.whole, *box = NULL;
    int most_faces = -1;
    for (const HeddleBox *own = partition->boxes; own != partition->boxes + heddle_ledger.size; own++) {
        int faces = 0;
        for (int d = 0; d < HEDDLE_MAX_RANK; d++)
            faces += (own->begin[d] != whole->begin[d]) + (own->end[d] != whole->end[d]);
        if (heddle_points_in(own) > 0 && faces > most_faces) {
            most_faces = faces;
            box = own;
        }
    }
    heddle_find_box_needs(&needs, &task->iterations, whole, 0);
    double share = (double)heddle_bytes_in(&needs.all) * heddle_points_in(box) / heddle_points_in(whole);
    heddle_find_box_needs(&needs, &task->iterations, box, 0);
    return heddle_work_seconds((double)task->work * partition->load) +
           heddle_message_seconds((double)heddle_bytes_in(&needs.all) - share) +
           heddle_interval_seconds(needs.all.count);
}

static double moving_seconds(const Task *task, const Partition *partition)
{
    static Intervals lacking;
    double bytes = 0;
    for (int rank = 0; rank < heddle_ledger.size; rank++) {
        heddle_find_box_needs(&needs, &task->iterations, &partition->boxes[rank], rank);
        heddle_select_owned(&heddle_ledger, &lacking, &needs.all, rank, false);
        bytes += (double)heddle_bytes_in(&lacking);
    }
    return heddle_message_seconds(bytes);
}

/* Only a pipeline whose rows are whole can run in stages. */
static void choose_grid(int64_t best[HEDDLE_MAX_RANK], const Task *task, Partition *scratch)
{
    const int64_t ranks = heddle_ledger.size, dimensions = task->is_pipeline ? 1 : task->cut_rank;
    double least = 0;
    for (int64_t third = 1; third <= (dimensions > 2 ? ranks : 1); third++)
        for (int64_t second = 1; ranks % third == 0 && second <= (dimensions > 1 ? ranks / third : 1); second++) {
            if (ranks / third % second)
                continue;
            const int64_t sides[] = {ranks / third / second, second, third};
            heddle_cut_afresh(scratch, &task->iterations.whole, sides);
            double seconds = dimensions > 1 ? steady_seconds(task, scratch) : 0;
            if (sides[0] == ranks || seconds < least * (1 - least_difference)) {
                least = seconds;
                memcpy(best, sides, sizeof sides);
            }
        }
}

/* Whether two grids are the same but for the order of their axes. */
static bool are_alike(const int64_t *a, const int64_t *b)
{
    return a[0] * a[1] * a[2] == b[0] * b[1] * b[2] && a[0] + a[1] + a[2] == b[0] + b[1] + b[2];
}

Choice heddle_choose_partition(Preference *preference, const Task *task)
{
    static Partition followed, fresh;
    Following following = heddle_follow_data(&followed, task);
    if (following == FOLLOWS_DECLARATION)
        return (Choice){&followed};
    int64_t given[HEDDLE_MAX_RANK] = {1, 1, 1};
    int given_rank = heddle_given_grid(task->cut_rank, given);
    if (!given_rank && (heddle_is_doubling(++preference->choices) || task->cut_rank == 1))
        choose_grid(preference->sides, task, &fresh);
    heddle_cut_afresh(&fresh, &task->iterations.whole, given_rank ? given : preference->sides);
    bool has_same_grid = are_alike(followed.sides, fresh.sides);
    if (following == FOLLOWS_NOTHING || (given_rank > 1 && given_rank <= task->cut_rank && !has_same_grid))
        return (Choice){&fresh};
    if (is_forced())
        return (Choice){followed.load <= most_forced_imbalance * fresh.load ? &followed : &fresh};

    double seconds = heddle_work_seconds((double)task->work * fresh.load),
           loss = memcmp(followed.sides, fresh.sides, sizeof fresh.sides) == 0
                      ? heddle_work_seconds((double)task->work * followed.load) - seconds
                      : steady_seconds(task, &followed) - steady_seconds(task, &fresh);
    if (loss <= least_difference * seconds)
        return (Choice){&followed};
    double price = moving_seconds(task, &fresh) - moving_seconds(task, &followed);
    if (preference->regret + loss <= price)
        return (Choice){&followed, loss, price};
    preference->regret = 0;
    return (Choice){&fresh};
}
