#include "toolchain/system/files.h"

#include "toolchain/system/process.h"

#include <ctype.h>
#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16 };

Contents read_file(Arena *arena, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return (Contents){0};
    Buffer *buffer = open_buffer(arena);
    char piece[BUFSIZ];
    for (size_t count = sizeof piece; count == sizeof piece;) {
        count = fread(piece, 1, sizeof piece, file);
        fwrite(piece, 1, count, buffer->out);
    }
    bool is_whole = !ferror(file);
    int error = errno;
    fclose(file);
    Contents contents = close_buffer(arena, buffer);
    errno = error;
    return is_whole ? contents : (Contents){0};
}

Contents read_text_file(Arena *arena, const char *path)
{
    Contents text = read_file(arena, path);
    size_t skipped = text.bytes && starts_with(text.bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    return skipped ? (Contents){text.bytes + skipped, text.size - skipped} : text;
}

Contents contents_of(const char *text)
{
    return (Contents){text, strlen(text)};
}

Buffer *open_buffer(Arena *arena)
{
    Buffer *buffer = NEW(arena, Buffer);
    if (!(buffer->out = open_memstream(&buffer->bytes, &buffer->size)))
        fail(STATUS_FAULT, "out of memory");
    return buffer;
}

Contents close_buffer(Arena *arena, Buffer *buffer)
{
    if (ferror(buffer->out) || fclose(buffer->out) != 0)
        fail(STATUS_FAULT, "out of memory");
    arena_defer(arena, free, buffer->bytes);
    return (Contents){buffer->bytes, buffer->size};
}

bool is_same_contents(Contents first, Contents second)
{
    return first.bytes && second.bytes && first.size == second.size &&
           memcmp(first.bytes, second.bytes, first.size) == 0;
}

bool write_file(const char *path, Contents contents)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool is_whole = fwrite(contents.bytes, 1, contents.size, file) == contents.size;
    return (fclose(file) == 0) & is_whole;
}

const char *save_file(const char *path, Contents contents)
{
    if (!write_file(path, contents))
        fail(STATUS_FAULT, "cannot write '%s': %s", path, strerror(errno));
    return path;
}

bool can_write(Arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT && access(dirname(arena_format(arena, "%s", path)), W_OK) == 0;
    errno = EISDIR;
    return !S_ISDIR(status.st_mode) && access(path, W_OK) == 0;
}

const char *make_folders_above(Arena *arena, const char *path, mode_t mode)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        const char *folder = arena_format(arena, "%.*s", (int)(slash - path), path);
        if (mkdir(folder, mode) != 0 && errno != EEXIST)
            return folder;
    }
    return NULL;
}

bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return strcmp(first, second) == 0 || (stat(first, &a) == 0 && stat(second, &b) == 0 && S_ISREG(a.st_mode) &&
                                          a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}

const char *absolute_path(Arena *arena, const char *directory, const char *path)
{
    const char *joined = path[0] == '/' ? path : arena_format(arena, "%s/%s", directory, path);
    const char *name = strrchr(joined, '/') + 1;
    bool is_folder = !*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
    char *folder = realpath(is_folder ? joined : dirname(arena_format(arena, "%s", joined)), NULL);
    if (folder)
        joined = is_folder ? arena_format(arena, "%s", folder) : arena_format(arena, "%s/%s", folder, name);
    free(folder);
    return joined;
}

const char *shown_path(Arena *arena, const char *path)
{
    char *here = getcwd(NULL, 0);
    const char *prefix = here ? arena_format(arena, "%s/", here) : "";
    free(here);
    return starts_with(path, prefix) ? path + strlen(prefix) : path;
}

const char *percent_encoded(Arena *arena, const char *path)
{
    char *uri = NEW_ARRAY(arena, char, (3 * strlen(path)) + 1), *end = uri;
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++)
        end += snprintf(end, 4, isalnum(*byte) || strchr("/-._~", *byte) ? "%c" : "%%%02X", *byte);
    return uri;
}

const char *real_path(Arena *arena, const char *file)
{
    char *real = realpath(file, NULL);
    const char *path = arena_format(arena, "%s", real ? real : file);
    free(real);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
