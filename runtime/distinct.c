/* The guard for writes through an index array. */
#include "runtime/inspection.h"
#include "runtime/internal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The marks may take this many words, and one more for each index. */
enum { SPARE_WORDS = 1 << 10, WORD_BITS = 64 };

/* An index's distance from the least one is the same whether both are signed or not. */
static inline __attribute__((always_inline)) bool marks_none_twice(const char *first, int64_t count, int64_t stride,
                                                                   size_t width, uint64_t least, uint64_t *marks)
{
    uint64_t twice = 0;
    for (int64_t i = 0; i < count; i++) {
        uint64_t index = 0;
        memcpy(&index, first + (i * stride), width);
        uint64_t distance = (index - least) & (UINT64_MAX >> (WORD_BITS - (8 * width)));
        uint64_t bit = UINT64_C(1) << (distance % WORD_BITS);
        twice |= marks[distance / WORD_BITS] & bit;
        marks[distance / WORD_BITS] |= bit;
    }
    return !twice;
}

int64_t heddle_distinct(const char *base, const HeddleRange *range, int64_t width, const int64_t extremes[2])
{
    if (range->end <= range->begin)
        return 1;
    const char *first = (const char *)((uintptr_t)base + (uintptr_t)range->begin);
    int64_t stride = range->stride, count = ((range->end - range->begin - 1) / stride) + 1;
    uint64_t least = (uint64_t)extremes[0], span = (uint64_t)extremes[1] - least;
    if (span < (uint64_t)count - 1 || span / WORD_BITS > (uint64_t)count + SPARE_WORDS)
        return 0;
    int saved_errno = errno;
    uint64_t *marks = calloc((span / WORD_BITS) + 1, sizeof *marks);
    bool is_distinct = marks && (width == 4   ? marks_none_twice(first, count, stride, 4, least, marks)
                                 : width == 8 ? marks_none_twice(first, count, stride, 8, least, marks)
                                              : marks_none_twice(first, count, stride, (size_t)width, least, marks));
    free(marks);
    errno = saved_errno;
    return is_distinct;
}
