/* Judges the conflicts between iterations. */
#include "runtime/check/internal.h"

#include <stdio.h>
#include <string.h>

enum { REMEMBERED_VALUES = 64, TEXT_SIZE = 1024 };

/* Of cells that `remote_access` has copied: writing the value that is there does not outdate the copy. */
static struct {
    uintptr_t address;
    uint64_t bits;
} values[REMEMBERED_VALUES];

void forget_values(void)
{
    memset(values, 0, sizeof values);
}

static bool keeps_value(const Access *access)
{
    if (access->size > sizeof(uint64_t)) {
        forget_values();
        return false;
    }
    uint64_t bits = 0;
    memcpy(&bits, (const void *)access->address, access->size);
    uintptr_t slot = access->address / sizeof(int32_t) % REMEMBERED_VALUES;
    bool is_same = values[slot].address == access->address && values[slot].bits == bits;
    values[slot].address = access->address;
    values[slot].bits = bits;
    return is_same;
}

static bool is_in_named_function(const Frame *frame, const HeddleSite *site)
{
    return strings_contain(&frame->functions, site->place.function);
}

static bool is_allowed(const Frame *frame, const Access *access, Role role, Conflict conflict)
{
    const HeddleSite *earlier = site_by_number(conflict.earlier.site);
    bool is_named_scalar = is_scalar(access->object, access->site) && !(access->site->flags & HEDDLE_THROUGH_POINTER);
    if (role == ROLE_UNASSERTED)
        return !is_in_named_function(frame, access->site) && !is_in_named_function(frame, earlier) &&
               (!frame->is_independent || is_named_scalar);
    if (frame->kind != OPENMP_FRAME)
        return false;
    /* A look at a value before taking its lock is harmless, if the value goes nowhere. */
    bool is_safe = lock_depth || (!access->writes && !access->site->feeds),
         was_safe = conflict.earlier.is_locked || (conflict.kind == ANTI_CONFLICT && !earlier->feeds);
    return (is_safe && was_safe) || (access->site->flags | earlier->flags) & HEDDLE_IS_PER_THREAD ||
           (knows_thread_number && !is_scalar(access->object, access->site));
}

static const char *advice_on(const Frame *frame, const Access *access, ConflictKind kind)
{
    if (frame->kind == ASSERTED_FRAME)
        return "; `independent` says otherwise";
    if (frame->kind == DVMH_FRAME)
        return kind == OUTPUT_CONFLICT || access->is_buffered ? "" : "; no `across` declares that";
    return is_scalar(access->object, access->site) ? "; it is neither `private` nor a `reduction`" : "";
}

/* The fault is that of the read, if there is one. */
static void report_conflict(const Frame *frame, const Access *access, Role role, Conflict conflict)
{
    const HeddleSite *earlier = site_by_number(conflict.earlier.site);
    bool is_anti = conflict.kind == ANTI_CONFLICT;
    const HeddleSite *blamed = is_anti ? earlier : access->site, *other = is_anti ? access->site : earlier;
    if (is_reported(blamed, UNDECLARED_DEPENDENCE) || is_allowed(frame, access, role, conflict))
        return;
    char before[ITERATION_TEXT_SIZE], now[ITERATION_TEXT_SIZE], text[TEXT_SIZE];
    spell_iteration(before, &frame->execution, conflict.earlier.time, true);
    spell_iteration(now, &frame->execution, frame->execution.now, true);
    bool is_near = strcmp(blamed->place.file, other->place.file) == 0;
    snprintf(text, sizeof text, "is %s in iteration %s, %s iteration %s writes it at %s%s%d%s",
             conflict.kind == OUTPUT_CONFLICT ? "written" : "read", is_anti ? before : now,
             is_anti ? "before" : "after", is_anti ? now : before, is_near ? "line " : other->place.file,
             is_near ? "" : ":", (int)other->place.line, advice_on(frame, access, conflict.kind));
    report_at(blamed, access, UNDECLARED_DEPENDENCE, role == ROLE_UNASSERTED ? frame->loop : NULL, text);
}

void check_dependences(Frame *frame, const Access *access, Role role)
{
    const Execution *execution = &frame->execution;
    bool is_dvmh = frame == dvmh_frame;
    if (is_dvmh && (access->is_crossing || (access->is_buffered && access->writes)))
        return;
    if (is_dvmh && has_remote_section(access->object) && !access->is_buffered && keeps_value(access) && access->writes)
        return;
    History *histories = histories_of(access->object, execution);
    Touch touch = touch_by(execution, access->site, lock_depth > 0);
    for (uintptr_t cell = access->cells.first; cell < access->cells.end; cell++) {
        /* A buffer was filled before the loop, so a later write does not disturb its reader. */
        History copy = histories[cell], *history = is_dvmh && access->is_buffered ? &copy : &histories[cell];
        /* What an iteration has written under a lock, another may have changed since. */
        if (!access->writes && !lock_depth && access->site->feeds && history->write.is_locked &&
            history->write.time == execution->now)
            history->read = touch;
        Conflict conflict =
            access->writes ? note_write(execution, history, touch) : note_read(execution, history, touch);
        if (conflict.kind)
            report_conflict(frame, access, role, conflict);
    }
}

void check_per_process(Frame *frame, const Access *access)
{
    const Execution *execution = &frame->execution;
    History *histories = histories_of(access->object, execution);
    bool was_read = false, was_written = false;
    for (uintptr_t cell = access->cells.first; cell < access->cells.end; cell++) {
        was_read |= histories[cell].read.time >= execution->first;
        was_written |= histories[cell].write.time >= execution->first;
    }
    if (was_read && access->writes) {
        report(access, READ_ONLY_WRITE, "is written in a parallel loop that has read its earlier value, but is %s",
               is_scalar(access->object, access->site) ? "no reduction" : "not distributed");
    } else if (access->writes || was_written) {
        check_private(frame, access);
    } else {
        for (uintptr_t cell = access->cells.first; cell < access->cells.end; cell++)
            histories[cell].read = touch_by(execution, access->site, false);
        if (access->object->tables[LOST_TABLE])
            check_lost_value(access);
    }
}
