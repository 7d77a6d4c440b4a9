#include "analysis/polynomial.h"

#include <stdlib.h>

static int compare_monomials(const Term *a, const Term *b)
{
    if (a->degree != b->degree)
        return b->degree - a->degree;
    for (int i = 0; i < a->degree; i++)
        if (a->factors[i] != b->factors[i])
            return b->factors[i]->id - a->factors[i]->id;
    return 0;
}

bool monomial_equal(const Term *a, const Term *b)
{
    return compare_monomials(a, b) == 0;
}

/* Stores the factors of `term` that `divisor` lacks; returns whether `term` has all of the divisor's. */
static bool divide_monomial(const Term *term, const Term *divisor, Term *quotient)
{
    int matched = 0;
    quotient->degree = 0;
    for (int i = 0; i < term->degree; i++) {
        if (matched < divisor->degree && term->factors[i] == divisor->factors[matched])
            matched++;
        else
            quotient->factors[quotient->degree++] = term->factors[i];
    }
    return matched == divisor->degree;
}

bool monomial_divides(const Term *divisor, const Term *term)
{
    Term quotient;
    return divide_monomial(term, divisor, &quotient);
}

/* The most negative number is refused everywhere, so that every coefficient can be negated. */
static const Poly *from_terms(Arena *arena, const Term *terms, int count)
{
    if (count > MAX_TERMS)
        return NULL;
    Poly *poly = arena_allocate(arena, sizeof(Poly) + ((size_t)count * sizeof(Term)));
    for (int i = 0; i < count; i++) {
        if (terms[i].coefficient == INT64_MIN)
            return NULL;
        if (terms[i].coefficient)
            poly->terms[poly->count++] = terms[i];
    }
    return poly;
}

const Poly *poly_term(Arena *arena, Term term)
{
    return from_terms(arena, &term, 1);
}

const Poly *poly_constant(Arena *arena, int64_t constant)
{
    return poly_term(arena, (Term){.coefficient = constant});
}

const Poly *poly_symbol(Arena *arena, Symbol *symbol)
{
    return symbol ? poly_term(arena, (Term){1, 1, {symbol}}) : NULL;
}

const Poly *poly_add(Arena *arena, const Poly *a, const Poly *b)
{
    if (!a || !b)
        return NULL;
    Term sum[2 * MAX_TERMS];
    int count = 0;
    for (int i = 0, j = 0; i < a->count || j < b->count;) {
        int order = i == a->count ? 1 : j == b->count ? -1 : compare_monomials(&a->terms[i], &b->terms[j]);
        Term term = order <= 0 ? a->terms[i++] : b->terms[j++];
        if (order == 0 && __builtin_add_overflow(term.coefficient, b->terms[j++].coefficient, &term.coefficient))
            return NULL;
        if (term.coefficient)
            sum[count++] = term;
    }
    return from_terms(arena, sum, count);
}

static const Poly *multiply_by_term(Arena *arena, const Poly *poly, const Term *factor)
{
    Term products[MAX_TERMS];
    for (int t = 0; t < poly->count; t++) {
        const Term *term = &poly->terms[t];
        Term *product = &products[t];
        product->degree = term->degree + factor->degree;
        if (product->degree > MAX_DEGREE ||
            __builtin_mul_overflow(term->coefficient, factor->coefficient, &product->coefficient))
            return NULL;
        for (int i = 0, j = 0; i + j < product->degree;) {
            bool own = j == factor->degree || (i < term->degree && term->factors[i]->id > factor->factors[j]->id);
            product->factors[i + j] = own ? term->factors[i] : factor->factors[j];
            i += own;
            j += !own;
        }
    }
    return from_terms(arena, products, poly->count);
}

const Poly *poly_multiply(Arena *arena, const Poly *a, const Poly *b)
{
    if (!a || !b)
        return NULL;
    const Poly *product = poly_constant(arena, 0);
    EACH_TERM (term, b)
        product = poly_add(arena, product, multiply_by_term(arena, a, term));
    return product;
}

const Poly *poly_scale(Arena *arena, const Poly *poly, int64_t factor)
{
    return poly ? multiply_by_term(arena, poly, &(Term){.coefficient = factor}) : NULL;
}

const Poly *poly_subtract(Arena *arena, const Poly *a, const Poly *b)
{
    return poly_add(arena, a, poly_scale(arena, b, -1));
}

const Poly *poly_offset(Arena *arena, const Poly *poly, int64_t constant)
{
    return constant ? poly_add(arena, poly, poly_constant(arena, constant)) : poly;
}

const Poly *poly_substitute(Arena *arena, const Poly *poly, const Symbol *symbol, const Poly *replacement)
{
    if (!poly)
        return NULL;
    const Poly *sum = poly_constant(arena, 0);
    EACH_TERM (term, poly) {
        const Poly *product = poly_constant(arena, term->coefficient);
        for (int i = 0; i < term->degree; i++)
            product = poly_multiply(arena, product,
                                    term->factors[i] == symbol ? replacement : poly_symbol(arena, term->factors[i]));
        sum = poly_add(arena, sum, product);
    }
    return sum;
}

const Poly *poly_divide(Arena *arena, const Poly *poly, const Poly *divisor, const Poly **quotient)
{
    const Term *leading = &divisor->terms[0];
    *quotient = poly_constant(arena, 0);
    for (int t = 0; poly && *quotient && t < poly->count; t++) {
        Term step;
        if (!divide_monomial(&poly->terms[t], leading, &step) || poly->terms[t].coefficient % leading->coefficient)
            continue;
        step.coefficient = poly->terms[t].coefficient / leading->coefficient;
        *quotient = poly_add(arena, *quotient, poly_term(arena, step));
        poly = poly_subtract(arena, poly, multiply_by_term(arena, divisor, &step));
        t--;
    }
    return *quotient ? poly : NULL;
}

const Poly *poly_primitive(Arena *arena, const Poly *poly, int64_t *content)
{
    *content = 0;
    EACH_TERM (term, poly)
        *content = greatest_common_divisor(*content, term->coefficient);
    if (!*content)
        return poly;
    if (poly->terms[0].coefficient < 0)
        *content = -*content;
    const Poly *primitive;
    poly_divide(arena, poly, poly_constant(arena, *content), &primitive);
    return primitive;
}

int64_t poly_common_factor(const Poly *poly)
{
    int64_t factor = 0;
    EACH_TERM (term, poly)
        factor = term->degree ? greatest_common_divisor(factor, term->coefficient) : factor;
    return factor;
}

bool poly_is_even(Arena *arena, const Poly *poly)
{
    const Poly *powerless = poly_constant(arena, 0);
    EACH_TERM (term, poly) {
        Term simple = {.coefficient = term->coefficient % 2};
        for (int i = 0; i < term->degree; i++)
            if (!i || term->factors[i] != term->factors[i - 1])
                simple.factors[simple.degree++] = term->factors[i];
        powerless = poly_add(arena, powerless, poly_term(arena, simple));
    }
    EACH_TERM (term, powerless)
        if (term->coefficient % 2)
            return false;
    return true;
}

int64_t poly_constant_term(const Poly *poly)
{
    return poly->count && !poly->terms[poly->count - 1].degree ? poly->terms[poly->count - 1].coefficient : 0;
}

bool poly_is_constant(const Poly *poly, int64_t *constant)
{
    if (!poly || (poly->count && poly->terms[0].degree))
        return false;
    *constant = poly_constant_term(poly);
    return true;
}

bool poly_differ_by_constant(const Poly *a, const Poly *b, int64_t *difference)
{
    if (!a || !b)
        return false;
    int varying = a->count - (poly_constant_term(a) != 0);
    if (varying != b->count - (poly_constant_term(b) != 0))
        return false;
    for (int i = 0; i < varying; i++)
        if (a->terms[i].coefficient != b->terms[i].coefficient || !monomial_equal(&a->terms[i], &b->terms[i]))
            return false;
    return !__builtin_sub_overflow(poly_constant_term(a), poly_constant_term(b), difference);
}

bool poly_equal(const Poly *a, const Poly *b)
{
    int64_t difference;
    return poly_differ_by_constant(a, b, &difference) && difference == 0;
}

bool poly_has_symbol(const Poly *poly, bool (*test)(const Symbol *, const void *), const void *context)
{
    EACH_TERM (term, poly)
        for (int i = 0; i < term->degree; i++)
            if (test(term->factors[i], context))
                return true;
    return false;
}

int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    return b ? greatest_common_divisor(b, a % b) : llabs(a);
}

int64_t floor_divide(int64_t dividend, int64_t positive_divisor)
{
    return (dividend / positive_divisor) - (dividend % positive_divisor < 0);
}
