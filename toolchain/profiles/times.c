#include "toolchain/profiles/times.h"

#include "support/json.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

#include <stdlib.h>
#include <string.h>

/* A loop is first sought by all its text, and then by its head. */
typedef enum { BY_TEXT, BY_HEAD } Likeness;

typedef struct {
    Arena *arena;
    double seconds; /* of the run */
    Map paired;     /* the loops of both sides */
    Map ranks;      /* a loop of the profile -> its place by time, from 1 */
    Matching matching;
} Pairing;

static const char *key_of(Arena *arena, json_object *loop, Likeness likeness)
{
    const char *print = *text_at(loop, "fingerprint") ? text_at(loop, "fingerprint") : text_at(loop, "line");
    return arena_format(arena, "%.*s %s %s", (int)strcspn(print, likeness == BY_HEAD ? "-" : ""), print,
                        text_at(loop, "function"), basename(text_at(loop, "file")));
}

static void copy_member(json_object *to, json_object *from, const char *key)
{
    if (has_member(from, key, json_type_object))
        json_object_object_add(to, key, json_object_get(json_object_object_get(from, key)));
}

static void pair(Pairing *pairing, json_object *loop, json_object *timed, Likeness likeness)
{
    map_mark(pairing->arena, &pairing->paired, loop);
    map_mark(pairing->arena, &pairing->paired, timed);
    if (likeness == BY_TEXT && is_true_at(timed, "cold"))
        add_truth(loop, "cold", true);
    if (likeness == BY_TEXT)
        copy_member(loop, timed, "observed");
    double seconds = seconds_in(costs_at(timed));
    if (seconds <= 0)
        return;
    json_object *time = add_object(loop, "time");
    set_costs(time, costs_at(timed));
    add_real(time, "share", seconds / pairing->seconds);
    add_real(time, "own_seconds", real_at(timed, "own_seconds"));
    add_number(time, "rank", (intptr_t)map_get(&pairing->ranks, timed));
    add_truth(time, "has_changed", likeness == BY_HEAD);
    copy_member(time, timed, "launches");
    pairing->matching.changed += likeness == BY_HEAD;
}

/* Loops that are alike are paired in their order. Instances of a template share the first one's entry in a profile. */
static void pair_alike(Pairing *pairing, JsonList loops, JsonList timed_loops, Likeness likeness)
{
    Arena *arena = pairing->arena;
    json_object *candidates = json_map(arena), *taken = json_map(arena);
    EACH (timed, timed_loops)
        if (timed && !map_get(&pairing->paired, timed))
            append_at(candidates, key_of(arena, timed, likeness), json_object_get(timed));
    EACH (loop, loops) {
        const char *key = key_of(arena, loop, likeness), *mark = strrchr(text_at(loop, "id"), ':');
        JsonList alike = list_at(arena, candidates, key);
        if (map_get(&pairing->paired, loop) || (mark && strchr(mark, '#')) || number_at(taken, key) >= alike.count)
            continue;
        pair(pairing, loop, alike.items[number_at(taken, key)], likeness);
        add_to_count(taken, key, 1);
    }
}

static Map rank_loops(Arena *arena, JsonList timed_loops)
{
    Map ranks = {0};
    JsonList ranked = by_time(arena, timed_loops);
    EACH (timed, ranked)
        if (timed)
            map_put(arena, &ranks, timed, (void *)(ranks.count + 1));
    return ranks;
}

Matching add_times(Arena *arena, json_object *findings, json_object *profile)
{
    Pairing pairing = {arena, seconds_in(costs_at(profile))};
    JsonList loops = list_at(arena, findings, "loops"), timed_loops = list_at(arena, profile, "loops");
    pairing.ranks = rank_loops(arena, timed_loops);
    json_object *files = json_map(arena);
    EACH (loop, loops) {
        json_object_object_del(loop, "time");
        json_object_object_del(loop, "cold");
        json_object_object_del(loop, "observed");
        json_object_object_add(files, basename(text_at(loop, "file")), NULL);
    }
    pair_alike(&pairing, loops, timed_loops, BY_TEXT);
    pair_alike(&pairing, loops, timed_loops, BY_HEAD);
    EACH (timed, timed_loops)
        pairing.matching.lost += real_at(timed, "seconds") > 0 && !map_get(&pairing.paired, timed) &&
                                 json_object_object_get_ex(files, basename(text_at(timed, "file")), NULL);
    pairing.matching.is_foreign = loops.count && !pairing.paired.count;
    json_object *run = add_object(findings, "profile");
    set_costs(run, costs_at(profile));
    add_number(run, "threads", number_at(profile, "threads"));
    add_number(run, "ranks", number_at(profile, "ranks"));
    return pairing.matching;
}

void add_times_from(Arena *arena, json_object *findings, const char *path, json_object *profile)
{
    Matching matching = add_times(arena, findings, profile);
    if (matching.is_foreign)
        fail(STATUS_FAULT, "the profile '%s' has none of these loops; it is that of '%s'", path,
             text_at(profile, "program"));
    if (matching.changed || matching.lost)
        tell("warning", "the profile '%s' is out of date: of the loops that took time, %d changed and %d went", path,
             matching.changed, matching.lost);
}

static json_object *time_of(json_object *entry)
{
    return has_member(entry, "time", json_type_object) ? json_object_object_get(entry, "time") : entry;
}

static int compare_times(const void *first, const void *second)
{
    json_object **a = *(json_object * *const *)first, **b = *(json_object * *const *)second;
    double more = real_at(time_of(*b), "seconds") - real_at(time_of(*a), "seconds");
    return more != 0 ? (more > 0) - (more < 0) : (a > b) - (a < b);
}

JsonList by_time(Arena *arena, JsonList entries)
{
    json_object ***places = NEW_ARRAY(arena, json_object **, entries.count);
    for (int i = 0; i < entries.count; i++)
        places[i] = &entries.items[i];
    qsort((void *)places, (size_t)entries.count, sizeof *places, compare_times);
    JsonList sorted = {0};
    for (int i = 0; i < entries.count; i++)
        PUSH(arena, sorted, *places[i]);
    return sorted;
}

const char *time_text(Arena *arena, json_object *loop)
{
    json_object *time = time_of(loop);
    if (real_at(time, "share") <= 0)
        return "";
    return arena_format(arena, "%.1f%% of the run, %s%s", 100 * real_at(time, "share"),
                        seconds_text(arena, real_at(time, "seconds")),
                        is_true_at(time, "has_changed") ? ", before it changed" : "");
}

const char *ranked_time_text(Arena *arena, json_object *loop)
{
    const char *time = time_text(arena, loop);
    return *time ? arena_format(arena, "#%d: %s", number_at(time_of(loop), "rank"), time) : "";
}

const char *costs_text(Arena *arena, json_object *loop)
{
    Strings parts = {0};
    Costs costs = costs_at(time_of(loop));
    for (int i = 0; i < COST_COUNT; i++)
        if (200 * costs.seconds[i] > seconds_in(costs))
            PUSH(arena, parts,
                 arena_format(arena, "%s %.0f%%", cost_names[i], 100 * costs.seconds[i] / seconds_in(costs)));
    return strings_join(arena, &parts, ", ");
}

const char *launches_text(Arena *arena, json_object *loop)
{
    static const char *const ways[][2] = {{"cluster", "ranks"}, {"device", "the device"}, {"threads", "threads"}};
    Strings parts = {0};
    for (int i = 0; i < COUNT(ways); i++) {
        double count = real_at(json_object_object_get(time_of(loop), "launches"), ways[i][0]);
        const char *noun = parts.count ? "" : count == 1 ? " launch" : " launches";
        if (count > 0)
            PUSH(arena, parts, arena_format(arena, "%.0f%s on %s", count, noun, ways[i][1]));
    }
    return strings_join(arena, &parts, ", ");
}

static const char *access_text(Arena *arena, json_object *loop, json_object *access, bool writes)
{
    const char *file = basename(text_at(access, "file"));
    bool is_near = strcmp(file, basename(text_at(loop, "file"))) == 0;
    return arena_format(arena, "iteration %s %s at %s%s%d", text_at(access, "iteration"), writes ? "writes" : "reads",
                        is_near ? "line " : file, is_near ? "" : ":", number_at(access, "line"));
}

Strings observation_texts(Arena *arena, json_object *loop)
{
    Strings texts = {0};
    json_object *observed = json_object_object_get(loop, "observed");
    JsonList conflicts = list_at(arena, observed, "conflicts");
    EACH (conflict, conflicts) {
        const char *kind = text_at(conflict, "kind");
        PUSH(arena, texts,
             arena_format(
                 arena, "%s dependence on `%s`: %s, and %s", kind, text_at(conflict, "element"),
                 access_text(arena, loop, json_object_object_get(conflict, "first"), strcmp(kind, "anti") != 0),
                 access_text(arena, loop, json_object_object_get(conflict, "second"), strcmp(kind, "flow") != 0)));
    }
    if (observed && !conflicts.count)
        PUSH(arena, texts,
             arena_format(arena, "no dependence seen in this run, in %s",
                          counted(arena, real_at(observed, "iterations"), "iteration")));
    return texts;
}
