/* Flang runs `do i = first, last, step` while a counter, which starts at (last - first + step) / step, is positive. */
#include "transform/fortran/steps.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

enum { MOST_TERMS = 6, LARGEST_STEP = 1 << 20, NARROWEST_VARIABLE = 32 };

/* A constant and multiples of values. */
typedef struct {
    LLVMValueRef values[MOST_TERMS];
    int64_t factors[MOST_TERMS], constant;
    int count;
    bool is_too_long;
} Sum;

/* The arithmetic that Flang has added may wrap around, and the program's own may not. */
static void add_terms(Sum *sum, LLVMValueRef value, int64_t sign)
{
    int64_t constant;
    while (opcode(value) == LLVMSExt)
        value = operand(value, 0);
    if (is_integer_constant(value, &constant)) {
        sum->is_too_long |= __builtin_mul_overflow(constant, sign, &constant) ||
                            __builtin_add_overflow(sum->constant, constant, &sum->constant);
    } else if ((opcode(value) == LLVMAdd || opcode(value) == LLVMSub) && integer_width(value) == 64 &&
               !LLVMGetNSW(value)) {
        add_terms(sum, operand(value, 0), sign);
        add_terms(sum, operand(value, 1), opcode(value) == LLVMAdd ? sign : -sign);
    } else {
        int i = 0;
        while (i < sum->count && sum->values[i] != value)
            i++;
        sum->is_too_long |= i == MOST_TERMS;
        if (i == MOST_TERMS)
            return;
        sum->count += i == sum->count;
        sum->values[i] = value;
        sum->factors[i] += sign;
    }
}

/* A constant of the type from which one more step does not overflow, or NULL. */
static LLVMValueRef constant_bound(LLVMTypeRef type, int64_t bound, int64_t step)
{
    int64_t greatest = (INT64_MAX >> (64 - LLVMGetIntTypeWidth(type))) - llabs(step);
    return bound <= greatest && bound >= -greatest ? LLVMConstInt(type, (uint64_t)bound, true) : NULL;
}

/* The loop's `last`, if the number of trips shows it; or NULL. */
static LLVMValueRef last_of(LLVMValueRef trips, LLVMValueRef first, int64_t step)
{
    Sum sum = {.constant = -step};
    int64_t divisor;
    if (opcode(trips) == LLVMSDiv && is_integer_constant(operand(trips, 1), &divisor) && divisor == step)
        add_terms(&sum, operand(trips, 0), 1);
    else if (llabs(step) == 1 || LLVMIsAConstantInt(trips))
        add_terms(&sum, trips, step);
    else
        return NULL;
    add_terms(&sum, first, 1);
    LLVMValueRef last = NULL;
    for (int i = 0; i < sum.count; i++) {
        if (sum.factors[i] && (last || sum.factors[i] != 1 || sum.constant))
            return NULL;
        last = sum.factors[i] ? sum.values[i] : last;
    }
    if (sum.is_too_long)
        return NULL;
    return last ? last : constant_bound(LLVMTypeOf(first), sum.constant, step);
}

/* A phi of a loop's header that steps by a constant. */
typedef struct {
    LLVMValueRef phi, start, next;
    LLVMBasicBlockRef before;
    int64_t step;
} Counter;

/* Its `phi` is NULL unless the value is one. */
static Counter counter_of(LLVMValueRef value, LLVMOpcode code)
{
    for (int i = 0; LLVMIsAPHINode(value) && LLVMCountIncoming(value) == 2 && i < 2; i++) {
        Counter counter = {value, operand(value, !i), operand(value, i), LLVMGetIncomingBlock(value, !i)};
        if (opcode(counter.next) == code && operand(counter.next, 0) == value &&
            is_integer_constant(operand(counter.next, 1), &counter.step))
            return counter;
    }
    return (Counter){0};
}

/* The counter of trips, if the block is the header of a DO loop that tests one. */
static Counter trips_of(LLVMBasicBlockRef header)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(header);
    LLVMValueRef test = is_conditional_branch(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    if (!test || LLVMGetICmpPredicate(test) != LLVMIntSGT || !LLVMIsNull(operand(test, 1)))
        return (Counter){0};
    Counter trips = counter_of(operand(test, 0), LLVMSub);
    /* The program's own `do while (n > 0)` has a variable. */
    bool is_flangs = trips.phi && block_of(trips.phi) == header && trips.step == 1 && has_one_use(trips.next) &&
                     LLVMInstructionGetDebugLoc(trips.next) == LLVMInstructionGetDebugLoc(test);
    return is_flangs ? trips : (Counter){0};
}

/* The bound of `variable` that ends the loop after its trips, or NULL. */
static LLVMValueRef bound_for(Counter variable, Counter trips)
{
    if (!variable.phi || !variable.step || llabs(variable.step) > LARGEST_STEP || !LLVMGetNSW(variable.next) ||
        integer_width(variable.phi) < NARROWEST_VARIABLE || variable.before != trips.before ||
        block_of(variable.next) != block_of(trips.next))
        return NULL;
    LLVMValueRef last = last_of(trips.start, variable.start, variable.step);
    return last && integer_width(last) <= integer_width(variable.phi) ? last : NULL;
}

static bool test_variable(Builder *builder, LLVMBasicBlockRef header)
{
    Counter trips = trips_of(header), variable = {0};
    LLVMValueRef last = NULL;
    EACH_PHI (phi, header) {
        Counter own = counter_of(phi, LLVMAdd);
        LLVMValueRef bound = trips.phi ? bound_for(own, trips) : NULL;
        /* The DO variable is the one that steps together with the trips. */
        if (bound && (!last || LLVMGetNextInstruction(own.next) == trips.next)) {
            variable = own;
            last = bound;
        }
    }
    if (!last)
        return false;
    LLVMValueRef test = LLVMGetCondition(LLVMGetBasicBlockTerminator(header));
    build_before(builder, LLVMGetBasicBlockTerminator(trips.before));
    last = LLVMBuildSExt(builder->ir, last, LLVMTypeOf(variable.phi), "");
    build_before(builder, test);
    LLVMReplaceAllUsesWith(
        test, LLVMBuildICmp(builder->ir, variable.step > 0 ? LLVMIntSLE : LLVMIntSGE, variable.phi, last, ""));
    LLVMInstructionEraseFromParent(test);
    /* An extract owes its host a counter that ends the loop. */
    LLVMReplaceAllUsesWith(trips.phi, LLVMConstNull(LLVMTypeOf(trips.phi)));
    LLVMInstructionEraseFromParent(trips.phi);
    LLVMInstructionEraseFromParent(trips.next);
    return true;
}

bool test_do_variables(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, function);
    bool has_changed = false;
    EACH_BLOCK (block, function)
        has_changed |= test_variable(builder, block);
    return has_changed;
}

static void note_variable(void *is_named, const BridgeVariable *variable)
{
    *(bool *)is_named |= variable->name.length > 0;
}

/* Whether the loop steps an index of Flang's own, and no variable of the program. */
static bool is_over_elements(LLVMBasicBlockRef header)
{
    bool has_index = false;
    EACH_PHI (phi, header) {
        bool is_named = integer_width(phi) != 64 || !counter_of(phi, LLVMAdd).phi;
        bridge_variables_of(phi, note_variable, &is_named);
        EACH_USER (user, phi)
            is_named |= opcode(user) == LLVMTrunc || opcode(user) == LLVMStore;
        has_index |= !is_named;
    }
    return has_index;
}

/* The loops of a WHERE construct have the position of whatever came before it, so their masked store must tell. */
static LLVMMetadataRef masked_assignment_in(BridgeFlow *flow, BridgeLoop *loop)
{
    BasicBlocks blocks = blocks_in(loop);
    EACH (block, blocks)
        EACH_INSTRUCTION (store, block)
            if (opcode(store) == LLVMStore &&
                !bridge_dominates(flow, block, bridge_loop_latch(bridge_loop_of(flow, block))))
                return LLVMInstructionGetDebugLoc(store);
    return NULL;
}

void locate_do_loops(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    BridgeFlow *flow = flow_of(arena, function);
    EACH_BLOCK (header, function) {
        Counter trips = trips_of(header);
        BridgeLoop *loop = bridge_loop_of(flow, header);
        if (!trips.phi || !loop || bridge_loop_header(loop) != header || !bridge_loop_is_simplified(loop))
            continue;
        LLVMMetadataRef location = is_over_elements(header) ? masked_assignment_in(flow, loop) : NULL;
        location = location ? location : LLVMInstructionGetDebugLoc(trips.next);
        if (location)
            bridge_add_loop_property(LLVMGetBasicBlockTerminator(bridge_loop_latch(loop)), location);
    }
}
