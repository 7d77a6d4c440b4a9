#include "runtime/cluster/ledger.h"

#include <string.h>

Intervals *heddle_transfer_with(Transfers *transfers, int peer)
{
    size_t at = transfers->count, known = transfers->capacity;
    while (at && transfers->items[at - 1].peer >= peer)
        at--;
    if (at < transfers->count && transfers->items[at].peer == peer)
        return &transfers->items[at].bytes;
    transfers->items = heddle_reserve(transfers->items, &transfers->capacity, transfers->count + 1, sizeof(Transfer));
    memset(transfers->items + known, 0, (transfers->capacity - known) * sizeof(Transfer));
    Transfer spare = {
        peer, {transfers->items[transfers->count].bytes.items, 0, transfers->items[transfers->count].bytes.capacity}};
    memmove(transfers->items + at + 1, transfers->items + at, (transfers->count++ - at) * sizeof(Transfer));
    transfers->items[at] = spare;
    return &transfers->items[at].bytes;
}

static void add_transfer(Transfers *transfers, int peer, const Intervals *bytes)
{
    if (bytes->count)
        heddle_add_all(heddle_transfer_with(transfers, peer), bytes);
}

static const Intervals *lent_to(const Ledger *ledger, int peer)
{
    static const Intervals nothing;
    for (size_t i = 0; i < ledger->lent.count; i++)
        if (ledger->lent.items[i].peer == peer)
            return &ledger->lent.items[i].bytes;
    return &nothing;
}

void heddle_select_owned(const Ledger *ledger, Intervals *result, const Intervals *where, int owner, bool is_owned)
{
    size_t hint = 0;
    result->count = 0;
    for (const Interval *interval = where->items; interval != where->items + where->count; interval++)
        for (uintptr_t at = interval->begin; at < interval->end;) {
            Segment segment = heddle_segment_at(&ledger->owners, &hint, at, interval->end);
            if ((segment.state == (unsigned)owner + AT_HOME) == is_owned)
                heddle_add_interval(result, segment.begin, segment.end);
            at = segment.end;
        }
}

void heddle_select_lacking(const Ledger *ledger, Intervals *result, const Intervals *where)
{
    heddle_select_owned(ledger, result, where, ledger->rank, false);
    heddle_select_bytes(result, result, &ledger->copies, false);
}

static void sort_by_owners(const Ledger *ledger, const Intervals *where, int left_out, Transfers *sources)
{
    size_t hint = 0;
    sources->count = 0;
    for (const Interval *interval = where->items; interval != where->items + where->count; interval++)
        for (uintptr_t at = interval->begin; at < interval->end;) {
            Segment segment = heddle_segment_at(&ledger->owners, &hint, at, interval->end);
            int owner = (int)(segment.state - AT_HOME);
            if (owner != left_out)
                heddle_add_interval(heddle_transfer_with(sources, owner), segment.begin, segment.end);
            at = segment.end;
        }
}

void heddle_find_owners(const Ledger *ledger, const Intervals *where, Transfers *owners)
{
    sort_by_owners(ledger, where, -1, owners);
}

void heddle_find_sources(Ledger *ledger, const Intervals *where, Transfers *sources)
{
    static Intervals lacking;
    heddle_select_bytes(&lacking, where, &ledger->copies, false);
    sort_by_owners(ledger, &lacking, ledger->rank, sources);
}

bool heddle_is_planned(const Ledger *ledger, const Exchange *exchange)
{
    return exchange->epoch == ledger->epoch + 1;
}

double heddle_points_in(const HeddleBox *box)
{
    double points = 1;
    for (int d = 0; d < HEDDLE_MAX_RANK; d++)
        points *= box->begin[d] < box->end[d] ? (double)((uint64_t)box->end[d] - (uint64_t)box->begin[d]) : 0;
    return points;
}

Portion heddle_portion_of(const Iterations *iterations, const HeddleBox *box, int rank)
{
    Portion portion = {*box, iterations->picks ? iterations->picks + (rank * iterations->footprint.count) : NULL};
    for (int d = 1; d < HEDDLE_MAX_RANK; d++) {
        portion.box.begin[d] = box->begin[d] == iterations->whole.begin[d] ? INT64_MIN : box->begin[d];
        portion.box.end[d] = box->end[d] == iterations->whole.end[d] ? INT64_MAX : box->end[d];
    }
    return portion;
}

bool heddle_find_box_needs(Needs *needs, const Iterations *iterations, const HeddleBox *box, int rank)
{
    const Portion portion = heddle_portion_of(iterations, box, rank);
    HeddleFootprint footprint = heddle_points_in(box) > 0 ? iterations->footprint : (HeddleFootprint){0};
    footprint.portion = &portion;
    return heddle_find_needs(needs, &footprint, box->begin[0], box->end[0], false);
}

static bool find_part(Ledger *ledger, const Exchange *exchange, int rank, Needs *needs)
{
    ledger->steps++;
    return heddle_find_box_needs(needs, &exchange->iterations, &exchange->boxes[rank], rank);
}

void heddle_find_inputs(Intervals *inputs, const Needs *needs)
{
    inputs->count = 0;
    heddle_add_all(inputs, &needs->solid);
    heddle_add_all(inputs, &needs->loose);
}

/* Adds a rank's part to the bytes that move, and to the loose ones that leave rank 0, which alone needs these. */
static void weigh_part(const Ledger *ledger, Exchange *exchange, const Needs *needs, const Intervals *wanted,
                       const Intervals *gained)
{
    static Intervals bytes;
    exchange->moving_bytes += heddle_bytes_in(wanted);
    heddle_select_bytes(&bytes, gained, &needs->covered, false);
    heddle_select_bytes(&bytes, &bytes, wanted, false);
    exchange->moving_bytes += heddle_bytes_in(&bytes);
    heddle_select_owned(ledger, &bytes, gained, 0, true);
    heddle_select_bytes(&bytes, &bytes, &needs->solid, false);
    heddle_select_bytes(&bytes, &bytes, &needs->covered, false);
    heddle_add_all(&exchange->loose_leaving, &bytes);
}

void heddle_plan_exchange(Ledger *ledger, Exchange *exchange)
{
    static Needs other;
    static Intervals own_inputs, inputs, wanted, gained, flow;
    exchange->epoch = ledger->epoch + 1;
    exchange->written.count = exchange->wanted.count = exchange->loose_leaving.count = exchange->downstream.count =
        exchange->upstream.count = 0;
    exchange->moving_bytes = 0;
    exchange->changes_owners = false;
    exchange->is_possible = find_part(ledger, exchange, ledger->rank, &exchange->own);
    heddle_find_inputs(&own_inputs, &exchange->own);
    sort_by_owners(ledger, &own_inputs, ledger->rank, &exchange->sources);
    int64_t written_bytes = 0;
    for (int rank = 0; exchange->is_possible && rank < ledger->size; rank++) {
        exchange->is_possible = find_part(ledger, exchange, rank, &other);
        written_bytes += heddle_bytes_in(&other.written);
        for (size_t i = 0; i < other.written.count; i++)
            heddle_add_interval(&exchange->written, other.written.items[i].begin, other.written.items[i].end);
        heddle_select_owned(ledger, &gained, &other.written, rank, false);
        exchange->changes_owners |= gained.count > 0;
        if (rank == ledger->rank)
            continue;
        heddle_find_inputs(&inputs, &other);
        heddle_select_owned(ledger, &wanted, &inputs, ledger->rank, true);
        add_transfer(&exchange->wanted, rank, &wanted);
        if (!ledger->rank)
            weigh_part(ledger, exchange, &other, &wanted, &gained);
        if (!exchange->is_pipeline)
            continue;
        bool is_later = rank > ledger->rank;
        heddle_select_bytes(&flow, is_later ? &inputs : &own_inputs, is_later ? &exchange->own.written : &other.written,
                            true);
        add_transfer(is_later ? &exchange->downstream : &exchange->upstream, rank, &flow);
    }
    heddle_normalize(&exchange->written);
    exchange->is_possible &= written_bytes == heddle_bytes_in(&exchange->written);
}

void heddle_find_transfers(Ledger *ledger, const Exchange *exchange, Transfers *sends, Transfers *receives)
{
    static Intervals lacking;
    sends->count = receives->count = 0;
    for (const Transfer *wanted = exchange->wanted.items; wanted != exchange->wanted.items + exchange->wanted.count;
         wanted++) {
        heddle_select_bytes(&lacking, &wanted->bytes, lent_to(ledger, wanted->peer), false);
        add_transfer(sends, wanted->peer, &lacking);
    }
    for (const Transfer *source = exchange->sources.items; source != exchange->sources.items + exchange->sources.count;
         source++) {
        heddle_select_bytes(&lacking, &source->bytes, &ledger->copies, false);
        add_transfer(receives, source->peer, &lacking);
    }
    ledger->steps += (int64_t)(exchange->wanted.count + exchange->sources.count);
}

void heddle_note_transfers(Ledger *ledger, const Transfers *sends, const Transfers *receives)
{
    for (size_t i = 0; i < sends->count; i++)
        add_transfer(&ledger->lent, sends->items[i].peer, &sends->items[i].bytes);
    for (size_t i = 0; i < receives->count; i++)
        heddle_add_all(&ledger->copies, &receives->items[i].bytes);
}

bool heddle_drop_copies(Ledger *ledger, const Intervals *written)
{
    bool had_lent = false;
    heddle_select_bytes(&ledger->copies, &ledger->copies, written, false);
    size_t kept = 0;
    for (Transfer *lent = ledger->lent.items; lent != ledger->lent.items + ledger->lent.count; lent++) {
        int64_t before = heddle_bytes_in(&lent->bytes);
        heddle_select_bytes(&lent->bytes, &lent->bytes, written, false);
        had_lent |= heddle_bytes_in(&lent->bytes) != before;
        if (lent->bytes.count) {
            Transfer spare = ledger->lent.items[kept];
            ledger->lent.items[kept++] = *lent;
            *lent = lent == &ledger->lent.items[kept - 1] ? *lent : spare;
        }
    }
    ledger->steps += (int64_t)ledger->lent.count;
    ledger->lent.count = kept;
    return had_lent;
}

void heddle_settle_exchange(Ledger *ledger, const Exchange *exchange)
{
    static Needs other;
    heddle_drop_copies(ledger, &exchange->written);
    ledger->lost.count = 0;
    if (!exchange->changes_owners)
        return;
    heddle_select_owned(ledger, &ledger->lost, &exchange->written, ledger->rank, true);
    heddle_select_bytes(&ledger->lost, &ledger->lost, &exchange->own.written, false);
    for (int rank = 0; rank < ledger->size; rank++) {
        find_part(ledger, exchange, rank, &other);
        heddle_change_segments(&ledger->owners, &other.written, (Change){.added = (unsigned)rank + AT_HOME});
    }
    ledger->epoch++;
}

/* Returns whether an owner has changed. */
static bool change_owner(Ledger *ledger, const Intervals *where, int owner)
{
    static Intervals gained, lost;
    heddle_select_owned(ledger, &gained, where, owner, false);
    heddle_select_owned(ledger, &lost, &gained, ledger->rank, true);
    heddle_add_all(&ledger->lost, &lost);
    heddle_change_segments(&ledger->owners, &gained, (Change){.added = (unsigned)owner + AT_HOME});
    ledger->epoch += gained.count > 0;
    return gained.count;
}

bool heddle_settle_claim(Ledger *ledger, const Intervals *where)
{
    ledger->lost.count = 0;
    bool has_gained = change_owner(ledger, where, 0);
    return heddle_drop_copies(ledger, where) || has_gained;
}

void heddle_settle_writing(Ledger *ledger, const Intervals *where, int owner)
{
    change_owner(ledger, where, owner);
    heddle_drop_copies(ledger, where);
}

void heddle_settle_forgetting(Ledger *ledger, const Intervals *where)
{
    Intervals *copies = ledger->rank ? heddle_transfer_with(&ledger->lent, 0) : &ledger->copies;
    heddle_select_bytes(copies, copies, where, false);
}
