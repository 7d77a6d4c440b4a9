/* Within its loop a reduction variable holds a partial result, and in a group it does until the group is waited for. */
#include "runtime/check/internal.h"

#include <string.h>

static const char *const names[] = {NULL,  "sum",     "product", "and",     "or",
                                    "xor", "minimum", "maximum", "minimum", "maximum"};

/* Those that wait for a group. */
static LIST(uintptr_t) pending;

/* Whether every use is an update, which reads and then writes. */
static bool accumulates(ReductionKind kind)
{
    return kind == REDUCE_SUM || kind == REDUCE_PRODUCT || kind == REDUCE_XOR;
}

static bool suits(ReductionKind kind, HeddleUpdate update)
{
    /* On truth values, several operators do the same. */
    static const unsigned allowed[REDUCE_MAXLOC + 1] = {[REDUCE_NOTHING] = ~0U,
                                                        [REDUCE_SUM] = 1U << HEDDLE_SUM_UPDATE,
                                                        [REDUCE_PRODUCT] = 1U << HEDDLE_PRODUCT_UPDATE,
                                                        [REDUCE_AND] =
                                                            1U << HEDDLE_AND_UPDATE | 1U << HEDDLE_PRODUCT_UPDATE,
                                                        [REDUCE_OR] = 1U << HEDDLE_OR_UPDATE,
                                                        [REDUCE_XOR] = 1U << HEDDLE_XOR_UPDATE,
                                                        [REDUCE_MIN] = 1U << HEDDLE_AND_UPDATE,
                                                        [REDUCE_MAX] = 1U << HEDDLE_OR_UPDATE};
    return update == HEDDLE_NO_UPDATE || allowed[kind] >> update & 1;
}

static bool read_number(const Access *access, long double *number)
{
    const void *at = (const void *)access->address;
    bool is_wide = access->size == sizeof(int64_t);
    if (!is_scalar(access->object, access->site) || (!is_wide && access->size != sizeof(int32_t)))
        return false;
    switch (access->object->variable->kind) {
    case HEDDLE_FLOATING_VALUE:
        *number = is_wide ? *(const double *)at : *(const float *)at;
        return true;
    case HEDDLE_SIGNED_VALUE:
        *number = is_wide ? *(const int64_t *)at : *(const int32_t *)at;
        return true;
    case HEDDLE_UNSIGNED_VALUE:
        *number = is_wide ? *(const uint64_t *)at : *(const uint32_t *)at;
        return true;
    default:
        return false;
    }
}

static bool moves_backwards(Use *use, const Access *access)
{
    long double before = use->extreme;
    bool had_extreme = use->has_extreme;
    if (use->reduction < REDUCE_MIN || !(use->has_extreme = read_number(access, &use->extreme)))
        return false;
    bool is_minimum = use->reduction == REDUCE_MIN || use->reduction == REDUCE_MINLOC;
    return had_extreme && (is_minimum ? use->extreme > before : use->extreme < before);
}

void check_reduction(Frame *frame, Use *use, const Access *access)
{
    if (!use->reduction)
        return;
    bool is_backwards = moves_backwards(use, access);
    if (!access->writes) {
        use->time_of_read = frame->execution.now;
        keep_access(&frame->partial_read, access);
        frame->has_partial_read = true;
        frame->needs_update = accumulates(use->reduction);
        return;
    }
    frame->has_partial_read = false;
    if (is_backwards || !suits(use->reduction, (HeddleUpdate)access->site->update) ||
        (accumulates(use->reduction) && use->time_of_read != frame->execution.now))
        report(access, REDUCTION_MISUSE, "is declared as the %s of the iterations, but this is no such update",
               names[use->reduction]);
}

static void report_partial_read(Frame *frame)
{
    report(kept_access(&frame->partial_read), PENDING_REDUCTION,
           "is used within its reduction, where it holds only a partial result");
}

void check_leak(Frame *frame, const Access *access)
{
    if (frame->partial_read.access.site->feeds == access->site)
        report_partial_read(frame);
}

void end_reductions_of_iteration(Frame *frame)
{
    if (frame->has_partial_read && frame->needs_update)
        report_partial_read(frame);
    frame->has_partial_read = false;
}

static void finish_reduction(uintptr_t address, const char *group)
{
    Object *object = object_at(address);
    if (!object)
        return;
    note_result(object, cells_of(object, object->start, object->size));
    if (group && !facts_of(object)->reduction_group)
        PUSH(lasting_arena(), pending, address);
    facts_of(object)->reduction_group = group;
}

void finish_reductions(const Issued *issued)
{
    EACH (clause, issued->directive->clauses)
        EACH (mention, clause->mentions) {
            if (mention->reduction)
                finish_reduction(address_of(issued, mention), group_of(clause));
            if (mention->position)
                finish_reduction(address_of(issued, mention->position), group_of(clause));
        }
}

void wait_for_reductions(const char *group)
{
    int kept = 0;
    EACH (address, pending) {
        Object *object = object_at(address);
        const char *own = object ? facts_of(object)->reduction_group : NULL;
        if (own && strcmp(own, group) == 0)
            facts_of(object)->reduction_group = NULL;
        else if (own)
            pending.items[kept++] = address;
    }
    pending.count = kept;
}

void check_pending_reduction(const Access *access)
{
    report(access, PENDING_REDUCTION, "is %s while its reduction is in flight: `%s` has not been waited for",
           access->writes ? "written" : "read", facts_of(access->object)->reduction_group);
}
