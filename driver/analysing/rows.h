/* The rows of the table of loops. Flang makes several loops of a statement, so those of a line share a row if
 * they fare alike. */
#ifndef HEDDLE_DRIVER_ANALYSING_ROWS_H
#define HEDDLE_DRIVER_ANALYSING_ROWS_H

#include "toolchain/project/outline.h"

typedef LIST(const OutlinedLoop *) OutlinedLoops;

typedef struct {
    const OutlinedLoop *first;
    int loop_count, depth;
    const char *runs_on; /* where any of its loops is launched, or NULL */
    double time_share;
    Strings notes, guards;
} Row;

typedef LIST(Row *) Rows;

/* Each of the loops comes after the one around it. */
Rows rows_of(Arena *arena, OutlinedLoops loops);

#endif
