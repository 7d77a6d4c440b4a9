/* References that only some iterations make, though a directive names their elements for all. */
#include "rewrite/annotation/dvmh/arrays.h"

/* Whether two references to the array agree in the dimensions that are split. */
static bool is_same_place(const Reference *first, const Reference *second)
{
    bool is_same = first->array == second->array;
    for (int i = 0; is_same && i < first->array->rank; i++)
        is_same = !first->array->axes[i]->is_split || (are_parallel(first->subscripts[i], second->subscripts[i]) &&
                                                       first->subscripts[i].offset == second->subscripts[i].offset);
    return is_same;
}

/* Whether every way through the node has a reference to the same place, which therefore lies within its array. */
static bool always_touches(const Node *node, const Reference *wanted, References all)
{
    EACH (reference, all)
        if (reference.use.name == node)
            return is_same_place(&reference, wanted);
    enum CXBinaryOperatorKind sign = binary_operator(node);
    Node *const *parts = node->children.items;
    if (node->kind == CXCursor_IfStmt || node->kind == CXCursor_ConditionalOperator ||
        node->kind == CXCursor_SwitchStmt || sign == CXBinaryOperator_LAnd || sign == CXBinaryOperator_LOr)
        return always_touches(parts[0], wanted, all) ||
               (node->children.count == 3 && always_touches(parts[1], wanted, all) &&
                always_touches(parts[2], wanted, all));
    EACH (child, node->children)
        if (always_touches(child, wanted, all))
            return true;
    return false;
}

static bool is_made_in_each_iteration(Arena *arena, const Choice *choice, const Reference *reference, References all)
{
    for (int level = 0; level < choice->depth; level++)
        if (has_jump_to(arena, choice->band.items[level].loop, CXCursor_ContinueStmt))
            return false;
    return always_touches(choice->loop, reference, all);
}

/* Whether the body compares the variable, as it would to keep a subscript in range or to pick out an iteration. */
static bool compares(const Choice *choice, const Entity *variable)
{
    const Node *body = choice->band.items[choice->depth - 1].body;
    EACH (name, variable->uses)
        for (const Node *outer = name; is_inside(outer, body) && outer->kind != CXCursor_ArraySubscriptExpr;
             outer = outer->parent)
            if (binary_operator(outer) >= CXBinaryOperator_LT && binary_operator(outer) <= CXBinaryOperator_NE)
                return true;
    return false;
}

/* Whether constants show that a counter stays within the array's dimension. */
static bool counts_within(const Choice *choice, const Entity *counter, const Array *array, int dimension)
{
    CXType type = type_of_variable(array->variable);
    for (int i = 0; i < dimension; i++)
        type =
            clang_getCanonicalType(is_array_type(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type));
    int64_t start, bound, extent = clang_getArraySize(type);
    EACH (head, choice->band)
        if (head.counter == counter && is_constant(head.start, &start) && is_constant(head.bound, &bound)) {
            enum CXBinaryOperatorKind sign = binary_operator(head.loop->children.items[1]);
            int64_t last = bound - (sign == CXBinaryOperator_LT) + (sign == CXBinaryOperator_GT);
            return start >= 0 && start < extent && last >= 0 && last < extent;
        }
    return false;
}

bool stays_in_array(Arena *arena, const Choice *choice, const Reference *reference, References all)
{
    bool is_bare = true;
    for (int i = 0; i < reference->array->rank; i++) {
        Subscript own = reference->subscripts[i];
        is_bare &= !reference->array->axes[i]->is_split || !own.variable ||
                   (own.scale == 1 && !own.offset &&
                    (!compares(choice, own.variable) || counts_within(choice, own.variable, reference->array, i)));
    }
    return is_bare || is_made_in_each_iteration(arena, choice, reference, all);
}

/* No iteration writes what the others read. But where only one reads an element, it may have written that before. */
bool may_read_own_write(Arena *arena, const Choice *choice, const Reference *reference, References all)
{
    bool picks = false;
    for (int level = 0; level < choice->depth; level++)
        picks |= compares(choice, choice->band.items[level].counter);
    bool writes_before = false;
    EACH (other, all)
        writes_before |= may_write(other.use) && may_be_same(other.array, reference->array) &&
                         !is_inside(reference->use.name, other.use.whole->parent);
    return picks && writes_before && !is_made_in_each_iteration(arena, choice, reference, all);
}
