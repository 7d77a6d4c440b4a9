/* Orders the instances of a tile as Allen and Kennedy do: statements that are on no common cycle of dependences get
 * loops of their own, and each loop that is placed outside takes the dependences that it carries away from the rest. */
#include "analysis/symbols.h"
#include "transform/contraction.h"
#include "transform/groups.h"
#include "transform/tiling.h"

enum { STEEPEST_WAVEFRONT = 4 };

/* Another innermost loop than the source's must be this much faster by the estimate. */
static const double worthwhile_share = 0.7, contraction_cycles = 0.05;

/* The loops that are placed around some statements, innermost first. */
typedef struct Placed {
    const struct Placed *outer;
    Axis axis;
    const Loop *source; /* NULL for a dimension of the box */
} Placed;

typedef struct {
    const Plan *plan;
    Cut *cut;
    Nest *nest;

    int greatest_depth;
    Order order;
} Ordering;

/* The one loop whose counter the place follows, or NULL. */
static Loop *loop_followed(const Statement *statement, const Poly *place)
{
    Loop *followed = NULL;
    for (Loop *loop = statement->loop; loop; loop = loop->parent)
        if (depends_on(place, loop)) {
            if (followed)
                return NULL;
            followed = loop;
        }
    return followed;
}

/* The statement's loops that are still to be placed, a bit for each depth. */
static unsigned open_loops(const Statement *statement, const Placed *placed)
{
    unsigned open = (2U << statement->loop->depth) - 2;
    for (; placed; placed = placed->outer) {
        const Loop *loop = loop_followed(statement, placed->axis[statement->index]);
        open &= loop ? ~(1U << loop->depth) : ~0U;
    }
    return open;
}

static bool is_in_box(const Plan *plan, const Statement *statement, const Loop *loop)
{
    for (int level = 0; level < plan->rank; level++)
        if (depends_on(statement->coordinates[level], loop))
            return true;
    return false;
}

/* The cost of a statement with `loop` inside its other open loops. */
static Cost cost_inside(const Ordering *ordering, Statement *statement, const Edges *edges, unsigned open, Loop *loop,
                        bool is_tiled)
{
    Edges own = part_of(ordering->cut, edges, UINT64_C(1) << statement->index).edges;
    for (Loop *other = statement->loop; other; other = other->parent)
        if (other != loop && open >> other->depth & 1)
            own = edges_within(ordering->nest, &own, axis_of_loop(ordering->cut, other));
    return cost_along(ordering->cut, statement, loop, own.count > 0,
                      is_tiled && is_in_box(ordering->plan, statement, loop));
}

static Loop *deepest_open(const Statement *statement, unsigned open)
{
    return open ? loop_at(statement->loop, 31 - __builtin_clz(open)) : NULL;
}

/* The loop that the heaviest statement and those beside it would best have innermost. */
static Loop *best_innermost(const Ordering *ordering, const Group *group, const Statement *heavy, unsigned open)
{
    Loop *written = deepest_open(heavy, open), *best = written;
    double least = 0;
    if (!(open & (open - 1)) || has_inner_workings(ordering->cut, heavy))
        return written;
    for (Loop *loop = written; loop; loop = loop->parent) {
        double cycles = 0;
        EACH (statement, group->statements)
            if (statement->loop == heavy->loop && open >> loop->depth & 1)
                cycles += cycles_of(cost_inside(ordering, statement, &group->edges, open, loop, loop != written));
        if (loop == written || (cycles > 0 && cycles < least)) {
            least = loop == written ? worthwhile_share * cycles : cycles;
            best = loop;
        }
    }
    return best;
}

static bool is_placed(const Placed *placed, const Loop *source)
{
    while (placed && placed->source != source)
        placed = placed->outer;
    return placed != NULL;
}

static Loop *loop_around(const Statements *statements)
{
    Loop *common = heaviest_of(statements)->loop;
    EACH (statement, *statements)
        common = common_loop(common, statement->loop);
    return common;
}

/* A dimension of the box along which the heaviest statement follows `loop`, and no statement is skewed; or NULL. */
static Axis axis_of_box(const Ordering *ordering, const Group *group, const Statement *heavy, const Loop *loop)
{
    for (int level = 0; level < ordering->plan->rank; level++) {
        Axis axis = NEW_ARRAY(ordering->nest->arena, const Poly *, ordering->cut->statements.count);
        bool is_plain = loop_followed(heavy, heavy->coordinates[level]) == loop;
        EACH (statement, group->statements) {
            axis[statement->index] = statement->coordinates[level];
            is_plain &= loop_followed(statement, axis[statement->index]) || !poly_scope(axis[statement->index]);
        }
        if (is_plain)
            return axis;
    }
    return NULL;
}

/* The next loop from the outside. The outermost source loop that is left is always legal. */
static Placed next_loop(const Ordering *ordering, const Group *group, const Placed *placed)
{
    const Statement *heavy = heaviest_of(&group->statements);
    Loop *common = loop_around(&group->statements);
    unsigned open = open_loops(heavy, placed);
    Loop *innermost = best_innermost(ordering, group, heavy, open);
    for (int depth = 1; depth <= heavy->loop->depth; depth++) {
        Loop *loop = loop_at(heavy->loop, depth);
        if (!(open >> depth & 1) || (loop == innermost && open & (open - 1)))
            continue;
        bool is_common = is_within(common, loop);
        if (!is_common && innermost == deepest_open(heavy, open))
            break;
        Axis axis = is_common ? axis_of_loop(ordering->cut, loop) : axis_of_box(ordering, group, heavy, loop);
        if (axis && !is_crossed(ordering->nest, &group->edges, axis, false))
            return (Placed){placed, axis, is_common ? loop : NULL};
    }
    for (int depth = 1; depth <= common->depth; depth++)
        if (!is_placed(placed, loop_at(common, depth)))
            return (Placed){placed, axis_of_loop(ordering->cut, loop_at(common, depth)), loop_at(common, depth)};
    return (Placed){0};
}

static isl_set *instances_in_box(const Ordering *ordering, const Statement *statement)
{
    return instances_of(ordering->nest, statement, ordering->plan->rank, ordering->plan->ends);
}

static Statement *new_leaf(Ordering *ordering, Statement *statement, double cycles)
{
    Statement *leaf = NEW(ordering->nest->arena, Statement);
    *leaf = *statement;
    PUSH(ordering->nest->arena, ordering->order.leaves, leaf);
    ordering->order.cycles += statement->loop->depth == ordering->greatest_depth ? cycles : 0;
    return leaf;
}

/* Puts a loop around the leaves from number `first` on. */
static isl_schedule *enclose(const Ordering *ordering, isl_schedule *schedule, int first, Axis axis, const char *mark)
{
    const Statements *all = &ordering->order.leaves;
    return add_loop(ordering->nest, schedule, &(Statements){all->items + first, all->count - first, 0}, axis, mark);
}

static isl_schedule *then(isl_schedule *earlier, isl_schedule *later, bool is_first)
{
    return is_first ? later : isl_schedule_sequence(earlier, later);
}

static Contraction *contraction_of(const Ordering *ordering, Statement *statement, const Edges *edges,
                                   const Placed *placed)
{
    Edges own = part_of(ordering->cut, edges, UINT64_C(1) << statement->index).edges;
    SCOPED_SET *instances = instances_in_box(ordering, statement);
    return match_contraction(ordering->cut, statement, open_loops(statement, placed), &own, instances);
}

/* The leaf stands for all instances along the contraction's own loops, whose counters it gets as zeros. */
static isl_schedule *order_contraction(Ordering *ordering, Statement *statement, Contraction *contraction,
                                       unsigned open)
{
    Statement *leaf = new_leaf(ordering, statement, contraction_cycles);
    leaf->contraction = contraction;
    leaf->innermost = contraction->loops[COLUMNS];
    isl_set *instances = instances_in_box(ordering, statement);
    for (Role role = ROWS; role < ROLES; role++) {
        unsigned position = (unsigned)contraction->loops[role]->depth - 1;
        instances = isl_set_fix_si(isl_set_eliminate(instances, isl_dim_set, position, 1), isl_dim_set, position, 0);
        open &= ~(2U << position);
    }
    isl_schedule *schedule = schedule_of(ordering->nest, leaf, instances);
    for (Loop *loop = statement->loop; loop; loop = loop->parent)
        if (open >> loop->depth & 1)
            schedule =
                enclose(ordering, schedule, ordering->order.leaves.count - 1, axis_of_loop(ordering->cut, loop), NULL);
    return schedule;
}

/* A recurrence along both of the last two loops waits less when a few rows go on side by side, each a little behind
 * the one before. NULL if that is of no use. */
static isl_schedule *order_wavefront(Ordering *ordering, const Group *group, const Placed *placed)
{
    Nest *nest = ordering->nest;
    Statement *statement = group->statements.items[0];
    unsigned open = open_loops(statement, placed);
    Loop *length = statement->loop, *rows = length->parent;
    if (!rows || open != 3U << rows->depth || !is_in_box(ordering->plan, statement, rows) ||
        has_inner_workings(ordering->cut, statement) || best_innermost(ordering, group, statement, open) != length)
        return NULL;
    Cost cost = cost_inside(ordering, statement, &group->edges, open, length, false);
    Axis wave = axis_of_loop(ordering->cut, length), across = axis_of_loop(ordering->cut, rows);
    for (int skew = 1; cost.latency > 2 * cost.issue && skew <= STEEPEST_WAVEFRONT; skew++) {
        wave[statement->index] = poly_add(nest->arena, wave[statement->index], across[statement->index]);
        if (is_crossed(nest, &group->edges, wave, false) || edges_within(nest, &group->edges, wave).count)
            continue;
        Statement *leaf = new_leaf(ordering, statement, cost.issue + cost.misses);
        leaf->innermost = rows;
        leaf->wave_length = length;
        int own = ordering->order.leaves.count - 1;
        return enclose(
            ordering,
            enclose(ordering, schedule_of(nest, leaf, instances_in_box(ordering, leaf)), own, across, MARK_SCALAR), own,
            wave, NULL);
    }
    return NULL;
}

/* Statements that have at most the loop over `last` left, in the source's order. Stores the mark for that loop. */
static isl_schedule *order_leaves(Ordering *ordering, const Group *group, const Placed *last, const char **mark)
{
    isl_schedule *schedule = NULL;
    bool is_carried = last->axis && is_crossed(ordering->nest, &group->edges, last->axis, true), is_plain = !is_carried,
         strides = false;
    EACH (statement, group->statements) {
        Loop *loop = last->axis ? loop_followed(statement, last->axis[statement->index]) : NULL;
        Cost cost = cost_along(ordering->cut, statement, loop ? loop : statement->loop, is_carried,
                               loop && loop != statement->loop && is_in_box(ordering->plan, statement, loop));
        Statement *leaf = new_leaf(ordering, statement, cycles_of(cost));
        leaf->innermost = loop;
        leaf->is_jammed = loop && loop != statement->loop && cost.misses > 0;
        leaf->sums = cost.sums;
        for (int i = 0;
             cost.is_dense && !ordering->nest->program->options.strict_floating_point && i < leaf->scalars.count; i++)
            PUSH(ordering->nest->arena, leaf->sums, leaf->scalars.items[i]->web);
        is_plain &= !has_inner_workings(ordering->cut, statement);
        strides |= cost.misses > 0;
        schedule = then(schedule, schedule_of(ordering->nest, leaf, instances_in_box(ordering, leaf)),
                        statement == group->statements.items[0]);
    }
    *mark = strides ? MARK_SCALAR : is_plain ? MARK_INDEPENDENT : NULL;
    return schedule;
}

static bool is_complete(const Group *group, const Placed *placed)
{
    Loop *loop = loop_around(&group->statements);
    EACH (statement, group->statements)
        if (open_loops(statement, placed) || statement->loop != loop)
            return false;
    for (; group->statements.count > 1 && loop; loop = loop->parent)
        if (!is_placed(placed, loop))
            return false;
    return true;
}

static isl_schedule *order_group(Ordering *ordering, const Group *group, const Placed *placed);

static isl_schedule *order_cycle(Ordering *ordering, const Group *group, const Placed *placed)
{
    Statement *only = group->statements.count == 1 ? group->statements.items[0] : NULL;
    Contraction *contraction = only ? contraction_of(ordering, only, &group->edges, placed) : NULL;
    if (contraction)
        return order_contraction(ordering, only, contraction, open_loops(only, placed));
    isl_schedule *schedule = only ? order_wavefront(ordering, group, placed) : NULL;
    if (schedule)
        return schedule;
    const char *mark = NULL;
    Placed next = is_complete(group, placed) ? (Placed){0} : next_loop(ordering, group, placed);
    if (!next.axis)
        return is_complete(group, placed) ? order_leaves(ordering, group, &next, &mark) : NULL;
    int first = ordering->order.leaves.count;
    Group inside = {group->statements, edges_within(ordering->nest, &group->edges, next.axis)};
    schedule =
        is_complete(group, &next) ? order_leaves(ordering, group, &next, &mark) : order_group(ordering, &inside, &next);
    return enclose(ordering, schedule, first, next.axis, mark);
}

/* Statements of one source loop stay fused, for the data that they share, unless one is a contraction. */
static bool stay_fused(const Ordering *ordering, const Group *group, const Placed *placed)
{
    EACH (statement, group->statements)
        if (statement->loop != group->statements.items[0]->loop)
            return false;
    EACH (statement, group->statements)
        if (contraction_of(ordering, statement, &group->edges, placed))
            return false;
    return true;
}

static isl_schedule *order_group(Ordering *ordering, const Group *group, const Placed *placed)
{
    Groups cycles = cycles_in(ordering->cut, group);
    isl_schedule *schedule = NULL;
    for (int first = 0, end; first < cycles.count; first = end) {
        Group part = cycles.items[first];
        for (end = first + 1; end < cycles.count; end++) {
            Group fused = part_of(ordering->cut, &group->edges, members_of(&part) | members_of(&cycles.items[end]));
            if (!stay_fused(ordering, &fused, placed))
                break;
            part = fused;
        }
        schedule = then(schedule, order_cycle(ordering, &part, placed), first == 0);
    }
    return schedule;
}

static Ordering begin_ordering(const Plan *plan, const Edges *edges)
{
    EACH (statement, plan->cut->statements) {
        statement->is_isolated = true;
        EACH (edge, *edges)
            statement->is_isolated &=
                edge.source != statement || edge.sink != statement || edge.kind == EDGE_ACCUMULATES;
    }
    return (Ordering){plan, plan->cut, plan->nest, heaviest_of(&plan->cut->statements)->loop->depth};
}

Order order_tile(const Plan *plan, const Edges *edges)
{
    Ordering ordering = begin_ordering(plan, edges);
    isl_schedule *schedule = order_group(&ordering, &(Group){plan->cut->statements, *edges}, NULL);
    ordering.order.schedule = schedule;
    return ordering.order;
}

double cycles_as_written(const Plan *plan, const Edges *edges)
{
    Ordering ordering = begin_ordering(plan, edges);
    double cycles = 0;
    EACH (statement, plan->cut->statements)
        if (statement->loop->depth == ordering.greatest_depth)
            cycles += cycles_of(
                cost_inside(&ordering, statement, edges, open_loops(statement, NULL), statement->loop, false));
    return cycles;
}
