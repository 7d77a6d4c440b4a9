/* Lets LLVM's vectorizer call glibc's libmvec. */
#ifndef HEDDLE_TRANSFORM_VECTOR_MATH_H
#define HEDDLE_TRANSFORM_VECTOR_MATH_H

#include <llvm-c/Types.h>

/* Names, at each call of a math function, the vector versions that the caller's instruction set can pass values to.
 * Clang's -fveclib ignores that set: under SSE2 it may call an AVX2 version, which then reads the wrong registers. */
void offer_vector_math(LLVMModuleRef module);

#endif
