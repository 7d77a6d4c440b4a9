/* Recovers the subscripts of `a[i * n + j]` from a flat offset.
 *
 * Any offset can be written as quotient * stride + rest. If the rests of all references to an object fit into one
 * window that is no wider than the stride, two of them meet only where their quotients and their rests do. */
#include "analysis/assertions.h"
#include "analysis/footprint.h"
#include "analysis/guards.h"
#include "analysis/intervals.h"
#include "analysis/names.h"
#include "analysis/places.h"
#include "analysis/sets.h"
#include "analysis/symbols.h"
#include "analysis/values.h"

#include <stdlib.h>

/* The references of an object, with what is left of their offsets after the strides found so far. */
typedef struct {
    Nest *nest;
    Object *object;
    const Poly **rests;
} Shape;

/* Moves whole strides between quotient and rest so that the rest starts in the first row. */
static int64_t rows_off(Nest *nest, const Poly *rest, const Poly *stride, Place *place)
{
    Arena *arena = nest->arena;
    int64_t length, low;
    if (poly_is_constant(stride, &length)) {
        const Formula *start = interval_of(nest, rest, place).low;
        if (formula_is_constant(start, &low))
            return floor_divide(low, length);
        bool counts_down = start && start->poly && start->poly->terms[0].coefficient < 0;
        return floor_divide(poly_constant_term(rest) + (counts_down ? 0 : length / 2), length);
    }
    if (poly_is_constant(rest, &low))
        return low < 0 ? -1 : 0;
    bool counts_down = false;
    EACH_TERM (term, rest)
        counts_down |= term->degree && term->coefficient < 0;
    return counts_down && is_proved(nest, condition_at_least(arena, poly_constant(arena, 0), rest, 1), place) ? -1 : 0;
}

/* Divides by a constant stride; NULL if a coefficient is neither near a multiple of it nor small beside it. */
static const Poly *divide_by_constant(Arena *arena, const Poly *offset, int64_t stride, const Poly **quotient)
{
    *quotient = poly_constant(arena, 0);
    EACH_TERM (term, offset) {
        if (!term->degree)
            continue;
        Term whole = *term;
        whole.coefficient = term->coefficient / stride;
        int64_t left = term->coefficient % stride;
        if (2 * llabs(left) > stride) {
            whole.coefficient += left < 0 ? -1 : 1;
            left += left < 0 ? stride : -stride;
            if (!(term->coefficient / stride) && term->factors[0]->scope && 16 * llabs(left) > stride)
                return NULL;
        }
        *quotient = poly_add(arena, *quotient, poly_term(arena, whole));
    }
    return poly_subtract(arena, offset, poly_scale(arena, *quotient, stride));
}

static bool is_symbol(const Symbol *symbol, const void *other)
{
    return symbol == other;
}

/* Whether `own` has a part of a remainder, `k - 16 * (k / 16)`, and `other` the rest. Neither is then bounded as the
 * remainder is. */
static bool splits_remainder(const Poly *own, const Poly *other)
{
    EACH_TERM (term, own)
        if (term->degree == 1 && term->factors[0]->kind == SYMBOL_QUOTIENT && term->factors[0]->scope)
            EACH_TERM (inner, term->factors[0]->argument)
                if (inner->degree == 1 && inner->factors[0]->scope &&
                    poly_has_symbol(other, is_symbol, inner->factors[0]))
                    return true;
    return false;
}

static bool is_offset_in_row(Nest *nest, const Access *access, const Poly *rest, int64_t stride)
{
    if (!is_plain_access(access->instruction))
        return false;
    for (LLVMValueRef step = accessed_pointer(access->instruction); opcode(step) == LLVMGetElementPtr;
         step = operand(step, 0)) {
        LLVMTypeRef row = LLVMGetGEPSourceElementType(step);
        if (LLVMGetTypeKind(row) != LLVMArrayTypeKind || LLVMGetNumOperands(step) != 3 ||
            !LLVMIsNull(operand(step, 1)) || store_size(nest->program->module, row) != stride)
            continue;
        const Poly *start = NULL, *address = read_pointer(nest, operand(step, 0), access->block);
        return address && split_pointer(nest, address, &start) == access->base &&
               poly_equal(poly_subtract(nest->arena, access->reference->offset, start), rest);
    }
    return false;
}

/* Whether `rest` is the offset of the reference in a declared row of `stride` bytes, and is assumed to stay in it. */
static bool is_assumed_in_row(Nest *nest, const Reference *reference, const Poly *rest, const Poly *stride)
{
    int64_t length;
    bool is_inside = nest->program->options.assumes_in_bounds && rest && poly_is_constant(stride, &length) &&
                     poly_has_symbol(rest, is_opaque, NULL);
    EACH (access, reference->accesses)
        is_inside = is_inside && is_offset_in_row(nest, access, rest, length);
    return is_inside && rest_on(nest, &assumed_in_bounds);
}

static void try_stride(Shape *shape, const Poly *stride)
{
    Nest *nest = shape->nest;
    Arena *arena = nest->arena;
    Object *object = shape->object;
    int count = object->references.count;
    const Poly **quotients = NEW_ARRAY(arena, const Poly *, count), **rests = NEW_ARRAY(arena, const Poly *, count);
    Interval window = {0};
    bool is_first = true;
    int64_t length;
    for (int i = 0; i < count; i++) {
        if (!shape->rests[i])
            continue;
        const Reference *reference = object->references.items[i];
        Place *place = place_of(nest, reference->block);
        rests[i] = poly_is_constant(stride, &length) ? divide_by_constant(arena, shape->rests[i], length, &quotients[i])
                                                     : poly_divide(arena, shape->rests[i], stride, &quotients[i]);
        int64_t shift = rests[i] ? rows_off(nest, rests[i], stride, place) : 0;
        rests[i] = poly_subtract(arena, rests[i], poly_scale(arena, stride, shift));
        quotients[i] = poly_offset(arena, quotients[i], shift);
        Interval own = {interval_of(nest, rests[i], place).low,
                        interval_of(nest, poly_add(arena, rests[i], reference->size), place).high};
        if (is_assumed_in_row(nest, reference, rests[i], stride))
            own = (Interval){formula_constant(arena, 0), formula_poly(arena, stride)};
        window = is_first ? own : interval_hull(arena, window, own);
        is_first = false;
        if (!interval_is_bounded(window) || !quotients[i])
            return;
        /* Nothing shows beforehand that a guard with a scan is bound to fail. */
        if ((window.low->has_scan || window.high->has_scan) &&
            (splits_remainder(quotients[i], rests[i]) || splits_remainder(rests[i], quotients[i])))
            return;
    }
    const Formula *width = formula_subtract(arena, window.high, window.low);
    const Formula *fits = formula_subtract(arena, formula_poly(arena, stride), width);
    if (!poly_is_constant(stride, &length) && !formula_is_constant(fits, &length))
        fits = formula_max(arena, fits,
                           formula_subtract(arena, formula_poly(arena, poly_scale(arena, stride, -1)), width));
    const char *text = arena_format(arena, "no row of `%s` spills into the next", object_name(nest, object));
    if (object->subscript_count == MAX_SUBSCRIPTS - 1 || !require(nest, (Guard){GUARD_BOUNDS, fits, text}))
        return;
    for (int i = 0; i < count; i++)
        object->references.items[i]->subscripts[object->subscript_count] = quotients[i];
    object->subscript_count++;
    shape->rests = rests;
}

/* The largest multiple of `unit` that divides every term that its leading monomial divides. */
static const Poly *widest_multiple(const Shape *shape, const Poly *unit)
{
    int64_t factor = 0;
    for (int i = 0; i < shape->object->references.count; i++)
        for (int t = 0; shape->rests[i] && t < shape->rests[i]->count; t++) {
            const Term *term = &shape->rests[i]->terms[t];
            if (monomial_divides(&unit->terms[0], term))
                factor = greatest_common_divisor(factor, term->coefficient);
        }
    return factor % unit->terms[0].coefficient
               ? NULL
               : poly_scale(shape->nest->arena, unit, factor / unit->terms[0].coefficient);
}

typedef struct {
    const Poly *unit;
    int depth; /* of the loop that steps by it */
} Candidate;

static bool is_better(Candidate a, Candidate b)
{
    const Term *own = &a.unit->terms[0], *other = &b.unit->terms[0];
    if (own->degree != other->degree)
        return own->degree > other->degree;
    return monomial_equal(own, other) ? a.unit->count < b.unit->count : a.depth < b.depth;
}

/* The outermost stride that is not a constant and has not been tried. */
static const Poly *next_symbolic_stride(const Shape *shape, Map *tried)
{
    Nest *nest = shape->nest;
    Candidate best = {0};
    for (int i = 0; i < shape->object->references.count; i++) {
        const Poly *fixed;
        VaryingTerms terms = shape->rests[i] ? varying_terms(nest, shape->rests[i], &fixed) : (VaryingTerms){0};
        EACH (term, terms) {
            int64_t content;
            /* In a red-black sweep, the `i` of `(i + colour) % 2` is no part of the row's length. */
            const Poly *step = term.coefficient;
            if (step->terms[0].degree && is_in_quotient(term.monomial.factors[0], shape->rests[i]))
                step = poly_offset(nest->arena, step, -poly_constant_term(step));
            Candidate own = {poly_primitive(nest->arena, step, &content),
                             poly_scope(poly_term(nest->arena, term.monomial))->depth};
            if (own.unit->terms[0].degree && !map_get(tried, linear_symbol(nest, &own.unit->terms[0])) &&
                (!best.unit || is_better(own, best)))
                best = own;
        }
    }
    if (best.unit)
        map_mark(nest->arena, tried, linear_symbol(nest, &best.unit->terms[0]));
    return best.unit;
}

/* The largest coefficient below `limit`, or 0. */
static int64_t next_constant_stride(const Shape *shape, int64_t limit)
{
    int64_t best = 0;
    for (int i = 0; i < shape->object->references.count; i++)
        for (int t = 0; shape->rests[i] && t < shape->rests[i]->count; t++) {
            const Term *term = &shape->rests[i]->terms[t];
            const Poly *size = shape->object->references.items[i]->size;
            int64_t share = term->degree == 1 ? share_in_remainders(shape->rests[i], term->factors[0], size) : 0;
            int64_t step = llabs(share == term->coefficient ? share : term->coefficient - share);
            if (term->degree && step < limit && step > best)
                best = step;
        }
    return best;
}

/* A row that is only nearly a multiple, as on a diagonal, must not be taken for the stride while a true one is left. */
static bool has_near_rival(const Shape *shape, int64_t stride)
{
    return 2 * next_constant_stride(shape, stride) > stride;
}

/* The half of an even quadratic in one counter, as in `i * (i + 1) / 2`, that `offset` has a multiple of; or NULL. */
static const Term *triangular_term(Arena *arena, const Poly *offset)
{
    EACH_TERM (term, offset) {
        const Symbol *half = term->degree == 1 ? term->factors[0] : NULL;
        if (half && half->kind == SYMBOL_QUOTIENT && half->scope && !is_opaque(half, NULL) &&
            half->argument->terms[0].degree == 2 && poly_equal(half->divisor, poly_constant(arena, 2)) &&
            poly_is_even(arena, half->argument))
            return term;
    }
    return NULL;
}

static bool changes_beside(const Symbol *symbol, const void *counter)
{
    return symbol->scope && symbol != counter;
}

static bool is_never_negative(Nest *nest, const Poly *poly, Place *place)
{
    const char *text = "no row of a packed triangle spills into the next";
    return require(nest, (Guard){GUARD_BOUNDS, interval_of(nest, poly, place).low, text});
}

/* Twice `poly`, in which `half` is spelt out. */
static const Poly *doubled(Arena *arena, const Poly *poly, const Term *half)
{
    const Poly *others = poly_subtract(arena, poly, poly_term(arena, *half));
    return poly_add(arena, poly_scale(arena, others, 2),
                    poly_scale(arena, half->factors[0]->argument, half->coefficient));
}

/* The rows of a packed triangle differ in length. They are told apart by the counter of the loop that steps through
 * them, if each starts where an inner loop does. */
static void try_triangle(Shape *shape)
{
    Nest *nest = shape->nest;
    Arena *arena = nest->arena;
    const References *references = &shape->object->references;
    const Term *half = shape->rests[0] ? triangular_term(arena, shape->rests[0]) : NULL;
    Loop *rows = half ? half->factors[0]->scope : NULL;
    if (!rows || !rows->end || poly_has_symbol(half->factors[0]->argument, changes_beside, rows->counter))
        return;
    const Poly *start = shape->rests[0], *counter = poly_symbol(arena, rows->counter);
    for (Loop *loop = references->items[0]->block->loop; loop != rows; loop = loop->parent)
        start = poly_substitute(arena, start, loop->counter, loop->first);
    const Poly *twice = doubled(arena, start, half);
    if (!twice || poly_has_symbol(twice, changes_beside, rows->counter))
        return;
    const Poly *next = poly_substitute(arena, twice, rows->counter, poly_offset(arena, counter, 1));
    const Poly *length = quotient_of(nest, poly_subtract(arena, next, twice), poly_constant(arena, 2));
    const Poly **rests = NEW_ARRAY(arena, const Poly *, references->count);
    int guard_count = nest->guards.count;
    bool fits = is_never_negative(nest, length, place_of_iterations(nest, rows));
    for (int i = 0; fits && i < references->count; i++) {
        const Reference *reference = references->items[i];
        Place *place = place_of(nest, reference->block);
        rests[i] = poly_subtract(arena, shape->rests[i], start);
        fits = is_within(reference->block->loop, rows) && is_never_negative(nest, rests[i], place) &&
               is_never_negative(nest, poly_subtract(arena, length, poly_add(arena, rests[i], reference->size)), place);
    }
    if (!fits) {
        withdraw_guards(nest, guard_count);
        return;
    }
    EACH (reference, *references)
        reference->subscripts[shape->object->subscript_count] = counter;
    shape->object->subscript_count++;
    shape->rests = rests;
}

void delinearize(Nest *nest, Object *object)
{
    Shape shape = {nest, object, NEW_ARRAY(nest->arena, const Poly *, object->references.count)};
    object->subscript_count = table_count(object);
    for (int i = 0; i < object->references.count; i++) {
        Reference *reference = object->references.items[i];
        Symbol *row = reference->base;
        for (int level = object->subscript_count; level-- > 0;)
            reference->subscripts[level] = row_offset(nest, row, &row);
        shape.rests[i] = object->is_unknown ? NULL : reference->offset;
    }
    bool has_rows = !object->is_local && !object->is_rehearsed && !is_private_by_directive(nest, object);
    if (has_rows)
        try_triangle(&shape);
    Map tried = {0};
    for (const Poly *unit; has_rows && (unit = next_symbolic_stride(&shape, &tried));)
        if (widest_multiple(&shape, unit))
            try_stride(&shape, widest_multiple(&shape, unit));
    for (int64_t stride = INT32_MAX; has_rows && (stride = next_constant_stride(&shape, stride)) > 1;)
        if (!has_near_rival(&shape, stride))
            try_stride(&shape, poly_constant(nest->arena, stride));
    for (int i = 0; i < object->references.count; i++)
        object->references.items[i]->subscripts[object->subscript_count] = shape.rests[i];
    object->subscript_count++;
}
