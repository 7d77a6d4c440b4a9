/* How a document is compiled, and with which other files. */
#ifndef HEDDLE_ADVISOR_WORKER_PROJECT_H
#define HEDDLE_ADVISOR_WORKER_PROJECT_H

#include "advisor-server/server.h"

/* The bitcode of other files that can be joined and read within about 0.1 s. */
enum { QUICK_PROGRAM_BYTES = 128 << 10 };

/* All its sources read the editor's texts in place of the files. */
typedef struct {
    Source *own;
    Sources listed;       /* in the compilation database, if there is one */
    const char *database; /* if `own` is among those, and is analysed with them */
    Strings overlay;      /* the flags that bring in the editor's texts */
} Project;

/* Also has this process and its children use the server's cache of bitcode. */
Project project_of(Arena *arena, const Server *server, const Document *document);

/* Has the sources read the documents' texts as they are now. Returns the flags for that. */
Strings write_overlay(Arena *arena, const Server *server);

/* The plugin's findings for the nests in focus, from what program_around makes of the document's program
 * with `most_bytes`. The sources in `left_out` are not tried. NULL if the document does not compile. */
json_object *analyze_in_project(Arena *arena, Project project, Focus focus, size_t most_bytes, Strings left_out);

/* The sources that did not compile when the document's findings were made. */
Strings files_left_out(Arena *arena, const Document *document);

#endif
