/* Copies a loop into a function of its own, where it can be reshaped freely while the original stays as written. */
#ifndef HEDDLE_TRANSFORM_EXTRACT_H
#define HEDDLE_TRANSFORM_EXTRACT_H

#include "analysis/nest.h"
#include "transform/canonical.h"

/* The extract's function is deleted with the arena. NULL if the loop has jumps that cannot be copied. */
Extract *extract_loop(Arena *arena, Program *program, const Canonicalizer *canonicalizer, BridgeFlow *flow,
                      BridgeLoop *loop);

/* The outermost loop of an extract, or NULL if simplification has left none. */
BridgeLoop *loop_of_extract(BridgeFlow *flow, LLVMValueRef function);

/* Gives short-circuit reductions, positions of extremes and conditionally set scalars a plain form (idioms.c). */
void respell_scalars(Arena *arena, Extract *extract);

/* Inlines the calls of an extract as far as a budget allows (inlining.c). */
void inline_calls(Arena *arena, Program *program, const Extract *extract);

/* Unrolls short inner loops that write to neighbours by a table of directions (direction_tables.c). */
void unroll_directions(Arena *arena, Program *program, const Canonicalizer *canonicalizer, const Extract *extract);

/* Keeps scalars that the loop writes at fixed addresses in variables of the extract's own, which are loaded at its
 * entry and stored with its results. Returns whether there were any (cells.c). */
bool promote_cells(Arena *arena, Program *program, LLVMValueRef function);

/* Whether a load in an extract's entry is of a cell that every iteration touches. */
bool is_always_touched(LLVMValueRef load);

#endif
