/* The start and the end of a block, in both runs. */
#include "runtime/debug/blocks.h"

#include <errno.h>
#include <fenv.h>
#include <inttypes.h>
#include <string.h>

static BlockRun run;
static _Thread_local int64_t depth;
static _Thread_local bool is_running;
static bool is_surveying;

static void announce_entry(HeddleBlock *block)
{
    const HeddleStatement *place = block->place;
    run.tally = heddle_tally_of(&block->tally, place->file, place->line, place->column);
    run.tally->runs++;
    *(Detail *)heddle_send(RECORD_ENTER, block->label, sizeof(Detail), &run.tally->bytes) = run.tally->detail;
    heddle_flush_records();
    run.level = run.tally->detail.level;
}

static void expect_entry(const HeddleBlock *block)
{
    const HeddleStatement *place = block->place;
    const Record *record = heddle_next_record();
    if (record->kind != RECORD_ENTER || !heddle_is_about(record, block->label)) {
        heddle_report("%s:%" PRId64 ":%" PRId64 ": error: this run enters a loop where the reference does not\n",
                      place->file, place->line, place->column);
        heddle_report_block(&run);
        heddle_report_other_way();
        heddle_stop_at_difference();
    }
    run.level = ((const Detail *)(const void *)record->words)->level;
    heddle_skip_record();
    heddle_channel->loop_runs++;
    heddle_note_current_place(block->label);
}

int64_t heddle_enter_block(HeddleBlock *block, const int64_t *counters, const HeddleVariableExtent *variables)
{
    if (depth++ || !heddle_takes_part())
        return false;
    const HeddleStatement *place = block->place;
    heddle_name_label(&block->label, block->key, "the loop at %s:%" PRId64 ":%" PRId64 " in `%s`", place->file,
                      place->line, place->column, block->function);
    is_running = true;
    if (!block->runs++)
        heddle_note_variables(variables);
    run.block = block;
    run.array_count = 0;
    run.has_all_twins = !block->array_count;
    memcpy(run.counters, counters, (size_t)place->counter_count * sizeof(int64_t));
    if (heddle_is_reference)
        announce_entry(block);
    else
        expect_entry(block);
    return run.level != LEVEL_OFF;
}

static void name_operand(HeddleOperand *operand)
{
    heddle_name_label(&operand->label, operand->key, "`%s`", operand->name);
}

static Array *next_array(void)
{
    size_t known = run.array_capacity;
    run.arrays = heddle_reserve(run.arrays, &run.array_capacity, run.array_count + 1, sizeof(Array));
    memset(run.arrays + known, 0, (run.array_capacity - known) * sizeof(Array));
    return &run.arrays[run.array_count];
}

void heddle_describe_block(const HeddleExtent *extents)
{
    int saved_errno = errno;
    bool wants_inputs = run.level == LEVEL_REGIONS && !heddle_is_reference;
    run.has_all_twins = true;
    for (int64_t i = 0; i < run.block->array_count; i++) {
        Array *array = next_array();
        array->operand = run.block->arrays[i];
        array->extent = extents[i];
        array->is_passed_over = false;
        if (!array->operand->is_written && !(wants_inputs && array->extent.is_solid))
            continue;
        name_operand(array->operand);
        bool is_found = heddle_find_rows(array);
        run.array_count += is_found;
        run.has_all_twins &= is_found || !array->operand->is_written;
        if (is_found && array->operand->is_written)
            heddle_make_twin(array);
    }
    if (wants_inputs)
        heddle_compare_inputs(&run);
    is_surveying = heddle_begin_survey(&run);
    errno = saved_errno;
}

int64_t heddle_needs_survey(void)
{
    return is_surveying;
}

int64_t heddle_leave_block(HeddleOperand *const *scalars, int64_t count, void *values)
{
    if (--depth || !is_running)
        return false;
    int saved_errno = errno;
    fenv_t environment;
    feholdexcept(&environment);
    is_running = false;
    run.scalars = scalars;
    run.scalar_count = run.level == LEVEL_OFF ? 0 : count;
    run.values = values;
    for (int64_t i = 0; i < count; i++)
        name_operand(scalars[i]);
    for (const Array *array = run.arrays; array != run.arrays + run.array_count; array++)
        if (array->operand->is_written) {
            heddle_touch_array(array, false);
            heddle_drop_foreign_changes(array);
        }
    if (heddle_is_reference)
        heddle_send_results(&run);
    else
        heddle_compare_results(&run);
    bool replays = !heddle_is_reference && heddle_settle_differences(&run);
    depth += replays;
    fesetenv(&environment);
    errno = saved_errno;
    return replays;
}

void heddle_replay_store(const HeddleStatement *statement, const void *address, int64_t size, const int64_t *counters)
{
    if (is_surveying)
        heddle_mark_store(&run, address, size);
    else
        heddle_trace_store(statement, address, size, counters);
}

void heddle_end_replay(void)
{
    if (is_surveying) {
        is_surveying = false;
        heddle_restore_twins(&run);
        return;
    }
    depth--;
    heddle_settle_replay(&run);
}
