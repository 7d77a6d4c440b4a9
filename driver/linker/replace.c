/* Compiles the units that the plan changed, and puts them in the place of their sequential objects. */
#include "driver/linker/link.h"
#include "toolchain/compiler/flang.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/process.h"
#include "toolchain/system/steps.h"

#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A path of its own for a file called `name`, which maps and options such as --exclude-libs show or match. */
static const char *path_for(Arena *arena, const void *owner, const char *name)
{
    const char *folder = scratch_path(arena, arena_format(arena, "%p", owner));
    mkdir(folder, S_IRWXU);
    return arena_format(arena, "%s/%s", folder, basename(name));
}

static bool start_compiler(Arena *arena, const Input *input, const char *bitcode)
{
    Strings words = {0};
    if (is_flang_job(&input->unit->options))
        PUSH(arena, words, llvm_tool(arena, "flang"));
    else
        add_words(arena, &words, llvm_tool(arena, "clang"), "-cc1", NULL);
    add_all(arena, &words, input->unit->options);
    add_words(arena, &words, "-w", "-o", input->replacement, "-x", "ir", bitcode, NULL);
    PUSH(arena, words, NULL);
    pid_t child;
    return posix_spawn(&child, words.items[0], NULL, NULL, (char *const *)words.items, environ) == 0;
}

static bool next_compiler_succeeds(void)
{
    int status;
    return wait(&status) > 0 && status == 0;
}

static bool is_cached(Arena *arena, const char *cache, Input *input, const char *bitcode)
{
    if (!cache || input->is_fresh)
        return false;
    const char *entry = cache_entry(arena, cache, &input->unit->options, read_file(arena, bitcode));
    if (take_from_cache(arena, entry, input->replacement))
        return true;
    input->cache_entry = entry;
    return false;
}

int compile_changed_units(Link *link, Inputs units)
{
    Arena *arena = link->arena;
    const char *cache = cache_folder(arena);
    int most = processor_count(), changed = 0, running = 0;
    bool is_well = true;
    for (int i = 0; i < units.count && is_well; i++) {
        Input *input = units.items[i];
        const char *bitcode = unit_path(arena, i, "parallel.bc");
        if (access(bitcode, F_OK) != 0)
            continue;
        changed++;
        input->replacement = path_for(arena, input, input->name);
        if (is_cached(arena, cache, input, bitcode))
            continue;
        if (running == most) {
            is_well &= next_compiler_succeeds();
            running--;
        }
        is_well &= start_compiler(arena, input, bitcode);
        running++;
    }
    while (running--)
        is_well &= next_compiler_succeeds();
    EACH (input, units)
        if (is_well && input->cache_entry)
            put_in_cache(arena, cache, input->cache_entry, input->replacement);
    return is_well ? changed : -1;
}

/* An archive of the members that were loaded, or NULL if none of them has changed. */
static const char *replace_archive(Arena *arena, const Archive *archive)
{
    bool has_changed = false;
    EACH (member, archive->members)
        has_changed |= member->replacement != NULL;
    if (!has_changed)
        return NULL;
    const char *path = path_for(arena, archive, archive->path);
    Command command = {0};
    add_words(arena, &command.words, llvm_tool(arena, "llvm-ar"), "qcs", path, NULL);
    EACH (member, archive->members)
        if (member->mentions)
            PUSH(arena, command.words,
                 member->replacement ? member->replacement
                                     : save_file(path_for(arena, member, member->name), member->contents));
    if (run_command(arena, command) != 0)
        fail(STATUS_FAULT, "cannot write the parallel version of '%s'", archive->path);
    return path;
}

static void replace_file(const Link *link, Strings *words, const char *path, const char *replacement)
{
    for (int i = 0; replacement && i < words->count; i++)
        if (names_file(link, link->words.items[i], path))
            words->items[i] = replacement;
}

Strings replaced_words(Link *link)
{
    Strings words = {0};
    add_all(link->arena, &words, link->words);
    EACH (archive, link->archives)
        replace_file(link, &words, archive->path, replace_archive(link->arena, archive));
    EACH (input, link->inputs)
        if (!input->archive)
            replace_file(link, &words, input->path, input->replacement);
    /* The build system must not come to depend on scratch files. The last such option wins. */
    if (option_values(link, "dependency-file").count)
        PUSH(link->arena, words, arena_format(link->arena, "--dependency-file=%s", scratch_path(link->arena, "needs")));
    return words;
}
