#include "analysis/formula.h"

/* Sums are spread over minima and maxima up to this size, where their terms may then cancel. */
enum { LARGEST_SPREAD = 24, LARGEST_FORMULA = 4000 };

const Condition *condition_unknown(void)
{
    static const Condition unknown = {.kind = CONDITION_UNKNOWN};
    return &unknown;
}

static const Condition *new_condition(Arena *arena, Condition contents)
{
    Condition *condition = NEW(arena, Condition);
    *condition = contents;
    return condition;
}

static const Condition *not_negative(Arena *arena, const Poly *poly)
{
    return poly ? new_condition(arena, (Condition){.kind = CONDITION_NOT_NEGATIVE, .poly = poly}) : condition_unknown();
}

const Condition *condition_constant(Arena *arena, bool truth)
{
    return not_negative(arena, poly_constant(arena, truth ? 0 : -1));
}

bool condition_is_constant(const Condition *condition, bool truth)
{
    int64_t constant;
    return condition->kind == CONDITION_NOT_NEGATIVE && poly_is_constant(condition->poly, &constant) &&
           (constant >= 0) == truth;
}

const Condition *condition_at_least(Arena *arena, const Poly *a, const Poly *b, int64_t gap)
{
    return not_negative(arena, poly_offset(arena, poly_subtract(arena, a, b), -gap));
}

const Condition *condition_equal(Arena *arena, const Poly *a, const Poly *b)
{
    return condition_and(arena, condition_at_least(arena, a, b, 0), condition_at_least(arena, b, a, 0));
}

static const Condition *connect(Arena *arena, ConditionKind kind, const Condition *a, const Condition *b)
{
    bool neutral = kind == CONDITION_AND;
    if (a == b || condition_is_constant(b, neutral) || condition_is_constant(a, !neutral))
        return a;
    if (condition_is_constant(a, neutral) || condition_is_constant(b, !neutral))
        return b;
    return new_condition(arena, (Condition){.kind = kind, .left = a, .right = b});
}

const Condition *condition_and(Arena *arena, const Condition *a, const Condition *b)
{
    return connect(arena, CONDITION_AND, a, b);
}

const Condition *condition_or(Arena *arena, const Condition *a, const Condition *b)
{
    return connect(arena, CONDITION_OR, a, b);
}

const Condition *condition_not(Arena *arena, const Condition *condition)
{
    if (condition->kind == CONDITION_UNKNOWN)
        return condition;
    if (condition->kind == CONDITION_NOT_NEGATIVE)
        return condition_at_least(arena, poly_constant(arena, 0), condition->poly, 1);
    return connect(arena, condition->kind == CONDITION_AND ? CONDITION_OR : CONDITION_AND,
                   condition_not(arena, condition->left), condition_not(arena, condition->right));
}

static const Formula *new_formula(Arena *arena, Formula contents)
{
    Formula *formula = NEW(arena, Formula);
    *formula = contents;
    return formula;
}

static const Formula *operation(Arena *arena, FormulaKind kind, const Formula *a, const Formula *b)
{
    if (!a || !b || a->size + b->size > LARGEST_FORMULA)
        return NULL;
    return new_formula(arena, (Formula){kind, NULL, a, b, NULL, a->size + b->size, a->has_scan || b->has_scan, NULL});
}

const Formula *formula_poly(Arena *arena, const Poly *poly)
{
    return poly ? new_formula(arena, (Formula){.kind = FORMULA_POLY, .poly = poly, .size = 1}) : NULL;
}

const Formula *formula_constant(Arena *arena, int64_t constant)
{
    return formula_poly(arena, poly_constant(arena, constant));
}

const Formula *formula_scan(Arena *arena, FormulaKind kind, const Scan *scan)
{
    return new_formula(arena, (Formula){.kind = kind, .scan = scan, .size = 1, .has_scan = true});
}

const Formula *formula_rehearsed(Arena *arena, FormulaKind kind, const Rehearsal *rehearsal)
{
    return new_formula(arena, (Formula){.kind = kind, .rehearsal = rehearsal, .size = 1, .has_scan = true});
}

const Formula *formula_evaluates(Arena *arena, const Formula *formula)
{
    return formula_max(arena, formula, formula_constant(arena, 0));
}

bool formula_is_constant(const Formula *formula, int64_t *constant)
{
    return formula && poly_is_constant(formula->poly, constant);
}

bool formula_equal(const Formula *a, const Formula *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (a->kind != b->kind || a->scan != b->scan || a->rehearsal != b->rehearsal)
        return false;
    return a->poly ? poly_equal(a->poly, b->poly)
                   : formula_equal(a->left, b->left) && formula_equal(a->right, b->right);
}

static bool is_extreme(const Formula *formula)
{
    return formula->kind == FORMULA_MIN || formula->kind == FORMULA_MAX;
}

static bool differ_by_constant(const Formula *a, const Formula *b, int64_t *difference)
{
    *difference = 0;
    if (a->kind == FORMULA_SUM && b->kind == FORMULA_SUM && formula_equal(a->left, b->left))
        return differ_by_constant(a->right, b->right, difference);
    return a->poly ? poly_differ_by_constant(a->poly, b->poly, difference) : formula_equal(a, b);
}

/* The extreme of `tree` and `leaf` if that takes no further node, else NULL. */
static const Formula *absorb(Arena *arena, FormulaKind kind, const Formula *tree, const Formula *leaf)
{
    int64_t difference;
    if (tree->kind != kind) {
        if (!differ_by_constant(tree, leaf, &difference))
            return NULL;
        return (difference < 0) == (kind == FORMULA_MIN) ? tree : leaf;
    }
    const Formula *left = absorb(arena, kind, tree->left, leaf);
    return left ? operation(arena, kind, left, tree->right)
                : operation(arena, kind, tree->left, absorb(arena, kind, tree->right, leaf));
}

static const Formula *extreme(Arena *arena, FormulaKind kind, const Formula *a, const Formula *b)
{
    if (!a || !b)
        return NULL;
    if (b->kind == kind)
        return extreme(arena, kind, extreme(arena, kind, a, b->left), b->right);
    const Formula *absorbed = absorb(arena, kind, a, b);
    return absorbed ? absorbed : operation(arena, kind, a, b);
}

const Formula *formula_min(Arena *arena, const Formula *a, const Formula *b)
{
    return extreme(arena, FORMULA_MIN, a, b);
}

const Formula *formula_max(Arena *arena, const Formula *a, const Formula *b)
{
    return extreme(arena, FORMULA_MAX, a, b);
}

const Formula *formula_add(Arena *arena, const Formula *a, const Formula *b)
{
    int64_t constant;
    if (!a || !b)
        return NULL;
    if (formula_is_constant(b, &constant) && constant == 0)
        return a;
    if (a->poly && b->poly)
        return formula_poly(arena, poly_add(arena, a->poly, b->poly));
    if (a->poly || (is_extreme(b) && !is_extreme(a)))
        return formula_add(arena, b, a);
    if (is_extreme(a) && a->size * b->size <= LARGEST_SPREAD)
        return extreme(arena, a->kind, formula_add(arena, a->left, b), formula_add(arena, a->right, b));
    if (a->kind == FORMULA_SUM && a->right->poly && b->poly)
        return operation(arena, FORMULA_SUM, a->left, formula_add(arena, a->right, b));
    return operation(arena, FORMULA_SUM, a, b);
}

const Formula *formula_multiply(Arena *arena, const Formula *a, const Formula *b)
{
    int64_t factor;
    if (!a || !b)
        return NULL;
    if (a->poly && b->poly)
        return formula_poly(arena, poly_multiply(arena, a->poly, b->poly));
    if (a->poly)
        return formula_multiply(arena, b, a);
    if (formula_is_constant(b, &factor) && factor == 1)
        return a;
    if (formula_is_constant(b, &factor) && is_extreme(a))
        return extreme(arena, (factor < 0) == (a->kind == FORMULA_MIN) ? FORMULA_MAX : FORMULA_MIN,
                       formula_multiply(arena, a->left, b), formula_multiply(arena, a->right, b));
    return operation(arena, FORMULA_PRODUCT, a, b);
}

const Formula *formula_subtract(Arena *arena, const Formula *a, const Formula *b)
{
    return formula_add(arena, a, formula_multiply(arena, b, formula_constant(arena, -1)));
}

const Formula *formula_offset(Arena *arena, const Formula *formula, int64_t constant)
{
    return formula_add(arena, formula, formula_constant(arena, constant));
}

const Formula *formula_quotient(Arena *arena, const Formula *a, const Formula *b)
{
    int64_t dividend, divisor;
    if (formula_is_constant(b, &divisor) && divisor == 1)
        return a;
    if (formula_is_constant(b, &divisor) && divisor > 0 && formula_is_constant(a, &dividend))
        return formula_constant(arena, floor_divide(dividend, divisor));
    return operation(arena, FORMULA_QUOTIENT, a, b);
}

const Formula *formula_shift(Arena *arena, const Formula *a, const Formula *b)
{
    const Formula *count =
        formula_max(arena, formula_min(arena, b, formula_constant(arena, 63)), formula_constant(arena, 0));
    return operation(arena, FORMULA_SHIFT, a, count);
}

const Condition *formula_condition(Arena *arena, const Formula *formula)
{
    if (!is_extreme(formula))
        return not_negative(arena, formula->poly);
    return connect(arena, formula->kind == FORMULA_MIN ? CONDITION_AND : CONDITION_OR,
                   formula_condition(arena, formula->left), formula_condition(arena, formula->right));
}

Interval interval_hull(Arena *arena, Interval a, Interval b)
{
    return (Interval){formula_min(arena, a.low, b.low), formula_max(arena, a.high, b.high)};
}
