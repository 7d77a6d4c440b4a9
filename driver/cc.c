/* heddle-cc, heddle-c++ and heddle-fc. */
#include "toolchain/compiler/compile.h"

int main(int argc, char **argv)
{
    SCOPED_ARENA *arena = arena_new();
    return compile(arena, HEDDLE_CLANG, (Strings){(const char **)argv + 1, argc - 1, argc - 1});
}
