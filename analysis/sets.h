/* Places and polynomials as isl sets.
 *
 * The first dimensions of a set are the counters of the loops around a place. Every other symbol is a parameter, even
 * one that changes within the nest: forget those before comparing different iterations. isl's own conventions for
 * ownership hold. When the operation budget runs out, sets are NULL and no claim is proved. */
#ifndef HEDDLE_ANALYSIS_SETS_H
#define HEDDLE_ANALYSIS_SETS_H

#include "analysis/nest.h"

#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/map.h>
#include <isl/set.h>
#include <isl/space.h>

void release_set(isl_set **set);
void release_map(isl_map **map);
#define SCOPED_SET __attribute__((cleanup(release_set))) isl_set
#define SCOPED_MAP __attribute__((cleanup(release_map))) isl_map

/* Hands a set or map to the nest's arena, and returns it. */
isl_set *keep_set(Nest *nest, isl_set *set);
isl_map *keep_map(Nest *nest, isl_map *map);

/* False also when isl has given up. */
bool set_is_empty(isl_set *set);
bool map_is_empty(isl_map *map);

typedef enum { AT_LEAST, AT_MOST } Approximation;

__isl_give isl_aff *poly_aff(Nest *nest, const Poly *poly, int dimensions);

/* A superset (at least) or subset (at most) of the points where `condition` holds. */
__isl_give isl_set *condition_set(Nest *nest, const Condition *condition, int dimensions, Approximation approximation);

/* A superset of the iterations in which control reaches `place`. */
__isl_give isl_set *place_set(Nest *nest, Place *place);

/* Whether control reaches `place` in every iteration of place_set. */
bool place_is_exact(Nest *nest, const Place *place);

/* Adds what is known of the symbols that `set` has as parameters. It may gain points, where pieces are merged. */
__isl_give isl_set *with_facts(Nest *nest, __isl_take isl_set *set);

/* Projects out the parameters that change in loops at `depth` or deeper. */
__isl_give isl_map *forget_from_depth(__isl_take isl_map *map, int depth);
__isl_give isl_set *forget_in_set(__isl_take isl_set *set, int depth);

Symbol *parameter_symbol(__isl_keep isl_space *space, int position);

/* Whether `condition` is sure to hold wherever control reaches `place`. */
bool is_proved(Nest *nest, const Condition *condition, Place *place);

/* The part of a constraint without its set dimensions, or NULL if that is too large. */
const Poly *parameter_part(Nest *nest, __isl_keep isl_constraint *constraint);

/* Takes `value`; false if it is no integer that a polynomial can hold. */
bool integer_from(__isl_take isl_val *value, int64_t *integer);

#endif
