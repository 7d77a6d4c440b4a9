/* The head of a `for` loop, in the form that OpenMP and DVMH share. */
#include "rewrite/annotation/choice.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

static bool is_counter(const Head *head, const Node *node)
{
    return node->kind == CXCursor_DeclRefExpr && node->entity == head->counter && !node->is_parenthesized;
}

static bool read_start(Head *head, Node *start)
{
    head->declares_counter = start->kind == CXCursor_DeclStmt && start->children.count;
    if (head->declares_counter) {
        const Node *declaration = start->children.items[0];
        if (start->children.count != 1 || !declaration->children.count ||
            clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration->cursor)))
            return false;
        head->counter = declaration->entity;
        head->start = LAST(declaration->children);
        unsigned name;
        clang_getExpansionLocation(clang_getCursorLocation(declaration->cursor), NULL, NULL, NULL, &name);
        return head->start->kind != CXCursor_InitListExpr &&
               !token_is(start->text, token_after(start->text, token_after(start->text, (int)name).end), "(");
    }
    if (binary_operator(start) != CXBinaryOperator_Assign || start->is_parenthesized)
        return false;
    head->counter = start->children.items[0]->entity;
    head->start = start->children.items[1];
    return head->counter && is_counter(head, start->children.items[0]);
}

/* Returns the direction in which the step's operator goes, or 0. Stores what it adds or subtracts, unless that is 1. */
static int read_step(Head *head, const Node *step, Node **amount)
{
    enum CXUnaryOperatorKind unary = unary_operator(step);
    enum CXBinaryOperatorKind binary = binary_operator(step);
    if (step->is_parenthesized || !step->children.count || !is_counter(head, step->children.items[0]))
        return 0;
    if (unary >= CXUnaryOperator_PostInc && unary <= CXUnaryOperator_PreDec)
        return unary == CXUnaryOperator_PostInc || unary == CXUnaryOperator_PreInc ? 1 : -1;
    *amount = LAST(step->children);
    if (binary != CXBinaryOperator_Assign)
        return (binary == CXBinaryOperator_AddAssign) - (binary == CXBinaryOperator_SubAssign);
    const Node *sum = *amount;
    head->is_plain = false;
    if (!binary_operator(sum) || sum->is_parenthesized || !is_counter(head, sum->children.items[0]))
        return 0;
    *amount = sum->children.items[1];
    return (binary_operator(sum) == CXBinaryOperator_Add) - (binary_operator(sum) == CXBinaryOperator_Sub);
}

static bool read_test(Head *head, const Node *test, int direction)
{
    enum CXBinaryOperatorKind sign = binary_operator(test);
    if (!sign || test->is_parenthesized)
        return false;
    int side = !is_counter(head, test->children.items[0]);
    head->bound = test->children.items[!side];
    head->is_plain &= !side && sign != CXBinaryOperator_NE;
    int towards = (sign == CXBinaryOperator_LT || sign == CXBinaryOperator_LE) -
                  (sign == CXBinaryOperator_GT || sign == CXBinaryOperator_GE);
    return is_counter(head, test->children.items[side]) &&
           (sign == CXBinaryOperator_NE ? head->step == direction : towards == (side ? -direction : direction));
}

static bool is_zero(const Node *node)
{
    int64_t value;
    return is_constant(node, &value) && !value;
}

/* A directive reads `!=` as `<` or `>`, so the counter must not get to its bound by wrapping around. */
static bool may_wrap_to_bound(const Head *head, CXType type)
{
    if (binary_operator(head->loop->children.items[1]) != CXBinaryOperator_NE ||
        (is_signed_type(type) && clang_Type_getSizeOf(type) >= (long long)sizeof(int)))
        return false;
    return head->step > 0 ? !is_zero(head->start) : is_signed_type(type) || !is_zero(head->bound);
}

/* Whether the constants of the head already lie further apart, with one more step, than the type can hold. */
static bool has_too_wide_range(const Head *head, CXType type)
{
    int64_t start, bound;
    long double first = is_constant(head->start, &start) ? (long double)start : 0;
    long double last = is_constant(head->bound, &bound) ? (long double)bound : 0;
    return fabsl(last - first) + (long double)llabs(head->step) >
           ldexpl(1, (8 * (int)clang_Type_getSizeOf(type)) - is_signed_type(type));
}

/* A directive converts the bound to the counter's type, and counts the iterations in that. */
static bool has_countable_type(const Head *head)
{
    CXType type = type_of_variable(head->counter);
    int64_t size = clang_Type_getSizeOf(type), bound;
    if (!is_integer_type(type) || type.kind == CXType_Bool || type.kind == CXType_Enum)
        return type.kind == CXType_Pointer;
    return size <= (long long)sizeof(long) && !may_wrap_to_bound(head, type) && !has_too_wide_range(head, type) &&
           (size >= (long long)sizeof(int) || (llabs(head->step) == 1 && is_constant(head->bound, &bound) &&
                                               bound >= 0 && bound < (1 << (8 * size - 1)) - 1));
}

/* Where such a bound lies beyond the counter's type, the loop has no iterations, but the converted one may give some.
 */
static bool has_wider_bound(const Head *head)
{
    CXType type = type_of_variable(head->counter), own = type_of(head->bound);
    int64_t bound;
    return is_integer_type(type) && clang_Type_getSizeOf(own) > clang_Type_getSizeOf(type) &&
           !(is_constant(head->bound, &bound) && bound >= 0 && bound <= INT32_MAX) &&
           (is_signed_type(own) || head->step <= 0);
}

/* Whether the test converts a signed counter to an unsigned type. A directive compares in the counter's type. */
static bool drops_sign(const Head *head)
{
    CXType type = type_of_variable(head->counter), own = type_of(head->bound);
    return is_signed_type(type) && is_integer_type(own) && !is_signed_type(own) &&
           clang_Type_getSizeOf(own) >= (long long)sizeof(int) &&
           clang_Type_getSizeOf(own) >= clang_Type_getSizeOf(type);
}

/* The ends that may be negative in the counter's type, and must not be for a directive. */
static Nodes ends_that_may_change_sign(Arena *arena, const Head *head)
{
    int64_t sign_bit = (8 * clang_Type_getSizeOf(type_of_variable(head->counter))) - 1, value;
    Node *candidates[] = {head->start, head->step > 0 ? NULL : head->bound};
    Nodes ends = {0};
    for (int i = 0; drops_sign(head) && i < COUNT(candidates); i++)
        if (candidates[i] && (!is_constant(candidates[i], &value) || value >> sign_bit))
            PUSH(arena, ends, candidates[i]);
    return ends;
}

static bool can_state_conditions(Arena *arena, const Head *head)
{
    long long size = clang_Type_getSizeOf(type_of_variable(head->counter));
    Nodes ends = ends_that_may_change_sign(arena, head);
    int64_t value;
    EACH (end, ends)
        if (!text_of(end) || is_constant(end, &value) || size < (long long)sizeof(int))
            return false;
    return !has_wider_bound(head) || (text_of(head->bound) && size == sizeof(int));
}

Strings test_conditions(Arena *arena, const Head *head)
{
    CXType type = type_of_variable(head->counter);
    const char *name = clang_Type_getSizeOf(type) > (long long)sizeof(int) ? "long"
                       : is_signed_type(type)                              ? "int"
                                                                           : "unsigned";
    Strings tests = {0};
    if (has_wider_bound(head)) {
        const char *bound = enclosed_text(arena, head->bound);
        PUSH(arena, tests, arena_format(arena, "(%s)%s == %s", name, bound, bound));
    }
    Nodes ends = ends_that_may_change_sign(arena, head);
    EACH (end, ends)
        PUSH(arena, tests,
             are_same_type(type_of(end), type) ? arena_format(arena, "%s >= 0", enclosed_text(arena, end))
                                               : arena_format(arena, "(%s)%s >= 0", name, enclosed_text(arena, end)));
    return tests;
}

const char *read_head(Arena *arena, Node *loop, Head *head)
{
    static const char irregular[] = "a directive needs a `for` loop that sets, tests and steps one counter";
    *head = (Head){loop, .is_plain = true};
    if (loop->kind != CXCursor_ForStmt || loop->children.count != 4 || !read_start(head, loop->children.items[0]))
        return irregular;
    Node *amount = NULL;
    int direction = read_step(head, loop->children.items[2], &amount);
    head->body = LAST(loop->children);
    head->step = 1;
    if (amount && !is_constant(amount, &head->step))
        head->step = 0;
    if (head->step < 0 && head->step > INT32_MIN) {
        head->step = -head->step;
        direction = -direction;
    }
    head->step *= direction;
    head->is_plain &= is_integer_type(type_of_variable(head->counter));
    if (!direction || !read_test(head, loop->children.items[1], direction) ||
        may_change(arena, head->body, head->counter))
        return irregular;
    if (!has_countable_type(head) || !can_state_conditions(arena, head))
        return "a directive cannot count in the type of its counter";
    Node *parts[] = {head->start, head->bound, amount};
    for (int i = 0; i < COUNT(parts); i++)
        if (parts[i] && (!is_pure(arena, parts[i]) || names(parts[i], head->counter) ||
                         (i == 2 && !is_integer_type(type_of(amount)))))
            return "its start, bound or step has side effects or uses the counter, and a directive may evaluate them "
                   "at any time";
    return NULL;
}
