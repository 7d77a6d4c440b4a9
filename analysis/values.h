/* Reads integers and pointers of the IR as polynomials, and truth values as conditions.
 *
 * Machine arithmetic wraps around and a polynomial does not. Where the difference shows, in an extension or a
 * comparison, the absence of wrap-around comes from the instruction's flags, from a proof, or from a guard. */
#ifndef HEDDLE_ANALYSIS_VALUES_H
#define HEDDLE_ANALYSIS_VALUES_H

#include "analysis/nest.h"

enum { DEEPEST_READING = 200 };

/* A modular reading equals the value only modulo two to the power of its width. */
typedef enum { READ_MODULAR, READ_SIGNED, READ_UNSIGNED } Reading;

/* The block in which a value is used, and whether guards may be added to read it. */
typedef struct {
    Block *block;
    bool may_assume;
} Use;

/* NULL if there is no such polynomial, as for an integer of over 64 bits. */
const Poly *read_value(Nest *nest, LLVMValueRef value, Reading reading, Use use);

/* A base symbol plus an offset in bytes. */
const Poly *read_pointer(Nest *nest, LLVMValueRef pointer, Block *block);

/* The offset that a GEP adds to its base. */
const Poly *read_offset(Nest *nest, LLVMValueRef gep, Use use);

const Condition *read_condition(Nest *nest, LLVMValueRef truth, Block *block);

/* A polynomial that is congruent to `poly` and lies in the range of an integer of `width` bits, or NULL. */
const Poly *fit_integer(Nest *nest, const Poly *poly, int width, Reading reading, Use use);

bool is_unsigned_predicate(LLVMIntPredicate predicate);

/* What is not negative exactly when `a predicate b`, for a predicate other than equality and inequality. */
const Poly *margin_of(Arena *arena, LLVMIntPredicate predicate, const Poly *a, const Poly *b);

#endif
