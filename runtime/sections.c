/* The guard against overlap. Addresses are compared as integers, since they may belong to no object. */
#include "runtime/internal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_ROWS = 1 << 27 };

int64_t heddle_readable(const void *address, int64_t size)
{
    int saved_errno = errno;
    uintptr_t skipped = (uintptr_t)address % (uintptr_t)getpagesize();
    bool is_readable =
        size <= 0 || madvise((void *)((uintptr_t)address - skipped), (size_t)size + skipped, MADV_POPULATE_READ) == 0;
    errno = saved_errno;
    return is_readable;
}

/* The addresses at which a section's rows begin, in rising order. Every row has the same length. */
typedef struct {
    uintptr_t *starts, only_start;
    size_t count, capacity;
    uint64_t length;
} Rows;

static bool add_row(Rows *rows, uintptr_t start)
{
    if (rows->count == rows->capacity) {
        rows->capacity = rows->capacity ? 2 * rows->capacity : 1024;
        uintptr_t *larger =
            rows->capacity <= MOST_ROWS ? realloc(rows->starts, rows->capacity * sizeof(uintptr_t)) : NULL;
        if (!larger)
            return false;
        rows->starts = larger;
    }
    rows->starts[rows->count++] = start;
    return true;
}

static bool follow_tables(const HeddleSection *section, int64_t level, uintptr_t base, Rows *rows)
{
    if (level == section->table_count)
        return add_row(rows, base + (uintptr_t)section->bytes.begin);
    const HeddleRange *table = &section->tables[level];
    int64_t span;
    if (__builtin_sub_overflow(table->end, table->begin, &span) || span / table->stride > MOST_ROWS)
        return false;
    const char *first = (const char *)(base + (uintptr_t)table->begin);
    if (span > 0 && !section->tables_exist && !heddle_readable(first, span - 1 + (int64_t)sizeof(void *)))
        return false;
    for (int64_t offset = 0; offset < span; offset += table->stride) {
        uintptr_t entry;
        memcpy(&entry, first + offset, sizeof entry);
        /* The nest cannot be reading through a null pointer. */
        if (entry && !follow_tables(section, level + 1, entry, rows))
            return false;
    }
    return true;
}

static int compare_addresses(const void *first, const void *second)
{
    uintptr_t a = *(const uintptr_t *)first, b = *(const uintptr_t *)second;
    return (a > b) - (a < b);
}

static bool find_rows(const HeddleSection *section, Rows *rows)
{
    if (section->bytes.end <= section->bytes.begin)
        return true;
    rows->length = (uint64_t)section->bytes.end - (uint64_t)section->bytes.begin;
    if (!section->table_count) {
        rows->only_start = (uintptr_t)section->base + (uintptr_t)section->bytes.begin;
        rows->starts = &rows->only_start;
        rows->count = 1;
    } else if (!follow_tables(section, 0, (uintptr_t)section->base, rows)) {
        return false;
    }
    size_t rising = 1;
    while (rising < rows->count && rows->starts[rising - 1] <= rows->starts[rising])
        rising++;
    if (rising < rows->count)
        qsort(rows->starts, rows->count, sizeof(uintptr_t), compare_addresses);
    return !rows->count || !section->table_count || rows->starts[rows->count - 1] + rows->length > rows->length;
}

static bool are_rows_apart(const Rows *rows)
{
    for (size_t i = 1; i < rows->count; i++)
        if (rows->starts[i] - rows->starts[i - 1] < rows->length)
            return false;
    return true;
}

/* Differences are taken modulo the address space, so a section may wrap around its end. */
static bool are_apart(const Rows *a, const Rows *b)
{
    for (size_t i = 0, k = 0; i < a->count && k < b->count;) {
        if (b->starts[k] - a->starts[i] < a->length || a->starts[i] - b->starts[k] < b->length)
            return false;
        if (a->starts[i] < b->starts[k])
            i++;
        else
            k++;
    }
    return true;
}

int64_t heddle_sections_apart(const HeddleSection *sections, int64_t section_count, const HeddlePair *pairs,
                              int64_t pair_count)
{
    int saved_errno = errno;
    Rows rows[section_count];
    memset(rows, 0, sizeof rows);
    bool is_apart = true;
    for (int64_t i = 0; is_apart && i < section_count; i++)
        is_apart = find_rows(&sections[i], &rows[i]);
    for (const HeddlePair *pair = pairs; is_apart && pair != pairs + pair_count; pair++) {
        if (pair->first == pair->second)
            is_apart = are_rows_apart(&rows[pair->first]);
        else if (!pair->may_coincide || sections[pair->first].base != sections[pair->second].base)
            is_apart = are_apart(&rows[pair->first], &rows[pair->second]);
    }
    for (int64_t i = 0; i < section_count; i++)
        if (rows[i].starts != &rows[i].only_start)
            free(rows[i].starts);
    errno = saved_errno;
    return is_apart;
}
