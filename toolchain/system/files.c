#include "toolchain/system/files.h"

#include "toolchain/system/process.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OPEN_FOLDERS = 16 };

static char *scratch;

Contents read_file(Arena *arena, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return (Contents){0};
    char *bytes = NULL, piece[BUFSIZ];
    size_t size = 0;
    FILE *memory = open_memstream(&bytes, &size);
    for (size_t count = sizeof piece; memory && count == sizeof piece;) {
        count = fread(piece, 1, sizeof piece, file);
        fwrite(piece, 1, count, memory);
    }
    bool is_whole = memory && !ferror(file);
    int error = errno;
    fclose(file);
    if (memory)
        fclose(memory);
    arena_defer(arena, free, bytes);
    errno = error;
    return is_whole ? (Contents){bytes, size} : (Contents){0};
}

bool write_file(const char *path, Contents contents)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool is_whole = fwrite(contents.bytes, 1, contents.size, file) == contents.size;
    return (fclose(file) == 0) & is_whole;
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

static void remove_scratch(void)
{
    remove_tree(scratch);
}

const char *scratch_path(Arena *arena, const char *name)
{
    if (!scratch) {
        const char *parent = getenv("TMPDIR");
        char *pattern = arena_format(arena, "%s/heddle-XXXXXX", parent && *parent ? parent : "/tmp");
        if (!mkdtemp(pattern) || !(scratch = realpath(pattern, NULL)))
            fail(STATUS_FAULT, "cannot make the temporary folder '%s': %s", pattern, strerror(errno));
        atexit(remove_scratch);
    }
    return arena_format(arena, "%s/%s", scratch, name);
}
