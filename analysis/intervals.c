#include "analysis/intervals.h"

#include "analysis/indirection.h"
#include "analysis/sets.h"
#include "analysis/symbols.h"

#include <stdlib.h>

enum { LONGEST_CHAIN = 3 };

typedef struct KnownInterval {
    const Poly *poly;
    int generation;
    Interval interval;
} KnownInterval;

VaryingTerms varying_terms(Nest *nest, const Poly *poly, const Poly **fixed)
{
    Arena *arena = nest->arena;
    VaryingTerms terms = {0};
    *fixed = poly_constant(arena, 0);
    EACH_TERM (term, poly) {
        Term varying = {.coefficient = 1}, constant = {.coefficient = term->coefficient};
        for (int i = 0; i < term->degree; i++) {
            Term *part = term->factors[i]->scope ? &varying : &constant;
            part->factors[part->degree++] = term->factors[i];
        }
        int at = 0;
        while (at < terms.count && !monomial_equal(&terms.items[at].monomial, &varying))
            at++;
        if (varying.degree && at == terms.count)
            PUSH(arena, terms, (VaryingTerm){varying, poly_constant(arena, 0)});
        const Poly **sum = varying.degree ? &terms.items[at].coefficient : fixed;
        *sum = poly_add(arena, *sum, poly_term(arena, constant));
    }
    return terms;
}

int64_t stride_of(const Poly *poly)
{
    int64_t stride = 0;
    EACH_TERM (term, poly)
        for (int i = 0; i < term->degree; i++)
            if (term->factors[i]->scope)
                stride = greatest_common_divisor(stride, term->coefficient);
    return stride;
}

static Interval point(const Formula *value)
{
    return (Interval){value, value};
}

static Interval add(Arena *arena, Interval a, Interval b)
{
    return (Interval){formula_add(arena, a.low, b.low), formula_add(arena, a.high, b.high)};
}

static Interval scale(Nest *nest, Interval interval, const Poly *factor, Place *place)
{
    Arena *arena = nest->arena;
    const Formula *low = formula_multiply(arena, interval.low, formula_poly(arena, factor));
    const Formula *high = formula_multiply(arena, interval.high, formula_poly(arena, factor));
    int64_t constant;
    if (poly_is_constant(factor, &constant))
        return constant < 0 ? (Interval){high, low} : (Interval){low, high};
    if (is_proved(nest, condition_at_least(arena, factor, poly_constant(arena, 0), 0), place))
        return (Interval){low, high};
    return interval_hull(arena, point(low), point(high));
}

static Interval multiply(Arena *arena, Interval a, Interval b)
{
    Interval by_low = interval_hull(arena, point(formula_multiply(arena, a.low, b.low)),
                                    point(formula_multiply(arena, a.high, b.low)));
    Interval by_high = interval_hull(arena, point(formula_multiply(arena, a.low, b.high)),
                                     point(formula_multiply(arena, a.high, b.high)));
    return interval_hull(arena, by_low, by_high);
}

/* The tighter of two bounds, either of which may be missing. One that needs no scan is preferred. */
static const Formula *tighter(Arena *arena, const Formula *a, const Formula *b, bool is_low)
{
    if (!a || !b || a->has_scan != b->has_scan)
        return !b || (a && !a->has_scan) ? a : b;
    return is_low ? formula_max(arena, a, b) : formula_min(arena, a, b);
}

/* Reads the bounds of the one dimension of `piece` from its constraints. */
static Interval bounds_in(Nest *nest, isl_basic_set *piece, Place *place)
{
    Arena *arena = nest->arena;
    Interval bounds = {0};
    isl_constraint_list *constraints = isl_basic_set_get_constraint_list(piece);
    for (int i = 0; i < isl_constraint_list_size(constraints); i++) {
        isl_constraint *constraint = isl_constraint_list_get_at(constraints, i);
        int64_t weight;
        integer_from(isl_constraint_get_coefficient_val(constraint, isl_dim_set, 0), &weight);
        const Poly *limit = weight ? poly_scale(arena, parameter_part(nest, constraint), weight < 0 ? 1 : -1) : NULL;
        bool is_equality = isl_constraint_is_equality(constraint);
        isl_constraint_free(constraint);
        if (!limit)
            continue;
        Interval limits = interval_of(nest, limit, place);
        const Formula *divisor = formula_constant(arena, llabs(weight));
        if (weight > 0 || is_equality) {
            const Formula *low = formula_quotient(arena, formula_offset(arena, limits.low, llabs(weight) - 1), divisor);
            bounds.low = tighter(arena, bounds.low, low, true);
        }
        if (weight < 0 || is_equality)
            bounds.high = tighter(arena, bounds.high, formula_quotient(arena, limits.high, divisor), false);
    }
    isl_constraint_list_free(constraints);
    return bounds;
}

/* Bounds a linear polynomial by eliminating the counters, and with `forgets_data` every other varying symbol too. */
static Interval eliminate(Nest *nest, const Poly *linear, Place *place, bool forgets_data)
{
    int depth = depth_of(place->loop);
    isl_map *value = isl_map_intersect_domain(isl_map_from_aff(poly_aff(nest, linear, depth)), place_set(nest, place));
    isl_set *graph = with_facts(nest, isl_set_flatten(isl_map_wrap(value)));
    isl_set *values = isl_set_project_out(graph, isl_dim_set, 0, (unsigned)depth);
    if (forgets_data)
        values = forget_in_set(values, 1);
    SCOPED_SET *hull = isl_set_coalesce(isl_set_remove_redundancies(isl_set_remove_divs(values)));
    isl_basic_set_list *pieces = isl_set_get_basic_set_list(hull);
    Interval all = pieces ? point(formula_constant(nest->arena, 0)) : (Interval){0};
    for (int i = 0; i < isl_basic_set_list_size(pieces); i++) {
        isl_basic_set *piece = isl_basic_set_list_get_at(pieces, i);
        Interval own = bounds_in(nest, piece, place);
        all = i ? interval_hull(nest->arena, all, own) : own;
        isl_basic_set_free(piece);
    }
    isl_basic_set_list_free(pieces);
    return all;
}

static bool is_affine(const Symbol *symbol)
{
    int64_t divisor;
    return symbol->kind == SYMBOL_COUNTER ||
           (symbol->kind == SYMBOL_QUOTIENT && poly_is_constant(symbol->divisor, &divisor));
}

static Interval fill_in(Interval known, Interval found)
{
    return (Interval){known.low ? known.low : found.low, known.high ? known.high : found.high};
}

/* Lets the conditions of a chain of choices count, as when an index is clamped at one end and then at the other. */
static void rely_on_facts(Nest *nest, const Condition *facts, int depth)
{
    if (!facts || facts->kind == CONDITION_UNKNOWN)
        return;
    if (facts->kind != CONDITION_NOT_NEGATIVE) {
        rely_on_facts(nest, facts->left, depth);
        rely_on_facts(nest, facts->right, depth);
        return;
    }
    EACH_TERM (term, facts->poly)
        if (depth && term->degree == 1 && !term->factors[0]->is_relied_on) {
            rely_on(nest, poly_symbol(nest->arena, term->factors[0]));
            rely_on_facts(nest, term->factors[0]->facts, depth - 1);
        }
}

/* Conditions and facts come first; where they leave an end open, or allow a negative index, data has to be read. */
static Interval interval_of_symbol(Nest *nest, Symbol *symbol, Place *place)
{
    Arena *arena = nest->arena;
    const Poly *poly = poly_symbol(arena, symbol);
    if (is_affine(symbol))
        return eliminate(nest, poly, place, false);
    rely_on(nest, poly);
    Interval known = eliminate(nest, poly, place, true);
    int64_t low;
    bool is_doubtful = formula_is_constant(known.low, &low) && low < 0;
    if (interval_is_bounded(known) && !is_doubtful)
        return known;
    Interval found = interval_from_definition(nest, symbol);
    if (is_doubtful && found.low)
        known.low = formula_max(arena, known.low, found.low);
    known = fill_in(known, found);
    if (interval_is_bounded(known) || !symbol->facts)
        return known;
    rely_on_facts(nest, symbol->facts, LONGEST_CHAIN);
    return fill_in(known, eliminate(nest, poly, place, true));
}

bool is_in_quotient(const Symbol *symbol, const Poly *sum)
{
    EACH_TERM (term, sum)
        if (term->degree == 1 && term->factors[0]->kind == SYMBOL_QUOTIENT)
            EACH_TERM (inner, term->factors[0]->argument)
                if (inner->degree == 1 && inner->factors[0] == symbol)
                    return true;
    return false;
}

int64_t share_in_remainders(const Poly *offset, const Symbol *symbol, const Poly *size)
{
    enum { LARGEST_FACTOR = 1 << 20 };
    int64_t share = 0, divisor, element;
    EACH_TERM (term, offset) {
        const Symbol *quotient = term->degree == 1 ? term->factors[0] : NULL;
        if (!symbol->scope || !quotient || quotient->kind != SYMBOL_QUOTIENT ||
            llabs(term->coefficient) > LARGEST_FACTOR || !poly_is_constant(quotient->divisor, &divisor) ||
            !poly_is_constant(size, &element) || element < 1 || term->coefficient % divisor ||
            term->coefficient / divisor % element)
            continue;
        EACH_TERM (inner, quotient->argument)
            if (inner->degree == 1 && inner->factors[0] == symbol && llabs(inner->coefficient) <= LARGEST_FACTOR)
                share -= term->coefficient / divisor * inner->coefficient;
    }
    return share;
}

const Poly *split_off_counter(Arena *arena, const Poly *offset, Symbol *counter, const Poly *size, const Poly **slope)
{
    const Poly *rest = poly_divide(arena, offset, poly_symbol(arena, counter), slope);
    int64_t share = rest ? share_in_remainders(offset, counter, size) : 0;
    if (!share)
        return rest;
    *slope = poly_offset(arena, *slope, -share);
    return *slope ? poly_add(arena, rest, poly_scale(arena, poly_symbol(arena, counter), share)) : NULL;
}

/* Bounds a sum of varying monomials with constant coefficients. */
static Interval interval_of_sum(Nest *nest, const Poly *sum, Place *place)
{
    Arena *arena = nest->arena;
    EACH (known, place->intervals)
        if (known.generation == nest->generation && poly_equal(known.poly, sum))
            return known.interval;
    /* Under `if (i * n > i)`, the bounds of `i` ask for themselves. They are open until they have been found. */
    int slot = place->intervals.count;
    PUSH(arena, place->intervals, (KnownInterval){sum, nest->generation});
    Interval total = point(formula_constant(arena, 0));
    const Poly *affine = poly_constant(arena, 0);
    EACH_TERM (term, sum) {
        if (term->degree == 1 && (is_affine(term->factors[0]) || is_in_quotient(term->factors[0], sum))) {
            affine = poly_add(arena, affine, poly_term(arena, *term));
            continue;
        }
        Interval product = interval_of_symbol(nest, term->factors[0], place);
        for (int i = 1; i < term->degree; i++)
            product = multiply(arena, product, interval_of_symbol(nest, term->factors[i], place));
        total = add(arena, total, scale(nest, product, poly_constant(arena, term->coefficient), place));
    }
    if (affine->count) {
        int64_t content;
        const Poly *primitive = poly_primitive(arena, affine, &content);
        total = add(arena, total,
                    scale(nest, eliminate(nest, primitive, place, false), poly_constant(arena, content), place));
    }
    place->intervals.items[slot] = (KnownInterval){sum, nest->generation, total};
    return total;
}

/* Terms whose coefficients are multiples of one another are bounded together, which keeps `i - j` or a triangle tight.
 */
Interval interval_of(Nest *nest, const Poly *poly, Place *place)
{
    Arena *arena = nest->arena;
    if (!poly)
        return (Interval){0};
    const Poly *fixed;
    VaryingTerms terms = varying_terms(nest, poly, &fixed);
    Interval total = point(formula_poly(arena, fixed));
    for (int i = 0; i < terms.count; i++) {
        if (!terms.items[i].coefficient)
            continue;
        int64_t content;
        const Poly *unit = poly_primitive(arena, terms.items[i].coefficient, &content), *sum = poly_constant(arena, 0);
        for (VaryingTerm *term = &terms.items[i]; term != terms.items + terms.count; term++)
            if (term->coefficient && poly_equal(unit, poly_primitive(arena, term->coefficient, &content))) {
                sum = poly_add(arena, sum, poly_scale(arena, poly_term(arena, term->monomial), content));
                term->coefficient = NULL;
            }
        total = add(arena, total, scale(nest, interval_of_sum(nest, sum, place), unit, place));
    }
    return total;
}
