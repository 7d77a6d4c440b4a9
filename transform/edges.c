#include "transform/edges.h"

#include "analysis/places.h"
#include "analysis/relations.h"

/* All that a statement reads, or writes, of one array. */
typedef struct {
    const void *array; /* an Object or a Temporary */
    int depth;         /* instances meet only within one iteration of the loops down to here */
    bool writes, accumulates;
    isl_map *elements;
} Touch;

typedef LIST(Touch) Touches;

isl_set *instances_of(Nest *nest, const Statement *statement, int rank, Symbol *const ends[][2])
{
    Arena *arena = nest->arena;
    const Condition *inside = condition_constant(arena, true);
    for (Loop *loop = statement->loop; loop; loop = loop->parent)

        inside = condition_and(arena, inside, place_of_iterations(nest, loop)->condition);
    for (int level = 0; level < rank; level++) {
        const Poly *place = statement->coordinates[level];
        inside = condition_and(arena, inside, condition_at_least(arena, place, poly_symbol(arena, ends[level][0]), 0));
        inside = condition_and(arena, inside, condition_at_least(arena, poly_symbol(arena, ends[level][1]), place, 1));
    }
    return condition_set(nest, inside, depth_of(statement->loop), AT_LEAST);
}

static void add_touch(Nest *nest, Touches *touches, Touch touch)
{
    for (Touch *known = touches->items; known != touches->items + touches->count; known++)
        if (known->array == touch.array && known->writes == touch.writes && known->accumulates == touch.accumulates) {
            known->elements = isl_map_coalesce(isl_map_union(known->elements, touch.elements));
            return;
        }
    PUSH(nest->arena, *touches, touch);
}

static void touch_temporary(Nest *nest, Touches *touches, const Statement *statement, const Temporary *temporary,
                            bool writes)
{
    add_touch(nest, touches,
              (Touch){temporary, temporary->loop->depth, writes, temporary == statement->accumulator.temporary,
                      isl_map_from_domain(instances_of(nest, statement, 0, NULL))});
}

static void touch_reference(Cut *cut, Touches *touches, const Statement *statement, Reference *reference)
{
    Nest *nest = cut->nest;
    const Temporary *temporary = map_get(&cut->temporary_for, reference);
    const Access *store = statement->accumulator.store;
    if (!reference->object->is_written || (reference->object->is_local && !temporary))
        return;
    unsigned depth = (unsigned)statement->loop->depth;
    isl_map *elements = isl_map_project_out(forget_from_depth(elements_of(nest, reference), 1), isl_dim_in, depth,
                                            (unsigned)reference->block->loop->depth - depth);
    bool accumulates = store && reference->accesses.count == 1 &&
                       (reference->accesses.items[0] == store ||
                        reference->accesses.items[0]->instruction == statement->accumulator.before);
    add_touch(nest, touches,
              (Touch){temporary ? (const void *)temporary : reference->object, temporary ? temporary->loop->depth : 0,
                      reference->writes, accumulates,
                      isl_map_intersect_domain(elements, instances_of(nest, statement, 0, NULL))});
}

static Touches touches_of(Cut *cut, const Statement *statement)
{
    Nest *nest = cut->nest;
    Touches touches = {0};
    Map seen = {0};
    EACH (access, statement->accesses)
        if (map_mark(nest->arena, &seen, access->reference))
            touch_reference(cut, &touches, statement, access->reference);
    EACH (input, statement->inputs)
        touch_temporary(nest, &touches, statement, input, false);
    EACH (output, statement->outputs)
        touch_temporary(nest, &touches, statement, output.temporary, true);
    EACH (touch, touches)
        keep_map(nest, touch.elements);
    return touches;
}

/* Takes `pairs`, and keeps those whose source runs first in the source program. */
static isl_map *in_source_order(const Statement *source, const Statement *sink, isl_map *pairs)
{
    isl_map *ordered = isl_map_empty(isl_map_get_space(pairs));
    for (int level = 0; level < common_loop(source->loop, sink->loop)->depth; level++) {
        ordered = isl_map_union(ordered, isl_map_order_lt(isl_map_copy(pairs), isl_dim_in, level, isl_dim_out, level));
        pairs = isl_map_equate(pairs, isl_dim_in, level, isl_dim_out, level);
    }
    if (source->index < sink->index)
        return isl_map_union(ordered, pairs);
    isl_map_free(pairs);
    return ordered;
}

static void add_edge(Nest *nest, Edges *edges, Edge edge)
{
    keep_map(nest, edge.pairs);
    if (edge.pairs && !map_is_empty(edge.pairs))
        PUSH(nest->arena, *edges, edge);
}

static EdgeKind kind_within_statement(Touch first, Touch second)
{
    return first.accumulates && second.accumulates ? EDGE_ACCUMULATES : first.writes ? EDGE_PLAIN : EDGE_OVERWRITES;
}

static isl_map *meetings(const Touches *first, const Touches *second, int depth, EdgeKind kind)
{
    isl_map *all = NULL;
    EACH (a, *first)
        EACH (b, *second) {
            if (a.array != b.array || (!a.writes && !b.writes) ||
                kind != (first == second ? kind_within_statement(a, b) : EDGE_PLAIN) ||
                (kind == EDGE_ACCUMULATES && a.writes != b.writes))
                continue;
            isl_map *pairs = isl_map_apply_range(isl_map_copy(a.elements), isl_map_reverse(isl_map_copy(b.elements)));
            for (int level = 0; level < depth || level < a.depth; level++)
                pairs = isl_map_equate(pairs, isl_dim_in, level, isl_dim_out, level);
            all = all ? isl_map_union(all, pairs) : pairs;
        }
    return all;
}

Edges find_edges(Cut *cut, bool is_parallel)
{
    Nest *nest = cut->nest;
    Touches *touches = NEW_ARRAY(nest->arena, Touches, cut->statements.count);
    EACH (statement, cut->statements)
        touches[statement->index] = touches_of(cut, statement);
    Edges edges = {0};
    EACH (source, cut->statements)
        EACH (sink, cut->statements)
            for (EdgeKind kind = EDGE_PLAIN; kind <= (source == sink ? EDGE_OVERWRITES : EDGE_PLAIN); kind++) {
                isl_map *pairs = meetings(&touches[source->index], &touches[sink->index], is_parallel, kind);
                if (pairs)
                    add_edge(nest, &edges,
                             (Edge){source, sink,
                                    isl_map_coalesce(in_source_order(source, sink, isl_map_coalesce(pairs))), kind});
            }
    return edges;
}

Axis axis_of_loop(const Cut *cut, const Loop *loop)
{
    Axis axis = NEW_ARRAY(cut->nest->arena, const Poly *, cut->statements.count);
    EACH (statement, cut->statements)
        if (is_within(statement->loop, loop))
            axis[statement->index] = poly_symbol(cut->nest->arena, loop->counter);
    return axis;
}

/* The pairs of an edge whose places on the axis are related as `relation` says. */
static isl_map *pairs_where(Nest *nest, Edge edge, Axis axis, isl_map *relation(isl_pw_aff *, isl_pw_aff *))
{
    isl_pw_aff *source = isl_pw_aff_from_aff(poly_aff(nest, axis[edge.source->index], edge.source->loop->depth));
    isl_pw_aff *sink = isl_pw_aff_from_aff(poly_aff(nest, axis[edge.sink->index], edge.sink->loop->depth));
    return isl_map_intersect(isl_map_copy(edge.pairs), relation(source, sink));
}

bool is_crossed(Nest *nest, const Edges *edges, Axis axis, bool is_after)
{
    EACH (edge, *edges) {
        SCOPED_MAP *crossing = pairs_where(nest, edge, axis, is_after ? isl_pw_aff_lt_map : isl_pw_aff_gt_map);
        if (!map_is_empty(crossing))
            return true;
    }
    return false;
}

Edges edges_within(Nest *nest, const Edges *edges, Axis axis)
{
    Edges left = {0};
    EACH (edge, *edges)
        add_edge(nest, &left,
                 (Edge){edge.source, edge.sink, pairs_where(nest, edge, axis, isl_pw_aff_eq_map), edge.kind});
    return left;
}
