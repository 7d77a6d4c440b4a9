/* A state for each byte of the address space. */
#include "runtime/memory/memory.h"

#include <string.h>

static size_t first_ending_after(const Segments *segments, uintptr_t address)
{
    size_t low = 0, high = segments->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (segments->items[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

Segment heddle_segment_at(const Segments *segments, size_t *hint, uintptr_t at, uintptr_t limit)
{
    if (*hint < segments->count && segments->items[*hint].end <= at)
        *hint = *hint + 1 < segments->count && segments->items[*hint + 1].end > at ? *hint + 1
                                                                                   : first_ending_after(segments, at);
    const Segment *next = *hint < segments->count ? &segments->items[*hint] : NULL;
    if (next && next->begin <= at)
        return (Segment){at, next->end < limit ? next->end : limit, next->state, next->is_solid};
    return (Segment){at, next && next->begin < limit ? next->begin : limit, AT_HOME, false};
}

static Segments rewritten;

static void append(Segment segment)
{
    Segment *last = rewritten.count ? &rewritten.items[rewritten.count - 1] : NULL;
    if (segment.state == AT_HOME)
        return;
    rewritten.bytes += (int64_t)(segment.end - segment.begin);
    if (last && last->end == segment.begin && last->state == segment.state && last->is_solid == segment.is_solid) {
        last->end = segment.end;
        return;
    }
    rewritten.items = heddle_reserve(rewritten.items, &rewritten.capacity, rewritten.count + 1, sizeof(Segment));
    rewritten.items[rewritten.count++] = segment;
}

static void rewrite(Segments *segments, size_t *hint, uintptr_t begin, uintptr_t end, Change change)
{
    while (begin < end) {
        Segment segment = heddle_segment_at(segments, hint, begin, end);
        segments->bytes -= segment.state == AT_HOME ? 0 : (int64_t)(segment.end - segment.begin);
        segment.state = (segment.state & change.kept) | change.added;
        segment.is_solid |= change.is_solid;
        append(segment);
        begin = segment.end;
    }
}

/* The segments around the intervals are rewritten as well, so that equal neighbours join. */
void heddle_change_segments(Segments *segments, const Intervals *where, Change change)
{
    if (!where->count)
        return;
    uintptr_t at = where->items[0].begin, end = where->items[where->count - 1].end;
    size_t first = first_ending_after(segments, at ? at - 1 : 0), after = first_ending_after(segments, end),
           hint = first;
    if (first < segments->count && segments->items[first].begin < at)
        at = segments->items[first].begin;
    if (after < segments->count && segments->items[after].begin <= end)
        end = segments->items[after++].end;

    const Change none = {.kept = ~0U};
    rewritten.count = 0;
    rewritten.bytes = 0;
    for (const Interval *interval = where->items; interval != where->items + where->count; interval++) {
        rewrite(segments, &hint, at, interval->begin, none);
        rewrite(segments, &hint, interval->begin, interval->end, change);
        at = interval->end;
    }
    rewrite(segments, &hint, at, end, none);

    size_t rest = segments->count - after;
    segments->bytes += rewritten.bytes;
    segments->count = first + rewritten.count + rest;
    segments->items = heddle_reserve(segments->items, &segments->capacity, segments->count, sizeof(Segment));
    if (rest && first + rewritten.count != after)
        memmove(segments->items + first + rewritten.count, segments->items + after, rest * sizeof(Segment));
    if (rewritten.count)
        memcpy(segments->items + first, rewritten.items, rewritten.count * sizeof(Segment));
}
