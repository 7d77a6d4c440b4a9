/* The programs that subcommands build in order to run them. */
#ifndef HEDDLE_DRIVER_TRYING_BUILDS_H
#define HEDDLE_DRIVER_TRYING_BUILDS_H

#include "driver/commands.h"

typedef struct {
    const char *sequential, *parallel; /* NULL if one of them cannot be built, for a reason that has been printed */
    bool is_strict;                    /* no sum is reordered */
    bool lacks_files;                  /* a file of the project does not compile, and the program does without it */
} Builds;

Builds build_both(Arena *arena, const Call *call);

/* The same call with more flags for the compiler, which come last. */
Call with_flags(Arena *arena, const Call *call, Strings flags);

/* Builds the call's program with Heddle alone. Returns its sources, or none for a reason that has been printed. */
Sources build_parallel(Arena *arena, const Call *call, const char *output);

#endif
