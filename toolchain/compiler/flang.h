/* Flang, and how its command lines differ from Clang's. */
#ifndef HEDDLE_TOOLCHAIN_COMPILER_FLANG_H
#define HEDDLE_TOOLCHAIN_COMPILER_FLANG_H

#include "toolchain/system/arguments.h"

/* Ends the process with what to install if Flang is not there. */
const char *flang_path(Arena *arena);

/* Whether the words are for Flang's front end. */
bool is_flang_job(const Strings *words);

/* Whether the file's ending says that it is Fortran. */
bool is_fortran_file(const char *path);

/* Whether it ends in `.fdv`, and so is Fortran-DVMH in fixed form. */
bool is_fortran_dvmh_file(const char *path);

/* As read_compiler_arguments, for Flang. Files that it cannot take as they are give way to copies. */
CompilerArguments read_flang_arguments(Arena *arena, Strings words);

#endif
