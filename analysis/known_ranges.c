/* What the types of symbols, and the conditions so far, say of the size of a formula. */
#include "analysis/places.h"
#include "analysis/sets.h"
#include "analysis/spelling.h"

#include <math.h>
#include <stdlib.h>

/* Within these limits, arithmetic in `long` is safe. */
#define LONG_ENOUGH 9e18L

typedef struct {
    long double least, greatest;
} Range;

static Range range_of_poly(const Speller *speller, const Poly *poly);

static Range range_of_product(Range a, Range b)
{
    long double ends[] = {a.least * b.least, a.least * b.greatest, a.greatest * b.least, a.greatest * b.greatest};
    return (Range){fminl(fminl(ends[0], ends[1]), fminl(ends[2], ends[3])),
                   fmaxl(fmaxl(ends[0], ends[1]), fmaxl(ends[2], ends[3]))};
}

static Range range_of_quotient(Range dividend)
{
    return (Range){fminl(dividend.least, 0), fmaxl(dividend.greatest, 0)};
}

Symbol *lone_symbol(const Poly *poly)
{
    bool is_lone = poly && poly->count && poly->terms[0].degree == 1 && llabs(poly->terms[0].coefficient) == 1 &&
                   (poly->count == 1 || !poly->terms[1].degree);
    return is_lone ? poly->terms[0].factors[0] : NULL;
}

static Range range_of_symbol(const Speller *speller, const Symbol *symbol)
{
    int width = symbol->value ? integer_width(symbol->value) : 0;
    long double size = ldexpl(1, width ? width : 64);
    Range range =
        symbol->is_unsigned && width && width < 64 ? (Range){0, size - 1} : (Range){-size / 2, (size / 2) - 1};
    if (symbol->kind == SYMBOL_PRODUCT)
        range = range_of_poly(speller, symbol->argument);
    if (symbol->kind == SYMBOL_QUOTIENT)
        range = range_of_quotient(range_of_poly(speller, symbol->argument));
    EACH (fact, speller->known)
        if (lone_symbol(fact.poly) == symbol && fact.poly->terms[0].coefficient > 0)
            range.least = fmaxl(range.least, -(long double)poly_constant_term(fact.poly));
        else if (lone_symbol(fact.poly) == symbol)
            range.greatest = fminl(range.greatest, (long double)poly_constant_term(fact.poly));
    return range;
}

static Range range_of_term(const Speller *speller, const Term *term)
{
    Range range = {(long double)term->coefficient, (long double)term->coefficient};
    for (int i = 0; i < term->degree; i++)
        range = range_of_product(range, range_of_symbol(speller, term->factors[i]));
    return range;
}

static Range range_of_poly(const Speller *speller, const Poly *poly)
{
    Range range = {0};
    EACH_TERM (term, poly) {
        Range own = range_of_term(speller, term);
        range = (Range){range.least + own.least, range.greatest + own.greatest};
    }
    return range;
}

static long double magnitude(Range range)
{
    return fmaxl(-range.least, range.greatest);
}

/* No step of the formula's evaluation goes beyond this. */
static long double reach_of(const Speller *speller, const Formula *formula)
{
    if (formula->poly) {
        long double sum = 0;
        EACH_TERM (term, formula->poly)
            sum += magnitude(range_of_term(speller, term));
        return sum;
    }
    if (!formula->left)
        return 0;
    long double left = reach_of(speller, formula->left), right = reach_of(speller, formula->right);
    if (formula->kind == FORMULA_PRODUCT)
        return fmaxl(left, 1) * fmaxl(right, 1);
    return formula->kind == FORMULA_SUM ? left + right : fmaxl(left, right);
}

bool fits_in_long(const Speller *speller, const Formula *formula)
{
    return (lone_symbol(formula->poly) && formula->poly->count == 1 && formula->poly->terms[0].coefficient == 1) ||
           formula->kind == FORMULA_QUOTIENT || reach_of(speller, formula) < LONG_ENOUGH;
}

/* With each symbol written as its least value plus a rest, a polynomial without negative coefficients is never below 0.
 */
static bool only_grows(const Speller *speller, const Poly *poly)
{
    Arena *arena = speller->arena;
    const Poly *shifted = poly;
    Map seen = {0};
    EACH_TERM (term, poly)
        for (int i = 0; i < term->degree; i++) {
            Symbol *symbol = term->factors[i];
            long double least = range_of_symbol(speller, symbol).least;
            if (fabsl(least) >= INT32_MAX)
                return false;
            if (map_mark(arena, &seen, symbol))
                shifted = poly_substitute(arena, shifted, symbol,
                                          poly_offset(arena, poly_symbol(arena, symbol), (int64_t)least));
        }
    bool grows = shifted != NULL;
    for (int i = 0; grows && i < shifted->count; i++)
        grows = shifted->terms[i].coefficient > 0;
    return grows;
}

bool is_known(const Speller *speller, const Poly *poly)
{
    if (!poly || range_of_poly(speller, poly).least >= 0 || only_grows(speller, poly))
        return poly != NULL;
    Nest *nest = speller->nest;
    Arena *arena = speller->arena;
    const Poly *zero = poly_constant(arena, 0);
    /* The nest assumes its guards, which must not prove themselves. */
    const Condition *guarded = nest->assumed;
    nest->assumed = condition_constant(arena, true);
    EACH (fact, speller->known)
        nest->assumed = condition_and(arena, nest->assumed, condition_at_least(arena, fact.poly, zero, 0));
    bool is_shown = is_proved(nest, condition_at_least(arena, poly, zero, 0), place_of(nest, nest->entry));
    nest->assumed = guarded;
    return is_shown;
}

bool is_impossible(const Speller *speller, const Poly *poly)
{
    return range_of_poly(speller, poly).greatest < 0;
}
