/* Turns the directives of Fortran-DVMH into markers (directives/markers.h) in a copy of their source. */
#ifndef HEDDLE_FORTRAN_DVMH_DVMH_H
#define HEDDLE_FORTRAN_DVMH_DVMH_H

#include "directives/directive.h"
#include "fortran/copy.h"
#include "fortran/symbols.h"

/* A directive in its place. A comment that declares several things makes one for each. The place of a word is its
 * index among the comment's tokens. */
typedef struct {
    Directive *directive;
    const FortranComment *comment;
    const FortranStatement *next;
    const FortranScope *scope;
} PlacedDirective;

typedef struct {
    Arena *arena;
    const FortranSource *source;
    FortranCopy *copy;
    bool has_macros;
    bool marks_hints; /* with all their operands, for a tool that takes them literally */
    LIST(PlacedDirective *) directives;
    const FortranScope *global;
    Map declarations; /* a symbol -> the directive that distributes, aligns or inherits it */
    Map templates;    /* a symbol -> its `template` */
    Strings messages; /* as a compiler prints them */
    bool has_errors;
} FortranDvmh;

/* The steps, of which each needs the one before to have no errors. */

/* Parses the directives, and declares the templates in the copy (reading.c). */
void read_fortran_directives(FortranDvmh *dvmh);

/* Needs the symbols of that copy in `global` (checks.c). */
void check_fortran_directives(FortranDvmh *dvmh);

/* Adds the markers to the copy (placing.c). */
void add_fortran_markers(FortranDvmh *dvmh);

/* Whether a source without directives may still need markers, since it may allocate another file's arrays. */
bool allocates_anything(const FortranSource *source);

#endif
