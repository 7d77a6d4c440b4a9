/* Schedule trees and their loops, and the schedule that keeps the source's order. */
#include "analysis/intervals.h"
#include "analysis/places.h"
#include "analysis/relations.h"
#include "transform/edges.h"
#include "transform/plan.h"

#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/schedule_node.h>
#include <isl/union_set.h>

void name_box_ends(Plan *plan)
{
    Nest *nest = plan->nest;
    for (int end = 0; end < 2 * plan->rank; end++) {
        Symbol *symbol = plan->ends[end / 2][end % 2] = NEW(nest->arena, Symbol);
        *symbol = (Symbol){.id = nest->symbols.count, .kind = SYMBOL_VALUE, .least = INT64_MIN, .greatest = INT64_MAX};
        PUSH(nest->arena, nest->symbols, symbol);
    }
}

static void release_loops(void *loops)
{
    isl_ast_node_free(loops);
}

isl_ast_node *loops_of(const Plan *plan, isl_schedule *schedule)
{
    isl_ast_build *build = isl_ast_build_alloc(plan->nest->program->isl);
    isl_ast_node *loops = isl_ast_build_node_from_schedule(build, schedule);
    isl_ast_build_free(build);
    arena_defer(plan->nest->arena, release_loops, loops);
    return loops;
}

isl_id *statement_id(Nest *nest, const Statement *statement)
{
    return isl_id_alloc(nest->program->isl, arena_format(nest->arena, "S%d", statement->index), (void *)statement);
}

isl_schedule *schedule_of(Nest *nest, const Statement *statement, isl_set *instances)
{
    return isl_schedule_from_domain(
        isl_union_set_from_set(isl_set_set_tuple_id(instances, statement_id(nest, statement))));
}

isl_schedule *add_loop(Nest *nest, isl_schedule *schedule, const Statements *leaves, const Poly *const *axis,
                       const char *mark)
{
    isl_union_pw_aff *places = isl_union_pw_aff_empty_ctx(nest->program->isl);
    EACH (leaf, *leaves) {
        isl_aff *place = isl_aff_set_tuple_id(poly_aff(nest, axis[leaf->index], leaf->loop->depth), isl_dim_in,
                                              statement_id(nest, leaf));
        places = isl_union_pw_aff_union_add(places, isl_union_pw_aff_from_aff(place));
    }
    isl_schedule_node *node = isl_schedule_node_child(isl_schedule_get_root(schedule), 0);
    isl_schedule_free(schedule);
    node = isl_schedule_node_insert_partial_schedule(node, isl_multi_union_pw_aff_from_union_pw_aff(places));
    node = isl_schedule_node_band_member_set_ast_loop_type(node, 0, isl_ast_loop_atomic);
    if (mark)
        node = isl_schedule_node_insert_mark(node, isl_id_alloc(nest->program->isl, mark, NULL));
    schedule = isl_schedule_node_get_schedule(node);
    isl_schedule_node_free(node);
    return schedule;
}

Statement *body_of_band(const Plan *plan)
{
    Nest *nest = plan->nest;
    Statement *statement = NEW(nest->arena, Statement);
    statement->loop = plan->band[plan->rank - 1];
    statement->next = statement->loop->header;
    EACH (block, nest->blocks)
        if (is_within(block->loop, statement->loop))
            PUSH(nest->arena, statement->blocks, block);
    EACH (scalar, nest->scalars)
        if (scalar->kind != SCALAR_INDUCTION)
            PUSH(nest->arena, statement->scalars, scalar);
    for (int level = 0; level < plan->rank; level++) {
        const Poly *skew = poly_scale(nest->arena, poly_symbol(nest->arena, nest->root->counter),
                                      plan->is_pipeline && level ? nest->skew : 0);
        statement->coordinates[level] =
            poly_add(nest->arena, poly_symbol(nest->arena, plan->band[level]->counter), skew);
    }
    return statement;
}

bool schedule_band(Plan *plan)
{
    Nest *nest = plan->nest;
    Arena *arena = nest->arena;
    Statement *statement = body_of_band(plan);
    plan->box[0] = (Interval){formula_poly(arena, nest->root->first),
                              formula_poly(arena, poly_offset(arena, nest->root->end, -1))};
    bool is_bounded = interval_is_bounded(plan->box[0]);
    for (int level = 1; level < plan->rank; level++) {
        plan->box[level] =
            interval_of(nest, statement->coordinates[level], place_of_iterations(nest, plan->band[level]));
        is_bounded &= interval_is_bounded(plan->box[level]);
    }
    name_box_ends(plan);
    isl_schedule *schedule = schedule_of(nest, statement, instances_of(nest, statement, plan->rank, plan->ends));
    for (Loop *loop = statement->loop; loop; loop = loop->parent) {
        bool is_independent = loop == statement->loop && !loop->children.count && is_free_of_conflicts(nest, loop);
        schedule =
            add_loop(nest, schedule, &(Statements){&statement, 1, 1},
                     (const Poly *[]){poly_symbol(arena, loop->counter)}, is_independent ? MARK_INDEPENDENT : NULL);
    }
    plan->loops = loops_of(plan, schedule);
    return plan->loops && is_bounded;
}
