/* Takes each access and each step of a loop through the checks. */
#include "runtime/check/internal.h"

/* Whether the object belongs to this iteration alone, and no directive has said anything about it. */
static bool is_fresh(const Object *object)
{
    return frame_count && object->serial > frames[frame_count - 1].execution.births && !object->state &&
           object->variable->storage != HEDDLE_COPY_STORAGE;
}

/* Whether this is sequential code, and no directive has said anything about the object. */
static bool is_plain(const Object *object)
{
    return !frame_count && !has_distributed_arrays && !object->state &&
           object->variable->storage != HEDDLE_COPY_STORAGE && !is_in_region();
}

static void check(Access *access)
{
    Object *object = access->object = object_accessed(access->site, access->address);
    if (static_depth || (object && (is_fresh(object) || is_plain(object))))
        return;
    access->site = site_for_user(access->site);
    if (access->site->flags & HEDDLE_IS_ATOMIC) {
        check_atomic_write(access);
        return;
    }
    if ((has_distributed_arrays && !check_bounds(access)) || !access->size)
        return;
    if (object)
        access->cells = cells_of(object, access->address, access->size);
    if (dvmh_frame && dvmh_frame->crossing_count && object)
        note_crossing(dvmh_frame, access);
    if (has_distributed_arrays)
        check_locality(access);
    if (!object)
        return;
    Role role = check_in_frames(access);
    const Facts *facts = object->state;
    if (role != ROLE_PRIVATE) {
        if (object->tables[LOST_TABLE])
            check_lost_value(access);
        if (facts && facts->reduction_group && role != ROLE_REDUCTION)
            check_pending_reduction(access);
        check_copies(access);
    }
    if (access->writes && object->variable->storage == HEDDLE_COPY_STORAGE)
        facts_of(object)->is_set = true;
}

void heddle_watch_read(HeddleSite *site, void *address, int64_t size, void *base, const int64_t *subscripts)
{
    if (is_watched_thread)
        check(&(Access){site, (uintptr_t)address, (uintptr_t)size, (uintptr_t)base, subscripts, false});
}

void heddle_watch_write(HeddleSite *site, void *address, int64_t size, void *base, const int64_t *subscripts)
{
    if (is_watched_thread)
        check(&(Access){site, (uintptr_t)address, (uintptr_t)size, (uintptr_t)base, subscripts, true});
}

void heddle_watch_lent(void *pointer)
{
    uintptr_t address = (uintptr_t)pointer;
    Object *object = is_watched_thread && address ? object_at(address) : NULL;
    if (!object || is_fresh(object))
        return;
    /* A pointer into the middle of an array is taken for one element, as in a loop of `scanf`. */
    uintptr_t element_size = (uintptr_t)object->variable->element_size;
    Cells cells = cells_of(object, address, address != object->start && element_size > 1 ? element_size : object->size);
    define_in_frames(object, cells);
    note_lending(object, cells);
}

void heddle_watch_enter(HeddleLoop *loop)
{
    if (!is_watched_thread)
        return;
    if (loop->level)
        enter_nest_loop(loop);
    else if (loop->kind != HEDDLE_PLAIN_LOOP)
        enter_shared_loop(loop);
    else
        enter_asserted_loop(loop);
}

void heddle_watch_iteration(HeddleLoop *loop, int64_t counter, int64_t remaining)
{
    (void)remaining;
    if (is_watched_thread && loop->level)
        iterate_nest_loop(loop, counter);
    else
        heddle_watch_shared_iteration(loop, &counter);
}

void heddle_watch_shared_iteration(HeddleLoop *loop, const int64_t *counters)
{
    Frame *frame = is_watched_thread ? frame_of(loop) : NULL;
    if (!frame)
        return;
    for (int i = 0; i < loop->counter_count; i++)
        frame->execution.counters[i] = counters[i];
    next_iteration(frame);
}

void heddle_watch_leave(HeddleLoop *loop)
{
    Frame *frame = is_watched_thread ? frame_of(loop) : NULL;
    if (frame && frame == dvmh_frame)
        leave_nest_loop(loop);
    else if (frame)
        pop_frame(frame);
}
