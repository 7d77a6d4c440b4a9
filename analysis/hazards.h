/* What keeps a loop in order whatever its memory accesses: its form, its exits, and calls with side effects. */
#ifndef HEDDLE_ANALYSIS_HAZARDS_H
#define HEDDLE_ANALYSIS_HAZARDS_H

#include "analysis/nest.h"

void check_form(Nest *nest);

Blocker errno_blocker(LLVMValueRef use);

/* Blocks the loop for each side effect, unless a condition that is fixed for the nest keeps it from running. */
void check_side_effects(Nest *nest);

/* Makes sure that it can be known before the nest whether an error path will be taken. Needs the footprint. */
void check_error_paths(Nest *nest);

/* Makes sure of what the extract's respelt scalars take for granted. Needs the footprint. */
void check_respellings(Nest *nest);

#endif
