#include "analysis/index_arrays.h"

#include "analysis/indirection.h"
#include "analysis/intervals.h"
#include "analysis/names.h"
#include "analysis/places.h"
#include "analysis/symbols.h"

#include <stdlib.h>

/* A subscript that is `scale` times one varying symbol, plus `rest`, which is fixed. */
typedef struct {
    Symbol *symbol;
    int64_t scale;
    const Poly *rest;
} Line;

static bool read_line(Nest *nest, const Poly *poly, Line *line)
{
    VaryingTerms terms = poly ? varying_terms(nest, poly, &line->rest) : (VaryingTerms){0};
    if (terms.count != 1 || terms.items[0].monomial.degree != 1)
        return false;
    line->symbol = terms.items[0].monomial.factors[0];
    return poly_is_constant(terms.items[0].coefficient, &line->scale);
}

/* Whether different values of the line's symbol lead to different elements. The last subscript counts bytes. */
static bool read_subscript(Nest *nest, const Reference *reference, int dimension, Line *line)
{
    int64_t size = 1;
    return reference->block->order > nest->root->exiting->order &&
           (dimension < reference->object->subscript_count - 1 || poly_is_constant(reference->size, &size)) &&
           read_line(nest, reference->subscripts[dimension], line) && size <= llabs(line->scale);
}

/* A scan of what `load` reads in all iterations, if each iteration has an element of its own. */
static Scan *scan_along_root(Nest *nest, const Symbol *load)
{
    const Poly *offset;
    Line address;
    if (load->kind != SYMBOL_LOAD || !split_pointer(nest, load->argument, &offset) ||
        !read_line(nest, offset, &address) || address.symbol != nest->root->counter)
        return NULL;
    return scan_at(nest, load, place_of_iterations(nest, nest->root));
}

static bool guard_scan(Nest *nest, const Scan *scan, const char *text)
{
    const Formula *passes = formula_evaluates(nest->arena, formula_scan(nest->arena, FORMULA_SCAN_MIN, scan));
    PUSH(nest->arena, nest->guards, (Guard){GUARD_INDEPENDENCE, passes, text});
    return true;
}

/* `a[index[i]]`, where no index comes twice. */
static bool guard_scatter(Nest *nest, const Object *object, int dimension, Line line)
{
    Arena *arena = nest->arena;
    EACH (reference, object->references) {
        Line own;
        if (!read_subscript(nest, reference, dimension, &own) || own.symbol != line.symbol || own.scale != line.scale ||
            !poly_equal(own.rest, line.rest))
            return false;
    }
    Scan *scan = scan_along_root(nest, line.symbol);
    if (!scan)
        return false;
    scan->must_differ = true;
    /* The same scan bounds what the indices reach. */
    Interval *range = NEW(arena, Interval);
    *range = (Interval){formula_scan(arena, FORMULA_SCAN_MIN, scan), formula_scan(arena, FORMULA_SCAN_MAX, scan)};
    line.symbol->interval = range;
    nest->generation++;
    return guard_scan(nest, scan, arena_format(arena, "no index into `%s` comes twice", object_name(nest, object)));
}

/* `a[k]` for `start[i] <= k < start[i + 1]`, where the starts never fall. */
static bool guard_compressed_rows(Nest *nest, const Object *object, int dimension, Line line)
{
    const Loop *model = line.symbol->scope;
    EACH (reference, object->references) {
        Line own;
        if (!read_subscript(nest, reference, dimension, &own) || own.symbol->kind != SYMBOL_COUNTER ||
            own.scale != line.scale || !poly_equal(own.rest, line.rest))
            return false;
        const Loop *loop = own.symbol->scope;
        if (!poly_equal(loop->first, model->first) || !poly_equal(loop->end, model->end) ||
            reference->block->order <= loop->exiting->order)
            return false;
    }
    int64_t gap;
    const Symbol *start = row_start(nest, model, &gap);
    Scan *scan = start ? scan_along_root(nest, start) : NULL;
    if (!scan)
        return false;
    scan->offsets.high = formula_offset(nest->arena, scan->offsets.high, gap);
    scan->must_rise = true;
    if (model->parent != nest->root || place_of(nest, model->preheader) != place_of(nest, model->parent->latch))
        scan->exists = formula_constant(nest->arena, -1);
    return guard_scan(
        nest, scan, arena_format(nest->arena, "the starts of the rows of `%s` never fall", object_name(nest, object)));
}

bool resolve_by_indices(Nest *nest, Object *object)
{
    if (!nest->root->exiting || object->is_unknown)
        return false;
    for (int dimension = 0; dimension < object->subscript_count; dimension++) {
        Line line;
        if (read_subscript(nest, object->references.items[0], dimension, &line) &&
            (line.symbol->kind == SYMBOL_COUNTER ? guard_compressed_rows(nest, object, dimension, line)
                                                 : guard_scatter(nest, object, dimension, line)))
            return true;
    }
    return false;
}
