/* The arrays that `--distribute` considers. Each starts as distributed, and is replicated for the first reason found.
 */
#ifndef HEDDLE_REWRITE_ANNOTATION_DVMH_ARRAYS_H
#define HEDDLE_REWRITE_ANNOTATION_DVMH_ARRAYS_H

#include "rewrite/annotation/dvmh/dvmh.h"

typedef struct Array Array;
typedef LIST(Array *) Arrays;

/* Dimensions of several arrays that lie along each other. */
typedef struct {
    Arrays arrays;
    bool is_split;
    Width shadow;
} Axis;

struct Array {
    Entity *variable;
    int rank;
    Node *declaration; /* the one that is not `extern`, or a parameter's in its definition */
    Node *allocation;  /* of a pointer: the statement that assigns it from `malloc` */
    Arrays arguments;  /* of a parameter */
    Axis *axes[MOST_DIMENSIONS];
    const char *reason;    /* why it is replicated */
    const char *directive; /* that maps it, without `#pragma dvm`; NULL for a parameter */
};

/* Arrays that loops or calls use together, and those loops. */
typedef struct {
    Arrays arrays;
    Choices loops;
    const Array *base;    /* the first to be declared */
    const char *template; /* its extents and formats, if the arrays are aligned with one */
} Group;

typedef struct {
    Arena *arena;
    Annotator *annotator;
    Arrays arrays;
    Map array_of;     /* variable -> Array */
    bool has_changed; /* an array has just become replicated */
} Distribution;

/* Lists the arrays of the chosen loops, and those that they are passed from and to (arrays.c). */
void find_arrays(Distribution *distribution);

/* NULL unless the variable is distributed so far. */
Array *distributed(const Distribution *distribution, const Entity *variable);

__attribute__((format(printf, 3, 4))) void replicate(Distribution *distribution, Array *array, const char *format, ...);

/* Replicates the arrays that must share the fate of a replicated one. */
void spread_replication(Distribution *distribution);

/* Whether two of the arrays may be one, as a parameter and its argument are. */
bool may_be_same(const Array *first, const Array *second);

bool is_inherited(const Array *array);
int line_number(Arena *arena, const Node *node);

/* The loop with a directive that holds the node, or NULL. */
Choice *choice_around(const Node *node);

/* All variables that one statement declares with this one. */
Nodes declared_together(Arena *arena, Node *declaration);

/* Has each element that sequential code reads copied in by `remote_access`, or replicates its array. Nothing is written
 * unless `adds_lines` (sequential_uses.c). */
void serve_sequential_uses(Distribution *distribution, bool adds_lines);

/* Aligns the dimensions of the group's arrays, and picks those to split (axes.c). */
void choose_axes(Distribution *distribution, Group *group);

/* How a loop runs on the split axes of its arrays. A higher `cost` is worse; one with an `obstacle` cannot run. */
typedef struct {
    const char *obstacle, *home, *exchanges;
    double cost;
    int shadow_reads;
} Mapping;

/* The best one. With `widens`, the axes get the shadows that it needs (mapping.c). */
Mapping map_loop(Distribution *distribution, const Choice *choice, bool widens);

typedef struct {
    Array *array;
    Use use;
    Subscript subscripts[MOST_DIMENSIONS];
} Reference;

typedef LIST(Reference) References;

/* The loop's uses of elements of distributed arrays, the writes first (mapping.c). */
References references_in(Distribution *distribution, const Choice *choice);

/* Gives each array of the group its `directive`, or replicates it; and then writes them (declarations.c). */
void align_arrays(Distribution *distribution, Group *group);
void declare_arrays(Distribution *distribution, const Group *group);

/* Whether the subscripts of split dimensions name elements in every iteration. A bare variable is taken to, unless the
 * body compares it (conditional_uses.c). */
bool stays_in_array(Arena *arena, const Choice *choice, const Reference *reference, References all);

/* Whether a copy from before the loop may be stale for the reference (conditional_uses.c). */
bool may_read_own_write(Arena *arena, const Choice *choice, const Reference *reference, References all);

#endif
