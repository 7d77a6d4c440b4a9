#include "rewrite/loops/liveness.h"

typedef struct {
    const Tree *tree;
    const Entity *variable;
    const Syntax *target;
    bool is_live_after_target;
} Question;

/* Whether the variable is live at each place where control may go on. */
typedef struct {
    bool at_end, after_break, after_continue;
} Onward;

static bool is_live_before(Question *question, const Syntax *node, Onward onward);

bool is_plain_scalar(const Entity *variable)
{
    return variable && variable->is_automatic && !variable->escapes &&
           (is_scalar_type(declared_type(variable)) ||
            (is_parameter(variable) && is_array_type(declared_type(variable))));
}

static bool is_read_in(const Question *question, const Syntax *node)
{
    EACH (use, question->variable->uses)
        if (is_within(use, node) && usage_of(use) != USED_FOR_WRITING)
            return true;
    return false;
}

static bool is_surely_set_by(const Question *question, const Syntax *node)
{
    EACH (use, question->variable->uses)
        if (is_within(use, node) && always_runs(use, node))
            return true;
    return question->variable->declaration->parent == node;
}

static bool is_live_before_loop(Question *question, const Syntax *loop, LoopParts parts, Onward onward)
{
    bool at_test = false, at_body = false;
    /* The first pass finds what holds at the test, and only the statement that is asked about needs a second. */
    Question without_target = {question->tree, question->variable}, *asked = question;
    for (int pass = is_within(asked->target, loop) ? 0 : 1; pass < 2; pass++) {
        question = pass ? asked : &without_target;
        bool at_step = is_live_before(question, parts.step, (Onward){at_test});
        if (loop->kind == CXCursor_DoStmt)
            at_step = is_live_before(question, parts.condition, (Onward){at_body || onward.at_end});
        at_body = is_live_before(question, parts.body, (Onward){at_step, onward.at_end, at_step});
        at_test = is_live_before(question, parts.condition, (Onward){at_body || onward.at_end});
    }
    return loop->kind == CXCursor_DoStmt ? at_body : is_live_before(question, parts.start, (Onward){at_test});
}

/* For what is not followed in detail: any read within counts, and any way out. */
static bool may_be_live_before(Question *question, const Syntax *node, Onward onward)
{
    bool is_read = is_read_in(question, node);
    bool has_jump = first_jump(node) != NULL;
    bool is_live = is_read || onward.at_end || (has_jump && (onward.after_break || onward.after_continue));
    if (node != question->target && is_within(question->target, node))
        question->is_live_after_target |= is_live;
    return is_live && (is_read || has_jump || !is_surely_set_by(question, node));
}

static bool is_live_before(Question *question, const Syntax *node, Onward onward)
{
    if (!node)
        return onward.at_end;
    question->is_live_after_target |= node == question->target && onward.at_end;
    if (node->kind == CXCursor_CompoundStmt || binary_kind(node) == CXBinaryOperator_Comma) {
        for (int i = node->children.count - 1; i >= 0; i--)
            onward.at_end = is_live_before(question, child_of(node, i), onward);
        return onward.at_end;
    }
    if (is_loop_statement(node) && parts_of_loop(question->tree, node).is_known)
        return is_live_before_loop(question, node, parts_of_loop(question->tree, node), onward);
    if (node->kind == CXCursor_IfStmt && !question->tree->is_cpp) {
        bool in_then = is_live_before(question, child_of(node, 1), onward);
        onward.at_end = is_live_before(question, child_of(node, 2), onward) || in_then;
        return is_live_before(question, child_of(node, 0), onward);
    }
    if (node->kind == CXCursor_BreakStmt || node->kind == CXCursor_ContinueStmt)
        return node->kind == CXCursor_BreakStmt ? onward.after_break : onward.after_continue;
    return may_be_live_before(question, node, node->kind == CXCursor_ReturnStmt ? (Onward){0} : onward);
}

static bool has_label(const Syntax *node)
{
    EACH_NODE (part, node)
        if (part->kind == CXCursor_LabelStmt)
            return true;
    return false;
}

bool is_live_after(const Tree *tree, const Entity *variable, const Syntax *statement)
{
    if (!is_plain_scalar(variable))
        return true;
    Question question = {tree, variable, statement};
    const Syntax *body = child_of(enclosing_function(statement), -1);
    if (has_label(body))
        return is_read_in(&question, body) && !is_within(variable->declaration, statement);
    is_live_before(&question, body, (Onward){0});
    return question.is_live_after_target;
}

bool is_read_first(const Tree *tree, const Entity *variable, Nodes statements)
{
    Question question = {tree, variable};
    bool is_live = false;
    for (int i = statements.count - 1; i >= 0; i--) {
        if (!is_plain_scalar(variable) || has_label(statements.items[i]))
            return true;
        is_live = is_live_before(&question, statements.items[i], (Onward){is_live});
    }
    return is_live;
}

bool is_private_to(const Tree *tree, const Entity *variable, Syntax *body, const Syntax *loop)
{
    return is_plain_scalar(variable) && !is_read_first(tree, variable, (Nodes){&body, 1}) &&
           !is_live_after(tree, variable, loop);
}
