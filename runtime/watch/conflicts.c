#include "runtime/watch/conflicts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { TIME, STEP, COUNTERS };

void begin_execution(Execution *execution, int layer, int counter_count)
{
    execution->layer = layer;
    execution->first = ++execution->now + 1;
    execution->births = birth_count;
    execution->counter_count = counter_count;
    execution->length = 0;
}

static int64_t last_counter_at(const Execution *execution, const int64_t *stretch, uint64_t time)
{
    return (int64_t)((uint64_t)stretch[COUNTERS + execution->counter_count - 1] +
                     ((uint64_t)stretch[STEP] * (time - (uint64_t)stretch[TIME])));
}

static bool continues(const Execution *execution, int64_t *stretch)
{
    int last = execution->counter_count - 1;
    for (int i = 0; i < last; i++)
        if (stretch[COUNTERS + i] != execution->counters[i])
            return false;
    if ((uint64_t)stretch[TIME] + 1 == execution->now)
        stretch[STEP] = (int64_t)((uint64_t)execution->counters[last] - (uint64_t)stretch[COUNTERS + last]);
    return last_counter_at(execution, stretch, execution->now) == execution->counters[last];
}

void begin_iteration(Execution *execution)
{
    execution->now++;
    execution->births = birth_count;
    size_t width = COUNTERS + (size_t)execution->counter_count;
    if (!execution->counter_count ||
        (execution->length && continues(execution, execution->stretches + execution->length - width)))
        return;
    if (execution->length + width > execution->capacity) {
        execution->capacity = 2 * (execution->length + width);
        execution->stretches = reallocate(execution->stretches, sizeof(int64_t) * execution->capacity);
    }
    int64_t *stretch = execution->stretches + execution->length;
    stretch[TIME] = (int64_t)execution->now;
    stretch[STEP] = 0;
    memcpy(stretch + COUNTERS, execution->counters, sizeof(int64_t) * (size_t)execution->counter_count);
    execution->length += width;
}

void spell_iteration(char text[ITERATION_TEXT_SIZE], const Execution *execution, uint64_t time, bool has_names)
{
    int count = execution->counter_count, length = 0;
    snprintf(text, ITERATION_TEXT_SIZE, "%" PRIu64, time - execution->first + 1);
    if (!execution->length)
        return;
    const int64_t *stretch = execution->stretches + execution->length - (COUNTERS + count);
    while ((uint64_t)stretch[TIME] > time)
        stretch -= COUNTERS + count;
    for (int i = 0; i < count && length < ITERATION_TEXT_SIZE; i++)
        length += snprintf(text + length, (size_t)(ITERATION_TEXT_SIZE - length), "%s%s%s%" PRId64, i ? ", " : "",
                           has_names ? execution->names[i] : "", has_names ? " = " : "",
                           i < count - 1 ? stretch[COUNTERS + i] : last_counter_at(execution, stretch, time));
}
