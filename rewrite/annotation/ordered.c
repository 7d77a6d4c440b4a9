/* Pipelines in OpenMP. A thread runs a whole row, and waits for the row before as far ahead as dependences reach.
 *
 * A wait costs as much as many iterations, so rows wait and report once for each block of columns. The last columns
 * wait one by one, and none for a column beyond them: with Clang 22, a wait for the first such column never ends. */
#include "rewrite/annotation/openmp.h"

enum { BLOCK = 32, STEEPEST_SKEW = 4 };

const char *check_pipeline(Arena *arena, const Choice *choice)
{
    const Head *inner = &choice->band.items[1];
    EACH (head, choice->band)
        if (!head.is_plain || (head.step != 1 && head.step != -1))
            return "an `ordered` pipeline needs integer counters that step by one";
    EACH (copy, choice->copies)
        if (copy.is_induction || (copy.last && copy.variable == inner->counter))
            return arena_format(arena, "an `ordered` pipeline cannot keep the value of `%s`", copy.variable->name);
    if (number_at(choice->plan, "skew") > STEEPEST_SKEW)
        return "its dependences reach too far ahead for the waits of an `ordered` pipeline";
    if (!text_of(inner->start) || !text_of(inner->bound))
        return "the head of its inner loop lies inside a macro";
    if (choice->leaves_counter)
        return "an `ordered` pipeline cannot keep the value of its counter";
    if (has_jump_to(arena, inner->loop, CXCursor_ContinueStmt))
        return "a `continue` would skip the directive that ends an iteration of an `ordered` pipeline";
    const Nodes *block = inner->body->kind == CXCursor_CompoundStmt ? &inner->body->children : NULL;
    if (block ? !block->count || obstacle_around(block->items[0]) || obstacle_around(LAST(*block))
              : obstacle_around(inner->body) != NULL)
        return "the body of an `ordered` pipeline needs lines of its own";
    return NULL;
}

static const char *sink(Arena *arena, const Choice *choice, int ahead)
{
    const Head *outer = &choice->band.items[0], *inner = &choice->band.items[1];
    return arena_format(arena, " depend(sink: %s %c 1, %s%s)", outer->counter->name, outer->step > 0 ? '-' : '+',
                        inner->counter->name,
                        ahead ? arena_format(arena, " %c %d", inner->step > 0 ? '+' : '-', ahead) : "");
}

/* How far the counter is from one of its ends, which lies `below` it or above. */
static const char *distance(Arena *arena, const Head *head, const Node *end, bool is_below)
{
    const char *text = enclosed_text(arena, end), *counter = head->counter->name;
    return arena_format(arena, "%s - %s", is_below ? counter : text, is_below ? text : counter);
}

static void add_wait(Arena *arena, Node *statement, const char *condition, const char *clause)
{
    add_before(arena, statement, IN_PLACE, "}");
    add_before(arena, statement, IN_PLACE, arena_format(arena, "#pragma omp ordered%s", clause));
    add_statement_before(arena, statement, IN_PLACE, arena_format(arena, "if (%s) {", condition));
}

void add_pipeline(Arena *arena, const Choice *choice)
{
    const Head *inner = &choice->band.items[1];
    bool is_block = inner->body->kind == CXCursor_CompoundStmt;
    Node *first = is_block ? inner->body->children.items[0] : inner->body,
         *last = is_block ? LAST(inner->body->children) : inner->body;
    int skew = number_at(choice->plan, "skew"), reach = skew > 1 ? 2 * BLOCK : BLOCK;
    const char *begins_block =
        arena_format(arena, "(%s) %% %d == 0", distance(arena, inner, inner->start, inner->step > 0), BLOCK);
    const char *to_bound = distance(arena, inner, inner->bound, inner->step < 0);
    const char *is_near_end = arena_format(arena, "%s <= %d", to_bound, reach);
    enum CXBinaryOperatorKind sign = binary_operator(inner->loop->children.items[1]);
    bool excludes_bound = sign == CXBinaryOperator_LT || sign == CXBinaryOperator_GT;
    for (int ahead = skew; ahead > 0; ahead--)
        add_wait(arena, first, arena_format(arena, "%s && %s >= %d", is_near_end, to_bound, ahead + excludes_bound),
                 sink(arena, choice, ahead));
    add_wait(arena, first, is_near_end, sink(arena, choice, 0));
    add_wait(arena, first, arena_format(arena, "%s && %s > %d", begins_block, to_bound, reach),
             sink(arena, choice, reach));
    add_statement_after(arena, last, IN_PLACE, arena_format(arena, "if (%s || %s) {", begins_block, is_near_end));
    add_after(arena, last, IN_PLACE, "#pragma omp ordered depend(source)");
    add_after(arena, last, IN_PLACE, "}");
}
