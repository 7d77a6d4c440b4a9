/* Ways through the text of a FortranStatement. */
#ifndef HEDDLE_FORTRAN_TEXT_H
#define HEDDLE_FORTRAN_TEXT_H

#include "support/arena.h"

/* What follows `prefix`, or NULL if the text does not start with it. */
const char *after_prefix(const char *text, const char *prefix);

/* Likewise for the first that fits of `prefixes`, which has blanks between them. */
const char *after_any_prefix(const char *text, const char *prefixes);

/* The length of the name that the text starts with; 0 if there is none. */
int name_length(const char *text);
const char *leading_name(Arena *arena, const char *text);

/* What follows the bracket that closes the one at `text`; `text` itself if it starts with none. */
const char *after_brackets(const char *text);

/* The parts between commas outside brackets, up to the end or to a bracket that closes nothing. */
Strings split_at_commas(Arena *arena, const char *text);

/* The statement that `if (...)` governs, or else the text itself. */
const char *after_condition(const char *text);

/* Whether the text assigns to a variable or a pointer. */
bool is_fortran_assignment(const char *text);

char *in_lower_case(Arena *arena, const char *text);

#endif
