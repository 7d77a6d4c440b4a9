/* The parts of `heddle analyze` beside the plugin's own analysis. */
#ifndef HEDDLE_DRIVER_ANALYSIS_PARTS_H
#define HEDDLE_DRIVER_ANALYSIS_PARTS_H

#include "driver/report.h"

/* Makes the findings list just the loops that the user wrote: it drops those of system headers and of the compiler,
 * and adds those that compile to no loop (source_loops.c). */
void match_source_loops(Arena *arena, json_object *findings, Strings files, Strings flags);

/* Prints the findings for a reader, in colour if standard output is a terminal (table.c). */
void print_table(Arena *arena, json_object *findings);

#endif
