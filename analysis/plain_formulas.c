/* Makes formulas short enough to be read, by giving up on the sizes that programs seldom have. */
#include "analysis/footprint.h"
#include "analysis/spelling.h"
#include "analysis/symbols.h"

#include <stdlib.h>

enum { TINY_SIZE = 16, READABLE_SIZE = 3, LONGEST_TABLE = 4096 };

const Formula *in_units(Arena *arena, const Formula *bytes, int64_t unit, bool rounds_up)
{
    if (!bytes || unit <= 1)
        return unit == 1 ? bytes : NULL;
    if (bytes->kind == FORMULA_MIN || bytes->kind == FORMULA_MAX) {
        const Formula *left = in_units(arena, bytes->left, unit, rounds_up);
        return (bytes->kind == FORMULA_MIN ? formula_min : formula_max)(arena, left,
                                                                        in_units(arena, bytes->right, unit, rounds_up));
    }
    if (!bytes->poly)
        return NULL;
    int64_t constant = poly_constant_term(bytes->poly);
    const Poly *scaled = poly_constant(arena, floor_divide(constant, unit) + (rounds_up && constant % unit));
    EACH_TERM (term, bytes->poly) {
        Term part = *term;
        part.coefficient /= unit;
        if (term->degree)
            scaled = term->coefficient % unit ? NULL : poly_add(arena, scaled, poly_term(arena, part));
    }
    return formula_poly(arena, scaled);
}

/* The least or greatest of all entries of a constant table, which bounds that of those that a scan would visit. */
static const Formula *table_extreme(const Speller *speller, const Formula *formula)
{
    const Scan *scan = formula->scan;
    LLVMValueRef table = host_value(speller->nest, scan->base->value);
    bool is_constant = LLVMIsAGlobalVariable(table) && LLVMIsGlobalConstant(table) && !LLVMIsDeclaration(table) &&
                       LLVMGetLinkage(table) != LLVMWeakAnyLinkage;
    LLVMValueRef entries = is_constant ? LLVMIsAConstantDataArray(LLVMGetInitializer(table)) : NULL;
    if (!entries || scan->must_rise || scan->must_differ || LLVMGetArrayLength2(LLVMTypeOf(entries)) > LONGEST_TABLE ||
        LLVMGetElementType(LLVMTypeOf(entries)) != LLVMTypeOf(scan->load->value))
        return formula;
    const Formula *extreme = NULL;
    for (unsigned i = 0; i < LLVMGetArrayLength2(LLVMTypeOf(entries)); i++) {
        LLVMValueRef entry = LLVMGetAggregateElement(entries, i);
        const Formula *own =
            formula_constant(speller->arena, scan->load->is_unsigned ? (int64_t)LLVMConstIntGetZExtValue(entry)
                                                                     : LLVMConstIntGetSExtValue(entry));
        extreme = !extreme
                      ? own
                      : (formula->kind == FORMULA_SCAN_MIN ? formula_min : formula_max)(speller->arena, extreme, own);
    }
    return extreme;
}

const Formula *with_tables_read(const Speller *speller, const Formula *formula)
{
    static const Formula *(*const builders[])(Arena *, const Formula *, const Formula *) = {
        [FORMULA_SUM] = formula_add, [FORMULA_PRODUCT] = formula_multiply,  [FORMULA_MIN] = formula_min,
        [FORMULA_MAX] = formula_max, [FORMULA_QUOTIENT] = formula_quotient, [FORMULA_SHIFT] = formula_shift};
    if (!formula || !formula->has_scan || formula->rehearsal)
        return formula;
    if (formula->scan)
        return table_extreme(speller, formula);
    return builders[formula->kind](speller->arena, with_tables_read(speller, formula->left),
                                   with_tables_read(speller, formula->right));
}

/* Whether a test fails unless some size is tiny or negative. */
static bool is_unlikely(const Formula *test)
{
    if (test->kind == FORMULA_MIN || test->kind == FORMULA_MAX)
        return is_unlikely(test->left) + is_unlikely(test->right) > (test->kind == FORMULA_MAX);
    int64_t constant, steepest = -1;
    if (!test->poly || poly_is_constant(test->poly, &constant))
        return test->poly && constant < 0;
    EACH_TERM (term, test->poly) {
        if (term->degree && term->coefficient > 0)
            return false;
        steepest = term->degree && term->coefficient < steepest ? term->coefficient : steepest;
    }
    return poly_constant_term(test->poly) / steepest > -TINY_SIZE;
}

const Formula *plain_test(Arena *arena, const Formula *test)
{
    int64_t divisor = test && test->poly ? poly_common_factor(test->poly) : 0;
    if (!test || (test->kind != FORMULA_MIN && test->kind != FORMULA_MAX))
        return divisor > 1 ? in_units(arena, test, divisor, false) : test;
    const Formula *left = plain_test(arena, test->left), *right = plain_test(arena, test->right);
    if (test->kind == FORMULA_MIN || !left || !right)
        return formula_min(arena, left, right);
    if (is_unlikely(left) != is_unlikely(right))
        return is_unlikely(left) ? right : left;
    /* `formula_max` would drop a side that is there only to be evaluated. */
    Formula *both = NEW(arena, Formula);
    *both = (Formula){FORMULA_MAX, .left = left, .right = right, .size = test->size, .has_scan = test->has_scan};
    return both;
}

static bool is_at_least(const Speller *speller, const Formula *a, const Formula *b)
{
    if (a->kind == FORMULA_MAX || a->kind == FORMULA_MIN) {
        bool left = is_at_least(speller, a->left, b);
        return left == (a->kind == FORMULA_MAX) ? left : is_at_least(speller, a->right, b);
    }
    if (b->kind == FORMULA_MAX || b->kind == FORMULA_MIN) {
        bool left = is_at_least(speller, a, b->left);
        return left == (b->kind == FORMULA_MIN) ? left : is_at_least(speller, a, b->right);
    }
    return is_known(speller, poly_subtract(speller->arena, a->poly, b->poly));
}

static const Formula *resolved(const Speller *speller, const Formula *formula)
{
    Arena *arena = speller->arena;
    bool is_max = formula && formula->kind == FORMULA_MAX;
    if (!formula ||
        (!is_max && formula->kind != FORMULA_MIN && formula->kind != FORMULA_SUM && formula->kind != FORMULA_PRODUCT))
        return formula;
    const Formula *left = resolved(speller, formula->left), *right = resolved(speller, formula->right);
    if (!left || !right || formula->kind == FORMULA_SUM || formula->kind == FORMULA_PRODUCT)
        return formula->kind == FORMULA_SUM ? formula_add(arena, left, right) : formula_multiply(arena, left, right);
    if (is_at_least(speller, left, right))
        return is_max ? left : right;
    if (is_at_least(speller, right, left))
        return is_max ? right : left;
    return is_max ? formula_max(arena, left, right) : formula_min(arena, left, right);
}

static void assume_loops_run(Speller *speller)
{
    Arena *arena = speller->arena;
    EACH (loop, speller->nest->loops) {
        const Poly *laps = poly_offset(arena, poly_subtract(arena, loop->end, loop->first), -1);
        if (laps && !poly_scope(laps) && !is_impossible(speller, laps))
            spell_test(speller, formula_poly(arena, laps));
    }
}

/* The factors of a product in a subscript are strides and sizes. */
static void assume_factors_positive(Speller *speller, const Formula *formula)
{
    if (formula->left) {
        assume_factors_positive(speller, formula->left);
        assume_factors_positive(speller, formula->right);
    }
    if (formula->poly)
        EACH_TERM (term, formula->poly)
            for (int i = 0; term->degree > 1 && i < term->degree; i++)
                spell_test(speller, formula_poly(speller->arena, poly_symbol(speller->arena, term->factors[i])));
}

/* Decides each minimum and maximum between a size and a tiny number as for a large size. */
static void assume_sizes_large(Speller *speller, const Formula *formula)
{
    Arena *arena = speller->arena;
    if (!formula->left)
        return;
    const Poly *gap = poly_subtract(arena, formula->left->poly, formula->right->poly);
    if ((formula->kind == FORMULA_MIN || formula->kind == FORMULA_MAX) && lone_symbol(gap) &&
        llabs(poly_constant_term(gap)) < TINY_SIZE)
        spell_test(speller, formula_poly(arena, poly_scale(arena, gap, gap->terms[0].coefficient)));
    assume_sizes_large(speller, formula->left);
    assume_sizes_large(speller, formula->right);
}

/* Takes over the trial's conditions if they make the formula shorter. */
static const Formula *resolved_by(Speller *speller, const Speller *trial, const Formula *formula)
{
    const Formula *shorter = trial->failure ? NULL : resolved(trial, formula);
    if (!shorter || shorter->size >= formula->size)
        return formula;
    *speller = *trial;
    return shorter;
}

const Formula *simplified(Speller *speller, const Formula *formula)
{
    const Formula *plain = resolved(speller, formula);
    if (!plain || plain->poly || plain->has_scan)
        return plain;
    Speller trial = *speller;
    assume_loops_run(&trial);
    plain = resolved_by(speller, &trial, plain);
    if (!plain->poly)
        assume_factors_positive(&trial, plain);
    plain = resolved_by(speller, &trial, plain);
    if (plain->size > READABLE_SIZE)
        assume_sizes_large(&trial, plain);
    return resolved_by(speller, &trial, plain);
}
