/* Where the elements of distributed arrays lie. No number of processes is assumed: a block may end anywhere. */
#ifndef HEDDLE_RUNTIME_CHECK_ARRAYS_H
#define HEDDLE_RUNTIME_CHECK_ARRAYS_H

#include "runtime/check/directives.h"

enum { PINNED = -1, EVERYWHERE = -2 };

/* An index in a template: `scale` times the index along `axis`, plus `offset`. */
typedef struct {
    int axis;
    int64_t scale, offset;
} Link;

/* How one dimension of a template is cut along an axis of the processes. */
typedef struct {
    int dimension;
    int64_t extent, multiple;
    uint64_t digest; /* of the format and its numbers; equal ones cut an extent alike */
} Split;

typedef struct {
    bool is_known;
    int split_count;
    Split splits[MOST_DIMENSIONS];
} Template;

/* Of the elements of an array, or the iterations of a nest. */
typedef struct {
    const Template *root;
    int link_count;
    Link links[MOST_DIMENSIONS];
} Placement;

/* The index in the template along each of its splits. */
typedef struct {
    const Template *root; /* NULL for code that every process runs */
    int64_t at[MOST_DIMENSIONS];
    unsigned everywhere; /* a bit for each split */
} Position;

typedef struct {
    Widths widths[MOST_DIMENSIONS];
    bool has_corners;
    uint32_t version;  /* it holds the writes of lower ones */
    const char *group; /* that has yet to be waited for, or NULL */
} Renewal;

/* A distributed array, or a template. */
typedef struct {
    uintptr_t start;
    uint64_t serial; /* of its object */
    const char *name;
    const Directive *declaration;
    int rank; /* 0 until it is mapped, and where its shape is unknown */
    int64_t extents[MOST_DIMENSIONS], strides[MOST_DIMENSIONS];
    Placement placement;
    Template own;
    Widths shadows[MOST_DIMENSIONS];
    LIST(Renewal) renewals;
    uint32_t version;
    bool has_free_aliases; /* its dialect lets any pointer stand for it */
} Array;

extern bool has_distributed_arrays;

/* Obeys a declaration or a remapping. */
void map_array(const Issued *issued);

/* NULL if nothing distributed starts there. */
Array *array_at(uintptr_t start);

/* Whether some distributed array has been declared under that name. */
bool is_name_of_array(const char *name);

static inline bool is_placed(const Placement *placement)
{
    return placement->root && placement->root->is_known;
}

static inline bool are_alike(const Split *a, const Split *b)
{
    return a->extent == b->extent && a->multiple == b->multiple && a->digest == b->digest;
}

/* Of what is aligned with the directive's base, or runs on it. */
Placement placement_on_base(const Issued *issued);

/* The placement must be known. */
void locate(const Placement *placement, const int64_t *indices, Position *position);

#endif
