#include "driver/commands.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/process.h"

#include <stdio.h>
#include <string.h>

static void print_sources(Arena *arena, Sources sources)
{
    EACH (source, sources) {
        if (!source->is_wanted)
            continue;
        Strings words = {0};
        add_words(arena, &words, shown_path(arena, source->file), "--", NULL);
        add_all(arena, &words, source->flags);
        puts(shell_text(arena, words));
    }
}

static int show_config(Arena *arena, const Call *call)
{
    if (call->files.count || option_value(call, "-p"))
        print_sources(arena, sources_of(arena, call));
    bool shows_all = !call->options.count && !call->files.count;
    Strings libraries = runtime_libraries(arena, false);
    const char *plugin = installed_path(arena, "lib/heddle.so");
    const char *const facts[][2] = {
        {"--prefix", installed_path(arena, "")},
        {"--plugin", plugin},
        {"--cflags",
         arena_format(arena, "-fpass-plugin=%s -fplugin=%s", plugin, installed_path(arena, "lib/heddle-pragmas.so"))},
        {"--libs", strings_join(arena, &libraries, " ")},
        {"--targets",
         has_cluster_target(arena) ? "threads cuda cuda-sim mpi mpi+cuda mpi+cuda-sim" : "threads cuda cuda-sim"},
    };
    if (shows_all)
        printf("%-8s %s\n%-8s %s\n", "version", HEDDLE_VERSION, "clang", llvm_tool(arena, "clang"));
    for (int i = 0; i < COUNT(facts); i++) {
        if (shows_all)
            printf("%-8s %s\n", facts[i][0] + 2, facts[i][1]);
        else if (option_value(call, facts[i][0]))
            puts(facts[i][1]);
    }
    return STATUS_DONE;
}

const Subcommand config_command = {
    "config",
    "[--libs | --cflags | --plugin | --targets | --prefix | PROGRAM]",
    "Prints the paths and flags for using the plugin alone, or the flags that each file is read with.",
    show_config,
    false,
    {"-p=", "--libs", "--cflags", "--plugin", "--targets", "--prefix"}};
