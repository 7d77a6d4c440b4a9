/* The shape of expressions. */
#include "rewrite/loops/syntax.h"

bool is_implicit_cast(const Syntax *node)
{
    return node->kind == CXCursor_UnexposedExpr && node->children.count == 1 &&
           clang_equalRanges(clang_getCursorExtent(node->cursor), clang_getCursorExtent(child_of(node, 0)->cursor));
}

static bool is_wrapper(const Syntax *node)
{
    return node && ((node->kind == CXCursor_ParenExpr && node->children.count == 1) || is_implicit_cast(node));
}

Syntax *bare(const Syntax *expression)
{
    while (is_wrapper(expression))
        expression = child_of(expression, 0);
    return (Syntax *)expression;
}

Syntax *wrapped(const Syntax *expression)
{
    while (is_wrapper(expression->parent))
        expression = expression->parent;
    return (Syntax *)expression;
}

enum CXBinaryOperatorKind binary_kind(const Syntax *node)
{
    bool is_binary = node && node->children.count == 2 &&
                     (node->kind == CXCursor_BinaryOperator || node->kind == CXCursor_CompoundAssignOperator);
    return is_binary ? clang_getCursorBinaryOperatorKind(node->cursor) : CXBinaryOperator_Invalid;
}

enum CXUnaryOperatorKind unary_kind(const Syntax *node)
{
    bool is_unary = node && node->children.count == 1 && node->kind == CXCursor_UnaryOperator;
    return is_unary ? clang_getCursorUnaryOperatorKind(node->cursor) : CXUnaryOperator_Invalid;
}

int increment_of(const Syntax *node)
{
    enum CXUnaryOperatorKind kind = unary_kind(node);
    return (kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PreInc) -
           (kind == CXUnaryOperator_PostDec || kind == CXUnaryOperator_PreDec);
}

bool is_place(const Syntax *node)
{
    return (node->kind == CXCursor_DeclRefExpr && is_variable_entity(node->entity)) ||
           node->kind == CXCursor_ArraySubscriptExpr || node->kind == CXCursor_MemberRefExpr ||
           unary_kind(node) == CXUnaryOperator_Deref;
}

Syntax *assigned_place(const Syntax *node)
{
    bool assigns = increment_of(node) || binary_kind(node) == CXBinaryOperator_Assign ||
                   (node && node->kind == CXCursor_CompoundAssignOperator);
    return assigns ? bare(child_of(node, 0)) : NULL;
}

Entity *variable_named_by(const Syntax *expression)
{
    const Syntax *name = bare(expression);
    return name && name->kind == CXCursor_DeclRefExpr && is_variable_entity(name->entity) ? name->entity : NULL;
}

bool always_runs(const Syntax *expression, const Syntax *statement)
{
    for (const Syntax *node = expression; node != statement; node = node->parent) {
        const Syntax *parent = node->parent;
        enum CXBinaryOperatorKind kind = binary_kind(parent);
        bool chooses = kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr ||
                       parent->kind == CXCursor_ConditionalOperator || parent->kind == CXCursor_IfStmt ||
                       parent->kind == CXCursor_SwitchStmt;
        bool runs_all = kind || unary_kind(parent) || is_wrapper(parent) || parent->kind == CXCursor_CallExpr ||
                        parent->kind == CXCursor_ArraySubscriptExpr || parent->kind == CXCursor_MemberRefExpr ||
                        parent->kind == CXCursor_DeclStmt || parent->kind == CXCursor_ReturnStmt ||
                        (parent->kind == CXCursor_CStyleCastExpr && node == child_of(parent, -1)) ||
                        (node == initializer_of(parent) && parent->entity->is_automatic);
        if (chooses ? node->place != 0 : !runs_all)
            return false;
    }
    return true;
}

Usage usage_of(const Syntax *place)
{
    while (place->parent->kind == CXCursor_ParenExpr)
        place = place->parent;
    const Syntax *user = place->parent;
    if (user->kind == CXCursor_UnaryExpr)
        return USED_FOR_SIZE;
    if (assigned_place(user) && !place->place)
        return binary_kind(user) == CXBinaryOperator_Assign ? USED_FOR_WRITING : USED_FOR_UPDATE;
    /* A conversion that keeps `const` binds a reference. */
    bool is_loaded = is_implicit_cast(user) && !is_true_array(place) &&
                     (is_array_type(user->type) || !clang_isConstQualifiedType(user->type));
    return is_loaded ? USED_FOR_READING : USED_BY_ADDRESS;
}

Syntax *widest_place(const Syntax *place)
{
    for (;;) {
        const Syntax *operand = wrapped(place), *user = operand->parent;
        bool selects = is_true_array(place)
                           ? (user->kind == CXCursor_ArraySubscriptExpr && !operand->place) ||
                                 unary_kind(user) == CXUnaryOperator_Deref
                           : user->kind == CXCursor_MemberRefExpr && place->type.kind == CXType_Record &&
                                 user->entity && clang_getCursorKind(user->entity->cursor) == CXCursor_FieldDecl;
        if (!selects)
            return (Syntax *)place;
        place = user;
    }
}

bool integer_constant(const Syntax *expression, int64_t *value)
{
    if (!expression || !is_integer_type(expression->type))
        return false;
    /* Clang would fold past side effects. */
    EACH_NODE (node, expression)
        if (assigned_place(node) || node->kind == CXCursor_CallExpr || node->kind == CXCursor_StmtExpr ||
            clang_isVolatileQualifiedType(node->type))
            return false;
    return folds_to_integer(expression->cursor, value);
}

bool are_same_expression(const Syntax *first, const Syntax *second)
{
    first = bare(first);
    second = bare(second);
    int64_t one, other;
    if (first == second)
        return true;
    if (!first || !second || first->kind != second->kind || first->entity != second->entity ||
        !clang_equalTypes(first->type, second->type))
        return false;
    if (first->kind == CXCursor_IntegerLiteral || first->kind == CXCursor_UnaryExpr)
        return integer_constant(first, &one) && integer_constant(second, &other) && one == other;
    bool is_comparable = first->entity || binary_kind(first) || unary_kind(first) ||
                         first->kind == CXCursor_ArraySubscriptExpr || first->kind == CXCursor_CStyleCastExpr ||
                         first->kind == CXCursor_ConditionalOperator || first->kind == CXCursor_CallExpr;
    if (!is_comparable || first->children.count != second->children.count ||
        binary_kind(first) != binary_kind(second) || unary_kind(first) != unary_kind(second))
        return false;
    EACH (part, first->children)
        if (!are_same_expression(part, child_of(second, part->place)))
            return false;
    return true;
}

bool is_true_array(const Syntax *expression)
{
    const Syntax *place = bare(expression);
    return is_array_type(place->type) &&
           (place->entity
                ? !is_parameter(place->entity)
                : place->kind == CXCursor_ArraySubscriptExpr || place->kind == CXCursor_StringLiteral ||
                      place->kind == CXCursor_CompoundLiteralExpr || unary_kind(place) == CXUnaryOperator_Deref);
}

bool is_pointer(const Syntax *expression)
{
    CXType type = bare(expression)->type;
    return type.kind == CXType_Pointer || (is_array_type(type) && !is_true_array(expression));
}
