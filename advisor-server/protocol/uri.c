#include "advisor-server/protocol/uri.h"

#include "toolchain/system/files.h"
#include "toolchain/system/words.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *mapped(Arena *arena, PathMappings mappings, const char *path, bool to_server)
{
    EACH (mapping, mappings) {
        const char *from = to_server ? mapping.client : mapping.server;
        if (starts_with(path, from) && path[strlen(from)] == '/')
            return arena_format(arena, "%s%s", to_server ? mapping.server : mapping.client, path + strlen(from));
    }
    return path;
}

const char *path_of_uri(Arena *arena, PathMappings mappings, const char *uri)
{
    if (strncasecmp(uri, "file:/", strlen("file:/")) != 0)
        return NULL;
    const char *in = uri + strlen("file:");
    in = in[1] == '/' ? strchr(in + 2, '/') : in;
    if (!in)
        return NULL;
    char *path = arena_allocate(arena, strlen(in) + 1), *out = path;
    for (; *in; in++) {
        *out++ = *in;
        if (in[0] != '%' || !isxdigit((unsigned char)in[1]) || !isxdigit((unsigned char)in[2]))
            continue;
        out[-1] = (char)strtol((char[]){in[1], in[2], 0}, NULL, 16);
        in += 2;
    }
    return strlen(path) == (size_t)(out - path) ? mapped(arena, mappings, path, true) : NULL;
}

const char *uri_of_path(Arena *arena, PathMappings mappings, const char *path)
{
    return arena_format(arena, "file://%s", percent_encoded(arena, mapped(arena, mappings, path, false)));
}
