/* A stand-in for the current folder, so that two runs start alike and the user's files stay as they are. */
#ifndef HEDDLE_DRIVER_RUNNING_SANDBOX_H
#define HEDDLE_DRIVER_RUNNING_SANDBOX_H

#include "toolchain/system/files.h"

#include <sys/stat.h>

typedef struct {
    const char *name;
    struct stat status;
} FileState;

typedef struct {
    const char *path;
    LIST(FileState) before; /* sorted by name */
    Strings outside;        /* files elsewhere that are watched too */
} Sandbox;

typedef struct {
    const char *name;
    Contents contents; /* without bytes if the file was removed */
} WrittenFile;

typedef LIST(WrittenFile) WrittenFiles;

/* Mirrors the current folder below `root`, nearest files first. Up to 256 MiB and 5,000 entries are copied, and the
 * rest is linked, as is what lies above, but for the parent's own files. Paths among `arguments` that lead outside are
 * watched as well. */
Sandbox make_sandbox(Arena *arena, const char *root, Strings arguments);

/* The files that were made, changed or removed since, sorted by name. */
WrittenFiles written_files(Arena *arena, const Sandbox *sandbox);

/* A file from which several runs can read the same input: that of `path`, or for NULL the standard input. A terminal,
 * or a pipe that stays silent, counts as none. */
const char *saved_input(Arena *arena, const char *path);

#endif
