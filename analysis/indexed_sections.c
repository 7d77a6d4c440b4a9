/* What a block of the root's iterations reads through index arrays, as a sparse product does. It is the section's own
 * reasoning once more, with scans of only that block's indices. */
#include "analysis/footprint.h"
#include "analysis/intervals.h"
#include "analysis/places.h"
#include "analysis/symbols.h"

static bool is_indexed(const Section *section)
{
    bool has_index = false;
    EACH (reference, section->references)
        has_index |= reference->offset && poly_has_symbol(reference->offset, is_opaque, NULL);
    return has_index && !section->writes && !section->slope && !section->object->table &&
           !section->references.items[0]->copy && is_bounded_section(section);
}

static void set_part(Nest *nest, const Condition *part)
{
    nest->part = part;
    nest->generation++;
    EACH (symbol, nest->symbols)
        symbol->interval = NULL;
}

static const Condition *between_new_ends(Nest *nest)
{
    Arena *arena = nest->arena;
    for (int end = 0; end < 2; end++) {
        nest->part_ends[end] = NEW(arena, Symbol);
        *nest->part_ends[end] =
            (Symbol){.id = nest->symbols.count, .kind = SYMBOL_VALUE, .least = INT64_MIN, .greatest = INT64_MAX};
        PUSH(arena, nest->symbols, nest->part_ends[end]);
    }
    const Poly *counter = poly_symbol(arena, nest->root->counter);
    return condition_and(arena, condition_at_least(arena, counter, poly_symbol(arena, nest->part_ends[0]), 0),
                         condition_at_least(arena, poly_symbol(arena, nest->part_ends[1]), counter, 1));
}

/* Picks without a scan, unless the section is one element for each index. */
static Picks picks_of(Nest *nest, const Section *section)
{
    const Reference *reference = section->references.items[0];
    Picks picks = {0};
    VaryingTerms terms = varying_terms(nest, reference->offset, &picks.origin);
    if (section->references.count != 1 || terms.count != 1 || terms.items[0].monomial.degree != 1 || !picks.origin ||
        !terms.items[0].coefficient || !poly_is_constant(terms.items[0].coefficient, &picks.scale) ||
        !poly_is_constant(reference->size, &picks.size))
        return picks;
    Symbol *index = terms.items[0].monomial.factors[0];
    const Formula *least = interval_of(nest, poly_symbol(nest->arena, index), place_of(nest, reference->block)).low;
    if (least && least->scan && least->scan->load == index)
        picks.scan = least->scan;
    return picks;
}

void narrow_indexed_sections(Nest *nest)
{
    int guard_count = nest->guards.count;
    for (Section *section = nest->sections.items; section != nest->sections.items + nest->sections.count; section++) {
        if (!is_indexed(section))
            continue;
        if (!nest->part)
            set_part(nest, between_new_ends(nest));
        Interval hull = hull_of_offsets(nest, &section->references);
        Picks picks = interval_is_bounded(hull) ? picks_of(nest, section) : (Picks){0};
        /* A guard on a part's ends could not be tested before the nest. */
        if (interval_is_bounded(hull) && (hull.low->has_scan || hull.high->has_scan) &&
            nest->guards.count == guard_count) {
            section->part_bytes = hull;
            section->part_picks = picks;
        }
    }
    nest->guards.count = guard_count;
    if (nest->part)
        set_part(nest, NULL);
}
