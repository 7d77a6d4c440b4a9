/* What is known of the functions of Flang's runtime library. */
#ifndef HEDDLE_ANALYSIS_FORTRAN_RUNTIME_CALLS_H
#define HEDDLE_ANALYSIS_FORTRAN_RUNTIME_CALLS_H

#include "analysis/effects.h"

#define FLANG_PREFIX "_FortranA"

/* None of them leaves anything running when it returns. */
bool is_flang_function(const char *name);

/* As library_effects. */
bool flang_effects(const char *name, Effects *effects);

/* Whether a function with a hazard is shallow all the same (host_calls.h); if so, stores what it touches. */
bool is_shallow_in_flang(const char *name, Effects *effects);

#endif
