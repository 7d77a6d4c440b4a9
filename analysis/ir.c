#include "analysis/ir.h"

#include "bridge/fortran.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { LONGEST_ERROR_PATH = 48 };

static const char generated_mark[] = "heddle-generated";

bool is_among(const Values *values, LLVMValueRef value)
{
    EACH (own, *values)
        if (own == value)
            return true;
    return false;
}

bool has_one_use(LLVMValueRef value)
{
    return LLVMGetFirstUse(value) && !LLVMGetNextUse(LLVMGetFirstUse(value));
}

bool is_floating(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || kind == LLVMX86_FP80TypeKind ||
           kind == LLVMFP128TypeKind;
}

bool is_division(LLVMValueRef value)
{
    LLVMOpcode code = opcode(value);
    return code == LLVMSDiv || code == LLVMUDiv || code == LLVMSRem || code == LLVMURem;
}

bool is_conditional_branch(LLVMValueRef terminator)
{
    return opcode(terminator) == LLVMBr && LLVMIsConditional(terminator) &&
           LLVMGetSuccessor(terminator, 0) != LLVMGetSuccessor(terminator, 1);
}

bool is_plain_access(LLVMValueRef access)
{
    return (opcode(access) == LLVMLoad || opcode(access) == LLVMStore) && !LLVMGetVolatile(access) &&
           LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(accessed_pointer(access))) == 0 &&
           LLVMGetTypeKind(accessed_type(access)) != LLVMScalableVectorTypeKind;
}

LLVMValueRef accessed_pointer(LLVMValueRef access)
{
    return operand(access, opcode(access) == LLVMStore);
}

LLVMTypeRef accessed_type(LLVMValueRef access)
{
    return LLVMTypeOf(opcode(access) == LLVMStore ? operand(access, 0) : access);
}

int64_t store_size(LLVMModuleRef module, LLVMTypeRef type)
{
    return (int64_t)LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module), type);
}

int64_t allocation_size(LLVMModuleRef module, LLVMTypeRef type)
{
    return (int64_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type);
}

bool is_integer_constant(LLVMValueRef value, int64_t *constant)
{
    if (!LLVMIsAConstantInt(value) || !integer_width(value) || integer_width(value) > 64)
        return false;
    *constant = LLVMConstIntGetSExtValue(value);
    return true;
}

LLVMValueRef callee_of(LLVMValueRef value)
{
    LLVMValueRef callee = is_call(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
    return callee && LLVMGlobalGetValueType(callee) == LLVMGetCalledFunctionType(value) ? callee : NULL;
}

int argument_index(LLVMValueRef argument)
{
    int index = 0;
    while ((argument = LLVMGetPreviousParam(argument)))
        index++;
    return index;
}

const char *symbol_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

bool calls_function(LLVMValueRef value, const char *name)
{
    return callee_of(value) && strcmp(symbol_name(callee_of(value)), name) == 0;
}

bool must_be_tail(LLVMValueRef value)
{
    return LLVMIsACallInst(value) && LLVMGetTailCallKind(value) == LLVMTailCallKindMustTail;
}

bool calls_intrinsic(LLVMValueRef value, const char *prefix)
{
    LLVMValueRef callee = callee_of(value);
    return callee && LLVMGetIntrinsicID(callee) && strncmp(symbol_name(callee), prefix, strlen(prefix)) == 0;
}

bool is_annotation(LLVMValueRef value)
{
    static const char *const names[] = {"llvm.lifetime.", "llvm.assume", "llvm.experimental.noalias.scope.decl",
                                        "llvm.prefetch", "llvm.fake.use"};
    for (int i = 0; is_call(value) && i < COUNT(names); i++)
        if (calls_intrinsic(value, names[i]))
            return true;
    return false;
}

unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name)) != NULL;
}

void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name)
{
    unsigned kind = attribute_kind(name);
    LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(LLVMGetValueContext(function), kind, 0));
}

void mark_generated(LLVMValueRef function)
{
    LLVMAddTargetDependentFunctionAttr(function, generated_mark, "");
}

bool is_generated(LLVMValueRef function)
{
    return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, generated_mark,
                                         sizeof generated_mark - 1) != NULL;
}

LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == block)
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}

BasicBlocks successors_of(Arena *arena, LLVMBasicBlockRef block)
{
    BasicBlocks successors = {0};
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        PUSH(arena, successors, LLVMGetSuccessor(terminator, i));
    return successors;
}

BasicBlocks predecessors_of(Arena *arena, LLVMBasicBlockRef block)
{
    BasicBlocks predecessors = {0};
    EACH_USER (user, LLVMBasicBlockAsValue(block))
        if (LLVMIsAInstruction(user))
            PUSH(arena, predecessors, block_of(user));
    return predecessors;
}

Values instructions_of(Arena *arena, LLVMValueRef function)
{
    Values instructions = {0};
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            PUSH(arena, instructions, instruction);
    return instructions;
}

BasicBlocks blocks_in(BridgeLoop *loop)
{
    BasicBlocks blocks = {0};
    blocks.items = (LLVMBasicBlockRef *)bridge_loop_blocks(loop, &blocks.count);
    return blocks;
}

bool loop_holds(BridgeFlow *flow, BridgeLoop *loop, LLVMBasicBlockRef block)
{
    BridgeLoop *around = bridge_loop_of(flow, block);
    while (around && around != loop)
        around = bridge_loop_parent(around);
    return around != NULL;
}

static void release_flow(void *flow)
{
    bridge_flow_free(flow);
}

BridgeFlow *flow_of(Arena *arena, LLVMValueRef function)
{
    BridgeFlow *flow = bridge_flow_new(function);
    arena_defer(arena, release_flow, flow);
    return flow;
}

static bool may_resume_program(LLVMBasicBlockRef block)
{
    EACH_INSTRUCTION (instruction, block)
        if (opcode(instruction) == LLVMRet ||
            (callee_of(instruction) && strstr(symbol_name(callee_of(instruction)), "longjmp")))
            return true;
    return false;
}

bool is_error_path(Arena *arena, LLVMBasicBlockRef block)
{
    Map seen = {0};
    BasicBlocks path = {0};
    bool ends = false;
    PUSH(arena, path, block);
    for (int i = 0; i < path.count; i++) {
        if (i == LONGEST_ERROR_PATH || may_resume_program(path.items[i]))
            return false;
        BasicBlocks successors = successors_of(arena, path.items[i]);
        ends |= successors.count == 0;
        EACH (successor, successors)
            if (map_mark(arena, &seen, successor))
                PUSH(arena, path, successor);
    }
    return ends;
}

static Position position_of_file(Arena *arena, LLVMMetadataRef file)
{
    unsigned name_length, directory_length;
    const char *name = LLVMDIFileGetFilename(file, &name_length);
    const char *directory = LLVMDIFileGetDirectory(file, &directory_length);
    return (Position){arena_format(arena, "%.*s", (int)name_length, name_length ? name : ""),
                      arena_format(arena, "%.*s", (int)directory_length, directory_length ? directory : "")};
}

/* Flang splits a procedure's path at its last slash, and keeps only the unit's as it was given. */
static const char *path_as_given(Arena *arena, Position own, Position unit)
{
    if (*own.file == '/' || !*own.directory)
        return own.file;
    const char *path = arena_format(arena, "%s/%s", own.directory, own.file);
    size_t length = strlen(unit.directory);
    bool is_relative = *unit.file != '/' && strncmp(path, unit.directory, length) == 0 && path[length] == '/';
    return is_relative ? path + length + 1 : path;
}

static Position position_in(Arena *arena, LLVMMetadataRef scope, unsigned line, unsigned column)
{
    LLVMMetadataRef file = LLVMDIScopeGetFile(scope), unit = bridge_fortran_file(scope);
    if (!file)
        return (Position){"", "", 0, 0};
    Position own = position_of_file(arena, file), given = unit ? position_of_file(arena, unit) : own;
    return (Position){unit ? path_as_given(arena, own, given) : own.file, given.directory, (int)line, (int)column};
}

Position position_of(Arena *arena, LLVMMetadataRef location)
{
    if (!location)
        return (Position){"", "", 0, 0};
    return position_in(arena, LLVMDILocationGetScope(location), LLVMDILocationGetLine(location),
                       LLVMDILocationGetColumn(location));
}

Position definition_of(Arena *arena, LLVMValueRef function)
{
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    return subprogram ? position_in(arena, subprogram, LLVMDISubprogramGetLine(subprogram), 0)
                      : position_of(arena, NULL);
}
