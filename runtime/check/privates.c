/* A private variable has no value when an iteration begins, nor when its loop has ended. */
#include "runtime/check/internal.h"

#include <string.h>

/* A copy of a whole struct or array may take parts that were never set. */
static bool is_faulty(const Access *access, uintptr_t unset_count)
{
    return access->site->flags & HEDDLE_IS_BULK || access->site->kind == HEDDLE_OTHER_VALUE
               ? unset_count == access->cells.end - access->cells.first
               : unset_count > 0;
}

/* OpenMP's copies are variables of their own, and the write that the original misses counts as lost. */
static void lose_value(const Frame *frame, const Access *access)
{
    Object *object = access->object;
    Cells cells = access->cells;
    if (frame->kind == OPENMP_FRAME) {
        if (object->variable->rank || !(object = original_of(object)))
            return;
        cells = cells_of(object, object->start + (access->address - access->object->start), access->size);
    }
    memset((char *)table_of(object, LOST_TABLE, 1) + cells.first, true, cells.end - cells.first);
    facts_of(object)->lost_in = &frame->loop->place;
}

void check_private(const Frame *frame, const Access *access)
{
    const Execution *execution = &frame->execution;
    History *histories = histories_of(access->object, execution);
    uintptr_t unset_count = 0;
    for (uintptr_t cell = access->cells.first; cell < access->cells.end; cell++)
        if (access->writes)
            histories[cell].write = touch_by(execution, access->site, false);
        else
            unset_count += histories[cell].write.time != execution->now;
    if (access->writes)
        lose_value(frame, access);
    if (!is_faulty(access, unset_count) || is_reported(access->site, UNINITIALIZED_PRIVATE))
        return;
    char iteration[ITERATION_TEXT_SIZE];
    spell_iteration(iteration, execution, execution->now, true);
    report(access, UNINITIALIZED_PRIVATE, "is private, and iteration %s reads it without having set it", iteration);
}

void check_lost_value(const Access *access)
{
    bool *is_lost = access->object->tables[LOST_TABLE];
    uintptr_t lost_count = 0;
    for (uintptr_t cell = access->cells.first; cell < access->cells.end; cell++) {
        is_lost[cell] &= !access->writes;
        lost_count += is_lost[cell];
    }
    if (is_faulty(access, lost_count))
        report(access, UNINITIALIZED_PRIVATE, "lacks what the loop at line %d has written, since it was private there",
               (int)facts_of(access->object)->lost_in->line);
}
