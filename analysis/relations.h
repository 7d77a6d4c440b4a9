/* Which iterations of two references to one written object touch the same bytes. */
#ifndef HEDDLE_ANALYSIS_RELATIONS_H
#define HEDDLE_ANALYSIS_RELATIONS_H

#include "analysis/sets.h"

/* Maps each point of `iterations`, which it takes, to the elements that `reference` names there. With AT_MOST the map
 * has no other points. */
__isl_give isl_map *elements_over(Nest *nest, const Reference *reference, __isl_take isl_set *iterations,
                                  Approximation approximation);

/* Maps the iterations in which `reference` may run to the elements that it may touch. */
__isl_give isl_map *elements_of(Nest *nest, Reference *reference);

/* Whether the subscripts alone show that the two never meet; with a loop, never in different iterations of it. */
bool are_plainly_apart(const Reference *a, const Reference *b, const Loop *loop);

/* Maps iterations of `source` to those of `sink` that touch the same element in a later iteration of `loop`. */
__isl_give isl_map *carried_by(Nest *nest, Reference *source, Reference *sink, const Loop *loop);

/* The parameter values for which the two touch a common element in any iterations. */
__isl_give isl_set *where_they_meet(Nest *nest, Reference *a, Reference *b);

/* Whether no two iterations of `loop` conflict in `object`. */
bool has_no_conflicts(Nest *nest, const Object *object, const Loop *loop);

/* Whether no two iterations of an inner `loop` conflict in memory, given the nest's guards. */
bool is_free_of_conflicts(Nest *nest, const Loop *loop);

#endif
