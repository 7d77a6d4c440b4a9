/* Conditions on a nest's symbols, and formulas that can be evaluated before the nest runs. */
#ifndef HEDDLE_ANALYSIS_FORMULA_H
#define HEDDLE_ANALYSIS_FORMULA_H

#include "analysis/polynomial.h"

typedef enum { CONDITION_UNKNOWN, CONDITION_NOT_NEGATIVE, CONDITION_AND, CONDITION_OR } ConditionKind;

/* There is no negation, so an unknown part can always be taken as true for a superset, or false for a subset. */
struct Condition {
    ConditionKind kind;
    const Poly *poly;
    const Condition *left, *right;
};

const Condition *condition_unknown(void);
const Condition *condition_constant(Arena *arena, bool truth);

/* a >= b + gap */
const Condition *condition_at_least(Arena *arena, const Poly *a, const Poly *b, int64_t gap);
const Condition *condition_equal(Arena *arena, const Poly *a, const Poly *b);
const Condition *condition_and(Arena *arena, const Condition *a, const Condition *b);
const Condition *condition_or(Arena *arena, const Condition *a, const Condition *b);
const Condition *condition_not(Arena *arena, const Condition *condition);
bool condition_is_constant(const Condition *condition, bool truth);

typedef struct Scan Scan;
typedef struct Rehearsal Rehearsal;

typedef enum {
    FORMULA_POLY,
    FORMULA_SUM,
    FORMULA_PRODUCT,
    FORMULA_MIN,
    FORMULA_MAX,
    FORMULA_QUOTIENT, /* by a positive divisor, rounded down */
    FORMULA_SHIFT,    /* to the right, keeping the sign */
    FORMULA_SCAN_MIN, /* of a scan, or of the bytes that a rehearsal touches */
    FORMULA_SCAN_MAX,
} FormulaKind;

/* An integer that depends only on what is fixed for the whole nest. As a test it holds when it is not negative, so a
 * minimum is a conjunction and a maximum a disjunction. NULL, for a value that cannot be had, passes through. */
typedef struct Formula {
    FormulaKind kind;
    const Poly *poly;
    const struct Formula *left, *right;
    const Scan *scan;
    int size;
    bool has_scan; /* or a rehearsal */
    const Rehearsal *rehearsal;
} Formula;

/* Both ends are included, and either may be NULL. */
struct Interval {
    const Formula *low, *high;
};

/* A pass over an array of integers that finds its extremes. */
struct Scan {
    const Symbol *load;
    Symbol *base;
    Interval offsets;
    int64_t stride;
    const Formula *exists; /* holds if the nest is certain to read both ends */
    bool must_rise, must_differ;
};

const Formula *formula_poly(Arena *arena, const Poly *poly);
const Formula *formula_constant(Arena *arena, int64_t constant);
const Formula *formula_add(Arena *arena, const Formula *a, const Formula *b);
const Formula *formula_subtract(Arena *arena, const Formula *a, const Formula *b);
const Formula *formula_multiply(Arena *arena, const Formula *a, const Formula *b);
const Formula *formula_min(Arena *arena, const Formula *a, const Formula *b);
const Formula *formula_max(Arena *arena, const Formula *a, const Formula *b);
const Formula *formula_quotient(Arena *arena, const Formula *a, const Formula *b);
const Formula *formula_shift(Arena *arena, const Formula *a, const Formula *b);
const Formula *formula_scan(Arena *arena, FormulaKind kind, const Scan *scan);
const Formula *formula_rehearsed(Arena *arena, FormulaKind kind, const Rehearsal *rehearsal);
const Formula *formula_offset(Arena *arena, const Formula *formula, int64_t constant);
bool formula_is_constant(const Formula *formula, int64_t *constant);
bool formula_equal(const Formula *a, const Formula *b);

/* A test that holds whenever `formula` can be evaluated, its scans and rehearsals included. */
const Formula *formula_evaluates(Arena *arena, const Formula *formula);

/* The test `formula >= 0`. */
const Condition *formula_condition(Arena *arena, const Formula *formula);

Interval interval_hull(Arena *arena, Interval a, Interval b);

static inline bool interval_is_bounded(Interval interval)
{
    return interval.low && interval.high;
}

#endif
