#include "analysis/counting.h"
#include "analysis/structure.h"
#include "runtime/device_abi.h"
#include "transform/announcing.h"
#include "transform/kernel.h"
#include "transform/lower.h"
#include "transform/results.h"

#include <json-c/json.h>
#include <llvm-c/DebugInfo.h>
#include <stddef.h>
#include <string.h>

/* Kernels with a larger frame get a stack of their own. A probe costs about what the least launch does. */
enum { LARGEST_PLAIN_FRAME = 16 << 10, FLOORS_PER_PROBE = 4 };

LLVMValueRef load_work_floor(Builder *builder)
{
    LLVMValueRef floor = LLVMGetNamedGlobal(builder->module, "heddle_work_floor");
    if (!floor) {
        floor = LLVMAddGlobal(builder->module, builder->word, "heddle_work_floor");
        /* It is set before the program's own code runs, so loops may keep it in a register. */
        LLVMSetGlobalConstant(floor, true);
        LLVMSetVisibility(floor, LLVMHiddenVisibility);
    }
    return LLVMBuildLoad2(builder->ir, builder->word, floor, "");
}

LLVMValueRef quoted_file(Builder *builder, Position position)
{
    json_object *file = json_object_new_string(position.file);
    LLVMValueRef text = constant_string(builder, json_object_to_json_string_ext(file, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(file);
    return text;
}

void add_source_loops(Builder *builder, const Nest *nest, Loop *const *loops, int count, Values *fields)
{
    for (int level = 0; level < HEDDLE_MAX_RANK; level++) {
        BridgeLoop *loop = level < count ? source_loop(nest, loops[level]) : NULL;
        Position position = position_of(nest->arena, loop ? bridge_loop_location(loop) : NULL);
        PUSH(nest->arena, *fields, loop ? quoted_file(builder, position) : LLVMConstNull(builder->pointer));
        PUSH(nest->arena, *fields, constant_word(builder, position.line));
    }
}

LLVMValueRef build_nest_descriptor(Builder *builder, const Kernel *kernel)
{
    const Plan *plan = kernel->plan;
    Nest *nest = plan->nest;
    LLVMValueRef null = LLVMConstNull(builder->pointer);
    int64_t flags = (plan->is_pipeline ? HEDDLE_NEST_PIPELINE : 0) |
                    (has_results_by_rows(plan) ? HEDDLE_NEST_BY_ROWS : 0) |
                    (nest->errno_setters.count ? HEDDLE_NEST_SETS_ERRNO : 0) | (plan->cut ? HEDDLE_NEST_TILED : 0) |
                    (nest->has_open_stack || kernel->frame_size > LARGEST_PLAIN_FRAME ? HEDDLE_NEST_DEEP_STACK : 0);
    Values fields = {0};
    PUSH(nest->arena, fields, constant_word(builder, HEDDLE_ABI_VERSION));
    PUSH(nest->arena, fields, null);
    PUSH(nest->arena, fields, constant_word(builder, flags));
    PUSH(nest->arena, fields, constant_word(builder, plan->rank));
    add_source_loops(builder, nest, plan->band, plan->rank, &fields);
    PUSH(nest->arena, fields, kernel->builder->function);
    PUSH(nest->arena, fields,
         kernel->partials.size
             ? build_combine(nest, &kernel->partials, kernel->is_for_ranks ? COMBINE_PARTIALS : COMBINE_INTO_TOTAL)
             : null);
    PUSH(nest->arena, fields, constant_word(builder, kernel->partials.size));
    PUSH(nest->arena, fields, constant_word(builder, kernel->frame_size));
    return build_descriptor_global(builder, fields);
}

static LLVMValueRef store_copies(Evaluator *evaluator, const Kernel *kernel)
{
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef copies = build_record(builder, kernel->copies.count * (int64_t)sizeof(HeddleCopy));
    LLVMValueRef record = copies, null = LLVMConstNull(builder->pointer);
    EACH (copy, kernel->copies) {
        store_at(builder, record, offsetof(HeddleCopy, base), evaluate_value(evaluator, copy->object->base->value));
        store_interval(evaluator, record, offsetof(HeddleCopy, begin), copy->bytes);
        store_at(builder, record, offsetof(HeddleCopy, copy_in), constant_word(builder, copy->copies_in));
        store_at(builder, record, offsetof(HeddleCopy, clear),
                 copy->reduction.op ? build_array_step(kernel->nest, copy, false) : null);
        store_at(builder, record, offsetof(HeddleCopy, merge),
                 copy->reduction.op ? build_array_step(kernel->nest, copy, true) : null);
        record = offset_pointer(builder, record, constant_word(builder, sizeof(HeddleCopy)));
    }
    return copies;
}

/* The HeddleTiling. */
static LLVMValueRef store_tiling(Evaluator *evaluator, const Plan *plan)
{
    Builder *builder = evaluator->arithmetic.builder;
    HeddleTiling constant_part = plan->tiling;
    constant_part.own_bytes = plan->panel_bytes;
    LLVMValueRef tiling = build_record(builder, sizeof(HeddleTiling));
    for (size_t offset = 0; offset < sizeof constant_part; offset += sizeof(int64_t)) {
        int64_t word;
        memcpy(&word, (const char *)&constant_part + offset, sizeof word);
        store_at(builder, tiling, (int64_t)offset, constant_word(builder, word));
    }
    store_at(builder, tiling, offsetof(HeddleTiling, most_points), evaluate_formula(evaluator, plan->most_points));
    store_at(builder, tiling,
             plan->is_root_parallel ? offsetof(HeddleTiling, own_bytes) : offsetof(HeddleTiling, shared_bytes),
             evaluate_formula(evaluator, plan->scratch_bytes));
    return tiling;
}

void store_captures(Evaluator *evaluator, const Kernel *kernel, LLVMValueRef environment)
{
    EACH (capture, kernel->captures)
        store_at(evaluator->arithmetic.builder, environment, capture.offset,
                 capture.value ? evaluate_value(evaluator, capture.value)
                               : evaluate_formula(evaluator, capture.formula));
}

LLVMValueRef store_launch(Evaluator *evaluator, const Kernel *kernel, LLVMValueRef work, LLVMValueRef total,
                          LLVMValueRef launch)
{
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef environment = build_record(builder, kernel->environment_size);
    for (int level = 0; level < kernel->plan->rank; level++) {
        Interval side = kernel->plan->box[level];
        int64_t at = (int64_t)offsetof(HeddleLaunch, box) + (level * (int64_t)sizeof(int64_t));
        store_at(builder, launch, at + (int64_t)offsetof(HeddleBox, begin), evaluate_formula(evaluator, side.low));
        LLVMValueRef end = build_operation(&evaluator->arithmetic, LLVMAdd, evaluate_formula(evaluator, side.high),
                                           constant_word(builder, 1));
        store_at(builder, launch, at + (int64_t)offsetof(HeddleBox, end), end);
    }
    store_captures(evaluator, kernel, environment);
    LLVMValueRef start = build_start(builder, &kernel->partials);
    EACH (partial, kernel->partials.list) {
        LLVMValueRef before = evaluate_value(evaluator, initial_value(kernel->nest->root, partial.scalar->phi));
        store_at(builder, total, partial.offset, before);
        if (partial.scalar->reduction.subtracts)
            store_at(builder, start, partial.offset, before);
    }
    store_at(builder, launch, offsetof(HeddleLaunch, work), work);
    store_at(builder, launch, offsetof(HeddleLaunch, environment), environment);
    store_at(builder, launch, offsetof(HeddleLaunch, start), start);
    store_at(builder, launch, offsetof(HeddleLaunch, total), total);
    store_at(builder, launch, offsetof(HeddleLaunch, copy_count), constant_word(builder, kernel->copies.count));
    store_at(builder, launch, offsetof(HeddleLaunch, copies), store_copies(evaluator, kernel));
    if (kernel->plan->cut)
        store_at(builder, launch, offsetof(HeddleLaunch, tiling), store_tiling(evaluator, kernel->plan));
    return start;
}

Builder *begin_like_extract(Nest *nest, const char *suffix)
{
    const Extract *extract = nest->extract;
    const char *name = arena_format(nest->arena, "%s.%s", symbol_name(extract->function), suffix);
    Builder *builder = begin_function(nest->arena, extract->host, name, LLVMGlobalGetValueType(extract->function));
    add_attribute(builder->function, LLVMAttributeFunctionIndex, "nounwind");
    return builder;
}

Evaluator *begin_launcher(Nest *nest, const char *suffix)
{
    Builder *builder = begin_like_extract(nest, suffix);
    add_attribute(builder->function, LLVMAttributeFunctionIndex, "noinline");
    add_attribute(builder->function, LLVMAttributeFunctionIndex, "optsize");
    /* The host keeps its values in registers across a call that it seldom makes. */
    LLVMSetFunctionCallConv(builder->function, LLVMPreserveMostCallConv);
    return evaluator_new(nest, builder, new_block(builder, "refused"));
}

static LLVMValueRef build_trips(Evaluator *evaluator, const Poly *end)
{
    Nest *nest = evaluator->arithmetic.nest;
    return build_poly(&evaluator->arithmetic, poly_subtract(nest->arena, end, nest->root->first));
}

void return_call(Builder *builder, LLVMValueRef launcher)
{
    LLVMBuildRet(builder->ir, forward_call(builder, launcher));
}

static LLVMValueRef build_launcher(Lowered *lowered, const Formula *work_estimate, int *probe_count)
{
    const Kernel *kernel = lowered->kernel;
    Evaluator *evaluator = begin_launcher(kernel->nest, "launch");
    Builder *builder = evaluator->arithmetic.builder;
    lowered->descriptor = build_nest_descriptor(builder, kernel);

    insist(evaluator, LLVMBuildICmp(builder->ir, LLVMIntSGE, build_trips(evaluator, kernel->plan->end),
                                    constant_word(builder, 2), ""));
    LLVMValueRef work = evaluate_formula(evaluator, work_estimate);
    check_guards(evaluator, work);
    LLVMValueRef total = build_record(builder, kernel->partials.size),
                 launch = build_record(builder, sizeof(HeddleLaunch));
    store_launch(evaluator, kernel, work, total, launch);
    Results results = prepare_results(evaluator, kernel);
    insist_on_answer(evaluator, "heddle_launch", (LLVMValueRef[]){lowered->descriptor, launch}, 2);
    store_results(evaluator, &results, total);
    LLVMBuildRet(builder->ir, constant_truth(builder, true));

    build_in(builder, evaluator->refusal);
    call_external(builder, "heddle_decline", LLVMVoidTypeInContext(builder->context), &lowered->descriptor, 1);
    LLVMBuildRet(builder->ir, constant_truth(builder, false));
    *probe_count = evaluator->probe_count;
    return builder->function;
}

/* Returns the constant that will hold the launch's HeddleThreadsRole, once the spans are known. */
static LLVMValueRef yield_to_device(Evaluator *estimator, const Plan *plan, LLVMValueRef work,
                                    LLVMBasicBlockRef unlaunched)
{
    Builder *builder = estimator->arithmetic.builder;
    LLVMValueRef role = constant_global(builder, constant_word(builder, HEDDLE_THREADS_ANNOUNCED));
    LLVMValueRef arguments[] = {driver_opener(builder, plan->nest->program->surroundings.device),
                                LLVMBuildLoad2(builder->ir, builder->word, role, ""), work,
                                build_trips(estimator, plan->end)};
    LLVMBasicBlockRef goes_on = begin_if(builder, LLVMBuildIsNotNull(builder->ir, arguments[1], ""));
    LLVMValueRef yields = call_span_function(
        builder,
        plan->nest->program->surroundings.is_cluster ? "heddle_threads_yield_to_cluster" : "heddle_threads_yield",
        builder->word, arguments, COUNT(arguments));
    LLVMBuildCondBr(builder->ir, LLVMBuildIsNotNull(builder->ir, yields, ""), unlaunched, goes_on);
    build_in(builder, goes_on);
    return role;
}

static void expect_false(Builder *builder, LLVMValueRef branch)
{
    static const char name[] = "branch_weights";
    LLVMTypeRef weight = LLVMInt32TypeInContext(builder->context);
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(builder->context, name, sizeof name - 1),
                                 LLVMValueAsMetadata(LLVMConstInt(weight, 1, false)),
                                 LLVMValueAsMetadata(LLVMConstInt(weight, 2000, false))};
    LLVMSetMetadata(branch, metadata_kind(branch, "prof"),
                    LLVMMetadataAsValue(builder->context, LLVMMDNodeInContext2(builder->context, weights, 3)));
}

Lowered lower_plan(const Plan *plan)
{
    Nest *nest = plan->nest;
    const Formula *work = estimate_work(nest, NULL);
    int probe_count;
    Lowered lowered = {.kernel = build_kernel(plan, false)};
    LLVMValueRef launcher = build_launcher(&lowered, work, &probe_count);

    Builder *builder = begin_like_extract(nest, "gate");
    Evaluator *estimator = evaluator_new(nest, builder, NULL);
    estimator->announces = nest->program->surroundings.has_spans;
    LLVMValueRef estimate = evaluate_formula(estimator, work);
    /* Sizes for which tiles do not pay count as no work, which is enough only where launches are forced. */
    if (plan->pays)
        estimate =
            LLVMBuildSelect(builder->ir, evaluate_test(estimator, plan->pays), estimate, constant_word(builder, 0), "");
    LLVMValueRef floor = LLVMBuildMul(builder->ir, load_work_floor(builder),
                                      constant_word(builder, 1 + (FLOORS_PER_PROBE * probe_count)), "");
    LLVMBasicBlockRef test = current_block(builder),
                      too_small = begin_if(builder, LLVMBuildICmp(builder->ir, LLVMIntSGE, estimate, floor, ""));
    expect_false(builder, LLVMGetBasicBlockTerminator(test));
    if (estimator->announces)
        lowered.role = yield_to_device(estimator, plan, estimate, too_small);
    return_call(builder, launcher);
    build_in(builder, too_small);
    LLVMBuildRet(builder->ir, constant_truth(builder, false));
    lowered.gate = builder->function;
    return lowered;
}
