#include "runtime/memory/memory.h"

#include <stdlib.h>

static void *exists(void *memory)
{
    if (!memory)
        heddle_fail("there is no memory left to keep track of the program's data");
    return memory;
}

void *heddle_allocate(size_t count, size_t item_size)
{
    return exists(calloc(count, item_size));
}

void *heddle_reserve(void *items, size_t *capacity, size_t count, size_t item_size)
{
    if (count <= *capacity)
        return items;
    *capacity = (2 * count) + 16;
    return exists(reallocarray(items, *capacity, item_size));
}

void heddle_add_interval(Intervals *intervals, uintptr_t begin, uintptr_t end)
{
    Interval *last = intervals->count ? &intervals->items[intervals->count - 1] : NULL;
    if (begin >= end)
        return;
    if (last && begin >= last->begin && begin <= last->end) {
        last->end = end > last->end ? end : last->end;
        return;
    }
    intervals->items = heddle_reserve(intervals->items, &intervals->capacity, intervals->count + 1, sizeof(Interval));
    intervals->items[intervals->count++] = (Interval){begin, end};
}

static int compare_starts(const void *first, const void *second)
{
    const Interval *a = first, *b = second;
    return (a->begin > b->begin) - (a->begin < b->begin);
}

void heddle_normalize(Intervals *intervals)
{
    size_t rising = 1, count = intervals->count;
    while (rising < count && intervals->items[rising - 1].end < intervals->items[rising].begin)
        rising++;
    if (rising >= count)
        return;
    qsort(intervals->items, count, sizeof(Interval), compare_starts);
    intervals->count = 0;
    for (size_t i = 0; i < count; i++)
        heddle_add_interval(intervals, intervals->items[i].begin, intervals->items[i].end);
}

bool heddle_intervals_meet(const Intervals *a, const Intervals *b)
{
    for (size_t i = 0, k = 0; i < a->count && k < b->count;) {
        if (a->items[i].end <= b->items[k].begin)
            i++;
        else if (b->items[k].end <= a->items[i].begin)
            k++;
        else
            return true;
    }
    return false;
}

int64_t heddle_bytes_in(const Intervals *intervals)
{
    uintptr_t bytes = 0;
    for (size_t i = 0; i < intervals->count; i++)
        bytes += intervals->items[i].end - intervals->items[i].begin;
    return (int64_t)bytes;
}

static size_t first_ending_after(const Intervals *intervals, uintptr_t address)
{
    size_t low = 0, high = intervals->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (intervals->items[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool heddle_intervals_hold(const Intervals *intervals, uintptr_t begin, uintptr_t end)
{
    size_t found = first_ending_after(intervals, begin);
    return found < intervals->count && intervals->items[found].begin <= begin && end <= intervals->items[found].end;
}

void heddle_select_bytes(Intervals *result, const Intervals *a, const Intervals *b, bool are_inside)
{
    static Intervals selected;
    selected.count = 0;
    for (const Interval *own = a->items; own != a->items + a->count; own++) {
        uintptr_t at = own->begin;
        for (size_t k = first_ending_after(b, at); k < b->count && b->items[k].begin < own->end; k++) {
            Interval other = b->items[k];
            if (are_inside)
                heddle_add_interval(&selected, other.begin > at ? other.begin : at,
                                    other.end < own->end ? other.end : own->end);
            else
                heddle_add_interval(&selected, at, other.begin);
            at = other.end;
        }
        if (!are_inside)
            heddle_add_interval(&selected, at, own->end);
    }
    result->count = 0;
    heddle_add_all(result, &selected);
}

void heddle_add_all(Intervals *intervals, const Intervals *more)
{
    for (size_t i = 0; i < more->count; i++)
        heddle_add_interval(intervals, more->items[i].begin, more->items[i].end);
    heddle_normalize(intervals);
}
