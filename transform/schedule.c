#include "analysis/intervals.h"
#include "analysis/places.h"
#include "analysis/sets.h"
#include "transform/plan.h"

#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <stddef.h>
#include <stdlib.h>

static isl_id *box_parameter(Nest *nest, size_t offset)
{
    return isl_id_alloc(nest->program->isl, arena_format(nest->arena, "b%zu", offset), NULL);
}

int64_t box_offset(isl_id *id)
{
    return strtol(isl_id_get_name(id) + 1, NULL, 10);
}

/* Where the box's dimension `level` puts an iteration. */
static const Poly *coordinate(const Plan *plan, int level)
{
    Arena *arena = plan->nest->arena;
    const Poly *skew = poly_scale(arena, poly_symbol(arena, plan->band[0]->counter),
                                  plan->is_pipeline && level ? plan->nest->skew : 0);
    return poly_add(arena, poly_symbol(arena, plan->band[level]->counter), skew);
}

static isl_set *within_box(const Plan *plan, int level)
{
    Nest *nest = plan->nest;
    isl_id *begin = box_parameter(nest, offsetof(HeddleBox, begin) + ((size_t)level * sizeof(int64_t)));
    isl_id *end = box_parameter(nest, offsetof(HeddleBox, end) + ((size_t)level * sizeof(int64_t)));
    isl_space *space = isl_space_set_alloc(nest->program->isl, 0, (unsigned)plan->rank);
    space = isl_space_add_param_id(isl_space_add_param_id(space, isl_id_copy(begin)), isl_id_copy(end));
    isl_aff *place = isl_aff_align_params(poly_aff(nest, coordinate(plan, level), plan->rank), isl_space_copy(space));
    isl_set *from_begin =
        isl_aff_ge_set(isl_aff_copy(place), isl_aff_param_on_domain_space_id(isl_space_copy(space), begin));
    return isl_set_intersect(from_begin, isl_aff_lt_set(place, isl_aff_param_on_domain_space_id(space, end)));
}

static void release_schedule(void *schedule)
{
    isl_schedule_free(schedule);
}

static void release_loops(void *loops)
{
    isl_ast_node_free(loops);
}

bool schedule_band(Plan *plan)
{
    Nest *nest = plan->nest;
    Arena *arena = nest->arena;
    isl_set *domain = within_box(plan, 0);
    plan->box[0] = (Interval){formula_poly(arena, nest->root->first),
                              formula_poly(arena, poly_offset(arena, nest->root->end, -1))};
    bool is_bounded = interval_is_bounded(plan->box[0]);
    for (int level = 1; level < plan->rank; level++) {
        Place *iterations = place_of_iterations(nest, plan->band[level]);
        plan->box[level] = interval_of(nest, coordinate(plan, level), iterations);
        is_bounded &= interval_is_bounded(plan->box[level]);
        domain = isl_set_intersect(domain, condition_set(nest, iterations->condition, plan->rank, AT_LEAST));
        domain = isl_set_intersect(domain, within_box(plan, level));
    }
    Statement *statement = NEW(arena, Statement);
    statement->loop = plan->band[plan->rank - 1];
    domain = isl_set_set_tuple_id(domain, isl_id_alloc(nest->program->isl, "S", statement));

    isl_multi_aff *source_order =
        isl_multi_aff_reset_tuple_id(isl_multi_aff_identity_on_domain_space(isl_set_get_space(domain)), isl_dim_out);
    isl_schedule *schedule = isl_schedule_from_domain(isl_union_set_from_set(domain));
    plan->schedule =
        isl_schedule_insert_partial_schedule(schedule, isl_multi_union_pw_aff_from_multi_aff(source_order));
    arena_defer(arena, release_schedule, plan->schedule);

    isl_ast_build *build = isl_ast_build_alloc(nest->program->isl);
    plan->loops = isl_ast_build_node_from_schedule(build, isl_schedule_copy(plan->schedule));
    isl_ast_build_free(build);
    arena_defer(arena, release_loops, plan->loops);
    return plan->loops && is_bounded;
}
