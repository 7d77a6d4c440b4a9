/* How much of its project a document is analysed with. */
#ifndef HEDDLE_ADVISOR_WORKER_REACH_H
#define HEDDLE_ADVISOR_WORKER_REACH_H

#include "advisor-server/worker/project.h"

/* Both return the plugin's findings for the nests in focus, or NULL if the document does not compile. */

json_object *analyze_with_program(Arena *arena, Project project, Focus focus);

/* With the whole program if that is small. Otherwise with what the document calls, and with its callers taken to be
 * unknown: that may prove less, but nothing false. */
json_object *analyze_quickly(Arena *arena, const Document *document, Project project, Focus focus);

/* After analyze_with_program: the names of the files that analyze_quickly needs, or NULL if the program is small. It
 * looks for them as `needed` in the document's `rest`. */
json_object *needed_files(Arena *arena, Project project);

#endif
