/* Command lines: splitting text into words, and Heddle's own options among a compiler's. */
#ifndef HEDDLE_TOOLCHAIN_SYSTEM_ARGUMENTS_H
#define HEDDLE_TOOLCHAIN_SYSTEM_ARGUMENTS_H

#include "support/arena.h"

/* Splits at white space, with quotes and backslashes as in a response file. */
Strings split_words(Arena *arena, const char *text);

bool starts_with(const char *text, const char *prefix);

/* The last word that starts with `prefix`, or NULL. */
const char *find_word(const Strings *words, const char *prefix);

/* Appends `word`, or for `@FILE` the words in that file. */
void expand_response_files(Arena *arena, const char *word, Strings *words);

/* Whether the option takes the next word as its value; those that name outputs aside. */
bool takes_value(const char *word);

/* Whether that word of a command line names an input file. */
bool is_input(const Strings *words, int index);

bool is_same_file(const char *first, const char *second);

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
