/* What the editor shows, made from findings that the server already has. */
#ifndef HEDDLE_ADVISOR_FEATURES_H
#define HEDDLE_ADVISOR_FEATURES_H

#include "advisor-server/state/server.h"

/* diagnostics.c */

void publish_diagnostics(Server *server, const Document *document);
void clear_diagnostics(const Document *document);

/* The first error among a job's messages: its `message`, and its `line` and `column` in the document. */
json_object *fault_in(Arena *arena, const Document *document, const char *messages);

/* hover.c */
Answer answer_hover, answer_code_lens;

/* views.c */
Answer answer_loops, answer_call_graph, answer_alias_tree;

#endif
