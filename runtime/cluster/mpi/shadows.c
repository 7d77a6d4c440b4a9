/* Shadows that a rank computes itself, by repeating the iterations at the edge of its neighbour's box.
 *
 * What it has fetched of the neighbour's last results, it will want of the next too. The two decide alike without a
 * word, since the decision rests only on what one has lent the other. */
#include "runtime/cluster/mpi/ranks.h"

#include <string.h>

enum { WIDEST_STRIP = 8 };

/* Keeps the bytes that the repeater holds copies of and the owner owns, or with `are_held` false the others. */
static void select_held(Intervals *result, const Intervals *where, const Strip *strip, bool are_held)
{
    static Intervals held;
    heddle_select_owned(&heddle_ledger, &held, where, strip->owner, true);
    heddle_select_bytes(&held, &held,
                        strip->owner == heddle_ledger.rank ? heddle_transfer_with(&heddle_ledger.lent, strip->repeater)
                                                           : &heddle_ledger.copies,
                        true);
    heddle_select_bytes(result, where, &held, are_held);
}

static bool has_inputs(const Strip *strip)
{
    static Intervals inputs, foreign;
    heddle_find_inputs(&inputs, &strip->needs);
    heddle_select_owned(&heddle_ledger, &foreign, &inputs, strip->repeater, false);
    select_held(&foreign, &foreign, strip, false);
    return !foreign.count;
}

/* The one dimension in which two boxes differ, if they meet there; otherwise -1. */
static int shared_face(const HeddleBox *a, const HeddleBox *b)
{
    int face = -1;
    for (int d = 0; d < HEDDLE_MAX_RANK; d++) {
        if (a->begin[d] == b->begin[d] && a->end[d] == b->end[d])
            continue;
        if (face >= 0 || (a->end[d] != b->begin[d] && b->end[d] != a->begin[d]))
            return -1;
        face = d;
    }
    return heddle_points_in(a) > 0 && heddle_points_in(b) > 0 ? face : -1;
}

/* Finds the narrowest strip that writes all that is wanted, and nothing that the owner's other iterations may write. */
static bool find_strip(Strip *strip, const Share *share, int face)
{
    static Needs owners, others;
    static Intervals wanted, missed;
    const Exchange *exchange = &share->slot->exchange;
    const Iterations *iterations = &exchange->iterations;
    const HeddleBox *box = &exchange->boxes[strip->owner];
    bool is_at_begin = box->begin[face] == exchange->boxes[strip->repeater].end[face];
    heddle_find_box_needs(&owners, iterations, box, strip->owner);
    select_held(&wanted, &owners.written, strip, true);
    for (int64_t width = 1; wanted.count && width <= WIDEST_STRIP && width < box->end[face] - box->begin[face];
         width++) {
        HeddleBox rest = strip->box = *box;
        if (is_at_begin)
            rest.begin[face] = strip->box.end[face] = box->begin[face] + width;
        else
            rest.end[face] = strip->box.begin[face] = box->end[face] - width;
        heddle_find_box_needs(&strip->needs, iterations, &strip->box, strip->owner);
        heddle_select_bytes(&missed, &wanted, &strip->needs.written, false);
        if (missed.count)
            continue;
        double work = (double)share->launch.on_threads.work * heddle_points_in(&strip->box) /
                      heddle_points_in(&iterations->whole);
        heddle_select_bytes(&missed, &strip->needs.written, &owners.written, false);
        return (share->is_forced || heddle_repeating_pays(work, heddle_bytes_in(&wanted))) && !missed.count &&
               !strip->needs.loose.count && heddle_find_box_needs(&others, iterations, &rest, strip->owner) &&
               !heddle_intervals_meet(&others.written, &strip->needs.written) && has_inputs(strip);
    }
    return false;
}

static void find_strips(const Share *share)
{
    Slot *slot = share->slot;
    const int own = heddle_ledger.rank;
    slot->strip_count = 0;
    for (int rank = 0; rank < heddle_ledger.size; rank++) {
        int face = shared_face(&slot->exchange.boxes[own], &slot->exchange.boxes[rank]);
        for (int repeats = 0; face >= 0 && repeats < 2; repeats++) {
            Strip *strip = &slot->strips[slot->strip_count];
            strip->owner = repeats ? rank : own;
            strip->repeater = repeats ? own : rank;
            slot->strip_count += find_strip(strip, share, face);
        }
    }
}

static void repeat(Share *share, const Strip *strip)
{
    _Alignas(CACHE_LINE) int64_t discarded[(share->slot->nest->on_ranks->partial_size / (int64_t)sizeof(int64_t)) + 1];
    memcpy(discarded, share->launch.on_threads.start, (size_t)share->slot->nest->on_ranks->partial_size);
    heddle_bring_home(&strip->needs.all);
    heddle_note_writes(HOST, &strip->needs.written, false);
    heddle_drop_twins(&strip->needs.written);
    heddle_run_box(share, &strip->box, discarded);
    share->has_recomputed = true;
}

/* A device may round otherwise than the host that would repeat it. */
void heddle_recompute_shadows(Share *share)
{
    Slot *slot = share->slot;
    bool is_suited = !slot->exchange.is_pipeline && !slot->exchange.changes_owners && !slot->nest->on_device &&
                     !slot->nest->narrow && !share->launch.on_threads.copy_count;
    if (is_suited && slot->runs > 1 && heddle_is_doubling(slot->runs))
        find_strips(share);
    for (Strip *strip = slot->strips; strip != slot->strips + slot->strip_count; strip++) {
        strip->is_repeated = is_suited && has_inputs(strip);
        if (strip->is_repeated && strip->repeater == heddle_ledger.rank)
            repeat(share, strip);
    }
}

void heddle_note_shadows(const Slot *slot)
{
    for (const Strip *strip = slot->strips; strip != slot->strips + slot->strip_count; strip++)
        if (strip->is_repeated)
            heddle_add_all(strip->owner == heddle_ledger.rank
                               ? heddle_transfer_with(&heddle_ledger.lent, strip->repeater)
                               : &heddle_ledger.copies,
                           &strip->needs.written);
}
