/* From a build system's command line to the flags that say how a file is read. */
#ifndef HEDDLE_TOOLCHAIN_PROJECT_FLAGS_H
#define HEDDLE_TOOLCHAIN_PROJECT_FLAGS_H

#include "toolchain/project/sources.h"

/* Sets the flags and the language of `source` from the whole command that compiles it. */
void read_command(Arena *arena, Source *source, Strings words);

/* The flags with the places that they search for headers made absolute. */
Strings anchored_flags(Arena *arena, const char *directory, Strings flags);

/* Drops, with a warning, the flags that only another compiler knows. */
void drop_foreign_flags(Arena *arena, Sources sources);

#endif
