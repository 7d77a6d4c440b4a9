/* What `heddle analyze` does with findings. */
#ifndef HEDDLE_DRIVER_ANALYSING_ANALYSING_H
#define HEDDLE_DRIVER_ANALYSING_ANALYSING_H

#include "toolchain/project/analysis.h"

/* Prints the findings for a reader, in colour if standard output is a terminal (table.c). */
void print_table(Arena *arena, json_object *findings);

/* Ends the process unless the file holds findings (baseline.c). */
json_object *read_baseline(Arena *arena, const char *path);

/* Whether no loop has a worse verdict than in the baseline. Says on standard error which have. */
bool holds_baseline(Arena *arena, json_object *baseline, json_object *findings);

#endif
