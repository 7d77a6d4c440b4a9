/* Hands the editor's texts to Clang, in place of the files. */
#ifndef HEDDLE_ADVISOR_WORKER_OVERLAY_H
#define HEDDLE_ADVISOR_WORKER_OVERLAY_H

#include "advisor-server/state/server.h"

/* Has the sources read the documents' texts as they are now, and as `own` sees them. Returns the flags for that. */
Strings write_overlay(Arena *arena, const Server *server, const Document *own);

/* Whether Clang gets another text than the document's, which has `#line` directives. */
bool is_altered_by_overlay(const Document *document);

#endif
