/* Which variables of the source hold which values around one loop. */
#ifndef HEDDLE_ANALYSIS_BINDINGS_H
#define HEDDLE_ANALYSIS_BINDINGS_H

#include "analysis/nest.h"
#include "bridge/declarations.h"

typedef LIST(BridgeBinding) BindingList;

typedef struct {
    Arena *arena;
    const Extract *extract;
    BindingList all; /* of the host, in the order of its blocks */
    Map in_block;    /* block -> BindingList */
} Bindings;

Bindings *bindings_around(Arena *arena, const Extract *extract);

/* The bindings of the same piece of a variable that may be the latest when `block` ends. A way from the function's
 * entry without one, or from `stop` if that is not NULL, gives a binding whose block is NULL. */
BindingList latest_bindings(const Bindings *bindings, BridgeBinding piece, LLVMBasicBlockRef block,
                            LLVMBasicBlockRef stop);

/* A variable in scope, other than the loop's counter, that holds a value of the host whenever the loop begins, or is
 * stored there. Its `variable` is NULL if there is none. */
BridgeBinding holder_of(const Bindings *bindings, LLVMValueRef value);

/* The variable that a phi of the host loop's header carries. */
BridgeBinding carried_by_phi(const Bindings *bindings, LLVMValueRef phi);

/* Whether the test that ends the host's loop compares this phi. */
bool is_counter(const Extract *extract, LLVMValueRef phi);

#endif
