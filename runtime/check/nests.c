/* The nests of `parallel`. */
#include "runtime/check/internal.h"

/* The directive whose nest comes next. */
static const Issued *announced;

void announce_nest(const Issued *issued)
{
    announced = issued;
}

static void claim_copies(const Frame *frame, const Clause *clause)
{
    EACH (mention, clause->mentions) {
        Use *use =
            claim(frame, address_of(&frame->issued, mention), mention->reduction ? ROLE_REDUCTION : ROLE_PRIVATE);
        if (use)
            use->reduction = mention->reduction;
        if (mention->position)
            claim(frame, address_of(&frame->issued, mention->position), ROLE_REDUCTION);
    }
}

static void begin_nest(Frame *frame)
{
    const Issued *issued = &frame->issued;
    const Directive *directive = issued->directive;
    frame->placement = directive->base ? placement_on_base(issued) : (Placement){0};
    frame->position.root = NULL;
    frame->computes_shadows = find_clause(directive, CLAUSE_SHADOW_COMPUTE);
    EACH (clause, directive->clauses)
        if (clause->kind == CLAUSE_PRIVATE || clause->kind == CLAUSE_REDUCTION)
            claim_copies(frame, clause);
        else if (clause->kind == CLAUSE_SHADOW_RENEW)
            renew_shadows(issued, clause);
        else if (clause->kind == CLAUSE_SHADOW_WAIT)
            wait_for_shadow_group(group_of(clause));
    begin_remote_access(issued);
    begin_crossings(frame);
    forget_values();
}

void enter_nest_loop(const HeddleLoop *loop)
{
    if (loop->level == 1 && announced && !dvmh_frame && (dvmh_frame = push_frame(DVMH_FRAME, loop, (int)loop->depth))) {
        dvmh_frame->issued = *announced;
        dvmh_frame->nest[0] = loop;
        begin_nest(dvmh_frame);
    } else if (dvmh_frame && loop == dvmh_frame->loop) {
        dvmh_frame->reentries++;
    } else if (dvmh_frame && !dvmh_frame->is_iterating && loop->level > 1) {
        dvmh_frame->nest[loop->level - 1] = loop;
    }
    announced = NULL;
}

void iterate_nest_loop(const HeddleLoop *loop, int64_t counter)
{
    Frame *frame = dvmh_frame;
    if (!frame || frame->reentries || frame->nest[loop->level - 1] != loop)
        return;
    frame->execution.names[loop->level - 1] = loop->counter_count ? loop->counters[0] : "?";
    frame->execution.counters[loop->level - 1] = counter;
    if (!loop->counter_count || loop->depth != frame->issued.directive->counters.count)
        frame->placement.root = NULL;
    if (loop->level < loop->depth)
        return;
    next_iteration(frame);
    if (is_placed(&frame->placement))
        locate(&frame->placement, frame->execution.counters, &frame->position);
}

void leave_nest_loop(const HeddleLoop *loop)
{
    Frame *frame = frame_of(loop);
    bool is_outermost = !frame->reentries;
    pop_frame(frame);
    if (!is_outermost)
        return;
    end_remote_access(frame->issued.record);
    finish_reductions(&frame->issued);
    EACH (clause, frame->issued.directive->clauses)
        if (clause->kind == CLAUSE_SHADOW_START)
            start_shadow_group(group_of(clause));
}

Role role_in_nest(const Frame *frame, const Access *access)
{
    const Directive *directive = frame->issued.directive;
    const Facts *facts = access->object->state;
    if (directive->kind == DIRECTIVE_COPY)
        return ROLE_FREE;
    if (facts && facts->array)
        return ROLE_SHARED;
    bool is_split = is_placed(&frame->placement) && frame->placement.root->split_count,
         is_array = !is_scalar(access->object, access->site);
    /* These have no `private`. Where the nest's array is not known, the others may be distributed too. */
    bool is_older = directive->dialect == DIALECT_MACRO || directive->dialect == DIALECT_OLDER_FORTRAN;
    if (is_older && (directive->base || !is_array))
        return is_split || !is_array ? ROLE_PER_PROCESS : ROLE_FREE;
    if (is_in_fortran(directive) && access->site->flags & HEDDLE_IS_COUNTER && access->writes &&
        claim(frame, access->address, ROLE_PRIVATE))
        return ROLE_PRIVATE;
    return is_array && !is_split ? ROLE_SHARED : ROLE_READ_ONLY;
}
