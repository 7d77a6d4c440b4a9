#include "driver/analysis_parts.h"
#include "driver/commands.h"
#include "driver/process.h"

#include <stdio.h>

static int analyze(Arena *arena, const Call *call)
{
    const char *baseline_path = option_value(call, "--baseline");
    json_object *baseline = baseline_path ? read_baseline(arena, baseline_path) : NULL;
    json_object *findings = findings_of(arena, sources_of(arena, call), option_value(call, "-p"));
    if (!findings)
        return STATUS_FAULT;
    if (option_value(call, "--json"))
        fputs(findings_text(arena, findings), stdout);
    else
        print_table(arena, findings);
    bool holds = !baseline || holds_baseline(arena, baseline, findings);
    return holds && !list_at(arena, findings, "not_compiled").count ? STATUS_DONE : STATUS_FAULT;
}

const Subcommand analyze_command = {
    "analyze",
    "[--json] [--baseline OLD.json] PROGRAM",
    "Says of every loop whether it is parallel, and if not, why. Fails if a loop of the baseline no longer is.",
    analyze,
    true,
    {"-p=", "--json", "--baseline="}};
