/* The footprint as sections that can be copied. */
#include "analysis/counting.h"
#include "analysis/footprint.h"
#include "analysis/intervals.h"
#include "analysis/places.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"

/* An object with more reads has one section for them all, and the same for writes. */
enum { MOST_SECTIONS_OF_OBJECT = 8 };

static const Formula *at_least(Arena *arena, const Formula *a, const Formula *b)
{
    return formula_subtract(arena, a, b);
}

static const Formula *trips_of(Arena *arena, const Loop *loop)
{
    return formula_poly(arena, poly_subtract(arena, loop->end, loop->first));
}

/* A test that holds only if the block runs for every combination of its loops' counters, and for one at least. */
static const Formula *runs_throughout(Nest *nest, Block *block)
{
    const Formula *test = formula_constant(nest->arena, 0);
    for (Loop *loop = block->loop; loop; block = loop->preheader, loop = loop->parent) {
        if (!loop->end || poly_scope(loop->first) || poly_scope(loop->end) || leaves_early(loop) ||
            block->is_excluded || loop->exiting != loop->header || block == loop->header ||
            !bridge_dominates(nest->flow, block->ir, loop->latch->ir))
            return NULL;
        test = formula_min(nest->arena, test, formula_offset(nest->arena, trips_of(nest->arena, loop), -1));
    }
    return test;
}

/* Stores the coefficient of each loop's counter, by depth. Returns whether nothing else in `poly` varies. */
static bool find_slopes(Nest *nest, const Poly *poly, const Poly *slopes[DEEPEST_NEST + 1])
{
    const Poly *fixed;
    VaryingTerms terms = poly ? varying_terms(nest, poly, &fixed) : (VaryingTerms){0};
    EACH (term, terms) {
        const Symbol *symbol = term.monomial.factors[0];
        if (term.monomial.degree != 1 || symbol->kind != SYMBOL_COUNTER || symbol->scope->depth > DEEPEST_NEST ||
            slopes[symbol->scope->depth] || !term.coefficient)
            return false;
        slopes[symbol->scope->depth] = term.coefficient;
    }
    return poly != NULL;
}

/* Whether the reference reaches both ends of its bytes, in every row between the ends of its tables. Stores the slopes
 * of its bytes. */
static bool reaches_both_ends(Nest *nest, const Reference *reference, const Poly *slopes[DEEPEST_NEST + 1])
{
    int64_t size;
    const Poly *taken[DEEPEST_NEST + 1] = {0};
    if (reference->is_partial || !find_slopes(nest, reference->offset, slopes) ||
        !find_slopes(nest, reference->offset, taken) || !poly_is_constant(reference->size, &size))
        return false;
    Symbol *row = reference->base;
    for (const Object *level = reference->object; level->table; level = level->table) {
        const Poly *offset = row_offset(nest, row, &row), *fixed;
        int64_t step = level->table_stride;
        VaryingTerms terms = varying_terms(nest, offset, &fixed);
        if (!find_slopes(nest, offset, taken) || terms.count > 1 ||
            (terms.count && (!poly_is_constant(terms.items[0].coefficient, &step) || step != level->table_stride)))
            return false;
    }
    return true;
}

/* A test that each loop, from the innermost out, goes on where the loops inside it have left off. */
static const Formula *leaves_no_gaps(Arena *arena, const Reference *reference, const Poly *slopes[DEEPEST_NEST + 1])
{
    const Formula *reach = formula_poly(arena, reference->size), *test = formula_constant(arena, 0);
    for (const Loop *loop = reference->block->loop; loop; loop = loop->parent) {
        const Formula *slope = formula_poly(arena, slopes[loop->depth]);
        if (!slopes[loop->depth])
            continue;
        test = formula_min(arena, formula_min(arena, test, slope), at_least(arena, reach, slope));
        reach =
            formula_add(arena, reach, formula_multiply(arena, slope, formula_offset(arena, trips_of(arena, loop), -1)));
    }
    return test;
}

void find_certainty(Nest *nest, Section *section)
{
    Arena *arena = nest->arena;
    const Formula *all = formula_constant(arena, 0);
    const Poly *slopes[DEEPEST_NEST + 1];
    EACH (reference, section->references) {
        for (int depth = 0; depth <= DEEPEST_NEST; depth++)
            slopes[depth] = NULL;
        bool is_plain = reference->block->loop && reference->block->loop->depth <= DEEPEST_NEST &&
                        reaches_both_ends(nest, reference, slopes);
        all = is_plain ? formula_min(arena, all, runs_throughout(nest, reference->block)) : NULL;
    }
    if (all && section->references.count == 1 && section->writes)
        section->is_covered = formula_min(arena, all, leaves_no_gaps(arena, section->references.items[0], slopes));
    section->is_solid = section->references.count == 1 || !section->object->table ? all : NULL;
}

/* What lies outside an object cannot be touched, whatever the subscripts allow. */
static void clip_to_extent(Nest *nest, Section *section)
{
    Interval inside = section->is_solid ? (Interval){0} : within_extent(nest, section->object, section->bytes);
    if (!interval_is_bounded(inside))
        return;
    section->bytes = inside;
    /* An allocation may have failed, and a variable cannot. */
    section->is_solid = object_size(nest, section->object) ? formula_constant(nest->arena, 0) : NULL;
}

const Poly *offset_at_level(Nest *nest, const Reference *reference, int level)
{
    Symbol *row = reference->base;
    const Poly *offset = reference->offset;
    for (; level < table_count(reference->object); level++)
        offset = row_offset(nest, row, &row);
    return offset;
}

/* Returns whether all references move alike with the root. */
static bool find_motion(Nest *nest, Section *section, bool in_table)
{
    Arena *arena = nest->arena;
    const Poly *common = NULL, *slope;
    Interval hull = {0};
    EACH (reference, section->references) {
        const Poly *offset = in_table ? offset_at_level(nest, reference, 0) : reference->offset;
        const Poly *rest =
            offset ? split_off_counter(arena, offset, nest->root->counter, reference->size, &slope) : NULL;
        if (!rest || !slope->count || poly_scope(slope) || poly_has_symbol(rest, is_opaque, NULL) ||
            (common && !poly_equal(common, slope)))
            return false;
        Interval own =
            in_table ? interval_of(nest, rest, place_of(nest, reference->block)) : bytes_at(nest, reference, rest);
        hull = common ? interval_hull(arena, hull, own) : own;
        common = slope;
    }
    if (!interval_is_bounded(hull))
        return false;
    section->slope = common;
    section->rest = hull;
    section->moves_in_table = in_table;
    return true;
}

static void bound_section(Nest *nest, Section *section)
{
    Object part = *section->object;
    part.references = section->references;
    section->bytes = bytes_touched(nest, section->object, &section->references);
    section->tables_exist = formula_constant(nest->arena, 0);
    for (int level = 1; level <= table_count(&part); level++)
        section->tables[table_count(&part) - level] = table_entries(nest, &part, level, &section->tables_exist);
    if (!is_bounded_section(section))
        return;
    if (!nest->is_for_host)
        find_certainty(nest, section);
    clip_to_extent(nest, section);
    if (!part.table || !find_motion(nest, section, true))
        find_motion(nest, section, false);
}

static bool are_alike(const Reference *a, const Reference *b, bool keeps_apart)
{
    return a->writes == b->writes && a->copy == b->copy && !a->block->loop == !b->block->loop &&
           (!keeps_apart || (a->base == b->base && a->block == b->block && a->offset &&
                             poly_equal(a->offset, b->offset) && poly_equal(a->size, b->size)));
}

static void add_sections(Nest *nest, Object *object)
{
    int first = nest->sections.count, counts[2] = {0, 0};
    EACH (reference, object->references)
        counts[reference->writes]++;
    EACH (reference, object->references) {
        int at = first;
        if (reference->follows_write)
            continue;
        while (at < nest->sections.count && !are_alike(nest->sections.items[at].references.items[0], reference,
                                                       counts[reference->writes] <= MOST_SECTIONS_OF_OBJECT))
            at++;
        if (at == nest->sections.count)
            PUSH(nest->arena, nest->sections, (Section){.object = object, .writes = reference->writes});
        PUSH(nest->arena, nest->sections.items[at].references, reference);
    }
    for (int at = first; !object->is_unknown && at < nest->sections.count; at++)
        bound_section(nest, &nest->sections.items[at]);
}

void find_sections(Nest *nest)
{
    EACH (object, nest->objects)
        if (!object->is_local)
            add_sections(nest, object);
    if (nest->program->surroundings.is_cluster && !nest->is_for_host) {
        narrow_indexed_sections(nest);
        find_motions(nest);
    }
}

bool is_bounded_section(const Section *section)
{
    for (int level = 0; level < table_count(section->object); level++)
        if (!interval_is_bounded(section->tables[level]))
            return false;
    return interval_is_bounded(section->bytes);
}
