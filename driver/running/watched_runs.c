#include "driver/running/watched_runs.h"

#include "driver/running/builds.h"
#include "support/json.h"
#include "support/watching.h"
#include "toolchain/project/outline.h"
#include "toolchain/system/files.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/words.h"

#include <string.h>
#include <sys/resource.h>

const char *build_watched(Arena *arena, const Call *call, const char *events, const char *tool)
{
    Strings flags = {0};
    /* Without optimization there would be no markers, and more of it only takes time. */
    add_words(arena, &flags, "-O1", "-fheddle-target=threads", arena_format(arena, "-fheddle-watch=%s", events),
              "-Xlinker", installed_path(arena, arena_format(arena, "lib/heddle-%s.so", tool)), NULL);
    const Call watched = with_flags(arena, call, flags);
    return build_parallel(arena, &watched, tool, "the program");
}

/* Distributed arrays that `heddle-cc` would move to the heap stay on the stack here. */
static void widen_stack(void)
{
    const rlim_t wanted = (rlim_t)1 << 31;
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= wanted)
        return;
    limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    setrlimit(RLIMIT_STACK, &limit);
}

void resolve_place(Arena *arena, json_object *place)
{
    const char *file = text_at(place, "file"), *directory = text_at(place, "directory");
    if (*file && *file != '/' && *directory)
        file = arena_format(arena, "%s/%s", directory, file);
    add_text(place, "file", shown_path(arena, arena_format(arena, "%s", file)));
    json_object_object_del(place, "directory");
}

WatchedRun run_watched(Arena *arena, Command command)
{
    widen_stack();
    const char *path = scratch_path(arena, "records");
    add_words(arena, &command.variables, "OMP_NUM_THREADS=1", "OMP_THREAD_LIMIT=1", "KMP_WARNINGS=0",
              arena_format(arena, RECORDS_VARIABLE "=%s", path), NULL);
    WatchedRun run = {run_command(arena, command)};
    json_object *owner = json_map(arena);
    char *text = (char *)read_file(arena, path).bytes;
    /* A run that is killed may leave half a line. */
    for (const char *line; (line = strsep(&text, "\n"));) {
        json_object *record = json_tokener_parse(line);
        if (record)
            append_at(owner, "records", record);
    }
    run.records = list_at(arena, owner, "records");
    return run;
}

Strings copied_names(Arena *arena, json_object *loop)
{
    Strings names = {0};
    for (int i = 0; i < COPYING_TRAITS; i++) {
        JsonList items = list_at(arena, loop, trait_names[i]);
        EACH (item, items)
            PUSH(arena, names,
                 json_object_is_type(item, json_type_string) ? json_object_get_string(item) : text_at(item, "name"));
    }
    return names;
}
