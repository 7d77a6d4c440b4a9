/* Whether two accesses can be to the same memory at all. A rewrite leaves no run-time test behind, so this must be
 * proved. */
#include "rewrite/loops/effects.h"
#include "rewrite/loops/layout.h"
#include "toolchain/system/arguments.h"

#include <string.h>

enum { MOST_CALLERS_FOLLOWED = 4 };

/* A variable itself, or what it points to. */
typedef struct {
    const Entity *variable;
    bool is_pointee;
} Origin;

static const Syntax *without_casts(const Syntax *expression)
{
    while (expression &&
           (bare(expression)->kind == CXCursor_CStyleCastExpr || bare(expression)->kind == CXCursor_CXXStaticCastExpr))
        expression = child_of(bare(expression), -1);
    return bare(expression);
}

const Syntax *allocation_of(const Entity *pointer)
{
    if (!pointer->is_automatic || pointer->escapes || is_parameter(pointer) ||
        declared_type(pointer).kind != CXType_Pointer)
        return NULL;
    const Syntax *value = initializer_of(pointer->declaration);
    EACH (use, pointer->uses) {
        Usage usage = usage_of(use);
        if (usage == USED_FOR_UPDATE || (usage == USED_FOR_WRITING && value))
            return NULL;
        value = usage == USED_FOR_WRITING ? child_of(wrapped(use)->parent, 1) : value;
    }
    value = without_casts(value);
    return calls_library(value, "malloc") || calls_library(value, "calloc") ? value : NULL;
}

static Origin origin_of_pointer(const Syntax *pointer)
{
    pointer = without_casts(pointer);
    enum CXBinaryOperatorKind kind = binary_kind(pointer);
    if ((kind == CXBinaryOperator_Add || kind == CXBinaryOperator_Sub) && is_integer_type(child_of(pointer, 1)->type))
        return origin_of_pointer(child_of(pointer, 0));
    bool is_address = unary_kind(pointer) == CXUnaryOperator_AddrOf;
    const Entity *variable = variable_named_by(is_address ? child_of(pointer, 0) : pointer);
    if (!variable || is_reference(declared_type(variable)))
        return (Origin){0};
    return (Origin){variable, !is_address && !is_true_array(pointer)};
}

static bool is_steady_parameter(Origin origin)
{
    return origin.is_pointee && is_parameter(origin.variable) && !origin.variable->is_assigned &&
           !origin.variable->escapes;
}

static bool is_restricted(const Tree *tree, const Entity *parameter)
{
    const Syntax *declaration = parameter->declaration;
    if (!is_array_type(declaration->type) || declaration->name_at < 0)
        return clang_isRestrictQualifiedType(declaration->type);
    Token bracket = token_after(tree->text, declaration->name_at + 1), word = token_after(tree->text, bracket.end);
    return token_is(tree->text, bracket, "[") &&
           (token_is(tree->text, word, "restrict") || token_is(tree->text, word, "__restrict"));
}

static bool assumes_no_overlap(const Tree *tree)
{
    EACH (flag, tree->source->flags)
        if (starts_with(flag, "-fheddle-assume=") && strstr(flag, "no-overlap"))
            return true;
    return false;
}

static bool are_apart(RewriteJob *job, Origin first, Origin second, int depth);

static Origin origin_in_caller(RewriteJob *job, Origin origin, const Syntax *call)
{
    if (!origin.is_pointee)
        return origin;
    Nodes parameters = parameters_of(job->arena, origin.variable->declaration->parent);
    for (int i = 0; i < parameters.count; i++)
        if (parameters.items[i]->entity == origin.variable && child_of(call, i + 1))
            return origin_of_pointer(child_of(call, i + 1));
    return (Origin){0};
}

/* All calls of a static function are in sight. */
static bool are_apart_in_callers(RewriteJob *job, Origin parameter, Origin other, int depth)
{
    const Entity *function = parameter.variable->declaration->parent->entity;
    if (depth == MOST_CALLERS_FOLLOWED || !function || !job->tree->shows_all_uses || function->has_unseen_uses ||
        !function->uses.count || clang_getCursorLinkage(function->cursor) != CXLinkage_Internal)
        return false;
    EACH (use, function->uses) {
        const Syntax *call = wrapped(use)->parent;
        if (callee_of(call) != function || wrapped(use)->place ||
            !are_apart(job, origin_in_caller(job, parameter, call), origin_in_caller(job, other, call), depth + 1))
            return false;
    }
    return true;
}

static bool is_apart_from(RewriteJob *job, Origin first, Origin second, int depth)
{
    bool is_object = !second.is_pointee || allocation_of(second.variable);
    if (first.is_pointee && allocation_of(first.variable))
        return is_object || is_steady_parameter(second);
    if (!is_steady_parameter(first))
        return false;
    if (!second.is_pointee && second.variable->is_automatic)
        return true;
    if (second.is_pointee && !is_steady_parameter(second))
        return false;
    return is_restricted(job->tree, first.variable) || (second.is_pointee && assumes_no_overlap(job->tree)) ||
           are_apart_in_callers(job, first, second, depth);
}

static bool are_apart(RewriteJob *job, Origin first, Origin second, int depth)
{
    if (!first.variable || !second.variable)
        return false;
    if (first.variable == second.variable)
        return first.is_pointee != second.is_pointee && (is_steady_parameter(first) || is_steady_parameter(second));
    return (!first.is_pointee && !second.is_pointee) || is_apart_from(job, first, second, depth) ||
           is_apart_from(job, second, first, depth);
}

static bool have_different_types(const Tree *tree, CXType first, CXType second)
{
    if (!is_scalar_type(first) || !is_scalar_type(second) || first.kind == CXType_Complex ||
        second.kind == CXType_Complex || clang_Type_getSizeOf(first) == 1 || clang_Type_getSizeOf(second) == 1 ||
        strings_contain(&tree->source->flags, "-fno-strict-aliasing"))
        return false;
    if (is_integer_type(first) && is_integer_type(second))
        return clang_Type_getSizeOf(first) != clang_Type_getSizeOf(second);
    return first.kind != second.kind;
}

static bool select_different_members(const Touch *first, const Touch *second)
{
    for (int i = 0; i < first->path.count && i < second->path.count; i++)
        if (first->path.items[i].member != second->path.items[i].member)
            return first->path.items[i].member && second->path.items[i].member;
    return false;
}

static bool is_out_of_reach(const Entity *variable)
{
    return variable &&
           (!variable->escapes || (clang_isConstQualifiedType(declared_type(variable)) && !variable->is_automatic));
}

static bool is_unknown_call(const Touch *touch)
{
    return !touch->variable && !touch->pointer && !touch->is_outside;
}

bool may_overlap(RewriteJob *job, const Touch *first, const Touch *second)
{
    if (first->is_outside || second->is_outside)
        return first->is_outside && second->is_outside;
    if (first->variable && second->variable)
        return first->variable == second->variable && !select_different_members(first, second);
    /* Unknown code may call back into this file, and reach its static variables by name. */
    const Entity *named = first->variable ? first->variable : second->variable;
    bool may_be_named =
        named && !named->is_automatic && named->is_assigned && (is_unknown_call(first) || is_unknown_call(second));
    if ((is_out_of_reach(named) && !may_be_named) || have_different_types(job->tree, first->type, second->type))
        return false;
    if (first->pointer && second->pointer && are_same_type(first->pointer->type, second->pointer->type) &&
        select_different_members(first, second))
        return false;
    return !are_apart(job, first->pointer ? origin_of_pointer(first->pointer) : (Origin){first->variable},
                      second->pointer ? origin_of_pointer(second->pointer) : (Origin){second->variable}, 0);
}

static const char *name_of_memory(const RewriteJob *job, const Touch *touch)
{
    return touch->variable ? touch->variable->name : touch->pointer ? quoted(job, touch->pointer) : NULL;
}

const char *describe_conflict(RewriteJob *job, const Touch *first, const Touch *second)
{
    const char *one = name_of_memory(job, first), *other = name_of_memory(job, second);
    if (first->is_outside)
        return arena_format(job->arena, "the side effects of `%s` must keep their order", quoted(job, first->node));
    if (!one || !other)
        return arena_format(job->arena, "what `%s` touches is not known", quoted(job, (one ? second : first)->node));
    if (strcmp(one, other) != 0)
        return arena_format(job->arena, "`%s` and `%s` may overlap%s", one, other,
                            is_parameter(variable_named_by(first->pointer)) ? "; if they never do, say `restrict`"
                                                                            : "");
    if (first->variable && is_scalar_type(declared_type(first->variable)))
        return arena_format(job->arena, "`%s` carries a value from one to the other", one);
    return arena_format(job->arena, "`%s` and `%s` may touch the same element in the wrong order",
                        quoted(job, first->node), quoted(job, second->node));
}
