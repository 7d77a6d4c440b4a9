#include "passes/nests.h"

#include "transform/extract.h"

/* How a launch bears on the loops inside its own. */
typedef struct {
    int line;
    int levels;       /* further levels that it splits */
    bool is_doubtful; /* they get launches of their own too */
} Cover;

static void decide(Run *run, json_object *entry, bool on_threads, const char *why)
{
    add_decision(run->findings, entry, on_threads ? "threads" : "sequential", why);
}

static void remark(LLVMValueRef function, BridgeLoop *loop, bool is_launched, const char *why)
{
    SCOPED_ARENA *arena = arena_new();
    const char *text = arena_format(arena, "loop %s: %s", is_launched ? "runs on threads" : "stays sequential", why);
    bridge_remark(function, bridge_loop_location(loop), is_launched, is_launched ? "Parallelized" : "Sequential", text);
}

/* Analyses, plans and lowers one loop. Returns the cover of the loops inside it, whose line is -1 if there is none. */
static Cover handle_loop(Run *run, LLVMValueRef function, BridgeFlow *flow, BridgeLoop *loop, Cover around)
{
    bool is_covered = around.line >= 0 && !around.is_doubtful;
    Cover inside = {around.line, around.levels - 1, around.is_doubtful};
    if (is_covered && !run->program.explains)
        return inside;
    SCOPED_ARENA *arena = arena_new();
    json_object *entry = add_loop_entry(run->findings, function, loop);
    const char *reason = reason_to_leave(function);
    Extract *extract = reason ? NULL : extract_loop(arena, &run->program, run->canonicalizer, flow, loop);
    if (!extract) {
        reason = reason ? reason : "it has a computed or assembly jump, or a very large variable";
        add_entry_blocker(
            entry, arena,
            (Blocker){"unsupported", reason, "compile this function as ordinary optimized code", NULL, NULL});
        decide(run, entry, false, reason);
        remark(function, loop, false, reason);
        return inside;
    }
    Nest *nest = analyze_nest(arena, &run->program, extract);
    if (run->program.explains)
        describe_nest(entry, nest);
    if (is_covered) {
        decide(run, entry, around.levels > 0,
               arena_format(arena,
                            around.levels > 0 ? "it is split together with the loop at line %d"
                                              : "it runs within the parallel loop at line %d",
                            around.line));
        return inside;
    }
    const Plan *plan = plan_nest(nest);
    decide(run, entry, plan->rank, plan->why);
    remark(function, loop, plan->rank, plan->why);
    if (!plan->rank)
        return inside;
    if (!run->program.options.only_analyze) {
        isl_ctx_set_max_operations(run->program.isl, 0);
        PUSH(run->program.arena, run->splices, prepare_splice(run->program.arena, extract, lower_plan(plan)));
    }
    return (Cover){position_of(arena, bridge_loop_location(loop)).line, plan->rank - 1, plan->is_doubtful};
}

void handle_function(Run *run, LLVMValueRef function)
{
    Arena *arena = run->program.arena;
    BridgeFlow *flow = flow_of(arena, function);
    Map covers = {0};
    /* A header comes after those of the loops around it; in the function's own order, loops come as in the source. */
    LIST(BridgeLoop *) pending = {0};
    EACH_BLOCK (block, function) {
        BridgeLoop *loop = bridge_loop_of(flow, block);
        for (; loop && !map_get(&covers, loop); loop = bridge_loop_parent(loop))
            PUSH(arena, pending, loop);
        while (pending.count) {
            loop = pending.items[--pending.count];
            const Cover *around =
                bridge_loop_parent(loop) ? map_get(&covers, bridge_loop_parent(loop)) : &(Cover){.line = -1};
            Cover *cover = NEW(arena, Cover);
            *cover = handle_loop(run, function, flow, loop, *around);
            map_put(arena, &covers, loop, cover);
        }
    }
}
