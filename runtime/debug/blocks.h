/* The comparison at the ends of blocks.
 *
 * A section over-approximates, and what lies in its gaps may be unset, or an address. So both runs keep a twin of it
 * from before the block, and an element counts only if one of them has changed it. */
#ifndef HEDDLE_RUNTIME_DEBUG_BLOCKS_H
#define HEDDLE_RUNTIME_DEBUG_BLOCKS_H

#include "runtime/block_abi.h"
#include "runtime/debug/session.h"
#include "runtime/memory/memory.h"

#pragma GCC visibility push(hidden)

/* The offsets of a row in the tables that lead to it, the outermost first. Rows come in rising order of these. */
typedef struct {
    int64_t entries[HEDDLE_MAX_TABLES];
} RowKey;

typedef struct {
    RowKey key;
    char *base;
} Row;

/* An operand in the running block. Each row has `length` bytes from `begin` on. */
typedef struct {
    HeddleOperand *operand;
    HeddleExtent extent;
    int64_t begin, length;
    Row *rows;
    size_t row_count, row_capacity;
    Intervals bytes;
    char *twin; /* the rows, one after the other */
    size_t twin_capacity;
    bool is_passed_over; /* it is not solid, and cannot be surveyed */
    bool is_surveyed;
    char *marks; /* like the twin: whether the survey has stored to each byte */
    const Row **by_address;
    size_t mark_capacity, order_capacity;
} Array;

typedef struct {
    HeddleBlock *block;
    Level level;
    int64_t counters[HEDDLE_MOST_COUNTERS];
    Array *arrays; /* none if a guard has failed */
    size_t array_count, array_capacity;
    bool has_all_twins;
    HeddleOperand *const *scalars;
    int64_t scalar_count;
    char *values;
    ChannelLoop *tally; /* of the reference */
} BlockRun;

/* Some elements of one row. An array with none has one empty piece. */
typedef struct {
    RowKey key;
    int64_t offset, count;
} Piece;

/* Of the changes to an array. The sums are for real numbers, and the second weighs each by its position. */
typedef struct {
    uint64_t hash;
    double sum, weighted_sum, magnitude;
} Checksum;

/* Arrays (arrays.c) */

/* Returns false if they cannot be read. */
bool heddle_find_rows(Array *array);
void heddle_make_twin(Array *array);
/* Brings back what the written arrays held before the block. */
void heddle_restore_twins(const BlockRun *run);
/* Exchanges what the written arrays hold with their twins, outside any span. */
void heddle_swap_twins(BlockRun *run);
/* Before the host reads the rows, or with `will_write` changes them. */
void heddle_touch_array(const Array *array, bool will_write);

static inline char *twin_of(const Array *array, const Row *row)
{
    return array->twin + ((row - array->rows) * array->length);
}

static inline ValueType type_of(const HeddleOperand *operand)
{
    ValueKind whole = operand->kind == HEDDLE_INTEGERS ? VALUE_SIGNED : VALUE_UNSIGNED;
    return (ValueType){operand->kind == HEDDLE_REALS ? VALUE_REAL : whole, (int)operand->size};
}

static inline bool is_compared(const Array *array)
{
    return array->operand->is_written && array->operand->kind != HEDDLE_UNCOMPARED && !array->is_passed_over;
}

/* Whether the element has the array's type. In an array of structs, it may be a member of another. */
bool heddle_owns_element(const BlockRun *run, const Array *array, int64_t offset);
/* Such as `a[3][4].x`. The text lasts until the next call. `written` is how a statement names the element, or empty; it
 * serves where the bounds are not known. */
const char *heddle_element_name(const Array *array, RowKey key, int64_t offset, const char *written);

/* Allocations (allocations.c) */

void heddle_note_variables(const HeddleVariableExtent *variables);
/* Whether each row is within one heap block or variable, near to which its base points. */
bool heddle_lies_in_allocations(const Array *array);

/* Surveys (surveys.c) */

/* Returns whether the block is to be replayed for one. */
bool heddle_begin_survey(BlockRun *run);
void heddle_mark_store(BlockRun *run, const void *address, int64_t size);
/* After the block: has the bytes that the survey has not marked count as unchanged. */
void heddle_drop_foreign_changes(const Array *array);

/* The reference's end (sending.c) */

void heddle_send_results(const BlockRun *run);
Checksum heddle_checksum_of(const BlockRun *run, const Array *array);

/* The other end (comparing.c) */

/* Compares and corrects, up to the reference's end of the block. */
void heddle_compare_results(const BlockRun *run);

/* Differences (differences.c) */

/* A value is NULL if its run does not write the element. The first two may be NULL for a scalar. */
typedef struct {
    const Array *array;
    const Row *row;
    const HeddleOperand *operand;
    RowKey key;
    int64_t offset;
    const void *own, *reference;
} Difference;

void heddle_note_difference(Difference difference);
void heddle_note_checksum_difference(const HeddleOperand *operand);
/* Returns whether the block is to be replayed. Otherwise reports the differences, if there are any. */
bool heddle_settle_differences(BlockRun *run);
void heddle_trace_store(const HeddleStatement *statement, const void *address, int64_t size, const int64_t *counters);
/* Reports them after the replay. */
void heddle_settle_replay(BlockRun *run);
/* Reports the block, and which run of it this is. */
void heddle_report_block(const BlockRun *run);

/* Regions (regions.c) */

/* Reports the first element of the block's inputs for which a device has another value than the host. */
void heddle_compare_inputs(const BlockRun *run);

#pragma GCC visibility pop

#endif
