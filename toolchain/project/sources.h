/* The source files of a call, each with the way to compile it. */
#ifndef HEDDLE_TOOLCHAIN_PROJECT_SOURCES_H
#define HEDDLE_TOOLCHAIN_PROJECT_SOURCES_H

#include "toolchain/system/files.h"

typedef struct {
    const char *file;
    const char *directory; /* where the compiler runs; NULL for the current one */
    Strings flags;         /* without input and output; Heddle's own are still among them */
    bool is_cpp;
    bool is_wanted;       /* the call is about this file, rather than only needing it */
    const char *compiled; /* its object or bitcode, once there is one */
} Source;

typedef LIST(Source *) Sources;

bool is_cpp_file(const char *path);

/* Files that all take the same flags. */
Sources listed_sources(Arena *arena, Strings files, Strings flags);

/* The C, C++ and Fortran files of the compile_commands.json at or in `path`, with absolute names and `flags` after
 * their own. If there are `files`, only those are wanted. Ends the process at a fault (database.c). */
Sources project_sources(Arena *arena, const char *path, Strings files, Strings flags);

/* Compiles each source with `mode` after its flags, and sets its `compiled`. The compiler is Clang, or Heddle's own if
 * `in_parallel`; without a mode, Clang knows nothing of DVMH. Flang takes no mode, and gives bitcode for any. Returns
 * those that compile, and says which do not. */
Sources compile_sources(Arena *arena, Sources sources, Strings mode, bool in_parallel);

/* What the source's flags tell the plugin. */
Strings settings_of(Arena *arena, const Source *source);

#endif
