#include "transform/kernel.h"
#include "transform/deferred_extremes.h"

#include "analysis/footprint.h"
#include "transform/target.h"

#include "runtime/device_call.h"
#include <errno.h>
#include <llvm-c/DebugInfo.h>
#include <stddef.h>

/* A private array up to this size is a variable of the kernel, which LLVM may keep in registers. */
enum { LARGEST_OWN_ARRAY = 4096, OWN_ARRAY_ALIGNMENT = 64 };

LLVMValueRef load_capture(Kernel *kernel, Capture capture, LLVMTypeRef type)
{
    capture.offset = kernel->environment_size;
    PUSH(kernel->nest->arena, kernel->captures, capture);
    kernel->environment_size += (store_size(kernel->builder->module, type) + 7) / 8 * 8;
    return load_at(kernel->entry, type, LLVMGetParam(kernel->builder->function, KERNEL_ENVIRONMENT), capture.offset);
}

LLVMValueRef captured(Kernel *kernel, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) && !LLVMIsAArgument(value))
        return value;
    LLVMValueRef own = map_get(&kernel->values, value);
    if (own)
        return own;
    if (LLVMIsAAllocaInst(value)) {
        own = build_copy(kernel->entry, value);
        kernel->frame_size += (int64_t)bridge_object_size(kernel->builder->module, value);
    } else {
        own = load_capture(kernel, (Capture){.value = value}, LLVMTypeOf(value));
    }
    map_put(kernel->nest->arena, &kernel->values, value, own);
    return own;
}

LLVMValueRef captured_formula(Kernel *kernel, const Formula *formula)
{
    int64_t constant;
    if (formula_is_constant(formula, &constant))
        return constant_word(kernel->builder, constant);
    if (!map_get(&kernel->values, formula))
        map_put(kernel->nest->arena, &kernel->values, formula,
                load_capture(kernel, (Capture){.formula = formula}, kernel->builder->word));
    return map_get(&kernel->values, formula);
}

LLVMValueRef captured_symbol(Kernel *kernel, const Symbol *symbol)
{
    for (int end = 0; end < 2 * kernel->plan->rank; end++)
        if (symbol == kernel->plan->ends[end / 2][end % 2])
            return load_at(kernel->entry, kernel->entry->word, LLVMGetParam(kernel->entry->function, KERNEL_BOX),
                           (int64_t)((end % 2 ? offsetof(HeddleBox, end) : offsetof(HeddleBox, begin)) +
                                     (end / 2 * sizeof(int64_t))));
    return captured(kernel, symbol->value);
}

static LLVMValueRef load_base(Kernel *kernel, int number)
{
    return load_at(kernel->entry, kernel->entry->pointer, LLVMGetParam(kernel->entry->function, KERNEL_BASES),
                   number * (int64_t)sizeof(void *));
}

LLVMValueRef scratch_base(Kernel *kernel, bool is_shared)
{
    return kernel->is_for_device ? LLVMGetParam(kernel->builder->function, KERNEL_BASES) : load_base(kernel, is_shared);
}

bool keep_in_frame(Kernel *kernel, const Copy *copy, int64_t largest)
{
    int64_t size = object_size(kernel->nest, copy->object);
    if (copy->reduction.op || copy->is_live_after || !size || size > largest)
        return false;
    unsigned alignment = LLVMGetAlignment(host_value(kernel->nest, copy->object->pointer));
    LLVMValueRef base = build_record(kernel->entry, size);
    if (!kernel->is_for_device)
        LLVMSetAlignment(base, alignment > OWN_ARRAY_ALIGNMENT ? alignment : OWN_ARRAY_ALIGNMENT);
    kernel->frame_size += size;
    map_put(kernel->nest->arena, &kernel->values, copy, base);
    return true;
}

static void provide_copy(Kernel *kernel, const Copy *copy)
{
    if (keep_in_frame(kernel, copy, LARGEST_OWN_ARRAY))
        return;
    map_put(kernel->nest->arena, &kernel->values, copy, load_base(kernel, kernel->copies.count));
    PUSH(kernel->nest->arena, kernel->copies, copy);
}

/* Moves a partial result between the block's record and a variable of the kernel. */
static void transfer(Kernel *kernel, Map *variables, const Scalar *scalar, LLVMTypeRef type, int64_t offset)
{
    Builder *builder = kernel->builder;
    LLVMValueRef record = LLVMGetParam(builder->function, KERNEL_PARTIAL), variable = map_get(variables, scalar);
    if (variable) {
        store_at(builder, record, offset, LLVMBuildLoad2(builder->ir, type, variable, ""));
        return;
    }
    variable = build_variable(builder, type);
    LLVMBuildStore(builder->ir, load_at(builder, type, record, offset), variable);
    map_put(builder->arena, variables, scalar, variable);
}

void transfer_partials(Kernel *kernel)
{
    if (kernel->plan->cut && has_results_by_rows(kernel->plan))
        return;
    EACH (partial, kernel->partials.list) {
        transfer(kernel, &kernel->values, partial.scalar, partial.type, partial.offset);
        if (partial.flag_offset >= 0)
            transfer(kernel, &kernel->flags, partial.scalar, LLVMInt8TypeInContext(kernel->builder->context),
                     partial.flag_offset);
    }
}

static void report_bad_root(Kernel *kernel)
{
    Builder *builder = kernel->builder;
    LLVMBasicBlockRef after =
        begin_if(builder, LLVMBuildLoad2(builder->ir, LLVMInt1TypeInContext(builder->context), kernel->bad_root, ""));
    LLVMValueRef location = call_external(builder, "__errno_location", builder->pointer, NULL, 0);
    LLVMBuildStore(builder->ir, LLVMConstInt(LLVMInt32TypeInContext(builder->context), EDOM, false), location);
    end_if(builder, after);
}

void begin_kernel(Kernel *kernel, const char *suffix)
{
    Arena *arena = kernel->nest->arena;
    const Extract *extract = kernel->nest->extract;
    const char *name = arena_format(arena, "%s.%s", symbol_name(extract->function), suffix);
    Builder *builder = kernel->builder =
        begin_function(arena, extract->host, name, procedure_type(extract->host, KERNEL_PARAMETERS, 0));
    for (unsigned i = 0; i < KERNEL_PARAMETERS; i++)
        add_attribute(builder->function, i + 1, "noalias");
    add_attribute(builder->function, LLVMAttributeFunctionIndex, "nounwind");
    if (has_attribute(extract->host, "sanitize_address"))
        add_attribute(builder->function, LLVMAttributeFunctionIndex, "sanitize_address");
    if (kernel->is_for_device)
        mark_for_device(builder->function);
    else
        avoid_gathers(builder->function);
    if (!kernel->is_for_device && kernel->plan->cut)
        use_full_vectors(builder->function);
    LLVMMetadataRef subprogram = LLVMGetSubprogram(extract->function);
    if (subprogram && !kernel->is_for_device) {
        bridge_move_subprogram(extract->function, builder->function);
        LLVMSetCurrentDebugLocation2(builder->ir, LLVMDIBuilderCreateDebugLocation(builder->context,
                                                                                   LLVMDISubprogramGetLine(subprogram),
                                                                                   0, subprogram, NULL));
    }
    LLVMBasicBlockRef start = new_block(builder, "start");
    kernel->entry = builder_for(arena, builder->function);
    build_before(kernel->entry, LLVMBuildBr(builder->ir, start));
    build_in(builder, start);
}

/* A tile that is not clear is halved until it is, or is small. Returns whether it is clear. */
static LLVMValueRef halve_unless_clear(Kernel *kernel)
{
    Builder *builder = kernel->builder;
    LLVMValueRef is_clear = build_box_test(kernel, kernel->plan->is_clear);
    LLVMBasicBlockRef whole = begin_if(builder, LLVMBuildNot(builder->ir, is_clear, ""));
    LLVMValueRef arguments[KERNEL_PARAMETERS + 2] = {builder->function};
    LLVMGetParams(builder->function, arguments + 1);
    arguments[KERNEL_PARAMETERS + 1] = constant_word(builder, kernel->plan->smallest_side);
    LLVMValueRef is_halved = call_external(builder, "heddle_halve", builder->word, arguments, COUNT(arguments));
    LLVMBasicBlockRef small = begin_if(builder, LLVMBuildIsNotNull(builder->ir, is_halved, ""));
    LLVMBuildRetVoid(builder->ir);
    build_in(builder, small);
    end_if(builder, whole);
    return is_clear;
}

static void build_either_loops(Kernel *kernel, LLVMValueRef is_clear)
{
    Builder *builder = kernel->builder;
    LLVMBasicBlockRef otherwise = begin_if(builder, is_clear), after = new_block(builder, "done");
    build_loops(kernel, kernel->plan->clear_loops);
    LLVMBuildBr(builder->ir, after);
    build_in(builder, otherwise);
    build_loops(kernel, kernel->plan->loops);
    end_if(builder, after);
}

Kernel *build_kernel(const Plan *plan, bool is_for_ranks)
{
    Nest *nest = plan->nest;
    Kernel *kernel = NEW(nest->arena, Kernel);
    *kernel = (Kernel){.plan = plan,
                       .nest = nest,
                       .partials = lay_out_partials(nest),
                       .is_for_ranks = is_for_ranks,
                       .environment_size = is_for_ranks ? offsetof(HeddleCall, scratch) : 0};
    begin_kernel(kernel, plan->cut ? "tile" : "kernel");
    Builder *builder = kernel->builder;
    LLVMValueRef is_clear = plan->clear_loops ? halve_unless_clear(kernel) : NULL;
    for (int i = 0; !plan->cut && i < nest->copies.count; i++)
        provide_copy(kernel, nest->copies.items[i]);
    transfer_partials(kernel);
    if (nest->errno_setters.count && only_roots_set_errno(nest)) {
        kernel->bad_root = build_variable(builder, LLVMInt1TypeInContext(builder->context));
        LLVMBuildStore(builder->ir, constant_truth(builder, false), kernel->bad_root);
    }
    if (is_clear)
        build_either_loops(kernel, is_clear);
    else
        build_loops(kernel, plan->loops);
    transfer_partials(kernel);
    if (kernel->bad_root)
        report_bad_root(kernel);
    LLVMBuildRetVoid(builder->ir);
    bridge_tidy_blocks(builder->function);
    defer_extremes(nest, builder->function);
    /* An earlier kernel of the same extract has taken its subprogram. */
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(LLVMGetBasicBlockTerminator(nest->root->header->ir));
    if (location && !LLVMGetSubprogram(builder->function))
        bridge_adopt_locations(builder->function, location);
    return kernel;
}
