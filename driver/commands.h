/* The subcommands of `heddle`. */
#ifndef HEDDLE_DRIVER_COMMANDS_H
#define HEDDLE_DRIVER_COMMANDS_H

#include "driver/call.h"

typedef struct {
    const char *name, *arguments, *summary;
    int (*run)(Arena *arena, const Call *call); /* returns the exit status */
    bool needs_files;
    const char *options[24]; /* with `=` at the end if they take a value */
} Subcommand;

extern const Subcommand analyze_command, try_command, annotate_command, rewrite_command, config_command;
extern const Subcommand profile_command, check_command, predict_command, debug_command;

#endif
