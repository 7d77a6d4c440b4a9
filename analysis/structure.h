/* The blocks and loops of a nest, their order, and the branches that choose between values. */
#ifndef HEDDLE_ANALYSIS_STRUCTURE_H
#define HEDDLE_ANALYSIS_STRUCTURE_H

#include "analysis/nest.h"

enum { DEEPEST_NEST = 16 };

/* Finds the nest's blocks, loops and exits. Returns false, with a blocker, if they have no form that can be read. */
bool find_structure(Nest *nest);

/* Whether every pass through `first` goes on to `later`. */
bool always_reaches(const Block *first, const Block *later);

/* The rank of an instruction in the order of one pass. */
int position_in_pass(const Nest *nest, LLVMValueRef instruction);

/* Whether control gets to `block` through the edge from `branch` to its successor for `side`, and only so. */
bool is_behind_edge(const Nest *nest, LLVMValueRef branch, bool side, LLVMBasicBlockRef block);

/* Whether a phi's incoming edge number `index` is, or lies behind, that edge of `branch`. */
bool arrives_by_edge(const Nest *nest, LLVMValueRef phi, unsigned index, LLVMValueRef branch, bool side);

typedef struct {
    LLVMValueRef condition;
    LLVMValueRef values[2]; /* when it is false, and when it is true */
} Choice;

/* Whether `value` is a select, or a phi that does the work of one. */
bool is_choice(const Nest *nest, LLVMValueRef value, Choice *choice);

/* The loop that `value` is a header phi of, or NULL. */
Loop *loop_carrying(const Nest *nest, LLVMValueRef value);
LLVMValueRef initial_value(const Loop *loop, LLVMValueRef phi);
LLVMValueRef next_value(const Loop *loop, LLVMValueRef phi);

/* Follows phis that have one incoming value. */
LLVMValueRef without_exit_phis(LLVMValueRef value);

/* The only child of `loop`, if all else that `loop` does is free of effects and runs unconditionally; or NULL. */
Loop *perfectly_nested(const Nest *nest, const Loop *loop);

#endif
