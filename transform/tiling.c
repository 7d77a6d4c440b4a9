#include "transform/tiling.h"

#include "analysis/assertions.h"
#include "analysis/counting.h"
#include "analysis/scalars.h"
#include "transform/contraction.h"

#include <string.h>

enum { MOST_STATEMENTS = 24, ISL_BUDGET = 4000000, FEWEST_ITERATIONS = 1024 };

/* A new order must take at most this share of the old one's estimated time. */
static const double worthwhile_share = 0.75;

Statement *heaviest_of(const Statements *statements)
{
    Statement *heaviest = statements->items[0];
    EACH (statement, *statements)
        if (statement->loop->depth != heaviest->loop->depth     ? statement->loop->depth > heaviest->loop->depth
            : !statement->contraction != !heaviest->contraction ? statement->contraction != NULL
                                                                : statement->needs.count > heaviest->needs.count)
            heaviest = statement;
    return heaviest;
}

static int scheduled_depth(const Nest *nest, const Loop *loop)
{
    if (!can_be_scheduled(nest, loop))
        return 0;
    int depth = loop->depth;
    EACH (child, loop->children)
        depth = scheduled_depth(nest, child) > depth ? scheduled_depth(nest, child) : depth;
    return depth;
}

static bool has_reduction_array(const Nest *nest)
{
    EACH (copy, nest->copies)
        if (copy->reduction.op)
            return true;
    return false;
}

Restructuring restructuring_of(Nest *nest)
{
    EACH (blocker, nest->blockers)
        if (strcmp(blocker.code, "dependence") != 0)
            return RESTRUCTURE_NEVER;
    EACH (scalar, nest->scalars)
        if (scalar->kind == SCALAR_CARRIED && !is_pointer(scalar->phi))
            return RESTRUCTURE_NEVER;
    EACH (loop, nest->loops) {
        if (is_kept_sequential(loop))
            return RESTRUCTURE_NEVER;
        count_loop(nest, loop);
    }
    int depth = scheduled_depth(nest, nest->root);
    if (depth < 2 || nest->has_open_stack || !only_roots_set_errno(nest) ||
        constant_iterations(nest) < FEWEST_ITERATIONS)
        return RESTRUCTURE_NEVER;
    if (nest->verdict != VERDICT_PARALLEL)
        return RESTRUCTURE_FOOTPRINT;
    return !has_reduction_array(nest) ? RESTRUCTURE_AS_IT_IS : depth > 2 ? RESTRUCTURE_FOOTPRINT : RESTRUCTURE_NEVER;
}

/* Whether the root only repeats a computation that has sums of its own, which is then better tiled on its own. */
static bool repeats_sums(const Cut *cut)
{
    const Statement *heavy = heaviest_of(&cut->statements);
    const Access *store = heavy->accumulator.store;
    int64_t step;
    EACH (access, heavy->accesses)
        if (motion_of(cut, access, cut->nest->root, &step) != MOTION_STILL)
            return false;
    for (Loop *loop = heavy->loop; store && loop->parent; loop = loop->parent)
        if (motion_of(cut, store, loop, &step) == MOTION_STILL)
            return true;
    return heavy->accumulator.temporary != NULL;
}

static const char *describe(const Plan *plan, const Order *order)
{
    Arena *arena = plan->nest->arena;
    const Statement *heavy = heaviest_of(&order->leaves);
    Strings steps = {0};
    bool is_skewed = false;
    for (int level = 1; level < plan->rank; level++)
        is_skewed |= plan->tiling.slopes[level][0] || plan->tiling.slopes[level][1];
    PUSH(arena, steps,
         arena_format(arena, "where the sizes pay for it, it runs in %stiles%s", is_skewed ? "skewed " : "",
                      plan->is_pipeline ? " along wavefronts" : ""));
    if (plan->cut->temporaries.count)
        PUSH(arena, steps, "with temporaries expanded into arrays");
    if (heavy->contraction)
        PUSH(arena, steps, "with a contraction on packed operands in registers");
    else if (heavy->wave_length)
        PUSH(arena, steps, "with neighbouring rows side by side");
    else if (heavy->innermost && heavy->innermost != heavy->loop)
        PUSH(arena, steps,
             arena_format(arena, "with the loop at line %d innermost",
                          position_of(arena, bridge_loop_location(source_loop(plan->nest, heavy->innermost))).line));
    if (plan->clear_loops)
        PUSH(arena, steps, "with faster loops for tiles off the diagonals");
    return strings_join(arena, &steps, ", ");
}

static bool is_faster(double cycles, double than)
{
    return cycles < worthwhile_share * than;
}

/* A private array that is read later gets its last values from the original loop. */
static const Poly *end_of_launch(Nest *nest)
{
    EACH (copy, nest->copies)
        if (copy->is_live_after)
            return poly_offset(nest->arena, nest->root->end, -1);
    return nest->root->end;
}

/* Whether the user's flags let LLVM round one copy of the statement otherwise than another. */
static bool has_loose_arithmetic(const Statement *statement)
{
    EACH (block, statement->blocks)
        EACH_INSTRUCTION (instruction, block->ir)
            if (LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction))
                return true;
    return false;
}

/* Whether the rounding of some sum depends on where tiles end. */
static bool reorders_sums(const Nest *nest, const Statements *leaves)
{
    EACH (scalar, nest->scalars)
        if (scalar->kind == SCALAR_REDUCTION && is_inexact(scalar->reduction, LLVMTypeOf(scalar->phi)))
            return true;
    EACH (leaf, *leaves)
        if (leaf->sums.count || has_loose_arithmetic(leaf))
            return true;
    return false;
}

/* Whether each scalar bears any order, or else has results by rows, which run side by side and each in its order. */
static bool suits_scalars(const Plan *plan, const Order *order)
{
    Nest *nest = plan->nest;
    bool needs_order = false;
    EACH (scalar, nest->scalars)
        needs_order |= scalar->kind == SCALAR_REDUCTION && !can_be_tiled(nest, scalar);
    if (!needs_order)
        return true;
    const Statement *body = order->leaves.items[0];
    return has_results_by_rows(plan) && plan->rank == 2 && !plan->clear_loops && order->leaves.count == 1 &&
           body->wave_length == body->loop && body->innermost == nest->root && body->loop->parent == nest->root &&
           poly_equal(body->coordinates[0], poly_symbol(nest->arena, nest->root->counter));
}

/* Orders the tiles and builds their loops, if that is of any use. */
static bool schedule_tiles(Plan *plan, const Edges *edges, bool has_threads)
{
    Edges few = {0};
    plan->is_clear = plan->is_root_parallel ? NULL : find_clearance(plan, edges, &few);
    Order clear = plan->is_clear ? order_tile(plan, &few) : (Order){0}, any = order_tile(plan, edges);
    if (clear.schedule && is_faster(clear.cycles, any.cycles))
        plan->clear_loops = loops_of(plan, isl_schedule_copy(clear.schedule));
    const Order *usual = plan->clear_loops ? &clear : &any;
    bool gains = any.schedule && is_faster(usual->cycles, cycles_as_written(plan, edges));
    bool has_reuse = !plan->is_root_parallel && (!has_threads || plan->rank > 2);
    if (any.schedule && (gains || has_reuse))
        plan->loops = loops_of(plan, isl_schedule_copy(any.schedule));
    isl_schedule_free(clear.schedule);
    isl_schedule_free(any.schedule);
    if (!plan->loops || !suits_scalars(plan, &any))
        return false;
    size_tiles(plan, usual, gains);
    plan->why = describe(plan, usual);
    Statements leaves = any.leaves;
    for (int i = 0; plan->clear_loops && i < clear.leaves.count; i++)
        PUSH(plan->nest->arena, leaves, clear.leaves.items[i]);
    plan->tiling.follows_threads = !reorders_sums(plan->nest, &leaves);
    return lay_out_temporaries(plan, &leaves) && plan->pays && plan->most_points;
}

Plan *plan_tiling(Nest *nest, bool has_threads)
{
    isl_ctx *isl = nest->program->isl;
    if (nest->blockers.count || has_unseen_conflicts(nest) || (nest->keeps_conflicts && nest->dependences.count) ||
        nest->has_open_stack || !only_roots_set_errno(nest) || !can_be_scheduled(nest, nest->root) ||
        !has_known_results(nest))
        return NULL;
    isl_ctx_reset_operations(isl);
    isl_ctx_set_max_operations(isl, ISL_BUDGET);
    Plan *plan = NEW(nest->arena, Plan);
    *plan = (Plan){
        .nest = nest, .end = end_of_launch(nest), .cut = cut_nest(nest), .is_root_parallel = !nest->keeps_conflicts};
    if (!connect_statements(plan->cut) || plan->cut->statements.count > MOST_STATEMENTS ||
        heaviest_of(&plan->cut->statements)->loop->depth < 2 || (!plan->is_root_parallel && repeats_sums(plan->cut)))
        return NULL;
    Edges edges = find_edges(plan->cut, plan->is_root_parallel);
    if (!(plan->is_root_parallel ? find_parallel_band : find_permutable_band)(plan, &edges))
        return NULL;
    name_box_ends(plan);
    if (!schedule_tiles(plan, &edges, has_threads) || nest->is_stale || isl_ctx_last_error(isl) != isl_error_none)
        return NULL;
    /* The edges know nothing of two names for one array. */
    for (int i = 0; i < nest->separations.count; i++)
        nest->separations.items[i].may_coincide = false;
    return plan;
}
