/* What the server has a child process do. Any of it may end that process. */
#ifndef HEDDLE_ADVISOR_WORKER_H
#define HEDDLE_ADVISOR_WORKER_H

#include "advisor-server/state/server.h"

/* analysing.c */

/* The document's `findings` within its whole program, the `rest` of that program, and whether the two are so large that
 * the next edit `wants_preview`. NULL if the document does not compile. */
json_object *analyze_document(Arena *arena, Server *server, Document *document);

/* New `findings` for the nests that edits have changed, with the earlier ones for the others; or NULL likewise. */
json_object *preview_document(Arena *arena, Server *server, Document *document);

Answer answer_totals;

/* actions.c */
Answer answer_code_action;

#endif
