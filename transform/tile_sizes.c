/* The sizes of tiles and of the scratch memory that they need, and the sizes of nests for which they pay. */
#include "analysis/intervals.h"
#include "analysis/places.h"
#include "analysis/symbols.h"
#include "transform/contraction.h"
#include "transform/target.h"
#include "transform/tiling.h"

enum {
    LONG_SIDE = 512,
    SHORTEST_LONG_SIDE = 64, /* along vectors */
    JAMMED_SIDE = 16,        /* of a loop that strides */
    WAVEFRONT_ROWS = 8,
    OUTER_SIDE = 32,
    SHORTEST_OUTER_SIDE = 2,
    CONTRACTION_SIDE = 192,
    SHORTEST_CONTRACTION_SIDE = 24,
    FEWEST_TRIPS = 16,
    FEWEST_PARALLEL_TRIPS = 2,
    LEAST_WORK = 1 << 18,
    WORK_PER_SHARED_BYTE = 16,
    SCRATCH_ALIGNMENT = 64,
};

static void set_side(Plan *plan, int level, int64_t least, int64_t most)
{
    plan->tiling.least[level] = least;
    plan->tiling.most[level] = most;
}

static bool expands_arrays(const Plan *plan)
{
    EACH (temporary, plan->cut->temporaries)
        if (temporary->object)
            return true;
    return false;
}

static void size_for_contraction(Plan *plan, const Contraction *contraction, int level)
{
    Loop *loop = plan->band[level];
    bool is_own =
        loop == contraction->loops[ROWS] || loop == contraction->loops[COLUMNS] || loop == contraction->loops[STEPS];
    if (!is_own)
        set_side(plan, level, 1, 1);
    else if (!plan->is_root_parallel)
        set_side(plan, level, SHORTEST_CONTRACTION_SIDE, CONTRACTION_SIDE);
    else if (loop == contraction->loops[ROWS])
        set_side(plan, level, 4 * contraction->sides[ROWS].width, contraction->sides[ROWS].block);
    else
        set_side(plan, level, 4 * contraction->sides[COLUMNS].width, 4 * contraction->sides[COLUMNS].block);
}

static void size_side(Plan *plan, const Statement *heavy, int level)
{
    Loop *loop = plan->band[level];
    if (heavy->contraction)
        size_for_contraction(plan, heavy->contraction, level);
    else if (loop == heavy->wave_length)
        set_side(plan, level, LONG_SIDE / 2, LONG_SIDE);
    else if (loop == heavy->innermost && heavy->wave_length)
        set_side(plan, level, WAVEFRONT_ROWS, WAVEFRONT_ROWS);
    else if (loop != heavy->innermost || has_inner_workings(plan->cut, heavy))
        set_side(plan, level, plan->is_root_parallel ? 1 : SHORTEST_OUTER_SIDE,
                 expands_arrays(plan) && plan->is_root_parallel ? 1 : OUTER_SIDE);
    else if (cost_along(plan->cut, heavy, loop, false, true).misses > 0)
        set_side(plan, level, JAMMED_SIDE, JAMMED_SIDE);
    else
        set_side(plan, level, plan->clear_loops ? JAMMED_SIDE : SHORTEST_LONG_SIDE, LONG_SIDE);
}

static bool is_in_band(const Plan *plan, const Loop *loop)
{
    for (int level = 0; level < plan->rank; level++)
        if (plan->band[level] == loop)
            return true;
    return false;
}

/* The bytes that one iteration of the root touches for each point of the box's other dimensions. */
static const Formula *bytes_at_point(const Plan *plan, const Statement *heavy)
{
    Nest *nest = plan->nest;
    Map seen = {0};
    int64_t bytes = 1, size;
    EACH (statement, plan->cut->statements)
        EACH (access, statement->accesses)
            if (depth_of(statement->loop) == depth_of(heavy->loop) && access->offset &&
                depends_on(access->offset, statement->loop) && poly_is_constant(access->size, &size) &&
                map_mark(nest->arena, &seen, access->reference->object))
                bytes += size;
    const Formula *all = formula_constant(nest->arena, bytes);
    for (Loop *loop = heavy->loop; depth_of(loop) > 1; loop = loop->parent)
        if (!is_in_band(plan, loop))
            all = formula_multiply(nest->arena, all, formula_offset(nest->arena, typical_trips(nest, loop), 1));
    return all;
}

static void insist_on_trips(Plan *plan, Loop *loop, int64_t trips)
{
    plan->pays = formula_min(plan->nest->arena, plan->pays,
                             formula_offset(plan->nest->arena, typical_trips(plan->nest, loop), -trips));
}

/* Tiles whose loops are no faster pay only if the root's next iteration would find its data gone from the cache. */
static void find_paying_sizes(Plan *plan, const Statement *heavy, bool is_faster)
{
    Nest *nest = plan->nest;
    Arena *arena = nest->arena;
    const Formula *passes = is_faster ? formula_constant(arena, 1) : typical_trips(nest, nest->root);
    plan->pays = formula_subtract(arena, estimate_work(nest, NULL),
                                  formula_multiply(arena, passes, formula_constant(arena, LEAST_WORK)));
    for (int level = 0; level < plan->rank; level++)
        insist_on_trips(plan, plan->band[level], plan->is_pipeline ? FEWEST_TRIPS : FEWEST_PARALLEL_TRIPS);
    for (Role role = ROWS; heavy->contraction && role < ROLES; role++)
        insist_on_trips(plan, heavy->contraction->loops[role], FEWEST_TRIPS);
    if (heavy->innermost)
        insist_on_trips(plan, heavy->wave_length ? heavy->wave_length : heavy->innermost,
                        heavy->wave_length ? SHORTEST_LONG_SIDE : FEWEST_TRIPS);
}

void size_tiles(Plan *plan, const Order *order, bool is_faster)
{
    Nest *nest = plan->nest;
    const Statement *heavy = heaviest_of(&order->leaves);
    plan->smallest_side = heavy->contraction ? SHORTEST_CONTRACTION_SIDE : JAMMED_SIDE;
    plan->tiling.repeating = -1;
    plan->tiling.tiles_per_thread = heavy->contraction ? 2 : 4;
    for (int level = 0; level < plan->rank; level++) {
        size_side(plan, heavy, level);
        plan->tiling.repeating =
            plan->band[level] == nest->root && !plan->is_root_parallel ? level : plan->tiling.repeating;
    }
    for (Loop *loop = heavy->loop; loop && !plan->is_pipeline; loop = loop->parent)
        if (poly_scope(loop->first) || poly_scope(loop->end))
            plan->tiling.tiles_per_thread = 4;
    plan->most_points =
        (plan->is_root_parallel && !expands_arrays(plan)) || heavy->contraction
            ? formula_constant(nest->arena, INT64_MAX)
            : formula_quotient(nest->arena,
                               formula_constant(nest->arena, target_of(nest->extract->host).cache_bytes / 2),
                               bytes_at_point(plan, heavy));
    find_paying_sizes(plan, heavy, is_faster);
}

static bool touches(const Cut *cut, const Statement *statement, const Temporary *temporary)
{
    bool does = false;
    EACH (input, statement->inputs)
        does |= input == temporary;
    EACH (output, statement->outputs)
        does |= output.temporary == temporary;
    EACH (access, statement->accesses)
        does |= map_get(&cut->temporary_for, access->reference) == temporary;
    return does;
}

static void choose_lane(const Plan *plan, Temporary *temporary, const Statements *leaves)
{
    Statements users = {0};
    EACH (leaf, *leaves)
        if (touches(plan->cut, leaf, temporary))
            PUSH(plan->nest->arena, users, leaf);
    Loop *innermost = users.count ? heaviest_of(&users)->innermost : NULL;
    if (!temporary->has_lane && innermost && is_within(temporary->loop, innermost))
        temporary->lane = innermost;
}

/* Gives the temporary a dimension for `loop`, and returns its size with that. With a parallel root, a thread's scratch
 * memory need only cover one tile. */
static const Formula *add_dimension(const Plan *plan, Temporary *temporary, Loop *loop, const Formula *size)
{
    Nest *nest = plan->nest;
    Arena *arena = nest->arena;
    temporary->strides[loop->depth - 1] = size;
    if (plan->is_root_parallel && loop->depth <= plan->rank)
        return formula_multiply(arena, size, formula_constant(arena, plan->tiling.most[loop->depth - 1]));
    Interval range = interval_of(nest, poly_symbol(arena, loop->counter), place_of_iterations(nest, loop));
    temporary->origins[loop->depth - 1] = range.low;
    const Formula *length = formula_offset(arena, formula_subtract(arena, range.high, range.low), 1);
    return formula_multiply(arena, size, formula_max(arena, length, formula_constant(arena, 0)));
}

static const Formula *lay_out(const Plan *plan, Temporary *temporary)
{
    Arena *arena = plan->nest->arena;
    const Formula *element = formula_constant(arena, store_size(plan->nest->program->module, temporary->element));
    const Formula *size = temporary->lane ? add_dimension(plan, temporary, temporary->lane, element) : element;
    if (temporary->object) {
        temporary->spread = formula_quotient(arena, size, element);
        const Formula *length =
            formula_offset(arena, formula_subtract(arena, temporary->bytes.high, temporary->bytes.low), 1);
        size = formula_multiply(arena, temporary->spread, formula_max(arena, length, formula_constant(arena, 0)));
    }
    for (Loop *loop = temporary->loop; loop; loop = loop->parent)
        if (loop != temporary->lane)
            size = add_dimension(plan, temporary, loop, size);
    return size;
}

bool lay_out_temporaries(Plan *plan, const Statements *leaves)
{
    Arena *arena = plan->nest->arena;
    EACH (leaf, *leaves)
        if (leaf->contraction && panel_offset(leaf->contraction, NULL) > plan->panel_bytes)
            plan->panel_bytes = panel_offset(leaf->contraction, NULL);
    const Formula *alignment = formula_constant(arena, SCRATCH_ALIGNMENT);
    plan->scratch_bytes = formula_constant(arena, plan->is_root_parallel ? plan->panel_bytes : 0);
    EACH (temporary, plan->cut->temporaries) {
        choose_lane(plan, temporary, leaves);
        temporary->start = plan->scratch_bytes;
        const Formula *lines = formula_offset(arena, formula_quotient(arena, lay_out(plan, temporary), alignment), 1);
        plan->scratch_bytes = formula_add(arena, plan->scratch_bytes, formula_multiply(arena, lines, alignment));
    }
    if (!plan->is_root_parallel)
        plan->pays = formula_min(arena, plan->pays,
                                 formula_subtract(arena, estimate_work(plan->nest, NULL),
                                                  formula_multiply(arena, plan->scratch_bytes,
                                                                   formula_constant(arena, WORK_PER_SHARED_BYTE))));
    return plan->scratch_bytes != NULL;
}
