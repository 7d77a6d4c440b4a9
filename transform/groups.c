#include "transform/groups.h"

uint64_t members_of(const Group *group)
{
    uint64_t members = 0;
    EACH (statement, group->statements)
        members |= UINT64_C(1) << statement->index;
    return members;
}

Group part_of(const Cut *cut, const Edges *edges, uint64_t members)
{
    Group part = {0};
    EACH (statement, cut->statements)
        if (members >> statement->index & 1)
            PUSH(cut->nest->arena, part.statements, statement);
    EACH (edge, *edges)
        if (members >> edge.source->index & members >> edge.sink->index & 1)
            PUSH(cut->nest->arena, part.edges, edge);
    return part;
}

/* For each statement, a bit for the index of every one that depends on it, and for itself. */
static uint64_t *find_reach(const Cut *cut, const Group *group)
{
    uint64_t *reach = NEW_ARRAY(cut->nest->arena, uint64_t, cut->statements.count);
    EACH (statement, group->statements)
        reach[statement->index] = UINT64_C(1) << statement->index;
    for (int round = 0; round < group->statements.count; round++)
        EACH (edge, group->edges)
            reach[edge.source->index] |= reach[edge.sink->index];
    return reach;
}

/* Of the statements that are `left`, the first cycle that waits for none of the others. */
static uint64_t first_cycle(const Group *group, const uint64_t *reach, uint64_t left)
{
    uint64_t before = 0;
    EACH (statement, group->statements) {
        before = 0;
        EACH (other, group->statements)
            before |= left & (reach[other->index] >> statement->index & 1) << other->index;
        if (left >> statement->index & 1 && !(before & ~reach[statement->index]))
            break;
    }
    return before;
}

Groups cycles_in(const Cut *cut, const Group *group)
{
    Groups cycles = {0};
    const uint64_t *reach = find_reach(cut, group);
    for (uint64_t left = members_of(group); left; left &= ~members_of(&LAST(cycles)))
        PUSH(cut->nest->arena, cycles, part_of(cut, &group->edges, first_cycle(group, reach, left)));
    return cycles;
}
