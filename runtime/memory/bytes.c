/* The bytes behind addresses, in the calling process. */
#include "runtime/memory/memory.h"

#include <string.h>

Mirror heddle_own_mirror = {-HEDDLE_MIRROR_SHIFT, UINTPTR_MAX};

/* Intervals that are less than a page apart are probed together. */
bool heddle_are_readable(const Intervals *intervals)
{
    enum { SMALLEST_PAGE = 4096 };
    for (size_t first = 0, last = 0; first < intervals->count; first = ++last) {
        while (last + 1 < intervals->count &&
               intervals->items[last + 1].begin - intervals->items[last].end < SMALLEST_PAGE)
            last++;
        uintptr_t begin = intervals->items[first].begin;
        if (!heddle_readable(local(begin), (int64_t)(intervals->items[last].end - begin)))
            return false;
    }
    return true;
}

/* An unchanged byte is stored to its twin, which spares a branch that could not be predicted. */
void heddle_write_changes(char *host, char *twin, const char *now, size_t size)
{
    enum { PIECE = 256 };
    for (size_t begin = 0; begin < size; begin += PIECE) {
        size_t length = size - begin < PIECE ? size - begin : PIECE;
        if (memcmp(twin + begin, now + begin, length) == 0)
            continue;
        char *const targets[] = {twin, host};
        for (size_t i = begin; i < begin + length; i++)
            targets[twin[i] != now[i]][i] = now[i];
        memcpy(twin + begin, now + begin, length);
    }
}
