/* Whole files, and a folder for the driver's intermediate ones. */
#ifndef HEDDLE_TOOLCHAIN_SYSTEM_FILES_H
#define HEDDLE_TOOLCHAIN_SYSTEM_FILES_H

#include "support/arena.h"

/* A zero byte follows the contents. `bytes` is NULL, and errno is set, if the file cannot be read. */
typedef struct {
    const char *bytes;
    size_t size;
} Contents;

Contents read_file(Arena *arena, const char *path);

/* Returns whether it could, with errno set if not. */
bool write_file(const char *path, Contents contents);

/* The absolute name without links, or `file` if there is no such file. */
const char *real_path(Arena *arena, const char *file);

/* A path in a private folder that is removed when the process exits. */
const char *scratch_path(Arena *arena, const char *name);

/* Removes a file or a folder with all in it, and follows no link. */
void remove_tree(const char *path);

#endif
