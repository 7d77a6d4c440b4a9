/* Which products the compiler fuses with a sum, and so rounds only once. */
#include "rewrite/loops/phrases.h"
#include "toolchain/system/arguments.h"

#include <string.h>

static bool fuses_products(const Tree *tree)
{
    const char *setting = find_word(&tree->source->flags, "-ffp-contract=");
    return !(setting && strcmp(setting, "-ffp-contract=off") == 0) &&
           (is_macro(tree, "__FMA__") || is_macro(tree, "__FMA4__") || !is_macro(tree, "__x86_64__"));
}

static const Syntax *without_signs(const Syntax *value)
{
    for (value = bare(value); unary_kind(value) || value->kind == CXCursor_CStyleCastExpr;)
        value = bare(child_of(value, -1));
    return value;
}

static const Syntax *operation_on(const Syntax *place)
{
    for (place = wrapped(place); unary_kind(place->parent) || place->parent->kind == CXCursor_CStyleCastExpr;)
        place = wrapped(place->parent);
    return place->parent;
}

static bool is_floating_sum(const Syntax *node)
{
    enum CXBinaryOperatorKind kind = binary_kind(node);
    return (kind == CXBinaryOperator_Add || kind == CXBinaryOperator_Sub || kind == CXBinaryOperator_AddAssign ||
            kind == CXBinaryOperator_SubAssign) &&
           (is_floating_type(child_of(node, 0)->type) || is_floating_type(child_of(node, 1)->type));
}

bool might_contract(const RewriteJob *job, const Syntax *value, const Syntax *place)
{
    if (!fuses_products(job->tree))
        return false;
    if (binary_kind(without_signs(value)) == CXBinaryOperator_Mul && is_floating_type(without_signs(value)->type) &&
        is_floating_sum(operation_on(place)))
        return true;
    /* A product of constants is rounded by the compiler, and so no longer fused. */
    EACH_NODE (node, value)
        if (variable_named_by(node) && !clang_isConstQualifiedType(node->type))
            return false;
    for (; clang_isExpression(place->kind) && place->kind != CXCursor_ArraySubscriptExpr; place = place->parent)
        if (binary_kind(place) == CXBinaryOperator_Mul && is_floating_type(place->type) &&
            is_floating_sum(operation_on(place)))
            return true;
    return false;
}
