/* What a statement costs with one or another of its loops innermost. */
#ifndef HEDDLE_TRANSFORM_INNER_LOOPS_H
#define HEDDLE_TRANSFORM_INNER_LOOPS_H

#include "transform/statements.h"

/* How an access moves from one iteration of a loop to the next. */
typedef enum { MOTION_STILL, MOTION_DENSE, MOTION_NEAR, MOTION_FAR, MOTION_IRREGULAR } Motion;

bool depends_on(const Poly *poly, const Loop *loop);

/* Stores the step in bytes, if it is a constant. */
Motion motion_of(const Cut *cut, const Access *access, const Loop *loop, int64_t *step);

/* Whether the statement has loops, or variables in memory, of its own. */
bool has_inner_workings(const Cut *cut, const Statement *statement);

/* In cycles an instance. */
typedef struct {
    double issue, latency, misses;
    bool is_dense;
    Webs sums; /* that the estimate takes as reordered */
} Cost;

/* `is_carried` says that instances depend on each other along the loop, and `is_short` that a tile limits it, so that
 * the cache lines that it strides over are still there for the loop around it. */
Cost cost_along(const Cut *cut, const Statement *statement, const Loop *loop, bool is_carried, bool is_short);

static inline double cycles_of(Cost cost)
{
    return (cost.issue > cost.latency ? cost.issue : cost.latency) + cost.misses;
}

#endif
