/* interchange and reverse: run the same iterations in another order. */
#include "rewrite/loops/drafts.h"
#include "rewrite/loops/layout.h"
#include "rewrite/loops/liveness.h"
#include "rewrite/loops/order.h"
#include "rewrite/loops/phrases.h"
#include "rewrite/loops/rewrites.h"
#include "rewrite/loops/scratch.h"

#include <stdlib.h>
#include <string.h>

/* Whether the loop only adds to the variable, or only applies one bitwise operator, with no effect of the order. */
static bool is_exact_reduction(RewriteJob *job, const Entity *variable, const Syntax *loop)
{
    CXType type = declared_type(variable);
    enum CXBinaryOperatorKind shared = CXBinaryOperator_Invalid;
    EACH (use, variable->uses) {
        const Syntax *update = wrapped(use)->parent;
        if (!is_within(use, loop))
            continue;
        enum CXBinaryOperatorKind kind = binary_kind(update);
        kind = increment_of(update) || kind == CXBinaryOperator_SubAssign ? CXBinaryOperator_AddAssign : kind;
        bool commutes = kind == CXBinaryOperator_AddAssign || kind == CXBinaryOperator_MulAssign ||
                        (kind >= CXBinaryOperator_AndAssign && kind <= CXBinaryOperator_OrAssign);
        if (!commutes || usage_of(use) != USED_FOR_UPDATE || enclosing_statement(update) != update ||
            (shared && shared != kind))
            return false;
        shared = kind;
        if (is_floating_type(type))
            refuse_at(job, update, "`%s` would be rounded in another order", variable->name);
        if (!is_integer_type(child_of(update, -1)->type) || clang_Type_getSizeOf(type) < (long long)sizeof(int))
            return false;
        if (is_signed_type(type) && kind < CXBinaryOperator_AndAssign &&
            !strings_contain(&job->tree->source->flags, "-fwrapv") && !increment_of(update))
            refuse_at(job, update, "`%s` is signed, and might overflow in another order", variable->name);
    }
    return is_integer_type(type);
}

static bool is_order_free(RewriteJob *job, const Levels *levels, const Entity *variable, json_object *entry)
{
    const Syntax *outer = levels->of_first[0]->loop;
    const Counted *inner = levels->of_first[levels->count - 1];
    if (!is_plain_scalar(variable) || allocation_of(variable))
        return is_scratch(job, variable, inner->loop);
    return is_private_to(job->tree, variable, inner->parts.body, outer) ||
           (lists_name(job->arena, entry, "reduction", variable->name) && is_exact_reduction(job, variable, outer));
}

/* The accesses of the innermost body whose order may count. */
static Touches ordered_effects(RewriteJob *job, const Levels *levels, json_object *entry)
{
    Touches all = shared_effects(job, levels->of_first[levels->count - 1]->parts.body), ordered = {0};
    Map seen = {0}, is_free = {0};
    EACH (touch, all) {
        const Entity *variable = touch.pointer ? variable_named_by(touch.pointer) : touch.variable;
        if (touch.writes && variable && (touch.variable || allocation_of(variable)) &&
            map_mark(job->arena, &seen, variable) && is_order_free(job, levels, variable, entry))
            map_mark(job->arena, &is_free, variable);
    }
    EACH (touch, all) {
        const Entity *variable = touch.pointer ? variable_named_by(touch.pointer) : touch.variable;
        if (!variable || !map_get(&is_free, variable) || (touch.pointer && !allocation_of(variable)))
            PUSH(job->arena, ordered, touch);
    }
    return ordered;
}

static int first_difference(const int *directions, int count)
{
    for (int i = 0; i < count; i++)
        if (directions[i] != MEETS_SAME)
            return directions[i];
    return MEETS_SAME;
}

/* Whether some choice among the meetings from `level` on has its order turned round. The outermost level changes places
 * with the innermost, or runs backwards if it is the only one. */
static bool is_turned(const int *meetings, int *directions, int level, int count)
{
    if (level == count) {
        int swapped[MOST_LEVELS];
        memcpy(swapped, directions, sizeof swapped);
        swapped[0] = directions[count - 1];
        swapped[count - 1] = directions[0];
        return first_difference(directions, count) != (count > 1 ? first_difference(swapped, count) : MEETS_SAME);
    }
    for (directions[level] = MEETS_EARLIER; directions[level] <= MEETS_LATER; directions[level] *= 2)
        if ((meetings[level] & directions[level]) && is_turned(meetings, directions, level + 1, count))
            return true;
    return false;
}

/* The analysis knows the exact distances, also where a subscript leaves its row. */
static void require_no_turned_finding(RewriteJob *job, const Levels *levels, json_object *entry, Touches ordered)
{
    JsonList dependences = list_at(job->arena, entry, "dependences");
    EACH (dependence, dependences) {
        JsonList distances = list_at(job->arena, dependence, "distance");
        bool counts = false;
        EACH (touch, ordered) {
            const Entity *variable = touch.pointer ? variable_named_by(touch.pointer) : touch.variable;
            counts |= variable && strcmp(variable->name, text_at(dependence, "name")) == 0;
        }
        if (!counts || !is_true_at(dependence, "certain") || distances.count < levels->count)
            continue;
        json_object *least = json_object_array_get_idx(distances.items[levels->count - 1], 0);
        if (levels->count == 1 || !least || json_object_get_int64(least) < 0)
            refuse_at(job, levels->of_first[0]->loop, "the %s dependence on `%s` would be turned round",
                      text_at(dependence, "kind"), text_at(dependence, "name"));
    }
}

static void require_free_order(RewriteJob *job, Levels *levels)
{
    const Syntax *outer = levels->of_first[0]->loop;
    memcpy((void *)levels->of_second, (const void *)levels->of_first, sizeof levels->of_first);
    levels->effects = effects_of(job, outer);
    require_no_jumps(job, levels->of_first[levels->count - 1]->loop, true);
    for (int i = 0; i < levels->count; i++)
        require_dead_counter(job, levels->of_first[i], outer);
    json_object *entry = checked_findings(job, outer);
    Touches ordered = ordered_effects(job, levels, entry);
    require_no_turned_finding(job, levels, entry, ordered);
    for (int i = 0; i < ordered.count; i++)
        for (int k = i; k < ordered.count; k++) {
            const Touch *first = &ordered.items[i], *second = &ordered.items[k];
            int meetings[MOST_LEVELS], directions[MOST_LEVELS] = {0};
            if (may_conflict(job, levels, first, second, meetings) && is_turned(meetings, directions, 0, levels->count))
                refuse_at(job, first->node, "%s", describe_conflict(job, first, second));
        }
}

/* The loop that is all of this one's body, or NULL. */
static Syntax *sole_inner_loop(const Syntax *loop)
{
    Syntax *body = child_of(loop, -1);
    body = body->kind == CXCursor_CompoundStmt && body->children.count == 1 ? child_of(body, 0) : body;
    return is_loop_statement(body) ? body : NULL;
}

/* The loop of the nest that has the counter `name`, or that depth from 1. */
static Syntax *loop_named(RewriteJob *job, Syntax *top, const char *name)
{
    int depth = 1;
    for (Syntax *loop = top; loop; loop = sole_inner_loop(loop), depth++) {
        Syntax *value;
        const Entity *counter = variable_set_by(parts_of_loop(job->tree, loop).start, &value);
        if ((counter && strcmp(counter->name, name) == 0) || strcmp(number_phrase(job, depth).text, name) == 0)
            return loop;
    }
    refuse_at(job, top, "no loop over `%s` is perfectly nested here", name);
}

static const Counted *kept_counted_loop(RewriteJob *job, Syntax *loop)
{
    require_plain_loop(job, loop);
    Counted *counted = NEW(job->arena, Counted);
    *counted = counted_loop(job, loop);
    return counted;
}

static void require_movable_heads(RewriteJob *job, const Levels *levels)
{
    const Counted *outer = levels->of_first[0], *inner = levels->of_first[levels->count - 1];
    for (int i = 0; i < levels->count; i++) {
        const Counted *own = levels->of_first[i];
        const Syntax *ends[] = {own->first, own->bound};
        for (int k = 0; k < COUNT(ends); k++) {
            if (!is_fixed_during(job, ends[k], effects_of(job, outer->loop)))
                refuse_at(job, ends[k], "the bound `%s` depends on a loop around it", quoted(job, ends[k]));
            if (i && !is_safe_to_evaluate(ends[k], outer->bound))
                refuse_at(job, ends[k], "`%s` may not be valid if the outer loop is empty", quoted(job, ends[k]));
            require_same_meaning(job, ends[k], inner->parts.body);
        }
        require_same_meaning(job, own->parts.step, inner->parts.body);
    }
}

void interchange_loops(RewriteJob *job)
{
    Syntax *outer = chosen_loop(job), *inner = sole_inner_loop(outer);
    if (job->arguments.count) {
        Syntax *one = loop_named(job, outer, job->arguments.items[0]);
        Syntax *other = job->arguments.count > 1 ? loop_named(job, outer, job->arguments.items[1]) : outer;
        outer = one->order < other->order ? one : other;
        inner = one == other ? NULL : one == outer ? other : one;
    }
    if (!inner)
        refuse_at(job, outer, "the body of this loop is not just another loop");
    Levels levels = {0};
    for (Syntax *loop = outer; loop && loop->order <= inner->order; loop = sole_inner_loop(loop)) {
        if (levels.count == MOST_LEVELS)
            refuse_at(job, loop, "the loops are more than %d levels apart", MOST_LEVELS - 1);
        levels.of_first[levels.count++] = kept_counted_loop(job, loop);
    }
    require_movable_heads(job, &levels);
    require_free_order(job, &levels);
    const Counted *first = levels.of_first[0], *last = levels.of_first[levels.count - 1];
    Span upper = first->parts.head, lower = last->parts.head;
    replace_text(job, upper.begin, upper.end, text_between(job->tree->text, lower.begin, lower.end));
    replace_text(job, lower.begin, lower.end, text_between(job->tree->text, upper.begin, upper.end));
    job->title =
        arena_format(job->arena, "Interchange the loops over `%s` and `%s`", first->counter->name, last->counter->name);
}

/* One of the loop's ends, in the counter's type. */
static void require_fitting_end(RewriteJob *job, const Counted *counted, const Syntax *end)
{
    CXType type = declared_type(counted->counter);
    int64_t value;
    bool fits = integer_constant(end, &value)
                    ? value > (is_signed_type(type) ? INT32_MIN : -1) && value < INT32_MAX
                    : fits_in(bare(end)->type, type) && is_signed_type(bare(end)->type) == is_signed_type(type);
    if (!fits)
        refuse_at(job, end, "`%s` may not fit the type of `%s`", quoted(job, end), counted->counter->name);
}

static Phrase last_value(RewriteJob *job, const Counted *counted)
{
    int64_t sign = counted->step > 0 ? 1 : -1;
    Phrase limit = loop_end_phrase(job, counted->bound, counted->includes_bound ? 0 : -sign);
    if (counted->step == sign)
        return limit;
    Phrase first = loop_end_phrase(job, counted->first, 0), size = number_phrase(job, sign * counted->step);
    /* Division rounds towards zero, so a loop that is empty by less than a step would gain a pass. */
    int64_t room;
    if (!is_constant_sum(sum_plus(counted->greatest, -1, counted->least), &room) || room < 0)
        refuse_at(job, counted->loop, "with a step of %lld, the last value needs constant bounds",
                  (long long)counted->step);
    Phrase distance = sign > 0 ? combined(job, limit, '-', first) : combined(job, first, '-', limit);
    return combined(job, first, sign > 0 ? '+' : '-', combined(job, combined(job, distance, '/', size), '*', size));
}

void reverse_loop(RewriteJob *job)
{
    Arena *arena = job->arena;
    Syntax *loop = chosen_loop(job);
    const Counted *counted =
        kept_counted_loop(job, job->arguments.count ? loop_named(job, loop, job->arguments.items[0]) : loop);
    require_fitting_end(job, counted, counted->first);
    require_fitting_end(job, counted, counted->bound);
    require_same_meaning(job, counted->first, counted->parts.body);
    require_free_order(job, &(Levels){{counted}, .count = 1});
    const char *name = counted->counter->name, *sign = counted->step > 0 ? "-" : "+";
    const char *first = operand_text(job, loop_end_phrase(job, counted->first, 0), BINDS_AS_SUM);
    job->title = arena_format(arena, "Reverse the loop over `%s`", name);
    if (!is_signed_type(bare(counted->parts.condition)->children.items[0]->type) ||
        !is_signed_type(declared_type(counted->counter))) {
        if (counted->step != 1 || counted->includes_bound)
            refuse_at(job, counted->loop, "`%s` is unsigned, and would wrap around", name);
        replace_expression(job, counted->first, phrase_of(job, counted->bound));
        replace_expression(job, counted->parts.condition, name_phrase(arena_format(arena, "%s-- > %s", name, first)));
        source_of(job, counted->parts.step);
        replace_text(job, token_before(job->tree->text, counted->parts.step->begin).end, counted->parts.step->end, "");
        return;
    }
    replace_expression(job, counted->first, last_value(job, counted));
    replace_expression(job, counted->parts.condition,
                       name_phrase(arena_format(arena, "%s %s %s", name, counted->step > 0 ? ">=" : "<=", first)));
    enum CXUnaryOperatorKind kind = unary_kind(bare(counted->parts.step));
    Advance advance = advance_by(counted->parts.step);
    const char *step = advance.amount ? arena_format(arena, "%s %c= %s", name, advance.sign > 0 ? '-' : '+',
                                                     phrase_of(job, advance.amount).text)
                       : kind == CXUnaryOperator_PreInc || kind == CXUnaryOperator_PreDec
                           ? arena_format(arena, "%s%s%s", sign, sign, name)
                           : arena_format(arena, "%s%s%s", name, sign, sign);
    replace_expression(job, counted->parts.step, name_phrase(step));
}
