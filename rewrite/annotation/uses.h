/* What statements do with the variables that they name. */
#ifndef HEDDLE_REWRITE_ANNOTATION_USES_H
#define HEDDLE_REWRITE_ANNOTATION_USES_H

#include "rewrite/annotation/tree.h"
#include "rewrite/syntax/types.h"

/* What escapes has its address taken, or is a pointer that is handed on. */
typedef enum { USE_NONE, USE_READ, USE_WRITE, USE_UPDATE, USE_ESCAPE } UseKind;

/* A variable's name with the subscripts, members and dereferences that follow it. */
typedef struct {
    Node *name, *whole;
    UseKind kind;
    Nodes subscripts; /* those that follow the name directly */
    bool is_indirect; /* it goes through a pointer */
} Use;

typedef LIST(Use) Uses;

Use use_of(Arena *arena, Node *name);

/* The uses within `node` of variables that are declared outside it. */
Uses outer_uses(Arena *arena, Node *node);

bool may_write(Use use);

/* Whether the use may change the variable itself, rather than what it points to. */
bool may_change_variable(Use use);

/* Whether any within `node` may, or with NULL any at all. */
bool may_change(Arena *arena, Node *node, const Entity *variable);
bool names(const Node *node, const Entity *entity);

CXType type_of(const Node *node);
CXType type_of_variable(const Entity *variable);

/* Array parameters are pointers. */
bool is_pointer_variable(const Entity *variable);
bool is_array_variable(const Entity *variable);
bool is_variable(const Entity *entity);

bool is_constant(const Node *node, int64_t *value);
enum CXBinaryOperatorKind binary_operator(const Node *node);
enum CXUnaryOperatorKind unary_operator(const Node *node);

/* The definition of a function, if there is just one. */
Node *definition_of(const Entity *function);

/* Whether `list`, which has a blank before and after each word, has the entity's name. */
bool is_named_in(Arena *arena, const char *list, const Entity *entity);

bool is_pure_function(Arena *arena, const Entity *function); /* of the library */
bool is_called_directly(const Node *name);
bool has_unknown_callers(const Tree *tree, const Entity *function);

/* Whether code that the tree lacks may name it. */
bool is_visible_elsewhere(const Tree *tree, const Entity *entity);
bool has_static_storage(const Entity *variable);

/* These count from 0, and give NULL beyond the last. */
Node *parameter_at(const Node *function, int index);
Node *argument_at(const Node *call, int index);
int index_of_parameter(const Node *parameter);

/* What a declaration's directives go around. */
Node *declaring_statement(Node *declaration);

bool is_assignment(const Node *node); /* also `+=`, `++` and their like */
bool holds_loops(Arena *arena, Node *statement);

/* Whether it calls a function that is not the library's, and may have side effects. */
bool calls_own_code(Arena *arena, Node *statement);

/* Whether an expression has no side effects. */
bool is_pure(Arena *arena, Node *node);

/* Whether a statement may be left or entered other than at its ends: by `return`, `goto`, a label, or a `break`,
 * `continue` or `case` of a statement around it. */
bool has_jumps(Arena *arena, Node *statement);

/* Whether a `break` or a `continue`, as `kind` says, belongs to the loop. */
bool has_jump_to(Arena *arena, Node *loop, enum CXCursorKind kind);

/* Whether `node` is a statement of a block, or a branch or the body of another statement. */
bool is_statement(const Node *node);
Node *statement_around(Node *node);

#endif
