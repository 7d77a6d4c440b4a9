/* The values of options that several subcommands have. Each of these ends the process at a wrong one. */
#ifndef HEDDLE_DRIVER_CALL_OPTIONS_H
#define HEDDLE_DRIVER_CALL_OPTIONS_H

#include "driver/commands.h"
#include "toolchain/system/files.h"

/* A number from 1 to `most`, or 0 if the option is not given. */
int count_option(const Call *call, const char *option, int most);

bool is_named_like_source(const char *path);

/* The file that an option names for writing, or NULL. In `--html a.c b.c` the name is missing, and a.c must not be
 * lost. */
const char *output_path(const Call *call, const char *option, Sources sources);

/* Makes sure, before a long run, that each output can be written and is none of the other files. NULLs are left out. */
void check_outputs(Arena *arena, const char *const *outputs, int output_count, const char *const *inputs,
                   int input_count);

void write_output(const char *path, Contents contents);

/* The value of -fheddle-target= that the sources have. */
const char *target_of(Sources sources);
/* The same, and with `ranks` its version for a cluster. */
const char *target_for(Arena *arena, Sources sources, int ranks);

#endif
