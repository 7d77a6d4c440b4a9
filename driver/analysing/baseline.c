/* Finds each loop of earlier findings among today's, wherever it has moved, and compares the verdicts. */
#include "driver/analysing/analysing.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An edited loop is looked for this many places before and after its own, among those of its function. */
enum { REACH = 64 };

typedef enum { SAME_PATH = 1, SAME_FILE_NAME = 2, SAME_FUNCTION = 4, SAME_TEXT = 8 } Sameness;

typedef struct {
    unsigned sameness;
    double least_likeness; /* for loops whose text has changed */
} Round;

/* The surest first. The last ones follow a function to another file or name. */
static const Round rounds[] = {
    {SAME_PATH | SAME_FUNCTION | SAME_TEXT},
    {SAME_FILE_NAME | SAME_FUNCTION | SAME_TEXT},
    {SAME_PATH | SAME_FUNCTION, 1},
    {SAME_FILE_NAME | SAME_FUNCTION, 1},
    {SAME_FUNCTION | SAME_TEXT},
    {SAME_FILE_NAME | SAME_TEXT},
    {SAME_FUNCTION, 2.5},
    {SAME_FILE_NAME, 2.5},
};

typedef struct {
    Arena *arena;
    Map partner; /* both ways, between old and new entries */
} Matching;

typedef struct {
    json_object *old, *new;
    double likeness;
    int shift, order;
} Pair;

static int rank_of(json_object *loop)
{
    static const char *const verdicts[] = {"sequential", "pipeline", "parallel"};
    int rank = COUNT(verdicts) - 1;
    while (rank >= 0 && !text_is(loop, "verdict", verdicts[rank]))
        rank--;
    return rank;
}

json_object *read_baseline(Arena *arena, const char *path)
{
    json_object *baseline = read_json_file(arena, path, "the baseline");
    if (!has_member(baseline, "loops", json_type_array) || number_at(baseline, "schema") != 1)
        fail(STATUS_FAULT, "the baseline '%s' holds no findings of schema 1; 'heddle analyze --json' writes them",
             path);
    JsonList loops = list_at(arena, baseline, "loops");
    for (int i = 0; i < loops.count; i++)
        if (rank_of(loops.items[i]) < 0 || !has_member(loops.items[i], "file", json_type_string) ||
            !has_member(loops.items[i], "function", json_type_string))
            fail(STATUS_FAULT, "loop %d of the baseline '%s' lacks a valid \"verdict\", \"file\" or \"function\"",
                 i + 1, path);
    return baseline;
}

/* The loops without a partner, by what must be the same. */
static json_object *unmatched_groups(const Matching *matching, JsonList loops, unsigned sameness)
{
    json_object *groups = json_map(matching->arena);
    EACH (loop, loops) {
        const char *path = text_at(loop, "file"), *text = text_at(loop, "fingerprint");
        if (map_get(&matching->partner, loop) || ((sameness & SAME_TEXT) && !*text))
            continue;
        const char *file = sameness & SAME_PATH ? path : sameness & SAME_FILE_NAME ? basename(path) : "";
        append_at(groups,
                  arena_format(matching->arena, "%s\n%s\n%s", file,
                               sameness & SAME_FUNCTION ? text_at(loop, "function") : "",
                               sameness & SAME_TEXT ? text : ""),
                  json_object_get(loop));
    }
    return groups;
}

static Strings variables_of(Arena *arena, json_object *loop)
{
    static const char *const keys[] = {"in", "out", "local"};
    Strings names = {0};
    for (int i = 0; i < COUNT(keys); i++) {
        JsonList members = list_at(arena, loop, keys[i]);
        EACH (member, members)
            if (member)
                strings_add_once(arena, &names, arena_format(arena, "%s %s", keys[i], json_object_get_string(member)));
    }
    return names;
}

/* 1 for the same head, up to 2 for the same variables, and a half if both or neither are outermost. */
static double likeness_of(json_object *old, json_object *new)
{
    SCOPED_ARENA *arena = arena_new();
    Strings before = variables_of(arena, old), after = variables_of(arena, new);
    int shared = 0;
    EACH (name, before)
        shared += strings_contain(&after, name);
    const char *print = text_at(old, "fingerprint");
    bool has_same_head = *print && strncmp(print, text_at(new, "fingerprint"), strcspn(print, "-")) == 0;
    return has_same_head + (shared ? 4.0 * shared / (before.count + after.count) : 0) +
           (0.5 * (!*text_at(old, "parent") == !*text_at(new, "parent")));
}

static int compare_pairs(const void *first, const void *second)
{
    const Pair *a = first, *b = second;
    if (a->likeness != b->likeness)
        return a->likeness > b->likeness ? -1 : 1;
    return a->shift != b->shift ? a->shift - b->shift : a->order - b->order;
}

static void match_group(Matching *matching, Round round, JsonList old, JsonList new)
{
    LIST(Pair) pairs = {0};
    for (int i = 0; i < old.count; i++)
        for (int k = i > REACH ? i - REACH : 0; k < new.count && k <= i + REACH; k++) {
            bool is_in_place = k == i && old.count == new.count;
            if ((round.sameness & SAME_TEXT) && old.count == new.count && !is_in_place)
                continue;
            Pair pair = {old.items[i], new.items[k], likeness_of(old.items[i], new.items[k]), abs(k - i), pairs.count};
            /* Where the number of loops has changed, one that keeps its verdict is the likelier partner. */
            if (old.count != new.count && rank_of(pair.old) == rank_of(pair.new))
                pair.shift -= REACH;
            if (pair.likeness >= round.least_likeness || (is_in_place && round.least_likeness <= 1))
                PUSH(matching->arena, pairs, pair);
        }
    if (pairs.count)
        qsort(pairs.items, (size_t)pairs.count, sizeof(Pair), compare_pairs);
    EACH (pair, pairs)
        if (!map_get(&matching->partner, pair.old) && !map_get(&matching->partner, pair.new)) {
            map_put(matching->arena, &matching->partner, pair.old, pair.new);
            map_put(matching->arena, &matching->partner, pair.new, pair.old);
        }
}

static void match_round(Matching *matching, Round round, JsonList old, JsonList new)
{
    json_object *old_groups = unmatched_groups(matching, old, round.sameness);
    json_object *new_groups = unmatched_groups(matching, new, round.sameness);
    struct json_object_iter group;
    json_object_object_foreachC(old_groups, group)
        match_group(matching, round, list_at(matching->arena, old_groups, group.key),
                    list_at(matching->arena, new_groups, group.key));
}

static void report_loss(Arena *arena, json_object *old, json_object *new)
{
    fprintf(stderr, "%s:%d:%d: error: this loop in '%s' is now %s; the baseline has it as %s, at line %d\n",
            text_at(new, "file"), number_at(new, "line"), number_at(new, "column"), text_at(new, "function"),
            text_at(new, "verdict"), text_at(old, "verdict"), number_at(old, "line"));
    JsonList blockers = list_at(arena, new, "blockers");
    EACH (blocker, blockers)
        fprintf(stderr, "%s:%d:%d: note: %s [%s]\n", text_at(blocker, "file"), number_at(blocker, "line"),
                number_at(blocker, "column"), text_at(blocker, "message"), text_at(blocker, "code"));
}

bool holds_baseline(Arena *arena, json_object *baseline, json_object *findings)
{
    JsonList old = list_at(arena, baseline, "loops"), new = list_at(arena, findings, "loops");
    Matching matching = {arena};
    for (int i = 0; i < COUNT(rounds); i++)
        match_round(&matching, rounds[i], old, new);
    fflush(stdout);
    int lost = 0, kept = 0, gone = 0;
    EACH (loop, old) {
        json_object *partner = map_get(&matching.partner, loop);
        if (!rank_of(loop))
            continue;
        bool is_lost = partner && rank_of(partner) < rank_of(loop);
        if (is_lost)
            report_loss(arena, loop, partner);
        lost += is_lost;
        kept += partner && !is_lost;
        gone += !partner;
    }
    bool is_foreign = gone && !matching.partner.count;
    if (is_foreign)
        tell("error", "none of the baseline's loops is in these files; is it that of another program?");
    else
        tell(lost ? "error" : "note",
             "of the baseline's parallel loops and pipelines, %d kept, %d lost, %d no longer in the source", kept, lost,
             gone);
    return !lost && !is_foreign;
}
