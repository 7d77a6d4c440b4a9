/* `file:` URIs and the paths that they name on the server's machine. */
#ifndef HEDDLE_ADVISOR_PROTOCOL_URI_H
#define HEDDLE_ADVISOR_PROTOCOL_URI_H

#include "support/arena.h"

/* One folder under the two names that it has for an editor and a server on different machines. */
typedef struct {
    const char *client, *server;
} PathMapping;

typedef LIST(PathMapping) PathMappings;

/* NULL if the URI names no file. */
const char *path_of_uri(Arena *arena, PathMappings mappings, const char *uri);

const char *uri_of_path(Arena *arena, PathMappings mappings, const char *path);

#endif
