/* Atomic and volatile accesses, which another rank has rank 0 carry out. */
#include "runtime/team_abi.h"
#include "transform/announcing.h"
#include "transform/teams/region.h"

static bool is_access(LLVMValueRef instruction)
{
    return opcode(instruction) == LLVMLoad || opcode(instruction) == LLVMStore;
}

static LLVMValueRef address_of(LLVMValueRef instruction)
{
    return operand(instruction, opcode(instruction) == LLVMStore);
}

static LLVMTypeRef type_of(LLVMValueRef instruction)
{
    return is_access(instruction) ? accessed_type(instruction) : LLVMTypeOf(operand(instruction, 1));
}

static int64_t size_of(LLVMValueRef instruction)
{
    return store_size(LLVMGetGlobalParent(function_of(instruction)), type_of(instruction));
}

bool is_synchronizing(LLVMValueRef instruction)
{
    LLVMValueRef object;
    if (LLVMIsAMemIntrinsic(instruction))
        return !LLVMIsNull(operand(instruction, 3));
    if (is_access(instruction) ? is_plain_access(instruction)
                               : opcode(instruction) != LLVMAtomicRMW && opcode(instruction) != LLVMAtomicCmpXchg)
        return opcode(instruction) == LLVMFence;
    return bridge_underlying_objects(address_of(instruction), &object, 1) != 1 || !LLVMIsAAllocaInst(object);
}

/* -1 for one that the runtime lacks. */
static int operation_of(LLVMValueRef instruction)
{
    static const LLVMAtomicRMWBinOp updates[] = {[HEDDLE_ATOMIC_SWAP] = LLVMAtomicRMWBinOpXchg,
                                                 [HEDDLE_ATOMIC_ADD] = LLVMAtomicRMWBinOpAdd,
                                                 [HEDDLE_ATOMIC_SUBTRACT] = LLVMAtomicRMWBinOpSub,
                                                 [HEDDLE_ATOMIC_AND] = LLVMAtomicRMWBinOpAnd,
                                                 [HEDDLE_ATOMIC_NAND] = LLVMAtomicRMWBinOpNand,
                                                 [HEDDLE_ATOMIC_OR] = LLVMAtomicRMWBinOpOr,
                                                 [HEDDLE_ATOMIC_XOR] = LLVMAtomicRMWBinOpXor,
                                                 [HEDDLE_ATOMIC_MAX] = LLVMAtomicRMWBinOpMax,
                                                 [HEDDLE_ATOMIC_MIN] = LLVMAtomicRMWBinOpMin,
                                                 [HEDDLE_ATOMIC_UNSIGNED_MAX] = LLVMAtomicRMWBinOpUMax,
                                                 [HEDDLE_ATOMIC_UNSIGNED_MIN] = LLVMAtomicRMWBinOpUMin,
                                                 [HEDDLE_ATOMIC_REAL_ADD] = LLVMAtomicRMWBinOpFAdd,
                                                 [HEDDLE_ATOMIC_REAL_SUBTRACT] = LLVMAtomicRMWBinOpFSub,
                                                 [HEDDLE_ATOMIC_REAL_MAX] = LLVMAtomicRMWBinOpFMax,
                                                 [HEDDLE_ATOMIC_REAL_MIN] = LLVMAtomicRMWBinOpFMin};
    if (opcode(instruction) != LLVMAtomicRMW)
        return opcode(instruction) == LLVMLoad    ? HEDDLE_ATOMIC_LOAD
               : opcode(instruction) == LLVMStore ? HEDDLE_ATOMIC_SWAP
                                                  : HEDDLE_ATOMIC_COMPARE_AND_SWAP;
    for (int operation = HEDDLE_ATOMIC_SWAP; operation < COUNT(updates); operation++)
        if (updates[operation] == LLVMGetAtomicRMWBinOp(instruction))
            return operation;
    return -1;
}

bool can_be_sent_home(LLVMValueRef instruction)
{
    if (opcode(instruction) == LLVMFence || is_call(instruction))
        return !is_call(instruction);
    LLVMTypeKind kind = LLVMGetTypeKind(type_of(instruction));
    int64_t size = size_of(instruction);
    return (kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind || kind == LLVMFloatTypeKind ||
            kind == LLVMDoubleTypeKind) &&
           size <= (int64_t)sizeof(uint64_t) && !(size & (size - 1)) && LLVMGetAlignment(instruction) >= size &&
           operation_of(instruction) >= 0;
}

/* Programs hand data over by a flag that is only relaxed or volatile, which works on the usual processors. So every
 * store releases, and every load acquires. */
static int64_t flags_of(LLVMValueRef instruction)
{
    if (is_access(instruction))
        return opcode(instruction) == LLVMLoad ? HEDDLE_ATOMIC_ACQUIRES
                                               : HEDDLE_ATOMIC_RELEASES | HEDDLE_ATOMIC_IS_UNREAD;
    LLVMAtomicOrdering order = opcode(instruction) == LLVMAtomicRMW ? LLVMGetOrdering(instruction)
                                                                    : LLVMGetCmpXchgSuccessOrdering(instruction);
    bool is_relaxed = order == LLVMAtomicOrderingMonotonic && operation_of(instruction) != HEDDLE_ATOMIC_SWAP &&
                      (opcode(instruction) == LLVMAtomicRMW ||
                       LLVMGetCmpXchgFailureOrdering(instruction) == LLVMAtomicOrderingMonotonic);
    return !is_relaxed                    ? HEDDLE_ATOMIC_RELEASES | HEDDLE_ATOMIC_ACQUIRES
           : LLVMGetFirstUse(instruction) ? 0
                                          : HEDDLE_ATOMIC_IS_UNREAD;
}

static LLVMValueRef to_word(Builder *builder, LLVMValueRef value, int64_t size)
{
    if (is_pointer(value))
        return LLVMBuildPtrToInt(builder->ir, value, builder->word, "");
    if (is_floating(LLVMTypeOf(value)))
        value = LLVMBuildBitCast(builder->ir, value, LLVMIntTypeInContext(builder->context, 8 * (unsigned)size), "");
    return LLVMBuildIntCast2(builder->ir, value, builder->word, false, "");
}

static LLVMValueRef from_word(Builder *builder, LLVMValueRef word, LLVMTypeRef type, int64_t size)
{
    if (type == builder->pointer)
        return LLVMBuildIntToPtr(builder->ir, word, type, "");
    LLVMTypeRef integer = is_floating(type) ? LLVMIntTypeInContext(builder->context, 8 * (unsigned)size) : type;
    return LLVMBuildBitCast(builder->ir, LLVMBuildIntCast2(builder->ir, word, integer, false, ""), type, "");
}

/* Returns what stands for the instruction's result. */
static LLVMValueRef build_request(Builder *builder, LLVMValueRef instruction)
{
    if (opcode(instruction) == LLVMFence)
        return call_span_function(builder, "heddle_team_flush", LLVMVoidTypeInContext(builder->context), NULL, 0);
    int64_t size = size_of(instruction);
    bool compares = opcode(instruction) == LLVMAtomicCmpXchg;
    int given = compares ? 2 : opcode(instruction) == LLVMAtomicRMW;
    LLVMValueRef zero = constant_word(builder, 0),
                 value = opcode(instruction) == LLVMLoad ? zero : to_word(builder, operand(instruction, given), size),
                 expected = compares ? to_word(builder, operand(instruction, 1), size) : zero;
    LLVMValueRef arguments[] = {address_of(instruction),
                                constant_word(builder, size),
                                constant_word(builder, operation_of(instruction)),
                                value,
                                expected,
                                constant_word(builder, flags_of(instruction))};
    LLVMValueRef word = call_span_function(builder, "heddle_team_atomic", builder->word, arguments, COUNT(arguments)),
                 old = from_word(builder, word, type_of(instruction), size);
    if (!compares)
        return old;
    LLVMValueRef pair = LLVMBuildInsertValue(builder->ir, LLVMGetPoison(LLVMTypeOf(instruction)), old, 0, "");
    return LLVMBuildInsertValue(builder->ir, pair, LLVMBuildICmp(builder->ir, LLVMIntEQ, word, expected, ""), 1, "");
}

LLVMValueRef build_is_set(Builder *builder, const char *name)
{
    LLVMValueRef flag = LLVMGetNamedGlobal(builder->module, name);
    if (!flag)
        LLVMSetVisibility(flag = LLVMAddGlobal(builder->module, builder->word, name), LLVMHiddenVisibility);
    return LLVMBuildIsNotNull(builder->ir, LLVMBuildLoad2(builder->ir, builder->word, flag, ""), "");
}

void send_home(LLVMValueRef instruction)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, function_of(instruction));
    LLVMValueRef next = LLVMGetNextInstruction(instruction),
                 result = LLVMGetFirstUse(instruction) ? build_variable(builder, LLVMTypeOf(instruction)) : NULL;
    build_before(builder, instruction);
    LLVMValueRef is_away = build_is_set(builder, "heddle_team_is_away"),
                 is_home = LLVMBuildNot(builder->ir, is_away, "");
    build_before(builder, bridge_insert_if(is_away, instruction));
    LLVMValueRef answer = build_request(builder, instruction);
    if (result)
        LLVMBuildStore(builder->ir, answer, result);
    LLVMValueRef end = bridge_insert_if(is_home, instruction);
    move_before(instruction, end);
    if (!result)
        return;
    build_before(builder, next);
    LLVMReplaceAllUsesWith(instruction, LLVMBuildLoad2(builder->ir, LLVMTypeOf(instruction), result, ""));
    build_before(builder, end);
    LLVMBuildStore(builder->ir, instruction, result);
}
