/* Clears the head of a `for` of all but its counter. */
#include "rewrite/loops/counters.h"
#include "rewrite/loops/layout.h"
#include "rewrite/loops/liveness.h"
#include "rewrite/loops/phrases.h"

static void add_items(Arena *arena, Nodes *items, Syntax *part)
{
    if (binary_kind(part) != CXBinaryOperator_Comma && part->kind != CXCursor_DeclStmt) {
        PUSH(arena, *items, part);
        return;
    }
    EACH (item, part->children)
        add_items(arena, items, item);
}

static const Entity *variable_of(const Syntax *item)
{
    return item->kind == CXCursor_VarDecl ? item->entity : variable_named_by(assigned_place(item));
}

/* Returns the item about the counter. Refuses unless the others may run before or after it. */
static const Syntax *item_about(RewriteJob *job, Nodes items, const Entity *counter)
{
    const Syntax *own = NULL;
    EACH (item, items)
        own = variable_of(item) == counter ? item : own;
    EACH (item, items) {
        const Entity *variable = variable_of(item);
        bool is_apart = item == own || (is_plain_scalar(variable) && variable != counter && !mentions(item, counter) &&
                                        !mentions(own, variable));
        Touches effects = effects_of(job, item);
        EACH (touch, effects)
            is_apart &= !touch.writes || (variable && touch.variable == variable);
        if (!is_apart)
            refuse_at(job, item, "`%s` cannot leave the head of the loop", quoted(job, item));
    }
    return own;
}

/* The item as it would be written by itself. */
static const char *item_text(RewriteJob *job, const Syntax *item)
{
    if (item->kind != CXCursor_VarDecl)
        return source_of(job, item);
    const char *declared = declared_as(job, type_name_of(job, item), item->entity->name);
    const Syntax *value = initializer_of(item);
    return value ? arena_format(job->arena, "%s = %s", declared, source_of(job, value)) : declared;
}

/* A variable that is declared before the loop must hide nothing after it. */
static void require_unique_name(RewriteJob *job, const Syntax *declaration, const Syntax *loop)
{
    const Syntax *function = enclosing_function(loop);
    Strings later = expanded_words(job->tree, (Span){loop->end, function->end});
    if (strings_contain(&later, declaration->entity->name) || local_named(loop, declaration->entity->name))
        refuse_at(job, declaration, "`%s` has another meaning outside the loop; 'rename' may help",
                  quoted(job, declaration));
    require_same_meaning(job, child_of(loop, 0), child_of(loop, -1));
}

/* Leaves just the counter's item in a part of the head, and returns the others as statements; or NULL. */
static const char *take_other_items(RewriteJob *job, const Syntax *loop, Syntax *part, const Entity *counter)
{
    Nodes items = {0};
    if (part)
        add_items(job->arena, &items, part);
    if (!part || items.count < 2)
        return NULL;
    const Syntax *own = item_about(job, items, counter);
    Strings others = {0};
    EACH (item, items) {
        if (item == own)
            continue;
        if (item->kind == CXCursor_VarDecl)
            require_unique_name(job, item, loop);
        PUSH(job->arena, others, arena_format(job->arena, "%s;", item_text(job, item)));
    }
    source_of(job, part);
    Span span = {part->begin, part->end - (part->kind == CXCursor_DeclStmt)};
    replace_text(job, span.begin, span.end,
                 arena_format(job->arena, "%s%s", own ? item_text(job, own) : "", comments_in(job, span)));
    return strings_join(job->arena, &others, "\n");
}

static void add_steps_to_body(RewriteJob *job, const Syntax *loop, const Syntax *step, const char *steps)
{
    require_no_jumps(job, loop, false);
    Nodes statements = statements_of(job->arena, child_of(loop, -1));
    if (!statements.count || LAST(statements)->kind == CXCursor_DeclStmt)
        refuse_at(job, loop, "the body of the loop does not end in a statement");
    require_same_meaning(job, step, LAST(statements));
    surround_statement(job, LAST(statements), NULL, steps);
}

bool clear_head(RewriteJob *job, Syntax *loop)
{
    LoopParts parts = parts_of_loop(job->tree, loop);
    const Syntax *test = bare(parts.condition);
    const Entity *counter = NULL;
    for (int side = 1; side >= 0 && binary_kind(test) && parts.step; side--) {
        const Entity *variable = variable_named_by(child_of(test, side));
        counter = variable && change_to(job, child_of(test, side), effects_of(job, parts.step)) ? variable : counter;
    }
    if (!counter)
        return false;
    const char *before = take_other_items(job, loop, parts.start, counter);
    const char *steps = take_other_items(job, loop, parts.step, counter);
    if (steps)
        add_steps_to_body(job, loop, parts.step, steps);
    if (before)
        surround_statement(job, loop, before, NULL);
    return before || steps;
}
