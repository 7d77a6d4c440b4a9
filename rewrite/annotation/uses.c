#include "rewrite/annotation/uses.h"

#include <string.h>

enum { DEEPEST_PURE_CALL = 4 };

static const char pure_functions[] = " abs labs llabs fabs fmin fmax min max sqrt cbrt exp exp2 log log2 log10 pow sin "
                                     "cos tan atan atan2 tanh floor ceil "
                                     "round fmod hypot fabsf sqrtf expf logf powf sinf cosf strlen size length data ";

CXType type_of(const Node *node)
{
    return clang_getCanonicalType(clang_getCursorType(node->cursor));
}

CXType type_of_variable(const Entity *variable)
{
    return clang_getCanonicalType(clang_getCursorType(variable->cursor));
}

bool is_variable(const Entity *entity)
{
    return entity && (entity->cursor.kind == CXCursor_VarDecl || entity->cursor.kind == CXCursor_ParmDecl);
}

bool is_array_variable(const Entity *variable)
{
    return variable->cursor.kind == CXCursor_VarDecl && is_array_type(type_of_variable(variable));
}

bool is_pointer_variable(const Entity *variable)
{
    CXType type = type_of_variable(variable);
    return type.kind == CXType_Pointer || (variable->cursor.kind == CXCursor_ParmDecl && is_array_type(type));
}

enum CXBinaryOperatorKind binary_operator(const Node *node)
{
    bool is_binary = node->kind == CXCursor_BinaryOperator || node->kind == CXCursor_CompoundAssignOperator;
    return is_binary && node->children.count == 2 ? clang_getCursorBinaryOperatorKind(node->cursor)
                                                  : CXBinaryOperator_Invalid;
}

enum CXUnaryOperatorKind unary_operator(const Node *node)
{
    return node->kind == CXCursor_UnaryOperator ? clang_getCursorUnaryOperatorKind(node->cursor)
                                                : CXUnaryOperator_Invalid;
}

bool is_constant(const Node *node, int64_t *value)
{
    return folds_to_integer(node->cursor, value);
}

static bool steps(const Node *node)
{
    return unary_operator(node) >= CXUnaryOperator_PostInc && unary_operator(node) <= CXUnaryOperator_PreDec;
}

bool is_assignment(const Node *node)
{
    return binary_operator(node) == CXBinaryOperator_Assign || node->kind == CXCursor_CompoundAssignOperator ||
           steps(node);
}

static bool is_address(const Node *node)
{
    return type_of(node).kind == CXType_Pointer || is_array_type(type_of(node));
}

static UseKind kind_of_use(const Node *whole)
{
    const Node *user = whole->parent;
    for (const Node *outer = user; outer && clang_isExpression(outer->kind); outer = outer->parent)
        if (outer->kind == CXCursor_UnaryExpr)
            return USE_NONE;
    if (is_assignment(user) && user->children.items[0] == whole)
        return binary_operator(user) == CXBinaryOperator_Assign ? USE_WRITE : USE_UPDATE;
    bool is_compared = (binary_operator(user) >= CXBinaryOperator_LT && binary_operator(user) <= CXBinaryOperator_NE) ||
                       unary_operator(user) == CXUnaryOperator_LNot;
    return whole->is_converted && (!is_address(whole) || is_compared) ? USE_READ : USE_ESCAPE;
}

Use use_of(Arena *arena, Node *name)
{
    Use use = {name, name};
    for (bool is_direct = true;; use.whole = use.whole->parent) {
        const Node *outer = use.whole->parent;
        bool is_subscripted = outer->kind == CXCursor_ArraySubscriptExpr && is_address(use.whole);
        if (!is_subscripted && outer->kind != CXCursor_MemberRefExpr && unary_operator(outer) != CXUnaryOperator_Deref)
            break;
        use.is_indirect |=
            use.whole == name ? is_pointer_variable(name->entity) : type_of(use.whole).kind == CXType_Pointer;
        is_direct &= is_subscripted;
        if (is_direct)
            PUSH(arena, use.subscripts, outer->children.items[outer->children.items[0] == use.whole]);
    }
    use.kind = kind_of_use(use.whole);
    return use;
}

Uses outer_uses(Arena *arena, Node *node)
{
    Uses uses = {0};
    Nodes all = nodes_in(arena, node);
    EACH (own, all)
        if (own->kind == CXCursor_DeclRefExpr && is_variable(own->entity) &&
            !(own->entity->declarations.count && is_inside(own->entity->declarations.items[0], node)))
            PUSH(arena, uses, use_of(arena, own));
    return uses;
}

static bool reaches_constant(const Node *node)
{
    CXType type = type_of(node);
    return clang_isConstQualifiedType(type.kind == CXType_Pointer ? clang_getPointeeType(type) : type);
}

/* The variable or parameter that is given the value, or NULL. */
static const Entity *receiver_of(const Node *value)
{
    const Node *user = value->parent;
    if (user->kind == CXCursor_VarDecl)
        return user->entity;
    if (binary_operator(user) == CXBinaryOperator_Assign)
        return user->children.items[0]->kind == CXCursor_DeclRefExpr ? user->children.items[0]->entity : NULL;
    const Node *callee = user->kind == CXCursor_CallExpr && user->entity ? definition_of(user->entity) : NULL;
    for (int i = 0; callee && parameter_at(callee, i); i++)
        if (argument_at(user, i) == value)
            return parameter_at(callee, i)->entity;
    return NULL;
}

/* Follows the address of a constant through expressions, variables and calls, since a cast may take `const` away. */
static bool may_lose_const(Arena *arena, Map *seen, const Node *value)
{
    while (clang_isExpression(value->parent->kind) && value->parent->kind != CXCursor_CallExpr &&
           !is_assignment(value->parent) && is_address(value->parent)) {
        value = value->parent;
        if (!reaches_constant(value))
            return true;
    }
    const Entity *receiver = receiver_of(value);
    if (!is_variable(receiver) || !is_pointer_variable(receiver) || !map_mark(arena, seen, receiver))
        return false;
    EACH (name, receiver->uses) {
        Use use = use_of(arena, name);
        if (use.kind == USE_ESCAPE ? !reaches_constant(use.whole) || may_lose_const(arena, seen, use.whole)
                                   : use.kind >= USE_WRITE && use.is_indirect)
            return true;
    }
    return false;
}

bool may_write(Use use)
{
    if (use.kind != USE_ESCAPE)
        return use.kind >= USE_WRITE;
    SCOPED_ARENA *arena = arena_new();
    return !reaches_constant(use.whole) || may_lose_const(arena, &(Map){0}, use.whole);
}

bool may_change_variable(Use use)
{
    bool hands_on_value =
        use.kind == USE_ESCAPE && use.whole->is_converted &&
        (use.whole == use.name ? is_pointer_variable(use.name->entity) : type_of(use.whole).kind == CXType_Pointer);
    return use.kind >= USE_WRITE && !use.is_indirect && !hands_on_value;
}

bool may_change(Arena *arena, Node *node, const Entity *variable)
{
    EACH (name, variable->uses)
        if ((!node || is_inside(name, node)) && may_change_variable(use_of(arena, name)))
            return true;
    return false;
}

bool names(const Node *node, const Entity *entity)
{
    EACH (name, entity->uses)
        if (is_inside(name, node))
            return true;
    return false;
}

Node *definition_of(const Entity *function)
{
    Node *found = NULL;
    EACH (declaration, function->declarations)
        if (clang_isCursorDefinition(declaration->cursor)) {
            if (found)
                return NULL;
            found = declaration;
        }
    return found;
}

static bool has_no_effects(Arena *arena, Node *node, int depth)
{
    Nodes all = nodes_in(arena, node);
    EACH (own, all) {
        const Node *target = is_assignment(own) ? own->children.items[0] : NULL;
        if (target && !(depth && target->kind == CXCursor_DeclRefExpr && target->entity &&
                        type_of_variable(target->entity).kind != CXType_LValueReference &&
                        !clang_Cursor_hasVarDeclGlobalStorage(target->entity->cursor)))
            return false;
        if (own->kind != CXCursor_CallExpr)
            continue;
        Node *callee = own->entity && !is_variable(own->entity) ? definition_of(own->entity) : NULL;
        if (callee ? depth == DEEPEST_PURE_CALL || !has_no_effects(arena, callee, depth + 1)
                   : !own->entity || is_variable(own->entity) || !is_pure_function(arena, own->entity))
            return false;
    }
    return true;
}

bool is_named_in(Arena *arena, const char *list, const Entity *entity)
{
    return strstr(list, arena_format(arena, " %s ", entity->name)) != NULL;
}

bool is_pure_function(Arena *arena, const Entity *function)
{
    return is_named_in(arena, pure_functions, function);
}

bool is_called_directly(const Node *name)
{
    return name->parent->kind == CXCursor_CallExpr && name->parent->entity == name->entity;
}

bool has_unknown_callers(const Tree *tree, const Entity *function)
{
    bool is_pointed_to = false;
    EACH (name, function->uses)
        is_pointed_to |= !is_called_directly(name);
    return is_pointed_to || is_visible_elsewhere(tree, function);
}

bool is_visible_elsewhere(const Tree *tree, const Entity *entity)
{
    return !tree->is_whole && clang_getCursorLinkage(entity->cursor) == CXLinkage_External;
}

bool has_static_storage(const Entity *variable)
{
    return clang_Cursor_hasVarDeclGlobalStorage(variable->cursor) == 1;
}

Node *parameter_at(const Node *function, int index)
{
    EACH (child, function->children)
        if (child->kind == CXCursor_ParmDecl && !index--)
            return child;
    return NULL;
}

int index_of_parameter(const Node *parameter)
{
    int index = 0;
    while (parameter_at(parameter->parent, index) != parameter)
        index++;
    return index;
}

Node *argument_at(const Node *call, int index)
{
    return index + 1 < call->children.count ? call->children.items[index + 1] : NULL;
}

Node *declaring_statement(Node *declaration)
{
    return declaration->parent->kind == CXCursor_DeclStmt ? declaration->parent : declaration;
}

bool holds_loops(Arena *arena, Node *statement)
{
    Nodes all = nodes_in(arena, statement);
    EACH (node, all)
        if (is_loop(node))
            return true;
    return false;
}

bool calls_own_code(Arena *arena, Node *statement)
{
    Nodes all = nodes_in(arena, statement);
    EACH (node, all)
        if (node->kind == CXCursor_CallExpr && (!node->entity || node->entity->declarations.count) &&
            !is_pure(arena, node))
            return true;
    return false;
}

bool is_pure(Arena *arena, Node *node)
{
    return has_no_effects(arena, node, 0);
}

/* The loop or `switch` that a `break`, a `continue` or a `case` belongs to. */
static const Node *target_of(const Node *jump)
{
    const Node *outer = jump->parent;
    bool may_be_loop = jump->kind == CXCursor_BreakStmt || jump->kind == CXCursor_ContinueStmt;
    while (outer &&
           !(is_loop(outer) ? may_be_loop : outer->kind == CXCursor_SwitchStmt && jump->kind != CXCursor_ContinueStmt))
        outer = outer->parent;
    return outer;
}

bool has_jumps(Arena *arena, Node *statement)
{
    Nodes all = nodes_in(arena, statement);
    EACH (node, all) {
        enum CXCursorKind kind = node->kind;
        bool is_tied = kind == CXCursor_BreakStmt || kind == CXCursor_ContinueStmt || kind == CXCursor_CaseStmt ||
                       kind == CXCursor_DefaultStmt;
        if (kind == CXCursor_ReturnStmt || kind == CXCursor_GotoStmt || kind == CXCursor_IndirectGotoStmt ||
            kind == CXCursor_LabelStmt || kind == CXCursor_CXXThrowExpr ||
            (is_tied && !is_inside(target_of(node), statement)))
            return true;
    }
    return false;
}

bool has_jump_to(Arena *arena, Node *loop, enum CXCursorKind kind)
{
    Nodes all = nodes_in(arena, loop);
    EACH (node, all)
        if (node->kind == kind && target_of(node) == loop)
            return true;
    return false;
}

bool is_statement(const Node *node)
{
    const Node *outer = node->parent;
    if (!outer || !clang_isStatement(outer->kind) || outer->kind == CXCursor_DeclStmt ||
        outer->kind == CXCursor_ReturnStmt || outer->kind == CXCursor_GCCAsmStmt)
        return false;
    if (outer->kind == CXCursor_IfStmt || outer->kind == CXCursor_DoStmt)
        return (node == outer->children.items[0]) == (outer->kind == CXCursor_DoStmt);
    return outer->kind == CXCursor_CompoundStmt || node == LAST(outer->children);
}

Node *statement_around(Node *node)
{
    while (node && !is_statement(node))
        node = node->parent;
    return node;
}
