#include "driver/installation.h"

#include "driver/process.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

const char *installed_path(Arena *arena, const char *relative)
{
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        fail(STATUS_FAULT, "cannot find where Heddle is installed: %s", strerror(errno));
    arena_defer(arena, free, program);
    return arena_format(arena, "%s/%s", dirname(dirname(program)), relative);
}

const char *llvm_tool(Arena *arena, const char *name)
{
    return arena_format(arena, "%s/%s", HEDDLE_LLVM_BIN, name);
}

const char *native_triple(void)
{
    return HEDDLE_TRIPLE;
}

Strings runtime_libraries(Arena *arena, bool uses_gnu_openmp)
{
    Strings libraries = {0};
    add_words(arena, &libraries, installed_path(arena, "lib/libheddle_rt.a"),
              uses_gnu_openmp ? "-lgomp" : HEDDLE_OPENMP, "-lm", NULL);
    return libraries;
}
