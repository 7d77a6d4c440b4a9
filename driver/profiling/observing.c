/* Runs the program with the library of runtime/observe/, to see the dependences of the loops that are not proved. */
#include "driver/profiling/profiling.h"
#include "driver/running/sandbox.h"
#include "driver/running/watched_runs.h"
#include "support/json.h"
#include "support/watching.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/steps.h"

#include <string.h>

enum { MOST_CONFLICTS = 4 };

/* Input and output keep a loop in order whatever it touches. */
static bool is_in_doubt(Arena *arena, json_object *finding)
{
    JsonList blockers = list_at(arena, finding, "blockers");
    EACH (blocker, blockers)
        if (text_is(blocker, "code", "io"))
            return false;
    return text_is(finding, "verdict", "sequential");
}

static const char *write_requests(Arena *arena, TimedLoops loops)
{
    json_object *document = json_map(arena);
    EACH (loop, loops) {
        json_object *request = append_object(document, "loops"), *ignored = add_array(request, "ignored");
        add_text(request, "file", text_at(loop->finding, "file"));
        add_number(request, "line", number_at(loop->finding, "line"));
        add_number(request, "column", number_at(loop->finding, "column"));
        Strings names = copied_names(arena, loop->finding);
        EACH (name, names)
            json_object_array_add(ignored, json_object_new_string(name));
    }
    return save_file(scratch_path(arena, "loops.json"), contents_of(json_text(arena, document)));
}

/* One conflict for each variable, and a flow if there is one. */
static void add_conflict(Arena *arena, json_object *observed, json_object *conflict)
{
    resolve_place(arena, json_object_object_get(conflict, "first"));
    resolve_place(arena, json_object_object_get(conflict, "second"));
    json_object *all = json_object_object_get(observed, "conflicts");
    JsonList known = list_at(arena, observed, "conflicts");
    int index = 0;
    while (index < known.count && !text_is(known.items[index], "name", text_at(conflict, "name")))
        index++;
    if (index == known.count ? index < MOST_CONFLICTS : text_is(conflict, "kind", "flow"))
        json_object_array_put_idx(all, (size_t)index, json_object_get(conflict));
}

static void add_record(Arena *arena, TimedLoop *loop, json_object *record)
{
    if (!loop->observed) {
        loop->observed = json_map(arena);
        add_number(loop->observed, "iterations", 0);
        add_array(loop->observed, "conflicts");
    }
    json_object *conflict = json_object_object_get(record, "conflict");
    if (conflict)
        add_conflict(arena, loop->observed, conflict);
    else
        add_number(loop->observed, "iterations", json_object_get_int64(json_object_object_get(record, "iterations")));
}

void observe_dependences(const Call *call, Strings arguments, const char *input, LoopIndex *index)
{
    Arena *arena = index->arena;
    TimedLoops loops = {0};
    EACH (loop, index->loops)
        if (is_in_doubt(arena, loop->finding))
            PUSH(arena, loops, loop);
    if (!loops.count)
        return;
    const char *folder = make_sandbox(arena, scratch_path(arena, "observed"), arguments).path;
    Command command = {{0}, folder, input, "/dev/null", "/dev/null"};
    PUSH(arena, command.variables, arena_format(arena, OBSERVED_VARIABLE "=%s", write_requests(arena, loops)));
    PUSH(arena, command.words, build_watched(arena, call, "loops,reads,writes,variables", "observe"));
    add_all(arena, &command.words, arguments);
    show_progress("running", "to see dependences", 0, 1);
    WatchedRun run = run_watched(arena, command);
    end_progress();
    EACH (record, run.records)
        if (number_at(record, "loop") >= 0 && number_at(record, "loop") < loops.count)
            add_record(arena, loops.items[number_at(record, "loop")], record);
    if (run.status)
        tell("warning", "the run that looked for dependences ended with status %d, and may have missed some",
             run.status);
}
