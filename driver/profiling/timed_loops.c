#include "driver/profiling/timed_loops.h"

#include "support/json.h"
#include "toolchain/project/outline.h"
#include "toolchain/system/files.h"
#include "toolchain/system/json_file.h"

#include <string.h>
#include <unistd.h>

/* A run names a file from where it was compiled, which may be another folder or machine. The file of the findings
 * that shares the longest end with that name is meant. */
static const char *closest_file(const LoopIndex *index, const char *name)
{
    const char *best = "";
    size_t longest = strlen(basename(name));
    struct json_object_iter file;
    json_object_object_foreachC(index->by_file, file)
    {
        size_t shared = 0, length = strlen(file.key);
        while (shared < length && shared < strlen(name) &&
               file.key[length - 1 - shared] == name[strlen(name) - 1 - shared])
            shared++;
        if (shared >= longest && strcmp(basename(file.key), basename(name)) == 0) {
            best = file.key;
            longest = shared + 1;
        }
    }
    return best;
}

static JsonList loops_of_file(LoopIndex *index, const char *name)
{
    if (!json_object_object_get(index->resolved, name)) {
        add_text(index->resolved, name,
                 access(name, F_OK) == 0 ? real_path(index->arena, name) : closest_file(index, name));
    }
    return list_at(index->arena, index->by_file, text_at(index->resolved, name));
}

LoopIndex index_loops(Arena *arena, json_object *findings)
{
    LoopIndex index = {arena, .by_file = json_map(arena), .resolved = json_map(arena)};
    Outline outline = outline_loops(arena, findings);
    json_object *numbers = json_map(arena);
    TimedLoop **timed = NEW_ARRAY(arena, TimedLoop *, outline.loops.count);
    EACH (loop, outline.loops) {
        const char *file = text_at(loop->entry, "file"),
                   *key = arena_format(arena, "%d:%d:%s", number_at(loop->entry, "line"),
                                       number_at(loop->entry, "column"), file);
        if (!json_object_object_get(numbers, key)) {
            add_number(numbers, key, loop->index);
            append_at(index.by_file, real_path(arena, file), json_object_new_int(index.loops.count));
            timed[loop->index] = NEW(arena, TimedLoop);
            *timed[loop->index] = (TimedLoop){loop->entry, loop->parent ? timed[loop->parent->index] : NULL};
            PUSH(arena, index.loops, timed[loop->index]);
        }
        timed[loop->index] = timed[number_at(numbers, key)];
    }
    return index;
}

static bool starts_by(const TimedLoop *loop, int line, int column)
{
    int own = number_at(loop->finding, "line");
    return own < line || (own == line && (!column || number_at(loop->finding, "column") <= column));
}

TimedLoop *loop_around(LoopIndex *index, Place place)
{
    TimedLoop *innermost = NULL;
    JsonList numbers = loops_of_file(index, place.file);
    EACH (item, numbers) {
        TimedLoop *loop = index->loops.items[json_object_get_int(item)];
        int line = number_at(loop->finding, "line");
        if (starts_by(loop, place.line, place.column) &&
            (place.line == line || place.line <= number_at(loop->finding, "end_line")) &&
            (!innermost || starts_by(innermost, line, number_at(loop->finding, "column"))))
            innermost = loop;
    }
    return innermost;
}

TimedLoop *loop_named_by(LoopIndex *index, json_object *object)
{
    JsonList numbers = loops_of_file(index, text_at(object, "file"));
    int column = number_at(object, "column");
    EACH (item, numbers) {
        TimedLoop *loop = index->loops.items[json_object_get_int(item)];
        if (number_at(loop->finding, "line") == number_at(object, "line") &&
            (!column || number_at(loop->finding, "column") == column))
            return loop;
    }
    return NULL;
}

bool lies_within(const TimedLoop *loop, const TimedLoop *outer)
{
    while (loop && loop != outer)
        loop = loop->parent;
    return loop != NULL;
}

static void store_loop(Arena *arena, const TimedLoop *loop, json_object *entry)
{
    static const char *const copied[] = {"id",       "file",   "line",        "column",
                                         "function", "parent", "fingerprint", "verdict"};
    for (int i = 0; i < COUNT(copied); i++)
        json_object_object_add(entry, copied[i], json_object_get(json_object_object_get(loop->finding, copied[i])));
    if (list_at(arena, loop->finding, "blockers").count)
        add_text(entry, "blocked_by", notes_on(arena, loop->finding));
    if (seconds_in(loop->costs) > 0) {
        set_costs(entry, loop->costs);
        add_real(entry, "own_seconds", loop->own_seconds);
        add_real(entry, "seconds_in_nests", loop->seconds_in_nests);
    }
    if (loop->launches)
        json_object_object_add(entry, "launches", json_object_get(loop->launches));
    if (loop->observed)
        json_object_object_add(entry, "observed", json_object_get(loop->observed));
}

void store_loops(const LoopIndex *index, json_object *profile)
{
    Strings files = {0};
    add_array(profile, "loops");
    EACH (loop, index->loops) {
        store_loop(index->arena, loop, append_object(profile, "loops"));
        strings_add_once(index->arena, &files, text_at(loop->finding, "file"));
    }
    add_array(profile, "files");
    EACH (file, files) {
        json_object *entry = append_object(profile, "files");
        add_text(entry, "file", file);
        add_text(entry, "path", real_path(index->arena, file));
        add_text(entry, "digest", digest_of_file(index->arena, file));
    }
}
