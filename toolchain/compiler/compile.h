/* Runs Clang or Flang with the plugin and the runtime. */
#ifndef HEDDLE_TOOLCHAIN_COMPILER_COMPILE_H
#define HEDDLE_TOOLCHAIN_COMPILER_COMPILE_H

#include "support/arena.h"

/* Does what `clang`, `clang++` or `flang`, as `compiler` says, would do with `words`, but in parallel. Returns the
 * status. */
int compile(Arena *arena, const char *compiler, Strings words);

#endif
