/* Private arrays and reduction arrays on a device. */
#include "analysis/copies.h"
#include "analysis/footprint.h"
#include "analysis/guards.h"
#include "analysis/names.h"
#include "transform/atomic_updates.h"
#include "transform/device/device.h"

#include <stddef.h>

enum { LARGEST_ARRAY_IN_FRAME = 512, ALIGNMENT = 16 };

const char *obstacle_in_copies(Nest *nest)
{
    EACH (copy, nest->copies) {
        Copy proved = *copy;
        const char *name = object_name(nest, copy->object);
        if (copy->reduction.op && (!is_reduction_array(nest, &proved) || proved.reduction.op != copy->reduction.op ||
                                   atomic_operation(copy) < 0))
            return arena_format(nest->arena, "a device has no atomic instruction for the updates of `%s`", name);
        if (copy->copies_in && !assume_scratch_of(nest, copy->object, nest->root))
            return arena_format(nest->arena, "every thread would need a copy of the contents of `%s`", name);
    }
    return NULL;
}

/* With a loop that is not rectangular, the box's last point might be no iteration. */
bool can_have_thread_copies(Nest *nest, const Loop *loop)
{
    int guard_count = nest->guards.count;
    bool can = true;
    EACH (copy, nest->copies)
        can =
            can && (copy->reduction.op ||
                    ((copy->copies_in ? assume_scratch_of : is_scratch_of)(nest, copy->object, loop) &&
                     (!copy->is_live_after || (is_rectangular(loop) && last_iteration_writes_all(nest, copy, loop)))));
    if (!can)
        withdraw_guards(nest, guard_count);
    return can;
}

static LLVMValueRef load_from_point(Kernel *kernel, size_t offset)
{
    return load_at(kernel->entry, kernel->entry->word, LLVMGetParam(kernel->entry->function, KERNEL_BOX),
                   (int64_t)offset);
}

static const Formula *rounded_down(Arena *arena, const Formula *bytes)
{
    const Formula *alignment = formula_constant(arena, ALIGNMENT);
    return formula_multiply(arena, formula_quotient(arena, bytes, alignment), alignment);
}

/* Where all its accesses have one type, the threads' copies are interleaved, so that a warp reads neighbours. */
static void provide_in_scratch(DevicePlan *device, Kernel *kernel, const Copy *copy)
{
    Nest *nest = kernel->nest;
    Arena *arena = nest->arena;
    Builder *entry = kernel->entry;
    const Formula *low = rounded_down(arena, copy->bytes.low), *start = device->bytes_per_thread;
    const Formula *size = formula_max(
        arena, formula_constant(arena, 0),
        rounded_down(arena, formula_offset(arena, formula_subtract(arena, copy->bytes.high, low), ALIGNMENT)));
    device->bytes_per_thread = formula_add(arena, start, size);
    if (!device->bytes_per_thread)
        return;
    LLVMTypeRef element = common_element(nest, &copy->references);
    int64_t width = element ? store_size(entry->module, element) : 0;
    bool interleaves = width && ALIGNMENT % width == 0;
    LLVMValueRef threads = load_from_point(kernel, offsetof(Point, threads)), one = constant_word(entry, 1),
                 spread = interleaves ? threads : one;
    LLVMValueRef own = LLVMBuildMul(entry->ir, load_from_point(kernel, offsetof(Point, thread)),
                                    interleaves ? constant_word(entry, width) : captured_formula(kernel, size), "");
    own = build_sum(entry, own, LLVMBuildMul(entry->ir, threads, captured_formula(kernel, start), ""));
    own = build_difference(entry, own, LLVMBuildMul(entry->ir, spread, captured_formula(kernel, low), ""));
    LLVMValueRef base = offset_pointer(entry, scratch_base(kernel, true), own);
    if (copy->is_live_after) {
        /* The last iteration writes all that any does, and does so in the original. */
        const Stage *stage = device->stages.items;
        LLVMValueRef is_last = constant_truth(entry, true);
        for (int dimension = HEDDLE_MAX_RANK - stage->rank; dimension < HEDDLE_MAX_RANK; dimension++) {
            LLVMValueRef coordinate = captured_symbol(kernel, device->plan.ends[dimension][0]);
            is_last = LLVMBuildAnd(entry->ir, is_last,
                                   LLVMBuildICmp(entry->ir, LLVMIntEQ, coordinate,
                                                 captured_formula(kernel, stage->box[dimension].high), ""),
                                   "");
        }
        base = LLVMBuildSelect(entry->ir, is_last, captured(kernel, copy->object->base->value), base, "");
        spread = LLVMBuildSelect(entry->ir, is_last, one, spread, "");
    }
    map_put(arena, &kernel->values, copy, base);
    map_put(arena, &kernel->spreads, copy, spread);
}

void provide_thread_copies(DevicePlan *device, Kernel *kernel)
{
    EACH (copy, kernel->nest->copies)
        if (!copy->reduction.op && !keep_in_frame(kernel, copy, LARGEST_ARRAY_IN_FRAME))
            provide_in_scratch(device, kernel, copy);
}
