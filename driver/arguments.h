/* Command lines: splitting text into words, and Heddle's own options among a compiler's. */
#ifndef HEDDLE_DRIVER_ARGUMENTS_H
#define HEDDLE_DRIVER_ARGUMENTS_H

#include "support/arena.h"

/* Splits at white space, with quotes and backslashes as in a response file. */
Strings split_words(Arena *arena, const char *text);

bool starts_with(const char *text, const char *prefix);

/* The last word that starts with `prefix`, or NULL. */
const char *find_word(const Strings *words, const char *prefix);

typedef struct {
    Strings for_clang;
    Strings settings;   /* for the plugin */
    const char *report; /* or NULL */
} CompilerArguments;

/* Takes the `-fheddle-` options out, those in response files too. Ends the process at a wrong one. */
CompilerArguments read_compiler_arguments(Arena *arena, Strings words);

#endif
