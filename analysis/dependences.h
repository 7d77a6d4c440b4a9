/* Dependences between iterations of a nest's root through one object, and what can be done about them. */
#ifndef HEDDLE_ANALYSIS_DEPENDENCES_H
#define HEDDLE_ANALYSIS_DEPENDENCES_H

#include "analysis/nest.h"

/* Retracts each load that was taken as unchanging although the nest may write it. */
void verify_loads(Nest *nest);

/* Removes an object's conflicts with a guard or with copies, or else records them as dependences. */
void resolve_conflicts(Nest *nest, Object *object);

/* Whether the recorded dependences leave wavefronts of independent iterations; if so, sets the nest's skew. */
bool find_wavefronts(Nest *nest);

/* Adds a blocker for each variable that has a dependence, and for the compiler's temporaries if nothing else blocks. */
void explain_dependences(Nest *nest);

#endif
