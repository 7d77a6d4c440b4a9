/* Prints the plans of a program's loops into its source, as OpenMP or DVMH directives. */
#ifndef HEDDLE_REWRITE_ANNOTATION_ANNOTATION_H
#define HEDDLE_REWRITE_ANNOTATION_ANNOTATION_H

#include "rewrite/edits.h"
#include "toolchain/project/sources.h"
#include "toolchain/system/report.h"

typedef enum { MODEL_OPENMP, MODEL_DVMH } Model;

typedef struct {
    Model model;
    bool distributes;
    bool ignores_cost; /* no directive tests whether its loop is long enough */
    Sources sources;
    JsonList findings; /* of each program, with plans */
    const char *path;  /* unless NULL, only the loop at this place is looked at; its column may be 0 */
    int line, column;
} Request;

/* Returns the files with their edits. Lists in `result` the loops that are `annotated` and `left_alone`, and the arrays
 * that are `distributed` and `replicated`. */
EditedFiles annotate_sources(Arena *arena, const Request *request, json_object *result);

#endif
