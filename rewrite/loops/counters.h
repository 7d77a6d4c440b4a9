/* Loops that step an integer by a constant from a first value towards a fixed bound. */
#ifndef HEDDLE_REWRITE_LOOPS_COUNTERS_H
#define HEDDLE_REWRITE_LOOPS_COUNTERS_H

#include "rewrite/loops/sums.h"

typedef struct {
    Syntax *loop;
    LoopParts parts;
    Entity *counter;
    int unknown;           /* the counter in sums */
    Syntax *first, *bound; /* the loop changes neither */
    bool includes_bound;
    int64_t step;
    Sum least, greatest; /* the counter stays within these */
} Counted;

/* `variable += amount`, however it is spelt. The amount is NULL for `++` and `--`, and subtracted if `sign` is -1. */
typedef struct {
    Entity *variable;
    Syntax *amount;
    int sign;
} Advance;

/* Its variable is NULL if the expression is something else. */
Advance advance_by(const Syntax *expression);

/* Refuses unless the loop is such a one. */
Counted counted_loop(RewriteJob *job, Syntax *loop);

/* NULL unless the node is such a loop. */
const Counted *as_counted(RewriteJob *job, Syntax *node);

/* Whether the sum is at least zero whenever `place` runs, by the bounds of the loops around that. */
bool is_never_negative(RewriteJob *job, Sum sum, const Syntax *place);

/* Moves what a `for` sets besides its counter before it, and what it steps to the end of its body. Returns whether
 * there was anything (heads.c). */
bool clear_head(RewriteJob *job, Syntax *loop);

/* Refuses if the value that the loop leaves in its counter may be read after `statement`. */
void require_dead_counter(RewriteJob *job, const Counted *counted, const Syntax *statement);

#endif
