/* propagate: writes the expression that a variable was given in place of the variable. */
#include "rewrite/loops/effects.h"
#include "rewrite/loops/layout.h"
#include "rewrite/loops/liveness.h"
#include "rewrite/loops/phrases.h"
#include "rewrite/loops/rewrites.h"

typedef struct {
    const Entity *variable;
    const Syntax *value;
    Phrase phrase;
    Touches since; /* the effects of the statements passed so far */
    Syntax *statement;
    int replaced;
} Propagation;

/* The effects that may come before a read in the statement. An assignment's own store comes last. */
static Touches effects_before_reads(RewriteJob *job, const Syntax *statement)
{
    Touches all = effects_of(job, statement), early = {0};
    EACH (touch, all)
        if (touch.node != assigned_place(statement))
            PUSH(job->arena, early, touch);
    return early;
}

static void replace_uses(RewriteJob *job, void *subject)
{
    Propagation *propagation = subject;
    const Syntax *statement = propagation->statement;
    const Entity *variable = propagation->variable;
    if (first_entrance(statement))
        refuse_at(job, first_entrance(statement), "control can come here with another `%s`", variable->name);
    Touches before = joined_effects(job, propagation->since, effects_before_reads(job, statement));
    int replaced = 0;
    EACH (use, variable->uses) {
        /* A macro may read the very name that it sets. */
        bool is_only_set = use == assigned_place(statement) && usage_of(use) == USED_FOR_WRITING &&
                           !macro_call_at(job->tree, use->begin);
        if (!is_within(use, statement) || is_only_set)
            continue;
        if (usage_of(use) != USED_FOR_READING)
            refuse_at(job, use, "`%s` is not just read here", variable->name);
        const Touch *change = change_to(job, propagation->value, before);
        if (change)
            refuse_at(job, change->node, "this may change the value of `%s`", quoted(job, propagation->value));
        if (might_contract(job, propagation->value, use))
            refuse_at(
                job, use,
                "the compiler might fuse other products with sums here, and round differently; see -ffp-contract");
        require_same_meaning(job, propagation->value, use);
        require_same_type_names(job, variable->declaration, use);
        require_no_directives(job, use, (Span){propagation->value->begin, use->end});
        replace_expression(job, use, propagation->phrase);
        replaced++;
    }
    propagation->replaced += replaced;
}

static void require_plain_value(RewriteJob *job, const Syntax *setter, const Entity *variable, const Syntax *value)
{
    if (!is_plain_scalar(variable) || is_array_type(declared_type(variable)))
        refuse_at(job, setter, "`%s` is not a local scalar that only its name reaches", variable->name);
    if (first_write(effects_of(job, value)) || mentions(value, variable))
        refuse_at(job, value, "`%s` would not have the same value a second time", quoted(job, value));
    EACH_NODE (node, value)
        if (node->kind == CXCursor_StringLiteral || node->kind == CXCursor_InitListExpr ||
            node->kind == CXCursor_StmtExpr)
            refuse_at(job, node, "`%s` makes an object, of which there would be several", quoted(job, value));
    EACH (edit, job->file.edits)
        if ((int)edit.begin < setter->end && (int)edit.end > setter->begin)
            refuse_at(job, setter, "another expression goes into this one first");
}

static void propagate(RewriteJob *job, void *subject)
{
    Syntax *setter = subject, *value;
    const Entity *variable = variable_set_by(setter, &value);
    require_plain_value(job, setter, variable, value);
    Propagation propagation = {variable, value, converted_phrase(job, value, variable->declaration)};
    const Syntax *last = setter;
    bool is_overwritten = false, has_jump = false, is_stopped = false;
    for (Syntax *next = setter; !is_overwritten && !is_stopped && (next = sibling_of(next, 1));) {
        propagation.statement = next;
        is_stopped = !attempt(job, replace_uses, &propagation);
        if (is_stopped)
            break;
        propagation.since = joined_effects(job, propagation.since, effects_of(job, next));
        is_overwritten = variable_named_by(assigned_place(next)) == variable;
        has_jump |= first_jump(next) != NULL;
        last = next;
    }
    if (!propagation.replaced && is_stopped)
        refuse_at(job, job->culprit, "%s", job->reason);
    if (!propagation.replaced)
        refuse_at(job, setter, "nothing after it in its block reads this value of `%s`", variable->name);
    if (setter->kind == CXCursor_DeclStmt ? propagation.replaced == variable->uses.count
                                          : !has_jump && (is_overwritten || !is_live_after(job->tree, variable, last)))
        remove_statement(job, setter);
    add_to_title(job, "Propagate the value of", variable->name);
}

void propagate_expressions(RewriteJob *job)
{
    Syntax *scope = chosen_statement(job), *value;
    /* A position at a use means the nearest assignment before it. */
    for (Syntax *holder = scope; !job->is_marked && job->at->kind == CXCursor_DeclRefExpr && holder &&
                                 usage_of(job->at) == USED_FOR_READING && is_within(job->at, scope);
         holder = enclosing_statement(holder->parent))
        for (Syntax *earlier = holder; is_within(job->at, scope) && (earlier = sibling_of(earlier, -1));)
            scope = variable_set_by(earlier, &value) == job->at->entity ? earlier : scope;
    Nodes setters = {0};
    EACH_NODE (node, scope) {
        const Entity *variable = node->parent->kind == CXCursor_CompoundStmt ? variable_set_by(node, &value) : NULL;
        if (variable && may_choose(job, variable))
            PUSH(job->arena, setters, node);
    }
    attempt_each(job, propagate, setters, false, "no statement here just gives a variable a value");
    repeat_within(job, scope);
}
