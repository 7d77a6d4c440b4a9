#include "transform/fortran/descriptors.h"

#include "analysis/names.h"
#include "transform/fortran/steps.h"

#include <string.h>

/* The widths in bits of the fields after the base. */
static const unsigned leading_widths[] = {64, 32, 8, 8, 8, 8};

enum { LEADING_FIELDS = 1 + COUNT(leading_widths) };

static LLVMTypeKind kind_of_field(LLVMTypeRef record, unsigned index)
{
    return index < LLVMCountStructElementTypes(record) ? LLVMGetTypeKind(LLVMStructGetTypeAtIndex(record, index))
                                                       : LLVMVoidTypeKind;
}

int rank_by_type(LLVMTypeRef type)
{
    if (!type || LLVMGetTypeKind(type) != LLVMStructTypeKind || !LLVMIsLiteralStruct(type) ||
        kind_of_field(type, 0) != LLVMPointerTypeKind)
        return -1;
    for (unsigned i = 1; i < LEADING_FIELDS; i++)
        if (kind_of_field(type, i) != LLVMIntegerTypeKind ||
            LLVMGetIntTypeWidth(LLVMStructGetTypeAtIndex(type, i)) != leading_widths[i - 1])
            return -1;
    return kind_of_field(type, LEADING_FIELDS) == LLVMArrayTypeKind
               ? (int)LLVMGetArrayLength2(LLVMStructGetTypeAtIndex(type, LEADING_FIELDS))
               : 0;
}

int rank_of(LLVMValueRef descriptor)
{
    return rank_by_type(LLVMIsAAllocaInst(descriptor) ? LLVMGetAllocatedType(descriptor) : NULL);
}

bool has_addendum(LLVMValueRef descriptor)
{
    return LLVMCountStructElementTypes(LLVMGetAllocatedType(descriptor)) > LEADING_FIELDS + 1;
}

LLVMValueRef load_of_dimension(Builder *builder, LLVMValueRef descriptor, int dimension, int field)
{
    return load_at(builder, builder->word, descriptor, DESCRIPTOR_DIMENSIONS + (dimension * DIMENSION_SIZE) + field);
}

Values stored_at(Arena *arena, LLVMModuleRef module, LLVMValueRef variable, int64_t offset)
{
    Values values = {0}, pointers = {0};
    PUSH(arena, pointers, variable);
    for (int i = 0; i < pointers.count; i++) {
        int64_t own;
        if (bridge_strip_constant_offset(module, pointers.items[i], &own) != variable)
            continue;
        EACH_USER (user, pointers.items[i])
            if (LLVMIsAConstantExpr(user) || opcode(user) == LLVMGetElementPtr)
                PUSH(arena, pointers, user);
            else if (own == offset && opcode(user) == LLVMStore && operand(user, 1) == pointers.items[i])
                PUSH(arena, values, operand(user, 0));
    }
    return values;
}

/* The one instruction that overwrites all of the variable, or NULL. */
static LLVMValueRef only_filler(LLVMModuleRef module, LLVMValueRef variable)
{
    LLVMValueRef filler = NULL;
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    EACH_USER (user, variable) {
        bool stores = opcode(user) == LLVMStore && operand(user, 1) == variable;
        bool copies = LLVMIsAMemCpyInst(user) && operand(user, 0) == variable;
        int64_t size = stores ? store_size(module, accessed_type(user)) : 0;
        if (copies)
            is_integer_constant(operand(user, 2), &size);
        if (is_annotation(user) || ((stores || copies) && (filler || size != store_size(module, type))))
            return NULL;
        filler = stores || copies ? user : filler;
    }
    return filler;
}

/* An internal procedure copies the descriptors of its host's arrays from a record, and only the copies have names. */
static void name_original(Builder *builder, LLVMValueRef variable, LLVMValueRef filler)
{
    int64_t offset = 0;
    LLVMValueRef record =
        LLVMIsAMemCpyInst(filler) ? bridge_strip_constant_offset(builder->module, operand(filler, 1), &offset) : NULL;
    if (record && is_static_chain(record))
        keep_name_at(builder->arena, record, offset, variable);
}

void start_descriptors(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, function);
    EACH_INSTRUCTION (variable, LLVMGetEntryBasicBlock(function)) {
        LLVMValueRef filler = rank_of(variable) >= 0 ? only_filler(builder->module, variable) : NULL;
        if (filler)
            name_original(builder, variable, filler);
        if (!filler || block_of(filler) == block_of(variable))
            continue;
        build_before(builder, filler);
        build_intrinsic(builder, "llvm.lifetime.start", builder->pointer, &variable, 1);
    }
}

static bool is_only_copied_into(LLVMValueRef variable)
{
    EACH_USER (user, variable)
        if (!calls_intrinsic(user, "llvm.lifetime.") &&
            (!LLVMIsAMemCpyInst(user) || operand(user, 1) == variable || !LLVMIsNull(operand(user, 3))))
            return false;
    return true;
}

static void drop_unread_copies(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    Values variables = {0};
    EACH_INSTRUCTION (variable, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(variable) && is_only_copied_into(variable))
            PUSH(arena, variables, variable);
    EACH (variable, variables)
        while (LLVMGetFirstUse(variable))
            LLVMInstructionEraseFromParent(LLVMGetUser(LLVMGetFirstUse(variable)));
}

/* The constant that `field` takes from a record, if no insertion into the record has replaced it; or NULL. */
static LLVMValueRef constant_field(LLVMValueRef field)
{
    LLVMValueRef record = operand(field, 0);
    unsigned count = LLVMGetNumIndices(field);
    for (; opcode(record) == LLVMInsertValue; record = operand(record, 0)) {
        unsigned shared = LLVMGetNumIndices(record) < count ? LLVMGetNumIndices(record) : count;
        if (memcmp(LLVMGetIndices(record), LLVMGetIndices(field), shared * sizeof(unsigned)) == 0)
            return NULL;
    }
    for (unsigned i = 0; LLVMIsAConstant(record) && i < count; i++)
        record = LLVMGetAggregateElement(record, LLVMGetIndices(field)[i]);
    return LLVMIsAConstant(record);
}

void fold_descriptors(const Canonicalizer *canonicalizer, LLVMValueRef function)
{
    bridge_tidy_blocks(function);
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (field, block)
            if (opcode(field) == LLVMExtractValue && constant_field(field))
                LLVMReplaceAllUsesWith(field, constant_field(field));
    bridge_passes_run(canonicalizer->fold, function);
    drop_unread_copies(function);
}
