/* Pointers keep the host's values on a device, so they can be compared, stored and handed back. Beside each that is
 * used to reach memory runs a second one, which starts from the mirror of the same base. */
#include "transform/device/device.h"
#include <stddef.h>

enum { LARGEST_PORTABLE_CONSTANT = 1 << 20, MOST_UNDERLYING = 32 };

typedef struct {
    Kernel *kernel;
    Builder *builder;
    Map mirrors, captured;
    const char *obstacle;
} Mirroring;

bool mentions_global(LLVMValueRef constant)
{
    bool does = LLVMIsAGlobalValue(constant) || LLVMIsABlockAddress(constant);
    for (int i = 0; !does && i < LLVMGetNumOperands(constant); i++)
        does = mentions_global(operand(constant, i));
    return does;
}

/* Whether a device gets a constant with its code. */
static bool is_portable_constant(LLVMValueRef value)
{
    uint64_t size = LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value)
                        ? bridge_object_size(LLVMGetGlobalParent(value), value)
                        : 0;
    return size && size <= LARGEST_PORTABLE_CONSTANT && !mentions_global(LLVMGetInitializer(value));
}

/* The host's value of a constant with an address in it. */
static LLVMValueRef captured_constant(Mirroring *mirroring, LLVMValueRef constant)
{
    Kernel *kernel = mirroring->kernel;
    if (!map_get(&mirroring->captured, constant)) {
        build_before(kernel->entry, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel->builder->function)));
        map_put(kernel->nest->arena, &mirroring->captured, constant,
                load_capture(kernel, (Capture){.value = constant}, LLVMTypeOf(constant)));
    }
    return map_get(&mirroring->captured, constant);
}

/* A call can only be one that makes memory, or finds `errno`. */
static bool is_kernels_own(LLVMValueRef base)
{
    LLVMValueRef table = opcode(base) == LLVMLoad ? bridge_strip_constant_offset(LLVMGetGlobalParent(function_of(base)),
                                                                                 accessed_pointer(base), &(int64_t){0})
                                                  : NULL;
    bool is_copy = LLVMIsAArgument(table) && argument_index(table) == KERNEL_BASES && !is_for_device(function_of(base));
    return LLVMIsAAllocaInst(base) || LLVMIsAArgument(base) || is_copy || is_call(base);
}

static LLVMValueRef build_mirrored(Builder *builder, LLVMValueRef pointer)
{
    LLVMValueRef call = LLVMGetParam(builder->function, KERNEL_ENVIRONMENT);
    LLVMValueRef shifted = LLVMBuildAdd(builder->ir, LLVMBuildPtrToInt(builder->ir, pointer, builder->word, ""),
                                        constant_word(builder, HEDDLE_MIRROR_SHIFT), "");
    LLVMValueRef place =
        LLVMBuildAnd(builder->ir, shifted, load_at(builder, builder->word, call, offsetof(HeddleCall, mask)), "");
    LLVMValueRef address =
        LLVMBuildAdd(builder->ir, load_at(builder, builder->word, call, offsetof(HeddleCall, mirror)), place, "");
    if (is_for_device(builder->function))
        return call_external(builder, "heddle_device_memory", builder->pointer, &address, 1);
    return LLVMBuildIntToPtr(builder->ir, address, builder->pointer, "");
}

/* The footprint leaves out the constants that callees read. */
static bool has_section(const Nest *nest, LLVMValueRef global)
{
    return !LLVMIsAGlobalVariable(global) || !LLVMIsGlobalConstant(global) || !nest->has_open_stack;
}

static LLVMValueRef mirror_base(Mirroring *mirroring, LLVMValueRef base)
{
    Builder *builder = mirroring->builder;
    if (LLVMIsAConstant(base) && mentions_global(base)) {
        LLVMValueRef global = bridge_strip_constant_offset(builder->module, base, &(int64_t){0});
        if (is_portable_constant(global) || LLVMIsAFunction(global))
            return base;
        if (!has_section(mirroring->kernel->nest, global))
            mirroring->obstacle = "a function that it calls reads a table of pointers, or a very large one";
        base = captured_constant(mirroring, base);
    }
    if (LLVMIsAConstant(base) || is_kernels_own(base))
        return base;
    if (opcode(base) == LLVMIntToPtr)
        mirroring->obstacle = "it makes a pointer from an integer";
    build_before(builder, LLVMGetNextInstruction(base));
    return build_mirrored(builder, base);
}

static LLVMValueRef mirror_of(Mirroring *mirroring, LLVMValueRef pointer)
{
    Builder *builder = mirroring->builder;
    LLVMOpcode code = opcode(pointer);
    LLVMValueRef mirror = map_get(&mirroring->mirrors, pointer);
    if (mirror)
        return mirror;
    if (code != LLVMGetElementPtr && code != LLVMSelect && code != LLVMPHI && code != LLVMFreeze) {
        map_put(builder->arena, &mirroring->mirrors, pointer, mirror = mirror_base(mirroring, pointer));
        return mirror;
    }
    build_before(builder, pointer);
    map_put(builder->arena, &mirroring->mirrors, pointer, mirror = build_copy(builder, pointer));
    for (int i = 0; i < LLVMGetNumOperands(pointer); i++)
        if (is_pointer(operand(pointer, i)))
            LLVMSetOperand(mirror, (unsigned)i, mirror_of(mirroring, operand(pointer, i)));
    return mirror;
}

/* A pointer that is loaded counts as the host's. */
static bool stores_own_pointer(LLVMValueRef instruction)
{
    LLVMValueRef bases[MOST_UNDERLYING];
    int count = opcode(instruction) == LLVMStore && is_pointer(operand(instruction, 0))
                    ? bridge_underlying_objects(operand(instruction, 0), bases, MOST_UNDERLYING)
                    : 0;
    for (int i = 0; i < count; i++)
        if (is_kernels_own(bases[i]))
            return true;
    return count < 0;
}

static bool reaches_memory(LLVMValueRef instruction, int index)
{
    LLVMOpcode code = opcode(instruction);
    if (code == LLVMCall)
        return index < (int)LLVMGetNumArgOperands(instruction) && is_pointer(operand(instruction, index));
    return (code == LLVMLoad || code == LLVMStore || code == LLVMAtomicRMW) && index == (code == LLVMStore);
}

const char *mirror_accesses(Kernel *kernel)
{
    Arena *arena = kernel->nest->arena;
    Mirroring mirroring = {kernel, builder_for(arena, kernel->builder->function)};
    Values originals = {0};
    EACH_BLOCK (block, kernel->builder->function)
        EACH_INSTRUCTION (instruction, block) {
            if (stores_own_pointer(instruction))
                return "it stores a pointer to a variable of its own";
            PUSH(arena, originals, instruction);
        }
    EACH (instruction, originals)
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            if (reaches_memory(instruction, i))
                LLVMSetOperand(instruction, (unsigned)i, mirror_of(&mirroring, operand(instruction, i)));
    EACH (instruction, originals)
        for (int i = 0; i < LLVMGetNumOperands(instruction) - is_call(instruction); i++)
            if (!reaches_memory(instruction, i) && LLVMIsAConstant(operand(instruction, i)) &&
                mentions_global(operand(instruction, i)))
                LLVMSetOperand(instruction, (unsigned)i, captured_constant(&mirroring, operand(instruction, i)));
    return mirroring.obstacle;
}
