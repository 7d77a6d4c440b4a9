/* Has the plugin analyse a project's sources. */
#ifndef HEDDLE_TOOLCHAIN_PROJECT_ANALYSIS_H
#define HEDDLE_TOOLCHAIN_PROJECT_ANALYSIS_H

#include "toolchain/project/programs.h"
#include "toolchain/system/json_file.h"

#include <limits.h>

/* The advisor sets this to FIRST-LAST for a command that edits one loop. That gets findings only on those lines, and in
 * a large program only from the files that the loop's file calls. */
#define FOCUS_VARIABLE "HEDDLE_ANALYZE_LINES"

/* The findings for the wanted sources, or NULL if none compiles. The sources of a project may be of several programs
 * (analysis.c). */
json_object *findings_of(Arena *arena, Sources sources, bool is_project);

/* The steps of findings_of, for the advisor (analysis.c). */

/* Compiles to bitcode as the front end leaves it, and returns the sources for which that works. */
Sources to_bitcode(Arena *arena, Sources sources, bool is_alone);

typedef struct {
    int first, last;
} Lines;

#define ALL_LINES ((Lines){1, INT_MAX})

/* The nests of `source` that reach into `lines`, and if there are `digests` those that have another (focus.h). */
typedef struct {
    Source *source;
    Lines lines;
    const char *digests;
} Focus;

/* The plugin's document for a program, with at least the nests in focus. */
json_object *findings_within(Arena *arena, LinkedProgram program, bool is_complete, Focus focus);

/* The plugin's document for each program, in which every loop has its `plan`; none unless all wanted sources compile.
 * A focus without a source stands for all loops. */
JsonList plans_of(Arena *arena, Sources sources, bool is_project, Focus focus);

/* Adds `not_compiled`. */
void list_failures(Arena *arena, json_object *findings, Sources sources);

/* One document with just the loops that the user wrote in `sources`, from the plugin's documents for the programs. It
 * drops the loops of system headers and of the compiler, and adds those that compile to no loop. A loop in several
 * programs has the entry of the first (source_loops.c). */
json_object *match_source_loops(Arena *arena, JsonList documents, Sources sources);

#endif
