#include "toolchain/system/installation.h"

#include "toolchain/system/process.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

const char *installed_path(Arena *arena, const char *relative)
{
    /* The link still names the folder after an upgrade has replaced the running program. */
    char program[PATH_MAX + 1] = "";
    if (readlink("/proc/self/exe", program, PATH_MAX) < 0)
        fail(STATUS_FAULT, "cannot find where Heddle is installed: %s", strerror(errno));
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

bool has_cluster_target(Arena *arena)
{
    return access(HEDDLE_MPI, R_OK) == 0 && access(installed_path(arena, "lib/libheddle_mpi.a"), R_OK) == 0;
}

Strings cluster_libraries(Arena *arena)
{
    Strings libraries = {0};
    if (has_cluster_target(arena))
        add_words(arena, &libraries, installed_path(arena, "lib/libheddle_mpi.a"), HEDDLE_MPI, NULL);
    return libraries;
}

Strings runtime_libraries(Arena *arena, bool uses_gnu_openmp)
{
    Strings libraries = {0};
    add_words(arena, &libraries, installed_path(arena, "lib/libheddle_rt.a"),
              uses_gnu_openmp ? "-lgomp" : HEDDLE_OPENMP, "-lm", NULL);
    return libraries;
}
