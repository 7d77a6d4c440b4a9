/* fuse: joins a loop with the one after it. */
#include "rewrite/loops/drafts.h"
#include "rewrite/loops/layout.h"
#include "rewrite/loops/liveness.h"
#include "rewrite/loops/order.h"
#include "rewrite/loops/phrases.h"
#include "rewrite/loops/rewrites.h"

#include <string.h>

/* Two macros that are equal today are still two sizes. */
static bool are_same_end(RewriteJob *job, const Syntax *first, const Syntax *second)
{
    Strings one = expanded_words(job->tree, (Span){first->begin, first->end});
    Strings other = expanded_words(job->tree, (Span){second->begin, second->end});
    return are_same_expression(first, second) && are_same_type(first->type, second->type) &&
           strcmp(strings_join(job->arena, &one, " "), strings_join(job->arena, &other, " ")) == 0;
}

static void require_no_backward_dependence(RewriteJob *job, const Counted *first, const Counted *second)
{
    Levels levels = {
        {first}, {second}, 1, joined_effects(job, effects_of(job, first->loop), effects_of(job, second->loop))};
    Touches above = shared_effects(job, first->parts.body), below = shared_effects(job, second->parts.body);
    EACH (earlier, above)
        EACH (later, below) {
            int meetings[1];
            if (later.variable == second->counter || !may_conflict(job, &levels, &earlier, &later, meetings) ||
                !(meetings[0] & MEETS_EARLIER))
                continue;
            if (!later.variable || !is_private_to(job->tree, later.variable, first->parts.body, second->loop) ||
                !is_private_to(job->tree, later.variable, second->parts.body, second->loop))
                refuse_at(job, later.node, "%s", describe_conflict(job, &earlier, &later));
        }
}

/* What the body declares under that name for the statements that will follow its own, or NULL. */
static const Entity *declared_in(RewriteJob *job, Syntax *body, const char *name)
{
    Nodes statements = statements_of(job->arena, body);
    EACH (statement, statements)
        EACH_NODE (node, statement)
            if (statement->kind == CXCursor_DeclStmt && clang_isDeclaration(node->kind) && node->entity &&
                node->kind != CXCursor_FieldDecl && strcmp(node->entity->name, name) == 0)
                return node->entity;
    return NULL;
}

/* Renames what the two bodies would declare twice in one block, or hide from each other. */
static void keep_names_apart(RewriteJob *job, const Counted *first, const Counted *second)
{
    const char *counter = first->counter->name;
    if (declared_in(job, first->parts.body, counter))
        refuse_at(job, first->loop, "the body of the first loop hides its counter `%s`", counter);
    Map seen = {0};
    EACH_NODE (node, second->parts.body) {
        const Entity *own = node->entity;
        if (!own || own == second->counter || is_selected_member(node) || !map_mark(job->arena, &seen, own))
            continue;
        const Entity *other = declared_in(job, first->parts.body, own->name);
        if (!other && strcmp(own->name, counter) != 0)
            continue;
        if (is_within(own->declaration, second->parts.body))
            rename_within(job, own, second->parts.body, fresh_name(job, own->name));
        else if (other)
            rename_within(job, other, first->parts.body, fresh_name(job, own->name));
        else
            refuse_at(job, node, "the second loop has another use for `%s`", own->name);
    }
    if (strcmp(counter, second->counter->name) != 0)
        rename_within(job, second->counter, second->parts.body, counter);
}

void fuse_loops(RewriteJob *job)
{
    const Tree *tree = job->tree;
    Counted first = counted_loop(job, chosen_loop(job));
    Syntax *next = sibling_of(first.loop, 1);
    if (!is_loop_statement(next))
        refuse_at(job, first.loop, "no loop comes right after this one");
    require_plain_loop(job, next);
    require_no_directives(job, next, (Span){first.loop->begin, next->end});
    Counted second = counted_loop(job, next);
    if (first.step != second.step || first.includes_bound != second.includes_bound ||
        !are_same_type(declared_type(first.counter), declared_type(second.counter)) ||
        !are_same_end(job, first.first, second.first) || !are_same_end(job, first.bound, second.bound))
        refuse_at(job, next, "the two loops do not count alike");
    require_no_jumps(job, first.loop, false);
    require_no_jumps(job, second.loop, true);
    if (first.counter != second.counter)
        require_dead_counter(job, &second, second.loop);
    checked_findings(job, first.loop);
    checked_findings(job, second.loop);
    require_no_backward_dependence(job, &first, &second);
    const Syntax *stop = first_stop(effects_of(job, first.loop));
    if (stop)
        refuse_at(job, stop, "`%s` might not return, and the second loop would have begun by then", quoted(job, stop));
    keep_names_apart(job, &first, &second);

    int begin = after_trailing_comments(tree, statement_span(job, first.loop).end);
    int statement_end = statement_span(job, next).end, end = after_trailing_comments(tree, statement_end);
    int body = second.parts.body->kind == CXCursor_CompoundStmt
                   ? second.parts.body->begin
                   : before_leading_comments(tree, second.parts.body->begin);
    Strings lines = {0};
    for (int i = token_from(tree->text, begin); i < token_from(tree->text, body); i++) {
        Token token = tree->text->tokens.items[i];
        if (token.is_comment)
            PUSH(job->arena, lines,
                 reindented(job, text_between(tree->text, token.begin, token.end), indentation_of(job, token.begin),
                            ""));
    }
    PUSH(job->arena, lines,
         arena_format(job->arena, "%s%s", take_contents(job, second.parts.body),
                      text_between(tree->text, statement_end, end)));
    const Syntax *last =
        first.parts.body->kind == CXCursor_CompoundStmt ? child_of(first.parts.body, -1) : first.parts.body;
    if (!last)
        refuse_at(job, first.loop, "the first loop is empty");
    surround_statement(job, last, NULL, strings_join(job->arena, &lines, "\n"));
    replace_text(job, begin, end, "");
    job->title = "Fuse this loop with the next";
}
