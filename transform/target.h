/* What the processor that a function is compiled for offers to a tile. */
#ifndef HEDDLE_TRANSFORM_TARGET_H
#define HEDDLE_TRANSFORM_TARGET_H

#include "analysis/ir.h"

typedef struct {
    int vector_bytes, vector_registers;
    int64_t cache_bytes; /* that a core has to itself */
} Target;

bool has_feature(LLVMValueRef function, const char *feature);
/* Whether `a * b + c` is rounded once, where the source allows that. */
bool fuses_products(LLVMValueRef function);
Target target_of(LLVMValueRef function);

/* Lets `function` use vectors of the target's full width, which some processors' tuning would halve. */
void use_full_vectors(LLVMValueRef function);
/* Has vectors filled element by element. LLVM rates x86's gathers as cheap, but on many processors a loop of them is
 * slower than the scalar one, and a kernel's facts let it vectorize loops that the sequential build leaves alone. */
void avoid_gathers(LLVMValueRef function);

#endif
