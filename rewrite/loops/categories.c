/* Where it matters whether an expression is a variable, a mere value or a literal zero. */
#include "rewrite/loops/phrases.h"

static bool is_branch(const Syntax *operand)
{
    return operand->parent->kind == CXCursor_ConditionalOperator && operand->place;
}

/* In C, a constant zero that is cast to `void *` takes the type of the other branch. */
static bool is_in_pointer_branch(const Syntax *place)
{
    for (; is_integer_type(place->type) && clang_isExpression(place->parent->kind); place = place->parent)
        if (place->parent->kind == CXCursor_CStyleCastExpr && is_pointer(place->parent))
            return is_branch(wrapped(place->parent));
    return false;
}

static bool has_parameter(CXCursor function, bool (*is_wanted)(CXType))
{
    CXType type = clang_getCanonicalType(clang_getCursorType(function));
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        if (is_wanted(clang_getArgType(type, i)))
            return true;
    return false;
}

static bool binds_values(CXType type)
{
    return type.kind == CXType_RValueReference;
}

static bool may_bind_scalars(CXType type)
{
    return is_reference(type) && clang_getPointeeType(type).kind != CXType_Record;
}

static bool accepts_zero(CXType type)
{
    return type.kind == CXType_Pointer || type.kind == CXType_MemberPointer || type.kind == CXType_NullPtr;
}

/* Whether the call might go to another overload, or to another instance of a template. */
static bool might_choose_otherwise(const Tree *tree, const Syntax *call, const Syntax *argument)
{
    CXCursor callee = clang_getCursorReferenced(call->cursor);
    Entities overloads = overloads_of(tree, callee);
    EACH (other, overloads)
        if (has_parameter(other->cursor, is_scalar_type(argument->type) ? may_bind_scalars : is_reference) ||
            (is_integer_type(argument->type) && has_parameter(other->cursor, accepts_zero)))
            return true;
    return has_parameter(callee, binds_values);
}

static bool has_decltype(const Tree *tree, const Syntax *declaration, const Syntax *end)
{
    Strings words = expanded_words(tree, (Span){declaration->begin, end->begin});
    return strings_contain(&words, "decltype");
}

bool category_matters(const Tree *tree, const Syntax *place)
{
    if (!tree->is_cpp)
        return is_in_pointer_branch(place);
    if (!is_scalar_type(place->type) && place->kind != CXCursor_CallExpr)
        return false;
    const Syntax *operand = wrapped(place);
    while (is_branch(operand) || (binary_kind(operand->parent) == CXBinaryOperator_Comma && operand->place))
        operand = wrapped(operand->parent);
    const Syntax *user = operand->parent, *function = enclosing_function(user);
    switch (user->kind) {
    case CXCursor_CallExpr:
        return might_choose_otherwise(tree, user, place);
    case CXCursor_VarDecl:
        return binds_values(user->type) || has_decltype(tree, user, operand);
    case CXCursor_ReturnStmt:
        return has_decltype(tree, function, child_of(function, -1));
    default:
        return false;
    }
}
