/* The rewrites after which a blocked loop is parallel. Each is carried out on a draft, which is then analysed. */
#ifndef HEDDLE_REWRITE_LOOPS_SUGGESTIONS_H
#define HEDDLE_REWRITE_LOOPS_SUGGESTIONS_H

#include "driver/report.h"
#include "rewrite/loops/job.h"

typedef struct {
    json_object *loop; /* its entry in the draft's findings */
    const char *rewrite, *title;
    EditedFile changes;
} Suggestion;

typedef LIST(Suggestion) Suggestions;

/* For the sequential loops that overlap a span of the tree's file. */
Suggestions suggest_within(Draft *draft, const Tree *tree, Span span);

/* For all sequential loops in the wanted sources. */
Suggestions suggest_everywhere(Draft *draft);

/* The call of `heddle` that carries a suggestion out, less its output and program. */
const char *command_for(Arena *arena, const Suggestion *suggestion);

/* Gives each loop that a rewrite makes parallel the member `rewrites`, with the `rewrite`, `title` and `command` of
 * each, and names the first in the advice of its blockers. `findings` are those of `sources`. It costs one more
 * analysis for each rewrite that is legal on a sequential loop. */
void add_verified_rewrites(Arena *arena, json_object *findings, Sources sources, bool is_project);

#endif
