/* Bitcode that outlasts one analysis, so that an editor's next one compiles only what has changed. */
#ifndef HEDDLE_TOOLCHAIN_PROJECT_BITCODE_CACHE_H
#define HEDDLE_TOOLCHAIN_PROJECT_BITCODE_CACHE_H

#include "toolchain/project/sources.h"

/* The advisor sets this variable for its children, to a folder on the file system of their temporary ones. */
#define ANALYSIS_CACHE_VARIABLE "HEDDLE_CACHE_FOR_ANALYSIS"

/* As compile_sources with Clang. A source is taken from `folder` if neither its flags nor any file that it read have
 * changed, on disk or in an `-ivfsoverlay`. Processes may share the folder, and be killed at any time. */
Sources compile_through_cache(Arena *arena, const char *folder, Sources sources, Strings mode);

/* Drops the sources that have read a file named like one of `paths`, which are new and may be found in its place. */
void forget_namesakes(const char *folder, Strings paths);

#endif
