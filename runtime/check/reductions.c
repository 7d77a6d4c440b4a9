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
    enum {
        MINIMA = 1U << HEDDLE_MIN_UPDATE | 1U << HEDDLE_CHOICE_UPDATE,
        MAXIMA = 1U << HEDDLE_MAX_UPDATE | 1U << HEDDLE_CHOICE_UPDATE
    };
    /* On truth values, several operators do the same. */
    static const unsigned allowed[REDUCE_MAXLOC + 1] = {[REDUCE_SUM] = 1U << HEDDLE_SUM_UPDATE,
                                                        [REDUCE_PRODUCT] = 1U << HEDDLE_PRODUCT_UPDATE,
                                                        [REDUCE_AND] = MINIMA | 1U << HEDDLE_AND_UPDATE |
                                                                       1U << HEDDLE_PRODUCT_UPDATE,
                                                        [REDUCE_OR] = MAXIMA | 1U << HEDDLE_OR_UPDATE,
                                                        [REDUCE_XOR] = 1U << HEDDLE_XOR_UPDATE,
                                                        [REDUCE_MIN] = MINIMA | 1U << HEDDLE_AND_UPDATE,
                                                        [REDUCE_MAX] = MAXIMA | 1U << HEDDLE_OR_UPDATE,
                                                        [REDUCE_MINLOC] = MINIMA,
                                                        [REDUCE_MAXLOC] = MAXIMA};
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

static void report_partial_read(PartialRead *read)
{
    report(kept_access(&read->kept), PENDING_REDUCTION,
           "is used within its reduction, where it holds only a partial result");
}

/* NULL if there is none. */
static PartialRead *partial_read_of(const Frame *frame, const Use *use)
{
    for (int i = 0; i < frame->partial_reads.count; i++)
        if (frame->partial_reads.items[i].use == use)
            return &frame->partial_reads.items[i];
    return NULL;
}

static void note_partial_read(Frame *frame, Use *use, const Access *access)
{
    PartialRead *read = partial_read_of(frame, use);
    if (!read) {
        PUSH(lasting_arena(), frame->partial_reads, (PartialRead){use, accumulates(use->reduction)});
        read = &LAST(frame->partial_reads);
    } else if (read->needs_update && !read->kept.access.site->feeds && access->site->feeds &&
               access->site->feeds->update != HEDDLE_CHOICE_UPDATE && read->kept.access.address == access->address) {
        /* The earlier read went into a test or a call, and this one is the update's. */
        report_partial_read(read);
    }
    use->time_of_read = frame->execution.now;
    keep_access(&read->kept, access);
}

static void check_update(Frame *frame, const Use *use, const Access *access, bool is_backwards)
{
    bool is_misused = use->reduction && (is_backwards || !suits(use->reduction, (HeddleUpdate)access->site->update) ||
                                         (accumulates(use->reduction) && use->time_of_read != frame->execution.now));
    if (is_misused)
        report(access, REDUCTION_MISUSE, "is declared as the %s of the iterations, but this is no such update",
               names[use->reduction]);
    PartialRead *own = partial_read_of(frame, use);
    if (own && own != &frame->partial_reads.items[--frame->partial_reads.count])
        *own = frame->partial_reads.items[frame->partial_reads.count];
    /* An extreme may decide on its position, or on another extreme. */
    for (PartialRead *read = frame->partial_reads.items; read < frame->partial_reads.items + frame->partial_reads.count;
         read++)
        if (read->kept.access.site->feeds == access->site && (read->needs_update || accumulates(use->reduction)))
            report_partial_read(read);
}

/* The position of an extreme has no operator. */
void check_reduction(Frame *frame, Use *use, const Access *access)
{
    bool is_backwards = moves_backwards(use, access);
    if (access->writes)
        check_update(frame, use, access, is_backwards);
    else
        note_partial_read(frame, use, access);
}

void check_leak(Frame *frame, const Access *access)
{
    for (int i = 0; i < frame->partial_reads.count; i++)
        if (frame->partial_reads.items[i].kept.access.site->feeds == access->site)
            report_partial_read(&frame->partial_reads.items[i]);
}

void end_reductions_of_iteration(Frame *frame)
{
    for (int i = 0; i < frame->partial_reads.count; i++)
        if (frame->partial_reads.items[i].needs_update)
            report_partial_read(&frame->partial_reads.items[i]);
    frame->partial_reads.count = 0;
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
