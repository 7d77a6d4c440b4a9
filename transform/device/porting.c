/* Makes a piece stand alone: its callees inlined, and nothing left that a device cannot run. */
#include "analysis/effects.h"
#include "analysis/names.h"
#include "transform/device/device.h"

enum { MOST_INLINED_INSTRUCTIONS = 60000, LARGEST_FRAME = 8 << 10 };

static bool holds_pointer(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMVectorTypeKind || kind == LLVMArrayTypeKind)
        return holds_pointer(LLVMGetElementType(type));
    for (unsigned i = 0; kind == LLVMStructTypeKind && i < LLVMCountStructElementTypes(type); i++)
        if (holds_pointer(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return kind == LLVMPointerTypeKind;
}

/* Whether a function, or one that it calls, makes a number of an address. */
static bool exposes_address(Arena *arena, Map *seen, LLVMValueRef function)
{
    if (!has_known_body(function) || !map_mark(arena, seen, function))
        return false;
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block) {
            if (opcode(instruction) == LLVMPtrToInt ||
                (is_call(instruction) && exposes_address(arena, seen, callee_of(instruction))))
                return true;
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                if (LLVMIsAConstant(operand(instruction, i)) && !is_pointer(operand(instruction, i)) &&
                    mentions_global(operand(instruction, i)))
                    return true;
        }
    return false;
}

static bool handles_addresses(Arena *arena, LLVMValueRef call)
{
    for (int i = 0; i < (int)LLVMGetNumArgOperands(call); i++)
        if (holds_pointer(LLVMTypeOf(operand(call, i))))
            return true;
    return holds_pointer(LLVMTypeOf(call)) || exposes_address(arena, &(Map){0}, callee_of(call));
}

/* A function that only computes with numbers is the same on every rank. A device's stack is small, and cannot grow. */
static bool must_inline(const Kernel *kernel, LLVMValueRef call)
{
    if (!has_known_body(callee_of(call)))
        return false;
    Effects effects = effects_of_call(kernel->nest->program, call);
    return kernel->is_for_device || effects.reads || effects.writes || effects.reads_anything ||
           effects.read_globals.count || effects.written_globals.count || handles_addresses(kernel->nest->arena, call);
}

const char *inline_callees(Kernel *kernel)
{
    Nest *nest = kernel->nest;
    int budget = MOST_INLINED_INSTRUCTIONS;
    for (bool has_inlined = true; has_inlined;) {
        Values calls = {0}, all = instructions_of(nest->arena, kernel->builder->function);
        EACH (instruction, all)
            if (must_inline(kernel, instruction))
                PUSH(nest->arena, calls, instruction);
        EACH (call, calls) {
            const char *name = readable_symbol(nest->arena, symbol_name(callee_of(call)));
            Effects effects = effects_of_call(nest->program, call);
            if (effects.is_recursive)
                return arena_format(nest->arena, "`%s` is recursive", name);
            if ((budget -= effects.own_size) < 0 || !bridge_is_inlinable(callee_of(call)) || !bridge_inline(call))
                return arena_format(nest->arena, "`%s` cannot be inlined into a kernel", name);
        }
        has_inlined = calls.count > 0;
    }
    BridgePasses *passes = bridge_passes_new("sroa<modify-cfg>,early-cse,dce");
    bridge_passes_run(passes, kernel->builder->function);
    bridge_passes_free(passes);
    return NULL;
}

static bool is_device_type(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMVectorTypeKind || kind == LLVMArrayTypeKind)
        return is_device_type(LLVMGetElementType(type));
    for (unsigned i = 0; kind == LLVMStructTypeKind && i < LLVMCountStructElementTypes(type); i++)
        if (!is_device_type(LLVMStructGetTypeAtIndex(type, i)))
            return false;
    return kind == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type) == 0
           : kind == LLVMIntegerTypeKind
               ? LLVMGetIntTypeWidth(type) <= 128
               : kind == LLVMVoidTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
                     kind == LLVMLabelTypeKind || kind == LLVMStructTypeKind || kind == LLVMMetadataTypeKind;
}

static const char *obstacle_in(LLVMValueRef instruction)
{
    LLVMOpcode code = opcode(instruction);
    bool has_device_types = is_device_type(LLVMTypeOf(instruction)), is_wide = integer_width(instruction) > 64;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        has_device_types &= is_device_type(LLVMTypeOf(operand(instruction, i)));
        is_wide |= integer_width(operand(instruction, i)) > 64;
    }
    if (!has_device_types ||
        (is_wide && (is_division(instruction) || is_call(instruction) || (code >= LLVMFPToUI && code <= LLVMSIToFP))))
        return "it computes with a type that a device lacks, such as `long double`";
    if (code == LLVMAlloca && !bridge_object_size(LLVMGetGlobalParent(function_of(instruction)), instruction))
        return "an array of variable length is declared inside it";
    if (code == LLVMInvoke || code == LLVMIndirectBr || code == LLVMVAArg || code == LLVMFRem ||
        (is_call(instruction) && !callee_of(instruction)))
        return "it has a call or an operation that a device cannot make";
    return NULL;
}

const char *port_piece(Kernel *kernel, bool reports_errno)
{
    Arena *arena = kernel->nest->arena;
    LLVMValueRef function = kernel->builder->function;
    bridge_tidy_blocks(function);
    const char *obstacle = inline_callees(kernel);
    bridge_strip_locations(function);
    uint64_t frame = 0;
    Values instructions = instructions_of(arena, function);
    EACH (instruction, instructions) {
        obstacle = obstacle ? obstacle : obstacle_in(instruction);
        frame += LLVMIsAAllocaInst(instruction) ? bridge_object_size(kernel->builder->module, instruction) : 0;
    }
    if (!obstacle && frame > LARGEST_FRAME)
        return "its own variables are too large for a device's thread";
    Values calls = {0};
    EACH (instruction, instructions)
        if (is_call(instruction))
            PUSH(arena, calls, instruction);
    EACH (call, calls)
        obstacle = obstacle ? obstacle : port_call(kernel, call, reports_errno);
    return obstacle ? obstacle : mirror_accesses(kernel);
}
