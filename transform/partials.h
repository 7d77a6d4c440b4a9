/* The partial results of a block of iterations: their layout, their starting values and how they combine. */
#ifndef HEDDLE_TRANSFORM_PARTIALS_H
#define HEDDLE_TRANSFORM_PARTIALS_H

#include "analysis/nest.h"
#include "transform/builder.h"

/* A flag byte says whether a block has set the value, and whether it has met a candidate that is not a number. */
enum { FLAG_SET = 1, FLAG_UNORDERED = 2 };

typedef struct {
    const Scalar *scalar;
    LLVMTypeRef type;
    int64_t offset;
    int64_t flag_offset; /* -1 if it needs none */
} Partial;

typedef struct {
    LIST(Partial) list;
    int64_t size;
} Partials;

/* One for each of the root's scalars but its inductions. */
Partials lay_out_partials(Nest *nest);

/* A constant record of the values that every block starts from. */
LLVMValueRef build_start(Builder *builder, const Partials *partials);

/* All but the first join the flags too, so that what they leave is a partial result again. */
typedef enum { COMBINE_INTO_TOTAL, COMBINE_PARTIALS, COMBINE_ON_DEVICE } Combining;

/* A HeddleCombine. */
LLVMValueRef build_combine(Nest *nest, const Partials *partials, Combining way);
/* A HeddleArrayStep that clears a copy of a reduction array, or merges one. */
LLVMValueRef build_array_step(Nest *nest, const Copy *copy, bool merges);

LLVMValueRef identity_of(Reduction reduction, LLVMTypeRef type);

#endif
