/* Pipelines in OpenMP. A thread runs a whole row, and waits for the row before as far ahead as dependences reach.
 *
 * A wait costs as much as many iterations, so rows wait and report once for each block of columns. The last columns
 * wait one by one, and none for a column beyond them: with Clang 22, a wait for the first such column never ends. */
#include "rewrite/annotation/openmp.h"

#include <string.h>

enum { BLOCK = 32, STEEPEST_SKEW = 4 };

/* The report at the body's end repeats the inner head's text. */
static bool hides_head(Arena *arena, const Head *inner)
{
    if (inner->body->kind != CXCursor_CompoundStmt)
        return false;
    EACH (statement, inner->body->children)
        EACH (declaration, statement->children)
            for (int part = 0; part < 2 && statement->kind == CXCursor_DeclStmt && declaration->entity; part++) {
                Nodes all = nodes_in(arena, inner->loop->children.items[part]);
                EACH (node, all)
                    if (node->kind == CXCursor_DeclRefExpr &&
                        strcmp(text_from_clang(arena, clang_getCursorSpelling(node->cursor)),
                               declaration->entity->name) == 0)
                        return true;
            }
    return false;
}

const char *check_pipeline(Arena *arena, const Choice *choice)
{
    const Head *inner = &choice->band.items[1];
    EACH (head, choice->band)
        if (!head.is_plain || (head.step != 1 && head.step != -1) || !is_integer_type(type_of(head.start)))
            return "an `ordered` pipeline needs counters that step by one from an integer";
    EACH (head, choice->band)
        if (!is_signed_type(type_of_variable(head.counter)))
            return "GCC miscompiles the waits of an `ordered` pipeline with an unsigned counter";
    if (hides_head(arena, inner))
        return "its body declares a name that the waits of an `ordered` pipeline need from outside";
    EACH (copy, choice->copies)
        if (copy.is_induction || (copy.last && copy.variable == inner->counter))
            return arena_format(arena, "an `ordered` pipeline cannot keep the value of `%s`", copy.variable->name);
    if (number_at(choice->plan, "skew") > STEEPEST_SKEW)
        return "its dependences reach too far ahead for the waits of an `ordered` pipeline";
    EACH (head, choice->band)
        if (!text_of(head.start) || !text_of(head.bound))
            return "the head of one of its loops lies inside a macro";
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

/* The test that the loop has iterations, or NULL if it always has. */
static const char *entry_test(Arena *arena, const Head *head)
{
    int64_t start, bound;
    if (is_constant(head->start, &start) && is_constant(head->bound, &bound) &&
        (head->step > 0 ? start < bound : start > bound))
        return NULL;
    CXType type = clang_getUnqualifiedType(type_of_variable(head->counter));
    const char *cast = type.kind == type_of(head->start).kind
                           ? ""
                           : arena_format(arena, "(%s)", text_from_clang(arena, clang_getTypeSpelling(type)));
    CXString sign = clang_getBinaryOperatorKindSpelling(binary_operator(head->loop->children.items[1]));
    return arena_format(arena, "%s%s %s %s", cast, enclosed_text(arena, head->start), text_from_clang(arena, sign),
                        enclosed_text(arena, head->bound));
}

void skip_empty_pipeline(Arena *arena, const Choice *choice)
{
    Strings tests = {0};
    EACH (head, choice->band)
        strings_add_once(arena, &tests, entry_test(arena, &head));
    if (!tests.count)
        return;
    add_statement_before(arena, choice->loop, IN_PLACE,
                         arena_format(arena, "if (%s) {", strings_join(arena, &tests, " && ")));
    add_after(arena, choice->loop, IN_PLACE, "}");
}
