/* The loops that a user has written in Fortran: DO loops, and statements that compile to loops. */
#ifndef HEDDLE_TOOLCHAIN_PROJECT_FORTRAN_LOOPS_H
#define HEDDLE_TOOLCHAIN_PROJECT_FORTRAN_LOOPS_H

#include "toolchain/project/fortran_sources.h"
#include "toolchain/system/json_file.h"

typedef struct {
    const char *file, *fingerprint;
    int line, column, end_line;
    const FortranStatement *statement; /* NULL in C */
} WrittenLoop;

typedef LIST(WrittenLoop) WrittenLoops;

/* In the order of the source, at the positions that the plugin's documents give them. A position may come twice. */
WrittenLoops fortran_loops(Arena *arena, const FortranSource *source, JsonList documents);

#endif
