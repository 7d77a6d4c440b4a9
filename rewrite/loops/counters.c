#include "rewrite/loops/counters.h"

#include "rewrite/loops/layout.h"
#include "rewrite/loops/liveness.h"

#include <stdlib.h>

enum { LONGEST_STEP = 1 << 20 };

Advance advance_by(const Syntax *expression)
{
    expression = bare(expression);
    Entity *variable = variable_named_by(assigned_place(expression));
    enum CXBinaryOperatorKind kind = binary_kind(expression);
    if (!variable || increment_of(expression))
        return (Advance){variable, NULL, increment_of(expression)};
    if (kind == CXBinaryOperator_AddAssign || kind == CXBinaryOperator_SubAssign)
        return (Advance){variable, child_of(expression, 1), kind == CXBinaryOperator_AddAssign ? 1 : -1};
    const Syntax *sum = kind == CXBinaryOperator_Assign ? bare(child_of(expression, 1)) : NULL;
    kind = binary_kind(sum);
    if ((kind == CXBinaryOperator_Add || kind == CXBinaryOperator_Sub) &&
        variable_named_by(child_of(sum, 0)) == variable)
        return (Advance){variable, child_of(sum, 1), kind == CXBinaryOperator_Add ? 1 : -1};
    if (kind == CXBinaryOperator_Add && variable_named_by(child_of(sum, 1)) == variable)
        return (Advance){variable, child_of(sum, 0), 1};
    return (Advance){0};
}

/* Returns the counter's name in the condition. */
static const Syntax *read_test(RewriteJob *job, Counted *counted)
{
    const Syntax *test = bare(counted->parts.condition);
    enum CXBinaryOperatorKind kind = binary_kind(test);
    int side = variable_named_by(child_of(test, 0)) != counted->counter;
    bool is_less = kind == CXBinaryOperator_LT || kind == CXBinaryOperator_LE;
    if (kind < CXBinaryOperator_LT || kind > CXBinaryOperator_GE ||
        variable_named_by(child_of(test, side)) != counted->counter || (is_less != side) != (counted->step > 0) ||
        !is_integer_type(child_of(test, side)->type))
        refuse_at(job, counted->loop, "the loop does not compare `%s` with an integer that it steps towards",
                  counted->counter->name);
    counted->bound = child_of(test, !side);
    counted->includes_bound = kind == CXBinaryOperator_LE || kind == CXBinaryOperator_GE;
    return child_of(test, side);
}

static void require_no_wrapping(RewriteJob *job, const Counted *counted, CXType compared)
{
    CXType type = declared_type(counted->counter);
    int64_t first, bound;
    bool starts_at_natural = integer_constant(counted->first, &first) && first >= 0;
    bool has_small_bound =
        integer_constant(counted->bound, &bound) && bound >= -counted->step && bound >= 0 && bound < INT32_MAX;
    bool stops_at_bound = llabs(counted->step) == 1 && !counted->includes_bound &&
                          (are_same_type(type, compared) || fits_in(bare(counted->bound)->type, type));
    if (clang_Type_getSizeOf(type) < (long long)sizeof(int) ||
        !(is_signed_type(type) ? is_signed_type(compared) || (starts_at_natural && counted->step > 0)
                               : stops_at_bound || has_small_bound))
        refuse_at(job, counted->loop, "the counter `%s` might wrap around", counted->counter->name);
}

Counted counted_loop(RewriteJob *job, Syntax *loop)
{
    Counted counted = {loop, parts_of_loop(job->tree, loop)};
    if (loop->kind != CXCursor_ForStmt || !counted.parts.is_known || !counted.parts.condition || !counted.parts.step)
        refuse_at(job, loop, "this is not a `for` loop that counts%s",
                  loop->kind == CXCursor_WhileStmt ? "; 'while-to-for' may make it one" : "");
    Advance advance = advance_by(counted.parts.step);
    counted.counter = variable_set_by(counted.parts.start, &counted.first);
    counted.step = 1;
    if (!counted.counter || counted.counter != advance.variable || !is_integer_type(declared_type(counted.counter)) ||
        (advance.amount && !integer_constant(advance.amount, &counted.step)) || !counted.step ||
        counted.step > LONGEST_STEP || counted.step < -LONGEST_STEP)
        refuse_at(job, loop, "the head of the loop does not just set one integer and step it by a constant");
    counted.step *= advance.sign;
    const Syntax *name = read_test(job, &counted);
    if (!is_plain_scalar(counted.counter))
        refuse_at(job, loop, "the counter `%s` may be reached from elsewhere", counted.counter->name);
    require_no_wrapping(job, &counted, name->type);
    const Touch *change = change_to(job, name, effects_of(job, counted.parts.body));
    if (change || first_entrance(counted.parts.body))
        refuse_at(job, change ? change->node : loop, "the body of the loop may change `%s`", counted.counter->name);
    const Syntax *ends[] = {counted.first, counted.bound};
    for (int i = 0; i < COUNT(ends); i++)
        if (!is_fixed_during(job, ends[i], effects_of(job, loop)))
            refuse_at(job, ends[i], "`%s` may change while the loop runs", quoted(job, ends[i]));
    counted.unknown = unknown_for(job, name);
    Sum first = sum_of(job, counted.first);
    Sum last = sum_plus(sum_of(job, counted.bound), counted.step > 0 ? -1 : 1, constant_sum(!counted.includes_bound));
    counted.least = counted.step > 0 ? first : last;
    counted.greatest = counted.step > 0 ? last : first;
    return counted;
}

static void read_counted(RewriteJob *job, void *counted)
{
    *(Counted *)counted = counted_loop(job, ((Counted *)counted)->loop);
}

const Counted *as_counted(RewriteJob *job, Syntax *node)
{
    if (node->kind != CXCursor_ForStmt)
        return NULL;
    Counted *counted = map_get(&job->counted, node);
    if (!counted) {
        counted = NEW(job->arena, Counted);
        counted->loop = node;
        attempt(job, read_counted, counted);
        map_put(job->arena, &job->counted, node, counted);
    }
    return counted->counter ? counted : NULL;
}

bool is_never_negative(RewriteJob *job, Sum sum, const Syntax *place)
{
    int64_t value;
    for (Syntax *outer = place->parent; outer && !is_constant_sum(sum, &value); outer = outer->parent) {
        const Counted *counted = as_counted(job, outer);
        if (!counted || !is_within(place, counted->parts.body))
            continue;
        Sum multiplier, rest = split_sum(sum, counted->unknown, &multiplier);
        /* A loop that runs has room between its bounds. */
        Sum room = sum_plus(counted->greatest, -1, counted->least);
        if (!is_constant_sum(multiplier, &value) || !is_fixed_sum(job, rest, effects_of(job, outer)))
            return false;
        sum = value ? sum_plus(rest, value, value > 0 ? counted->least : counted->greatest) : sum;
        if (is_constant_sum(sum_plus(sum, -1, room), &value) && value >= 0)
            return true;
    }
    return is_constant_sum(sum, &value) && value >= 0;
}

void require_dead_counter(RewriteJob *job, const Counted *counted, const Syntax *statement)
{
    if (counted->parts.start->kind != CXCursor_DeclStmt && is_live_after(job->tree, counted->counter, statement))
        refuse_at(job, counted->loop, "the value that the loop leaves in `%s` may be read afterwards",
                  counted->counter->name);
}
