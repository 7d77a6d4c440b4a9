/* Choices as OpenMP directives. */
#ifndef HEDDLE_REWRITE_ANNOTATION_OPENMP_H
#define HEDDLE_REWRITE_ANNOTATION_OPENMP_H

#include "rewrite/annotation/choice.h"

/* Completes a choice, or says why OpenMP cannot state it (openmp.c). */
const char *fit_openmp(Annotator *annotator, Choice *choice);

/* Why the program cannot bear that a team's threads stay once they have started, or NULL (openmp.c). */
const char *idle_threads_conflict(const Annotator *annotator);

/* The words that its directives may have, but for the conditions (openmp.c). */
const char *words_of_openmp(Arena *arena, const Choice *choice);

/* Adds the lines for all choices (openmp.c). */
void write_openmp(Annotator *annotator);

/* Why the pipeline cannot be `ordered`, or NULL; and its waits (ordered.c). */
const char *check_pipeline(Arena *arena, const Choice *choice);
void add_pipeline(Arena *arena, const Choice *choice);

/* Puts a test around the pipeline and its directive: LLVM's runtime aborts if it has no iterations (ordered.c). */
void skip_empty_pipeline(Arena *arena, const Choice *choice);

/* The rest is in threadprivate.c. */

/* Why the copy's variable cannot become `threadprivate`, or NULL. */
const char *check_threadprivate(const Annotator *annotator, const Copy *copy);

/* Why the choice cannot stand beside the `threadprivate` variables of the source and of `others`, or NULL. */
const char *threadprivate_conflict(Annotator *annotator, const Choice *choice, Choices others);

void declare_threadprivates(Annotator *annotator);

#endif
