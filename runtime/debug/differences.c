/* The differences at the end of a block. A replay in source order finds the one that is written first, and by which
 * iteration. */
#include "runtime/debug/blocks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KEPT = 1 << 22 };

/* A difference, with copies of its values. */
typedef struct {
    const char *address; /* NULL unless it is in one of this run's arrays */
    const Array *array;
    const HeddleOperand *operand;
    RowKey key;
    int64_t offset;
    bool has_own, has_reference;
    char own[LARGEST_VALUE], reference[LARGEST_VALUE];
} Kept;

/* The stores of the replay to the first element that it has come to. */
typedef struct {
    const Kept *element;
    const HeddleStatement *statement; /* of the last */
    int64_t counters[HEDDLE_MOST_COUNTERS], common_counters, count;
    bool gives_reference;
    char written[PLACE_BYTES]; /* the element as a statement in Fortran names it */
} Stores;

static Kept *kept, first;
static size_t kept_count, kept_capacity;
static int64_t count;
static Stores stores;

static void keep(Kept difference)
{
    if (heddle_is_ignored(difference.operand->name))
        return;
    if (!count++)
        first = difference;
    if (!difference.address || kept_count == MOST_KEPT)
        return;
    kept = heddle_reserve(kept, &kept_capacity, kept_count + 1, sizeof(Kept));
    kept[kept_count++] = difference;
}

void heddle_note_difference(Difference difference)
{
    Kept copy = {difference.row ? difference.row->base + difference.offset : NULL,
                 difference.array,
                 difference.operand,
                 difference.key,
                 difference.offset,
                 difference.own != NULL,
                 difference.reference != NULL};
    if (difference.own)
        memcpy(copy.own, difference.own, (size_t)difference.operand->size);
    if (difference.reference)
        memcpy(copy.reference, difference.reference, (size_t)difference.operand->size);
    keep(copy);
}

void heddle_note_checksum_difference(const HeddleOperand *operand)
{
    keep((Kept){.operand = operand});
}

static void report_counters(const HeddleStatement *statement, const int64_t *counters, int64_t shown)
{
    for (int64_t i = 0; i < shown; i++)
        heddle_report("%s%s = %" PRId64, i ? ", " : "", statement->counters[i], counters[i]);
}

void heddle_report_block(const BlockRun *run)
{
    const HeddleStatement *place = run->block->place;
    heddle_report("  loop       %s:%" PRId64 ":%" PRId64 " in `%s`, run %" PRId64 "%s", place->file, place->line,
                  place->column, run->block->function, run->block->runs, place->counter_count ? ", where " : "");
    report_counters(place, run->counters, place->counter_count);
    heddle_report("\n");
}

static const char *likely_cause(const BlockRun *run, const Kept *shown)
{
    if (!shown->has_own && !shown->has_reference)
        return "The level 'ends' finds the element and its iteration.";
    if (stores.gives_reference)
        return "In source order the loop gives the reference's value, so the cause is the way that it was run.";
    if (stores.element)
        return "The loop does so in source order too, so the cause is its code, or a value from outside the loops.";
    if (shown->array)
        return run->block->can_replay && run->has_all_twins ? "No iteration of this run writes it." : NULL;
    return shown->operand->kind == HEDDLE_REALS
               ? "It is the loop's result. If that is only rounding, raise --relative or --absolute."
               : "It is the loop's result.";
}

static void report_difference(const BlockRun *run)
{
    const Kept *shown = stores.element ? stores.element : &first;
    const HeddleStatement *place = stores.element && stores.statement->line ? stores.statement : run->block->place;
    bool is_checksum = !shown->has_own && !shown->has_reference;
    heddle_report("%s:%" PRId64 ":%" PRId64 ": error: %s`%s` differs from the reference\n", place->file, place->line,
                  place->column, is_checksum ? "the checksum of " : "",
                  shown->array ? heddle_element_name(shown->array, shown->key, shown->offset, stores.written)
                               : shown->operand->name);
    heddle_report_block(run);
    if (stores.common_counters) {
        heddle_report("  iteration  ");
        report_counters(stores.statement, stores.counters, stores.common_counters);
        heddle_report("\n");
    }
    if (stores.count > 1)
        heddle_report("  written    %" PRId64 " times, last at the line above\n", stores.count);
    if (!is_checksum)
        heddle_report_values(type_of(shown->operand), shown->has_own ? shown->own : NULL,
                             shown->has_reference ? shown->reference : NULL);
    if (count > 1)
        heddle_report("  besides    %" PRId64 " more of the loop's values differ%s\n", count - 1, count > 2 ? "" : "s");
    if (likely_cause(run, shown))
        heddle_report("  %s\n", likely_cause(run, shown));
}

static void forget_differences(void)
{
    count = 0;
    kept_count = 0;
    stores = (Stores){0};
}

/* Regions go on from the host's values, and each is reported once. */
static void conclude(const BlockRun *run)
{
    report_difference(run);
    if (run->level != LEVEL_REGIONS)
        heddle_stop_at_difference();
    heddle_channel->differences++;
    run->block->has_differed = true;
    forget_differences();
}

static int by_address(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const Kept *)a)->address, right = (uintptr_t)((const Kept *)b)->address;
    return (left > right) - (left < right);
}

bool heddle_settle_differences(BlockRun *run)
{
    if (run->block->has_differed)
        forget_differences();
    if (kept_count && run->block->can_replay && run->has_all_twins) {
        qsort(kept, kept_count, sizeof(Kept), by_address);
        heddle_end_span();
        heddle_swap_twins(run);
        return true;
    }
    if (count)
        conclude(run);
    return false;
}

static void spell_element(const HeddleStatement *statement, const int64_t *subscripts)
{
    FILE *text = fmemopen(stores.written, sizeof stores.written, "w");
    if (!text)
        return;
    fputs(statement->array, text);
    for (int64_t i = 0; i < statement->rank; i++)
        fprintf(text, "%c%" PRId64, i ? ',' : '(', subscripts[i]);
    fputc(')', text);
    fclose(text);
}

static bool is_within(const Kept *element, const void *address, int64_t size)
{
    return (uintptr_t)element->address - (uintptr_t)address < (uintptr_t)size;
}

/* The first of the kept differences that a store covers, or NULL. */
static const Kept *kept_within(const void *address, int64_t size)
{
    size_t low = 0;
    for (size_t high = kept_count; low < high;) {
        size_t middle = (low + high) / 2;
        if ((uintptr_t)kept[middle].address < (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < kept_count && is_within(&kept[low], address, size) ? &kept[low] : NULL;
}

void heddle_trace_store(const HeddleStatement *statement, const void *address, int64_t size, const int64_t *counters)
{
    if (!stores.element) {
        stores.element = kept_within(address, size);
        stores.common_counters = stores.element ? statement->counter_count : 0;
    }
    if (!stores.element || !is_within(stores.element, address, size))
        return;
    for (int64_t i = 0; stores.count && i < stores.common_counters; i++)
        if (i == statement->counter_count || counters[i] != stores.counters[i])
            stores.common_counters = i;
    memcpy(stores.counters, counters, (size_t)stores.common_counters * sizeof(int64_t));
    if (statement->rank)
        spell_element(statement, counters + statement->counter_count);
    stores.statement = statement;
    stores.count++;
}

void heddle_settle_replay(BlockRun *run)
{
    const Kept *element = stores.element;
    stores.gives_reference = element && element->has_reference &&
                             heddle_are_close(type_of(element->operand), element->address, element->reference);
    heddle_swap_twins(run);
    conclude(run);
}
