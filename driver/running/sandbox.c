#include "driver/running/sandbox.h"

#include "toolchain/system/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_BYTES = 256 << 20, MOST_ENTRIES = 5000, INPUT_WAIT_MILLISECONDS = 500 };

typedef LIST(FileState) FileStates;

/* The entries of a folder below `root`, by their names relative to `root`. */
static Strings entries_of(Arena *arena, const char *root, const char *folder)
{
    Strings names = {0};
    DIR *stream = opendir(arena_format(arena, "%s/%s", root, folder));
    for (const struct dirent *entry; stream && (entry = readdir(stream));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            PUSH(arena, names, arena_format(arena, "%s%s%s", folder, *folder ? "/" : "", entry->d_name));
    if (stream)
        closedir(stream);
    return names;
}

static const char *full_path(Arena *arena, const char *root, const char *name)
{
    return name[0] == '/' ? name : arena_format(arena, "%s/%s", root, name);
}

static int compare_states(const void *a, const void *b)
{
    return strcmp(((const FileState *)a)->name, ((const FileState *)b)->name);
}

static FileStates file_states(Arena *arena, const Sandbox *sandbox)
{
    FileStates states = {0};
    Strings names = entries_of(arena, sandbox->path, "");
    add_all(arena, &names, sandbox->outside);
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = full_path(arena, sandbox->path, name);
        struct stat status;
        if (name[0] != '/' && lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            add_all(arena, &names, entries_of(arena, sandbox->path, name));
        else if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
            PUSH(arena, states, (FileState){name, status});
    }
    if (states.count)
        qsort(states.items, (size_t)states.count, sizeof(FileState), compare_states);
    return states;
}

/* Copies a plain file if there is room. The copy keeps the original's time, so that any write shows, however coarse the
 * clock. */
static bool copy_file(const char *from, const char *to, off_t *room)
{
    SCOPED_ARENA *arena = arena_new();
    struct stat status;
    if (lstat(from, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > *room)
        return false;
    Contents contents = read_file(arena, from);
    struct timespec times[] = {status.st_atim, {status.st_mtim.tv_sec - 1, 0}};
    *room -= (off_t)contents.size;
    return contents.bytes && write_file(to, contents) && chmod(to, status.st_mode) == 0 &&
           utimensat(AT_FDCWD, to, times, 0) == 0;
}

/* Has `..` lead from the mirror of `here` below `root` to what it leads to from `here`. The parent's own files are
 * copied. The folders on the way down exist already, and so get no link. */
static void mirror_surroundings(Arena *arena, const char *root, const char *here, off_t room)
{
    for (const char *slash = here; slash && slash[1]; slash = strchr(slash + 1, '/')) {
        const char *folder = arena_format(arena, "%.*s", (int)(slash - here), here);
        Strings names = entries_of(arena, folder, "");
        for (int i = 0; i < names.count && i < MOST_ENTRIES; i++) {
            const char *from = full_path(arena, folder, names.items[i]), *to = arena_format(arena, "%s%s", root, from);
            bool is_copied = slash == strrchr(here, '/') && copy_file(from, to, &room);
            if (!is_copied && symlink(from, to) != 0 && errno != EEXIST)
                fail(STATUS_FAULT, "cannot mirror '%s': %s", from, strerror(errno));
        }
    }
}

Sandbox make_sandbox(Arena *arena, const char *root, Strings arguments)
{
    char *here = getcwd(NULL, 0);
    arena_defer(arena, free, here);
    remove_tree(root);
    if (!here || make_folders_above(arena, arena_format(arena, "%s%s/", root, here), S_IRWXU))
        fail(STATUS_FAULT, "cannot mirror the current folder in '%s': %s", root, strerror(errno));
    const char *path = arena_format(arena, "%s%s", root, here);
    Strings names = entries_of(arena, here, "");
    off_t room = MOST_BYTES;
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i], *from = full_path(arena, here, name), *to = full_path(arena, path, name);
        struct stat status;
        bool has_room = i < MOST_ENTRIES && lstat(from, &status) == 0;
        bool is_scratch = strncmp(path, from, strlen(from)) == 0 && path[strlen(from)] == '/';
        if (has_room && S_ISDIR(status.st_mode) && strcmp(name, ".git") != 0 && !is_scratch && mkdir(to, S_IRWXU) == 0)
            add_all(arena, &names, entries_of(arena, here, name));
        else if (!(has_room && copy_file(from, to, &room)) && symlink(from, to) != 0)
            fail(STATUS_FAULT, "cannot mirror '%s': %s", name, strerror(errno));
    }
    mirror_surroundings(arena, root, here, room);
    Sandbox sandbox = {.path = path};
    EACH (argument, arguments) {
        const char *value = argument[0] != '/' && strchr(argument, '=') ? strchr(argument, '=') + 1 : argument;
        if (matches_any(value, "/* ../*"))
            strings_add_once(arena, &sandbox.outside, value);
    }
    FileStates states = file_states(arena, &sandbox);
    EACH (state, states)
        PUSH(arena, sandbox.before, state);
    return sandbox;
}

static bool is_unchanged(const struct stat *a, const struct stat *b)
{
    return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

WrittenFiles written_files(Arena *arena, const Sandbox *sandbox)
{
    WrittenFiles files = {0};
    FileStates after = file_states(arena, sandbox);
    for (int old = 0, new = 0; old < sandbox->before.count || new < after.count;) {
        int order = old == sandbox->before.count ? 1
                    : new == after.count         ? -1
                                                 : compare_states(&sandbox->before.items[old], &after.items[new]);
        if (order < 0)
            PUSH(arena, files, (WrittenFile){sandbox->before.items[old].name, {0}});
        else if (order > 0 || !is_unchanged(&sandbox->before.items[old].status, &after.items[new].status))
            PUSH(arena, files,
                 (WrittenFile){after.items[new].name,
                               read_file(arena, full_path(arena, sandbox->path, after.items[new].name))});
        old += order <= 0;
        new += order >= 0;
    }
    return files;
}

const char *saved_input(Arena *arena, const char *path)
{
    struct pollfd waiting = {STDIN_FILENO, POLLIN, 0};
    if (!path && (isatty(STDIN_FILENO) || poll(&waiting, 1, INPUT_WAIT_MILLISECONDS) < 1))
        return "/dev/null";
    Contents contents = read_file(arena, path ? path : "/dev/stdin");
    if (!path && !contents.bytes)
        return "/dev/null";
    const char *saved = scratch_path(arena, "input");
    if (!contents.bytes || !write_file(saved, contents))
        fail(STATUS_FAULT, "cannot read the input '%s': %s", path ? path : "/dev/stdin", strerror(errno));
    return saved;
}
