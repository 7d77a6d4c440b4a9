#include "transform/kernel.h"

#include "analysis/footprint.h"

#include <errno.h>
#include <llvm-c/DebugInfo.h>

enum { ENVIRONMENT, BOX, PARTIAL, BASES, PARAMETER_COUNT };

/* A private array up to this size is a variable of the kernel, which LLVM may keep in registers. */
enum { LARGEST_OWN_ARRAY = 4096, OWN_ARRAY_ALIGNMENT = 64 };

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
        PUSH(kernel->nest->arena, kernel->captures, (Capture){value, kernel->environment_size});
        own = load_at(kernel->entry, LLVMTypeOf(value), LLVMGetParam(kernel->builder->function, ENVIRONMENT),
                      kernel->environment_size);
        kernel->environment_size += (store_size(kernel->builder->module, LLVMTypeOf(value)) + 7) / 8 * 8;
    }
    map_put(kernel->nest->arena, &kernel->values, value, own);
    return own;
}

static void provide_copy(Kernel *kernel, const Copy *copy)
{
    Builder *entry = kernel->entry;
    LLVMValueRef original = host_value(kernel->nest, copy->object->pointer), base;
    int64_t size = object_size(kernel->nest, copy->object);
    if (!copy->reduction.op && !copy->is_live_after && size && size <= LARGEST_OWN_ARRAY) {
        base = build_record(entry, size);
        LLVMSetAlignment(base, LLVMGetAlignment(original) > OWN_ARRAY_ALIGNMENT ? LLVMGetAlignment(original)
                                                                                : OWN_ARRAY_ALIGNMENT);
        kernel->frame_size += size;
    } else {
        base = load_at(entry, entry->pointer, LLVMGetParam(entry->function, BASES),
                       kernel->copies.count * (int64_t)sizeof(void *));
        PUSH(kernel->nest->arena, kernel->copies, copy);
    }
    map_put(kernel->nest->arena, &kernel->values, copy, base);
}

/* Moves a partial result between the block's record and a variable of the kernel. */
static void transfer(Kernel *kernel, Map *variables, const Scalar *scalar, LLVMTypeRef type, int64_t offset)
{
    Builder *builder = kernel->builder;
    LLVMValueRef record = LLVMGetParam(builder->function, PARTIAL), variable = map_get(variables, scalar);
    if (variable) {
        store_at(builder, record, offset, LLVMBuildLoad2(builder->ir, type, variable, ""));
        return;
    }
    variable = build_variable(builder, type);
    LLVMBuildStore(builder->ir, load_at(builder, type, record, offset), variable);
    map_put(builder->arena, variables, scalar, variable);
}

/* The first call brings the partial results in, and the second puts them back. */
static void transfer_partials(Kernel *kernel)
{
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

static void begin_kernel(Kernel *kernel)
{
    Arena *arena = kernel->nest->arena;
    const Extract *extract = kernel->nest->extract;
    const char *name = arena_format(arena, "%s.kernel", symbol_name(extract->function));
    Builder *builder = kernel->builder =
        begin_function(arena, extract->host, name, procedure_type(extract->host, PARAMETER_COUNT, 0));
    for (unsigned i = 0; i < PARAMETER_COUNT; i++)
        add_attribute(builder->function, i + 1, "noalias");
    add_attribute(builder->function, LLVMAttributeFunctionIndex, "nounwind");
    if (has_attribute(extract->host, "sanitize_address"))
        add_attribute(builder->function, LLVMAttributeFunctionIndex, "sanitize_address");
    LLVMMetadataRef subprogram = LLVMGetSubprogram(extract->function);
    if (subprogram) {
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

Kernel *build_kernel(const Plan *plan)
{
    Nest *nest = plan->nest;
    Kernel *kernel = NEW(nest->arena, Kernel);
    *kernel = (Kernel){.plan = plan, .nest = nest, .partials = lay_out_partials(nest)};
    begin_kernel(kernel);
    Builder *builder = kernel->builder;
    EACH (copy, nest->copies)
        provide_copy(kernel, copy);
    transfer_partials(kernel);
    if (nest->errno_setters.count && only_roots_set_errno(nest)) {
        kernel->bad_root = build_variable(builder, LLVMInt1TypeInContext(builder->context));
        LLVMBuildStore(builder->ir, constant_truth(builder, false), kernel->bad_root);
    }
    build_loops(kernel, LLVMGetParam(builder->function, BOX));
    transfer_partials(kernel);
    if (kernel->bad_root)
        report_bad_root(kernel);
    LLVMBuildRetVoid(builder->ir);
    bridge_tidy_blocks(builder->function);
    return kernel;
}
