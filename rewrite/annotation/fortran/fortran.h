/* Prints the plans of DO loops into Fortran files, as OpenMP or Fortran-DVMH directives. */
#ifndef HEDDLE_REWRITE_ANNOTATION_FORTRAN_FORTRAN_H
#define HEDDLE_REWRITE_ANNOTATION_FORTRAN_FORTRAN_H

#include "rewrite/annotation/choice.h"

/* Adds the request's Fortran files and their edits to those of the tree, and their loops to the result. */
void annotate_fortran(Annotator *annotator);

#endif
