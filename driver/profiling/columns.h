/* A table of text whose columns are as wide as their cells. */
#ifndef HEDDLE_DRIVER_PROFILING_COLUMNS_H
#define HEDDLE_DRIVER_PROFILING_COLUMNS_H

#include "support/arena.h"

typedef struct {
    Arena *arena;
    const char *alignments; /* `l` or `r` for each column */
    Strings cells;          /* row after row */
} Columns;

/* Appends cells up to a NULL. What is not printable in them becomes a question mark. */
void add_cells(Columns *columns, ...) __attribute__((sentinel));

void print_columns(const Columns *columns);

#endif
