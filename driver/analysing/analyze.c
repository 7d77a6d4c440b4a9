#include "driver/analysing/analysing.h"
#include "driver/commands.h"
#include "driver/editing/advice.h"
#include "driver/reports/reports.h"
#include "toolchain/profiles/times.h"
#include "toolchain/project/outline.h"
#include "toolchain/system/process.h"

#include <stdio.h>
#include <string.h>

static bool is_standard_output(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static void deliver(const char *path, Contents report)
{
    if (is_standard_output(path))
        fwrite(report.bytes, 1, report.size, stdout);
    else
        save_file(path, report);
}

static int analyze(Arena *arena, const Call *call)
{
    Sources sources = sources_of(arena, call);
    const char *html = output_path(call, "--html", sources), *sarif = output_path(call, "--sarif", sources);
    int printed = is_standard_output(html) + is_standard_output(sarif) + (option_value(call, "--json") != NULL);
    if (printed > 1 || (html && sarif && is_same_file(html, sarif)))
        fail(STATUS_WRONG_CALL, "two reports would go to one place; give each a file of its own");
    const char *baseline_path = option_value(call, "--baseline"), *profile_path = option_value(call, "--profile");
    const char *files[] = {is_standard_output(html) ? NULL : html, is_standard_output(sarif) ? NULL : sarif};
    check_outputs(arena, files, 2, (const char *[]){baseline_path, profile_path}, 2);
    json_object *baseline = baseline_path ? read_baseline(arena, baseline_path) : NULL;
    json_object *profile = profile_path ? read_profile(arena, profile_path) : NULL;
    json_object *findings = findings_of(arena, sources, option_value(call, "-p"));
    if (!findings)
        return STATUS_FAULT;
    add_verified_rewrites(arena, call, sources, findings);
    if (profile)
        add_times_from(arena, findings, profile_path, profile);
    if (html)
        deliver(html, html_report(arena, findings, target_of(sources)));
    if (sarif)
        deliver(sarif, sarif_report(arena, findings));
    Outline outline = outline_loops(arena, findings);
    if (option_value(call, "--json"))
        fputs(json_text(arena, findings), stdout);
    else if (!html && !sarif)
        print_table(arena, findings);
    else if (!printed)
        puts(coverage_text(arena, &outline));
    bool holds = !baseline || holds_baseline(arena, baseline, findings);
    return holds && !list_at(arena, findings, "not_compiled").count ? STATUS_DONE : STATUS_FAULT;
}

const Subcommand analyze_command = {
    "analyze",
    "[--json] [--html FILE] [--sarif FILE] [--baseline OLD.json] [--profile FILE] PROGRAM",
    "Says of every loop whether it is parallel, and if not, why. Fails if a loop of the baseline no longer is.",
    analyze,
    true,
    {"-p=", "--json", "--html=", "--sarif=", "--baseline=", "--profile="}};
