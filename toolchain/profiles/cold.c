#include "toolchain/profiles/cold.h"

#include "support/json.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

#include <stdlib.h>
#include <string.h>

/* The cold loops together take at most this part of what the run would take on so many threads. */
static const double cold_share = 0.01, many_threads = 64;
/* A shorter run has too few samples, and is hardly the program's real work. */
static const double shortest_run = 0.1;

typedef struct {
    json_object *entry;
    double seconds; /* on one thread */
} Candidate;

static double seconds_alone(json_object *entry, double threads)
{
    Costs costs = costs_at(entry);
    return costs.seconds[SEQUENTIAL] + (costs.seconds[USEFUL] * threads);
}

static int compare_candidates(const void *first, const void *second)
{
    double more = ((const Candidate *)first)->seconds - ((const Candidate *)second)->seconds;
    return (more > 0) - (more < 0);
}

/* Samples may miss a loop inside a short launch, so it takes that one's side. Parents come first in the list. */
static void follow_launched_parents(Arena *arena, JsonList loops)
{
    json_object *launched = json_map(arena);
    EACH (loop, loops) {
        json_object *around = json_object_object_get(launched, text_at(loop, "parent"));
        if (around)
            add_truth(loop, "cold", is_true_at(around, "cold"));
        if (around || has_member(loop, "launches", json_type_object))
            json_object_object_add(launched, text_at(loop, "id"), json_object_get(loop));
    }
}

void mark_cold_loops(Arena *arena, json_object *profile)
{
    double threads = real_at(profile, "threads") * real_at(profile, "ranks");
    JsonList loops = list_at(arena, profile, "loops");
    if (!loops.count || seconds_alone(profile, threads) < shortest_run)
        return;
    Candidate *candidates = NEW_ARRAY(arena, Candidate, loops.count);
    for (int i = 0; i < loops.count; i++)
        candidates[i] = (Candidate){loops.items[i], seconds_alone(loops.items[i], threads)};
    qsort(candidates, (size_t)loops.count, sizeof(Candidate), compare_candidates);
    double left = cold_share * seconds_alone(profile, threads / many_threads);
    for (int i = 0; i < loops.count; i++) {
        left -= candidates[i].seconds;
        add_truth(candidates[i].entry, "cold", left >= 0);
    }
    follow_launched_parents(arena, loops);
}

static bool has_marks(Arena *arena, json_object *profile)
{
    JsonList loops = list_at(arena, profile, "loops");
    EACH (loop, loops)
        if (has_member(loop, "cold", json_type_boolean))
            return true;
    return !loops.count;
}

/* Whether the profile has files of that name, and none with its text. */
static bool has_changed(Arena *arena, JsonList files, const char *source)
{
    bool is_named = false;
    EACH (file, files) {
        if (strcmp(basename(text_at(file, "file")), basename(source)) != 0)
            continue;
        if (text_is(file, "digest", digest_of_file(arena, source)))
            return false;
        is_named = true;
    }
    return is_named;
}

void check_profile_of(Arena *arena, const CompilerArguments *arguments)
{
    const char *path = value_after(&arguments->settings, "profile=", NULL);
    if (!path)
        return;
    const Strings words = arguments->for_clang;
    json_object *profile = read_profile(arena, path);
    if (strcmp(value_after(&arguments->settings, "target=", "threads"), "threads") != 0)
        tell("warning", "-fheddle-profile has an effect only on the target 'threads'");
    else if (!has_marks(arena, profile))
        tell("warning", "the run of the profile '%s' was too short to tell which loops are cold", path);
    JsonList files = list_at(arena, profile, "files");
    for (int i = 0; i < words.count; i++)
        if (is_input(&words, i) && has_changed(arena, files, words.items[i]))
            tell("warning", "'%s' has changed since the profile '%s', so none of its loops counts as cold",
                 words.items[i], path);
}
