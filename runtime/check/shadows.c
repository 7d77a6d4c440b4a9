/* A shadow is fresh if a renewal that reaches it has begun after the element's last write, and has finished. */
#include "runtime/check/internal.h"

#include <string.h>

typedef struct {
    const char *group;
    uintptr_t start;
    Renewal renewal;
} Member;

static LIST(Member) members;

static Renewal renewal_of(const Issued *issued, const Mention *mention, const Array *array)
{
    Renewal renewal = {.has_corners = mention->has_corners};
    memcpy(renewal.widths, array->shadows, sizeof renewal.widths);
    for (int i = 0; i < mention->subscripts.count; i++)
        renewal.widths[i] = widths_of(issued, &mention->subscripts.items[i], array->shadows[i]);
    return renewal;
}

static void renew(Array *array, Renewal renewal)
{
    renewal.version = ++array->version;
    for (Renewal *old = array->renewals.items; old < array->renewals.items + array->renewals.count; old++)
        if (old->has_corners == renewal.has_corners && memcmp(old->widths, renewal.widths, sizeof old->widths) == 0) {
            *old = renewal;
            return;
        }
    PUSH(lasting_arena(), array->renewals, renewal);
}

void declare_shadows(const Issued *issued)
{
    EACH (clause, issued->directive->clauses)
        EACH (mention, clause->mentions) {
            Array *array = clause->kind == CLAUSE_SHADOW_RENEW ? array_at(address_of(issued, mention)) : NULL;
            for (int i = 0; array && i < mention->subscripts.count; i++)
                array->shadows[i] = widths_of(issued, &mention->subscripts.items[i], array->shadows[i]);
        }
}

void renew_shadows(const Issued *issued, const Clause *clause)
{
    EACH (mention, clause->mentions) {
        Array *array = array_at(address_of(issued, mention));
        if (array)
            renew(array, renewal_of(issued, mention, array));
    }
}

void create_shadow_group(const Issued *issued, const char *name)
{
    const Clause *clause = issued->directive->clauses.items[0];
    int kept = 0;
    EACH (member, members)
        if (strcmp(member.group, name) != 0)
            members.items[kept++] = member;
    members.count = kept;
    EACH (mention, clause->mentions) {
        const Array *array = array_at(address_of(issued, mention));
        if (array)
            PUSH(lasting_arena(), members, (Member){name, array->start, renewal_of(issued, mention, array)});
    }
}

void start_shadow_group(const char *name)
{
    EACH (member, members) {
        Array *array = strcmp(member.group, name) == 0 ? array_at(member.start) : NULL;
        member.renewal.group = name;
        if (array)
            renew(array, member.renewal);
    }
}

void wait_for_shadow_group(const char *name)
{
    EACH (member, members) {
        const Array *array = array_at(member.start);
        for (int i = 0; array && i < array->renewals.count; i++)
            if (array->renewals.items[i].group && strcmp(array->renewals.items[i].group, name) == 0)
                array->renewals.items[i].group = NULL;
    }
}

/* A cell's entry is the version that its last write follows, or this. */
static const uint32_t computed_in_shadows = UINT32_MAX;

void note_shadowed_write(const Access *access)
{
    uint32_t version =
        dvmh_frame && dvmh_frame->computes_shadows ? computed_in_shadows : facts_of(access->object)->array->version;
    if (!version && !access->object->tables[VERSIONS_TABLE])
        return;
    uint32_t *versions = table_of(access->object, VERSIONS_TABLE, sizeof *versions);
    for (uintptr_t cell = access->cells.first; cell < access->cells.end; cell++)
        versions[cell] = version;
}

static bool reaches(const Renewal *renewal, int rank, const int64_t *offsets)
{
    for (int i = 0; i < rank; i++)
        if (offsets[i] < -renewal->widths[i].low || offsets[i] > renewal->widths[i].high)
            return false;
    return true;
}

const char *why_stale(const Access *access, const int64_t *offsets)
{
    const Array *array = facts_of(access->object)->array;
    const uint32_t *versions = access->object->tables[VERSIONS_TABLE];
    uint32_t version = versions ? versions[(access->address - access->object->start) >> access->object->shift] : 0;
    int shifted_count = 0;
    for (int i = 0; i < array->rank; i++)
        shifted_count += offsets[i] != 0;
    const char *reason =
        array->renewals.count ? "has not been renewed since the element was written" : "has not been renewed";
    bool is_fresh = version == computed_in_shadows;
    for (const Renewal *renewal = array->renewals.items; renewal < array->renewals.items + array->renewals.count;
         renewal++) {
        bool is_reached = reaches(renewal, array->rank, offsets),
             lacks_corner = shifted_count > 1 && !renewal->has_corners;
        if (is_reached && !lacks_corner && renewal->group) {
            report(access, STALE_SHADOW,
                   "is read from a shadow whose renewal has not finished: `%s` has not been waited for",
                   renewal->group);
            return NULL;
        }
        if (renewal->version <= version)
            continue;
        is_fresh |= is_reached && !lacks_corner;
        reason =
            is_reached ? "lies in a corner, and is renewed without `corner`" : "lies beyond the widths of its renewal";
    }
    return is_fresh ? NULL : reason;
}
