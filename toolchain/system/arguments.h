/* A compiler's command line: its inputs, and Heddle's own options among the others. */
#ifndef HEDDLE_TOOLCHAIN_SYSTEM_ARGUMENTS_H
#define HEDDLE_TOOLCHAIN_SYSTEM_ARGUMENTS_H

#include "toolchain/system/words.h"

/* Whether the option takes the next word as its value; those that name outputs aside. */
bool takes_value(const char *word);

/* Whether that word of a command line names an input file. */
bool is_input(const Strings *words, int index);

typedef struct {
    Strings for_clang;
    Strings for_sequential; /* the same, for a build that knows nothing of DVMH */
    Strings settings;       /* for the plugin */
    Strings link_settings;  /* those that hold for the whole program, if the command links */
    const char *report;     /* or NULL */
    bool is_per_file;       /* loops are parallelized when their file is compiled, not at link time */
} CompilerArguments;

/* Takes the `-fheddle-` options out, those in response files too. Ends the process at a wrong one. */
CompilerArguments separate_arguments(Arena *arena, Strings words);

/* The same, and adds the flags of Clang's that they imply. */
CompilerArguments read_compiler_arguments(Arena *arena, Strings words);

/* The flags, and for a `.cdv` file those that its ending implies. */
Strings flags_for_file(Arena *arena, Strings flags, const char *file);

#endif
