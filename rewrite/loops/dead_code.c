/* remove-dead-code: branches that never run, and values that nothing reads. */
#include "rewrite/loops/effects.h"
#include "rewrite/loops/layout.h"
#include "rewrite/loops/liveness.h"
#include "rewrite/loops/rewrites.h"

#include <string.h>

static bool is_defined_for_good(const Tree *tree, const char *macro)
{
    bool is_defined = false;
    EACH (directive, tree->text->directives) {
        const Token *name = find_token(tree->text, directive, macro);
        if (name && name == &tree->text->tokens.items[token_from(tree->text, directive.begin) + 2] &&
            is_directive(tree->text, directive, "define ")) {
            if (is_conditional(tree->text, directive.begin))
                return false;
            is_defined = true;
        }
    }
    return is_defined || strcmp(macro, "true") == 0 || strcmp(macro, "false") == 0;
}

/* Refuses if another machine, or another `-D`, could give the constant another value. */
static void require_settled(RewriteJob *job, const Syntax *constant)
{
    Strings words = expanded_words(job->tree, (Span){constant->begin, constant->end});
    EACH (word, words)
        if (strcmp(word, "sizeof") == 0 || (is_macro(job->tree, word) && !is_defined_for_good(job->tree, word)))
            refuse_at(job, constant, "`%s` may have another value in another build", word);
    EACH_NODE (node, constant) {
        const Syntax *declaration = node->kind == CXCursor_DeclRefExpr ? node->entity->declaration : NULL;
        if (node->kind == CXCursor_DeclRefExpr &&
            (!declaration || declaration->begin < 0 || is_conditional(job->tree->text, declaration->begin)))
            refuse_at(job, constant, "`%s` may have another value in another build", node->entity->name);
        if (declaration && declaration->order < constant->order && !is_within(constant, declaration))
            require_settled(job, declaration);
    }
}

static void keep_branch(RewriteJob *job, const Syntax *choice, const Syntax *branch)
{
    const Tree *tree = job->tree;
    Span span = statement_span(job, choice);
    require_no_directives(job, choice, span);
    const char *own = indentation_of(job, span.begin), *text;
    bool is_in_block = choice->parent->kind == CXCursor_CompoundStmt, is_block = branch->kind == CXCursor_CompoundStmt;
    if (is_block && (!is_in_block || has_declarations(branch)))
        text = source_of(job, branch);
    else if (is_in_block)
        text = reindented(job, take_contents(job, branch), "", own);
    else
        text = arena_format(job->arena, "{\n%s%s\n%s}", deeper(job, own),
                            reindented(job, take_contents(job, branch), "", deeper(job, own)), own);
    bool would_hide_code = strstr(text, "//") && token_after(tree->text, span.end).begin <
                                                     (int)next_line_start(&tree->file, (size_t)span.end);
    replace_text(job, span.begin, span.end, would_hide_code ? arena_format(job->arena, "%s\n%s", text, own) : text);
}

static bool remove_if_never_taken(RewriteJob *job, const Syntax *statement)
{
    bool is_choice = statement->kind == CXCursor_IfStmt;
    LoopParts parts = statement->kind == CXCursor_WhileStmt ? parts_of_loop(job->tree, statement) : (LoopParts){0};
    const Syntax *condition = is_choice ? child_of(statement, 0) : parts.condition;
    int64_t value;
    if (!condition || !integer_constant(condition, &value) || (value && !is_choice) ||
        first_write(effects_of(job, condition)) || macro_call_at(job->tree, statement->begin) ||
        !token_is(job->tree->text, token_after(job->tree->text, condition->end), ")"))
        return false;
    require_settled(job, condition);
    if (first_entrance(statement))
        refuse_at(job, first_entrance(statement), "a jump may lead into this branch");
    const Syntax *kept = is_choice ? child_of(statement, value ? 1 : 2) : NULL;
    if (kept) {
        keep_branch(job, statement, kept);
    } else if (statement->parent->kind == CXCursor_IfStmt && statement->place == 2) {
        Span span = {statement_span(job, child_of(statement->parent, 1)).end, statement_span(job, statement).end};
        require_no_directives(job, statement, span);
        /* An `else` further on would pass to the `if` that loses its own. */
        if (token_is(job->tree->text, token_after(job->tree->text, span.end), "else"))
            remove_statement(job, statement);
        else
            replace_text(job, span.begin, span.end, "");
    } else {
        remove_statement(job, statement);
    }
    return true;
}

static bool is_unreachable(const Syntax *statement)
{
    for (const Syntax *earlier = statement; earlier && !first_entrance(earlier); earlier = sibling_of(earlier, -1))
        if (earlier != statement && (earlier->kind == CXCursor_ReturnStmt || earlier->kind == CXCursor_BreakStmt ||
                                     earlier->kind == CXCursor_ContinueStmt || earlier->kind == CXCursor_GotoStmt))
            return statement->kind != CXCursor_DeclStmt;
    return false;
}

static bool only_sets(RewriteJob *job, const Syntax *statement, const Entity *variable)
{
    Touches effects = effects_of(job, statement);
    EACH (touch, effects)
        if (touch.writes && touch.variable != variable)
            return false;
    return true;
}

/* Whether the variable's values go nowhere but into itself, in statements that will all be removed. */
static bool is_idle(RewriteJob *job, const Entity *variable)
{
    EACH (use, variable->uses) {
        const Syntax *statement = enclosing_statement(use);
        if (!statement || variable_named_by(assigned_place(statement)) != variable ||
            !only_sets(job, statement, variable) || statement->parent->parent->kind == CXCursor_StmtExpr ||
            !stands_alone(job->tree, statement) || !is_within(statement, chosen_statement(job)))
            return false;
        require_no_directives(job, statement, statement_span(job, statement));
    }
    return true;
}

static bool remove_if_unread(RewriteJob *job, const Syntax *statement)
{
    const Entity *variable = variable_named_by(assigned_place(statement));
    if (is_plain_scalar(variable) && only_sets(job, statement, variable) &&
        (!is_live_after(job->tree, variable, statement) || is_idle(job, variable))) {
        remove_statement(job, statement);
        return true;
    }
    /* One a round, since their commas depend on each other. */
    for (int i = statement->children.count - 1; statement->kind == CXCursor_DeclStmt && i >= 0; i--) {
        const Syntax *declaration = child_of(statement, i);
        if (declaration->kind == CXCursor_VarDecl && declaration->entity->is_automatic &&
            !declaration->entity->escapes && !declaration->entity->uses.count &&
            only_sets(job, declaration, declaration->entity)) {
            remove_declaration(job, declaration);
            return true;
        }
    }
    return false;
}

static void remove_if_dead(RewriteJob *job, void *subject)
{
    const Syntax *statement = subject;
    if (is_unreachable(statement))
        remove_statement(job, statement);
    else if (!remove_if_never_taken(job, statement) && !remove_if_unread(job, statement))
        return;
    job->title = "Remove the dead code";
}

void remove_dead_code(RewriteJob *job)
{
    Syntax *scope = chosen_statement(job);
    const Syntax *removed = NULL, *culprit = NULL;
    const char *reason = NULL;
    EACH_NODE (node, scope) {
        if (is_within(node, removed) || enclosing_statement(node) != node ||
            enclosing_function(node) != enclosing_function(scope))
            continue;
        int edit_count = job->file.edits.count;
        if (!attempt(job, remove_if_dead, node) && !reason && stands_alone(job->tree, node))
            reason = job->reason, culprit = job->culprit;
        removed = job->file.edits.count > edit_count ? node : removed;
    }
    if (!removed)
        refuse_at(job, culprit, "%s", reason ? reason : "all the code here may run, and all its values may be read");
    if (removed != scope)
        repeat_within(job, scope);
}
