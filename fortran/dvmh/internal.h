/* What the files of this folder share. */
#ifndef HEDDLE_FORTRAN_DVMH_INTERNAL_H
#define HEDDLE_FORTRAN_DVMH_INTERNAL_H

#include "fortran/dvmh/dvmh.h"
#include "fortran/text.h"

/* Messages (reading.c). */

void error_at(FortranDvmh *dvmh, const PlacedDirective *placed, const Word *word, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
void warning_at(FortranDvmh *dvmh, const PlacedDirective *placed, const Word *word, const char *message);

/* The words in the case in which they are written, since they may be macros (reading.c). */
const char *as_written(const FortranDvmh *dvmh, const PlacedDirective *placed, Expression words);

/* NULL if the name is unknown, or may be that of a construct's own variable (checks.c). */
const FortranSymbol *symbol_of(const PlacedDirective *placed, const Mention *mention);

/* Checks the nests, and what stands within what (nesting.c). */
void check_nesting(FortranDvmh *dvmh);

/* Adds the directive's marker before that line. With `governs`, what follows it must be closed by an `end if`
 * (markers.c). */
void write_marker(FortranDvmh *dvmh, const PlacedDirective *placed, int line, bool governs);

/* The same for `distribute` or `align`, and with `marks_hints` for the array's `shadow` too. */
void write_declaration(FortranDvmh *dvmh, const PlacedDirective *placed, int line);

#endif
