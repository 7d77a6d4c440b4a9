/* Subscripts in the linear form that directives take. */
#include "rewrite/annotation/dvmh/dvmh.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LARGEST_NUMBER = 1 << 30 };

static Subscript read_variable(Arena *arena, const Choice *choice, Entity *variable)
{
    for (int i = 0; i < choice->depth; i++)
        if (choice->band.items[i].counter == variable)
            return (Subscript){true, true, variable, 1};
    bool is_fixed = is_integer_type(type_of_variable(variable)) && !copy_of(choice, variable) &&
                    look_up(arena, choice->loop, variable->name) == variable;
    return (Subscript){is_fixed, false, variable, 1};
}

Subscript read_subscript(Arena *arena, const Choice *choice, Node *node)
{
    int64_t value;
    if (is_pure(arena, node) && is_constant(node, &value))
        return (Subscript){llabs(value) < LARGEST_NUMBER, .offset = value};
    if (node->kind == CXCursor_DeclRefExpr && is_variable(node->entity))
        return read_variable(arena, choice, node->entity);
    enum CXBinaryOperatorKind sign = binary_operator(node);
    if (sign != CXBinaryOperator_Add && sign != CXBinaryOperator_Sub && sign != CXBinaryOperator_Mul)
        return (Subscript){0};
    Subscript left = read_subscript(arena, choice, node->children.items[0]);
    Subscript right = read_subscript(arena, choice, node->children.items[1]);
    if (!left.is_known || !right.is_known || (left.variable && right.variable))
        return (Subscript){0};
    Subscript result = left.variable ? left : right;
    if (sign == CXBinaryOperator_Mul) {
        result.scale *= left.variable ? right.offset : left.offset;
        result.offset = left.offset * right.offset;
    } else {
        int direction = sign == CXBinaryOperator_Add ? 1 : -1;
        result.scale = left.scale + (direction * right.scale);
        result.offset = left.offset + (direction * right.offset);
    }
    result.is_known = result.scale && llabs(result.scale) < LARGEST_NUMBER && llabs(result.offset) < LARGEST_NUMBER;
    return result;
}

bool are_parallel(Subscript first, Subscript second)
{
    return first.is_known && second.is_known && first.variable == second.variable && first.scale == second.scale;
}

const char *spell_subscript(Arena *arena, Subscript subscript)
{
    if (!subscript.is_known)
        return "[]";
    if (!subscript.variable)
        return arena_format(arena, "[%" PRId64 "]", subscript.offset);
    const char *factor =
        subscript.scale == 1
            ? ""
            : arena_format(arena, subscript.scale < 0 ? "(%" PRId64 ") * " : "%" PRId64 " * ", subscript.scale);
    const char *rest = arena_format(arena, " %c %lld", subscript.offset < 0 ? '-' : '+', llabs(subscript.offset));
    return arena_format(arena, "[%s%s%s]", factor, subscript.variable->name, subscript.offset ? rest : "");
}

const char *spell_widths(Arena *arena, const Width *widths, int rank)
{
    const char *text = "";
    for (int i = 0; i < rank; i++)
        text = arena_format(arena, "%s[%" PRId64 ":%" PRId64 "]", text, widths[i].low, widths[i].high);
    return text;
}

void widen(Width *width, int64_t distance)
{
    width->low = -distance > width->low ? -distance : width->low;
    width->high = distance > width->high ? distance : width->high;
}
