/* Flang drops comments, so Fortran-DVMH reaches the plugin through a copy of the source. */
#ifndef HEDDLE_TOOLCHAIN_COMPILER_FORTRAN_MARKERS_H
#define HEDDLE_TOOLCHAIN_COMPILER_FORTRAN_MARKERS_H

#include "toolchain/compiler/fortran_files.h"

/* A copy in which the directives are markers; the file itself if it needs none; or NULL after showing errors. Writes
 * its modules now if `is_needed_early`, for the files that are marked before it is compiled. */
const char *with_markers(Arena *arena, FortranFile file, bool is_needed_early, bool marks_hints);

/* Likewise a copy for `-E`, whose output then has the directives. */
const char *with_carried_directives(Arena *arena, FortranFile file);

#endif
