#include "transform/device/cluster.h"

#include "analysis/assertions.h"
#include "analysis/effects.h"
#include "analysis/footprint.h"
#include "analysis/names.h"
#include "analysis/symbols.h"
#include "runtime/cluster_abi.h"
#include "support/json.h"
#include "transform/announcing.h"

enum { MOST_COPIES = 63 };

static const char *obstacle_in_sections(Nest *nest)
{
    EACH (section, nest->sections)
        if (section.writes && !section.slope && !is_host_only(nest, &section))
            return arena_format(nest->arena, "the parts of `%s` that its iterations write are no blocks",
                                object_name(nest, section.object));
    return nest->copies.count > MOST_COPIES ? "it has too many private arrays" : NULL;
}

/* Any other pointer from a call would be a rank's own, and yet be compared with the program's. */
static const char *obstacle_in_calls(Kernel *kernel)
{
    Nest *nest = kernel->nest;
    EACH_BLOCK (block, kernel->builder->function)
        EACH_INSTRUCTION (call, block) {
            if (!is_call(call))
                continue;
            const char *name = callee_of(call) ? symbol_name(callee_of(call)) : NULL;
            if (!name || is_word_of(" qsort bsearch ", name))
                return "it calls through a pointer";
            if (is_pointer(call) && LLVMGetFirstUse(call) &&
                !is_word_of(" malloc calloc aligned_alloc __errno_location ", name) &&
                !calls_intrinsic(call, "llvm.stacksave"))
                return arena_format(nest->arena, "`%s` returns a pointer", name);
        }
    return NULL;
}

static void delete_unless_used(void *function)
{
    if (!LLVMGetFirstUse(function))
        LLVMDeleteFunction(function);
}

/* On a cluster, the originals of copied arrays are not where a device would update them. */
static const char *obstacle_to_devices(const Plan *plain)
{
    EACH (copy, plain->nest->copies)
        if (copy->reduction.op || copy->is_live_after)
            return "ranks return their copies of arrays from the host";
    return NULL;
}

/* Whether the results of its boxes can be combined in any order. */
static bool has_unordered_results(Nest *nest)
{
    EACH (scalar, nest->scalars)
        if (!can_be_tiled(nest, scalar) && !is_reduced_by_directive(nest, scalar))
            return false;
    EACH (copy, nest->copies)
        if (copy->reduction.op ? copy->reduction.predicate : copy->is_live_after)
            return false;
    return only_roots_set_errno(nest);
}

static bool is_on_grid(const DevicePlan *device, const Loop *loop)
{
    EACH (stage, device->stages) {
        bool has_it = false;
        for (int dimension = 0; dimension < HEDDLE_STAGE_RANK; dimension++)
            has_it |= stage.loops[dimension] == loop;
        if (!has_it)
            return false;
    }
    return true;
}

static bool can_be_cut(const ClusterPlan *cluster, const Plan *plain, const Loop *loop)
{
    Nest *nest = plain->nest;
    EACH (section, nest->sections) {
        bool moves = !section.writes || is_host_only(nest, &section);
        for (int level = 0; section.motions && level <= table_count(section.object); level++)
            moves |= section.motions[level].slopes[loop->depth - 1] != NULL;
        if (!moves)
            return false;
    }
    return has_unordered_results(nest) && !(plain->is_pipeline && nest->skew) && is_rectangular(loop) &&
           (!cluster->device || cluster->device->obstacle || is_on_grid(cluster->device, loop));
}

/* The leading loops of its band that a grid of ranks may cut. */
static int count_cut_loops(const ClusterPlan *cluster)
{
    const Plan *plain = cluster->kernel->plan;
    int count = 1;
    while (count < plain->rank && can_be_cut(cluster, plain, plain->band[count]))
        count++;
    return count;
}

ClusterPlan *plan_cluster(const Plan *plain)
{
    Nest *nest = plain->nest;
    ClusterPlan *cluster = NEW(nest->arena, ClusterPlan);
    if ((cluster->obstacle = obstacle_to_leaving(nest)) || (cluster->obstacle = obstacle_in_sections(nest)))
        return cluster;
    isl_ctx_reset_error(nest->program->isl);
    isl_ctx_set_max_operations(nest->program->isl, 0);
    Kernel *kernel = cluster->kernel = build_kernel(plain, true);
    arena_defer(nest->arena, delete_unless_used, kernel->builder->function);
    if ((cluster->obstacle = inline_callees(kernel)) || (cluster->obstacle = obstacle_in_calls(kernel)) ||
        (cluster->obstacle = mirror_accesses(kernel)) || !nest->program->surroundings.device)
        return cluster;
    const char *obstacle = obstacle_to_devices(plain);
    cluster->device = obstacle ? NEW(nest->arena, DevicePlan) : plan_device(plain);
    if (obstacle)
        cluster->device->obstacle = obstacle;
    return cluster;
}

LLVMValueRef lower_cluster_plan(ClusterPlan *cluster)
{
    const Kernel *kernel = cluster->kernel;
    Nest *nest = kernel->nest;
    Evaluator *evaluator = begin_launcher(nest, "distribute");
    Builder *builder = evaluator->arithmetic.builder;
    Lowered on_ranks = {.descriptor = build_nest_descriptor(builder, kernel), .kernel = kernel};
    LLVMValueRef on_device = cluster->device && !cluster->device->obstacle
                                 ? build_device_descriptor(builder, cluster->device, on_ranks)
                                 : NULL;
    int64_t kept_copies = 0;
    for (int i = 0; i < kernel->copies.count; i++)
        kept_copies |= (int64_t)(!kernel->copies.items[i]->reduction.op && kernel->copies.items[i]->is_live_after) << i;
    Symbols narrowing_inputs = {0};
    LLVMValueRef null = LLVMConstNull(builder->pointer), narrow = build_narrowing(nest, &narrowing_inputs);
    LLVMValueRef fields[] = {
        constant_word(builder, HEDDLE_CLUSTER_ABI_VERSION),
        null,
        on_ranks.descriptor,
        constant_word(builder, kernel->environment_size),
        constant_word(builder, nest->errno_setters.count && nest->program->surroundings.reads_errno),
        constant_word(builder, kept_copies),
        on_device ? on_device : null,
        constant_word(builder, on_device ? cluster->device->last_piece->environment_size : 0),
        narrow ? narrow : null,
        constant_word(builder, count_cut_loops(cluster)),
        constant_word(builder, !kernel->plan->is_pipeline && has_unordered_results(nest)),
        constant_word(builder, narrowing_inputs.count)};
    LLVMValueRef descriptor = build_descriptor_global(builder, (Values){fields, COUNT(fields)});
    return lower_departure(evaluator,
                           (Departure){kernel, on_device ? cluster->device : NULL, descriptor, "heddle_cluster_appeals",
                                       "heddle_launch_on_cluster", narrow ? &narrowing_inputs : NULL});
}

json_object *describe_distribution(Nest *nest)
{
    json_object *arrays = json_object_new_array();
    EACH (object, nest->objects) {
        bool is_needed = false, is_copied = false, is_whole = false, is_indexed = false;
        EACH (section, nest->sections) {
            bool is_own = section.object == object, travels = is_own && !is_host_only(nest, &section);
            is_needed |= travels;
            is_whole |= travels && !section.slope && !section.part_bytes.low;
            is_indexed |= travels && section.part_bytes.low;
            is_copied |= is_own && section.references.items[0]->copy;
        }
        if (!is_needed && !is_copied)
            continue;
        json_object *array = json_object_new_object();
        add_text(array, "name", object_name(nest, object));
        add_text(array, "layout", !is_needed ? "copies" : is_whole ? "replicated" : is_indexed ? "indexed" : "blocks");
        json_object_array_add(arrays, array);
    }
    return arrays;
}

static void call_before(Arena *arena, LLVMValueRef instruction, const char *name)
{
    Builder *builder = builder_for(arena, function_of(instruction));
    build_before(builder, instruction);
    call_span_function(builder, name, LLVMVoidTypeInContext(builder->context), NULL, 0);
}

void enrol_in_cluster(Program *program)
{
    EACH_FUNCTION (function, program->module) {
        const char *name = symbol_name(function);
        if (!LLVMIsDeclaration(function) && is_word_of(" main ", name))
            call_before(program->arena, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function)),
                        "heddle_join_cluster");
        else if (LLVMGetFirstUse(function) && is_word_of(" MPI_Init MPI_Init_thread ", name))
            bridge_error(program->module, "the program calls MPI itself, so it cannot have the target 'mpi'; with "
                                          "-fheddle-target=threads or cuda, each of its ranks gets threads or a GPU");
        else if (LLVMIsDeclaration(function) &&
                 is_word_of(" _exit _Exit quick_exit execl execle execlp execv execve execvp execvpe fexecve ", name))
            EACH_USER (user, function)
                if (callee_of(user) == function)
                    call_before(program->arena, user, "heddle_leave_cluster");
    }
}
