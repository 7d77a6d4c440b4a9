/* The times of a profile, in a document's findings. */
#ifndef HEDDLE_ADVISOR_WORKER_TIMES_H
#define HEDDLE_ADVISOR_WORKER_TIMES_H

#include "advisor-server/state/server.h"

/* Takes the profile that the editor names, or else the nearest. If that is unfit, the findings get `profile_error`. */
void add_profiled_times(Arena *arena, const Server *server, const Document *document, json_object *findings);

#endif
