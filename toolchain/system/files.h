/* Whole files, their names, and a folder for intermediate ones. */
#ifndef HEDDLE_TOOLCHAIN_SYSTEM_FILES_H
#define HEDDLE_TOOLCHAIN_SYSTEM_FILES_H

#include "support/arena.h"

#include <stdio.h>
#include <sys/types.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A zero byte follows the contents. `bytes` is NULL, and errno is set, if the file cannot be read. */
typedef struct {
    const char *bytes;
    size_t size;
} Contents;

Contents read_file(Arena *arena, const char *path);

/* The same, without a byte order mark. */
Contents read_text_file(Arena *arena, const char *path);

Contents contents_of(const char *text);

/* Gathers in memory what is written to `out`. */
typedef struct {
    FILE *out;
    char *bytes;
    size_t size;
} Buffer;

Buffer *open_buffer(Arena *arena);
Contents close_buffer(Arena *arena, Buffer *buffer);

/* False if one of them could not be read. */
bool is_same_contents(Contents first, Contents second);

/* Returns whether it could, with errno set if not. */
bool write_file(const char *path, Contents contents);

/* Ends the process if it cannot. Returns `path`. */
const char *save_file(const char *path, Contents contents);

/* Whether write_file is likely to succeed, with errno set if not. */
bool can_write(Arena *arena, const char *path);

/* Returns the one that cannot be made, with errno set; or NULL. */
const char *make_folders_above(Arena *arena, const char *path, mode_t mode);

bool is_same_file(const char *first, const char *second);

/* `path` as seen from `directory`, with the links and dots in its folders resolved. */
const char *absolute_path(Arena *arena, const char *directory, const char *path);

/* `path` without the current folder at its start. */
const char *shown_path(Arena *arena, const char *path);

/* `path` as a URI has it. */
const char *percent_encoded(Arena *arena, const char *path);

/* The absolute name without links, or `file` if there is no such file. */
const char *real_path(Arena *arena, const char *file);

/* A new private folder in TMPDIR (scratch.c). */
const char *make_temporary_folder(Arena *arena, const char *prefix);

/* A path in such a folder, which is removed when the process exits or is told to end (scratch.c). */
const char *scratch_path(Arena *arena, const char *name);

/* Removes a file or a folder with all in it, and follows no link. */
void remove_tree(const char *path);

#endif
