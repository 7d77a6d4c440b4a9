/* Subscripts and bounds as polynomials. What is not a sum or a product of integers is an unknown of its own. */
#ifndef HEDDLE_REWRITE_LOOPS_SUMS_H
#define HEDDLE_REWRITE_LOOPS_SUMS_H

#include "rewrite/loops/effects.h"

enum { HIGHEST_DEGREE = 4, MOST_ADDENDS = 12 };

/* Far below where 32-bit unsigned arithmetic could make two different numbers equal. */
enum { LARGEST_FACTOR = 1 << 30 };

/* An unknown is its place in the job's `atoms` plus one. They fall from left to right, and zeros fill the rest. */
typedef struct {
    int64_t factor;
    int unknowns[HIGHEST_DEGREE];
} Addend;

typedef struct {
    Addend addends[MOST_ADDENDS];
    int count;
    bool is_lost; /* it has grown past the limits, and nothing is known of it */
} Sum;

/* A missing expression is zero. */
Sum sum_of(RewriteJob *job, const Syntax *expression);
Sum constant_sum(int64_t value);
int unknown_for(RewriteJob *job, const Syntax *expression);

/* `first + factor * second`. */
Sum sum_plus(Sum first, int64_t factor, Sum second);

bool is_constant_sum(Sum sum, int64_t *value);
bool are_equal_sums(Sum first, Sum second);

/* Returns the part without `unknown`, and sets `*multiplier` to the other part with one `unknown` divided out. */
Sum split_sum(Sum sum, int unknown, Sum *multiplier);

/* Whether `effects` leave all the unknowns as they are. */
bool is_fixed_sum(RewriteJob *job, Sum sum, Touches effects);

#endif
