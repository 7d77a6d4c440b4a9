/* The stack and the thread-local variables of another rank's thread are not shared, so their addresses must stay with
 * that thread. This is Andersen's analysis: it tells neither fields, calls nor the order of instructions apart. */
#include "analysis/effects.h"
#include "transform/teams/region.h"

enum { MOST_OBJECTS = 256, ADDRESS_BITS = 64 };

/* What a value may point to. */
typedef struct {
    Values own;
    bool is_shared;
} Aims;

typedef struct {
    const Teams *teams;
    Map aims, contents, results; /* of values, own objects and functions -> Aims */
    Values address_stores;       /* those that store the address of an own object */
    bool has_grown, has_escaped, is_settled;
    bool makes_pointers; /* from integers, which may then be addresses that were stored as pointers */
} Escapes;

static const Aims shared = {.is_shared = true};

static Aims *entry_of(Escapes *escapes, Map *map, LLVMValueRef key)
{
    Aims *aims = map_get(map, key);
    if (!aims)
        map_put(escapes->teams->arena, map, key, aims = NEW(escapes->teams->arena, Aims));
    return aims;
}

static void add_aims(Escapes *escapes, Aims *aims, Aims more)
{
    escapes->has_grown |= more.is_shared && !aims->is_shared;
    aims->is_shared |= more.is_shared;
    EACH (object, more.own)
        if (!is_among(&aims->own, object)) {
            PUSH(escapes->teams->arena, aims->own, object);
            escapes->has_grown = true;
        }
    escapes->has_escaped |= aims->own.count > MOST_OBJECTS;
}

static bool is_own_object(LLVMValueRef value)
{
    return LLVMIsAAllocaInst(value) || (LLVMIsAGlobalVariable(value) && LLVMIsThreadLocal(value)) ||
           is_word_of(" __cxa_begin_catch __errno_location ", external_callee(value));
}

static Aims *aims_of(Escapes *escapes, LLVMValueRef value)
{
    Aims *aims = map_get(&escapes->aims, value);
    if (aims)
        return aims;
    aims = entry_of(escapes, &escapes->aims, value);
    if (is_own_object(value))
        PUSH(escapes->teams->arena, aims->own, value);
    else if (LLVMIsAConstantExpr(value))
        add_aims(escapes, aims, *aims_of(escapes, operand(value, 0)));
    else
        aims->is_shared = LLVMIsAGlobalValue(value) || opcode(value) == LLVMIntToPtr;
    return aims;
}

static void load(Escapes *escapes, Aims *result, LLVMValueRef pointer)
{
    const Aims source = *aims_of(escapes, pointer);
    add_aims(escapes, result, (Aims){.is_shared = source.is_shared});
    EACH (object, source.own)
        add_aims(escapes, result, LLVMIsAAllocaInst(object) ? *entry_of(escapes, &escapes->contents, object) : shared);
}

/* Only the stack may hold such an address; a thread-local variable would hand it on to later regions. */
static void store(Escapes *escapes, Aims value, LLVMValueRef pointer)
{
    const Aims target = *aims_of(escapes, pointer);
    bool is_stack = !target.is_shared && (target.own.count || !escapes->is_settled);
    EACH (object, target.own) {
        is_stack &= LLVMIsAAllocaInst(object) != NULL;
        add_aims(escapes, entry_of(escapes, &escapes->contents, object), value);
    }
    escapes->has_escaped |= value.own.count && !is_stack;
}

static void copy(Escapes *escapes, LLVMValueRef instruction, LLVMValueRef target, LLVMValueRef source)
{
    Aims *copied = entry_of(escapes, &escapes->contents, instruction);
    load(escapes, copied, source);
    store(escapes, *copied, target);
}

/* Whether a load of an integer may get all or part of an address, as in a swap by bytes. */
static bool may_load_address(const Escapes *escapes, LLVMValueRef value)
{
    EACH (earlier, escapes->address_stores)
        if (opcode(value) == LLVMLoad && integer_width(value) && bridge_types_may_alias(value, earlier))
            return true;
    return false;
}

static void follow_store(Escapes *escapes, LLVMValueRef instruction)
{
    LLVMValueRef value = operand(instruction, 0);
    if (aims_of(escapes, value)->own.count && !is_among(&escapes->address_stores, instruction)) {
        PUSH(escapes->teams->arena, escapes->address_stores, instruction);
        escapes->has_grown = true;
    }
    store(escapes, *aims_of(escapes, value), operand(instruction, 1));
    while (LLVMIsACastInst(value))
        value = operand(value, 0);
    if (LLVMTypeOf(value) == accessed_type(instruction) && may_load_address(escapes, value))
        copy(escapes, instruction, operand(instruction, 1), operand(value, 0));
}

static void call_library(Escapes *escapes, LLVMValueRef call, const char *name)
{
    if (has_prefix(name, "llvm.memcpy") || has_prefix(name, "llvm.memmove") || is_word_of(" memcpy memmove ", name))
        copy(escapes, call, operand(call, 0), operand(call, 1));
    if ((has_prefix(name, "strto") || has_prefix(name, "__isoc23_strto")) && !LLVMIsNull(operand(call, 1)))
        store(escapes, *aims_of(escapes, operand(call, 0)), operand(call, 1));
    if (!is_pointer(call))
        return;
    add_aims(escapes, aims_of(escapes, call), (Aims){.is_shared = !has_prefix(name, "llvm.")});
    for (int i = 0; i < (int)LLVMGetNumArgOperands(call) && !has_stand_in(name); i++)
        add_aims(escapes, aims_of(escapes, call), *aims_of(escapes, operand(call, i)));
}

static void call_function(Escapes *escapes, LLVMValueRef call, LLVMValueRef function)
{
    for (int i = 0; i < (int)LLVMGetNumArgOperands(call); i++) {
        const Aims argument = *aims_of(escapes, operand(call, i));
        if (i < (int)LLVMCountParams(function))
            add_aims(escapes, aims_of(escapes, LLVMGetParam(function, (unsigned)i)), argument);
        else
            escapes->has_escaped |= argument.own.count > 0;
    }
    add_aims(escapes, aims_of(escapes, call), *entry_of(escapes, &escapes->results, function));
}

static void share_parameters(Escapes *escapes, LLVMValueRef function)
{
    for (LLVMValueRef parameter = LLVMGetFirstParam(function); parameter; parameter = LLVMGetNextParam(parameter))
        add_aims(escapes, aims_of(escapes, parameter), shared);
}

/* A launch does nothing with an address that its original loop does not. */
static void follow_call(Escapes *escapes, LLVMValueRef call)
{
    Values targets = targets_of_call(escapes->teams, call);
    EACH (target, targets)
        if (LLVMIsDeclaration(target))
            call_library(escapes, call, symbol_name(target));
        else if (is_users_code(target))
            call_function(escapes, call, target);
    for (int i = 0; *external_callee(call) && i < (int)LLVMGetNumArgOperands(call); i++)
        if (LLVMIsAFunction(operand(call, i)))
            share_parameters(escapes, operand(call, i));
}

static bool is_number(LLVMValueRef value)
{
    return integer_width(value) || is_floating(LLVMTypeOf(value));
}

static bool is_distance(LLVMValueRef value)
{
    return opcode(value) == LLVMSub && opcode(operand(value, 1)) == LLVMPtrToInt;
}

static void follow(Escapes *escapes, LLVMValueRef instruction)
{
    LLVMOpcode code = opcode(instruction);
    int count = LLVMGetNumOperands(instruction);
    if (is_call(instruction)) {
        follow_call(escapes, instruction);
    } else if (code == LLVMLoad) {
        if (!is_number(instruction) || (escapes->makes_pointers && integer_width(instruction) == ADDRESS_BITS))
            load(escapes, aims_of(escapes, instruction), operand(instruction, 0));
    } else if (code == LLVMStore) {
        follow_store(escapes, instruction);
    } else if (code == LLVMAtomicRMW || code == LLVMAtomicCmpXchg) {
        store(escapes, *aims_of(escapes, operand(instruction, count - 1)), operand(instruction, 0));
        load(escapes, aims_of(escapes, instruction), operand(instruction, 0));
    } else if (code == LLVMRet && count) {
        add_aims(escapes, entry_of(escapes, &escapes->results, function_of(instruction)),
                 *aims_of(escapes, operand(instruction, 0)));
    } else if (!LLVMIsATerminatorInst(instruction) && code != LLVMICmp && code != LLVMTrunc && code != LLVMAlloca &&
               !is_distance(instruction)) {
        for (int i = 0; i < (code == LLVMGetElementPtr ? 1 : count); i++)
            add_aims(escapes, aims_of(escapes, instruction), *aims_of(escapes, operand(instruction, i)));
    }
}

static LLVMValueRef follow_all(Escapes *escapes, const Reach *away)
{
    escapes->has_grown = false;
    EACH (instruction, away->instructions) {
        if (is_users_code(function_of(instruction)))
            follow(escapes, instruction);
        if (escapes->has_escaped)
            return instruction;
    }
    return NULL;
}

LLVMValueRef find_escape(const Teams *teams, const TeamRegion *region)
{
    const Reach *away = &region->away;
    Escapes escapes = {teams, .has_grown = true};
    EACH (instruction, region->all.instructions)
        escapes.makes_pointers |= opcode(instruction) == LLVMIntToPtr;
    LLVMValueRef escape = NULL;
    if (away->functions.count)
        share_parameters(&escapes, away->functions.items[0]);
    while (escapes.has_grown && !escape)
        escape = follow_all(&escapes, away);
    escapes.is_settled = true;
    return escape ? escape : follow_all(&escapes, away);
}
