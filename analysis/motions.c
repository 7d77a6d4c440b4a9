/* How a section moves with each of a nest's outer loops, so that a grid of ranks can cut more than the root. */
#include "analysis/footprint.h"
#include "analysis/intervals.h"
#include "analysis/places.h"
#include "analysis/symbols.h"

static bool is_plain(Interval interval)
{
    return interval_is_bounded(interval) && !interval.low->has_scan && !interval.high->has_scan;
}

/* Exact if the loop's bounds are fixed. */
static Interval range_of_counter(Nest *nest, const Loop *loop, Place *place)
{
    Arena *arena = nest->arena;
    if (loop->first && loop->end && !poly_scope(loop->first) && !poly_scope(loop->end))
        return (Interval){formula_poly(arena, loop->first), formula_poly(arena, poly_offset(arena, loop->end, -1))};
    return interval_of(nest, poly_symbol(arena, loop->counter), place);
}

/* A counter that has a slope only in some products stays in the rest. */
static bool find_motion(Nest *nest, const Reference *reference, int level, Movement *motion)
{
    Arena *arena = nest->arena;
    const Poly *rest = offset_at_level(nest, reference, level);
    if (!rest || poly_has_symbol(rest, is_opaque, NULL))
        return false;
    Place *place = place_of(nest, reference->block);
    for (const Loop *loop = reference->block->loop; loop; loop = loop->parent) {
        const Poly *slope = NULL, *others = loop->counter
                                                ? split_off_counter(arena, rest, loop->counter, reference->size, &slope)
                                                : NULL;
        /* An exit test sees one more value of the counter than the body does. */
        bool is_in_body = loop->exiting && reference->block->order > loop->exiting->order;
        if (loop->depth > HEDDLE_MOTION_TERMS || !others || !slope->count || poly_scope(slope) || !is_in_body)
            continue;
        motion->slopes[loop->depth - 1] = slope;
        motion->counters[loop->depth - 1] = range_of_counter(nest, loop, place);
        if (!is_plain(motion->counters[loop->depth - 1]))
            return false;
        rest = others;
    }
    motion->rest =
        level < table_count(reference->object) ? interval_of(nest, rest, place) : bytes_at(nest, reference, rest);
    return is_plain(motion->rest);
}

/* Returns whether the two have the same slopes. */
static bool join_motion(Arena *arena, Movement *motion, const Movement *other)
{
    for (int d = 0; d < HEDDLE_MOTION_TERMS; d++) {
        if (!motion->slopes[d] != !other->slopes[d] ||
            (motion->slopes[d] && !poly_equal(motion->slopes[d], other->slopes[d])))
            return false;
        if (motion->slopes[d])
            motion->counters[d] = interval_hull(arena, motion->counters[d], other->counters[d]);
    }
    motion->rest = interval_hull(arena, motion->rest, other->rest);
    return is_plain(motion->rest);
}

static const Movement *motions_of(Nest *nest, const Section *section)
{
    Movement *motions = NEW_ARRAY(nest->arena, Movement, table_count(section->object) + 1);
    for (int level = 0; level <= table_count(section->object); level++)
        EACH (reference, section->references) {
            bool is_first = reference == section->references.items[0];
            Movement own = {0};
            if (!find_motion(nest, reference, level, is_first ? &motions[level] : &own) ||
                (!is_first && !join_motion(nest->arena, &motions[level], &own)))
                return NULL;
            for (int d = 0; d < HEDDLE_MOTION_TERMS; d++)
                if (motions[level].slopes[d] && !is_plain(motions[level].counters[d]))
                    return NULL;
        }
    return motions;
}

void find_motions(Nest *nest)
{
    for (Section *section = nest->sections.items; section != nest->sections.items + nest->sections.count; section++)
        if (!section->object->is_unknown && is_bounded_section(section) && !section->part_bytes.low)
            section->motions = motions_of(nest, section);
}
