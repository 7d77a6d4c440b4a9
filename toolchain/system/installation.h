/* Where Heddle's own files and LLVM's tools are. */
#ifndef HEDDLE_TOOLCHAIN_SYSTEM_INSTALLATION_H
#define HEDDLE_TOOLCHAIN_SYSTEM_INSTALLATION_H

#include "support/arena.h"

/* A path below the tree that the running program belongs to, such as `lib/heddle.so`. */
const char *installed_path(Arena *arena, const char *relative);
const char *llvm_tool(Arena *arena, const char *name);

/* The target triple that the runtime was built for. */
const char *native_triple(void);

/* What a link needs for the runtime. With `uses_gnu_openmp` that is GCC's OpenMP library, the only static one. */
Strings runtime_libraries(Arena *arena, bool uses_gnu_openmp);

/* Whether Heddle was built with MPI, and its library is still there. */
bool has_cluster_target(Arena *arena);
/* They come before the runtime's, and are none without that target. */
Strings cluster_libraries(Arena *arena);

#endif
