#include "driver/editing/outputs.h"

#include "support/json.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void require_one_output(const Call *call)
{
    const char *folder = option_value(call, "-o");
    if (!!folder + !!option_value(call, "--diff") + !!option_value(call, "--in-place") +
            !!option_value(call, "--json") !=
        1)
        fail(STATUS_WRONG_CALL, "give exactly one of '-o DIR', '--diff', '--in-place' and '--json'");
    if (folder && !*folder)
        fail(STATUS_WRONG_CALL, "'-o' needs a folder");
}

void describe_edits(json_object *owner, const EditedFile *file)
{
    EACH (edit, file->edits) {
        if (mbstowcs(NULL, edit.text, 0) == (size_t)-1)
            fail(STATUS_FAULT, "JSON cannot hold text from '%s' that is not UTF-8; ask for '--diff'", file->path);
        json_object *entry = json_object_new_object();
        add_text(entry, "file", file->path);
        add_number(entry, "begin", (int64_t)edit.begin);
        add_number(entry, "end", (int64_t)edit.end);
        add_text(entry, "text", edit.text);
        append_at(owner, "edits", entry);
    }
}

static void print_json(Arena *arena, EditedFiles files, json_object *more)
{
    json_object *document = json_map(arena);
    add_number(document, "schema", 1);
    add_array(document, "edits");
    EACH (file, files)
        describe_edits(document, file);
    struct json_object_iter member;
    if (more)
        json_object_object_foreachC(more, member)
            json_object_object_add(document, member.key, json_object_get(member.val));
    fputs(json_text(arena, document), stdout);
}

static void print_diff(Arena *arena, const EditedFile *file)
{
    const char *before = scratch_path(arena, "before"), *after = scratch_path(arena, "after");
    save_file(before, file->original);
    save_file(after, edited_contents(arena, file));
    const char *name = shown_path(arena, file->path);
    /* `patch` reads a name with blanks only up to a tab. */
    name = arena_format(arena, "%s%s", name + (name[0] == '/'), strchr(name, ' ') ? "\t" : "");
    Command command = {0};
    add_words(arena, &command.words, "diff", "--unified", "--text", arena_format(arena, "--label=a/%s", name),
              arena_format(arena, "--label=b/%s", name), before, after, NULL);
    fflush(stdout);
    if (run_command(arena, command) > 1)
        fail(STATUS_FAULT, "'diff' cannot show the changes to '%s'", file->path);
}

/* The folder above all sources and edited files, with a final slash. */
static const char *common_folder(Arena *arena, EditedFiles files)
{
    const char *folder = NULL;
    EACH (file, files) {
        if (!file->is_source && !file->edits.count)
            continue;
        int length = 0;
        for (int i = 0; file->path[i] && (!folder || folder[i] == file->path[i]); i++)
            length = file->path[i] == '/' ? i + 1 : length;
        folder = arena_format(arena, "%.*s", length, file->path);
    }
    return folder ? folder : "/";
}

static void write_copies(Arena *arena, EditedFiles files, const char *folder)
{
    const char *root = common_folder(arena, files);
    EditedFiles copied = {0};
    Strings copies = {0};
    EACH (file, files) {
        if (!starts_with(file->path, root))
            continue;
        PUSH(arena, copied, file);
        PUSH(arena, copies, arena_format(arena, "%s/%s", folder, file->path + strlen(root)));
        EACH (other, files)
            if (is_same_file(LAST(copies), other->path))
                fail(STATUS_WRONG_CALL, "'-o %s' would overwrite the source '%s'; '--in-place' is for that", folder,
                     shown_path(arena, other->path));
    }
    for (int i = 0; i < copies.count; i++) {
        const char *unmade = make_folders_above(arena, copies.items[i], ACCESSPERMS);
        if (unmade)
            fail(STATUS_FAULT, "cannot make the folder '%s': %s", unmade, strerror(errno));
        save_file(copies.items[i], edited_contents(arena, copied.items[i]));
    }
}

/* Writes the edited text to a new file with the original's mode, whose name replaces the X's in `draft`. */
static bool write_draft(Arena *arena, const EditedFile *file, char *draft)
{
    struct stat status;
    int descriptor = stat(file->path, &status) == 0 ? mkstemp(draft) : -1;
    if (descriptor < 0)
        return false;
    /* Only the owner's own groups can be kept without privileges. */
    bool is_written = write_file(draft, edited_contents(arena, file)) &&
                      (fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
                       fchown(descriptor, (uid_t)-1, status.st_gid) == 0 || errno == EPERM || errno == EINVAL) &&
                      fchmod(descriptor, status.st_mode & ALLPERMS) == 0 && fsync(descriptor) == 0;
    return (close(descriptor) == 0) & is_written;
}

static _Noreturn void abandon(Strings drafts, const char *path, const char *why)
{
    EACH (draft, drafts)
        unlink(draft);
    fail(STATUS_FAULT, "cannot replace '%s': %s", path, why);
}

/* No file is replaced before all new texts are on disk. */
static void replace_files(Arena *arena, EditedFiles files)
{
    Strings drafts = {0};
    EACH (file, files) {
        if (!is_same_contents(read_file(arena, file->path), file->original))
            abandon(drafts, file->path, "it no longer has the text that was analysed");
        char *draft = arena_format(arena, "%.*s.heddle-XXXXXX", (int)(basename(file->path) - file->path), file->path);
        PUSH(arena, drafts, draft);
        if (!write_draft(arena, file, draft))
            abandon(drafts, file->path, strerror(errno));
    }
    for (int i = 0; i < drafts.count; i++)
        if (rename(drafts.items[i], files.items[i]->path) != 0)
            abandon(drafts, files.items[i]->path, strerror(errno));
}

void deliver_edits(Arena *arena, const Call *call, EditedFiles files, json_object *more)
{
    EditedFiles changed = {0};
    EACH (file, files)
        if (file->edits.count)
            PUSH(arena, changed, file);
    if (option_value(call, "-o"))
        write_copies(arena, files, option_value(call, "-o"));
    else if (option_value(call, "--in-place"))
        replace_files(arena, changed);
    else if (option_value(call, "--json"))
        print_json(arena, changed, more);
    else
        EACH (file, changed)
            print_diff(arena, file);
}

/* Cuts `:NUMBER` off the end of `text` and returns the number, or returns 0. */
static int take_last_number(char *text)
{
    char *colon = strrchr(text, ':'), *end = NULL;
    long number = colon ? strtol(colon + 1, &end, 10) : 0;
    if (number <= 0 || number > INT_MAX || *end)
        return 0;
    *colon = '\0';
    return (int)number;
}

AskedPlace asked_place(Arena *arena, const Call *call)
{
    const char *given = option_value(call, "--at");
    if (!given)
        return (AskedPlace){0};
    char *name = arena_format(arena, "%s", given);
    int last = take_last_number(name), first = last ? take_last_number(name) : 0;
    if (!last)
        fail(STATUS_WRONG_CALL, "'--at' takes FILE:LINE or FILE:LINE:COLUMN, not '%s'", given);
    char *path = realpath(name, NULL);
    if (!path)
        fail(STATUS_FAULT, "cannot read '%s': %s", name, strerror(errno));
    arena_defer(arena, free, path);
    return first ? (AskedPlace){path, first, last} : (AskedPlace){path, last, 0};
}
