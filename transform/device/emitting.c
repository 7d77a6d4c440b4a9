/* Turns a framed module into PTX, or into a function of the host for the simulated device. */
#include "bridge/modules.h"
#include "transform/device/device.h"

#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

static const char triple[] = "nvptx64-nvidia-cuda";

static void drop_string_attributes(Arena *arena, LLVMValueRef function)
{
    unsigned count = LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex), length;
    LLVMAttributeRef *attributes = NEW_ARRAY(arena, LLVMAttributeRef, count + 1);
    LLVMGetAttributesAtIndex(function, LLVMAttributeFunctionIndex, attributes);
    for (unsigned i = 0; i < count; i++)
        if (LLVMIsStringAttribute(attributes[i])) {
            const char *name = LLVMGetStringAttributeKind(attributes[i], &length);
            LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, length);
        }
}

/* Leaves `entry` as the only function that must stay, with no trace of the targets that the others came from. */
static void absorb_into(Arena *arena, LLVMModuleRef module, LLVMValueRef entry)
{
    EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function) || function == entry)
            continue;
        drop_string_attributes(arena, function);
        LLVMSetLinkage(function, LLVMInternalLinkage);
        if (!has_attribute(function, "noinline"))
            add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
    }
}

static void run_passes(LLVMModuleRef module, const char *pipeline, LLVMTargetMachineRef machine)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPasses(module, pipeline, machine, options));
    LLVMDisposePassBuilderOptions(options);
}

/* Whether the module needs a function from outside whose name starts with `prefix`. */
static bool lacks_function(LLVMModuleRef module, const char *prefix)
{
    EACH_FUNCTION (function, module)
        if (LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) && LLVMGetFirstUse(function) &&
            strncmp(symbol_name(function), prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

static Builder *build_entry(Arena *arena, LLVMModuleRef module, const char *name)
{
    LLVMValueRef frame = LLVMGetNamedFunction(module, "heddle_kernel_frame");
    Builder *builder = builder_for(arena, LLVMAddFunction(module, name, LLVMGlobalGetValueType(frame)));
    begin_block(builder, "entry");
    build_call(builder, frame, (LLVMValueRef[]){LLVMGetParam(builder->function, 0)}, 1);
    LLVMBuildRetVoid(builder->ir);
    add_attribute(builder->function, LLVMAttributeFunctionIndex, "convergent");
    add_attribute(builder->function, LLVMAttributeFunctionIndex, "nounwind");
    return builder;
}

/* The call is the kernel's one parameter. */
static LLVMValueRef build_kernel_entry(Arena *arena, LLVMModuleRef module, int64_t call_bytes, int least_blocks)
{
    Builder *builder = build_entry(arena, module, "heddle_kernel");
    LLVMValueRef entry = builder->function;
    LLVMTypeRef call = LLVMArrayType2(builder->word, (uint64_t)call_bytes / sizeof(int64_t));
    LLVMSetFunctionCallConv(entry, LLVMPTXKernelCallConv);
    LLVMAddAttributeAtIndex(entry, 1, LLVMCreateTypeAttribute(builder->context, attribute_kind("byval"), call));
    LLVMSetParamAlignment(LLVMGetParam(entry, 0), sizeof(int64_t));
    LLVMAddTargetDependentFunctionAttr(entry, "nvvm.maxntid", arena_format(arena, "%d", HEDDLE_BLOCK));
    if (least_blocks)
        LLVMAddTargetDependentFunctionAttr(entry, "nvvm.minctasm", arena_format(arena, "%d", least_blocks));
    return entry;
}

static void release_machine(void *machine)
{
    LLVMDisposeTargetMachine(machine);
}

/* Each capability gets the oldest PTX that has it, which the most drivers can read. */
static LLVMTargetMachineRef machine_for(Arena *arena, int capability)
{
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
        LLVMGetTargetFromName("nvptx64"), triple, arena_format(arena, "sm_%d", capability),
        capability < 90 ? "+ptx70" : "+ptx78", LLVMCodeGenLevelAggressive, LLVMRelocDefault, LLVMCodeModelDefault);
    arena_defer(arena, release_machine, machine);
    return machine;
}

LLVMValueRef emit_ptx(Builder *builder, LLVMModuleRef module, int capability, int64_t call_bytes, int least_blocks)
{
    Arena *arena = builder->arena;
    LLVMTargetMachineRef machine = machine_for(arena, capability);
    LLVMValueRef entry = build_kernel_entry(arena, module, call_bytes, least_blocks);
    if (lacks_function(module, "__nv_") && !bridge_link_needed(module, find_libdevice(arena)))
        return NULL;
    absorb_into(arena, module, entry);
    run_passes(module, "globaldce,always-inline,default<O3>", machine);
    LLVMMemoryBufferRef text;
    char *error;
    if (lacks_function(module, "") ||
        LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &error, &text))
        return NULL;
    LLVMValueRef image =
        LLVMConstStringInContext2(builder->context, LLVMGetBufferStart(text), LLVMGetBufferSize(text), false);
    LLVMDisposeMemoryBuffer(text);
    return constant_global(builder, image);
}

static const char *simulated_name(const char *name)
{
    static const char *const names[][2] = {{"llvm.nvvm.read.ptx.sreg.tid.x", "heddle_simulated_thread"},
                                           {"llvm.nvvm.read.ptx.sreg.ntid.x", "heddle_simulated_threads"},
                                           {"llvm.nvvm.read.ptx.sreg.ctaid.x", "heddle_simulated_block"},
                                           {"llvm.nvvm.read.ptx.sreg.nctaid.x", "heddle_simulated_blocks"},
                                           {"llvm.nvvm.barrier.cta.sync.aligned.all", "heddle_simulated_barrier"},
                                           {"llvm.nvvm.shfl.sync.idx.i32", "heddle_simulated_shuffle"},
                                           {"heddle_shared", "heddle_simulated_shared"}};
    for (int i = 0; i < COUNT(names); i++)
        if (strcmp(name, names[i][0]) == 0)
            return names[i][1];
    return NULL;
}

/* What stands in the host's module for a global of the device's. */
static LLVMValueRef simulated_version(void *context, LLVMValueRef global)
{
    LLVMModuleRef module = context;
    if (!LLVMIsDeclaration(global)) {
        bridge_move_global(global, module);
        return global;
    }
    const char *own = simulated_name(symbol_name(global)), *name = own ? own : symbol_name(global);
    LLVMValueRef declaration = bridge_find_global(module, name);
    if (!declaration)
        declaration = LLVMIsAFunction(global)
                          ? LLVMAddFunction(module, name, LLVMGlobalGetValueType(global))
                          : LLVMAddGlobalInAddressSpace(module, LLVMGlobalGetValueType(global), name,
                                                        LLVMGetPointerAddressSpace(LLVMTypeOf(global)));
    if (own)
        LLVMSetVisibility(declaration, LLVMHiddenVisibility);
    return declaration;
}

/* A barrier's call promises things that hold only where threads run side by side. */
static void forget_promises(Arena *arena, LLVMValueRef call)
{
    unsigned count = LLVMGetCallSiteAttributeCount(call, LLVMAttributeFunctionIndex);
    LLVMAttributeRef *attributes = NEW_ARRAY(arena, LLVMAttributeRef, count + 1);
    LLVMGetCallSiteAttributes(call, LLVMAttributeFunctionIndex, attributes);
    for (unsigned i = 0; i < count; i++)
        if (!LLVMIsStringAttribute(attributes[i]))
            LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, LLVMGetEnumAttributeKind(attributes[i]));
}

LLVMValueRef emit_simulated(Builder *builder, LLVMModuleRef module, int64_t call_bytes, bool synchronizes)
{
    Arena *arena = builder->arena;
    LLVMValueRef entry =
        build_entry(arena, module, arena_format(arena, "%s.simulated", symbol_name(builder->function)))->function;
    absorb_into(arena, module, entry);
    run_passes(module, "globaldce,always-inline,function(sroa,early-cse,instsimplify,simplifycfg),globaldce", NULL);
    bridge_move_global(entry, builder->module);
    bridge_replace_globals(entry, simulated_version, builder->module);
    bridge_copy_target_attributes(builder->function, entry);
    LLVMSetLinkage(entry, LLVMInternalLinkage);
    EACH_BLOCK (block, entry)
        EACH_INSTRUCTION (instruction, block)
            if (is_call(instruction) && !LLVMGetIntrinsicID(callee_of(instruction)))
                forget_promises(arena, instruction);
    LLVMValueRef fields[] = {entry, constant_word(builder, call_bytes), constant_word(builder, synchronizes)};
    return constant_global(builder, constant_record(builder, (Values){fields, COUNT(fields)}));
}
