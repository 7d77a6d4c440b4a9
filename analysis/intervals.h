/* Bounds of polynomials over a nest's iterations, as formulas that can be evaluated before the nest. */
#ifndef HEDDLE_ANALYSIS_INTERVALS_H
#define HEDDLE_ANALYSIS_INTERVALS_H

#include "analysis/nest.h"

/* Holds every value that `poly` takes at `place`. If control never gets there, the ends mean nothing. */
Interval interval_of(Nest *nest, const Poly *poly, Place *place);

/* A product of symbols that change within the nest, and its coefficient, which does not. */
typedef struct {
    Term monomial;
    const Poly *coefficient;
} VaryingTerm;

typedef LIST(VaryingTerm) VaryingTerms;

/* Collects the terms of `poly` by their varying factors, and stores the rest. */
VaryingTerms varying_terms(Nest *nest, const Poly *poly, const Poly **fixed);

/* A number that divides the difference of any two values of `poly`; 0 if it has only one. */
int64_t stride_of(const Poly *poly);

/* Whether a quotient in `sum` has the symbol in its dividend, so that the two may add up to a remainder. */
bool is_in_quotient(const Symbol *symbol, const Poly *sum);

/* How much of a varying symbol's coefficient belongs to remainders that count elements of `size` bytes, as with the `i`
 * of `(i + colour) % 2`. It is no part of a stride. */
int64_t share_in_remainders(const Poly *offset, const Symbol *symbol, const Poly *size);

/* Writes `offset` as slope * counter + rest, where the rest keeps its remainders whole. Returns that, or NULL. */
const Poly *split_off_counter(Arena *arena, const Poly *offset, Symbol *counter, const Poly *size, const Poly **slope);

#endif
