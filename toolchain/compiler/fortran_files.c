#include "toolchain/compiler/fortran_files.h"

#include "fortran/text.h"
#include "toolchain/compiler/flang.h"
#include "toolchain/compiler/jobs.h"
#include "toolchain/system/process.h"

#include <errno.h>
#include <json-c/json.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define PROBE "heddle_line_"

typedef struct {
    Arena *arena;
    FortranFile file;
} Reading;

Strings without_overlay(Arena *arena, Strings flags)
{
    Strings kept = {0};
    for (int i = 0; i < flags.count; i++)
        if (strcmp(flags.items[i], "-ivfsoverlay") == 0)
            i++;
        else
            PUSH(arena, kept, flags.items[i]);
    return kept;
}

static const char *joined_path(Arena *arena, const char *folder, const char *name)
{
    return !folder || *name == '/' || strcmp(folder, ".") == 0 ? name : arena_format(arena, "%s/%s", folder, name);
}

Contents read_fortran_text(Arena *arena, FortranFile file, const char *path)
{
    path = joined_path(arena, file.directory, path);
    const char *flag = word_after(&file.flags, "-ivfsoverlay"), *actual = path;
    json_object *overlay = flag ? json_object_from_file(flag) : NULL, *roots = json_object_object_get(overlay, "roots");
    for (size_t i = 0; roots && i < json_object_array_length(roots); i++) {
        json_object *root = json_object_array_get_idx(roots, i);
        const char *name = json_object_get_string(json_object_object_get(root, "name"));
        const char *other = json_object_get_string(json_object_object_get(root, "external-contents"));
        if (name && other && (strcmp(name, path) == 0 || is_same_file(name, path)))
            actual = arena_format(arena, "%s", other);
    }
    json_object_put(overlay);
    return read_file(arena, actual);
}

static const char *read_included(void *context, const char *from, const char *name, const char **path)
{
    const Reading *reading = context;
    const Strings *flags = &reading->file.flags;
    Strings folders = {0};
    add_words(reading->arena, &folders, dirname(arena_format(reading->arena, "%s", from)), ".", NULL);
    for (int i = 0; i < flags->count; i++)
        if (starts_with(flags->items[i], "-I"))
            PUSH(reading->arena, folders,
                 flags->items[i][2] || i + 1 == flags->count ? flags->items[i] + 2 : flags->items[i + 1]);
    const char *text = NULL;
    for (int i = 0; !text && i < folders.count; i++)
        text = read_fortran_text(reading->arena, reading->file,
                                 *path = joined_path(reading->arena, folders.items[i], name))
                   .bytes;
    return text;
}

const char *write_fortran_copy(Arena *arena, FortranFile file, const char *text)
{
    static int count;
    const char *folder = scratch_path(arena, arena_format(arena, "fortran%d", count++));
    char *path = arena_format(arena, "%s/%s", folder, basename(arena_format(arena, "%s", file.path)));
    if (is_fortran_dvmh_file(path))
        strrchr(path, '.')[strlen(".f")] = '\0';
    if (mkdir(folder, S_IRWXU) != 0 || !write_file(path, contents_of(text)))
        fail(STATUS_FAULT, "cannot write '%s': %s", path, strerror(errno));
    return path;
}

/* Returns what Flang's front end prints when it takes that action on the copy, or NULL after showing its errors. */
static const char *ask_flang(Arena *arena, FortranFile file, const char *action, const char *copy, bool shows_errors)
{
    Strings words = without_overlay(arena, file.flags);
    add_words(arena, &words, "-fsyntax-only", copy, NULL);
    Strings job = ask_clang(arena, flang_path(arena), words).front_end;
    Command command = {
        {0}, file.directory, "/dev/null", arena_format(arena, "%s.out", copy), arena_format(arena, "%s.errors", copy)};
    EACH (word, job)
        PUSH(arena, command.words, strcmp(word, "-fsyntax-only") == 0 ? action : word);
    /* Without a job, Flang objects to the flags. */
    if (!job.count) {
        PUSH(arena, command.words, flang_path(arena));
        add_all(arena, &command.words, words);
    }
    if (run_command(arena, command) == 0 && job.count)
        return read_file(arena, command.output).bytes;
    Contents errors = read_file(arena, command.errors);
    if (shows_errors && errors.bytes)
        fwrite(errors.bytes, 1, errors.size, stderr);
    return NULL;
}

static bool is_conditional(const FortranSource *source, int line)
{
    const char *command = preprocessor_command(&source->lines.items[line], source->form);
    return command && after_any_prefix(command, "if el endif IF EL ENDIF");
}

/* The preprocessor's lines alone, with a numbered statement after each that starts or ends a branch. */
static const char *probe_of(Arena *arena, const FortranSource *source)
{
    Strings lines = {0};
    for (int i = 0; i < source->lines.count; i++) {
        if (!preprocessor_command(&source->lines.items[i], source->form))
            continue;
        int first = i;
        PUSH(arena, lines, source->lines.items[i].text);
        while (i + 1 < source->lines.count && *LAST(lines) && LAST(lines)[strlen(LAST(lines)) - 1] == '\\')
            PUSH(arena, lines, source->lines.items[++i].text);
        if (is_conditional(source, first))
            PUSH(arena, lines, arena_format(arena, "      " PROBE "%d_", first));
    }
    PUSH(arena, lines, "");
    return strings_join(arena, &lines, "\n");
}

static void leave_out_branches(Arena *arena, FortranFile file, FortranSource *source)
{
    const char *kept = NULL;
    bool is_left_out = false;
    for (int i = 0; i < source->lines.count; i++) {
        if (is_conditional(source, i)) {
            kept = kept ? kept
                        : ask_flang(arena, file, "-E", write_fortran_copy(arena, file, probe_of(arena, source)), false);
            if (!kept)
                return;
            is_left_out = !strstr(kept, arena_format(arena, PROBE "%d_", i));
        }
        source->lines.items[i].is_left_out = is_left_out;
    }
}

FortranSource *read_fortran_file(Arena *arena, FortranFile file)
{
    Reading reading = {arena, file};
    const char *text = read_fortran_text(arena, file, file.path).bytes;
    FortranSource *source =
        text ? read_fortran_lines(arena, file.path, text, fortran_form(file.path, file.flags), read_included, &reading)
             : NULL;
    if (source) {
        leave_out_branches(arena, file, source);
        read_fortran_statements(arena, source);
    }
    return source;
}

FortranScope *symbols_of_copy(Arena *arena, FortranFile file, const char *copy)
{
    const char *table = ask_flang(arena, file, "-fdebug-dump-symbols", copy, true);
    return table ? read_fortran_symbols(arena, table) : NULL;
}
