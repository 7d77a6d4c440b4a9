/* The steps of read_fortran_statements. */
#ifndef HEDDLE_FORTRAN_INTERNAL_H
#define HEDDLE_FORTRAN_INTERNAL_H

#include "fortran/source.h"
#include "fortran/text.h"

/* Where the statement field of a line in fixed form lies. */
typedef struct {
    int begin, end;
    bool continues; /* the line before */
} Field;

Field fixed_field(const char *text, FortranForm form);

/* Finds the comments that are directives (comments.c). */
void read_comments(Arena *arena, FortranSource *source);

/* Gives the statements their kinds, and finds the units and loops (structure.c). */
void read_structure(Arena *arena, FortranSource *source);

#endif
