#include "advisor-server/worker/times.h"

#include "support/json.h"
#include "toolchain/profiles/times.h"

#include <string.h>
#include <unistd.h>

/* In the document's folder or one above, or NULL. */
static const char *nearest_profile(Arena *arena, const Document *document)
{
    char *folder = arena_format(arena, "%s/", document->folder ? document->folder : "");
    for (char *slash; document->folder && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        const char *path = arena_format(arena, "%s/" DEFAULT_PROFILE, folder);
        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

void add_profiled_times(Arena *arena, const Server *server, const Document *document, json_object *findings)
{
    const char *path = server->profile ? server->profile : nearest_profile(arena, document), *fault = NULL;
    json_object *profile = path ? try_profile(arena, path, &fault) : NULL;
    /* A preview's findings have entries that were made with an earlier profile. */
    if (add_times(arena, findings, profile).is_foreign || !profile)
        json_object_object_del(findings, "profile");
    if (fault)
        add_text(findings, "profile_error", fault);
}
