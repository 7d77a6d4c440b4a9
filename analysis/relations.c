#include "analysis/relations.h"

#include "analysis/assertions.h"
#include "analysis/footprint.h"
#include "analysis/places.h"
#include "analysis/symbols.h"

#include <stdlib.h>

/* Constrains dimension `position` of `set` to be at least `poly` or, with a `sign` of -1, at most. */
static isl_set *bound_dimension(Nest *nest, isl_set *set, int position, const Poly *poly, int sign, bool is_equality)
{
    isl_aff *slack = poly_aff(nest, poly_scale(nest->arena, poly, -sign), isl_set_dim(set, isl_dim_set));
    slack = isl_aff_add_coefficient_si(slack, isl_dim_in, position, sign);
    isl_constraint *constraint = is_equality ? isl_equality_from_aff(slack) : isl_inequality_from_aff(slack);
    return isl_set_intersect(set, isl_set_from_basic_set(isl_basic_set_from_constraint(constraint)));
}

isl_map *elements_over(Nest *nest, const Reference *reference, isl_set *iterations, Approximation approximation)
{
    int depth = depth_of(reference->block->loop), count = reference->object->subscript_count;
    bool is_from_data = reference->offset && poly_has_symbol(reference->offset, is_opaque, NULL);
    const Poly *size = is_from_data ? object_extent(nest, reference->object) : NULL;
    if (size) {
        /* Whatever the data, an access stays inside its variable. */
        Arena *arena = nest->arena;
        const Poly *end = poly_add(arena, reference->offset, reference->size);
        const Condition *is_inside =
            condition_and(arena, condition_at_least(arena, reference->offset, poly_constant(arena, 0), 0),
                          condition_at_least(arena, size, end, 0));
        iterations = isl_set_intersect(iterations, condition_set(nest, is_inside, depth, AT_LEAST));
    }
    isl_set *graph = isl_set_add_dims(iterations, isl_dim_set, (unsigned)count);
    for (int i = 0; i < count; i++) {
        const Poly *subscript = reference->subscripts[i];
        if (subscript)
            graph = bound_dimension(nest, graph, depth + i, subscript, 1, i < count - 1);
        const Poly *last = poly_offset(nest->arena, poly_add(nest->arena, subscript, reference->size), -1);
        if (last && i == count - 1)
            graph = bound_dimension(nest, graph, depth + i, last, -1, false);
    }
    graph = approximation == AT_LEAST ? with_facts(nest, graph) : graph;
    return isl_map_move_dims(isl_map_from_range(graph), isl_dim_in, 0, isl_dim_out, 0, (unsigned)depth);
}

isl_map *elements_of(Nest *nest, Reference *reference)
{
    if (!reference->elements)
        reference->elements =
            keep_map(nest, elements_over(nest, reference, place_set(nest, place_of(nest, reference->block)), AT_LEAST));
    return isl_map_copy(reference->elements);
}

/* The coefficient of the loop's counter in `poly`, if nothing else in `poly` changes within the loop; otherwise 0. */
static int64_t lone_slope(const Poly *poly, const Loop *loop)
{
    int64_t slope = 0;
    EACH_TERM (term, poly)
        for (int i = 0; i < term->degree; i++) {
            if (term->degree == 1 && term->factors[0] == loop->counter)
                slope = term->coefficient;
            else if (is_within(term->factors[i]->scope, loop))
                return 0;
        }
    return slope;
}

bool are_plainly_apart(const Reference *a, const Reference *b, const Loop *loop)
{
    int count = a->object->subscript_count;
    for (int i = 0; i < count; i++) {
        int64_t gap, size_a = 1, size_b = 1;
        if (!poly_differ_by_constant(b->subscripts[i], a->subscripts[i], &gap) || llabs(gap) > INT32_MAX ||
            (i == count - 1 && !(poly_is_constant(a->size, &size_a) && poly_is_constant(b->size, &size_b))))
            continue;
        Loop *scope = poly_scope(a->subscripts[i]);
        if ((!scope || (loop && !is_within(scope, loop))) && (gap >= size_a || -gap >= size_b))
            return true;
        int64_t step = loop ? llabs(lone_slope(a->subscripts[i], loop)) : 0;
        if (step && gap + step >= size_a && step - gap >= size_b)
            return true;
    }
    return false;
}

static isl_map *same_element(Nest *nest, Reference *a, Reference *b, int depth)
{
    return isl_map_apply_range(forget_from_depth(elements_of(nest, a), depth),
                               isl_map_reverse(forget_from_depth(elements_of(nest, b), depth)));
}

isl_map *carried_by(Nest *nest, Reference *source, Reference *sink, const Loop *loop)
{
    isl_map *pairs = same_element(nest, source, sink, loop->depth);
    for (int outer = 0; outer < loop->depth - 1; outer++)
        pairs = isl_map_equate(pairs, isl_dim_in, outer, isl_dim_out, outer);
    return isl_map_order_lt(pairs, isl_dim_in, loop->depth - 1, isl_dim_out, loop->depth - 1);
}

isl_set *where_they_meet(Nest *nest, Reference *a, Reference *b)
{
    return isl_map_params(same_element(nest, a, b, 1));
}

static bool conflict_in(Nest *nest, Reference *source, Reference *sink, const Loop *loop)
{
    if ((!source->writes && !sink->writes) || !is_within(source->block->loop, loop) ||
        !is_within(sink->block->loop, loop) || are_plainly_apart(source, sink, loop))
        return false;
    SCOPED_MAP *pairs = carried_by(nest, source, sink, loop);
    return !map_is_empty(pairs);
}

bool has_no_conflicts(Nest *nest, const Object *object, const Loop *loop)
{
    for (int i = 0; object->is_written && i < object->references.count; i++)
        EACH (sink, object->references)
            if (conflict_in(nest, object->references.items[i], sink, loop))
                return false;
    return true;
}

bool is_free_of_conflicts(Nest *nest, const Loop *loop)
{
    bool has_unknown = false, has_local = false;
    EACH (object, nest->objects) {
        has_unknown |= object->is_unknown;
        has_local |= object->is_local;
    }
    if ((has_unknown && has_local) || has_unseen_conflicts(nest))
        return false;
    EACH (object, nest->objects)
        if (!has_no_conflicts(nest, object, loop))
            return false;
    EACH (object, nest->in_place)
        if (!has_no_conflicts(nest, object, loop))
            return false;
    return true;
}
