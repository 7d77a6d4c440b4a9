#include "driver/commands.h"
#include "driver/installation.h"

#include <stdio.h>

int show_config(Arena *arena, const Call *call)
{
    Strings libraries = runtime_libraries(arena, false);
    const char *plugin = installed_path(arena, "lib/heddle.so");
    const char *const facts[][2] = {
        {"--prefix", installed_path(arena, "")},
        {"--plugin", plugin},
        {"--cflags", arena_format(arena, "-fpass-plugin=%s", plugin)},
        {"--libs", strings_join(arena, &libraries, " ")},
        {"--targets", "threads"},
    };
    if (!call->options.count)
        printf("%-8s %s\n%-8s %s\n", "version", HEDDLE_VERSION, "clang", llvm_tool(arena, "clang"));
    for (int i = 0; i < COUNT(facts); i++) {
        if (!call->options.count)
            printf("%-8s %s\n", facts[i][0] + 2, facts[i][1]);
        else if (option_value(call, facts[i][0]))
            puts(facts[i][1]);
    }
    return 0;
}
