#include "runtime/internal.h"

#include <stdlib.h>
#include <string.h>

/* A block must do this much work for each byte of reduction arrays that it clears and that is merged afterwards. */
enum { WORK_PER_BYTE = 8, MOST_REDUCTION_BLOCKS = 64, MOST_FORCED_BYTES = 1 << 21 };
/* More than this comes from the system for each launch, and its page faults cost many times as much. */
enum { MOST_REUSED_BYTES = 1 << 24, WORK_PER_FRESH_BYTE = 128 };
#define MOST_REDUCTION_BYTES (INT64_C(1) << 30)
#define LARGEST_COPY (INT64_C(1) << 40)

static int64_t size_of(const HeddleCopy *copy)
{
    return copy->end <= copy->begin
               ? 0
               : clamp((int64_t)(((uint64_t)copy->end - (uint64_t)copy->begin) & INT64_MAX), 0, LARGEST_COPY);
}

/* Copies are this far apart, which leaves room to align each and keeps them in separate cache lines. */
static int64_t spacing_of(const HeddleCopy *copy)
{
    return (size_of(copy) / HEDDLE_COPY_ALIGNMENT + 3) * HEDDLE_COPY_ALIGNMENT;
}

static char *first_byte(const HeddleCopy *copy)
{
    return (char *)((uintptr_t)copy->base + (uintptr_t)copy->begin);
}

static char *copy_number(const Copies *copies, int64_t index, int64_t number)
{
    const HeddleCopy *copy = &copies->launch->copies[index];
    return copies->memory[index] + (number * spacing_of(copy)) + ((uintptr_t)first_byte(copy) % HEDDLE_COPY_ALIGNMENT);
}

int64_t heddle_blocks_for_copies(const HeddleLaunch *launch)
{
    int64_t bytes = 0;
    for (int64_t i = 0; i < launch->copy_count; i++)
        bytes += launch->copies[i].clear ? size_of(&launch->copies[i]) : 0;
    if (!bytes)
        return INT64_MAX;
    /* Even a forced launch does not clear and merge megabytes for a few operations. */
    bool is_urged = is_forced() && (bytes <= MOST_FORCED_BYTES || bytes / MOST_REDUCTION_BLOCKS <= launch->work);
    int64_t reused = clamp(launch->work / WORK_PER_BYTE / bytes, is_urged ? 3 : 0,
                           clamp(MOST_REUSED_BYTES / bytes, is_urged ? 3 : 0, MOST_REDUCTION_BLOCKS));
    int64_t worthwhile = clamp(launch->work / WORK_PER_FRESH_BYTE / bytes, reused, MOST_REDUCTION_BLOCKS);
    return clamp(worthwhile, 0, MOST_REDUCTION_BYTES / bytes);
}

bool heddle_make_copies(Copies *copies)
{
    const HeddleLaunch *launch = copies->launch;
    copies->memory = launch->copy_count ? (char **)calloc((size_t)launch->copy_count, sizeof(char *)) : NULL;
    for (int64_t i = 0; i < launch->copy_count; i++) {
        const HeddleCopy *copy = &launch->copies[i];
        if (!copies->memory || size_of(copy) == LARGEST_COPY)
            return false;
        /* One thread alone needs no private copies. */
        int64_t count = copy->clear ? copies->block_count : copies->thread_count > 1 ? copies->thread_count : 0;
        if (!count)
            continue;
        copies->memory[i] = aligned_alloc(HEDDLE_COPY_ALIGNMENT, (size_t)(count * spacing_of(copy)));
        if (!copies->memory[i] || (copy->copy_in && !heddle_readable(first_byte(copy), size_of(copy))))
            return false;
        for (int64_t number = 0; copy->copy_in && size_of(copy) && number < count; number++)
            memcpy(copy_number(copies, i, number), first_byte(copy), (size_t)size_of(copy));
    }
    return true;
}

/* The last block works on a private array's original, and so leaves in it what the last iteration wrote. */
void heddle_prepare_bases(const Copies *copies, int64_t block, int thread, void **bases)
{
    for (int64_t i = 0; i < copies->launch->copy_count; i++) {
        const HeddleCopy *copy = &copies->launch->copies[i];
        bases[i] = copy->base;
        if (!copy->clear && (copies->thread_count == 1 || block == copies->block_count - 1))
            continue;
        char *own = copy_number(copies, i, copy->clear ? block : thread);
        bases[i] = (void *)((uintptr_t)own - (uintptr_t)copy->begin);
        if (copy->clear)
            copy->clear(first_byte(copy), own, size_of(copy));
    }
}

void heddle_merge_copies(const Copies *copies)
{
    for (int64_t i = 0; i < copies->launch->copy_count; i++) {
        const HeddleCopy *copy = &copies->launch->copies[i];
        for (int64_t block = 0; copy->merge && block < copies->block_count; block++)
            copy->merge(first_byte(copy), copy_number(copies, i, block), size_of(copy));
    }
}

void heddle_free_copies(Copies *copies)
{
    for (int64_t i = 0; copies->memory && i < copies->launch->copy_count; i++)
        free(copies->memory[i]);
    free((void *)copies->memory);
}
