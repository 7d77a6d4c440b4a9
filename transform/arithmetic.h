/* Code for polynomials, in 64-bit words. */
#ifndef HEDDLE_TRANSFORM_ARITHMETIC_H
#define HEDDLE_TRANSFORM_ARITHMETIC_H

#include "analysis/nest.h"
#include "transform/builder.h"

typedef struct Arithmetic {
    Builder *builder;
    Nest *nest;
    /* The value of a counter, a load or a plain value, in its own type. */
    LLVMValueRef (*leaf)(struct Arithmetic *arithmetic, Symbol *symbol);
    /* Unless NULL, true if any operation so far has overflowed; with NULL, operations wrap around. */
    LLVMValueRef overflow;
} Arithmetic;

/* `code` is LLVMAdd or LLVMMul. */
LLVMValueRef build_operation(Arithmetic *arithmetic, LLVMOpcode code, LLVMValueRef a, LLVMValueRef b);

/* A divisor that is not positive gives some value, never a trap. */
LLVMValueRef build_floor_division(Builder *builder, LLVMValueRef dividend, LLVMValueRef divisor);
LLVMValueRef build_extreme(Builder *builder, bool is_maximum, LLVMValueRef a, LLVMValueRef b);

LLVMValueRef build_symbol(Arithmetic *arithmetic, Symbol *symbol);
LLVMValueRef build_poly(Arithmetic *arithmetic, const Poly *poly);

/* The value that an induction `phi` has reached from `start` when its loop's counter is `counter`. */
LLVMValueRef build_induction(Arithmetic *arithmetic, LLVMValueRef phi, LLVMValueRef start, const Poly *counter);

#endif
