/* Copies and fills of distributed memory. Each rank does the bytes that it owns, so nothing travels and nobody waits.
 * A copy thereby aligns its target with its source. */
#include "runtime/cluster/mpi/ranks.h"

#include <errno.h>
#include <string.h>

/* Below this, fetching the bytes costs no more than an order does. */
enum { FEWEST_BYTES = 1 << 14 };

static Interval take_interval(Message *order)
{
    return *(const Interval *)heddle_take(order, sizeof(Interval));
}

static void serve_copy(Message *order)
{
    static Transfers owners;
    Interval source = take_interval(order), target = take_interval(order);
    heddle_find_owners(&heddle_ledger, ONLY(source), &owners);
    heddle_ledger.lost.count = 0;
    for (Transfer *part = owners.items; part != owners.items + owners.count; part++) {
        if (part->peer == heddle_ledger.rank)
            heddle_bring_home(&part->bytes);
        for (Interval *bytes = part->bytes.items; bytes != part->bytes.items + part->bytes.count; bytes++) {
            Interval moved = {bytes->begin - source.begin + target.begin, bytes->end - source.begin + target.begin};
            if (part->peer == heddle_ledger.rank)
                memcpy(local(moved.begin), local(bytes->begin), bytes->end - bytes->begin);
            *bytes = moved;
        }
        heddle_settle_writing(&heddle_ledger, &part->bytes, part->peer);
    }
    heddle_drop_twins(ONLY(target));
    heddle_note_writes(HOST, ONLY(target), false);
    heddle_release_lost();
}

/* Rank 0 fills twinned bytes as well, since they may belong to an object that the program reads unannounced. */
static void serve_fill(Message *order)
{
    static Intervals own;
    Interval target = take_interval(order);
    int byte = (int)heddle_take_word(order);
    heddle_select_owned(&heddle_ledger, &own, ONLY(target), heddle_ledger.rank, true);
    const Intervals *twinned = heddle_twinned_part(target, true);
    heddle_add_all(&own, twinned);
    for (const Interval *bytes = own.items; bytes != own.items + own.count; bytes++)
        memset(local(bytes->begin), byte, bytes->end - bytes->begin);
    heddle_keep_twins(twinned);
    heddle_note_writes(HOST, ONLY(target), false);
    heddle_drop_copies(&heddle_ledger, ONLY(target));
}

bool heddle_find_place_for(Interval bytes)
{
    static Needs needs;
    const HeddleAccess access = {{(const char *)bytes.begin, {0, (int64_t)(bytes.end - bytes.begin)}}};
    return heddle_find_needs(&needs, &(HeddleFootprint){&access, 1, 0, 1}, 0, 1, false) && heddle_find_places(&needs);
}

static bool is_distributed(Interval bytes)
{
    static Intervals away;
    if (!heddle_in_span || !heddle_other_ranks || bytes.end <= bytes.begin ||
        (bytes.end - bytes.begin < FEWEST_BYTES && !is_forced()))
        return false;
    heddle_select_owned(&heddle_ledger, &away, ONLY(bytes), 0, false);
    return away.count;
}

static void lead(Message *order, Service *serve)
{
    int saved_errno = errno;
    Activity before = heddle_begin_activity(ACTIVITY_USEFUL);
    heddle_send_order();
    serve(order);
    heddle_end_activity(before);
    heddle_renew_span();
    errno = saved_errno;
}

/* The truth about a twinned byte is known only on rank 0. */
void heddle_copy_section(void *target, const void *source, int64_t size)
{
    Interval from = {(uintptr_t)source, (uintptr_t)source + (uintptr_t)size},
             to = {(uintptr_t)target, (uintptr_t)target + (uintptr_t)size};
    if (heddle_is_surveying && size > 0 && heddle_survey_section(from, to, 0))
        return;
    if (is_distributed(from) && (from.end <= to.begin || to.end <= from.begin) &&
        !heddle_twinned_part(from, true)->count && heddle_find_place_for(to)) {
        Message *order = heddle_begin_order(serve_copy);
        heddle_put(order, &from, sizeof from);
        heddle_put(order, &to, sizeof to);
        lead(order, serve_copy);
        return;
    }
    heddle_get_actual(source, size);
    heddle_actual(target, size);
    memmove(target, source, (size_t)size);
}

void heddle_fill_section(void *target, int64_t byte, int64_t size)
{
    Interval to = {(uintptr_t)target, (uintptr_t)target + (uintptr_t)size};
    if (heddle_is_surveying && size > 0 && heddle_survey_section((Interval){0}, to, (int)byte))
        return;
    if (is_distributed(to)) {
        Message *order = heddle_begin_order(serve_fill);
        heddle_put(order, &to, sizeof to);
        heddle_put_word(order, byte);
        lead(order, serve_fill);
        return;
    }
    heddle_actual(target, size);
    memset(target, (int)byte, (size_t)size);
}
