/* Integer polynomials over symbols: the form of every subscript and loop bound.
 *
 * Polynomials are immutable. An operation whose result would be too large gives NULL, and NULL passes through. */
#ifndef HEDDLE_ANALYSIS_POLYNOMIAL_H
#define HEDDLE_ANALYSIS_POLYNOMIAL_H

#include "analysis/ir.h"

typedef struct Loop Loop;
typedef struct Condition Condition;
typedef struct Interval Interval;
typedef struct Poly Poly;

typedef enum {
    SYMBOL_COUNTER,  /* steps by one through the iterations of `scope` */
    SYMBOL_VALUE,    /* `value`, taken as it comes */
    SYMBOL_LOAD,     /* what is at the address `argument`, which the nest does not write */
    SYMBOL_QUOTIENT, /* `argument` over the positive `divisor`, rounded down */
    SYMBOL_PRODUCT,  /* the monomial `argument`, where only linear terms will do */
    SYMBOL_ADDRESS,  /* the pointer symbol `argument`, as an integer */
} SymbolKind;

typedef struct Symbol {
    int id;
    SymbolKind kind;
    Loop *scope; /* the innermost loop in which it changes; NULL if it is fixed for the whole nest */
    LLVMValueRef value;
    bool is_unsigned;
    const Poly *argument, *divisor;
    int64_t least, greatest;
    const Condition *facts; /* ties it to other symbols, and is satisfiable whatever they are */
    bool is_relied_on;      /* an address or a loop bound depends on it */
    bool is_shared;         /* it stands for several loads */
    bool is_scattered;      /* and some of them may run without `value` */
    bool is_being_bounded;
    const Interval *interval;
} Symbol;

enum { MAX_DEGREE = 6, MAX_TERMS = 48 };

typedef struct {
    int64_t coefficient;
    int degree;
    Symbol *factors[MAX_DEGREE]; /* newest first */
} Term;

/* Terms fall in graded order, so the leading term is first and the constant last. */
struct Poly {
    int count;
    Term terms[];
};

#define EACH_TERM(term, poly) for (const Term *term = (poly)->terms; term != (poly)->terms + (poly)->count; term++)

const Poly *poly_constant(Arena *arena, int64_t constant);
const Poly *poly_symbol(Arena *arena, Symbol *symbol);
const Poly *poly_term(Arena *arena, Term term);
const Poly *poly_add(Arena *arena, const Poly *a, const Poly *b);
const Poly *poly_subtract(Arena *arena, const Poly *a, const Poly *b);
const Poly *poly_multiply(Arena *arena, const Poly *a, const Poly *b);
const Poly *poly_scale(Arena *arena, const Poly *poly, int64_t factor);
const Poly *poly_offset(Arena *arena, const Poly *poly, int64_t constant);
const Poly *poly_substitute(Arena *arena, const Poly *poly, const Symbol *symbol, const Poly *replacement);

/* Finds `*quotient` such that no term of the returned remainder is a multiple of the divisor's leading term. */
const Poly *poly_divide(Arena *arena, const Poly *poly, const Poly *divisor, const Poly **quotient);

/* `poly` over the greatest common divisor of its coefficients, signed so that its leading term is positive. */
const Poly *poly_primitive(Arena *arena, const Poly *poly, int64_t *content);

/* The greatest common divisor of the coefficients but the constant; 0 if there are none. */
int64_t poly_common_factor(const Poly *poly);

/* Whether it is even whatever its symbols are, as `i * (i + 1)` is. */
bool poly_is_even(Arena *arena, const Poly *poly);

bool poly_equal(const Poly *a, const Poly *b);
bool poly_is_constant(const Poly *poly, int64_t *constant);
int64_t poly_constant_term(const Poly *poly);

/* Whether `a - b` is a constant; if so, stores it. */
bool poly_differ_by_constant(const Poly *a, const Poly *b, int64_t *difference);

/* Whether `test` holds for a factor of some term. */
bool poly_has_symbol(const Poly *poly, bool (*test)(const Symbol *, const void *), const void *context);

bool monomial_equal(const Term *a, const Term *b);
bool monomial_divides(const Term *divisor, const Term *term);
int64_t greatest_common_divisor(int64_t a, int64_t b);
int64_t floor_divide(int64_t dividend, int64_t positive_divisor);

#endif
