#include "passes/nests.h"

#include "analysis/assertions.h"
#include "analysis/cold_loops.h"
#include "analysis/focus.h"
#include "transform/device/cluster.h"
#include "transform/extract.h"
#include "transform/printout/printout.h"
#include "transform/tiling.h"

/* How a launch bears on the loops inside its own. */
typedef struct {
    int line;
    int levels;                                 /* further levels that it splits */
    bool is_doubtful;                           /* they get launches of their own too */
    int tiled_line;                             /* of a restructured loop around them, or 0 */
    LLVMMetadataRef on_device[HEDDLE_MAX_RANK]; /* the positions of the loops that a device splits */
} Cover;

typedef enum { SEQUENTIAL, THREADS, DEVICE, CLUSTER } Way;

static void decide(Run *run, json_object *entry, Way way, const char *why)
{
    add_decision(run->findings, entry, (const char *[]){"sequential", "threads", "device", "cluster"}[way], why);
}

static void remark(LLVMValueRef function, BridgeLoop *loop, Way way, const char *why)
{
    SCOPED_ARENA *arena = arena_new();
    const char *text = arena_format(
        arena, "loop %s: %s",
        (const char *[]){"stays sequential", "runs on threads", "runs on the device", "runs on the cluster"}[way], why);
    bridge_remark(function, bridge_loop_location(loop), way, way ? "Parallelized" : "Sequential", text);
}

/* Where a plain plan's nest goes beyond threads, and why. */
typedef struct {
    Way way;
    const char *why;
    const DevicePlan *device; /* if it runs on one */
} Offload;

static bool is_wide(const Plan *plain, const DevicePlan *device)
{
    return !plain->is_pipeline && (!device || main_stage(device)->rank > 1 || !plain->nest->root->children.count);
}

static Offload offload(Run *run, const Plan *plain, Lowered on_threads, Splice *site)
{
    Arena *arena = plain->nest->arena;
    DevicePlan *device = plan_device(plain);
    if (!device->obstacle && on_threads.gate)
        site->device = gate_of(run->program.arena, plain->nest->extract, lower_device_plan(device, on_threads));
    if (device->obstacle)
        return (Offload){THREADS, arena_format(arena, "it stays off the device, since %s", device->obstacle)};
    return (Offload){DEVICE, describe_mapping(device), device};
}

static Offload distribute(Run *run, const Plan *plain, Splice *site, json_object *entry)
{
    Arena *arena = plain->nest->arena;
    ClusterPlan *cluster = plan_cluster(plain);
    if (cluster->obstacle)
        return (Offload){THREADS, arena_format(arena, "it stays on rank 0, since %s", cluster->obstacle)};
    if (!run->program.options.only_analyze)
        site->device = gate_of(run->program.arena, plain->nest->extract, lower_cluster_plan(cluster));
    json_object_object_add(entry, "distribution", describe_distribution(plain->nest));
    const char *why =
        plain->is_pipeline
            ? "where its span pays for the messages, blocks of its rows run on the ranks in stages"
            : "where its span pays for the messages, each rank takes the block of iterations whose data it has";
    if (!cluster->device)
        return (Offload){CLUSTER, why};
    const char *obstacle = cluster->device->obstacle;
    return (Offload){CLUSTER,
                     arena_format(arena, "%s; %s%s", why, obstacle ? "it stays off the device, since " : "",
                                  obstacle ? obstacle : describe_mapping(cluster->device)),
                     obstacle ? NULL : cluster->device};
}

/* Makes the nest a region if it can leave the program's own memory. */
static Offload make_region(Run *run, const Plan *plain, Lowered on_threads, Splice *site, json_object *entry)
{
    Offload made = run->program.surroundings.is_cluster ? distribute(run, plain, site, entry)
                                                        : offload(run, plain, on_threads, site);
    if (made.way != THREADS)
        add_region(&run->spans, plain->nest, entry, is_wide(plain, made.device));
    return made;
}

static bool is_split_by_device(Arena *arena, const Cover *around, BridgeLoop *loop)
{
    Position own = position_of(arena, bridge_loop_location(loop));
    for (int i = 0; i < HEDDLE_MAX_RANK; i++) {
        Position other = position_of(arena, around->on_device[i]);
        if (other.line && other.line == own.line && other.column == own.column)
            return true;
    }
    return false;
}

/* The plan that restructures a nest, or NULL. Inside a restructured loop, a second analysis is not worth its time. */
static const Plan *restructure(Run *run, const Plan *plain, bool is_in_tiles)
{
    Nest *nest = plain->nest;
    Restructuring way = run->program.options.keeps_loop_order ? RESTRUCTURE_NEVER : restructuring_of(nest);
    Plan *tiled = way == RESTRUCTURE_AS_IT_IS ? plan_tiling(nest, true) : NULL;
    if (tiled || way == RESTRUCTURE_NEVER || is_in_tiles || (way == RESTRUCTURE_AS_IT_IS && !guards_independence(nest)))
        return tiled;
    Extract *extract = extract_loop(nest->arena, &run->program, run->canonicalizer, nest->extract->host_flow,
                                    nest->extract->host_loop);
    reshape_extract(nest->arena, run->canonicalizer, extract);
    tiled = plan_tiling(analyze_footprint(nest->arena, &run->program, extract),
                        plain->is_pipeline || way == RESTRUCTURE_AS_IT_IS);
    if (tiled)
        tiled->is_last_resort = way == RESTRUCTURE_AS_IT_IS;
    return tiled;
}

static const char *explain(Arena *arena, const Plan *plain, const Plan *tiled, int tiled_line)
{
    if (tiled && plain->rank)
        return arena_format(arena, "%s; otherwise %s", (tiled->is_last_resort ? plain : tiled)->why,
                            (tiled->is_last_resort ? tiled : plain)->why);
    if (tiled)
        return tiled->why;
    if (tiled_line && !plain->rank)
        return arena_format(arena, "%s; it runs within the tiles of the loop at line %d", plain->why, tiled_line);
    return plain->why;
}

/* For a loop of an OpenMP region that Heddle does not launch; `is_shared` if it is a worksharing loop. */
static Cover leave_to_team(Run *run, json_object *entry, BridgeLoop *loop, bool is_shared, const char *reason)
{
    SCOPED_ARENA *arena = arena_new();
    const char *why = arena_format(arena, "it is left to the region's team, since %s", reason);
    decide(run, entry, is_shared ? THREADS : SEQUENTIAL, why);
    remark(LLVMGetBasicBlockParent(bridge_loop_header(loop)), loop, is_shared ? THREADS : SEQUENTIAL, why);
    return (Cover){is_shared ? position_of(arena, bridge_loop_location(loop)).line : -1};
}

/* Analyses, plans and lowers one loop. Returns the cover of the loops inside it, whose line is -1 if there is none. */
static Cover handle_loop(Run *run, LLVMValueRef function, BridgeFlow *flow, BridgeLoop *loop, Cover around)
{
    bool is_covered = around.line >= 0 && !around.is_doubtful;
    Cover inside = around;
    inside.levels--;
    if ((is_covered && !run->program.explains) || !may_be_launched(&run->compared, &run->program.options, loop))
        return inside;
    if (map_get(&run->worksharing.chunks, bridge_loop_header(loop)))
        return around;
    SCOPED_ARENA *arena = arena_new();
    json_object *entry = add_loop_entry(run->findings, function, loop);
    const char *reason = reason_to_leave(function);
    Extract *extract = reason ? NULL : extract_loop(arena, &run->program, run->canonicalizer, flow, loop);
    if (!extract) {
        reason = reason ? reason : "it has a computed or assembly jump, or a very large variable";
        add_entry_blocker(
            entry, arena,
            (Blocker){"unsupported", reason, "compile this function as ordinary optimized code", NULL, NULL});
        decide(run, entry, SEQUENTIAL, reason);
        remark(function, loop, SEQUENTIAL, reason);
        warn_if_promised(&run->program, loop, reason);
        return inside;
    }
    bool is_cold = !is_covered && stays_cold(&run->program, extract);
    if (is_cold && !run->program.explains)
        return inside;
    Nest *nest = analyze_nest(arena, &run->program, extract);
    if (run->program.explains)
        describe_nest(entry, nest);
    if (run->program.options.only_analyze && run->program.options.describes_plans) {
        json_object_object_add(entry, "plan", describe_plan(nest));
        return inside;
    }
    if (is_covered) {
        Way way = is_split_by_device(arena, &around, loop) ? DEVICE : around.levels > 0 ? THREADS : SEQUENTIAL;
        decide(run, entry, way,
               arena_format(arena,
                            way ? "it is split together with the loop at line %d"
                                : "it runs within the parallel loop at line %d",
                            around.line));
        return inside;
    }
    bool is_shared = map_get(&run->worksharing.loop_at, bridge_loop_header(loop));
    if ((reason = reason_to_leave_to_team(&run->worksharing, flow, loop)))
        return leave_to_team(run, entry, loop, is_shared, reason);
    if (is_cold) {
        reason = nest->blockers.count ? nest->blockers.items[0].message : "it took next to no time in the profile";
        decide(run, entry, SEQUENTIAL, reason);
        remark(function, loop, SEQUENTIAL, reason);
        return inside;
    }
    const Plan *plan = plan_nest(nest);
    Splice site = {.has_team = is_shared};
    bool lowers = !run->program.options.only_analyze;
    Lowered on_threads = plan->rank && lowers ? add_gate(run->program.arena, &site, plan) : (Lowered){0};
    Offload region = plan->rank && run->program.surroundings.has_spans && around.line < 0
                         ? make_region(run, plan, on_threads, &site, entry)
                         : (Offload){0};
    const Plan *tiled = is_shared ? NULL : restructure(run, plan, around.tiled_line);
    if (tiled && lowers)
        add_gate(run->program.arena, &site, tiled);
    if (!tiled && is_denied_threads(plan))
        warn_if_promised(&run->program, loop, plan->why);
    if (site.preheader)
        PUSH(run->program.arena, run->splices, site);
    const char *why =
        is_shared ? "OpenMP shares it out by its schedule" : explain(arena, plan, tiled, around.tiled_line);
    Way way = region.way ? region.way : plan->rank || tiled ? THREADS : SEQUENTIAL;
    if (region.way)
        why = way == THREADS ? arena_format(arena, "%s; %s", why, region.why)
                             : arena_format(arena, "%s; on threads, %s", region.why, why);
    decide(run, entry, way, why);
    remark(function, loop, way, why);
    int line = position_of(arena, bridge_loop_location(loop)).line;
    inside.tiled_line = tiled ? line + !line : around.tiled_line;
    if (plan->rank)
        inside = (Cover){line, plan->rank - 1, plan->is_doubtful && !is_shared, inside.tiled_line};
    const DevicePlan *device = region.device;
    for (int i = 0; device && i < HEDDLE_MAX_RANK; i++)
        inside.on_device[i] =
            main_stage(device)->loops[i] ? bridge_loop_location(source_loop(nest, main_stage(device)->loops[i])) : NULL;
    return inside;
}

void handle_function(Run *run, LLVMValueRef function)
{
    Arena *arena = run->program.arena;
    BridgeFlow *flow = flow_of(arena, function);
    choose_versions(&run->worksharing, &run->spans, function, flow);
    /* A loop that is left out counts as handled. */
    Map covers = loops_out_of_focus(run->findings, run->program.options.focus, function, flow);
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
