/* What the analysis of a nest means for the source's variables. */
#ifndef HEDDLE_ANALYSIS_TRAITS_H
#define HEDDLE_ANALYSIS_TRAITS_H

#include "analysis/nest.h"

typedef struct {
    const char *name, *op;
} NamedReduction;

typedef struct {
    Strings guards; /* in words */
    Strings privates, first_privates, last_privates, inductions;
    LIST(NamedReduction) reductions;
    Strings in, out, locals;
} Traits;

Traits traits_of(Nest *nest);

#endif
