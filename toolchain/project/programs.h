/* Which of a project's files make a program together. A compilation database has no link commands to tell. */
#ifndef HEDDLE_TOOLCHAIN_PROJECT_PROGRAMS_H
#define HEDDLE_TOOLCHAIN_PROJECT_PROGRAMS_H

#include "toolchain/project/sources.h"

typedef struct {
    Sources sources;
    const Source *main; /* NULL for a library */
    bool is_slice;      /* of the sources after the first, only what that one calls and names is of interest */
} LinkedProgram;

typedef LIST(LinkedProgram) LinkedPrograms;

/* Compiled sources are one program unless two of them define the same symbol. Then each `main` gets the files that it
 * needs, and the rest become libraries. Every source is in at least one of them. */
LinkedPrograms find_programs(Arena *arena, Sources sources);

/* The bitcode that can be joined and read within about 0.1 s. */
enum { QUICK_PROGRAM_BYTES = 128 << 10 };

/* The first of those programs that has `source`. If its other files have more than `most_bytes` of bitcode, the slice
 * of it that `source` needs. */
LinkedProgram program_around(Arena *arena, Sources sources, const Source *source, size_t most_bytes);

/* Of the sources' bitcode. */
size_t compiled_size(Sources sources);

#endif
