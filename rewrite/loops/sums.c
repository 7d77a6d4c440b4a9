#include "rewrite/loops/sums.h"

#include "rewrite/loops/liveness.h"

#include <stdlib.h>
#include <string.h>

static void add_addend(Sum *sum, Addend addend)
{
    int place = 0;
    while (place < sum->count && memcmp(sum->addends[place].unknowns, addend.unknowns, sizeof addend.unknowns) != 0)
        place++;
    addend.factor += place < sum->count ? sum->addends[place].factor : 0;
    if (place == MOST_ADDENDS || addend.factor > LARGEST_FACTOR || addend.factor < -LARGEST_FACTOR)
        sum->is_lost = true;
    else if (addend.factor)
        sum->addends[place < sum->count ? place : sum->count++] = addend;
    else if (place < sum->count)
        sum->addends[place] = sum->addends[--sum->count];
}

Sum constant_sum(int64_t value)
{
    Sum sum = {0};
    add_addend(&sum, (Addend){value});
    return sum;
}

Sum sum_plus(Sum first, int64_t factor, Sum second)
{
    first.is_lost |= second.is_lost;
    for (int i = 0; i < second.count; i++) {
        second.addends[i].factor *= factor;
        add_addend(&first, second.addends[i]);
    }
    return first;
}

static int falling(const void *first, const void *second)
{
    return *(const int *)second - *(const int *)first;
}

static Sum sum_times(Sum first, Sum second)
{
    Sum product = {.is_lost = first.is_lost || second.is_lost};
    for (int i = 0; i < first.count; i++)
        for (int k = 0; k < second.count; k++) {
            int unknowns[2 * HIGHEST_DEGREE];
            Addend addend = {first.addends[i].factor * second.addends[k].factor};
            memcpy(unknowns, first.addends[i].unknowns, sizeof addend.unknowns);
            memcpy(unknowns + HIGHEST_DEGREE, second.addends[k].unknowns, sizeof addend.unknowns);
            qsort(unknowns, COUNT(unknowns), sizeof(int), falling);
            memcpy(addend.unknowns, unknowns, sizeof addend.unknowns);
            product.is_lost |= unknowns[HIGHEST_DEGREE] != 0;
            add_addend(&product, addend);
        }
    return product;
}

int unknown_for(RewriteJob *job, const Syntax *expression)
{
    for (int i = 0; i < job->atoms.count; i++)
        if (are_same_expression(job->atoms.items[i], expression))
            return i + 1;
    PUSH(job->arena, job->atoms, bare(expression));
    return job->atoms.count;
}

/* The value of a variable such as `int at = i * n + j`, if that expression still has it wherever the name is known. */
static const Syntax *value_behind(RewriteJob *job, const Entity *variable)
{
    const Syntax *value =
        is_plain_scalar(variable) && !variable->is_assigned ? initializer_of(variable->declaration) : NULL;
    if (!value || mentions(value, variable) || variable->declaration->parent->parent->kind != CXCursor_CompoundStmt)
        return NULL;
    for (const Syntax *later = variable->declaration->parent; later; later = sibling_of(later, 1))
        if (first_entrance(later) || !is_fixed_during(job, value, effects_of(job, later)))
            return NULL;
    return value;
}

static bool keeps_value(const Syntax *cast)
{
    CXType from = child_of(cast, -1)->type;
    return cast->kind == CXCursor_ParenExpr || fits_in(from, cast->type) ||
           (is_integer_type(from) && is_integer_type(cast->type) && clang_Type_getSizeOf(cast->type) == sizeof(void *));
}

Sum sum_of(RewriteJob *job, const Syntax *expression)
{
    int64_t value = 0;
    if (!expression || integer_constant(expression, &value))
        return constant_sum(value);
    if (!is_integer_type(expression->type))
        return (Sum){.is_lost = true};
    if (is_implicit_cast(expression) || expression->kind == CXCursor_ParenExpr ||
        expression->kind == CXCursor_CStyleCastExpr)
        return keeps_value(expression) ? sum_of(job, child_of(expression, -1)) : (Sum){.is_lost = true};
    enum CXBinaryOperatorKind kind = binary_kind(expression);
    const Syntax *left = child_of(expression, 0), *right = child_of(expression, 1);
    if ((kind == CXBinaryOperator_Add || kind == CXBinaryOperator_Sub) && is_integer_type(left->type))
        return sum_plus(sum_of(job, left), kind == CXBinaryOperator_Add ? 1 : -1, sum_of(job, right));
    if (kind == CXBinaryOperator_Mul)
        return sum_times(sum_of(job, left), sum_of(job, right));
    if (unary_kind(expression) == CXUnaryOperator_Minus)
        return sum_plus(constant_sum(0), -1, sum_of(job, left));
    const Syntax *behind = value_behind(job, variable_named_by(expression));
    Sum sum = behind ? sum_of(job, behind) : (Sum){.is_lost = true};
    return sum.is_lost ? (Sum){{{1, {unknown_for(job, expression)}}}, 1} : sum;
}

bool is_constant_sum(Sum sum, int64_t *value)
{
    *value = sum.count ? sum.addends[0].factor : 0;
    return !sum.is_lost && (!sum.count || (sum.count == 1 && !sum.addends[0].unknowns[0]));
}

bool are_equal_sums(Sum first, Sum second)
{
    int64_t difference;
    return is_constant_sum(sum_plus(first, -1, second), &difference) && !difference;
}

Sum split_sum(Sum sum, int unknown, Sum *multiplier)
{
    Sum rest = *multiplier = (Sum){.is_lost = sum.is_lost};
    for (int i = 0; i < sum.count; i++) {
        Addend addend = {sum.addends[i].factor};
        bool is_divided = false;
        for (int k = 0, kept = 0; k < HIGHEST_DEGREE; k++)
            if (!is_divided && sum.addends[i].unknowns[k] == unknown)
                is_divided = true;
            else
                addend.unknowns[kept++] = sum.addends[i].unknowns[k];
        add_addend(is_divided ? multiplier : &rest, addend);
    }
    return rest;
}

bool is_fixed_sum(RewriteJob *job, Sum sum, Touches effects)
{
    for (int i = 0; i < sum.count; i++)
        for (int k = 0; k < HIGHEST_DEGREE && sum.addends[i].unknowns[k]; k++)
            if (!is_fixed_during(job, job->atoms.items[sum.addends[i].unknowns[k] - 1], effects))
                return false;
    return !sum.is_lost;
}
