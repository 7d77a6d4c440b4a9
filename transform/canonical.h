/* The form that functions need before their loops can be analysed, or they can be inlined into one. */
#ifndef HEDDLE_TRANSFORM_CANONICAL_H
#define HEDDLE_TRANSFORM_CANONICAL_H

#include "analysis/nest.h"

typedef struct Canonicalizer Canonicalizer;

/* The steps that the conventions of a front end add. */
typedef struct {
    void (*prepare)(LLVMValueRef function);
    /* Returns whether it has made a call of the extract direct. */
    bool (*resolve_calls)(Arena *arena, Extract *extract);
    /* It may replace the extract's function. */
    void (*after_inlining)(Arena *arena, const Canonicalizer *canonicalizer, Extract *extract);
    void (*after_promotion)(Arena *arena, const Canonicalizer *canonicalizer, Extract *extract);
} Conventions;

/* The LLVM pipelines that the canonical form is made with. */
struct Canonicalizer {
    BridgePasses *to_registers, *fold, *simplify, *close_loops;
    const Conventions *conventions;
};

/* It lasts as long as the arena. */
Canonicalizer *canonicalizer_new(Arena *arena, const Conventions *conventions);

/* Why Heddle must leave `function` as it is, or NULL. */
const char *reason_to_leave(LLVMValueRef function);

/* Puts scalars into registers and gives each loop a preheader, one latch and closed exits. Branches stay as the source
 * has them, so each source loop remains one loop. */
void canonicalize(const Canonicalizer *canonicalizer, LLVMValueRef function);

/* The same for an extract, whose redundant computations and dead branches go too. */
void simplify_extract(const Canonicalizer *canonicalizer, LLVMValueRef function);

#endif
