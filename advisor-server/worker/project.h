/* How a document is compiled, and with which other files. */
#ifndef HEDDLE_ADVISOR_WORKER_PROJECT_H
#define HEDDLE_ADVISOR_WORKER_PROJECT_H

#include "advisor-server/state/server.h"

/* All its sources read the editor's texts in place of the files. */
typedef struct {
    Source *own;
    Sources with_modules; /* `own` first, and then the files whose Fortran modules it needs */
    Sources listed;       /* in the compilation database, if there is one */
    const char *database; /* if `own` is among those, and is analysed with them */
    Strings overlay;      /* the flags that bring in the editor's texts */
} Project;

/* Also has this process and its children use the server's cache of bitcode. */
Project project_of(Arena *arena, const Server *server, const Document *document);

#endif
