/* The dependences between the statements of a cut nest, as relations between their instances. */
#ifndef HEDDLE_TRANSFORM_EDGES_H
#define HEDDLE_TRANSFORM_EDGES_H

#include "analysis/sets.h"
#include "transform/statements.h"

typedef enum {
    EDGE_PLAIN,
    EDGE_ACCUMULATES, /* both ends are one statement's accumulator */
    EDGE_OVERWRITES,  /* a statement overwrites what it has read as an operand */
} EdgeKind;

typedef struct {
    const Statement *source, *sink;
    isl_map *pairs; /* never empty; it belongs to the nest's arena */
    EdgeKind kind;
} Edge;

typedef LIST(Edge) Edges;

/* A number for each instance of some statements, by their index. */
typedef const Poly **Axis;

/* With `is_parallel`, iterations of the root are taken not to depend on each other. */
Edges find_edges(Cut *cut, bool is_parallel);

/* The instances of a statement; with `ends`, those in the box that has these symbols for its ends. */
__isl_give isl_set *instances_of(Nest *nest, const Statement *statement, int rank, Symbol *const ends[][2]);

/* The counter of `loop`, for the statements in it. */
Axis axis_of_loop(const Cut *cut, const Loop *loop);

/* Whether some sink comes before its source on the axis, or with `is_after` after it. */
bool is_crossed(Nest *nest, const Edges *edges, Axis axis, bool is_after);

/* What is left of the edges where both ends have the same place on the axis. */
Edges edges_within(Nest *nest, const Edges *edges, Axis axis);

#endif
