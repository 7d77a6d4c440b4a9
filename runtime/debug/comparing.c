/* Compares a block's results with the reference's, and corrects them. The two need not have the same sections. */
#include "runtime/debug/blocks.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* How far the elements of an array have been dealt with. */
typedef struct {
    const BlockRun *run;
    const Array *array;
    const Row *row;
    int64_t offset;
    bool is_claimed;
} Walk;

/* Returns whether the value is to be replaced by the reference's. */
static bool judge(const BlockRun *run, Difference pair)
{
    ValueType type = type_of(pair.operand);
    if (heddle_is_ignored(pair.operand->name))
        return true;
    if (!heddle_are_close(type, pair.own, pair.reference)) {
        heddle_note_difference(pair);
        return run->level == LEVEL_REGIONS;
    }
    if (heddle_note_rounding(type, pair.own, pair.reference))
        snprintf(heddle_channel->worst_place, PLACE_BYTES, "`%s` in the loop at %s:%" PRId64, pair.operand->name,
                 run->block->place->file, run->block->place->line);
    return heddle_channel->corrects;
}

static int order_of(RowKey a, RowKey b)
{
    for (int level = 0; level < HEDDLE_MAX_TABLES; level++)
        if (a.entries[level] != b.entries[level])
            return a.entries[level] < b.entries[level] ? -1 : 1;
    return 0;
}

static bool has_changed(const Walk *walk, int64_t offset)
{
    const Array *array = walk->array;
    return memcmp(walk->row->base + offset, twin_of(array, walk->row) + (offset - array->begin),
                  (size_t)array->operand->size) != 0;
}

/* Passes the elements before `offset` in the row `key`, or with NULL all. The reference has not touched them. */
static void walk_to(Walk *walk, const RowKey *key, int64_t offset)
{
    const Array *array = walk->array;
    for (; walk->row != array->rows + array->row_count; walk->row++, walk->offset = array->begin) {
        int order = key ? order_of(walk->row->key, *key) : -1;
        for (; order <= 0 && walk->offset < array->begin + array->length && (order || walk->offset < offset);
             walk->offset += array->operand->size)
            if (has_changed(walk, walk->offset) && heddle_owns_element(walk->run, array, walk->offset))
                heddle_note_difference((Difference){array, walk->row, array->operand, walk->row->key, walk->offset,
                                                    walk->row->base + walk->offset, NULL});
        if (order >= 0)
            return;
    }
}

static void compare_element(Walk *walk, int64_t offset, const char *reference, bool is_changed_there)
{
    const Array *array = walk->array;
    size_t size = (size_t)array->operand->size;
    char *own = walk->row->base + offset;
    if (memcmp(own, reference, size) == 0 || !(is_changed_there || has_changed(walk, offset)) ||
        !heddle_owns_element(walk->run, array, offset) ||
        !judge(walk->run, (Difference){array, walk->row, array->operand, walk->row->key, offset, own, reference}))
        return;
    if (!walk->is_claimed)
        heddle_touch_array(array, true);
    walk->is_claimed = true;
    memcpy(own, reference, size);
}

static void compare_piece(Walk *walk, const Piece *piece)
{
    const Array *array = walk->array;
    int64_t size = array->operand->size, bytes = piece->count * size, end = array->begin + array->length;
    const char *values = (const char *)(piece + 1), *marks = values + bytes;
    walk_to(walk, &piece->key, piece->offset);
    bool has_row = walk->row != array->rows + array->row_count && order_of(walk->row->key, piece->key) == 0;
    bool is_same = has_row && piece->offset >= array->begin && piece->offset + bytes <= end &&
                   memcmp(walk->row->base + piece->offset, values, (size_t)bytes) == 0;
    for (int64_t i = 0, offset = piece->offset; !is_same && i < piece->count; i++, offset += size)
        if (has_row && offset >= array->begin && offset + size <= end)
            compare_element(walk, offset, values + (i * size), marks[i]);
        else if (marks[i])
            heddle_note_difference(
                (Difference){array, NULL, array->operand, piece->key, offset, NULL, values + (i * size)});
    if (has_row && piece->offset + bytes > walk->offset)
        walk->offset = piece->offset + bytes;
    heddle_channel->values += piece->count;
}

static void compare_pieces(const BlockRun *run, const Array *array, uint32_t label)
{
    Walk walk = {run, array, array->rows, array->begin};
    for (const Record *record; (record = heddle_next_record())->kind == RECORD_PIECE && record->label == label;
         heddle_skip_record())
        compare_piece(&walk, (const Piece *)(const void *)record->words);
    if (heddle_next_record()->kind != RECORD_NONE)
        walk_to(&walk, NULL, 0);
}

static void compare_checksum(const BlockRun *run, const Array *array, const Checksum *reference)
{
    Checksum own = heddle_checksum_of(run, array);
    double gap = fmax(fabs(own.sum - reference->sum), fabs(own.weighted_sum - reference->weighted_sum));
    bool is_exact = heddle_channel->relative == 0 && heddle_channel->absolute == 0;
    heddle_channel->values++;
    if (own.hash != reference->hash &&
        (is_exact || array->operand->kind != HEDDLE_REALS ||
         !heddle_is_tolerated(gap, fmax(own.magnitude, reference->magnitude), (int)array->operand->size)))
        heddle_note_checksum_difference(array->operand);
}

static void compare_scalar(const BlockRun *run, const Record *record)
{
    for (int64_t i = 0; i < run->scalar_count; i++) {
        const HeddleOperand *scalar = run->scalars[i];
        char *own = run->values + (i * HEDDLE_SCALAR_BYTES);
        if (!heddle_is_about(record, scalar->label))
            continue;
        heddle_channel->values++;
        if (memcmp(own, record->words, (size_t)scalar->size) != 0 &&
            judge(run, (Difference){.operand = scalar, .own = own, .reference = record->words}))
            memcpy(own, record->words, (size_t)scalar->size);
    }
}

static const Array *array_for(const BlockRun *run, const Record *record)
{
    for (const Array *array = run->arrays; array != run->arrays + run->array_count; array++)
        if (is_compared(array) && heddle_is_about(record, array->operand->label))
            return array;
    return NULL;
}

/* What only one of the programs could describe is passed over. */
static void note_arrays_compared(const BlockRun *run, int64_t compared, bool has_strangers)
{
    for (const Array *array = run->arrays; array != run->arrays + run->array_count; array++)
        compared -= is_compared(array);
    if (run->level == LEVEL_OFF || (!compared && !has_strangers && run->has_all_twins && run->block->knows_writes))
        return;
    if (!heddle_channel->partial_runs++)
        snprintf(heddle_channel->partial_place, PLACE_BYTES, "%s:%" PRId64, run->block->place->file,
                 run->block->place->line);
}

void heddle_compare_results(const BlockRun *run)
{
    int64_t compared = 0;
    bool has_strangers = false;
    for (const Record *record; (record = heddle_next_record())->kind != RECORD_LEAVE;) {
        const Array *array = array_for(run, record);
        if (record->kind == RECORD_NONE) {
            heddle_report("%s:%" PRId64 ":%" PRId64 ": error: this run finishes a loop in which the reference ends\n",
                          run->block->place->file, run->block->place->line, run->block->place->column);
            heddle_report_block(run);
            heddle_stop_at_difference();
        }
        compared += array != NULL;
        has_strangers |= !array && record->kind != RECORD_SCALAR;
        if (array && record->kind == RECORD_PIECE) {
            compare_pieces(run, array, record->label);
            continue;
        }
        if (array)
            compare_checksum(run, array, (const Checksum *)(const void *)record->words);
        else if (record->kind == RECORD_SCALAR)
            compare_scalar(run, record);
        heddle_skip_record();
    }
    heddle_skip_record();
    note_arrays_compared(run, compared, has_strangers);
    heddle_note_current_place(0);
}
