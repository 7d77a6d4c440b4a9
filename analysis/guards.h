/* Assumptions: proving them where possible, and turning the rest into tests that run before the nest. */
#ifndef HEDDLE_ANALYSIS_GUARDS_H
#define HEDDLE_ANALYSIS_GUARDS_H

#include "analysis/nest.h"

/* least <= poly <= greatest. A limit of plus or minus INT64_MAX asks only for a value that 64 bits can hold. */
typedef struct {
    const Poly *poly;
    int64_t least, greatest;
    GuardKind kind;
    bool may_assume;
} Claim;

/* Proves that `claim` holds whenever `block` runs, or adds a guard for it if that is allowed and possible. A claim
 * about a loop whose bounds are being found is taken on trust until keep_promises. */
bool establish(Nest *nest, Claim claim, Block *block);

/* Adds a guard against wrap-around, unless it is NULL or sure to fail. */
bool assume_no_wrap(Nest *nest, const Formula *holds);

/* Establishes what was trusted while `loop` was counted; if that fails, retracts its bounds. */
void keep_promises(Nest *nest, Loop *loop);

/* Adds the guard unless it always holds. Returns false, and adds nothing, if it can hold only for nests that are too
 * short to matter: a loop is not called parallel on the condition that it hardly runs. */
bool require(Nest *nest, Guard guard);

/* Drops the guards after the first `count`, which an attempt has required in vain. What it has assumed stays. */
void withdraw_guards(Nest *nest, int count);

/* Requires that the parameters lie outside `conflicts`, which it takes. */
bool require_outside(Nest *nest, isl_set *conflicts, const char *text);

#endif
