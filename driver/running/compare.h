/* Compares what two runs of a program have written. */
#ifndef HEDDLE_DRIVER_RUNNING_COMPARE_H
#define HEDDLE_DRIVER_RUNNING_COMPARE_H

#include "toolchain/system/files.h"

typedef enum { MATCH_EXACT, MATCH_ROUNDED, MATCH_NONE } Match;

typedef struct {
    Match match;
    int line;                   /* of the first difference that counts */
    const char *first, *second; /* that line in each, for a terminal */
} Comparison;

/* With `allows_rounding`, real numbers in text may differ by a millionth of their size. Integers never may.
 * Contents without bytes are those of a file that was not written. */
Comparison compare_contents(Arena *arena, Contents first, Contents second, bool allows_rounding);

#endif
