/* A copy of a source for Flang, with statements added and all positions kept by `#line`. */
#ifndef HEDDLE_FORTRAN_COPY_H
#define HEDDLE_FORTRAN_COPY_H

#include "fortran/source.h"

typedef struct {
    const char *text;
    int origin; /* the line at which Flang is to report it */
} AddedLine;

typedef LIST(AddedLine) AddedLines;

typedef struct {
    Arena *arena;
    const FortranSource *source;
    AddedLines *before; /* each line */
    bool has_additions;
} FortranCopy;

FortranCopy *begin_copy(Arena *arena, const FortranSource *source);

/* Adds a statement before that line, after those that are there already. */
void add_statement(FortranCopy *copy, int line, int origin, const char *statement);

/* Repeats each directive of DVMH in the form that passes through the preprocessor. */
void carry_directives(FortranCopy *copy);

/* A directive that has passed through it is left out, since Flang would warn of it. */
const char *text_of_copy(const FortranCopy *copy);

/* Cuts text into pieces of at most `width` bytes, after blanks or commas outside strings as far as it has them. */
Strings wrap_fortran(Arena *arena, const char *text, int width);

#endif
