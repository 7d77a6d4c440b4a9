#include "passes/settings.h"

#include "transform/vector_math.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

/* Returns whether `word` is one of the choices, and if so stores which. */
static bool read_choice(const char *word, const char *const *choices, int count, int *chosen)
{
    for (*chosen = 0; *chosen < count; ++*chosen)
        if (strcmp(word, choices[*chosen]) == 0)
            return true;
    return false;
}

/* The targets are each kind of device alone, and then each in a cluster. */
static void set_target(Options *options, int target)
{
    options->is_cluster = target > DEVICE_SIMULATED;
    options->device = (DeviceKind)(target % (DEVICE_SIMULATED + 1));
}

/* Reads `choose|follow,sequential|parallel,FILE`. */
static bool read_blocks(Options *options, const char *value)
{
    const char *way = strchr(value, ','), *list = way ? strchr(way + 1, ',') : NULL;
    if (!list)
        return false;
    options->chooses_blocks = strncmp(value, "choose,", strlen("choose,")) == 0;
    options->is_reference = strncmp(way, ",sequential,", strlen(",sequential,")) == 0;
    options->block_list = list + 1;
    return true;
}

static bool read_setting(Settings *settings, const char *word)
{
    static const char *const targets[] = {[DEVICE_NONE] = "target=threads",
                                          [DEVICE_CUDA] = "target=cuda",
                                          [DEVICE_SIMULATED] = "target=cuda-sim",
                                          "target=mpi",
                                          "target=mpi+cuda",
                                          "target=mpi+cuda-sim"};
    static const char *const hoistings[] = {[HOIST_TO_CALLERS] = "hoist=calls",
                                            [HOIST_OUT_OF_LOOPS] = "hoist=loops",
                                            [HOIST_OVER_NEIGHBOURS] = "hoist=neighbours",
                                            [HOIST_NOWHERE] = "hoist=off"};
    int chosen;
    if (read_choice(word, targets, COUNT(targets), &chosen))
        set_target(&settings->options, chosen);
    else if (read_choice(word, hoistings, COUNT(hoistings), &chosen))
        settings->options.hoisting = (Hoisting)chosen;
    else if (strcmp(word, "fp=strict") == 0 || strcmp(word, "fp=reorder") == 0)
        settings->options.strict_floating_point = strcmp(word, "fp=strict") == 0;
    else if (strcmp(word, "math=vector") == 0 || strcmp(word, "math=exact") == 0)
        settings->has_vector_math = strcmp(word, "math=vector") == 0;
    else if (strcmp(word, "restructure=on") == 0 || strcmp(word, "restructure=off") == 0)
        settings->options.keeps_loop_order = strcmp(word, "restructure=off") == 0;
    else if (strcmp(word, "debug-info=none") == 0 || strcmp(word, "debug-info=lines") == 0)
        settings->keep = strcmp(word, "debug-info=none") == 0 ? DEBUG_INFO_NONE : DEBUG_INFO_LINES;
    else if (strncmp(word, "report=", strlen("report=")) == 0)
        settings->options.report = word + strlen("report=");
    else if (strcmp(word, "assume=in-bounds") == 0)
        settings->options.assumes_in_bounds = true;
    else if (strcmp(word, "assume=no-overlap") == 0)
        settings->options.assumes_no_overlap = true;
    else if (strcmp(word, "dvmh=marked") == 0 || strcmp(word, "dvmh=all") == 0)
        settings->options.leaves_unmarked = strcmp(word, "dvmh=marked") == 0;
    else if (strcmp(word, "append") == 0)
        settings->options.appends_report = true;
    else if (strcmp(word, "print") == 0)
        settings->options.only_analyze = true;
    else if (strncmp(word, "focus=", strlen("focus=")) == 0)
        settings->options.focus = word + strlen("focus=");
    else if (strncmp(word, "profile=", strlen("profile=")) == 0)
        settings->options.profile = word + strlen("profile=");
    else if (strcmp(word, "plans") == 0)
        settings->options.describes_plans = true;
    else if (strncmp(word, "embed=", strlen("embed=")) == 0)
        settings->embed = word + strlen("embed=");
    else if (strncmp(word, "watch=", strlen("watch=")) == 0)
        settings->watch = word + strlen("watch=");
    else if (strncmp(word, "blocks=", strlen("blocks=")) == 0)
        return read_blocks(&settings->options, word + strlen("blocks="));
    else if (strcmp(word, "quiet") == 0)
        settings->is_quiet = true;
    else if (strncmp(word, "link=", strlen("link=")) == 0)
        settings->manifest = word + strlen("link=");
    else if (strcmp(word, "whole-program") == 0)
        settings->is_whole = true;
    else if (strcmp(word, "remarks=passed") == 0)
        settings->prints_passed = true;
    else if (strcmp(word, "remarks=missed") == 0)
        settings->prints_missed = true;
    else if (strcmp(word, "verify") == 0)
        settings->verifies = true;
    else
        return false;
    return true;
}

const char *read_settings(Settings *settings, const char *const *words, int count)
{
    for (int i = 0; i < count; i++)
        if (!read_setting(settings, words[i]))
            return words[i];
    return NULL;
}

void finish_module(LLVMModuleRef module, const Settings *settings)
{
    if (settings->has_vector_math)
        offer_vector_math(module);
    if (settings->keep == DEBUG_INFO_NONE)
        LLVMStripModuleDebugInfo(module);
    else if (settings->keep == DEBUG_INFO_LINES)
        bridge_keep_only_lines(module);
    if (settings->verifies)
        LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);
}
