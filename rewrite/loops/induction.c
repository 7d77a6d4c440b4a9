/* substitute-induction: each iteration computes a variable from the counter, and no longer takes it from the one
 * before. */
#include "rewrite/loops/counters.h"
#include "rewrite/loops/drafts.h"
#include "rewrite/loops/layout.h"
#include "rewrite/loops/liveness.h"
#include "rewrite/loops/phrases.h"
#include "rewrite/loops/rewrites.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Counted *counted;
    Syntax *update;
    Strings before, at_start; /* the statements to add */
} Substitution;

/* The variable's value before the loop: the number that it was just given, or else a copy. */
static Phrase starting_value(RewriteJob *job, Substitution *substitution, const Entity *variable)
{
    const Syntax *loop = substitution->counted->loop;
    const Syntax *setter = sibling_of(loop, -1);
    while (setter && !mentions(setter, variable) && !is_within(variable->declaration, setter) &&
           !first_entrance(setter))
        setter = sibling_of(setter, -1);
    Syntax *value = initializer_of(variable->declaration);
    bool is_set = is_within(variable->declaration, setter) ? value && !mentions(setter, variable)
                                                           : variable_set_by(setter, &value) == variable;
    if (!is_set && !is_parameter(variable) && !initializer_of(variable->declaration) &&
        variable->uses.items[0]->order > loop->order)
        refuse_at(job, loop, "`%s` has no value before the loop", variable->name);
    if (is_set && is_integer_type(declared_type(variable)) && stands_alone(job->tree, value) &&
        fits_in(bare(value)->type, declared_type(variable)) && phrase_of(job, value).is_number)
        return phrase_of(job, value);
    const char *name = fresh_name(job, arena_format(job->arena, "%s_start", variable->name));
    if (is_array_type(declared_type(variable)))
        refuse_at(job, variable->declaration, "`%s` is declared as an array", variable->name);
    const char *type = type_name_of(job, variable->declaration);
    PUSH(job->arena, substitution->before,
         arena_format(job->arena, "%s%s = %s;", declared_type(variable).kind == CXType_Pointer ? "" : "const ",
                      declared_as(job, type, name), variable->name));
    return name_phrase(name);
}

/* `start + iterations * amount`, in a type in which no part of it overflows. */
static Phrase closed_form(RewriteJob *job, Substitution *substitution, Advance advance)
{
    const Counted *counted = substitution->counted;
    CXType type = declared_type(advance.variable), counter_type = declared_type(counted->counter);
    Phrase amount = advance.amount ? phrase_of(job, advance.amount) : number_phrase(job, 1);
    bool is_address = !is_integer_type(type);
    if (is_floating_type(type))
        refuse_at(job, substitution->update, "a product would round `%s` differently from the sum",
                  advance.variable->name);
    if (advance.amount && !is_fixed_during(job, advance.amount, effects_of(job, counted->loop)))
        refuse_at(job, advance.amount, "the step `%s` may change while the loop runs", quoted(job, advance.amount));
    if (!is_address && (clang_Type_getSizeOf(type) < (long long)sizeof(int) ||
                        (!amount.is_number && !fits_in(bare(advance.amount)->type, type))))
        refuse_at(job, substitution->update, "`%s` might wrap around", advance.variable->name);
    if (advance.amount && !is_safe_to_evaluate(advance.amount, counted->bound))
        refuse_at(job, advance.amount, "`%s` may not be valid at the start of an iteration",
                  quoted(job, advance.amount));
    if (advance.amount)
        require_same_meaning(job, advance.amount, counted->parts.body);
    Phrase start = starting_value(job, substitution, advance.variable), first = loop_end_phrase(job, counted->first, 0);
    bool counts_safely = counted->step > 0 && first.is_number && first.number >= 0;
    bool stays_in_range =
        are_same_type(type, counter_type) && start.is_number &&
        (start.number == 0 ? advance.sign > 0
                           : start.number > 0 && advance.sign > 0 && amount.is_number && amount.number > 0);
    /* A starting value that is a number does not widen the counter, as a copy of the variable does. */
    bool is_wide_enough = start.is_number ? are_same_type(counter_type, type) : fits_in(counter_type, type);
    bool is_unit = amount.is_number && amount.number == 1 && (is_address || is_wide_enough);
    Phrase counter = name_phrase(counted->counter->name);
    if (!counts_safely || !(stays_in_range || is_unit || (!is_address && !is_signed_type(type))))
        counter = cast_to(job, "long long", counter);
    if (!first.is_number && !is_signed_type(counter_type))
        first = cast_to(job, "long long", first);
    Phrase distance = counted->step > 0 ? combined(job, counter, '-', first) : combined(job, first, '-', counter);
    Phrase iterations = combined(job, distance, '/', number_phrase(job, llabs(counted->step)));
    if (!is_address && !is_signed_type(type))
        iterations = cast_to(job, type_name_of(job, advance.variable->declaration), iterations);
    return combined(job, start, advance.sign > 0 ? '+' : '-', combined(job, iterations, '*', amount));
}

/* For `previous = x[i]`: the same expression for the iteration before. */
static Phrase value_before(RewriteJob *job, Substitution *substitution, const Entity *variable)
{
    const Counted *counted = substitution->counted;
    Syntax *value;
    if (variable_set_by(substitution->update, &value) != variable ||
        !is_fixed_during(job, value, effects_of(job, counted->parts.body)))
        refuse_at(job, substitution->update,
                  "the new `%s` depends on more than the counter and what the loop leaves alone", variable->name);
    require_same_meaning(job, value, counted->parts.body);
    source_of(job, value);
    Phrase counter = name_phrase(counted->counter->name), step = number_phrase(job, counted->step);
    EACH (use, counted->counter->uses)
        if (is_within(use, value))
            replace_expression(job, use, combined(job, counter, '-', step));
    Phrase earlier = {take_edited_text(job, (Span){value->begin, value->end}),
                      variable_named_by(value) ? BINDS_AS_SUM : binding_of(job->tree, value)};
    if (!are_same_type(bare(value)->type, declared_type(variable)))
        earlier = cast_to(job, type_name_of(job, variable->declaration), earlier);
    return name_phrase(arena_format(job->arena, "%s == %s ? %s : %s", counter.text,
                                    operand_text(job, loop_end_phrase(job, counted->first, 0), BINDS_AS_SUM),
                                    starting_value(job, substitution, variable).text,
                                    operand_text(job, earlier, BINDS_AS_CHOICE)));
}

static void substitute(RewriteJob *job, void *subject)
{
    Substitution *substitution = subject;
    const Counted *counted = substitution->counted;
    const Syntax *update = substitution->update, *body = counted->parts.body, *holder = enclosing_statement(update);
    const Entity *variable = variable_named_by(assigned_place(update));
    if (!is_plain_scalar(variable))
        refuse_at(job, update, "`%s` may be reached from elsewhere", variable->name);
    if ((holder != body && holder->parent != body) || !always_runs(update, holder) ||
        (holder != body && body->kind != CXCursor_CompoundStmt))
        refuse_at(job, update, "`%s` does not change exactly once in each iteration", variable->name);
    bool is_used_later = is_live_after(job->tree, variable, counted->loop);
    EACH (use, variable->uses) {
        if (!is_within(use, body) || is_within(use, update))
            continue;
        if (usage_of(use) == USED_FOR_WRITING || usage_of(use) == USED_FOR_UPDATE)
            refuse_at(job, use, "`%s` does not change exactly once in each iteration", variable->name);
        is_used_later |= use->order > holder->order;
    }
    require_same_meaning(job, counted->first, body);
    require_same_type_names(job, variable->declaration, body);
    require_same_type_names(job, counted->counter->declaration, body);
    Advance advance = advance_by(update);
    Phrase value =
        advance.variable ? closed_form(job, substitution, advance) : value_before(job, substitution, variable);
    bool is_postfix = unary_kind(update) == CXUnaryOperator_PostInc || unary_kind(update) == CXUnaryOperator_PostDec;
    if (!is_used_later && holder == update && holder != body)
        remove_statement(job, update);
    else if (!is_used_later && is_postfix && holder != update && stands_alone(job->tree, update))
        replace_expression(job, update, name_phrase(variable->name));
    PUSH(job->arena, substitution->at_start, arena_format(job->arena, "%s = %s;", variable->name, value.text));
    add_to_title(job, "Use the counter to compute", variable->name);
}

void substitute_inductions(RewriteJob *job)
{
    Syntax *loop = chosen_loop(job);
    if (clear_head(job, loop)) {
        repeat_within(job, loop);
        return;
    }
    Counted counted = counted_loop(job, loop);
    Syntax *body = counted.parts.body;
    require_no_jumps(job, counted.loop, false);
    json_object *entry = checked_findings(job, counted.loop);
    Substitution all = {&counted};
    Map seen = {0};
    const Syntax *culprit = counted.loop;
    const char *reason = NULL;
    EACH_NODE (node, body) {
        const Entity *variable = variable_named_by(assigned_place(node));
        if (!variable || !may_choose(job, variable) || is_within(variable->declaration, counted.loop) ||
            !map_mark(job->arena, &seen, variable) ||
            (is_plain_scalar(variable) && !is_read_first(job->tree, variable, (Nodes){&body, 1})) ||
            lists_name(job->arena, entry, "reduction", variable->name))
            continue;
        Substitution more = all;
        more.update = node;
        if (attempt(job, substitute, &more))
            all = more;
        else if (!reason)
            reason = job->reason, culprit = job->culprit;
    }
    if (!all.at_start.count || (reason && job->arguments.count))
        refuse_at(job, culprit, "%s", reason ? reason : "no variable is carried from one iteration to the next");
    if (all.before.count)
        surround_statement(job, counted.loop, strings_join(job->arena, &all.before, "\n"), NULL);
    begin_body_with(job, body, strings_join(job->arena, &all.at_start, "\n"));
}
