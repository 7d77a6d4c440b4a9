/* Fortran files among the sources of a call. */
#ifndef HEDDLE_TOOLCHAIN_PROJECT_FORTRAN_SOURCES_H
#define HEDDLE_TOOLCHAIN_PROJECT_FORTRAN_SOURCES_H

#include "toolchain/compiler/flang.h"
#include "toolchain/compiler/fortran_files.h"
#include "toolchain/project/sources.h"

typedef LIST(Sources) Waves;

bool has_fortran(Sources sources);

/* NULL if the source is no Fortran, or cannot be read. */
FortranSource *read_fortran_source(Arena *arena, const Source *source);

/* Groups the sources so that each uses only the modules of earlier groups. C and C++ are in the first. */
Waves in_module_order(Arena *arena, Sources sources);

/* `sources`, and after them those of `candidates` that define the modules which they need, directly or not. A file with
 * a main program is no candidate. */
Sources with_used_modules(Arena *arena, Sources sources, Sources candidates);

typedef enum { FOR_SEQUENTIAL_BUILD, FOR_PARALLEL_BUILD, FOR_ANALYSIS } FortranPurpose;

/* The compiler, its flags and its input. Modules go to a scratch folder, and those of earlier waves must be there. */
Strings fortran_command(Arena *arena, const Source *source, FortranPurpose purpose);

/* The source as Flang reads it, with the modules of the scratch folder. */
FortranFile fortran_file_of(Arena *arena, const Source *source);

#endif
