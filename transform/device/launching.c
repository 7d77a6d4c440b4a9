/* The launcher and the gate of a nest for a device or a cluster. */
#include "transform/announcing.h"
#include "transform/device/device.h"
#include "transform/results.h"

#include <stddef.h>

/* The HeddleDeviceStages, or NULL. */
static LLVMValueRef build_stages(Builder *builder, DevicePlan *device)
{
    Values stages = {0};
    for (const Stage *stage = device->stages.items; stage != device->stages.items + device->stages.count; stage++) {
        PUSH(builder->arena, stages, constant_word(builder, stage->kind));
        PUSH(builder->arena, stages, constant_word(builder, stage->rank));
        for (int dimension = 0; dimension < HEDDLE_STAGE_RANK; dimension++)
            PUSH(builder->arena, stages, constant_word(builder, depth_of(stage->loops[dimension])));
        PUSH(builder->arena, stages, build_codes(builder, device, stage));
        if (!LAST(stages))
            return NULL;
    }
    return constant_global(builder, constant_record(builder, stages));
}

LLVMValueRef build_device_descriptor(Builder *builder, DevicePlan *device, Lowered on_threads)
{
    LLVMValueRef stages = build_stages(builder, device);
    if (!stages)
        return NULL;

    Nest *nest = device->plan.nest;
    const Partials *partials = &on_threads.kernel->partials;
    const Stage *heavy = main_stage(device);
    Loop *loops[HEDDLE_MAX_RANK];
    int count = 0;
    for (int depth = 1; depth <= heavy->statement->loop->depth; depth++)
        for (int dimension = 0; dimension < HEDDLE_MAX_RANK; dimension++)
            if (depth_of(heavy->loops[dimension]) == depth)
                loops[count++] = heavy->loops[dimension];
    Values fields = {0};
    PUSH(nest->arena, fields, constant_word(builder, HEDDLE_DEVICE_ABI_VERSION));
    PUSH(nest->arena, fields, LLVMConstNull(builder->pointer));
    PUSH(nest->arena, fields, driver_opener(builder, nest->program->surroundings.device));
    PUSH(nest->arena, fields, on_threads.descriptor);
    PUSH(nest->arena, fields, constant_word(builder, count));
    add_source_loops(builder, nest, loops, count, &fields);
    PUSH(nest->arena, fields,
         partials->size ? build_combine(nest, partials, COMBINE_PARTIALS) : LLVMConstNull(builder->pointer));
    PUSH(nest->arena, fields, constant_word(builder, partials->size));
    PUSH(nest->arena, fields, constant_word(builder, device->reports_errno));
    PUSH(nest->arena, fields, constant_word(builder, device->stages.count));
    PUSH(nest->arena, fields, stages);
    return build_descriptor_global(builder, fields);
}

static LLVMValueRef store_boxes(Evaluator *evaluator, const DevicePlan *device)
{
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef boxes = build_record(builder, device->stages.count * (int64_t)sizeof(HeddleStageBox));
    for (int number = 0; number < device->stages.count; number++)
        for (int dimension = 0; dimension < HEDDLE_STAGE_RANK; dimension++) {
            Interval side = device->stages.items[number].box[dimension];
            int64_t at = (number * (int64_t)sizeof(HeddleStageBox)) + (dimension * (int64_t)sizeof(int64_t));
            if (!side.low)
                continue;
            store_at(builder, boxes, at, evaluate_formula(evaluator, side.low));
            store_at(builder, boxes, at + (int64_t)offsetof(HeddleStageBox, end),
                     build_operation(&evaluator->arithmetic, LLVMAdd, evaluate_formula(evaluator, side.high),
                                     constant_word(builder, 1)));
        }
    return boxes;
}

/* The HeddleDeviceLaunch. */
static LLVMValueRef store_device_launch(Evaluator *evaluator, const DevicePlan *device, const Kernel *on_threads,
                                        LLVMValueRef work, LLVMValueRef total)
{
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef launch = build_record(builder, sizeof(HeddleDeviceLaunch)),
                 start = store_launch(evaluator, on_threads, work, total, launch);
    store_footprint(evaluator,
                    offset_pointer(builder, launch, constant_word(builder, offsetof(HeddleDeviceLaunch, footprint))),
                    NULL);
    if (!device)
        return launch;
    LLVMValueRef call = build_record(builder, device->last_piece->environment_size);
    LLVMBuildMemCpy(builder->ir, offset_pointer(builder, call, constant_word(builder, sizeof(HeddleCall))), 1, start, 1,
                    constant_word(builder, on_threads->partials.size));
    store_captures(evaluator, device->last_piece, call);
    store_at(builder, launch, offsetof(HeddleDeviceLaunch, boxes), store_boxes(evaluator, device));
    store_at(builder, launch, offsetof(HeddleDeviceLaunch, call), call);
    store_at(builder, launch, offsetof(HeddleDeviceLaunch, scratch_bytes),
             device->plan.cut ? evaluate_formula(evaluator, device->plan.scratch_bytes) : constant_word(builder, 0));
    store_at(builder, launch, offsetof(HeddleDeviceLaunch, bytes_per_thread),
             evaluate_formula(evaluator, device->bytes_per_thread));
    return launch;
}

static void store_for_narrowing(Evaluator *evaluator, LLVMValueRef launch, const Symbols *inputs)
{
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef record = build_record(builder, (int64_t)LLVMCountParams(builder->function) * RESULT_SLOT_BYTES);
    for (unsigned i = 0; i < LLVMCountParams(builder->function); i++)
        store_at(builder, record, (int64_t)i * RESULT_SLOT_BYTES, LLVMGetParam(builder->function, i));
    store_at(builder, launch, offsetof(HeddleDeviceLaunch, arguments), record);
    LLVMValueRef words = build_record(builder, inputs->count * (int64_t)sizeof(int64_t));
    for (int i = 0; i < inputs->count; i++)
        store_at(builder, words, i * (int64_t)sizeof(int64_t), build_symbol(&evaluator->arithmetic, inputs->items[i]));
    store_at(builder, launch, offsetof(HeddleDeviceLaunch, narrowing_inputs), words);
}

/* If a guard fails the footprint means nothing, so the span ends. Otherwise the loop is announced as the host's, even
 * where it has no iterations. */
static void build_launcher(Evaluator *evaluator, Departure departure)
{
    const Kernel *on_threads = departure.kernel;
    Nest *nest = on_threads->nest;
    Builder *builder = evaluator->arithmetic.builder;
    evaluator->announces = true;
    evaluator->scanner = "heddle_scan_once";
    LLVMValueRef work = evaluate_formula(evaluator, estimate_work(nest, NULL));
    check_guards(evaluator, work);
    LLVMValueRef total = build_record(builder, on_threads->partials.size),
                 launch = store_device_launch(evaluator, departure.device, on_threads, work, total);
    if (departure.narrowing_inputs)
        store_for_narrowing(evaluator, launch, departure.narrowing_inputs);
    Results results = prepare_results(evaluator, on_threads);
    insist(evaluator, constant_truth(builder, true));
    LLVMValueRef has_run =
        call_span_function(builder, departure.launch, builder->word, (LLVMValueRef[]){departure.descriptor, launch}, 2);
    LLVMBasicBlockRef unlaunched = begin_if(builder, LLVMBuildIsNotNull(builder->ir, has_run, ""));
    store_results(evaluator, &results, total);
    if (nest->program->surroundings.hoisting == HOIST_NOWHERE)
        call_in_span(builder, "heddle_end_span", NULL, 0);
    LLVMBuildRet(builder->ir, constant_truth(builder, true));

    build_in(builder, evaluator->refusal);
    call_in_span(builder, "heddle_end_span", NULL, 0);
    end_if(builder, unlaunched);
    LLVMBuildRet(builder->ir, constant_truth(builder, false));
}

/* Within a span even the smallest nest goes to the launcher, since its data may be on a device. */
LLVMValueRef lower_departure(Evaluator *evaluator, Departure departure)
{
    Nest *nest = departure.kernel->nest;
    LLVMValueRef launcher = evaluator->arithmetic.builder->function;
    build_launcher(evaluator, departure);
    Builder *builder = begin_like_extract(nest, "device_gate");
    LLVMBasicBlockRef launch = begin_if(builder, LLVMBuildNot(builder->ir, build_is_in_span(builder), ""));
    LLVMValueRef work = evaluate_formula(evaluator_new(nest, builder, NULL), estimate_work(nest, NULL));
    LLVMBasicBlockRef unlaunched =
        begin_if(builder, LLVMBuildICmp(builder->ir, LLVMIntSGE, work, load_work_floor(builder), ""));
    LLVMValueRef appeals =
        call_span_function(builder, departure.appeals, builder->word, (LLVMValueRef[]){departure.descriptor, work}, 2);
    LLVMBuildCondBr(builder->ir, LLVMBuildIsNotNull(builder->ir, appeals, ""), launch, unlaunched);
    build_in(builder, launch);
    return_call(builder, launcher);
    build_in(builder, unlaunched);
    LLVMBuildRet(builder->ir, constant_truth(builder, false));
    return builder->function;
}

LLVMValueRef lower_device_plan(DevicePlan *device, Lowered on_threads)
{
    Evaluator *evaluator = begin_launcher(device->plan.nest, "offload");
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef descriptor = build_device_descriptor(builder, device, on_threads);
    if (descriptor)
        return lower_departure(evaluator, (Departure){on_threads.kernel, device, descriptor, "heddle_device_appeals",
                                                      "heddle_launch_on_device"});
    LLVMDeleteFunction(builder->function);
    return NULL;
}
