/* The subcommands of `heddle`. Each returns the exit status. */
#ifndef HEDDLE_DRIVER_COMMANDS_H
#define HEDDLE_DRIVER_COMMANDS_H

#include "driver/arguments.h"
#include "driver/project/sources.h"

typedef struct {
    Strings options; /* an option that takes a value is one word, `--name=value` */
    Strings files;   /* of one program */
    Strings flags;   /* for the compiler */
} Call;

/* The value of the option `name`, "" if it takes none, or NULL if it was not given. */
const char *option_value(const Call *call, const char *name);

/* The project's files if the call has `-p`, or else those that it lists. */
Sources sources_of(Arena *arena, const Call *call);

int analyze(Arena *arena, const Call *call);
int try_program(Arena *arena, const Call *call);
int show_config(Arena *arena, const Call *call);

#endif
