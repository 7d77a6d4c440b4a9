/* The rewrites after which a blocked loop is parallel. Each is carried out on a draft, which is then analysed. */
#ifndef HEDDLE_REWRITE_LOOPS_SUGGESTIONS_H
#define HEDDLE_REWRITE_LOOPS_SUGGESTIONS_H

#include "rewrite/loops/job.h"
#include "toolchain/system/report.h"

typedef struct {
    json_object *loop; /* its entry in the draft's findings */
    const char *rewrite, *title;
    EditedFile changes; /* without the original */
} Suggestion;

typedef LIST(Suggestion) Suggestions;

/* For the sequential loops that overlap a span of the tree's file. */
Suggestions suggest_within(Draft *draft, const Tree *tree, Span span);

/* For the sequential loops of the wanted sources, until the search has parsed `most_parses` sources or drafts. */
Suggestions suggest_everywhere(Draft *draft, int most_parses);

#endif
