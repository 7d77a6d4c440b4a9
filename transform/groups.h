/* Sets of statements with the dependences between them, and their cycles. */
#ifndef HEDDLE_TRANSFORM_GROUPS_H
#define HEDDLE_TRANSFORM_GROUPS_H

#include "transform/edges.h"

typedef struct {
    Statements statements; /* in the source's order */
    Edges edges;
} Group;

typedef LIST(Group) Groups;

/* A bit for the index of each statement. */
uint64_t members_of(const Group *group);

/* Some of the statements, with the edges that have both ends among them. */
Group part_of(const Cut *cut, const Edges *edges, uint64_t members);

/* The strongly connected parts, each after those that it depends on, and otherwise in the source's order. */
Groups cycles_in(const Cut *cut, const Group *group);

#endif
