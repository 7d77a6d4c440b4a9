/* A section that is not solid may reach beyond its object, into stack frames and blocks that change for other reasons
 * and must never be written. Unless allocations.c knows better, the block is first replayed and undone, to mark the
 * bytes that it stores to. */
#include "runtime/debug/blocks.h"

#include <stdlib.h>
#include <string.h>

static int by_base(const void *a, const void *b)
{
    const Row *left = *(const Row *const *)a, *right = *(const Row *const *)b;
    uintptr_t first = (uintptr_t)left->base, second = (uintptr_t)right->base;
    return first != second ? (first > second) - (first < second) : (left > right) - (left < right);
}

static bool is_loose(const Array *array)
{
    return array->operand->is_written && !array->extent.is_solid && array->row_count;
}

static void prepare_marks(Array *array)
{
    size_t bytes = array->row_count * (size_t)array->length;
    array->marks = memset(heddle_reserve(array->marks, &array->mark_capacity, bytes, 1), 0, bytes);
    array->by_address = (const Row **)heddle_reserve((void *)array->by_address, &array->order_capacity,
                                                     array->row_count, sizeof(Row *));
    for (size_t i = 0; i < array->row_count; i++)
        array->by_address[i] = &array->rows[i];
    qsort((void *)array->by_address, array->row_count, sizeof(Row *), by_base);
    array->is_surveyed = true;
}

bool heddle_begin_survey(BlockRun *run)
{
    bool is_possible = run->block->can_replay && run->has_all_twins, is_needed = false;
    for (Array *array = run->arrays; array != run->arrays + run->array_count; array++) {
        array->is_surveyed = false;
        is_possible &= !is_loose(array) || !array->operand->is_left_to_calls;
        is_needed |= is_loose(array);
    }
    for (Array *array = run->arrays; is_needed && array != run->arrays + run->array_count; array++)
        if (is_loose(array) && is_possible)
            prepare_marks(array);
        else if (is_loose(array))
            array->is_passed_over = true;
    run->has_all_twins &= is_possible || !is_needed;
    if (is_needed && is_possible)
        heddle_end_span();
    return is_needed && is_possible;
}

/* Rows that reach too far overlap, and an address counts for the last that begins before it. */
static void mark_in(Array *array, uintptr_t address, int64_t size)
{
    size_t low = 0;
    for (size_t high = array->row_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *((uintptr_t)(array->by_address[middle]->base + array->begin) <= address ? &low : &high) = middle;
    }
    const Row *row = array->by_address[low];
    int64_t offset = (int64_t)(address - (uintptr_t)(row->base + array->begin));
    char *marks = array->marks + ((row - array->rows) * array->length);
    if (offset >= 0 && offset + size <= array->length && size == sizeof(int64_t))
        memset(marks + offset, 1, sizeof(int64_t));
    else
        for (int64_t at = offset < 0 ? 0 : offset; at < offset + size && at < array->length; at++)
            marks[at] = 1;
}

void heddle_mark_store(BlockRun *run, const void *address, int64_t size)
{
    for (Array *array = run->arrays; array != run->arrays + run->array_count; array++)
        if (array->is_surveyed)
            mark_in(array, (uintptr_t)address, size);
}

void heddle_drop_foreign_changes(const Array *array)
{
    for (const Row *row = array->rows; array->is_surveyed && row != array->rows + array->row_count; row++) {
        char *restrict twin = twin_of(array, row);
        const char *now = row->base + array->begin, *marks = array->marks + (twin - array->twin);
        for (int64_t at = 0, length = array->length; at < length; at++) {
            char before = twin[at], after = now[at];
            twin[at] = (char)(marks[at] ? before : after);
        }
    }
}
