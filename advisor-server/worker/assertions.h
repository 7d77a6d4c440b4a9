/* The `#pragma heddle` assertions that would unblock a loop. Whether they are true is for the user to say. */
#ifndef HEDDLE_ADVISOR_WORKER_ASSERTIONS_H
#define HEDDLE_ADVISOR_WORKER_ASSERTIONS_H

#include "advisor-server/worker/project.h"

/* Those after which the loop is found parallel, each with a `title` and `edits` as from `heddle rewrite --suggest`. */
JsonList unblocking_assertions(Arena *arena, Server *server, Document *document, Project project, json_object *loop);

#endif
