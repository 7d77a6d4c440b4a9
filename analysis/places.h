/* The conditions under which each block of a nest runs. */
#ifndef HEDDLE_ANALYSIS_PLACES_H
#define HEDDLE_ANALYSIS_PLACES_H

#include "analysis/nest.h"

Place *place_of(Nest *nest, Block *block);

/* Where control passes from one block to its successor. */
Place *place_of_edge(Nest *nest, Block *from, Block *to);

/* The place of the complete iterations of a counted loop. */
Place *place_of_iterations(Nest *nest, Loop *loop);

/* Whether control passes `place` on every way to `below`. */
bool is_above(const Place *place, const Place *below);

/* A test that holds only if `instruction` is certain to run in the first iteration of every loop around it. */
const Formula *runs_for_certain(Nest *nest, LLVMValueRef instruction);

#endif
