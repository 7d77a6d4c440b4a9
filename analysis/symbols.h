/* The symbols of a nest, and the loops in which values change. */
#ifndef HEDDLE_ANALYSIS_SYMBOLS_H
#define HEDDLE_ANALYSIS_SYMBOLS_H

#include "analysis/nest.h"

/* The innermost loop in which `value` may change, or NULL if it can be computed before the nest. */
Loop *scope_of(Nest *nest, LLVMValueRef value);
Loop *poly_scope(const Poly *poly);

Symbol *new_counter(Nest *nest, Loop *loop);

/* The symbol for a value taken as it comes. Loads of one address share a symbol unless the nest may write there. */
Symbol *symbol_for(Nest *nest, LLVMValueRef value, bool is_unsigned);

/* Whether the host makes `load` just before the loop, with no write in between. */
bool is_read_just_before(const Extract *extract, LLVMValueRef load);

/* The symbol that stands for a term's monomial where only linear terms will do. */
Symbol *linear_symbol(Nest *nest, const Term *term);

/* `dividend / divisor` rounded down, for a positive divisor. */
const Poly *quotient_of(Nest *nest, const Poly *dividend, const Poly *divisor);

/* Replaces pointers by their addresses. */
const Poly *as_integer(Nest *nest, const Poly *pointer);

/* Splits a pointer into its base, which is returned, and `*offset`. */
Symbol *split_pointer(Nest *nest, const Poly *pointer, const Poly **offset);

/* Whether a symbol changes within the nest and is not a function of the counters. */
bool is_opaque(const Symbol *symbol, const void *unused);

/* Marks the symbols of `poly` as relied on, so that conditions on them count from now on. */
void rely_on(Nest *nest, const Poly *poly);

#endif
