#include "analysis/guards.h"

#include "analysis/footprint.h"
#include "analysis/intervals.h"
#include "analysis/places.h"
#include "analysis/sets.h"
#include "analysis/symbols.h"

/* A guard must leave room for this many iterations, where the loop's bounds do. */
enum { FEWEST_TRIPS = 3, FEWEST_INDEPENDENT_TRIPS = 1000000, FEWEST_BYTES = 1024, MOST_CONFLICT_PIECES = 12 };

typedef struct Promise {
    Claim claim;
    Block *block;
} Promise;

static void add_guard(Nest *nest, Guard guard)
{
    for (Guard *other = nest->guards.items; other != nest->guards.items + nest->guards.count; other++)
        if (formula_equal(other->holds, guard.holds)) {
            other->is_assumed |= guard.is_assumed;
            return;
        }
    PUSH(nest->arena, nest->guards, guard);
}

void withdraw_guards(Nest *nest, int count)
{
    for (int i = count; i < nest->guards.count; i++)
        if (nest->guards.items[i].is_assumed)
            nest->guards.items[count++] = nest->guards.items[i];
    nest->guards.count = count;
}

/* Adds a guard unless it is sure to fail. */
static bool assume_formula(Nest *nest, GuardKind kind, const Formula *holds)
{
    if (!holds)
        return false;
    const Condition *test = formula_condition(nest->arena, holds);
    if (is_proved(nest, condition_not(nest->arena, test), place_of(nest, nest->entry)))
        return false;
    if (!condition_is_constant(test, true))
        add_guard(nest, (Guard){kind, holds,
                                kind == GUARD_NO_WRAP ? "counters and subscripts do not wrap around"
                                                      : "each loop steps towards its bound",
                                .is_assumed = true});
    return true;
}

bool assume_no_wrap(Nest *nest, const Formula *holds)
{
    return assume_formula(nest, GUARD_NO_WRAP, holds);
}

static bool assume(Nest *nest, Claim claim, const Condition *condition, Place *place)
{
    Arena *arena = nest->arena;
    Interval interval = interval_of(nest, claim.poly, place);
    if (!interval_is_bounded(interval))
        return false;
    /* Formulas are evaluated with a check for overflow, so a widest limit needs only its end to be evaluated. */
    const Formula *zero = formula_constant(arena, 0);
    const Formula *above = claim.least == -INT64_MAX ? formula_max(arena, interval.low, zero)
                                                     : formula_offset(arena, interval.low, -claim.least);
    const Formula *below = claim.greatest == INT64_MAX
                               ? formula_max(arena, interval.high, zero)
                               : formula_subtract(arena, formula_constant(arena, claim.greatest), interval.high);
    if (!assume_formula(nest, claim.kind, formula_min(arena, above, below)))
        return false;
    if (!poly_scope(claim.poly))
        nest->assumed = condition_and(arena, nest->assumed, condition);
    return true;
}

bool establish(Nest *nest, Claim claim, Block *block)
{
    Arena *arena = nest->arena;
    int64_t constant;
    if (poly_is_constant(claim.poly, &constant))
        return constant >= claim.least && constant <= claim.greatest;
    Loop *scope = poly_scope(claim.poly);
    if (scope && scope->state == LOOP_BEING_COUNTED && !poly_has_symbol(claim.poly, is_opaque, NULL) &&
        !is_retracted(nest, scope->header->ir)) {
        claim.may_assume |= claim.kind == GUARD_NO_WRAP;
        PUSH(arena, scope->promises, (Promise){claim, block});
        return true;
    }
    /* Conditions are read without assumptions, and most of them are about data that nothing can be proved of. */
    if (claim.may_assume)
        rely_on(nest, claim.poly);
    const Condition *condition = condition_at_least(arena, claim.poly, poly_constant(arena, claim.least), 0);
    if (claim.kind == GUARD_NO_WRAP || claim.greatest != INT64_MAX)
        condition = condition_and(arena, condition,
                                  condition_at_least(arena, poly_constant(arena, claim.greatest), claim.poly, 0));
    if (claim.poly->count == 1 && claim.poly->terms[0].degree == 1 && claim.poly->terms[0].coefficient == 1 &&
        claim.poly->terms[0].factors[0]->value && claim.poly->terms[0].factors[0]->least >= claim.least &&
        claim.poly->terms[0].factors[0]->greatest <= claim.greatest)
        return true;
    Place *place = place_of(nest, block);
    return is_proved(nest, condition, place) || (claim.may_assume && assume(nest, claim, condition, place));
}

void keep_promises(Nest *nest, Loop *loop)
{
    EACH (promise, loop->promises)
        if (!establish(nest, promise.claim, promise.block))
            retract(nest, loop->header->ir);
}

static isl_set *parameters_of(isl_set *set)
{
    return isl_set_params(forget_in_set(set, 1));
}

/* The intersection, or `busy` if that is empty. Takes both. */
static isl_set *narrowed(isl_set *busy, isl_set *further)
{
    isl_set *busier = isl_set_intersect(isl_set_copy(busy), further);
    bool is_possible = !set_is_empty(busier);
    isl_set_free(is_possible ? busy : busier);
    return is_possible ? isl_set_coalesce(busier) : busy;
}

/* Narrows `busy` to where `loop` makes `trips` iterations or more, unless it never does. */
static isl_set *with_trips(Nest *nest, isl_set *busy, Loop *loop, int64_t trips)
{
    if (!loop->end)
        return busy;
    const Condition *is_long = condition_at_least(nest->arena, loop->end, loop->first, trips);
    isl_set *entered = place_set(nest, place_of(nest, loop->preheader));
    entered = isl_set_intersect(entered, condition_set(nest, is_long, loop->depth - 1, AT_LEAST));
    return narrowed(busy, parameters_of(with_facts(nest, entered)));
}

/* Narrows `busy` to where the object's allocation has room for many elements, unless it never has. */
static isl_set *with_room(Nest *nest, isl_set *busy, const Object *object)
{
    const Poly *extent = object_size(nest, object) ? NULL : object_extent(nest, object);
    if (!extent)
        return busy;
    const Condition *is_large = condition_at_least(nest->arena, extent, poly_constant(nest->arena, FEWEST_BYTES), 0);
    return narrowed(busy, parameters_of(condition_set(nest, is_large, 0, AT_LEAST)));
}

/* The parameter values for which the root makes `root_trips` iterations and the other loops a few. */
static isl_set *find_busy_parameters(Nest *nest, int64_t root_trips)
{
    isl_set *known = isl_set_intersect(place_set(nest, place_of(nest, nest->entry)),
                                       condition_set(nest, nest->assumed, 0, AT_LEAST));
    isl_set *busy = parameters_of(with_facts(nest, known));
    EACH (loop, nest->loops)
        busy = with_trips(nest, with_trips(nest, busy, loop, 2), loop, FEWEST_TRIPS);
    EACH (object, nest->objects)
        busy = with_room(nest, busy, object);
    for (int64_t trips = 16; trips < root_trips; trips *= 16)
        busy = with_trips(nest, busy, nest->root, trips);
    return keep_set(nest, with_trips(nest, busy, nest->root, root_trips));
}

static isl_set *busy_parameters(Nest *nest, GuardKind kind)
{
    bool is_long = kind == GUARD_INDEPENDENCE;
    int64_t half_array = (nest->array_length / 2) + 1;
    int64_t many = nest->array_length && half_array < FEWEST_INDEPENDENT_TRIPS ? half_array : FEWEST_INDEPENDENT_TRIPS;
    if (!nest->busy[is_long])
        nest->busy[is_long] = find_busy_parameters(nest, is_long ? many : FEWEST_TRIPS);
    return isl_set_copy(nest->busy[is_long]);
}

static bool is_sometimes_outside(Nest *nest, isl_set *failing, GuardKind kind)
{
    SCOPED_SET *busy = busy_parameters(nest, kind);
    return isl_set_is_subset(busy, failing) == isl_bool_false;
}

bool require(Nest *nest, Guard guard)
{
    if (!guard.holds)
        return false;
    const Condition *test = formula_condition(nest->arena, guard.holds);
    if (condition_is_constant(test, false))
        return false;
    if (is_proved(nest, test, place_of(nest, nest->entry)))
        return true;
    isl_set *passing = parameters_of(with_facts(nest, condition_set(nest, test, 0, AT_LEAST)));
    SCOPED_SET *useful = isl_set_intersect(passing, busy_parameters(nest, guard.kind));
    if (isl_set_is_empty(useful) != isl_bool_false)
        return false;
    add_guard(nest, guard);
    return true;
}

/* A test that some constraint of `piece` fails. */
static const Formula *is_outside(Nest *nest, isl_basic_set *piece)
{
    Arena *arena = nest->arena;
    isl_constraint_list *constraints = isl_basic_set_get_constraint_list(piece);
    const Formula *outside = constraints ? formula_constant(arena, -1) : NULL;
    for (int i = 0; i < isl_constraint_list_size(constraints); i++) {
        isl_constraint *constraint = isl_constraint_list_get_at(constraints, i);
        const Poly *poly = parameter_part(nest, constraint);
        const Formula *fails = formula_poly(arena, poly_offset(arena, poly_scale(arena, poly, -1), -1));
        if (isl_constraint_is_equality(constraint))
            fails = formula_max(arena, fails, formula_poly(arena, poly_offset(arena, poly, -1)));
        outside = i ? formula_max(arena, outside, fails) : fails;
        isl_constraint_free(constraint);
    }
    isl_constraint_list_free(constraints);
    return outside;
}

bool require_outside(Nest *nest, isl_set *conflicts, const char *text)
{
    SCOPED_SET *hull = isl_set_coalesce(isl_set_remove_divs(conflicts));
    if (!set_is_empty(hull) && !is_sometimes_outside(nest, hull, GUARD_INDEPENDENCE))
        return false;
    isl_basic_set_list *pieces = isl_set_get_basic_set_list(hull);
    int count = isl_basic_set_list_size(pieces);
    const Formula *all = count >= 0 && count <= MOST_CONFLICT_PIECES ? formula_constant(nest->arena, 0) : NULL;
    for (int i = 0; all && i < count; i++) {
        isl_basic_set *piece = isl_basic_set_list_get_at(pieces, i);
        all = i ? formula_min(nest->arena, all, is_outside(nest, piece)) : is_outside(nest, piece);
        isl_basic_set_free(piece);
    }
    isl_basic_set_list_free(pieces);
    return require(nest, (Guard){GUARD_INDEPENDENCE, all, text});
}
