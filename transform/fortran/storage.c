/* Variables that Flang reaches through another: those of a COMMON block, and a host's within an internal procedure.
 * Each becomes an input of the extract. Whether two inputs overlap is then proved or tested, as for any pointers. */
#include "analysis/commons.h"
#include "analysis/footprint.h"
#include "transform/fortran/steps.h"

#include <llvm-c/DebugInfo.h>

/* An operand that is to become an input plus an offset. */
typedef struct {
    LLVMValueRef user, input;
    int index;
    int64_t offset;
} Change;

typedef LIST(Change) Changes;

static void delete_function(void *function)
{
    LLVMDeleteFunction(function);
}

static void move_body(LLVMValueRef from, LLVMValueRef to)
{
    LLVMDeleteBasicBlock(LLVMGetEntryBasicBlock(to));
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(from));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(to, block);
    }
    bridge_move_subprogram(from, to);
}

/* Gives the extract a function with an argument for each of its inputs, which have become more. */
static void widen_function(Arena *arena, Extract *extract)
{
    LLVMValueRef old = extract->function;
    LLVMTypeRef *types = NEW_ARRAY(arena, LLVMTypeRef, extract->inputs.count + 1);
    for (int i = 0; i < extract->inputs.count; i++)
        types[i] = LLVMTypeOf(extract->inputs.items[i]);
    types[extract->inputs.count] = LLVMTypeOf(LLVMGetLastParam(old));
    const char *name = arena_format(arena, "%s", symbol_name(old));
    LLVMSetValueName2(old, "", 0);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(old));
    extract->function =
        begin_function(arena, old, name, LLVMFunctionType(result, types, (unsigned)extract->inputs.count + 1, false))
            ->function;
    arena_defer(arena, delete_function, extract->function);
    move_body(old, extract->function);
    for (unsigned i = 0; i + 1 < LLVMCountParams(old); i++) {
        LLVMValueRef argument = LLVMGetParam(extract->function, i);
        LLVMReplaceAllUsesWith(LLVMGetParam(old, i), argument);
        if (map_get(&extract->sizes, LLVMGetParam(old, i)))
            map_put(arena, &extract->sizes, argument, map_get(&extract->sizes, LLVMGetParam(old, i)));
    }
    LLVMReplaceAllUsesWith(LLVMGetLastParam(old), LLVMGetLastParam(extract->function));
}

static LLVMValueRef argument_for(const Extract *extract, LLVMValueRef input)
{
    unsigned index = 0;
    while (extract->inputs.items[index] != input)
        index++;
    return LLVMGetParam(extract->function, index);
}

static void apply(Arena *arena, Extract *extract, Changes changes)
{
    int known = extract->inputs.count;
    EACH (change, changes)
        if (!is_among(&extract->inputs, change.input))
            PUSH(arena, extract->inputs, change.input);
    if (extract->inputs.count > known)
        widen_function(arena, extract);
    Builder *builder = builder_for(arena, extract->function);
    build_before(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(extract->function)));
    EACH (change, changes) {
        LLVMValueRef value = argument_for(extract, change.input);
        LLVMSetOperand(change.user, (unsigned)change.index,
                       change.offset ? offset_pointer(builder, value, constant_word(builder, change.offset)) : value);
    }
}

void separate_commons(Arena *arena, Extract *extract)
{
    Builder *builder = builder_for(arena, extract->function);
    Values instructions = instructions_of(arena, extract->function);
    Changes changes = {0};
    EACH (user, instructions)
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            if (!LLVMIsAConstant(operand(user, i)) || !is_pointer(operand(user, i)))
                continue;
            int64_t offset;
            LLVMValueRef block = bridge_strip_constant_offset(builder->module, operand(user, i), &offset);
            LLVMMetadataRef location = LLVMInstructionGetDebugLoc(user);
            BridgeCommonMember member = member_at(block, offset, location ? LLVMDILocationGetScope(location) : NULL);
            LLVMValueRef start = constant_word(builder, member.offset);
            if (member.name.length)
                PUSH(arena, changes,
                     (Change){user, LLVMConstInBoundsGEP2(LLVMInt8TypeInContext(builder->context), block, &start, 1), i,
                              offset - member.offset});
        }
    apply(arena, extract, changes);
}

bool is_static_chain(LLVMValueRef value)
{
    return LLVMIsAArgument(value) &&
           LLVMGetEnumAttributeAtIndex(LLVMGetParamParent(value), (unsigned)argument_index(value) + 1,
                                       attribute_kind("nest"));
}

/* Whether it is the record through which internal procedures find their host's variables, and which never changes. */
static bool is_host_record(LLVMValueRef pointer)
{
    if (LLVMIsAAllocaInst(pointer))
        EACH_USER (call, pointer)
            for (int i = 0; callee_of(call) && i < (int)LLVMGetNumArgOperands(call); i++)
                if (operand(call, i) == pointer && (unsigned)i < LLVMCountParams(callee_of(call)) &&
                    is_static_chain(LLVMGetParam(callee_of(call), (unsigned)i)))
                    return true;
    return is_static_chain(pointer);
}

/* What the host's entry block puts at that offset of the record, or finds there; or NULL. */
static LLVMValueRef value_in_record(LLVMValueRef host, LLVMValueRef record, int64_t offset)
{
    EACH_INSTRUCTION (access, LLVMGetEntryBasicBlock(host)) {
        int64_t own;
        if (is_plain_access(access) &&
            bridge_strip_constant_offset(LLVMGetGlobalParent(host), accessed_pointer(access), &own) == record &&
            own == offset)
            return opcode(access) == LLVMStore ? operand(access, 0) : access;
    }
    return NULL;
}

bool resolve_host_variables(Arena *arena, Extract *extract)
{
    Values instructions = instructions_of(arena, extract->function);
    Changes changes = {0};
    EACH (load, instructions) {
        if (opcode(load) != LLVMLoad)
            continue;
        int64_t offset;
        LLVMValueRef base = bridge_strip_constant_offset(LLVMGetGlobalParent(extract->host), operand(load, 0), &offset);
        LLVMValueRef record = input_for(extract, base);
        LLVMValueRef value =
            record != base && is_host_record(record) ? value_in_record(extract->host, record, offset) : NULL;
        if (!value || LLVMTypeOf(value) != LLVMTypeOf(load))
            continue;
        if (LLVMIsAConstant(value))
            LLVMReplaceAllUsesWith(load, value);
        EACH_USER (user, load)
            for (int i = 0; i < LLVMGetNumOperands(user); i++)
                if (operand(user, i) == load)
                    PUSH(arena, changes, (Change){user, value, i});
    }
    apply(arena, extract, changes);
    return changes.count > 0;
}
