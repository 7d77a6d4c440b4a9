/* When a function's body may stand in place of a call. Each of these refuses otherwise. */
#ifndef HEDDLE_REWRITE_LOOPS_INLINABLE_H
#define HEDDLE_REWRITE_LOOPS_INLINABLE_H

#include "rewrite/loops/job.h"

typedef struct {
    const Syntax *call, *statement, *function, *body;
    Nodes parameters, arguments;
    const char *result, *label; /* where the value goes, and where an early return leads; or NULL */
} Inlining;

/* The body must mean the same at the call. */
void require_inlinable(RewriteJob *job, const Inlining *inlining);

/* For a body that becomes an expression. A call runs before or after the other operands, but that runs among them. */
void require_no_racing_operand(RewriteJob *job, const Syntax *call);

/* For a body that goes before the whole statement, and so before the parts of it that do not wait for the call. */
void require_hoistable(RewriteJob *job, const Inlining *inlining);

#endif
