/* Keeps compiled units, which recur when a program is linked again or a library goes into several programs. */
#include "bridge/caching.h"
#include "driver/linker/link.h"
#include "toolchain/system/installation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char pruning_policy[] = "prune_after=168h:cache_size_bytes=256m";

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

const char *cache_folder(Arena *arena)
{
    if (getenv("HEDDLE_CACHE"))
        return variable("HEDDLE_CACHE");
    if (variable("XDG_CACHE_HOME"))
        return arena_format(arena, "%s/heddle", variable("XDG_CACHE_HOME"));
    return variable("HOME") ? arena_format(arena, "%s/.cache/heddle", variable("HOME")) : NULL;
}

const char *cache_entry(Arena *arena, const char *folder, const Strings *options, Contents bitcode)
{
    struct stat compiler = {0};
    stat(llvm_tool(arena, "clang"), &compiler);
    const char *all = arena_format(arena, "%lld %lld %s %s", (long long)compiler.st_size, (long long)compiler.st_mtime,
                                   bridge_digest(bytes_of(bitcode)).text, strings_join(arena, options, "\n"));
    return arena_format(arena, "%s/" BRIDGE_CACHE_PREFIX "%s", folder,
                        bridge_digest((BridgeText){all, strlen(all)}).text);
}

/* An entry is an object followed by its digest. */
bool take_from_cache(Arena *arena, const char *entry, const char *object)
{
    Contents contents = read_file(arena, entry);
    size_t digest_size = sizeof(BridgeDigest) - 1;
    if (contents.size <= digest_size)
        return false;
    contents.size -= digest_size;
    return strcmp(bridge_digest(bytes_of(contents)).text, contents.bytes + contents.size) == 0 &&
           write_file(object, contents);
}

void put_in_cache(Arena *arena, const char *folder, const char *entry, const char *object)
{
    Contents contents = read_file(arena, object);
    if (!contents.bytes)
        return;
    char *bytes = arena_allocate(arena, contents.size + sizeof(BridgeDigest));
    const char *end = stpcpy(mempcpy(bytes, contents.bytes, contents.size), bridge_digest(bytes_of(contents)).text);
    const char *draft = arena_format(arena, "%s.%d", entry, getpid());
    make_folders_above(arena, entry, S_IRWXU);
    if (!write_file(draft, (Contents){bytes, (size_t)(end - bytes)}) || rename(draft, entry) != 0)
        remove(draft);
    bridge_prune_cache(folder, pruning_policy);
}
