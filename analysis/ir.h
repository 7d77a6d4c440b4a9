/* Short forms of the questions that everyone asks LLVM-C. */
#ifndef HEDDLE_ANALYSIS_IR_H
#define HEDDLE_ANALYSIS_IR_H

#include "bridge/bridge.h"
#include "support/arena.h"

#include <llvm-c/Target.h>

typedef LIST(LLVMValueRef) Values;
typedef LIST(LLVMBasicBlockRef) BasicBlocks;

#define EACH_FUNCTION(function, module) \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
#define EACH_BLOCK(block, function) \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
#define EACH_INSTRUCTION(instruction, block)                                     \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction; \
         instruction = LLVMGetNextInstruction(instruction))
#define EACH_PHI(phi, block) \
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
#define EACH_USER(user, value)                                                        \
    for (struct {                                                                     \
             LLVMUseRef use;                                                          \
             bool more;                                                               \
         } user##_at = {LLVMGetFirstUse(value), true};                                \
         user##_at.more; user##_at.more = false)                                      \
        for (LLVMValueRef user; user##_at.use && (user = LLVMGetUser(user##_at.use)); \
             user##_at.use = LLVMGetNextUse(user##_at.use))

/* 0 for a value that is not an instruction. */
static inline LLVMOpcode opcode(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value);
}

static inline LLVMValueRef operand(LLVMValueRef value, int index)
{
    return LLVMGetOperand(value, (unsigned)index);
}

static inline LLVMBasicBlockRef block_of(LLVMValueRef instruction)
{
    return LLVMGetInstructionParent(instruction);
}

static inline LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(block_of(instruction));
}

static inline bool is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

/* 0 for a value that is not an integer. */
static inline int integer_width(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? (int)LLVMGetIntTypeWidth(type) : 0;
}

static inline bool is_call(LLVMValueRef value)
{
    return opcode(value) == LLVMCall || opcode(value) == LLVMInvoke;
}

bool is_among(const Values *values, LLVMValueRef value);
bool has_one_use(LLVMValueRef value);
bool is_floating(LLVMTypeRef type);
bool is_division(LLVMValueRef value);
bool is_conditional_branch(LLVMValueRef terminator);

/* Whether a load or store is neither volatile nor atomic. */
bool is_plain_access(LLVMValueRef access);
LLVMValueRef accessed_pointer(LLVMValueRef access);
LLVMTypeRef accessed_type(LLVMValueRef access);
int64_t store_size(LLVMModuleRef module, LLVMTypeRef type);
/* With its padding, as in an array: a `long double` stores 10 bytes and takes 16. */
int64_t allocation_size(LLVMModuleRef module, LLVMTypeRef type);

/* Whether `value` is an integer constant of at most 64 bits; if so, stores it sign-extended. */
bool is_integer_constant(LLVMValueRef value, int64_t *constant);

/* The function that `value` calls directly, or NULL. */
LLVMValueRef callee_of(LLVMValueRef value);
int argument_index(LLVMValueRef argument);
const char *symbol_name(LLVMValueRef value);

bool calls_function(LLVMValueRef value, const char *name);
/* Whether it is a call that nothing may follow but the return. `value` may be NULL. */
bool must_be_tail(LLVMValueRef value);

/* Whether `value` calls an intrinsic whose name starts with `prefix`. */
bool calls_intrinsic(LLVMValueRef value, const char *prefix);

/* Calls that only inform the optimizer. */
bool is_annotation(LLVMValueRef value);

unsigned attribute_kind(const char *name);
bool has_attribute(LLVMValueRef function, const char *name);
void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);

/* Heddle marks the functions that it makes, so that they never count as the user's. */
void mark_generated(LLVMValueRef function);
bool is_generated(LLVMValueRef function);

LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block);
BasicBlocks successors_of(Arena *arena, LLVMBasicBlockRef block);
BasicBlocks predecessors_of(Arena *arena, LLVMBasicBlockRef block);
/* As they are now, for a walk that changes them. */
Values instructions_of(Arena *arena, LLVMValueRef function);
BasicBlocks blocks_in(BridgeLoop *loop);
bool loop_holds(BridgeFlow *flow, BridgeLoop *loop, LLVMBasicBlockRef block);

/* Dominators and loops of `function`, which last as long as the arena. */
BridgeFlow *flow_of(Arena *arena, LLVMValueRef function);

/* Whether every path from `block` soon ends the program or throws, as after a failed assertion. */
bool is_error_path(Arena *arena, LLVMBasicBlockRef block);

typedef struct {
    const char *file, *directory;
    int line, column;
} Position;

/* An empty file name and line 0 when `location` is NULL. */
Position position_of(Arena *arena, LLVMMetadataRef location);

/* The file and line of a function, likewise. */
Position definition_of(Arena *arena, LLVMValueRef function);

#endif
