/* The parallel loops that are under way, and the role that each gives to an object. */
#include "runtime/check/internal.h"

#include <string.h>

Frame frames[MOST_LAYERS];
int frame_count;
Frame *dvmh_frame;

Frame *push_frame(FrameKind kind, const HeddleLoop *loop, int counter_count)
{
    report_activity();
    /* In a recursion, the outermost execution stands for those within it. */
    Frame *frame = frame_of(loop);
    if (frame)
        frame->reentries++;
    if (frame || frame_count == MOST_LAYERS)
        return NULL;
    frame = &frames[frame_count];
    frame->kind = kind;
    frame->loop = loop;
    frame->shared_births = birth_count;
    frame->reentries = frame->crossing_count = frame->functions.count = frame->partial_reads.count = 0;
    frame->is_iterating = frame->is_independent = false;
    begin_execution(&frame->execution, frame_count++, counter_count);
    for (int i = 0; i < loop->counter_count; i++)
        frame->execution.names[i] = loop->counters[i];
    return frame;
}

Frame *frame_of(const HeddleLoop *loop)
{
    for (int i = frame_count; i-- > 0;)
        if (frames[i].loop == loop)
            return &frames[i];
    return NULL;
}

void next_iteration(Frame *frame)
{
    if (frame->reentries)
        return;
    end_reductions_of_iteration(frame);
    begin_iteration(&frame->execution);
    frame->is_iterating = true;
}

void pop_frame(Frame *frame)
{
    if (frame->reentries) {
        frame->reentries--;
        return;
    }
    end_reductions_of_iteration(frame);
    frame_count = frame->execution.layer;
    dvmh_frame = dvmh_frame && dvmh_frame < frame ? dvmh_frame : NULL;
}

Use *claim(const Frame *frame, uintptr_t address, Role role)
{
    Object *object = object_at(address);
    if (!object)
        return NULL;
    /* A heap block may hold several arrays. */
    bool is_part = role != ROLE_SHARED && frame->kind == ASSERTED_FRAME &&
                   (address != object->start || object->variable->storage == HEDDLE_HEAP_STORAGE);
    Use *use = &facts_of(object)->uses[frame->execution.layer];
    *use = (Use){frame->execution.first, role, is_part ? address : 0};
    return use;
}

static Role unclaimed_role(const Frame *frame, const Access *access)
{
    if (frame->kind == OPENMP_FRAME)
        return role_in_shared_loop(frame, access);
    if (access->object->serial > frame->execution.births)
        return ROLE_FREE;
    if (frame->kind == DVMH_FRAME)
        return role_in_nest(frame, access);
    return frame->is_independent || frame->functions.count ? ROLE_UNASSERTED : ROLE_FREE;
}

static Role check_in_frame(Frame *frame, const Access *access)
{
    const Facts *facts = access->object->state;
    const Use *use = facts ? &facts->uses[frame->execution.layer] : NULL;
    bool is_claimed = use && use->execution == frame->execution.first && (!use->base || use->base == access->base);
    Role role = is_claimed ? use->role : unclaimed_role(frame, access);
    if (role == ROLE_PRIVATE)
        check_private(frame, access);
    else if (role == ROLE_REDUCTION)
        check_reduction(frame, &facts_of(access->object)->uses[frame->execution.layer], access);
    else if (role == ROLE_PER_PROCESS)
        check_per_process(frame, access);
    else if (role == ROLE_SHARED || role == ROLE_UNASSERTED)
        check_dependences(frame, access, role);
    else if (role == ROLE_READ_ONLY && access->writes)
        report(access, READ_ONLY_WRITE, "is written in a parallel loop, but is %s",
               is_scalar(access->object, access->site)
                   ? "neither `private` nor a `reduction`"
                   : "not distributed, so each process would change only its own copy");
    if (access->writes && frame->partial_reads.count && role != ROLE_PRIVATE && role != ROLE_REDUCTION &&
        role != ROLE_PER_PROCESS && access->object->serial <= frame->execution.births)
        check_leak(frame, access);
    return role;
}

Role check_in_frames(const Access *access)
{
    Role copied = ROLE_SHARED;
    for (int i = 0; i < frame_count; i++) {
        Role role = frames[i].is_iterating ? check_in_frame(&frames[i], access) : ROLE_FREE;
        if (role == ROLE_PRIVATE || role == ROLE_REDUCTION)
            copied = role;
        else if (role == ROLE_PER_PROCESS && access->object->tables[LOST_TABLE])
            copied = ROLE_PRIVATE;
    }
    return copied;
}

void define_in_frames(Object *object, Cells cells)
{
    if (object->tables[LOST_TABLE])
        memset((char *)object->tables[LOST_TABLE] + cells.first, 0, cells.end - cells.first);
    if (object->variable->storage == HEDDLE_COPY_STORAGE)
        facts_of(object)->is_set = true;
    for (int i = 0; object->state && i < frame_count; i++) {
        Use *use = &facts_of(object)->uses[i];
        if (use->execution != frames[i].execution.first || use->role != ROLE_PRIVATE)
            continue;
        History *histories = histories_of(object, &frames[i].execution);
        for (uintptr_t cell = cells.first; cell < cells.end; cell++)
            histories[cell].write.time = frames[i].execution.now;
    }
}
