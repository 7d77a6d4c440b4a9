/* Gives Flang's IR the form that the analysis knows from C. Each step keeps what the code computes. */
#ifndef HEDDLE_TRANSFORM_FORTRAN_CONVENTIONS_H
#define HEDDLE_TRANSFORM_FORTRAN_CONVENTIONS_H

#include "analysis/nest.h"
#include "transform/canonical.h"

/* Takes those of the functions that are Fortran on from the canonical form, which they all have (functions.c). */
void prepare_fortran(Program *program, const Canonicalizer *canonicalizer, Values functions);

/* For an extract whose calls have just been inlined. May replace its function (extracts.c). */
void separate_fortran_storage(Arena *arena, const Canonicalizer *canonicalizer, Extract *extract);

/* For an extract whose scalars are in registers (extracts.c). */
void respell_fortran(Arena *arena, const Canonicalizer *canonicalizer, Extract *extract);

#endif
