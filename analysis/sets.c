#include "analysis/sets.h"

#include "analysis/counting.h"
#include "analysis/symbols.h"

#include <isl/id.h>
#include <isl/val.h>

/* Sets are approximated beyond this many convex pieces, and limits of types beyond this size are left out. */
enum { MOST_PIECES = 6, WIDEST_USEFUL_LIMIT = 1 << 24 };

void release_set(isl_set **set)
{
    isl_set_free(*set);
}

void release_map(isl_map **map)
{
    isl_map_free(*map);
}

static void free_set(void *set)
{
    isl_set_free(set);
}

static void free_map(void *map)
{
    isl_map_free(map);
}

isl_set *keep_set(Nest *nest, isl_set *set)
{
    arena_defer(nest->arena, free_set, set);
    return set;
}

isl_map *keep_map(Nest *nest, isl_map *map)
{
    arena_defer(nest->arena, free_map, map);
    return map;
}

bool set_is_empty(isl_set *set)
{
    return isl_set_is_empty(set) == isl_bool_true;
}

bool map_is_empty(isl_map *map)
{
    return isl_map_is_empty(map) == isl_bool_true;
}

static bool is_floor(const Symbol *symbol)
{
    int64_t divisor;
    return symbol->kind == SYMBOL_QUOTIENT && poly_is_constant(symbol->divisor, &divisor);
}

static isl_id *id_of(Nest *nest, Symbol *symbol)
{
    return isl_id_alloc(nest->program->isl, arena_format(nest->arena, "s%d", symbol->id), symbol);
}

Symbol *parameter_symbol(isl_space *space, int position)
{
    isl_id *id = isl_space_get_dim_id(space, isl_dim_param, (unsigned)position);
    Symbol *symbol = isl_id_get_user(id);
    isl_id_free(id);
    return symbol;
}

static isl_space *add_parameters(Nest *nest, isl_space *space, const Poly *poly)
{
    EACH_TERM (term, poly) {
        Symbol *symbol = term->degree ? linear_symbol(nest, term) : NULL;
        if (symbol && is_floor(symbol))
            space = add_parameters(nest, space, symbol->argument);
        else if (symbol && symbol->kind != SYMBOL_COUNTER)
            space = isl_space_add_param_id(space, id_of(nest, symbol));
    }
    return space;
}

static isl_aff *aff_on(Nest *nest, isl_space *space, const Poly *poly)
{
    isl_aff *sum = isl_aff_zero_on_domain_space(isl_space_copy(space));
    EACH_TERM (term, poly) {
        isl_val *coefficient = isl_val_int_from_si(nest->program->isl, term->coefficient);
        Symbol *symbol = term->degree ? linear_symbol(nest, term) : NULL;
        if (!symbol) {
            sum = isl_aff_add_constant_val(sum, coefficient);
        } else if (symbol->kind == SYMBOL_COUNTER) {
            sum = isl_aff_add_coefficient_val(sum, isl_dim_in, symbol->scope->depth - 1, coefficient);
        } else if (is_floor(symbol)) {
            isl_val *divisor = isl_val_int_from_si(nest->program->isl, poly_constant_term(symbol->divisor));
            isl_aff *floor = isl_aff_floor(isl_aff_scale_down_val(aff_on(nest, space, symbol->argument), divisor));
            sum = isl_aff_add(sum, isl_aff_scale_val(floor, coefficient));
        } else {
            isl_id *id = id_of(nest, symbol);
            sum = isl_aff_add_coefficient_val(sum, isl_dim_param, isl_space_find_dim_by_id(space, isl_dim_param, id),
                                              coefficient);
            isl_id_free(id);
        }
    }
    return sum;
}

static isl_space *counter_space(Nest *nest, int dimensions)
{
    return isl_space_set_alloc(nest->program->isl, 0, (unsigned)dimensions);
}

isl_aff *poly_aff(Nest *nest, const Poly *poly, int dimensions)
{
    if (!poly)
        return NULL;
    isl_space *space = add_parameters(nest, counter_space(nest, dimensions), poly);
    isl_aff *aff = aff_on(nest, space, poly);
    isl_space_free(space);
    return aff;
}

/* A condition on data that no address depends on would only make the sets larger. */
static bool is_irrelevant(const Symbol *symbol, const void *unused)
{
    if (symbol->is_relied_on || !is_opaque(symbol, NULL))
        return false;
    return symbol->kind != SYMBOL_QUOTIENT || poly_has_symbol(symbol->argument, is_irrelevant, unused);
}

static bool is_readable(const Condition *condition)
{
    return condition->kind == CONDITION_NOT_NEGATIVE && !poly_has_symbol(condition->poly, is_irrelevant, NULL);
}

static isl_set *not_negative_set(Nest *nest, const Poly *poly, int dimensions)
{
    return isl_set_from_basic_set(
        isl_basic_set_from_constraint(isl_inequality_from_aff(poly_aff(nest, poly, dimensions))));
}

/* Keeps the number of pieces within the limit. */
static isl_set *simplify(isl_set *set, Approximation approximation)
{
    if (isl_set_n_basic_set(set) > 1)
        set = isl_set_coalesce(set);
    if (isl_set_n_basic_set(set) <= MOST_PIECES)
        return set;
    if (approximation == AT_LEAST)
        return isl_set_from_basic_set(isl_set_simple_hull(isl_set_remove_divs(set)));
    isl_set *none = isl_set_empty(isl_set_get_space(set));
    isl_set_free(set);
    return none;
}

isl_set *condition_set(Nest *nest, const Condition *condition, int dimensions, Approximation approximation)
{
    if (condition->kind == CONDITION_AND || condition->kind == CONDITION_OR) {
        isl_set *a = condition_set(nest, condition->left, dimensions, approximation);
        isl_set *b = condition_set(nest, condition->right, dimensions, approximation);
        return simplify(condition->kind == CONDITION_AND ? isl_set_intersect(a, b) : isl_set_union(a, b),
                        approximation);
    }
    if (is_readable(condition))
        return not_negative_set(nest, condition->poly, dimensions);
    isl_space *space = counter_space(nest, dimensions);
    return approximation == AT_LEAST ? isl_set_universe(space) : isl_set_empty(space);
}

static isl_set *add_facts(Nest *nest, isl_set *set, int64_t widest_limit)
{
    Map seen = {0};
    for (int i = 0; i < isl_set_dim(set, isl_dim_param); i++) {
        isl_space *space = isl_set_get_space(set);
        Symbol *symbol = parameter_symbol(space, i);
        isl_space_free(space);
        if (!symbol || !map_mark(nest->arena, &seen, symbol))
            continue;
        isl_ctx *isl = nest->program->isl;
        /* The facts may lead beyond the type in iterations that skip the value, and those must stay in the set. */
        bool has_limits = !symbol->facts || !symbol->scope;
        if (has_limits && symbol->least >= -widest_limit)
            set = isl_set_lower_bound_val(set, isl_dim_param, (unsigned)i, isl_val_int_from_si(isl, symbol->least));
        if (has_limits && symbol->greatest <= widest_limit)
            set = isl_set_upper_bound_val(set, isl_dim_param, (unsigned)i, isl_val_int_from_si(isl, symbol->greatest));
        if (symbol->facts) {
            isl_set *facts = condition_set(nest, symbol->facts, isl_set_dim(set, isl_dim_set), AT_LEAST);
            set = simplify(isl_set_intersect(set, facts), AT_LEAST);
            i = -1; /* the intersection may have reordered the parameters */
        }
    }
    return set;
}

isl_set *with_facts(Nest *nest, isl_set *set)
{
    return add_facts(nest, set, WIDEST_USEFUL_LIMIT);
}

isl_set *place_set(Nest *nest, Place *place)
{
    if (place->set && place->set_generation == nest->generation)
        return isl_set_copy(place->set);
    int dimensions = depth_of(place->loop);
    bool is_cut = nest->part && dimensions == 1 && !depth_of(place->parent->loop);
    isl_set *set =
        condition_set(nest, is_cut ? condition_and(nest->arena, place->condition, nest->part) : place->condition,
                      dimensions, AT_LEAST);
    if (place->parent) {
        isl_set *around = place_set(nest, place->parent);
        around = isl_set_add_dims(around, isl_dim_set, (unsigned)(dimensions - depth_of(place->parent->loop)));
        if (isl_set_n_basic_set(around) * isl_set_n_basic_set(set) > MOST_PIECES)
            around = isl_set_from_basic_set(isl_set_simple_hull(isl_set_remove_divs(around)));
        set = simplify(isl_set_intersect(around, set), AT_LEAST);
    }
    place->set_generation = nest->generation;
    place->set = keep_set(nest, set);
    return isl_set_copy(set);
}

static bool is_exact(const Condition *condition)
{
    if (condition->kind == CONDITION_AND || condition->kind == CONDITION_OR)
        return is_exact(condition->left) && is_exact(condition->right);
    return is_readable(condition) && !poly_has_symbol(condition->poly, is_opaque, NULL);
}

bool place_is_exact(Nest *nest, const Place *place)
{
    return !place->loop ||
           (!leaves_early(place->loop) && is_exact(place->condition) && place_is_exact(nest, place->parent));
}

isl_map *forget_from_depth(isl_map *map, int depth)
{
    isl_space *space = isl_map_get_space(map);
    for (int i = isl_space_dim(space, isl_dim_param); i-- > 0;) {
        Symbol *symbol = parameter_symbol(space, i);
        if (symbol && depth_of(symbol->scope) >= depth)
            map = isl_map_project_out(map, isl_dim_param, (unsigned)i, 1);
    }
    isl_space_free(space);
    return map;
}

isl_set *forget_in_set(isl_set *set, int depth)
{
    return isl_map_range(forget_from_depth(isl_map_from_range(set), depth));
}

bool is_proved(Nest *nest, const Condition *condition, Place *place)
{
    if (condition_is_constant(condition, true))
        return true;
    const Condition *refutation = condition_and(nest->arena, nest->assumed, condition_not(nest->arena, condition));
    isl_set *set =
        isl_set_intersect(place_set(nest, place), condition_set(nest, refutation, depth_of(place->loop), AT_LEAST));
    SCOPED_SET *counterexamples = add_facts(nest, set, INT64_MAX);
    return set_is_empty(counterexamples);
}

bool integer_from(isl_val *value, int64_t *integer)
{
    bool fits = isl_val_is_int(value) == isl_bool_true && isl_val_cmp_si(value, INT64_MAX) <= 0 &&
                isl_val_cmp_si(value, -INT64_MAX) >= 0;
    *integer = fits ? isl_val_get_num_si(value) : 0;
    isl_val_free(value);
    return fits;
}

const Poly *parameter_part(Nest *nest, isl_constraint *constraint)
{
    int64_t number;
    const Poly *sum =
        integer_from(isl_constraint_get_constant_val(constraint), &number) ? poly_constant(nest->arena, number) : NULL;
    isl_space *space = isl_constraint_get_space(constraint);
    for (int i = 0; sum && i < isl_space_dim(space, isl_dim_param); i++) {
        Symbol *symbol = parameter_symbol(space, i);
        const Poly *factor = symbol->kind == SYMBOL_PRODUCT ? symbol->argument : poly_symbol(nest->arena, symbol);
        bool fits = integer_from(isl_constraint_get_coefficient_val(constraint, isl_dim_param, i), &number);
        sum = fits ? poly_add(nest->arena, sum, poly_scale(nest->arena, factor, number)) : NULL;
    }
    isl_space_free(space);
    return sum;
}
