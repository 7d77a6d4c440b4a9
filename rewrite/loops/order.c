#include "rewrite/loops/order.h"

enum { MOST_SUBSCRIPTS = 4 };

/* The subscripts within one. The last comes first, and each has its length, which is zero for the outermost. */
typedef struct {
    Sum values[MOST_SUBSCRIPTS], strides[MOST_SUBSCRIPTS];
    int count;
} Subscripts;

static bool is_below(RewriteJob *job, Sum value, Sum limit, const Syntax *place)
{
    return is_never_negative(job, value, place) &&
           is_never_negative(job, sum_plus(sum_plus(limit, -1, value), -1, constant_sum(1)), place);
}

/* Writes `value` as `row * stride + column`, for the stride of the addend `lead`. */
static bool divide(RewriteJob *job, Sum value, Addend lead, int unknown, const Syntax *place, Sum *parts)
{
    Sum stride = unknown ? (Sum){{{1, {unknown}}}, 1} : constant_sum(lead.factor), row = {0}, column = {0};
    if (unknown)
        column = split_sum(value, unknown, &row);
    for (int i = 0; !unknown && i < value.count; i++) {
        Addend addend = value.addends[i];
        bool is_number = !addend.unknowns[0];
        addend.factor = is_number || addend.factor % lead.factor == 0 ? addend.factor / lead.factor : 0;
        row = sum_plus(row, 1, (Sum){{addend}, 1});
        column = sum_plus(value, -lead.factor, row);
    }
    for (int carry = -1; carry <= 1; carry++) {
        parts[0] = sum_plus(row, carry, constant_sum(1));
        parts[1] = sum_plus(column, -carry, stride);
        parts[2] = stride;
        if (is_below(job, parts[1], stride, place))
            return true;
    }
    return false;
}

/* Recovers `i` and `j` from `i * n + j`, where the loops keep `j` below `n`. */
static void add_subscript(RewriteJob *job, const Levels *levels, const Syntax *place, Sum value, Subscripts *all)
{
    if (all->count == MOST_SUBSCRIPTS)
        return;
    all->strides[all->count] = constant_sum(0);
    all->values[all->count++] = value;
    int varying = 0;
    for (int i = 0; i < value.count; i++)
        varying += !is_fixed_sum(job, (Sum){{value.addends[i]}, 1}, levels->effects);
    Sum best[3], parts[3];
    int64_t smallest = 0;
    for (int i = 0; varying > 1 && !value.is_lost && i < value.count; i++)
        for (int k = 0; k < HIGHEST_DEGREE; k++) {
            Addend lead = value.addends[i];
            int unknown = lead.unknowns[k];
            bool is_stride =
                unknown ? lead.unknowns[1] && is_fixed_during(job, job->atoms.items[unknown - 1], levels->effects)
                        : k == 1 && lead.unknowns[0] && lead.factor > 1;
            if (is_stride && (!smallest || lead.factor < smallest) && divide(job, value, lead, unknown, place, parts)) {
                smallest = unknown ? 1 : lead.factor;
                best[0] = parts[0], best[1] = parts[1], best[2] = parts[2];
            }
        }
    if (smallest) {
        all->values[all->count - 1] = best[1];
        all->strides[all->count - 1] = best[2];
        add_subscript(job, levels, place, best[0], all);
    }
}

/* Narrows `meetings` to where both subscripts can be equal, and returns whether they can. */
static bool narrow_by(RewriteJob *job, const Levels *levels, Sum first, Sum second, int *meetings)
{
    int level = -1;
    int64_t factor = 0, gap;
    for (int i = 0; i < levels->count; i++) {
        Sum one, other;
        first = split_sum(first, levels->of_first[i]->unknown, &one);
        second = split_sum(second, levels->of_second[i]->unknown, &other);
        int64_t own;
        if (!are_equal_sums(one, other) || !is_constant_sum(one, &own) || (own && factor))
            return true;
        level = own ? i : level;
        factor += own;
    }
    if (!is_fixed_sum(job, first, levels->effects) || !is_constant_sum(sum_plus(first, -1, second), &gap))
        return true;
    if (!factor)
        return !gap;
    factor *= levels->of_first[level]->step;
    /* Such a stride may wrap around and come back to the same element. */
    if (factor > LARGEST_FACTOR || factor < -LARGEST_FACTOR)
        return true;
    if (gap % factor)
        return false;
    meetings[level] &= gap / factor > 0 ? MEETS_LATER : gap ? MEETS_EARLIER : MEETS_SAME;
    return meetings[level];
}

/* Programs do walk a whole matrix as `a[0][k]`, although C forbids it. */
static bool may_leave_row(RewriteJob *job, const Touch *touch)
{
    for (int i = 1; i < touch->path.count; i++) {
        Selector row = touch->path.items[i - 1], column = touch->path.items[i];
        int64_t value;
        if (!row.member && column.index && (!row.index || integer_constant(row.index, &value)) &&
            !is_below(job, sum_of(job, column.index), constant_sum(column.length), touch->node))
            return column.length > 0;
    }
    return false;
}

static bool narrow_by_selectors(RewriteJob *job, const Levels *levels, const Touch *first, const Touch *second,
                                int step, int *meetings)
{
    Sum one = sum_of(job, first->path.items[step].index), other = sum_of(job, second->path.items[step].index);
    if (!narrow_by(job, levels, one, other, meetings))
        return false;
    Subscripts parts[2] = {0};
    add_subscript(job, levels, first->node, one, &parts[0]);
    add_subscript(job, levels, second->node, other, &parts[1]);
    for (int i = 0; i < parts[0].count && i < parts[1].count; i++) {
        if (!are_equal_sums(parts[0].strides[i], parts[1].strides[i]))
            break;
        if (!narrow_by(job, levels, parts[0].values[i], parts[1].values[i], meetings))
            return false;
    }
    return true;
}

bool may_conflict(RewriteJob *job, const Levels *levels, const Touch *first, const Touch *second, int *meetings)
{
    if ((!first->writes && !second->writes) || !may_overlap(job, first, second))
        return false;
    for (int i = 0; i < levels->count; i++)
        meetings[i] = MEETS_ANY;
    bool have_same_base = first->variable ? first->variable == second->variable
                                          : first->pointer && are_same_expression(first->pointer, second->pointer) &&
                                                is_fixed_during(job, first->pointer, levels->effects);
    if (!have_same_base || may_leave_row(job, first) || may_leave_row(job, second))
        return true;
    for (int i = 0; i < first->path.count && i < second->path.count; i++)
        if (!first->path.items[i].member && !narrow_by_selectors(job, levels, first, second, i, meetings))
            return false;
    return true;
}

Touches shared_effects(RewriteJob *job, const Syntax *piece)
{
    Touches all = effects_of(job, piece), shared = {0};
    if (all.count > MOST_COMPARED)
        refuse_at(job, piece, "the loop has more than %d accesses", MOST_COMPARED);
    EACH (touch, all)
        if (!touch.variable || !touch.variable->is_automatic || !is_within(touch.variable->declaration, piece) ||
            touch.variable->declaration->parent == piece)
            PUSH(job->arena, shared, touch);
    return shared;
}
