/* Spans, and the copies that make bytes valid where they are needed. */
#include "runtime/memory/memory.h"
#include "runtime/recording.h"

#include <errno.h>

_Thread_local int64_t heddle_in_span;

const OtherRanks *heddle_other_ranks;

static Segments holders;
static atomic_flag is_taken = ATOMIC_FLAG_INIT;
static const Transport *transport;
static Intervals missing;
static unsigned spaces_in_use;

bool heddle_begin_span(const Transport *own)
{
    if (!heddle_in_span && !atomic_flag_test_and_set(&is_taken)) {
        heddle_in_span = 1;
        heddle_renew_span();
    }
    if (heddle_in_span && own)
        transport = own;
    return heddle_in_span;
}

void heddle_find_missing(const Intervals *where, int space, int source, bool are_solid, Intervals *lacking)
{
    size_t hint = 0;
    for (const Interval *interval = where->items; interval != where->items + where->count; interval++)
        for (uintptr_t at = interval->begin; at < interval->end;) {
            Segment segment = heddle_segment_at(&holders, &hint, at, interval->end);
            if (!(segment.state >> space & 1) &&
                (source < 0 || (segment.state >> source & 1 && segment.is_solid == are_solid)))
                heddle_add_interval(lacking, segment.begin, segment.end);
            at = segment.end;
        }
}

size_t heddle_segment_count(void)
{
    return holders.count;
}

int64_t heddle_resident_bytes(void)
{
    return holders.bytes + (heddle_other_ranks ? heddle_other_ranks->bytes_away() : 0);
}

static const Intervals *missing_from(int space, const Intervals *where, int source, bool are_solid)
{
    missing.count = 0;
    heddle_find_missing(where, space, source, are_solid, &missing);
    return &missing;
}

bool heddle_bring_home(const Intervals *where)
{
    if (!missing_from(HOST, where, -1, false)->count)
        return false;
    int saved_errno = errno;
    for (int space = 1; spaces_in_use >> space; space++)
        for (int are_solid = 0; are_solid < 2; are_solid++)
            if (missing_from(HOST, where, space, are_solid)->count) {
                Activity before = heddle_begin_activity(ACTIVITY_TRANSFER);
                transport->receive(space, &missing, are_solid);
                heddle_end_activity(before);
                heddle_traffic.from_device += heddle_bytes_in(&missing);
                heddle_change_segments(&holders, &missing, (Change){.kept = ~0U, .added = 1U << HOST});
            }
    errno = saved_errno;
    return true;
}

static bool supply(int space, const Intervals *where, bool are_solid)
{
    static Intervals lacking;
    lacking.count = 0;
    heddle_find_missing(where, space, -1, false, &lacking);
    if (!are_solid && !heddle_are_readable(&lacking))
        return false;
    if (lacking.count) {
        heddle_bring_home(&lacking);
        Activity before = heddle_begin_activity(ACTIVITY_TRANSFER);
        transport->send(space, &lacking, are_solid);
        heddle_end_activity(before);
        heddle_traffic.to_device += heddle_bytes_in(&lacking);
    }
    heddle_change_segments(&holders, are_solid ? where : &lacking, (Change){~0U, 1U << space, are_solid});
    return true;
}

bool heddle_supply(int space, const Needs *needs)
{
    spaces_in_use |= 1U << space;
    return supply(space, &needs->solid, true) && supply(space, &needs->loose, false);
}

void heddle_note_writes(int space, const Intervals *written, bool are_solid)
{
    heddle_forget_scans(written);
    heddle_change_segments(&holders, written, (Change){.added = 1U << space, .is_solid = are_solid});
}

void heddle_evict(int space, const Intervals *where)
{
    heddle_bring_home(where);
    heddle_change_segments(&holders, where, (Change){.kept = ~(1U << space)});
}

bool heddle_fetch(const Intervals *where)
{
    bool is_from_afar = heddle_other_ranks && heddle_other_ranks->fetch(where);
    return heddle_bring_home(where) || is_from_afar;
}

void heddle_claim(const Intervals *where)
{
    if (heddle_other_ranks)
        heddle_other_ranks->claim(where);
    heddle_note_writes(HOST, where, false);
}

void heddle_end_span(void)
{
    if (!heddle_in_span)
        return;
    int saved_errno = errno;
    heddle_fetch(ALL_BYTES);
    if (heddle_other_ranks)
        heddle_other_ranks->end();
    heddle_other_ranks = NULL;
    heddle_note_writes(HOST, ALL_BYTES, false);
    if (spaces_in_use)
        transport->wait();
    spaces_in_use = 0;
    heddle_in_span = 0;
    atomic_flag_clear(&is_taken);
    errno = saved_errno;
}
