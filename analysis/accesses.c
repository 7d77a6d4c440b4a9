#include "analysis/effects.h"
#include "analysis/footprint.h"
#include "analysis/places.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"
#include "analysis/values.h"

#include <limits.h>

/* Notes how many iterations a declared array length leaves the root. This steers only which guards are worth having. */
static void note_array_length(Nest *nest, LLVMValueRef pointer, Block *block)
{
    for (; opcode(pointer) == LLVMGetElementPtr; pointer = operand(pointer, 0)) {
        LLVMTypeRef array = LLVMGetGEPSourceElementType(pointer);
        if (LLVMGetTypeKind(array) != LLVMArrayTypeKind || LLVMGetNumOperands(pointer) != 3)
            continue;
        const Poly *index = read_value(nest, operand(pointer, 2), READ_MODULAR, (Use){block, true});
        int64_t length = (int64_t)LLVMGetArrayLength2(array);
        if (index && poly_scope(index) == nest->root && length > 1 &&
            (!nest->array_length || length < nest->array_length))
            nest->array_length = length;
    }
}

static void add_access(Nest *nest, Access contents, LLVMValueRef pointer)
{
    Access *access = NEW(nest->arena, Access);
    *access = contents;
    const Poly *address = pointer ? read_pointer(nest, pointer, access->block) : NULL;
    access->base = address ? split_pointer(nest, address, &access->offset) : NULL;
    if (!access->base || !access->size)
        access->offset = access->size = NULL;
    access->is_partial |= !access->offset;
    rely_on(nest, address);
    rely_on(nest, access->size);
    if (pointer)
        note_array_length(nest, pointer, access->block);
    PUSH(nest->arena, nest->accesses, access);
}

static const Poly *extent_of_call(Nest *nest, LLVMValueRef call, const Effects *effects, Block *block)
{
    const Poly *size = effects->extent ? poly_constant(nest->arena, effects->extent) : NULL;
    for (int i = 0; effects->extent_factors >> i; i++)
        if (effects->extent_factors >> i & 1) {
            bool is_given = i < (int)LLVMGetNumArgOperands(call) && integer_width(operand(call, i));
            Reading reading = is_given && integer_width(operand(call, i)) == 64 ? READ_SIGNED : READ_UNSIGNED;
            size = poly_multiply(nest->arena, size,
                                 is_given ? read_value(nest, operand(call, i), reading, (Use){block, true}) : NULL);
        }
    return size;
}

/* A struct that is passed by value is read whole, and the callee has only the copy. Returns a bit for each. */
static uint64_t add_copied_arguments(Nest *nest, Access access)
{
    uint64_t copied = 0;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(access.instruction) && i < MOST_TRACKED_ARGUMENTS; i++) {
        LLVMAttributeRef by_value = LLVMGetCallSiteEnumAttribute(access.instruction, i + 1, attribute_kind("byval"));
        if (!by_value)
            continue;
        copied |= ARGUMENT(i);
        access.operand = (int)i;
        access.size =
            poly_constant(nest->arena, store_size(nest->program->module, LLVMGetTypeAttributeValue(by_value)));
        add_access(nest, access, operand(access.instruction, access.operand));
    }
    return copied;
}

static void add_call(Nest *nest, Access access)
{
    LLVMValueRef call = access.instruction;
    Effects effects = effects_of_call(nest->program, call);
    if (effects.sets_errno)
        PUSH(nest->arena, nest->errno_setters, call);
    nest->has_open_stack |= has_known_body(callee_of(call));
    uint64_t copied = add_copied_arguments(nest, access);
    for (int writes = 0; writes < 2; writes++) {
        access.writes = writes;
        access.is_partial = !effects.writes_all;
        access.size = extent_of_call(nest, call, &effects, access.block);
        uint64_t touched = (writes ? effects.writes : effects.reads) & ~copied;
        for (access.operand = 0;
             access.operand < (int)LLVMGetNumArgOperands(call) && access.operand < MOST_TRACKED_ARGUMENTS;
             access.operand++)
            if (touched >> access.operand & 1 && is_pointer(operand(call, access.operand)))
                add_access(nest, access, operand(call, access.operand));
        access.operand = -1;
        access.size = NULL;
        Values globals = writes ? effects.written_globals : effects.read_globals;
        EACH (global, globals)
            add_access(nest, access, global);
        if (!writes && effects.reads_anything)
            add_access(nest, access, NULL);
    }
}

static void add_load_or_store(Nest *nest, Access access)
{
    access.writes = opcode(access.instruction) == LLVMStore;
    access.operand = access.writes;
    access.size = poly_constant(nest->arena, store_size(nest->program->module, accessed_type(access.instruction)));
    add_access(nest, access, accessed_pointer(access.instruction));
}

static void add_cells(Nest *nest)
{
    LLVMValueRef slots = LLVMGetLastParam(nest->extract->function);
    EACH_INSTRUCTION (store, nest->finish->ir) {
        int64_t offset;
        if (opcode(store) == LLVMStore &&
            bridge_strip_constant_offset(nest->program->module, accessed_pointer(store), &offset) != slots)
            add_load_or_store(nest, (Access){.instruction = store, .block = nest->entry});
    }
}

/* After an error exit, or after a store that might change an index or a pointer, the first iteration may take another
 * course than the one that values loaded beforehand suggest. */
static void find_first_hazard(Nest *nest)
{
    nest->first_hazard = INT_MAX;
    EACH (block, nest->blocks)
        EACH_INSTRUCTION (instruction, block->ir) {
            bool is_hazard = false;
            if (opcode(instruction) == LLVMStore) {
                is_hazard = !is_floating(accessed_type(instruction));
            } else if (is_call(instruction)) {
                Effects effects = effects_of_call(nest->program, instruction);
                is_hazard = effects.hazard || effects.writes || effects.written_globals.count;
            }
            EACH (exit, nest->error_exits)
                is_hazard |= instruction == LLVMGetBasicBlockTerminator(exit.from->ir);
            if (is_hazard && block->loop && nest->first_hazard == INT_MAX)
                nest->first_hazard = position_in_pass(nest, instruction);
        }
}

void collect_accesses(Nest *nest)
{
    find_first_hazard(nest);
    EACH (block, nest->blocks) {
        if (!block->loop || block->is_excluded)
            continue;
        place_of(nest, block);
        EACH_INSTRUCTION (instruction, block->ir) {
            Access access = {
                .instruction = instruction, .block = block, .position = position_in_pass(nest, instruction)};
            if (is_call(instruction))
                add_call(nest, access);
            else if (is_plain_access(instruction))
                add_load_or_store(nest, access);
            nest->has_open_stack |= opcode(instruction) == LLVMAlloca;
        }
    }
    if (nest->finish)
        add_cells(nest);
}
