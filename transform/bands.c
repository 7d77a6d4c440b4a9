/* Chooses the dimensions of a restructured nest's box: loops that may be cut into tiles. */
#include "analysis/intervals.h"
#include "analysis/places.h"
#include "analysis/symbols.h"
#include "transform/tiling.h"

#include <isl/schedule_node.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <string.h>

/* Larger ones would only string loops of known length together. */
enum { LARGEST_COEFFICIENT = 4, LARGEST_SHIFT = 8 };

bool find_parallel_band(Plan *plan, const Edges *edges)
{
    Nest *nest = plan->nest;
    Cut *cut = plan->cut;
    Loop *common = cut->statements.items[0]->loop;
    EACH (statement, cut->statements)
        common = common_loop(common, statement->loop);
    for (; plan->rank < HEDDLE_MAX_RANK && plan->rank < common->depth; plan->rank++) {
        Loop *loop = loop_at(common, plan->rank + 1);
        Axis axis = axis_of_loop(cut, loop);
        Interval range = interval_of(nest, poly_symbol(nest->arena, loop->counter), place_of_iterations(nest, loop));
        if (!interval_is_bounded(range) || is_crossed(nest, edges, axis, false) || is_crossed(nest, edges, axis, true))
            break;
        plan->band[plan->rank] = loop;
        plan->box[plan->rank] = range;
        EACH (statement, cut->statements)
            statement->coordinates[plan->rank] = axis[statement->index];
    }
    plan->box[0] = (Interval){formula_poly(nest->arena, nest->root->first),
                              formula_poly(nest->arena, poly_offset(nest->arena, plan->end, -1))};
    plan->tiling.parallel_rank = plan->rank;
    return plan->rank && interval_is_bounded(plan->box[0]);
}

/* The scheduler sees no parameters, which makes it several times faster and its answer true for all sizes. */
static isl_schedule *ask_scheduler(const Cut *cut, const Edges *edges)
{
    Nest *nest = cut->nest;
    isl_ctx *isl = nest->program->isl;
    isl_union_set *instances = isl_union_set_empty_ctx(isl);
    isl_union_map *dependences = isl_union_map_empty_ctx(isl);
    EACH (statement, cut->statements) {
        isl_set *own = isl_set_remove_divs(isl_set_project_out_all_params(instances_of(nest, statement, 0, NULL)));
        instances = isl_union_set_add_set(instances, isl_set_set_tuple_id(own, statement_id(nest, statement)));
    }
    EACH (edge, *edges) {
        isl_map *pairs =
            isl_map_coalesce(isl_map_remove_divs(isl_map_project_out_all_params(isl_map_copy(edge.pairs))));
        pairs = isl_map_set_tuple_id(pairs, isl_dim_in, statement_id(nest, edge.source));
        dependences =
            isl_union_map_add_map(dependences, isl_map_set_tuple_id(pairs, isl_dim_out, statement_id(nest, edge.sink)));
    }
    isl_options_set_schedule_whole_component(isl, 1);
    isl_options_set_schedule_treat_coalescing(isl, 0);
    isl_options_set_schedule_max_coefficient(isl, LARGEST_COEFFICIENT);
    isl_options_set_schedule_max_constant_term(isl, LARGEST_SHIFT);
    isl_schedule_constraints *constraints = isl_schedule_constraints_on_domain(instances);
    constraints = isl_schedule_constraints_set_coincidence(constraints, isl_union_map_copy(dependences));
    return isl_schedule_constraints_compute_schedule(isl_schedule_constraints_set_validity(constraints, dependences));
}

/* Takes `function`. */
static const Poly *poly_from(Nest *nest, const Statement *statement, isl_aff *function)
{
    int64_t number;
    const Poly *poly =
        integer_from(isl_aff_get_constant_val(function), &number) && isl_aff_dim(function, isl_dim_div) == 0
            ? poly_constant(nest->arena, number)
            : NULL;
    for (Loop *loop = statement->loop; poly && loop; loop = loop->parent)
        poly =
            integer_from(isl_aff_get_coefficient_val(function, isl_dim_in, loop->depth - 1), &number)
                ? poly_add(nest->arena, poly, poly_scale(nest->arena, poly_symbol(nest->arena, loop->counter), number))
                : NULL;
    isl_aff_free(function);
    return poly;
}

static Axis axis_from(const Cut *cut, isl_multi_union_pw_aff *band, int member)
{
    Nest *nest = cut->nest;
    Axis axis = NEW_ARRAY(nest->arena, const Poly *, cut->statements.count);
    isl_union_pw_aff *all = isl_multi_union_pw_aff_get_at(band, member);
    bool is_read = true;
    EACH (statement, cut->statements) {
        isl_space *space =
            isl_space_set_tuple_id(isl_space_set_alloc(nest->program->isl, 0, (unsigned)statement->loop->depth),
                                   isl_dim_set, statement_id(nest, statement));
        isl_pw_aff *own =
            isl_union_pw_aff_extract_pw_aff(all, isl_space_add_dims(isl_space_from_domain(space), isl_dim_out, 1));
        axis[statement->index] = isl_pw_aff_isa_aff(own) == isl_bool_true
                                     ? poly_from(nest, statement, isl_pw_aff_as_aff(isl_pw_aff_copy(own)))
                                     : NULL;
        is_read &= axis[statement->index] != NULL;
        isl_pw_aff_free(own);
    }
    isl_union_pw_aff_free(all);
    return is_read ? axis : NULL;
}

typedef struct {
    Axis axis;
    bool is_parallel;
} Member;

/* Stores the members of the outermost band, by the depth of the heaviest statement's loop that each runs along. */
static void find_members(const Cut *cut, const Edges *edges, Member *members)
{
    const Statement *heavy = heaviest_of(&cut->statements);
    isl_schedule *schedule = ask_scheduler(cut, edges);
    isl_schedule_node *node = isl_schedule_node_child(isl_schedule_get_root(schedule), 0);
    isl_multi_union_pw_aff *band = isl_schedule_node_get_type(node) == isl_schedule_node_band
                                       ? isl_schedule_node_band_get_partial_schedule(node)
                                       : NULL;

    for (int member = 0; band && member < isl_multi_union_pw_aff_size(band); member++) {
        Axis axis = axis_from(cut, band, member);
        const Loop *loop = axis ? poly_scope(axis[heavy->index]) : NULL;
        while (loop && (members[loop->depth].axis || !depends_on(axis[heavy->index], loop)))
            loop = loop->parent;
        if (loop && !is_crossed(cut->nest, edges, axis, false))
            members[loop->depth] = (Member){axis, !is_crossed(cut->nest, edges, axis, true)};
    }
    isl_multi_union_pw_aff_free(band);
    isl_schedule_node_free(node);
    isl_schedule_free(schedule);
}

/* The statement's place along the loops at `depth`. One that is not so deep stands at the end of the loop before it,
 * or else at the start of the next. NULL if there is neither. */
static const Poly *sunk_place(const Cut *cut, const Statement *statement, int depth)
{
    Arena *arena = cut->nest->arena;
    if (depth <= statement->loop->depth)
        return poly_symbol(arena, loop_at(statement->loop, depth)->counter);
    const Statement *neighbour = NULL;
    EACH (other, cut->statements)
        if (other->loop->depth >= depth && is_within(other->loop, statement->loop) &&
            (!neighbour || other->index < statement->index))
            neighbour = other;
    if (!neighbour)
        return NULL;
    Loop *loop = loop_at(neighbour->loop, depth);
    const Poly *place = neighbour->index < statement->index ? loop->end : loop->first;
    for (loop = loop->parent; place && loop != statement->loop; loop = loop->parent)
        place = poly_substitute(arena, place, loop->counter, sunk_place(cut, statement, loop->depth));
    return place && depth_of(poly_scope(place)) <= statement->loop->depth ? place : NULL;
}

/* Stores the source's own loops as the members; returns whether all of them may be tiled as they are. */
static bool find_plain_members(const Cut *cut, const Edges *edges, Member *members)
{
    for (int depth = heaviest_of(&cut->statements)->loop->depth; depth > 0; depth--) {
        Axis axis = NEW_ARRAY(cut->nest->arena, const Poly *, cut->statements.count);
        EACH (statement, cut->statements)
            if (!(axis[statement->index] = sunk_place(cut, statement, depth)))
                return false;
        if (is_crossed(cut->nest, edges, axis, false))
            return false;
        members[depth] = (Member){axis, !is_crossed(cut->nest, edges, axis, true)};
    }
    return true;
}

static int64_t coefficient_of(const Poly *poly, const Loop *loop)
{
    EACH_TERM (term, poly)
        if (term->degree == 1 && term->factors[0] == loop->counter)
            return term->coefficient;
    return 0;
}

/* Takes the skew out of a dimension, so that the runtime visits few empty tiles, and bounds what is left. */
static bool bound_dimension(Plan *plan, int level)
{
    Nest *nest = plan->nest;
    const Statement *heavy = heaviest_of(&plan->cut->statements);
    int64_t *slopes = plan->tiling.slopes[level];
    const Poly *rest = heavy->coordinates[level];
    for (int outer = level; level >= plan->tiling.parallel_rank && outer-- > 0;) {
        int64_t pace = coefficient_of(heavy->coordinates[outer], plan->band[outer]);
        slopes[outer] = pace ? coefficient_of(rest, plan->band[outer]) / pace : 0;
        rest = poly_subtract(nest->arena, rest, poly_scale(nest->arena, heavy->coordinates[outer], slopes[outer]));
    }
    EACH (statement, plan->cut->statements) {
        rest = statement->coordinates[level];
        for (int outer = 0; outer < level; outer++)
            rest =
                poly_subtract(nest->arena, rest, poly_scale(nest->arena, statement->coordinates[outer], slopes[outer]));
        Interval own = interval_of(nest, rest, place_of_iterations(nest, statement->loop));
        plan->box[level] = statement->index ? interval_hull(nest->arena, plan->box[level], own) : own;
    }
    return interval_is_bounded(plan->box[level]);
}

bool find_permutable_band(Plan *plan, const Edges *edges)
{
    const Statement *heavy = heaviest_of(&plan->cut->statements);
    Member members[DEEPEST_NEST + 1] = {0};
    if (!find_plain_members(plan->cut, edges, members)) {
        memset(members, 0, sizeof members);
        find_members(plan->cut, edges, members);
    }
    for (int depth = 1, count = 0; depth <= heavy->loop->depth; depth++)
        if (members[depth].axis && ++count > HEDDLE_MAX_RANK)
            members[depth].axis = NULL;
    for (int is_parallel = 1; is_parallel >= 0; is_parallel--)
        for (int depth = 1; depth <= heavy->loop->depth; depth++) {
            if (!members[depth].axis || members[depth].is_parallel != is_parallel)
                continue;
            EACH (statement, plan->cut->statements)
                statement->coordinates[plan->rank] = members[depth].axis[statement->index];
            plan->band[plan->rank++] = loop_at(heavy->loop, depth);
            plan->tiling.parallel_rank += is_parallel;
        }
    plan->is_pipeline = !plan->tiling.parallel_rank;
    bool is_bounded = plan->rank > plan->is_pipeline;
    for (int level = 0; level < plan->rank; level++)
        is_bounded = is_bounded && bound_dimension(plan, level);
    return is_bounded;
}
