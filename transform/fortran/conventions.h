/* Gives Flang's IR the form that the analysis knows from C. Each step keeps what the code computes. */
#ifndef HEDDLE_TRANSFORM_FORTRAN_CONVENTIONS_H
#define HEDDLE_TRANSFORM_FORTRAN_CONVENTIONS_H

#include "analysis/nest.h"
#include "transform/canonical.h"

/* Takes those of the functions that are Fortran on from the canonical form, which they all have (functions.c). */
void prepare_fortran(Program *program, const Canonicalizer *canonicalizer, Values functions);

/* The steps for each function before the canonical form, and for each extract (extracts.c). */
extern const Conventions fortran_conventions;

#endif
