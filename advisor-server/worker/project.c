#include "advisor-server/worker/project.h"

#include "advisor-server/worker/overlay.h"
#include "toolchain/project/bitcode_cache.h"
#include "toolchain/project/flags.h"
#include "toolchain/project/fortran_sources.h"
#include "toolchain/system/arguments.h"
#include "toolchain/system/process.h"

#include <dirent.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *parent_of(Arena *arena, const char *path)
{
    return dirname(arena_format(arena, "%s", path));
}

static const char *settings_in(Arena *arena, const char *folder)
{
    static const char *const names[] = {"compile_commands.json", "build/compile_commands.json", "compile_flags.txt"};
    for (int i = 0; i < COUNT(names); i++) {
        const char *path = arena_format(arena, "%s/%s", folder, names[i]);
        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

/* The nearest compile_commands.json or compile_flags.txt, or NULL. */
static const char *find_settings(Arena *arena, const Server *server, const Document *document)
{
    if (server->database && !settings_in(arena, server->database))
        fail(STATUS_FAULT, "'%s' has no compile_commands.json", server->database);
    const char *folder = server->database ? server->database : document->folder;
    while (folder && !settings_in(arena, folder))
        folder = strcmp(folder, "/") == 0 || strcmp(folder, ".") == 0 ? NULL : parent_of(arena, folder);
    return folder ? settings_in(arena, folder) : NULL;
}

/* Takes a flag from each line of a compile_flags.txt. */
static void read_flag_lines(Arena *arena, const char *path, Source *source)
{
    Text text = text_of_file(arena, path, UTF_8);
    Strings words = {0};
    PUSH(arena, words, "cc");
    for (int line = 1; line <= text.starts.count; line++) {
        size_t begin = line == 1 ? text.hidden : offset_at(&text, line, 1), end = end_of_line(&text, line);
        begin += strspn(text.bytes + begin, " \t");
        while (end > begin && strchr(" \t", text.bytes[end - 1]))
            end--;
        if (begin < end)
            PUSH(arena, words, arena_format(arena, "%.*s", (int)(end - begin), text.bytes + begin));
    }
    source->directory = parent_of(arena, path);
    read_command(arena, source, words);
    drop_foreign_flags(arena, (Sources){&source, 1, 1});
}

static bool has_source_ending(const char *path)
{
    return is_cpp_file(path) || has_ending(path, ".c");
}

/* The source whose flags a header or a new file borrows: of its language if possible, and with the most like name. */
static const Source *nearest_source(Arena *arena, Sources sources, const Document *document)
{
    const char *path = arena_format(arena, "%s/%s", document->folder ? document->folder : "",
                                    basename(arena_format(arena, "%s", document->path)));
    const Source *best = NULL;
    int best_score = -1;
    EACH (source, sources) {
        if (is_fortran_file(source->file) != (document->fortran_ending != NULL))
            continue;
        int score = 0;
        while (path[score] && path[score] == source->file[score])
            score++;
        score += has_source_ending(path) && source->is_cpp == document->is_cpp ? PATH_MAX : 0;
        best = score > best_score ? source : best;
        best_score = score > best_score ? score : best_score;
    }
    return best;
}

/* The source for a document that no compilation database lists. */
static Source *unlisted_source(Arena *arena, const Server *server, const Document *document, const char *settings,
                               Sources listed)
{
    Source *source = NEW(arena, Source);
    *source = (Source){document->path, .is_cpp = document->is_cpp, .is_wanted = true};
    const Source *nearest = nearest_source(arena, listed, document);
    bool is_header = !has_source_ending(document->path) && !document->fortran_ending;
    if (nearest && (is_header || nearest->is_cpp == source->is_cpp)) {
        add_all(arena, &source->flags, nearest->flags);
        source->is_cpp = nearest->is_cpp || is_cpp_file(document->path);
    } else if (settings && !listed.count) {
        read_flag_lines(arena, settings, source);
        source->is_cpp |= document->is_cpp;
    } else {
        const char *folder = document->folder ? document->folder : "/";
        source->flags = flags_for_file(arena, anchored_flags(arena, folder, server->fallback_flags), document->path);
    }
    if (is_header && !find_word(&source->flags, "-x"))
        PUSH(arena, source->flags, source->is_cpp ? "-xc++" : "-xc");
    /* A stand-in lies in another folder than the file will. */
    if (document->folder)
        add_words(arena, &source->flags, document->fortran_ending ? "-I" : "-iquote", document->folder, NULL);
    return source;
}

/* The Fortran files in the document's folder, with its flags. */
static Sources neighbours_of(Arena *arena, const Document *document, const Source *own)
{
    struct dirent **entries = NULL;
    int count = document->folder ? scandir(document->folder, &entries, NULL, alphasort) : 0;
    Strings files = {0};
    for (int i = 0; i < count; i++) {
        if (is_fortran_file(entries[i]->d_name))
            PUSH(arena, files, arena_format(arena, "%s/%s", document->folder, entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    return listed_sources(arena, files, own->flags);
}

Project project_of(Arena *arena, const Server *server, const Document *document)
{
    mkdir(server->cache, 0700);
    setenv(ANALYSIS_CACHE_VARIABLE, server->cache, true);
    const char *settings = document->scope == WITH_FALLBACK_FLAGS ? NULL : find_settings(arena, server, document);
    Project project = {.overlay = write_overlay(arena, server, document)};
    if (settings && has_ending(settings, ".json"))
        project.listed = project_sources(arena, settings, (Strings){0}, (Strings){0});
    EACH (source, project.listed)
        if (!project.own && is_same_file(source->file, document->path))
            project.own = source;
    if (project.own) {
        project.own->file = document->path;
        project.database = document->scope == WITH_PROJECT ? settings : NULL;
    } else {
        project.own = unlisted_source(arena, server, document, settings, project.listed);
    }
    add_all(arena, &project.own->flags, project.overlay);
    EACH (source, project.listed)
        if (source != project.own)
            add_all(arena, &source->flags, project.overlay);
    project.with_modules = with_used_modules(arena, (Sources){&project.own, 1, 1},
                                             project.listed.count || !document->fortran_ending
                                                 ? project.listed
                                                 : neighbours_of(arena, document, project.own));
    return project;
}
