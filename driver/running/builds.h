/* The programs that subcommands build in order to run them. */
#ifndef HEDDLE_DRIVER_RUNNING_BUILDS_H
#define HEDDLE_DRIVER_RUNNING_BUILDS_H

#include "driver/call.h"

typedef struct {
    const char *sequential, *parallel; /* NULL if one of them cannot be built, for a reason that has been printed */
    bool is_strict;                    /* no sum is reordered */
    bool lacks_files;                  /* a file of the project does not compile, and the program does without it */
} Builds;

Builds build_both(Arena *arena, const Call *call);

/* Builds the call's program with Heddle alone, as the scratch file `name`, and returns its path. Ends the process if it
 * cannot, and then calls the program `role`. */
const char *build_parallel(Arena *arena, const Call *call, const char *name, const char *role);

#endif
