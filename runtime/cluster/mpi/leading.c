/* Rank 0's side: whether a launch goes to the cluster, and the program's own accesses meanwhile. */
#include "runtime/cluster/mpi/ranks.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOWS = 16, LEAST_WORK_PER_STEP = 1 << 17 };

typedef struct {
    Site *counters;
    Patience patience;
    Preference preference;
} ClusterSite;

/* For each stretch of addresses that the mirror takes whole, the places in it that are used. */
static Interval windows[WINDOWS];

static void send_fetched(Message *order)
{
    static Transfers sends;
    const Intervals where = heddle_take_intervals(order);
    sends.count = 0;
    heddle_select_owned(&heddle_ledger, heddle_transfer_with(&sends, 0), &where, heddle_ledger.rank, true);
    heddle_transfer(&sends, &(Transfers){0});
    heddle_note_transfers(&heddle_ledger, &sends, &(Transfers){0});
}

static bool fetch(const Intervals *where)
{
    static Transfers receives;
    static Intervals missing;
    heddle_find_sources(&heddle_ledger, where, &receives);
    if (!receives.count)
        return false;
    int saved_errno = errno;
    missing.count = 0;
    for (size_t i = 0; i < receives.count; i++)
        heddle_add_all(&missing, &receives.items[i].bytes);
    heddle_put_intervals(heddle_begin_order(send_fetched), &missing);
    heddle_send_order();
    heddle_transfer(&(Transfers){0}, &receives);
    heddle_note_transfers(&heddle_ledger, &(Transfers){0}, &receives);
    errno = saved_errno;
    return true;
}

static void claim(const Intervals *where)
{
    if (heddle_settle_claim(&heddle_ledger, where))
        heddle_defer_claim(where);
    heddle_drop_twins(where);
}

static void end_span(void)
{
    claim(ALL_BYTES);
    memset(windows, 0, sizeof windows);
}

static int64_t bytes_away(void)
{
    return heddle_ledger.owners.bytes;
}

bool heddle_reach_ranks(void)
{
    static const OtherRanks other_ranks = {fetch, claim, end_span, bytes_away};
    if (heddle_ledger.size == 1 || !heddle_begin_span(NULL))
        return false;
    heddle_other_ranks = &other_ranks;
    return true;
}

/* No two of the addresses so far may fall on one place of the mirror. */
bool heddle_find_places(const Needs *needs)
{
    uintptr_t mask = heddle_rank_mirror.mask;
    for (const Interval *bytes = needs->all.items;
         needs->spread <= mask && bytes != needs->all.items + needs->all.count; bytes++) {
        uintptr_t window = (bytes->begin + HEDDLE_MIRROR_SHIFT) / (mask + 1),
                  begin = (bytes->begin + HEDDLE_MIRROR_SHIFT) & mask;
        if (window >= WINDOWS)
            return false;
        Interval *used = &windows[window];
        uintptr_t end = begin + (bytes->end - bytes->begin);
        *used = (Interval){used->end && used->begin < begin ? used->begin : begin, used->end > end ? used->end : end};
    }
    for (const Interval *a = windows; a != windows + WINDOWS; a++)
        for (const Interval *b = a + 1; a->end && b != windows + WINDOWS; b++)
            if (a->begin < b->end && b->begin < a->end)
                return false;
    return needs->spread <= mask;
}

static void choose_layout(Slot *slot, Preference *preference, const HeddleDeviceLaunch *launch)
{
    const HeddleClusterNest *nest = slot->nest;
    const Task task = {{launch->footprint, slot->exchange.iterations.whole},
                       preference->cuts_root_only ? 1 : nest->cut_rank,
                       launch->on_threads.work,
                       !nest->takes_any_order,
                       nest->on_ranks->flags & HEDDLE_NEST_PIPELINE};
    Choice choice = heddle_choose_partition(preference, &task);
    heddle_lay_out(slot, launch, choice.partition);
    slot->loss = choice.loss;
    slot->price = choice.price;
    slot->declarations = heddle_declarations;
    if (!slot->exchange.is_possible && (slot->is_cut[1] || slot->is_cut[2])) {
        preference->cuts_root_only = true;
        choose_layout(slot, preference, launch);
    }
}

/* A layout is chosen again if other nests have moved its data, though ever more seldom if that keeps happening. */
static void renew_layout(Slot *slot, Preference *preference, const HeddleDeviceLaunch *launch)
{
    bool is_outdated = !slot->layout.size || slot->declarations != heddle_declarations ||
                       (slot->loss > 0 && preference->regret > slot->price);
    if (!is_outdated && !heddle_is_planned(&heddle_ledger, &slot->exchange))
        heddle_plan_exchange(&heddle_ledger, &slot->exchange);
    if (is_outdated || (slot->exchange.changes_owners && heddle_is_doubling(++slot->moves)))
        choose_layout(slot, preference, launch);
}

/* Loose bytes may not exist. Those that another rank is to own are sent afresh, so that it starts from their twin. */
static bool prepare_loose_bytes(const Exchange *exchange, const Needs *needs)
{
    static Transfers sends, receives;
    static Intervals loose;
    if (!needs->loose.count)
        return true;
    claim(&exchange->loose_leaving);
    heddle_find_transfers(&heddle_ledger, exchange, &sends, &receives);
    for (size_t i = 0; i < sends.count; i++) {
        heddle_select_bytes(&loose, &sends.items[i].bytes, &needs->loose, true);
        if (!heddle_are_readable(&loose))
            return false;
    }
    heddle_bring_home(&exchange->loose_leaving);
    heddle_keep_twins(&exchange->loose_leaving);
    return true;
}

static void count_launch(const ClusterSite *site, const Slot *slot, double seconds)
{
    for (int d = 0; d < slot->nest->cut_rank; d++)
        if (!d || slot->is_cut[d]) {
            site->counters->loops[d].cluster++;
            site->counters->loops[d].nanoseconds += (int64_t)(seconds * 1e9);
        }
}

static bool distribute(HeddleClusterNest *nest, const HeddleDeviceLaunch *launch, int *last_errno)
{
    static Needs needs;
    const HeddleFootprint *footprint = &launch->footprint;
    double start = heddle_seconds();
    ClusterSite *site = nest->site ? nest->site : (nest->site = calloc(1, sizeof(ClusterSite)));
    if (!site || (!site->counters && !(site->counters = heddle_new_site(nest->on_ranks->loops, nest->cut_rank))))
        return false;
    /* Ranks follow the row tables while they settle the launch, so those must not change owners in it. */
    if (footprint->end <= footprint->begin ||
        !heddle_find_needs(&needs, footprint, footprint->begin, footprint->end, false) ||
        heddle_intervals_meet(&needs.tables, &needs.written) || !heddle_find_places(&needs) ||
        !heddle_are_originals_apart(nest, &launch->on_threads, &needs.written) ||
        !heddle_prepare_originals(nest, &launch->on_threads))
        return false;
    Slot *slot = heddle_slot_for(nest, launch, &needs.tables);
    if (heddle_points_in(&slot->exchange.iterations.whole) == 0)
        return false;
    renew_layout(slot, &site->preference, launch);
    if (!slot->exchange.is_possible ||
        !(is_forced() || heddle_cluster_pays(&site->patience, slot, &needs, launch->on_threads.work)) ||
        !prepare_loose_bytes(&slot->exchange, &needs))
        return false;
    heddle_run_parts(slot, launch, site->counters->loops, last_errno);
    heddle_claim_originals(nest, &launch->on_threads);
    heddle_forget_scans(&needs.written);
    heddle_renew_span();
    site->preference.regret += slot->loss;
    count_launch(site, slot, heddle_seconds() - start);
    return true;
}

/* What cannot be distributed may still suit rank 0's device. */
static bool offload_whole(HeddleClusterNest *nest, const HeddleDeviceLaunch *launch, int *last_errno)
{
    static Needs needs;
    const HeddleFootprint *footprint = &launch->footprint;
    if (!nest->on_device || !heddle_find_needs(&needs, footprint, footprint->begin, footprint->end, false))
        return false;
    if (heddle_other_ranks) {
        fetch(&needs.all);
        claim(&needs.written);
        if (!heddle_prepare_originals(nest, &launch->on_threads))
            return false;
    }
    memcpy((void *)launch->on_threads.environment, &heddle_own_mirror, sizeof heddle_own_mirror);
    return heddle_offload(nest->on_device, launch, footprint->begin, footprint->end, last_errno);
}

static bool launch_in_span(HeddleClusterNest *nest, const HeddleDeviceLaunch *launch, int *last_errno)
{
    if (heddle_is_surveying)
        return heddle_survey_launch(nest, launch, last_errno);
    return (heddle_reach_ranks() && distribute(nest, launch, last_errno)) || offload_whole(nest, launch, last_errno);
}

/* A survey decides as two ranks would. */
static int deciding_ranks(void)
{
    return heddle_is_surveying ? 2 : heddle_ledger.size;
}

int64_t heddle_launch_on_cluster(HeddleClusterNest *nest, const HeddleDeviceLaunch *launch)
{
    int last_errno = errno;
    bool was_in_span = heddle_in_span;
    Activity before = heddle_begin_activity(ACTIVITY_LAUNCHING);
    bool has_run = nest->version <= HEDDLE_CLUSTER_ABI_VERSION && heddle_can_leave_thread() &&
                   heddle_begin_span(NULL) && launch_in_span(nest, launch, &last_errno);
    heddle_end_activity(before);
    if (!has_run)
        heddle_stay_on_host(&launch->footprint, was_in_span);
    errno = last_errno;
    return has_run;
}

int64_t heddle_cluster_appeals(HeddleClusterNest *nest, int64_t work)
{
    return (deciding_ranks() > 1 && (is_forced() || heddle_cluster_gain(work, 1.0 / deciding_ranks()) > 0)) ||
           (nest->on_device && heddle_device_appeals(nest->on_device, work));
}

int64_t heddle_threads_yield_to_cluster(HeddleDriverOpener *open_driver, int64_t role, int64_t work, int64_t trips)
{
    bool is_worth = role == HEDDLE_THREADS_INSTEAD_OF_DEVICE && trips > 0 &&
                    (heddle_in_span || work / trips / deciding_ranks() >= LEAST_WORK_PER_STEP);
    if (deciding_ranks() > 1 && role >= HEDDLE_THREADS_AROUND_DEVICE && (is_worth || is_forced()))
        return 1;
    return heddle_threads_yield(open_driver, open_driver ? role : HEDDLE_THREADS_END_SPAN, work, trips);
}
