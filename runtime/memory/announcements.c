/* The host's accesses within a span.
 *
 * Each costs a little. Once those since the last launch have cost what copying everything back and forth would, the
 * span ends, and the host goes on at its own speed. */
#include "runtime/memory/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* After this many misses since a launch, the host is taken to be sweeping, and each miss fetches more than the last. */
enum { EXACT_MISSES = 8, FIRST_WINDOW = 256, MOST_DOUBLINGS = 18 };

static const double seconds_per_call = 15e-9, seconds_per_segment = 0.3e-9, seconds_per_interval = 20e-9;
static const double seconds_per_copy = 10e-6, seconds_per_byte = 1.25e-10, least_allowance = 1e-3;

static double spent;
static int misses;

double heddle_copy_seconds(int64_t bytes)
{
    return bytes ? seconds_per_copy + ((double)bytes * seconds_per_byte) : 0;
}

void heddle_renew_span(void)
{
    spent = 0;
    misses = 0;
}

static void spend(double seconds)
{
    spent += seconds;
    if (spent > least_allowance + (2 * heddle_copy_seconds(heddle_resident_bytes())))
        heddle_end_span();
}

static Interval interval_at(const void *address, int64_t size)
{
    uintptr_t begin = (uintptr_t)address, end = begin + (uintptr_t)size;
    return (Interval){begin, end < begin ? UINTPTR_MAX : end};
}

void heddle_get_actual(const void *address, int64_t size)
{
    if (!heddle_in_span)
        return;
    Interval interval = interval_at(address, size);
    const Intervals where = {&interval, size != 0, 1};
    bool has_missed = heddle_fetch(&where);
    if (has_missed && ++misses > EXACT_MISSES) {
        uintptr_t window = (uintptr_t)FIRST_WINDOW << clamp(misses - EXACT_MISSES, 0, MOST_DOUBLINGS);
        interval.begin -= interval.begin % window;
        interval.end = interval.begin + window;
        heddle_fetch(&where);
    }
    spend(has_missed ? seconds_per_copy : seconds_per_call);
}

void heddle_get_actual_string(const char *string)
{
    for (size_t size; heddle_in_span; string += size) {
        size = FIRST_WINDOW - ((uintptr_t)string % FIRST_WINDOW);
        heddle_get_actual(string, (int64_t)size);
        if (!heddle_readable(string, (int64_t)size) || memchr(string, 0, size))
            return;
    }
}

void heddle_actual(const void *address, int64_t size)
{
    if (!heddle_in_span)
        return;
    int saved_errno = errno;
    Interval interval = interval_at(address, size);
    size_t before = heddle_segment_count();
    heddle_claim(&(Intervals){&interval, size != 0, 1});
    errno = saved_errno;
    spend(seconds_per_call + (heddle_segment_count() == before ? 0 : (double)before * seconds_per_segment));
}

/* An allocator that replaces `free` need not replace `malloc_usable_size` too. */
static bool knows_block_sizes(void)
{
    static int answer;
    Dl_info freeing = {0}, measuring = {0};
    if (!answer) {
        dladdr((void *)free, &freeing);
        dladdr((void *)malloc_usable_size, &measuring);
        answer = freeing.dli_fbase == measuring.dli_fbase ? 1 : -1;
    }
    return answer > 0;
}

void heddle_release_block(void *block, int64_t is_read)
{
    if (!knows_block_sizes()) {
        heddle_end_span();
        return;
    }
    int64_t size = (int64_t)malloc_usable_size(block);
    if (is_read)
        heddle_get_actual(block, size);
    heddle_actual(block, size);
}

void heddle_announce(const HeddleFootprint *footprint)
{
    static Needs needs;
    int saved_errno = errno;
    if (heddle_find_needs(&needs, footprint, footprint->begin, footprint->end, true)) {
        bool has_missed = heddle_fetch(&needs.all);
        heddle_claim(&needs.written);
        spend((has_missed ? seconds_per_copy : 0) + ((double)(needs.all.count + 4) * seconds_per_interval));
    } else {
        heddle_end_span();
    }
    errno = saved_errno;
}

void heddle_stay_on_host(const HeddleFootprint *footprint, bool was_in_span)
{
    if (was_in_span && heddle_in_span)
        heddle_announce(footprint);
    else
        heddle_end_span();
}
