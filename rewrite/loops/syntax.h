/* Questions about the shape of a tree. */
#ifndef HEDDLE_REWRITE_LOOPS_SYNTAX_H
#define HEDDLE_REWRITE_LOOPS_SYNTAX_H

#include "rewrite/loops/tree.h"
#include "rewrite/syntax/types.h"

/* NULL where there is none. A negative index counts from the end. */
Syntax *child_of(const Syntax *node, int index);
Syntax *sibling_of(const Syntax *statement, int distance);

bool is_within(const Syntax *node, const Syntax *ancestor);

/* The function, method or lambda that is or holds the node. */
Syntax *enclosing_function(const Syntax *node);

/* The innermost statement that is or holds the node. The parts of a loop's head belong to the loop. */
Syntax *enclosing_statement(const Syntax *node);

/* The statements of a block, or else just the one. */
Nodes statements_of(Arena *arena, Syntax *body);

/* The expression without parentheses and implicit conversions, and with all of those around it. */
Syntax *bare(const Syntax *expression);
Syntax *wrapped(const Syntax *expression);

bool is_implicit_cast(const Syntax *node);

enum CXBinaryOperatorKind binary_kind(const Syntax *node);
enum CXUnaryOperatorKind unary_kind(const Syntax *node);

/* 1 for `++`, -1 for `--`, or else 0. */
int increment_of(const Syntax *node);

/* Whether the node names a variable, an element, a member or what a pointer points to. */
bool is_place(const Syntax *node);

/* What an assignment, compound assignment, `++` or `--` changes, or NULL. */
Syntax *assigned_place(const Syntax *node);

/* The variable that the expression just names, or NULL. */
Entity *variable_named_by(const Syntax *expression);

Syntax *initializer_of(const Syntax *declaration);

/* The variable that `x = value`, or a declaration of `x` alone with a value, sets; or NULL. */
Entity *variable_set_by(const Syntax *statement, Syntax **value);

bool is_variable_entity(const Entity *entity);
bool is_parameter(const Entity *entity);
CXType declared_type(const Entity *entity);

/* Whether the node selects a member of something that is written before it, so that no scope can hide its name. */
bool is_selected_member(const Syntax *node);

bool mentions(const Syntax *node, const Entity *entity);

/* The function that a call names, or NULL; and the call's arguments. */
Entity *callee_of(const Syntax *call);
Nodes arguments_of(Arena *arena, const Syntax *call);

/* The other functions of that name which the program declares or uses, in any scope. They may repeat. */
Entities overloads_of(const Tree *tree, CXCursor function);

/* The block of a function's definition, or NULL. */
Syntax *body_of_function(const Entity *function);
Nodes parameters_of(Arena *arena, const Syntax *function);

bool is_loop_statement(const Syntax *node);

/* Parts that a loop lacks are NULL. `is_known` is false if a macro hides which they are. */
typedef struct {
    Syntax *start, *condition, *step, *body;
    Span head; /* between the parentheses of a `for` or `while` */
    bool is_known;
} LoopParts;

LoopParts parts_of_loop(const Tree *tree, const Syntax *loop);

/* The loop or `switch` that a `break`, `continue` or `case` belongs to. */
Syntax *target_of_jump(const Syntax *jump);

/* The first label, or the first jump into or out of the statement; or NULL. */
Syntax *first_jump(const Syntax *statement);

/* The first place that a jump from outside the statement may lead to, or NULL. */
Syntax *first_entrance(const Syntax *statement);

/* Whether the expression runs exactly once whenever `statement` runs to its end. */
bool always_runs(const Syntax *expression, const Syntax *statement);

typedef enum { USED_FOR_READING, USED_FOR_WRITING, USED_FOR_UPDATE, USED_FOR_SIZE, USED_BY_ADDRESS } Usage;

Usage usage_of(const Syntax *place);

/* The element or member of `place` that the expression around it selects, or else `place`. */
Syntax *widest_place(const Syntax *place);

bool integer_constant(const Syntax *expression, int64_t *value);

/* Whether both compute the same from the same variables. */
bool are_same_expression(const Syntax *first, const Syntax *second);

/* Whether the token at `offset` belongs to `#pragma heddle rewrite` or `#pragma spf transform`. */
bool is_rewrite_mark(const Text *text, int offset);

/* libclang shows a parameter that is declared as an array, and what is computed from it, with that type. */
bool is_true_array(const Syntax *expression);
bool is_pointer(const Syntax *expression);

#endif
