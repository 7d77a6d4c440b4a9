/* The functions that the frames call. */
#include "transform/device/device.h"

static void delete_function(void *function)
{
    LLVMDeleteFunction(function);
}

static void add_piece(Nest *nest, Stage *stage, const char *name, LLVMValueRef function)
{
    arena_defer(nest->arena, delete_function, function);
    PUSH(nest->arena, stage->pieces, (Piece){name, function});
}

/* All pieces of a nest share one call, in which each has captures of its own. */
Kernel *begin_piece(DevicePlan *device)
{
    Nest *nest = device->plan.nest;
    Kernel *kernel = NEW(nest->arena, Kernel), *last = device->last_piece;
    *kernel = (Kernel){.plan = &device->plan, .nest = nest, .partials = lay_out_partials(nest), .is_for_device = true};
    kernel->environment_size = last ? last->environment_size : (int64_t)sizeof(HeddleCall) + kernel->partials.size;
    if (last)
        kernel->captures = last->captures;
    begin_kernel(kernel, "piece");
    return device->last_piece = kernel;
}

void end_piece(DevicePlan *device, Stage *stage, Kernel *kernel, const char *name)
{
    LLVMBuildRetVoid(kernel->builder->ir);
    add_piece(kernel->nest, stage, name, kernel->builder->function);
    if (!device->obstacle)
        device->obstacle = port_piece(kernel, device->reports_errno);
}

static void build_sweep_pieces(DevicePlan *device, Stage *stage)
{
    Nest *nest = device->plan.nest;
    Kernel *kernel = begin_piece(device);
    if (!device->plan.cut)
        provide_thread_copies(device, kernel);
    transfer_partials(kernel);
    build_loops(kernel, stage->body);
    transfer_partials(kernel);
    end_piece(device, stage, kernel, "heddle_body");
    if (kernel->partials.size)
        add_piece(nest, stage, "heddle_fold", build_combine(nest, &kernel->partials, COMBINE_ON_DEVICE));
    stage->traits = (FrameTraits){.rank = stage->rank,
                                  .is_unrolled = stage->kind == HEDDLE_UNROLLED_SWEEP,
                                  .partial_words = kernel->partials.size / (int64_t)sizeof(int64_t),
                                  .reports_errno = device->reports_errno};
    if (stage->traits.partial_words > HEDDLE_MOST_PARTIAL_WORDS)
        device->obstacle = "it has more reductions and last values than a kernel keeps in registers";
}

void build_pieces(DevicePlan *device)
{
    device->bytes_per_thread = formula_constant(device->plan.nest->arena, 0);
    for (Stage *stage = device->stages.items; stage != device->stages.items + device->stages.count; stage++)
        (stage->kind == HEDDLE_CONTRACTION ? build_contraction_pieces : build_sweep_pieces)(device, stage);
    if (!device->obstacle &&
        (!device->bytes_per_thread || device->last_piece->environment_size > HEDDLE_MOST_CALL_BYTES))
        device->obstacle = "it takes more values than a kernel's parameters can hold";
}
