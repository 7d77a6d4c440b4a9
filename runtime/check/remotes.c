/* The sections that `remote_access` has copied. */
#include "runtime/check/internal.h"

typedef struct {
    const Issued *issued;
    const Mention *mention;
    uintptr_t start;
} Remote;

static LIST(Remote) remotes;

void begin_remote_access(const Issued *issued)
{
    end_remote_access(issued->record);
    EACH (clause, issued->directive->clauses)
        EACH (mention, clause->mentions)
            if (clause->kind == CLAUSE_REMOTE_ACCESS)
                PUSH(lasting_arena(), remotes, (Remote){issued, mention, address_of(issued, mention)});
}

void end_remote_access(const HeddleDirective *record)
{
    for (int i = 0; i < remotes.count; i++)
        if (remotes.items[i].issued->record == record)
            remotes.count = i;
}

static bool is_fortran_statement(const Remote *remote)
{
    return remote->issued->directive->kind == DIRECTIVE_REMOTE_ACCESS && is_in_fortran(remote->issued->directive);
}

void end_remote_statement(void)
{
    while (remotes.count && is_fortran_statement(&LAST(remotes)))
        remotes.count--;
}

bool has_remote_section(const Object *object)
{
    EACH (remote, remotes)
        if (remote.start == object->start)
            return true;
    return false;
}

static bool holds(const Remote *remote, const int64_t *indices)
{
    for (int i = 0; i < remote->mention->subscripts.count; i++) {
        const Subscript *position = &remote->mention->subscripts.items[i];
        int64_t index = value_or(remote->issued, position->low, 0);
        if (position->kind == SUBSCRIPT_LINEAR && dvmh_frame)
            index += scale_of(remote->issued, position) * dvmh_frame->execution.counters[position->counter];
        if (position->kind != SUBSCRIPT_WHOLE && index != indices[i])
            return false;
    }
    return true;
}

bool is_in_remote_section(const Access *access, const int64_t *indices)
{
    EACH (remote, remotes)
        if (remote.start == access->object->start && !(access->writes && is_fortran_statement(&remote)) &&
            holds(&remote, indices))
            return true;
    return false;
}
