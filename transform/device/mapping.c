/* Chooses the loops whose iterations become a device's threads. */
#include "analysis/assertions.h"
#include "analysis/copies.h"
#include "analysis/footprint.h"
#include "analysis/intervals.h"
#include "analysis/names.h"
#include "analysis/places.h"
#include "analysis/relations.h"
#include "analysis/sets.h"
#include "analysis/symbols.h"
#include "transform/device/device.h"
#include "transform/inner_loops.h"
#include "transform/tiling.h"

/* An innermost loop of fewer constant trips is better unrolled within a thread. */
enum { FEWEST_MAPPED_TRIPS = 16, LONGEST_UNROLLED_BODY = 150, MOST_STAGES = 12, ISL_BUDGET = 4000000 };

typedef LIST(Loop *) Loops;

bool is_rectangular(const Loop *loop)
{
    return !poly_scope(loop->first) && !poly_scope(loop->end);
}

const char *obstacle_to_leaving(Nest *nest)
{
    const Surroundings *surroundings = &nest->program->surroundings;
    if (has_attribute(nest->extract->host, "sanitize_address"))
        return "the address sanitizer cannot follow it there";
    if (surroundings->tests_exceptions)
        return "the program tests floating-point exceptions, which are not raised elsewhere";
    if (nest->error_slice.count)
        return "the test for its error path needs its data on the host";
    if (calls_unknown_code(nest))
        return "it calls code that Heddle cannot see";
    EACH (section, nest->sections)
        if (!is_bounded_section(&section))
            return arena_format(nest->arena, "the part of `%s` that it touches cannot be known beforehand",
                                object_name(nest, section.object));
    return NULL;
}

/* Each thread has private arrays of its own, and updates reduction arrays atomically. */
static bool is_parallel_on_device(Nest *nest, const Loop *loop)
{
    EACH (object, nest->objects) {
        Object shared = *object;
        shared.references = (References){0};
        EACH (reference, object->references)
            if (!reference->copy)
                PUSH(nest->arena, shared.references, reference);
        if (object->is_local ? object->references.count && !is_scratch_of(nest, object, loop)
                             : !has_no_conflicts(nest, &shared, loop))
            return false;
    }
    EACH (object, nest->in_place)
        if (!has_no_conflicts(nest, object, loop))
            return false;
    return !has_unseen_conflicts(nest) && can_have_thread_copies(nest, loop);
}

static bool is_short(const Loop *loop)
{
    int64_t trips;
    return !loop->children.count && poly_differ_by_constant(loop->end, loop->first, &trips) &&
           trips < FEWEST_MAPPED_TRIPS;
}

/* How well neighbouring iterations of the loop keep to neighbours in memory. */
static int density_along(const Cut *cut, const Statement *statement, const Loop *loop)
{
    int density = 0;
    int64_t step;
    EACH (access, cut->nest->accesses) {
        if (!is_within(access->block->loop, statement->loop) || access->reference->copy ||
            access->reference->object->is_local ||
            (statement->accesses.count && !map_get(&statement->needs, access->instruction)))
            continue;
        Motion motion = motion_of(cut, access, loop, &step);
        density += (motion <= MOTION_DENSE  ? motion == MOTION_DENSE
                    : motion == MOTION_NEAR ? 0
                                            : -2) *
                   (1 + access->writes) * depth_of(access->block->loop);
    }
    return density;
}

static bool is_light(const Nest *nest, const Statement *statement)
{
    int size = 0;
    EACH (block, statement->blocks)
        EACH_INSTRUCTION (instruction, block->ir) {
            bool is_heavy = block->loop != statement->loop ||
                            (callee_of(instruction) && !LLVMGetIntrinsicID(callee_of(instruction)));
            size += block->is_excluded ? 0 : is_heavy ? LONGEST_UNROLLED_BODY : 1;
        }
    return size < LONGEST_UNROLLED_BODY && !nest->copies.count;
}

static void place_loop(Nest *nest, Stage *stage, int dimension, Loop *loop, const Poly *coordinate)
{
    Arena *arena = nest->arena;
    const Poly *counter = poly_symbol(arena, loop->counter);
    stage->rank++;
    stage->loops[dimension] = loop;
    stage->coordinates[dimension] = coordinate ? coordinate : counter;
    if (is_rectangular(loop) && poly_equal(stage->coordinates[dimension], counter))
        stage->box[dimension] =
            (Interval){formula_poly(arena, loop->first), formula_poly(arena, poly_offset(arena, loop->end, -1))};
    else
        stage->box[dimension] = interval_of(nest, stage->coordinates[dimension], place_of_iterations(nest, loop));
}

/* Takes the root, the densest of the parallel loops for X, and the deepest of the others. */
static Stage sweep_over(const Cut *cut, Statement *statement, Loops parallel, bool keeps_order)
{
    Stage stage = {.statement = statement, .kind = keeps_order ? HEDDLE_ORDERED_SWEEP : HEDDLE_SWEEP};
    Loop *across = LAST(parallel);
    for (int i = parallel.count; !keeps_order && i-- > 0;)
        if (density_along(cut, statement, parallel.items[i]) > density_along(cut, statement, across))
            across = parallel.items[i];
    place_loop(cut->nest, &stage, HEDDLE_X, across, NULL);
    statement->innermost = across;
    for (int i = parallel.count; i-- > 0 && stage.rank < HEDDLE_MAX_RANK;)
        if (parallel.items[i] != across && (stage.rank < HEDDLE_MAX_RANK - 1 || !i || across == parallel.items[0]))
            place_loop(cut->nest, &stage, HEDDLE_X - stage.rank, parallel.items[i], NULL);
    bool maps_all = stage.rank == statement->loop->depth;
    if (!keeps_order && maps_all && is_light(cut->nest, statement))
        stage.kind = HEDDLE_UNROLLED_SWEEP;
    return stage;
}

static Statement *body_of(Nest *nest, Loop *loop)
{
    return body_of_band(&(Plan){.nest = nest, .rank = 1, .band = {loop}});
}

static Stage collapse(Nest *nest)
{
    bool keeps_order = false;
    EACH (scalar, nest->scalars)
        keeps_order |= !can_be_tiled(nest, scalar);
    Loops parallel = {0};
    PUSH(nest->arena, parallel, nest->root);
    while (!(keeps_order && parallel.count == HEDDLE_MAX_RANK)) {
        Loop *loop = collapsible_child(nest, LAST(parallel));
        if (!loop || is_short(loop) || !is_parallel_on_device(nest, loop))
            break;
        PUSH(nest->arena, parallel, loop);
    }
    return sweep_over(&(Cut){.nest = nest}, body_of(nest, LAST(parallel)), parallel, keeps_order);
}

static Stage wavefront(const Plan *plain)
{
    Statement *statement = body_of_band(plain);
    Stage stage = {.statement = statement, .kind = HEDDLE_WAVEFRONT};
    place_loop(plain->nest, &stage, HEDDLE_Y, plain->band[0], statement->coordinates[0]);
    place_loop(plain->nest, &stage, HEDDLE_X, plain->band[1], statement->coordinates[1]);
    return stage;
}

static bool contract(Cut *cut, Statement *statement, const Edges *edges, Loops parallel, Stage *stage)
{
    int depth = statement->loop->depth;
    bool may_fit = depth >= ROLES && depth <= HEDDLE_STAGE_RANK && parallel.count == depth - 1;
    EACH (edge, *edges)
        may_fit &= edge.kind == EDGE_ACCUMULATES;
    SCOPED_SET *instances = may_fit ? instances_of(cut->nest, statement, 0, NULL) : NULL;
    Contraction *contraction = may_fit ? match_contraction(cut, statement, (2U << depth) - 2, edges, instances) : NULL;
    if (!contraction || !fits_device(cut, statement, contraction))
        return false;
    *stage = (Stage){.statement = statement, .kind = HEDDLE_CONTRACTION};
    for (Role role = ROWS; role < ROLES; role++)
        place_loop(cut->nest, stage, HEDDLE_Y + (int)role, contraction->loops[role], NULL);
    EACH (loop, parallel) {
        if (loop == contraction->loops[STEPS])
            return false;
        if (loop != contraction->loops[ROWS] && loop != contraction->loops[COLUMNS])
            place_loop(cut->nest, stage, HEDDLE_Z, loop, NULL);
    }
    statement->contraction = contraction;
    statement->innermost = contraction->loops[COLUMNS];
    return true;
}

static Stage stage_for(Cut *cut, Statement *statement, const Edges *all)
{
    Nest *nest = cut->nest;
    Edges own = {0};
    EACH (edge, *all)
        if (edge.source == statement && edge.sink == statement)
            PUSH(nest->arena, own, edge);
    Loops parallel = {0};
    for (int depth = 1; depth <= statement->loop->depth; depth++) {
        Loop *loop = loop_at(statement->loop, depth);
        Axis axis = axis_of_loop(cut, loop);
        if (depth == 1 || (!is_crossed(nest, &own, axis, false) && !is_crossed(nest, &own, axis, true)))
            PUSH(nest->arena, parallel, loop);
    }
    Stage stage;
    return contract(cut, statement, &own, parallel, &stage) ? stage : sweep_over(cut, statement, parallel, false);
}

/* Gives each statement a kernel of its own, if that lets the heaviest use more loops than `rank` or contract them. */
static bool distribute(DevicePlan *device, int rank)
{
    Nest *nest = device->plan.nest;
    bool may_coincide = false;
    EACH (separation, nest->separations)
        may_coincide |= separation.may_coincide;
    EACH (copy, nest->copies)
        if (copy->is_live_after)
            return false;
    if (nest->program->options.keeps_loop_order || has_unseen_conflicts(nest) ||
        restructuring_of(nest) != RESTRUCTURE_AS_IT_IS || !can_be_scheduled(nest, nest->root))
        return false;
    Cut *cut = cut_nest(nest);
    if (!connect_statements(cut) || cut->statements.count > MOST_STAGES ||
        heaviest_of(&cut->statements)->loop->depth <= rank)
        return false;
    Edges edges = find_edges(cut, true);
    EACH (edge, edges)
        if (edge.source->index > edge.sink->index)
            return false;
    EACH (statement, cut->statements)
        PUSH(nest->arena, device->stages, stage_for(cut, statement, &edges));
    const Stage *heavy = main_stage(device);
    if (heavy->kind != HEDDLE_CONTRACTION && (heavy->rank <= rank || may_coincide))
        return false;
    device->plan.cut = cut;
    /* The edges know nothing of two names for one array. */
    for (int i = 0; i < nest->separations.count; i++)
        nest->separations.items[i].may_coincide = false;
    return lay_out_temporaries(&device->plan, &cut->statements);
}

/* The loops and tests that one point runs. A rectangular loop's box says all that there is to its bounds. */
static isl_ast_node *schedule_point(const Plan *plan, const Stage *stage)
{
    Nest *nest = plan->nest;
    Arena *arena = nest->arena;
    Statement *statement = stage->statement;
    const Condition *inside = condition_constant(arena, true);
    const int depth = statement->loop->depth;
    Loops left = {0};
    for (Loop *loop = statement->loop; loop; loop = loop->parent) {
        int dimension = 0;
        while (dimension < HEDDLE_MAX_RANK && stage->loops[dimension] != loop)
            dimension++;
        if (dimension == HEDDLE_MAX_RANK)
            PUSH(arena, left, loop);
        else
            inside = condition_and(
                arena, inside,
                condition_equal(arena, stage->coordinates[dimension], poly_symbol(arena, plan->ends[dimension][0])));
        if (dimension == HEDDLE_MAX_RANK || !is_rectangular(loop) ||
            !poly_equal(stage->coordinates[dimension], poly_symbol(arena, loop->counter)))
            inside = condition_and(arena, inside, place_of_iterations(nest, loop)->condition);
    }
    isl_schedule *schedule = schedule_of(nest, statement, condition_set(nest, inside, depth, AT_LEAST));
    const Poly **axis = NEW_ARRAY(arena, const Poly *, statement->index + 1);
    EACH (loop, left) {
        axis[statement->index] = poly_symbol(arena, loop->counter);
        schedule = add_loop(nest, schedule, &(Statements){&statement, 1, 1}, axis, NULL);
    }
    return loops_of(plan, schedule);
}

static bool schedule_stages(DevicePlan *device)
{
    Nest *nest = device->plan.nest;
    bool is_complete = true;
    name_box_ends(&device->plan);
    for (Stage *stage = device->stages.items; stage != device->stages.items + device->stages.count; stage++) {
        for (int dimension = 0; dimension < HEDDLE_STAGE_RANK; dimension++)
            is_complete &= !stage->loops[dimension] || interval_is_bounded(stage->box[dimension]);
        if (stage->kind != HEDDLE_CONTRACTION)
            is_complete &= (stage->body = schedule_point(&device->plan, stage)) != NULL;
    }
    return is_complete && !nest->is_stale && isl_ctx_last_error(nest->program->isl) == isl_error_none;
}

DevicePlan *plan_device(const Plan *plain)
{
    Nest *nest = plain->nest;
    DevicePlan *device = NEW(nest->arena, DevicePlan);
    device->plan = (Plan){.nest = nest, .rank = HEDDLE_MAX_RANK, .end = plain->end};
    device->reports_errno = nest->errno_setters.count && nest->program->surroundings.reads_errno;
    device->obstacle = is_kept_on_host(nest) ? "its region's `targets` leave devices out" : obstacle_to_leaving(nest);
    if (device->obstacle || (device->obstacle = obstacle_in_copies(nest)))
        return device;
    isl_ctx_reset_error(nest->program->isl);
    isl_ctx_reset_operations(nest->program->isl);
    isl_ctx_set_max_operations(nest->program->isl, ISL_BUDGET);
    Stage whole = plain->is_pipeline ? wavefront(plain) : collapse(nest);
    if (plain->is_pipeline || !whole.statement->loop->children.count || !distribute(device, whole.rank)) {
        device->plan.cut = NULL;
        device->stages.count = 0;
        PUSH(nest->arena, device->stages, whole);
    }
    if (!schedule_stages(device))
        device->obstacle = "mapping it to a grid exceeds the budget";
    isl_ctx_reset_error(nest->program->isl);
    isl_ctx_set_max_operations(nest->program->isl, 0);
    if (!device->obstacle)
        build_pieces(device);
    return device;
}

const Stage *main_stage(const DevicePlan *device)
{
    Statements statements = {0};
    EACH (stage, device->stages)
        PUSH(device->plan.nest->arena, statements, stage.statement);
    return &device->stages.items[heaviest_of(&statements)->index];
}

const char *describe_mapping(const DevicePlan *device)
{
    Nest *nest = device->plan.nest;
    const Stage *stage = main_stage(device);
    int line = position_of(nest->arena, bridge_loop_location(source_loop(nest, stage->loops[HEDDLE_X]))).line;
    const char *how =
        stage->kind == HEDDLE_CONTRACTION ? "its contraction runs in tiles of shared memory and registers"
        : stage->kind == HEDDLE_WAVEFRONT ? "its tiles run in wavefronts"
        : stage->kind == HEDDLE_ORDERED_SWEEP
            ? "each thread takes iterations that follow each other"
            : arena_format(nest->arena, "neighbouring threads take neighbouring iterations of the loop at line %d",
                           line);
    const char *kernels =
        device->stages.count > 1 ? arena_format(nest->arena, " as %d kernels", device->stages.count) : "";
    return arena_format(nest->arena, "where its span pays for the copies, it runs on the device%s, and %s", kernels,
                        how);
}
