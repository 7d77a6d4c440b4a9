/* Respells the scalars of an extract's loop whose usual spelling hides that they are reductions or private. */
#include "transform/builder.h"
#include "transform/extract.h"

enum { DEEPEST_EXPRESSION = 8, LONGEST_ARM = 8 };

typedef struct {
    Extract *extract;
    Builder *builder;
    BridgeFlow *flow;
    BridgeLoop *loop;
    LLVMValueRef phi, initial, next;
} Idiom;

static bool is_plain_operation(LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && !LLVMIsAPHINode(value) && !bridge_touches_memory(value) &&
           bridge_is_speculatable(value);
}

static bool is_in_loop(const Idiom *idiom, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && loop_holds(idiom->flow, idiom->loop, block_of(value));
}

static bool is_invariant(const Idiom *idiom, LLVMValueRef value, int depth)
{
    if (!is_in_loop(idiom, value))
        return true;
    bool is_fixed = depth && is_plain_operation(value);
    for (int i = 0; is_fixed && i < LLVMGetNumOperands(value); i++)
        is_fixed = is_invariant(idiom, operand(value, i), depth - 1);
    return is_fixed;
}

/* The two-way branch whose arms a phi with two inputs joins, if one input comes straight from it; or NULL. */
static LLVMValueRef bypassing_branch(const Idiom *idiom, LLVMValueRef join, unsigned *bypass)
{
    if (!LLVMIsAPHINode(join) || LLVMCountIncoming(join) != 2 || !is_in_loop(idiom, join) ||
        bridge_loop_of(idiom->flow, block_of(join)) != idiom->loop || block_of(join) == block_of(idiom->phi))
        return NULL;
    LLVMBasicBlockRef fork = bridge_immediate_dominator(idiom->flow, block_of(join));
    *bypass = LLVMGetIncomingBlock(join, 1) == fork;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(fork);
    return LLVMGetIncomingBlock(join, *bypass) == fork && is_conditional_branch(branch) ? branch : NULL;
}

/* After `if (fixed) x = ...;` every iteration has set `x`, or none has and it is what it was before the loop. */
static void settle_fixed_condition(const Idiom *idiom)
{
    unsigned bypass;
    LLVMValueRef branch = bypassing_branch(idiom, idiom->next, &bypass);
    if (branch && operand(idiom->next, (int)bypass) == idiom->phi &&
        is_invariant(idiom, LLVMGetCondition(branch), DEEPEST_EXPRESSION))
        EACH_USER (user, idiom->next)
            if (user != idiom->phi && is_in_loop(idiom, user)) {
                LLVMSetOperand(idiom->next, bypass, idiom->initial);
                return;
            }
}

static int uses_in_loop(const Idiom *idiom, LLVMValueRef value)
{
    int count = 0;
    EACH_USER (user, value)
        count += is_in_loop(idiom, user);
    return count;
}

/* Whether `truth` is the scalar as a condition, and its only use. */
static bool is_truth_of_scalar(const Idiom *idiom, LLVMValueRef truth)
{
    bool is_test =
        opcode(truth) == LLVMTrunc || (opcode(truth) == LLVMICmp && LLVMGetICmpPredicate(truth) == LLVMIntNE &&
                                       LLVMIsAConstant(operand(truth, 1)) && LLVMIsNull(operand(truth, 1)));
    return is_test && operand(truth, 0) == idiom->phi && uses_in_loop(idiom, idiom->phi) == 1 &&
           uses_in_loop(idiom, truth) == 1;
}

/* Whether the blocks from `first` up to `join` only load and compute; if so, lists their loads. */
static bool only_loads(const Idiom *idiom, LLVMBasicBlockRef first, LLVMBasicBlockRef join, Values *loads)
{
    Arena *arena = idiom->builder->arena;
    BasicBlocks arm = {0};
    PUSH(arena, arm, first);
    for (int i = 0; i < arm.count; i++) {
        if (i == LONGEST_ARM || bridge_loop_of(idiom->flow, arm.items[i]) != idiom->loop)
            return false;
        EACH_INSTRUCTION (instruction, arm.items[i]) {
            if (opcode(instruction) == LLVMLoad && is_plain_access(instruction))
                PUSH(arena, *loads, instruction);
            else if (opcode(instruction) != LLVMBr && opcode(instruction) != LLVMPHI &&
                     !is_plain_operation(instruction))
                return false;
        }
        BasicBlocks successors = successors_of(arena, arm.items[i]);
        EACH (successor, successors)
            if (successor != join)
                PUSH(arena, arm, successor);
    }
    return true;
}

/* `all = all && test` becomes `all &= test`, and likewise for `||`. */
static void evaluate_short_circuit(const Idiom *idiom)
{
    Builder *builder = idiom->builder;
    unsigned bypass;
    LLVMValueRef join = opcode(idiom->next) == LLVMZExt ? operand(idiom->next, 0) : NULL;
    LLVMValueRef branch = join && integer_width(join) == 1 ? bypassing_branch(idiom, join, &bypass) : NULL;
    if (!branch || !is_truth_of_scalar(idiom, LLVMGetCondition(branch)) || uses_in_loop(idiom, join) != 1 ||
        uses_in_loop(idiom, idiom->next) != 1 || LLVMIsAPHINode(LLVMGetNextInstruction(join)) ||
        LLVMGetPreviousInstruction(join))
        return;
    bool is_or = LLVMGetSuccessor(branch, 0) == block_of(join);
    LLVMBasicBlockRef arm = LLVMGetSuccessor(branch, is_or);
    Values loads = {0};
    if (operand(join, (int)bypass) != constant_truth(builder, is_or) || !only_loads(idiom, arm, block_of(join), &loads))
        return;
    EACH (load, loads)
        PUSH(builder->arena, idiom->extract->speculated, load);
    LLVMValueRef truth = LLVMGetCondition(branch), test = operand(join, !bypass);
    LLVMSetOperand(idiom->next, 0, test);
    redirect(builder, block_of(branch), arm);

    move_before(truth, LLVMGetBasicBlockTerminator(bridge_loop_preheader(idiom->loop)));
    LLVMSetOperand(truth, 0, idiom->initial);
    build_before(builder, LLVMGetNextInstruction(truth));
    LLVMValueRef start = LLVMBuildZExt(builder->ir, truth, LLVMTypeOf(idiom->phi), "");
    build_before(builder, LLVMGetNextInstruction(idiom->next));
    LLVMValueRef next = LLVMBuildBinOp(builder->ir, is_or ? LLVMOr : LLVMAnd, idiom->phi,
                                       LLVMBuildFreeze(builder->ir, idiom->next, ""), "");
    for (unsigned i = 0; i < 2; i++)
        LLVMSetOperand(idiom->phi, i,
                       LLVMGetIncomingBlock(idiom->phi, i) == bridge_loop_latch(idiom->loop) ? next : start);
}

/* Whether `other` is computed like `own`, from invariants and with `position` in place of the scalar. */
static bool is_alike(const Idiom *idiom, LLVMValueRef own, LLVMValueRef other, LLVMValueRef position, int depth)
{
    if (own == idiom->phi || own == other)
        return own == idiom->phi ? other == position : is_invariant(idiom, own, depth);
    bool is_same = depth && is_plain_operation(own) && bridge_is_same_operation(own, other);
    for (int i = 0; is_same && i < LLVMGetNumOperands(own); i++)
        is_same = is_alike(idiom, operand(own, i), operand(other, i), position, depth - 1);
    return is_same;
}

/* Computes `value` as the first iteration would, where the builder stands. */
static LLVMValueRef as_at_first(const Idiom *idiom, LLVMValueRef value)
{
    if (value == idiom->phi || !is_in_loop(idiom, value))
        return value == idiom->phi ? idiom->initial : value;
    LLVMValueRef *operands = NEW_ARRAY(idiom->builder->arena, LLVMValueRef, LLVMGetNumOperands(value));
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        operands[i] = as_at_first(idiom, operand(value, i));
    LLVMValueRef copy = build_copy(idiom->builder, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        LLVMSetOperand(copy, (unsigned)i, operands[i]);
    return copy;
}

/* The load that the scalar indexes, apart from its own update; or NULL. */
static LLVMValueRef indexed_load(const Idiom *idiom)
{
    LLVMValueRef value = NULL;
    EACH_USER (user, idiom->phi)
        value = user != idiom->next && is_in_loop(idiom, user) ? user : value;
    while (value && is_plain_operation(value) && uses_in_loop(idiom, value) == 1)
        value = LLVMGetUser(LLVMGetFirstUse(value));
    return value && opcode(value) == LLVMLoad && is_plain_access(value) && is_in_loop(idiom, value) ? value : NULL;
}

/* The load before the update that reads what `key` would with `position` for the scalar, or NULL. */
static LLVMValueRef find_candidate(const Idiom *idiom, LLVMValueRef key, unsigned taken)
{
    if (!bridge_dominates(idiom->flow, block_of(key), LLVMGetIncomingBlock(idiom->next, taken)))
        return NULL;
    EACH_INSTRUCTION (load, block_of(key))
        if (load != key && bridge_is_same_operation(key, load) &&
            is_alike(idiom, accessed_pointer(key), accessed_pointer(load), operand(idiom->next, (int)taken),
                     DEEPEST_EXPRESSION))
            return load;
    return NULL;
}

/* `if (a[i] < a[best]) best = i;` gets a second variable that holds `a[best]`. */
static void keep_key(const Idiom *idiom)
{
    Builder *builder = idiom->builder;
    LLVMValueRef key = LLVMIsAPHINode(idiom->next) && is_in_loop(idiom, idiom->next) ? indexed_load(idiom) : NULL,
                 candidate = NULL;
    for (unsigned i = 0; key && i < LLVMCountIncoming(idiom->next); i++)
        if (operand(idiom->next, (int)i) != idiom->phi) {
            LLVMValueRef found = find_candidate(idiom, key, i);
            key = found && (!candidate || found == candidate) ? key : NULL;
            candidate = found;
        }
    if (!key || !candidate || block_of(idiom->next) == block_of(idiom->phi))
        return;
    LLVMBasicBlockRef preheader = bridge_loop_preheader(idiom->loop), latch = bridge_loop_latch(idiom->loop);
    build_before(builder, LLVMGetBasicBlockTerminator(preheader));
    LLVMValueRef first = as_at_first(idiom, key);
    LLVMPositionBuilderBeforeInstrAndDbgRecords(builder->ir, idiom->phi);
    LLVMValueRef held = build_phi(builder, first, preheader, NULL, NULL);
    LLVMPositionBuilderBeforeInstrAndDbgRecords(builder->ir, idiom->next);
    LLVMValueRef update = LLVMBuildPhi(builder->ir, LLVMTypeOf(key), "");
    for (unsigned i = 0; i < LLVMCountIncoming(idiom->next); i++)
        LLVMAddIncoming(update, operand(idiom->next, (int)i) == idiom->phi ? &held : &candidate,
                        (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(idiom->next, i)}, 1);
    LLVMAddIncoming(held, &update, &latch, 1);

    /* The load stays, at the first position, so that the footprint covers it. */
    LLVMValueRef address = accessed_pointer(key);
    LLVMReplaceAllUsesWith(key, held);
    LLVMSetOperand(key, 0, accessed_pointer(first));
    bridge_delete_if_dead(address);
    PUSH(builder->arena, idiom->extract->unchanging, key);
    PUSH(builder->arena, idiom->extract->unchanging, candidate);
}

void respell_scalars(Arena *arena, Extract *extract)
{
    static void (*const respellings[])(const Idiom *) = {settle_fixed_condition, keep_key, evaluate_short_circuit};
    Idiom idiom = {.extract = extract,
                   .builder = builder_for(arena, extract->function),
                   .flow = flow_of(arena, extract->function)};
    idiom.loop = loop_of_extract(idiom.flow, extract->function);
    if (!idiom.loop)
        return;
    for (int i = 0; i < COUNT(respellings); i++)
        EACH_PHI (phi, bridge_loop_header(idiom.loop)) {
            idiom.phi = phi;
            idiom.initial = incoming_from(phi, bridge_loop_preheader(idiom.loop));
            idiom.next = incoming_from(phi, bridge_loop_latch(idiom.loop));
            respellings[i](&idiom);
        }
}
