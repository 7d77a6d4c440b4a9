/* What a piece of source reads and writes. */
#ifndef HEDDLE_REWRITE_LOOPS_EFFECTS_H
#define HEDDLE_REWRITE_LOOPS_EFFECTS_H

#include "rewrite/loops/job.h"

/* A member, or else an element. An element without an index is the first. */
typedef struct {
    const Entity *member;
    const Syntax *index;
    long long length; /* of the array, if that is a constant */
} Selector;

/* An access to a part of `variable`, or of what `pointer` points to. With neither, it may be to any memory that a
 * pointer can reach. */
typedef struct {
    const Syntax *node; /* where it stands, which is the call if a callee makes it */
    const Entity *variable;
    const Syntax *pointer;
    LIST(Selector) path; /* may end early */
    CXType type;         /* invalid if it may be any */
    bool reads, writes;
    bool is_outside; /* it is not to the program's memory, but to files or the state of a library */
    bool may_stop;   /* it is a call that may end the program, or jump elsewhere */
} Touch;

typedef LIST(Touch) Touches;

/* A declaration counts as a write. What is not understood reads and writes everything. */
Touches effects_of(RewriteJob *job, const Syntax *node);
Touches joined_effects(RewriteJob *job, Touches first, Touches second);

/* The first access in `effects` that writes, or NULL. */
const Touch *first_write(Touches effects);

/* A call in `effects` that might not return, or NULL. */
const Syntax *first_stop(Touches effects);

/* A write in `effects` that may change what the expression reads, or NULL. */
const Touch *change_to(RewriteJob *job, const Syntax *expression, Touches effects);

/* Whether the expression has no side effects, and `effects` do not change its value. */
bool is_fixed_during(RewriteJob *job, const Syntax *expression, Touches effects);

/* Whether evaluating the expression where the program did not can do no harm. It may follow the pointers that
 * `evaluated` does, which may be NULL. */
bool is_safe_to_evaluate(const Syntax *expression, const Syntax *evaluated);

/* Whether the node calls the C library's function of that name. */
bool calls_library(const Syntax *node, const char *name);

/* The rest is in overlaps.c. */

bool may_overlap(RewriteJob *job, const Touch *first, const Touch *second);

/* The `malloc` or `calloc` that gives a local pointer its only value, or NULL. */
const Syntax *allocation_of(const Entity *pointer);

/* Why two accesses that may overlap stand in each other's way, for a message. */
const char *describe_conflict(RewriteJob *job, const Touch *first, const Touch *second);

#endif
