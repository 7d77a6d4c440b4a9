#include "toolchain/project/outline.h"

#include "support/json.h"
#include "support/totals.h"
#include "toolchain/system/json_file.h"

#include <string.h>

const char *const trait_names[ALL_TRAITS] = {"reduction", "private", "firstprivate", "lastprivate",
                                             "induction", "in",      "out",          "local"};

static const char *place_of_launch(Arena *arena, json_object *loop)
{
    JsonList decisions = list_at(arena, loop, "decisions");
    EACH (decision, decisions)
        if (!text_is(decision, "runs_on", "sequential"))
            return text_at(decision, "runs_on");
    return NULL;
}

const OutlinedLoop *loop_with_id(const Outline *outline, const char *id)
{
    json_object *index = json_object_object_get(outline->indices, id);
    return index && outline->loops.items ? outline->loops.items[json_object_get_int(index)] : NULL;
}

Outline outline_loops(Arena *arena, json_object *findings)
{
    Outline outline = {.indices = json_map(arena)};
    JsonList entries = list_at(arena, findings, "loops");
    EACH (entry, entries) {
        const OutlinedLoop *parent = loop_with_id(&outline, text_at(entry, "parent"));
        OutlinedLoop *loop = NEW(arena, OutlinedLoop);
        *loop = (OutlinedLoop){entry, parent, outline.loops.count, parent ? parent->depth + 1 : 0,
                               place_of_launch(arena, entry)};
        loop->is_covered = loop->runs_on || (parent && parent->is_covered);
        outline.covered += loop->is_covered;
        add_number(outline.indices, text_at(entry, "id"), loop->index);
        PUSH(arena, outline.loops, loop);
    }
    return outline;
}

const char *trait_text(Arena *arena, json_object *object, const char *key)
{
    Strings names = {0};
    JsonList members = list_at(arena, object, key);
    EACH (member, members) {
        bool is_reduction = !json_object_is_type(member, json_type_string);
        const char *name = is_reduction ? text_at(member, "name") : json_object_get_string(member);
        if (strcmp(name, TEMPORARY_NAME) != 0)
            strings_add_once(arena, &names,
                             is_reduction ? arena_format(arena, "%s:%s", text_at(member, "op"), name) : name);
        else if (is_reduction)
            strings_add_once(arena, &names, text_at(member, "op"));
    }
    return strings_join(arena, &names, ", ");
}

const char *notes_on(Arena *arena, json_object *loop)
{
    Strings notes = {0};
    JsonList blockers = list_at(arena, loop, "blockers");
    EACH (blocker, blockers)
        strings_add_once(arena, &notes, text_at(blocker, "code"));
    for (int i = 0; !blockers.count && i < COPYING_TRAITS; i++) {
        const char *names = trait_text(arena, loop, trait_names[i]);
        if (*names)
            PUSH(arena, notes, arena_format(arena, "%s(%s)", trait_names[i], names));
    }
    return strings_join(arena, &notes, blockers.count ? ", " : " ");
}

const char *distance_text(Arena *arena, json_object *dependence)
{
    Strings parts = {0};
    JsonList ranges = list_at(arena, dependence, "distance");
    EACH (range, ranges) {
        const char *least = json_object_get_string(json_object_array_get_idx(range, 0));
        const char *greatest = json_object_get_string(json_object_array_get_idx(range, 1));
        PUSH(arena, parts,
             !least && !greatest            ? "*"
             : !greatest                    ? arena_format(arena, "\u2265%s", least)
             : !least                       ? arena_format(arena, "\u2264%s", greatest)
             : strcmp(least, greatest) == 0 ? least
                                            : arena_format(arena, "%s..%s", least, greatest));
    }
    return parts.count ? arena_format(arena, "(%s)", strings_join(arena, &parts, ", ")) : "unknown";
}

const char *coverage_text(Arena *arena, const Outline *outline)
{
    bool leaves_threads = false;
    EACH (loop, outline->loops)
        leaves_threads |= loop->runs_on && strcmp(loop->runs_on, "threads") != 0;
    return arena_format(arena, "%d of %d loop%s %s or within a loop that does.", outline->covered, outline->loops.count,
                        outline->loops.count == 1 ? " runs" : "s run", leaves_threads ? "in parallel" : "on threads");
}
