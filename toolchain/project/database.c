/* Reads a compile_commands.json. */
#include "toolchain/compiler/flang.h"
#include "toolchain/project/flags.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *database_at(Arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return path;
    const char *file = arena_format(arena, "%s/compile_commands.json", path);
    if (access(file, F_OK) != 0)
        fail(STATUS_FAULT,
             "'%s' has no compile_commands.json; 'cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON' and 'bear -- make' "
             "write one",
             path);
    return file;
}

/* Stores the words of the entry's command. Returns what is wrong with the entry, or NULL. */
static const char *read_words(Arena *arena, json_object *entry, Strings *words)
{
    if (!has_member(entry, "file", json_type_string))
        return "has no \"file\"";
    if (!has_member(entry, "directory", json_type_string))
        return "has no \"directory\"";
    JsonList arguments = list_at(arena, entry, "arguments");
    EACH (argument, arguments) {
        if (!json_object_is_type(argument, json_type_string))
            return "has something other than text in its \"arguments\"";
        PUSH(arena, *words, json_object_get_string(argument));
    }
    if (!arguments.count && (!has_member(entry, "command", json_type_string) || !*text_at(entry, "command")))
        return "has neither \"arguments\" nor a \"command\"";
    if (!arguments.count)
        *words = split_shell_words(arena, text_at(entry, "command"));
    return words->count ? NULL : "has a \"command\" that is blank or leaves a quote open";
}

/* Assembly and precompiled headers have entries too. */
static bool is_c_or_cpp(const Source *source)
{
    for (int i = source->flags.count - 1; i >= 0; i--) {
        const char *flag = source->flags.items[i];
        if (!starts_with(flag, "-x"))
            continue;
        const char *language = flag[2] || i + 1 == source->flags.count ? flag + 2 : source->flags.items[i + 1];
        return matches_any(language, "c c++");
    }
    return is_cpp_file(source->file) || has_ending(source->file, ".c");
}

/* Returns a map from each file to its index in `sources`. */
static json_object *read_entries(Arena *arena, const char *path, Sources *sources)
{
    json_object *entries = read_json_file(arena, path, "the compilation database"), *indices = json_map(arena);
    if (!json_object_is_type(entries, json_type_array))
        fail(STATUS_FAULT, "'%s' is no compilation database: that is a list of commands", path);
    const char *file = absolute_path(arena, ".", path);
    const char *home = arena_format(arena, "%.*s", (int)(strrchr(file, '/') - file), file);
    for (size_t i = 0; i < json_object_array_length(entries); i++) {
        json_object *entry = json_object_array_get_idx(entries, i);
        Strings words = {0};
        const char *fault = read_words(arena, entry, &words);
        if (fault)
            fail(STATUS_FAULT, "entry %zu of '%s' %s", i + 1, path, fault);
        Source *source = NEW(arena, Source);
        source->directory = absolute_path(arena, home, text_at(entry, "directory"));
        source->file = absolute_path(arena, source->directory, text_at(entry, "file"));
        read_command(arena, source, words);
        /* A build folder may be gone since; the flags' paths are absolute, so any other will do. */
        if (access(source->directory, X_OK) != 0)
            source->directory = home;
        if ((is_c_or_cpp(source) || is_fortran_file(source->file)) && !json_object_object_get(indices, source->file)) {
            json_object_object_add(indices, source->file, json_object_new_int(sources->count));
            PUSH(arena, *sources, source);
        }
    }
    return indices;
}

Sources project_sources(Arena *arena, const char *path, Strings files, Strings flags)
{
    Sources sources = {0};
    path = database_at(arena, path);
    json_object *indices = read_entries(arena, path, &sources);
    if (!sources.count)
        fail(STATUS_FAULT, "'%s' lists no C, C++ or Fortran file", path);
    drop_foreign_flags(arena, sources);
    Strings added = anchored_flags(arena, ".", flags);
    EACH (source, sources) {
        source->is_wanted = !files.count;
        add_all(arena, &source->flags, added);
    }
    EACH (file, files) {
        json_object *index = json_object_object_get(indices, absolute_path(arena, ".", file));
        if (!index)
            fail(STATUS_FAULT, "'%s' has no command for '%s'", path, file);
        sources.items[json_object_get_int(index)]->is_wanted = true;
    }
    return sources;
}
