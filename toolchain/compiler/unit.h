/* Writing and reading the unit that an object carries; see support/unit.h. */
#ifndef HEDDLE_TOOLCHAIN_COMPILER_UNIT_H
#define HEDDLE_TOOLCHAIN_COMPILER_UNIT_H

#include "toolchain/system/files.h"

typedef struct {
    Strings options;  /* for `clang -cc1` or `flang`, without input and output */
    Strings settings; /* for the plugin */
    Contents bitcode;
} Unit;

/* All that precedes the bitcode. */
Contents unit_prefix(Arena *arena, const Unit *unit);

/* Seals the unit that begins with `prefix`, so that a later change to the object shows. Does nothing to a file without
 * that unit. */
void seal_object(Arena *arena, const char *path, Contents prefix);

/* Reads the unit in `section`, which is part of `object`. Returns why it cannot be used, or NULL. */
const char *read_unit(Arena *arena, Contents object, Contents section, bool needs_seal, Unit *unit);

#endif
