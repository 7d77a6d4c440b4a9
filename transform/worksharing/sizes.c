/* A program that states the size of a team can count on how many partial results there are, as when it adds up the
 * threads' maxima. One thread gives the same only if they are merged by the operation that has gathered them. */
#include "transform/worksharing/draft.h"

/* A choice, such as a maximum, may take a value twice. The others must start from their identity. */
typedef enum { STEP_SUM = 1, STEP_PRODUCT = 2, STEP_XOR = 4, STEP_CHOICE = 8, STEP_UNKNOWN = 16 } Step;

typedef struct {
    Draft *draft;
    const Construct *construct;
    Map seen;
    unsigned updates; /* the steps within the loop */
    Values starts;    /* what it holds before the loop */
    Values merges;    /* its users after the loop */
} Gathered;

/* Without `use omp_lib`, Fortran passes the number by reference, and then any may be a constant. */
bool sets_constant_team_size(LLVMModuleRef module)
{
    LLVMValueRef setter = LLVMGetNamedFunction(module, "omp_set_num_threads");
    if (LLVMGetNamedFunction(module, "omp_set_num_threads_"))
        return true;
    if (!setter)
        return false;
    EACH_USER (call, setter)
        if (callee_of(call) == setter && LLVMGetNumArgOperands(call) && LLVMIsAConstant(operand(call, 0)))
            return true;
    return false;
}

static Step step_of(LLVMValueRef user)
{
    LLVMOpcode code = opcode(user);
    if (code == LLVMAtomicRMW) {
        LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(user);
        bool adds = operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub ||
                    operation == LLVMAtomicRMWBinOpFAdd || operation == LLVMAtomicRMWBinOpFSub;
        return adds ? STEP_SUM : operation == LLVMAtomicRMWBinOpXor ? STEP_XOR : STEP_CHOICE;
    }
    if (code == LLVMAdd || code == LLVMSub || code == LLVMFAdd || code == LLVMFSub ||
        calls_intrinsic(user, "llvm.fmuladd."))
        return STEP_SUM;
    if (code == LLVMMul || code == LLVMFMul || code == LLVMFDiv)
        return STEP_PRODUCT;
    return code == LLVMXor ? STEP_XOR : STEP_CHOICE;
}

static bool is_in_loop(const Gathered *gathered, LLVMValueRef instruction)
{
    return loop_holds(gathered->draft->flow, gathered->construct->loop, block_of(instruction));
}

static bool is_merging(const Gathered *gathered, LLVMValueRef instruction)
{
    return is_in_tail(gathered->construct, instruction) || zone_of(gathered->draft, instruction)->kind == ZONE_COMBINE;
}

static void follow_value(Gathered *gathered, LLVMValueRef value)
{
    if (!map_mark(gathered->draft->arena, &gathered->seen, value))
        return;
    for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++) {
        LLVMValueRef source = LLVMGetIncomingValue(value, i);
        if (is_in_loop(gathered, value) &&
            !is_in_loop(gathered, LLVMGetFirstInstruction(LLVMGetIncomingBlock(value, i))))
            PUSH(gathered->draft->arena, gathered->starts, source);
    }
    EACH_USER (user, value) {
        /* Each value that the loop carries is followed by itself. */
        if (LLVMIsAPHINode(user) && block_of(user) == bridge_loop_header(gathered->construct->loop))
            continue;
        if (LLVMIsAPHINode(user) || LLVMIsACastInst(user) || opcode(user) == LLVMSelect) {
            follow_value(gathered, user);
        } else if (is_merging(gathered, user)) {
            PUSH(gathered->draft->arena, gathered->merges, user);
        } else if (is_in_loop(gathered, user) && opcode(user) != LLVMStore) {
            gathered->updates |= step_of(user);
            if (!LLVMIsACmpInst(user))
                follow_value(gathered, user);
        }
    }
}

static void follow_memory(Gathered *gathered, LLVMValueRef pointer)
{
    if (!map_mark(gathered->draft->arena, &gathered->seen, pointer))
        return;
    EACH_USER (user, pointer) {
        LLVMOpcode code = opcode(user);
        if (code == LLVMGetElementPtr || code == LLVMPHI || code == LLVMSelect)
            follow_memory(gathered, user);
        else if (code == LLVMLoad)
            follow_value(gathered, user);
        else if (code == LLVMICmp || is_annotation(user))
            continue;
        else if (zone_of(gathered->draft, user)->kind == ZONE_REPLICATED)
            PUSH(gathered->draft->arena, gathered->starts, code == LLVMStore ? operand(user, 0) : user);
        else if (is_merging(gathered, user))
            PUSH(gathered->draft->arena, gathered->merges, user);
        else if (is_call(user) && !LLVMIsAMemIntrinsic(user))
            gathered->updates |= STEP_UNKNOWN;
    }
}

static bool is_identity(LLVMValueRef value, unsigned step)
{
    /* A loop over chunks passes the value on to the next. */
    for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++)
        if (LLVMIsAConstant(LLVMGetIncomingValue(value, i)))
            value = LLVMGetIncomingValue(value, i);
    if (LLVMIsAMemSetInst(value))
        value = operand(value, 1);
    if (step != STEP_PRODUCT)
        return LLVMIsAConstant(value) && LLVMIsNull(value);
    LLVMTypeRef type = LLVMTypeOf(value);
    return is_floating(type) ? value == LLVMConstReal(type, 1)
                             : integer_width(value) && value == LLVMConstInt(type, 1, false);
}

/* Whether the instruction, and no further one, applies the step to a shared variable. A sum may be scaled first. */
static bool is_merge_by(LLVMValueRef merge, unsigned step)
{
    LLVMValueRef next = sole_user(merge);
    while (next && LLVMIsACastInst(next))
        next = sole_user(next);
    if (step == STEP_SUM && step_of(merge) == STEP_PRODUCT)
        return next && is_merge_by(next, step);
    return step_of(merge) == step && (opcode(merge) == LLVMAtomicRMW ||
                                      (next && (opcode(next) == LLVMStore || opcode(next) == LLVMAtomicCmpXchg)));
}

static bool is_merged_alike(const Gathered *gathered)
{
    bool is_choice = !(gathered->updates & ~(unsigned)STEP_CHOICE);
    EACH (merge, gathered->merges)
        if (is_choice ? step_of(merge) != STEP_CHOICE : !is_merge_by(merge, gathered->updates))
            return false;
    EACH (start, gathered->starts)
        if (gathered->merges.count && !is_choice && !is_identity(start, gathered->updates))
            return false;
    return true;
}

const char *check_team_size(Draft *draft)
{
    bool is_blind = true;
    EACH (construct, draft->constructs) {
        EACH_PHI (phi, bridge_loop_header(construct->loop)) {
            Gathered gathered = {draft, construct};
            follow_value(&gathered, phi);
            is_blind &= is_merged_alike(&gathered);
        }
        EACH (own, construct->privates) {
            Gathered gathered = {draft, construct};
            follow_memory(&gathered, own.variable);
            is_blind &= is_merged_alike(&gathered);
        }
    }
    return is_blind ? NULL : "what its threads merge may depend on their stated number";
}
