#include "transform/plan.h"

#include "analysis/assertions.h"
#include "analysis/copies.h"
#include "analysis/counting.h"
#include "analysis/names.h"
#include "analysis/relations.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"
#include "analysis/webs.h"

#include <string.h>

enum {
    FEWEST_ITERATIONS = 64, /* a shorter nest would lose more by the test than any launch could win */
    PLENTY_OF_TRIPS = 256,  /* enough to share out without collapsing */
    UNROLLED_TRIPS = 32,    /* a loop of fewer constant trips is better off keeping its constant bounds */
};

/* The obstacles that are no news to the author of a `parallel` directive. */
static const char too_short[] = "it has too few iterations to gain from threads",
                  inner_is_better[] = "the loop inside it runs in parallel with less waiting";

static int64_t constant_trips(const Loop *loop)
{
    int64_t trips;
    return poly_differ_by_constant(loop->end, loop->first, &trips) ? trips : INT64_MAX;
}

LLVMValueRef phi_in_band(const Nest *nest, const Scalar *scalar, const Loop *loop)
{
    if (loop == nest->root)
        return scalar->phi;
    LLVMValueRef outer = phi_in_band(nest, scalar, loop->parent);
    LLVMValueRef phi = outer ? without_exit_phis(next_value(loop->parent, outer)) : NULL;
    return phi && loop_carrying(nest, phi) == loop && initial_value(loop, phi) == outer ? phi : NULL;
}

bool only_roots_set_errno(const Nest *nest)
{
    EACH (call, nest->errno_setters) {
        const char *name = symbol_name(callee_of(call));
        if (!LLVMIsDeclaration(callee_of(call)) || (strcmp(name, "sqrt") != 0 && strcmp(name, "sqrtf") != 0))
            return false;
    }
    return true;
}

/* Whether the header's phis can be had for any iteration: as inductions, or as the root's reductions and last values.
 */
static bool has_known_phis(Nest *nest, Loop *loop)
{
    Map carried = {0};
    EACH (scalar, nest->scalars) {
        if (scalar->kind != SCALAR_INDUCTION && !phi_in_band(nest, scalar, loop))
            return false;
        if (scalar->kind != SCALAR_INDUCTION)
            map_mark(nest->arena, &carried, phi_in_band(nest, scalar, loop));
    }
    EACH_PHI (phi, loop->header->ir)
        if (!map_get(&carried, phi) && (!step_of(nest, phi) || poly_has_symbol(step_of(nest, phi), is_opaque, NULL)))
            return false;
    return true;
}

/* What `outer` computes itself is repeated for each inner iteration, so it must not read what the nest writes. */
Loop *collapsible_child(Nest *nest, Loop *outer)
{
    Loop *inner = perfectly_nested(nest, outer);
    if (!inner || is_kept_sequential(inner) || leaves_early(inner) || outer->exiting != outer->header ||
        inner->exiting != inner->header || inner->header == inner->latch || !is_affine(inner->first) ||
        !is_affine(inner->end) || !has_known_phis(nest, inner))
        return NULL;
    EACH (access, nest->accesses)
        if (access->block->loop == outer &&
            (access->reference->object->is_written || access->reference->object->is_unknown))
            return NULL;
    EACH_INSTRUCTION (instruction, inner->header->ir)
        if (bridge_has_side_effects(instruction))
            return NULL;
    return inner;
}

static Loop *next_in_band(Nest *nest, Loop *outer)
{
    Loop *inner = collapsible_child(nest, outer);
    return inner && are_copies_scratch_of(nest, inner) ? inner : NULL;
}

static const char *plan_collapse(Plan *plan)
{
    Nest *nest = plan->nest;
    int64_t trips = constant_trips(nest->root);
    bool has_grid = nest->program->surroundings.is_cluster;
    while (plan->rank < HEDDLE_MAX_RANK && (has_grid || trips == INT64_MAX || trips < PLENTY_OF_TRIPS)) {
        Loop *inner = next_in_band(nest, plan->band[plan->rank - 1]);
        bool is_last_of_many = inner && plan->rank > 1 && !inner->children.count && !has_grid;
        if (!inner || is_last_of_many || constant_trips(inner) < (inner->children.count ? 2 : UNROLLED_TRIPS) ||
            !is_free_of_conflicts(nest, inner))
            break;
        plan->band[plan->rank++] = inner;
        if (__builtin_mul_overflow(trips, constant_trips(inner), &trips))
            trips = INT64_MAX;
    }
    return plan->rank == 1 ? "its iterations are shared out where their number pays for it"
                           : "its iterations are shared out where their number pays for it, together with those of the "
                             "loop inside if they are few";
}

bool restarts_at_nan(const Scalar *scalar)
{
    return scalar->kind == SCALAR_REDUCTION && takes_unordered(scalar->reduction, LLVMTypeOf(scalar->phi));
}

bool has_results_by_rows(const Plan *plan)
{
    EACH (scalar, plan->nest->scalars)
        if (plan->is_pipeline && restarts_at_nan(scalar) && !is_reduced_by_directive(plan->nest, scalar))
            return true;
    return false;
}

/* Tiles change the order of iterations, which only exact arithmetic and permitted sums can bear. */
bool can_be_tiled(const Nest *nest, const Scalar *scalar)
{
    if (scalar->kind != SCALAR_REDUCTION)
        return scalar->kind == SCALAR_INDUCTION;
    if (!scalar->reduction.predicate || integer_width(scalar->phi))
        return true;
    LLVMValueRef comparison = scalar->comparison;
    return comparison && !restarts_at_nan(scalar) &&
           bridge_never_negative_zero(nest->program->module,
                                      operand(comparison, in_web(&scalar->web, operand(comparison, 0))));
}

static bool writes_blocks(const Nest *nest)
{
    EACH (section, nest->sections)
        if (section.writes && !section.slope && !section.references.items[0]->copy &&
            section.references.items[0]->block->loop)
            return false;
    return true;
}

/* Why a pipeline is not launched, or NULL. */
static const char *pipeline_obstacle(Nest *nest)
{
    Loop *inner = next_in_band(nest, nest->root);
    if (!inner)
        return "its wavefronts need two plain loops, with no private array that outlasts an inner iteration";
    if (constant_trips(inner) < (has_parallel_directive(nest->program, nest->extract) ? 2 : UNROLLED_TRIPS))
        return "its rows are too short for wavefronts";
    /* Ranks that split the inner loop would have to exchange all their data first. */
    bool is_cluster = nest->program->surroundings.is_cluster, suits_ranks = is_cluster && writes_blocks(nest);
    if (inner->children.count && is_free_of_conflicts(nest, inner) && !suits_ranks)
        return inner_is_better;
    if (inner->children.count && is_cluster && !suits_ranks)
        return "its iterations write the same elements, so only the loops inside it can be distributed";
    EACH (object, nest->objects)
        if (object->is_local && (!LLVMIsAAllocaInst(object->pointer) || !is_scratch_of(nest, object, inner)))
            return "each row has memory of its own, which tiles would lose";
    EACH (scalar, nest->scalars)
        if (!can_be_tiled(nest, scalar) && !is_reduced_by_directive(nest, scalar) && !restarts_at_nan(scalar))
            return "wavefronts would change which iteration sets a variable last";
    return only_roots_set_errno(nest) ? NULL : "wavefronts would change which call sets `errno` last";
}

bool has_known_results(Nest *nest)
{
    EACH_INSTRUCTION (instruction, nest->finish->ir) {
        LLVMValueRef value = opcode(instruction) == LLVMStore ? without_exit_phis(operand(instruction, 0)) : NULL;
        if (value && loop_carrying(nest, value) != nest->root && LLVMIsAInstruction(value) &&
            block_around(nest, value) != nest->entry)
            return false;
    }
    EACH (scalar, nest->scalars)
        if (scalar->kind == SCALAR_INDUCTION && !progress_of(nest, scalar->phi, nest->root->end))
            return false;
    return nest->root->exits.items[0].to == nest->finish->ir;
}

static const char *obstacle(Nest *nest)
{
    if (nest->verdict == VERDICT_SEQUENTIAL)
        return nest->blockers.items[0].message;
    if (constant_trips(nest->root) < 2 ||
        (constant_iterations(nest) < FEWEST_ITERATIONS && !has_parallel_directive(nest->program, nest->extract)))
        return too_short;
    if (!has_known_results(nest) || !estimate_work(nest, NULL))
        return "the values that it leaves cannot be reconstructed";
    return nest->verdict == VERDICT_PIPELINE ? pipeline_obstacle(nest) : NULL;
}

bool guards_independence(const Nest *nest)
{
    EACH (guard, nest->guards)
        if (guard.kind == GUARD_INDEPENDENCE)
            return true;
    return false;
}

static bool is_doubtful(const Nest *nest)
{
    EACH (copy, nest->copies)
        if (copy->reduction.op)
            return true;
    return guards_independence(nest) || nest->exclusions.count || nest->error_slice.count;
}

bool is_denied_threads(const Plan *plan)
{
    return !plan->rank && plan->why != too_short && plan->why != inner_is_better;
}

Plan *plan_nest(Nest *nest)
{
    Plan *plan = NEW(nest->arena, Plan);
    plan->nest = nest;
    plan->why = obstacle(nest);
    if (plan->why)
        return plan;
    plan->band[plan->rank++] = nest->root;
    plan->end = nest->root->end;
    plan->is_pipeline = nest->verdict == VERDICT_PIPELINE;
    plan->is_doubtful = is_doubtful(nest);
    if (plan->is_pipeline) {
        plan->band[plan->rank++] = nest->root->children.items[0];
        plan->why = "its tiles run in wavefronts where their number pays for it";
    } else {
        plan->why = plan_collapse(plan);
    }
    if (!schedule_band(plan) || nest->is_stale || isl_ctx_last_error(nest->program->isl) != isl_error_none)
        *plan = (Plan){.nest = nest, .why = "scheduling it exceeds the budget"};
    return plan;
}
