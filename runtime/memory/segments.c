/* The directory's record: disjoint segments in rising order. */
#include "runtime/memory/memory.h"

#include <string.h>

typedef struct {
    Segment *items;
    size_t count, capacity;
} Segments;

static Segments segments, rewritten;
static int64_t resident_bytes;

static size_t first_ending_after(uintptr_t address)
{
    size_t low = 0, high = segments.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (segments.items[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The state of the bytes from `at` on, as far as it stays the same below `limit`. Moves `*index` on to there. */
static Segment state_at(size_t *index, uintptr_t at, uintptr_t limit)
{
    if (*index < segments.count && segments.items[*index].end <= at)
        *index =
            *index + 1 < segments.count && segments.items[*index + 1].end > at ? *index + 1 : first_ending_after(at);
    const Segment *next = *index < segments.count ? &segments.items[*index] : NULL;
    if (next && next->begin <= at)
        return (Segment){at, next->end < limit ? next->end : limit, next->holders, next->is_solid};
    return (Segment){at, next && next->begin < limit ? next->begin : limit, 1U << HOST, false};
}

static void append(Segment segment)
{
    Segment *last = rewritten.count ? &rewritten.items[rewritten.count - 1] : NULL;
    if (segment.holders == 1U << HOST)
        return;
    resident_bytes += (int64_t)(segment.end - segment.begin);
    if (last && last->end == segment.begin && last->holders == segment.holders && last->is_solid == segment.is_solid) {
        last->end = segment.end;
        return;
    }
    rewritten.items = heddle_reserve(rewritten.items, &rewritten.capacity, rewritten.count + 1, sizeof(Segment));
    rewritten.items[rewritten.count++] = segment;
}

static void rewrite(size_t *index, uintptr_t begin, uintptr_t end, Change change)
{
    while (begin < end) {
        Segment segment = state_at(index, begin, end);
        resident_bytes -= segment.holders == 1U << HOST ? 0 : (int64_t)(segment.end - segment.begin);
        segment.holders = (segment.holders & change.kept) | change.added;
        segment.is_solid |= change.is_solid;
        append(segment);
        begin = segment.end;
    }
}

/* The segments around the intervals are rewritten as well, so that equal neighbours join. */
void heddle_change_segments(const Intervals *where, Change change)
{
    if (!where->count)
        return;
    uintptr_t at = where->items[0].begin, end = where->items[where->count - 1].end;
    size_t first = first_ending_after(at ? at - 1 : 0), after = first_ending_after(end), index = first;
    if (first < segments.count && segments.items[first].begin < at)
        at = segments.items[first].begin;
    if (after < segments.count && segments.items[after].begin <= end)
        end = segments.items[after++].end;

    const Change none = {.kept = ~0U};
    rewritten.count = 0;
    for (const Interval *interval = where->items; interval != where->items + where->count; interval++) {
        rewrite(&index, at, interval->begin, none);
        rewrite(&index, interval->begin, interval->end, change);
        at = interval->end;
    }
    rewrite(&index, at, end, none);

    size_t rest = segments.count - after;
    segments.count = first + rewritten.count + rest;
    segments.items = heddle_reserve(segments.items, &segments.capacity, segments.count, sizeof(Segment));
    if (rest && first + rewritten.count != after)
        memmove(segments.items + first + rewritten.count, segments.items + after, rest * sizeof(Segment));
    if (rewritten.count)
        memcpy(segments.items + first, rewritten.items, rewritten.count * sizeof(Segment));
}

void heddle_find_missing(const Intervals *where, int space, int source, bool are_solid, Intervals *missing)
{
    size_t index = 0;
    for (const Interval *interval = where->items; interval != where->items + where->count; interval++)
        for (uintptr_t at = interval->begin; at < interval->end;) {
            Segment segment = state_at(&index, at, interval->end);
            if (!(segment.holders >> space & 1) &&
                (source < 0 || (segment.holders >> source & 1 && segment.is_solid == are_solid)))
                heddle_add_interval(missing, segment.begin, segment.end);
            at = segment.end;
        }
}

size_t heddle_segment_count(void)
{
    return segments.count;
}

int64_t heddle_resident_bytes(void)
{
    return resident_bytes;
}
