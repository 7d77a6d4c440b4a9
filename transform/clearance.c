/* In a factorization, a tile depends on itself only where it touches a diagonal. Finds the test for the others. */
#include "analysis/places.h"
#include "analysis/symbols.h"
#include "transform/tiling.h"

enum { ROOMY_SIDE = 16, MOST_PIECES = 24 };

/* Holds if `condition`, on the statement's counters, holds throughout the box. */
static const Condition *throughout(const Plan *plan, const Statement *statement, const Condition *condition)
{
    Arena *arena = plan->nest->arena;
    if (condition->kind == CONDITION_AND)
        return condition_and(arena, throughout(plan, statement, condition->left),
                             throughout(plan, statement, condition->right));
    const Poly *poly = condition->poly;
    for (int level = 0; poly && level < plan->rank; level++) {
        const Poly *place = statement->coordinates[level], *slope;
        Loop *loop = poly_scope(place);
        int64_t shift, weight;
        if (!loop || !poly_differ_by_constant(place, poly_symbol(arena, loop->counter), &shift) ||
            !poly_divide(arena, poly, poly_symbol(arena, loop->counter), &slope) || !poly_is_constant(slope, &weight))
            return condition_constant(arena, false);
        poly = poly_substitute(
            arena, poly, loop->counter,
            poly_offset(arena, poly_symbol(arena, plan->ends[level][weight < 0]), -shift - (weight < 0)));
    }
    return poly && !poly_scope(poly) ? condition_at_least(arena, poly, poly_constant(arena, 0), 0)
                                     : condition_constant(arena, false);
}

/* The roomy boxes that the statement fills. */
static isl_set *filled_boxes(const Plan *plan, const Statement *statement)
{
    Arena *arena = plan->nest->arena;
    const Condition *is_filled = condition_constant(arena, true);
    for (Loop *loop = statement->loop; loop; loop = loop->parent)
        is_filled = condition_and(arena, is_filled,
                                  throughout(plan, statement, place_of_iterations(plan->nest, loop)->condition));
    for (int level = 0; level < plan->rank; level++)
        is_filled = condition_and(arena, is_filled,
                                  condition_at_least(arena, poly_symbol(arena, plan->ends[level][1]),
                                                     poly_symbol(arena, plan->ends[level][0]), ROOMY_SIDE));
    return isl_set_params(condition_set(plan->nest, is_filled, 0, AT_MOST));
}

static isl_set *boxes_holding(const Plan *plan, Edge edge)
{
    isl_map *pairs = isl_map_intersect_domain(isl_map_copy(edge.pairs),
                                              instances_of(plan->nest, edge.source, plan->rank, plan->ends));
    pairs = isl_map_intersect_range(pairs, instances_of(plan->nest, edge.sink, plan->rank, plan->ends));
    return isl_set_remove_divs(isl_map_params(pairs));
}

static const Condition *is_outside(Nest *nest, isl_basic_set *piece)
{
    Arena *arena = nest->arena;
    isl_constraint_list *constraints = isl_basic_set_get_constraint_list(piece);
    const Condition *outside = condition_constant(arena, false);
    for (int i = 0; i < isl_constraint_list_size(constraints); i++) {
        isl_constraint *constraint = isl_constraint_list_get_at(constraints, i);
        const Poly *poly = parameter_part(nest, constraint);
        outside = condition_or(arena, outside, condition_at_least(arena, poly_constant(arena, 0), poly, 1));
        if (isl_constraint_is_equality(constraint))
            outside = condition_or(arena, outside, condition_at_least(arena, poly, poly_constant(arena, 0), 1));
        isl_constraint_free(constraint);
    }
    isl_constraint_list_free(constraints);
    isl_basic_set_free(piece);
    return outside;
}

static bool is_filling(const Plan *plan, const Statement *statement)
{
    SCOPED_SET *filled = filled_boxes(plan, statement);
    return !set_is_empty(filled);
}

const Condition *find_clearance(const Plan *plan, const Edges *edges, Edges *left)
{
    Nest *nest = plan->nest;
    if (!is_filling(plan, heaviest_of(&plan->cut->statements)))
        return NULL;
    const Condition *is_clear = condition_constant(nest->arena, true);
    int piece_count = 0;
    EACH (edge, *edges) {
        bool may_go = edge.kind != EDGE_ACCUMULATES && edge.source->index >= edge.sink->index;
        SCOPED_SET *holding = may_go ? boxes_holding(plan, edge) : NULL;
        for (int end = 0; may_go && end < 2; end++) {
            SCOPED_SET *filled = filled_boxes(plan, end ? edge.sink : edge.source);
            may_go = set_is_empty(filled) || isl_set_is_subset(filled, holding) == isl_bool_false;
        }
        if (!may_go) {
            PUSH(nest->arena, *left, edge);
            continue;
        }
        isl_basic_set_list *pieces = isl_set_get_basic_set_list(holding);
        for (int i = 0; i < isl_basic_set_list_size(pieces); i++, piece_count++)
            is_clear = condition_and(nest->arena, is_clear, is_outside(nest, isl_basic_set_list_get_at(pieces, i)));
        isl_basic_set_list_free(pieces);
    }
    return left->count < edges->count && piece_count <= MOST_PIECES ? is_clear : NULL;
}
