/* Lists of words, such as command lines. */
#ifndef HEDDLE_TOOLCHAIN_SYSTEM_WORDS_H
#define HEDDLE_TOOLCHAIN_SYSTEM_WORDS_H

#include "support/arena.h"

bool starts_with(const char *text, const char *prefix);

/* Whether the word is one of `patterns`, which has blanks between them. One with a final `*` is a prefix. */
bool matches_any(const char *word, const char *patterns);

/* Likewise for what begins at the last dot of a file's name. */
bool has_ending(const char *path, const char *endings);

/* Appends words up to a NULL. */
void add_words(Arena *arena, Strings *words, ...) __attribute__((sentinel));
void add_all(Arena *arena, Strings *words, Strings more);

/* The last word that starts with `prefix`, or NULL. */
const char *find_word(const Strings *words, const char *prefix);

/* The rest of that word, or `otherwise`. */
const char *value_after(const Strings *words, const char *prefix, const char *otherwise);

/* The word after the last that equals `option`, or NULL. */
const char *word_after(const Strings *words, const char *option);

/* Splits at white space, with quotes and backslashes as in a response file. */
Strings split_words(Arena *arena, const char *text);

/* Splits as the shell does, but expands nothing. There are no words if a quote is left open. */
Strings split_shell_words(Arena *arena, const char *text);

/* The text that a shell splits into these words. */
const char *shell_text(Arena *arena, Strings words);

/* Appends `word`, or for `@FILE` the words in that file and in those that it names, as seen from `directory`. A file
 * that cannot be read, or names itself, stays a word for the compiler to report. */
void expand_response_files(Arena *arena, const char *directory, const char *word, Strings *words);

#endif
