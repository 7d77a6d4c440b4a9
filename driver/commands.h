/* The subcommands of `heddle`. */
#ifndef HEDDLE_DRIVER_COMMANDS_H
#define HEDDLE_DRIVER_COMMANDS_H

#include "toolchain/project/sources.h"
#include "toolchain/system/arguments.h"

typedef struct {
    Strings options; /* an option that takes a value is one word, `--name=value` */
    Strings files;   /* of one program */
    Strings flags;   /* for the compiler */
} Call;

/* The value of the option `name`, "" if it takes none, or NULL if it was not given. */
const char *option_value(const Call *call, const char *name);

/* The project's files if the call has `-p`, or else those that it lists. */
Sources sources_of(Arena *arena, const Call *call);

typedef struct {
    const char *name, *arguments, *summary;
    int (*run)(Arena *arena, const Call *call); /* returns the exit status */
    bool needs_files;
    const char *options[24]; /* with `=` at the end if they take a value */
} Subcommand;

extern const Subcommand analyze_command, try_command, annotate_command, rewrite_command, config_command;
extern const Subcommand profile_command, check_command, predict_command, debug_command;

#endif
