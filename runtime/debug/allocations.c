/* The large heap blocks and variables of the program. A section that lies within one is solid, and needs no survey.
 *
 * The linker sends the program's calls of allocators here (`--wrap`, driver/debugging/runs.c). Each thread knows its
 * own blocks, so there is no lock. */
#include "runtime/debug/blocks.h"

#include <search.h>
#include <stdlib.h>

static _Thread_local void *allocations;

#define WRAPPED(result, name, ...)                                                  \
    result real_##name(__VA_ARGS__) __asm__("__real_" #name) __attribute__((weak)); \
    result wrap_##name(__VA_ARGS__) __asm__("__wrap_" #name)

WRAPPED(void *, malloc, size_t size);
WRAPPED(void *, calloc, size_t count, size_t size);
WRAPPED(void *, realloc, void *block, size_t size);
WRAPPED(void *, aligned_alloc, size_t alignment, size_t size);
WRAPPED(int, posix_memalign, void **block, size_t alignment, size_t size);
WRAPPED(void, free, void *block);
WRAPPED(void *, _Znwm, size_t size);
WRAPPED(void *, _Znam, size_t size);
WRAPPED(void, _ZdlPv, void *block);
WRAPPED(void, _ZdaPv, void *block);
WRAPPED(void, _ZdlPvm, void *block, size_t size);
WRAPPED(void, _ZdaPvm, void *block, size_t size);

/* Intervals that meet count as equal. */
static int by_position(const void *a, const void *b)
{
    const Interval *left = a, *right = b;
    return (left->begin >= right->end) - (left->end <= right->begin);
}

static Interval *allocation_meeting(Interval interval)
{
    Interval **node = (Interval **)tfind(&interval, &allocations, by_position);
    return node ? *node : NULL;
}

static void forget(const void *start, size_t size)
{
    for (Interval *known; (known = allocation_meeting((Interval){(uintptr_t)start, (uintptr_t)start + size}));) {
        tdelete(known, &allocations, by_position);
        real_free(known);
    }
}

/* What was known there has been freed by a library or by another thread. */
static void *note(void *start, size_t size)
{
    if (!start || !size)
        return start;
    forget(start, size);
    Interval *own = size >= HEDDLE_SMALLEST_ALLOCATION ? real_malloc(sizeof(Interval)) : NULL;
    if (own)
        *own = (Interval){(uintptr_t)start, (uintptr_t)start + size};
    if (own && !tsearch(own, &allocations, by_position))
        real_free(own);
    return start;
}

static void *released(void *block)
{
    forget(block, 1);
    return block;
}

void heddle_note_variables(const HeddleVariableExtent *variables)
{
    for (; variables->size; variables++)
        note(variables->start, (size_t)variables->size);
}

bool heddle_lies_in_allocations(const Array *array)
{
    for (const Row *row = array->rows; row != array->rows + array->row_count; row++) {
        uintptr_t begin = (uintptr_t)row->base + (uintptr_t)array->begin;
        const Interval *around = allocation_meeting((Interval){begin, begin + 1});
        if (!around || around->end - begin < (uintptr_t)array->length ||
            (uintptr_t)row->base + (uintptr_t)array->length < around->begin || (uintptr_t)row->base > around->end)
            return false;
    }
    return true;
}

void *wrap_malloc(size_t size)
{
    return note(real_malloc(size), size);
}

void *wrap_calloc(size_t count, size_t size)
{
    return note(real_calloc(count, size), count * size);
}

void *wrap_realloc(void *block, size_t size)
{
    return note(real_realloc(released(block), size), size);
}

void *wrap_aligned_alloc(size_t alignment, size_t size)
{
    return note(real_aligned_alloc(alignment, size), size);
}

int wrap_posix_memalign(void **block, size_t alignment, size_t size)
{
    int error = real_posix_memalign(block, alignment, size);
    if (!error)
        note(*block, size);
    return error;
}

void wrap_free(void *block)
{
    real_free(released(block));
}

void *wrap__Znwm(size_t size)
{
    return note(real__Znwm(size), size);
}

void *wrap__Znam(size_t size)
{
    return note(real__Znam(size), size);
}

void wrap__ZdlPv(void *block)
{
    real__ZdlPv(released(block));
}

void wrap__ZdaPv(void *block)
{
    real__ZdaPv(released(block));
}

void wrap__ZdlPvm(void *block, size_t size)
{
    real__ZdlPvm(released(block), size);
}

void wrap__ZdaPvm(void *block, size_t size)
{
    real__ZdaPvm(released(block), size);
}
