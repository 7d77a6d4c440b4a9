#include "rewrite/loops/inlinable.h"

#include "rewrite/loops/effects.h"
#include "rewrite/loops/layout.h"
#include "rewrite/loops/phrases.h"

void require_inlinable(RewriteJob *job, const Inlining *inlining)
{
    const Syntax *function = inlining->function;
    const char *name = function->entity->name;
    if (function->begin < 0)
        refuse_at(job, inlining->call, "`%s` is defined in another file", name);
    if (function->entity->has_unseen_uses && is_conditional(job->tree->text, function->begin))
        refuse_at(job, function, "another build may have another `%s`", name);
    require_movable_body(job, function);
    if (inlining->parameters.count != inlining->arguments.count || function->type.kind != CXType_FunctionProto)
        if (inlining->parameters.count || inlining->arguments.count)
            refuse_at(job, function, "`%s` has no prototype that lists its parameters", name);
    EACH (parameter, inlining->parameters)
        if (first_write(effects_of(job, parameter)))
            refuse_at(job, parameter, "the type of `%s` has side effects", parameter->entity->name);
    EACH (argument, inlining->arguments)
        if (argument->begin < 0)
            refuse_at(job, inlining->call, "the call leaves an argument of `%s` to its default", name);
    EACH_NODE (node, function) {
        if (node->kind == CXCursor_VarDecl && !node->entity->is_automatic)
            refuse_at(job, node, "each copy of `%s` would have its own `%s`", name, node->entity->name);
        if (node->kind == CXCursor_LabelStmt || node->kind == CXCursor_LambdaExpr)
            refuse_at(job, node, "`%s` has a label or a lambda", name);
        if (job->tree->is_cpp && node->type.kind == CXType_Record && !clang_isPODType(node->type))
            refuse_at(job, node, "objects in `%s` would be made and destroyed at other times", name);
    }
    if (is_reference(clang_getResultType(function->type)) ||
        !clang_equalCursors(clang_getCursorSemanticParent(function->cursor),
                            clang_getCursorSemanticParent(enclosing_function(inlining->call)->cursor)))
        refuse_at(job, function, "`%s` returns a reference, or is in another scope", name);
    require_no_directives(job, function, (Span){function->begin, function->end});
    require_same_meaning(job, function, inlining->call);
    source_of(job, inlining->call);
    EACH (argument, inlining->arguments)
        EACH (other, inlining->arguments)
            if (other != argument && change_to(job, argument, effects_of(job, other)))
                refuse_at(job, other, "the order in which the arguments are computed counts");
}

void require_no_racing_operand(RewriteJob *job, const Syntax *call)
{
    for (const Syntax *node = call; clang_isExpression(node->parent->kind); node = node->parent) {
        const Syntax *user = node->parent;
        enum CXBinaryOperatorKind kind = binary_kind(user);
        if (kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr || kind == CXBinaryOperator_Comma ||
            user->kind == CXCursor_ConditionalOperator)
            continue;
        EACH (operand, user->children) {
            Touches effects = effects_of(job, operand);
            EACH (touch, effects)
                if (operand != node && touch.node != assigned_place(user) && change_to(job, call, (Touches){&touch, 1}))
                    refuse_at(job, touch.node, "the order of the call and `%s` counts", quoted(job, touch.node));
        }
    }
}

/* Whether the node makes an object without a name, to which a pointer or a reference may lead. */
static bool lends_temporary(const Tree *tree, const Syntax *node, const Syntax *argument)
{
    if (!tree->is_cpp)
        return node->kind == CXCursor_CompoundLiteralExpr && usage_of(widest_place(node)) == USED_BY_ADDRESS;
    bool is_value = clang_isExpression(node->kind) && !is_place(bare(node));
    bool is_object = node->type.kind == CXType_Record || is_array_type(node->type);
    bool is_bound = is_implicit_cast(node) && clang_isConstQualifiedType(node->type);
    return bare(node) != bare(argument) && bare(node)->kind != CXCursor_StringLiteral && is_value &&
           (is_object || is_bound);
}

/* An argument goes into a declaration in a block of its own, and what it makes would end with one of those. */
static void require_no_lent_temporaries(RewriteJob *job, const Inlining *inlining)
{
    EACH (argument, inlining->arguments)
        EACH_NODE (node, argument)
            if (lends_temporary(job->tree, node, argument))
                refuse_at(job, node, "`%s` would not last as long as it does now", quoted(job, node));
}

void require_hoistable(RewriteJob *job, const Inlining *inlining)
{
    const Syntax *call = inlining->call, *statement = inlining->statement;
    if (!always_runs(call, statement) || (statement->kind == CXCursor_DeclStmt && statement->children.count > 1) ||
        statement->parent->parent->kind == CXCursor_StmtExpr)
        refuse_at(job, call, "the call does not run exactly once with its statement");
    bool is_choice = statement->kind == CXCursor_IfStmt || statement->kind == CXCursor_SwitchStmt;
    Touches own = effects_of(job, call), all = effects_of(job, is_choice ? child_of(statement, 0) : statement);
    EACH (other, all) {
        const Syntax *user = wrapped(other.node)->parent;
        bool waits = is_within(call, other.node) || (!other.reads && assigned_place(user) && is_within(call, user));
        EACH (touch, own)
            if (!waits && !is_within(other.node, call) && (touch.writes || other.writes) &&
                may_overlap(job, &touch, &other))
                refuse_at(job, other.node, "the order of the call and `%s` counts", quoted(job, other.node));
    }
    require_no_directives(job, statement, (Span){statement->begin, call->end});
    require_no_lent_temporaries(job, inlining);
}
