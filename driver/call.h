/* One call of a subcommand: its options and its program. What reads an option ends the process at a wrong one. */
#ifndef HEDDLE_DRIVER_CALL_H
#define HEDDLE_DRIVER_CALL_H

#include "toolchain/project/sources.h"
#include "toolchain/system/words.h"

typedef struct {
    Strings options; /* an option that takes a value is one word, `--name=value` */
    Strings files;   /* of one program */
    Strings flags;   /* for the compiler */
} Call;

/* The value of the option `name`, "" if it takes none, or NULL if it was not given. */
const char *option_value(const Call *call, const char *name);

/* The project's files if the call has `-p`, or else those that it lists. */
Sources sources_of(Arena *arena, const Call *call);

/* The same call with more flags for the compiler, which come last. */
Call with_flags(Arena *arena, const Call *call, Strings flags);

/* For a shell: `words`, and then what names the call's program. */
const char *command_on_program(Arena *arena, Strings words, const Call *call);

/* A number from 1 to `most`, or 0 if the option is not given. */
int count_option(const Call *call, const char *option, int most);

/* The value split as by a shell; none if the option is not given. */
Strings words_option(Arena *arena, const Call *call, const char *option);

bool is_named_like_source(const char *path);

/* The file that an option names for writing, or NULL. In `--html a.c b.c` the name is missing, and a.c must not be
 * lost. */
const char *output_path(const Call *call, const char *option, Sources sources);

/* Makes sure, before a long run, that each output can be written and is none of the other files. NULLs are left out. */
void check_outputs(Arena *arena, const char *const *outputs, int output_count, const char *const *inputs,
                   int input_count);

/* The value of -fheddle-target= that the sources have. */
const char *target_of(Sources sources);
/* The same, and with `ranks` its version for a cluster. */
const char *target_for(Arena *arena, Sources sources, int ranks);

#endif
