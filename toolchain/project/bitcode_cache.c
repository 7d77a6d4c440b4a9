/* An entry is KEY.inputs, which lists the files that were read, and KEY-STATE.bc, named after their state as well. */
#include "toolchain/project/bitcode_cache.h"

#include "support/hash.h"
#include "toolchain/project/fortran_sources.h"
#include "toolchain/system/files.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/words.h"

#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* What is compiled is stored after each batch, so a cancelled analysis loses little. */
enum { BATCH = 16 };

typedef struct {
    Arena *arena;
    const char *folder;
    Strings mode;
    json_object *views; /* overlays -> name of a file -> hash of its state, for those that have been looked at */
    struct timespec start;
} Cache;

typedef struct {
    Source *source;
    const char *stem;
    json_object *states; /* NULL if the source cannot be cached */
} Entry;

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text) + 1);
}

/* The states of the files that overlays replace, or NULL unless each is a plain list of files in JSON. */
static json_object *view_through(Cache *cache, Strings overlays)
{
    const char *key = strings_join(cache->arena, &overlays, "\n");
    json_object *states;
    if (json_object_object_get_ex(cache->views, key, &states))
        return states;
    states = json_map(cache->arena);
    bool is_plain = true;
    EACH (overlay, overlays) {
        json_object *document = json_object_from_file(overlay);
        JsonList roots = list_at(cache->arena, document, "roots");
        is_plain &= document != NULL;
        EACH (root, roots) {
            Contents text = read_file(cache->arena, text_at(root, "external-contents"));
            is_plain &= text.bytes != NULL;
            if (!text.bytes)
                break;
            /* Opening a header in the editor must not compile all that includes it again. */
            if (is_same_contents(read_file(cache->arena, text_at(root, "name")), text))
                continue;
            json_object_object_add(states, text_at(root, "name"),
                                   json_object_new_uint64(hash_bytes(HASH_START, text.bytes, text.size)));
        }
        json_object_put(document);
    }
    json_object_object_add(cache->views, key, is_plain ? json_object_get(states) : NULL);
    return is_plain ? states : NULL;
}

static Entry entry_of(Cache *cache, Source *source)
{
    Strings overlays = {0};
    uint64_t key =
        hash_text(hash_text(HASH_START + source->is_cpp, source->file), source->directory ? source->directory : "");
    for (int i = 0; i < source->flags.count; i++)
        if (strcmp(source->flags.items[i], "-ivfsoverlay") == 0 && i + 1 < source->flags.count)
            PUSH(cache->arena, overlays, source->flags.items[++i]);
        else
            key = hash_text(key, source->flags.items[i]);
    EACH (word, cache->mode)
        key = hash_text(key, word);
    return (Entry){source, arena_format(cache->arena, "%s/%016" PRIx64, cache->folder, key),
                   view_through(cache, overlays)};
}

static bool is_before(struct timespec first, struct timespec second)
{
    return first.tv_sec < second.tv_sec || (first.tv_sec == second.tv_sec && first.tv_nsec < second.tv_nsec);
}

/* 0 for a file that is missing, or so new that the compiler may have read an earlier state of it. */
static uint64_t state_of(const Cache *cache, const Entry *entry, const char *name)
{
    json_object *known = json_object_object_get(entry->states, name);
    if (known)
        return json_object_get_uint64(known);
    uint64_t state = 0;
    struct stat status;
    if (stat(name, &status) == 0 && is_before(status.st_ctim, cache->start)) {
        int64_t marks[] = {status.st_ctim.tv_sec, status.st_ctim.tv_nsec, status.st_size, (int64_t)status.st_ino};
        state = hash_bytes(HASH_START, marks, sizeof marks);
    }
    json_object_object_add(entry->states, name, json_object_new_uint64(state));
    return state;
}

/* Where the bitcode belongs for the present state of `inputs`, which has a name on each line; or NULL. */
static const char *bitcode_path(const Cache *cache, const Entry *entry, const char *inputs)
{
    if (!entry->states || !inputs)
        return NULL;
    uint64_t hash = HASH_START;
    for (char *rest = arena_format(cache->arena, "%s", inputs), *name; (name = strsep(&rest, "\n")) && *name;) {
        uint64_t state = state_of(cache, entry, name);
        if (!state)
            return NULL;
        hash = hash_bytes(hash_text(hash, name), &state, sizeof state);
    }
    return arena_format(cache->arena, "%s-%016" PRIx64 ".bc", entry->stem, hash);
}

/* A name that no other bitcode of this process has. */
static const char *new_name(Arena *arena)
{
    static int count;
    return scratch_path(arena, arena_format(arena, "cached%d.bc", count++));
}

/* The link keeps the bitcode while another process replaces the entry. */
static bool fetch(const Cache *cache, const Entry *entry)
{
    SCOPED_ARENA *own = arena_new();
    const char *path = bitcode_path(cache, entry, read_file(own, arena_format(own, "%s.inputs", entry->stem)).bytes);
    entry->source->compiled = new_name(cache->arena);
    return path && link(path, entry->source->compiled) == 0;
}

/* The files that a rule for Make depends on, a line each, spelt as an overlay would know them. */
static const char *inputs_in(Arena *arena, const char *rule, const char *directory)
{
    Strings names = {0};
    char *out = arena_allocate(arena, strlen(rule) + 1);
    const char *in = strstr(rule, ": ");
    for (in = in ? in + 1 : ""; *in; in += *in != '\0') {
        const char *name = out;
        for (; *in && !strchr(" \n", *in) && strncmp(in, "\\\n", 2) != 0; in++) {
            in += (in[0] == '\\' && (in[1] == ' ' || in[1] == '#')) || (in[0] == '$' && in[1] == '$');
            *out++ = *in;
        }
        if (out == name)
            continue;
        PUSH(arena, names, absolute_path(arena, directory ? directory : ".", name));
        out++;
    }
    return strings_join(arena, &names, "\n");
}

static void store(const Cache *cache, const Entry *entry)
{
    Arena *arena = cache->arena;
    const char *made = entry->source->compiled, *own = new_name(arena);
    const char *rule_path = arena_format(arena, "%.*sd", (int)strlen(made) - 1, made);
    const char *rule = read_file(arena, rule_path).bytes;
    const char *inputs = rule ? inputs_in(arena, rule, entry->source->directory) : NULL;
    const char *path = bitcode_path(cache, entry, inputs);
    entry->source->compiled = rename(made, own) == 0 ? own : NULL;
    if (!path || !inputs)
        return;
    glob_t outdated = {0};
    glob(arena_format(arena, "%s-*.bc", entry->stem), GLOB_NOESCAPE, NULL, &outdated);
    for (size_t i = 0; i < outdated.gl_pathc; i++)
        remove(outdated.gl_pathv[i]);
    globfree(&outdated);
    if (link(own, path) == 0 && write_file(rule_path, contents_of(inputs)))
        rename(rule_path, arena_format(arena, "%s.inputs", entry->stem));
}

Sources compile_through_cache(Arena *arena, const char *folder, Sources sources, Strings mode)
{
    Cache cache = {arena, folder, {0}, json_map(arena)};
    /* Files are stamped by this clock. */
    clock_gettime(CLOCK_REALTIME_COARSE, &cache.start);
    add_all(arena, &cache.mode, mode);
    PUSH(arena, cache.mode, "-MD");
    LIST(Entry) missing = {0};
    /* Flang writes no list of what it has read, so Fortran is compiled each time. */
    Waves waves = in_module_order(arena, sources);
    EACH (wave, waves)
        EACH (source, wave) {
            Entry entry = entry_of(&cache, source);
            if (!fetch(&cache, &entry))
                PUSH(arena, missing, entry);
        }
    for (int first = 0; first < missing.count; first += BATCH) {
        Sources batch = {0};
        for (int i = first; i < missing.count && i < first + BATCH; i++)
            PUSH(arena, batch, missing.items[i].source);
        compile_sources(arena, batch, cache.mode, false);
        for (int i = 0; i < batch.count; i++)
            if (batch.items[i]->compiled)
                store(&cache, &missing.items[first + i]);
    }
    Sources compiled = {0};
    EACH (source, sources)
        if (source->compiled)
            PUSH(arena, compiled, source);
    return compiled;
}

void forget_namesakes(const char *folder, Strings paths)
{
    SCOPED_ARENA *arena = arena_new();
    Strings endings = {0};
    EACH (path, paths)
        PUSH(arena, endings, arena_format(arena, "/%s\n", basename(path)));
    glob_t lists = {0};
    if (endings.count)
        glob(arena_format(arena, "%s/*.inputs", folder), GLOB_NOESCAPE, NULL, &lists);
    for (size_t i = 0; i < lists.gl_pathc; i++) {
        SCOPED_ARENA *own = arena_new();
        const char *inputs = read_file(own, lists.gl_pathv[i]).bytes;
        inputs = arena_format(own, "%s\n", inputs ? inputs : "");
        EACH (ending, endings)
            if (strstr(inputs, ending))
                remove(lists.gl_pathv[i]);
    }
    globfree(&lists);
}
