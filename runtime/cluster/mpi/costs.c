/* Decides between the cluster and rank 0. As for a device, data moves once what would have been saved covers the cost.
 */
#include "runtime/cluster/mpi/ranks.h"

#include <math.h>

int omp_get_max_threads(void);

static const double seconds_per_work = 0.15e-9, seconds_per_hop = 1.5e-6, seconds_per_byte = 2.5e-10,
                    seconds_per_interval = 40e-9;

static double credit, earned;

double heddle_work_seconds(double work)
{
    return work * seconds_per_work / omp_get_max_threads();
}

double heddle_message_seconds(double bytes)
{
    return bytes * seconds_per_byte;
}

double heddle_interval_seconds(size_t count)
{
    return (double)count * seconds_per_interval;
}

bool heddle_repeating_pays(double work, int64_t bytes)
{
    return work * seconds_per_work < seconds_per_hop + heddle_message_seconds((double)bytes);
}

double heddle_cluster_gain(int64_t work, double load)
{
    return (heddle_work_seconds((double)work) * (load < 1 ? 1 - load : 0)) -
           (seconds_per_hop * (1 + log2(heddle_ledger.size)));
}

static int64_t bytes_of_all(const Transfers *transfers)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < transfers->count; i++)
        bytes += heddle_bytes_in(&transfers->items[i].bytes);
    return bytes;
}

bool heddle_moving_pays(Patience *patience, double gain, int64_t moving_bytes, int64_t bytes_away)
{
    double to_move = (double)moving_bytes * seconds_per_byte, to_stay = 2 * (double)bytes_away * seconds_per_byte;
    if (gain + to_stay <= to_move) {
        double price = 2 * to_move * (double)(1 << patience->doublings);
        credit += gain > 0 ? gain : 0;
        /* Cheaper moves may spend the common credit before it ever covers this one. */
        patience->forgone += gain > 0 ? gain : 0;
        if (gain <= 0 || fmax(credit, patience->forgone) < price)
            return false;
        credit = fmax(credit - price, 0);
        heddle_note_move(patience, 2 * to_move, earned);
    }
    earned += gain;
    return true;
}

bool heddle_cluster_pays(Patience *patience, const Slot *slot, const Needs *needs, int64_t work)
{
    static Intervals away;
    static Transfers sends, receives;
    const Exchange *exchange = &slot->exchange;
    heddle_select_lacking(&heddle_ledger, &away, &needs->all);
    heddle_find_transfers(&heddle_ledger, exchange, &sends, &receives);
    int64_t moving = exchange->moving_bytes - bytes_of_all(&exchange->wanted) + bytes_of_all(&sends);
    double gain = heddle_cluster_gain(work, slot->load) - heddle_interval_seconds(exchange->own.all.count);
    return heddle_moving_pays(patience, gain, moving, heddle_bytes_in(&away));
}
