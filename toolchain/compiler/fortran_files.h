/* Reading a Fortran file as Flang would, and giving Flang a copy of it. */
#ifndef HEDDLE_TOOLCHAIN_COMPILER_FORTRAN_FILES_H
#define HEDDLE_TOOLCHAIN_COMPILER_FORTRAN_FILES_H

#include "fortran/symbols.h"
#include "toolchain/system/files.h"

typedef struct {
    const char *path;
    const char *directory; /* where Flang runs; NULL for the current one */
    Strings flags;         /* Flang's, without inputs. Heddle itself obeys `-ivfsoverlay FILE`, as Clang would. */
} FortranFile;

/* With the files that it includes, and without what `#if` leaves out. NULL, with errno set, if it cannot be read. */
FortranSource *read_fortran_file(Arena *arena, FortranFile file);

/* The bytes of the file, or of one that it includes, as that reads them. */
Contents read_fortran_text(Arena *arena, FortranFile file, const char *path);

/* Writes a text for Flang to take in the file's place, under a name that leads to the same outputs. */
const char *write_fortran_copy(Arena *arena, FortranFile file, const char *text);

/* The global scope of such a copy. NULL if it does not compile, of which Flang has then told. Writes its modules. */
FortranScope *symbols_of_copy(Arena *arena, FortranFile file, const char *copy);

/* The flags without `-ivfsoverlay`, which Flang does not know. */
Strings without_overlay(Arena *arena, Strings flags);

#endif
