#include "analysis/sources.h"
#include "analysis/effects.h"

enum { MOST_UNDERLYING = 8, MOST_STEPS = 2000, MOST_TARGETS = 16, DEEPEST_WRAPPER = 4 };

typedef struct {
    Arena *arena;
    Values found;
    Map seen;
    int steps;
    bool wants_start; /* the trace fails at any arithmetic */
} Trace;

static bool trace_pointer(Trace *trace, LLVMValueRef pointer);

bool is_internal(LLVMValueRef global)
{
    return LLVMGetLinkage(global) == LLVMInternalLinkage || LLVMGetLinkage(global) == LLVMPrivateLinkage;
}

bool is_in_generated_code(LLVMValueRef user)
{
    return LLVMIsAInstruction(user) && is_generated(function_of(user));
}

bool find_calls(Arena *arena, LLVMValueRef function, Values *calls)
{
    bool is_complete = is_internal(function) && !is_generated(function);
    EACH_USER (user, function) {
        if (is_in_generated_code(user))
            continue;
        bool is_direct = callee_of(user) == function;
        for (int i = 0; is_direct && i < (int)LLVMGetNumArgOperands(user); i++)
            is_complete &= operand(user, i) != function;
        is_complete &= is_direct;
        if (is_direct)
            PUSH(arena, *calls, user);
    }
    return is_complete;
}

static bool is_only_returned(LLVMValueRef pointer, int depth)
{
    EACH_USER (user, pointer) {
        bool is_harmless = opcode(user) == LLVMRet || opcode(user) == LLVMICmp || LLVMIsAMemSetInst(user) ||
                           (opcode(user) == LLVMStore && operand(user, 0) != pointer);
        bool derives = opcode(user) == LLVMPHI || opcode(user) == LLVMGetElementPtr;
        if (!is_harmless && !is_in_generated_code(user) && !(derives && depth && is_only_returned(user, depth - 1)))
            return false;
    }
    return true;
}

static bool is_allocation_within(LLVMValueRef value, int depth)
{
    LLVMValueRef callee = callee_of(value);
    Effects effects;
    if (!has_known_body(callee))
        return callee && LLVMIsDeclaration(callee) && library_effects(symbol_name(callee), &effects) &&
               effects.allocates;
    if (!depth || !is_pointer(value))
        return false;
    EACH_BLOCK (block, callee) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block), objects[MOST_UNDERLYING];
        int count = opcode(end) == LLVMRet ? bridge_underlying_objects(operand(end, 0), objects, MOST_UNDERLYING) : 0;
        for (int i = 0; i < count; i++)
            if (!LLVMIsAConstantPointerNull(objects[i]) &&
                !(is_allocation_within(objects[i], depth - 1) && is_only_returned(objects[i], DEEPEST_WRAPPER)))
                return false;
        if (count < 0)
            return false;
    }
    return true;
}

bool is_allocation(LLVMValueRef value)
{
    return is_allocation_within(value, DEEPEST_WRAPPER);
}

bool is_passed_by_value(LLVMValueRef argument)
{
    return LLVMGetEnumAttributeAtIndex(LLVMGetParamParent(argument), (unsigned)argument_index(argument) + 1,
                                       attribute_kind("byval")) != NULL;
}

static bool trace_argument(Trace *trace, LLVMValueRef argument)
{
    LLVMValueRef function = LLVMGetParamParent(argument);
    Values calls = {0};
    if (is_passed_by_value(argument) || !find_calls(trace->arena, function, &calls))
        return false;
    EACH (call, calls)
        if (!trace_pointer(trace, operand(call, argument_index(argument))))
            return false;
    return true;
}

static bool trace_initializer(Trace *trace, LLVMValueRef constant)
{
    if (is_pointer(constant))
        return trace_pointer(trace, constant);
    bool is_known = ++trace->steps < MOST_STEPS && !LLVMIsAConstantExpr(constant);
    for (int i = 0; is_known && i < LLVMGetNumOperands(constant); i++)
        is_known = trace_initializer(trace, operand(constant, i));
    return is_known;
}

static bool may_be_read_by(LLVMValueRef store, LLVMValueRef load)
{
    LLVMModuleRef module = LLVMGetGlobalParent(function_of(load));
    int64_t written, read;
    LLVMValueRef base = bridge_strip_constant_offset(module, accessed_pointer(store), &written);
    if (base != bridge_strip_constant_offset(module, accessed_pointer(load), &read) || !LLVMIsAGlobalVariable(base))
        return is_pointer(operand(store, 0)) || bridge_types_may_alias(store, load);
    return written < read + store_size(module, accessed_type(load)) &&
           read < written + store_size(module, accessed_type(store));
}

/* Traces what is stored through `address` for `load` to read; fails if the address has any other use than loads. */
static bool trace_stores(Trace *trace, LLVMValueRef address, LLVMValueRef load)
{
    EACH_USER (user, address) {
        if (++trace->steps >= MOST_STEPS)
            return false;
        if (is_in_generated_code(user) || opcode(user) == LLVMLoad)
            continue;
        bool is_known;
        if ((LLVMIsAConstantExpr(user) ? LLVMGetConstOpcode(user) : opcode(user)) == LLVMGetElementPtr)
            is_known = trace_stores(trace, user, load);
        else
            is_known = opcode(user) == LLVMStore && operand(user, 0) != address &&
                       (!may_be_read_by(user, load) || trace_pointer(trace, operand(user, 0)));
        if (!is_known)
            return false;
    }
    return true;
}

static bool add_readers(Arena *arena, LLVMValueRef address, LLVMValueRef store, Values *loads)
{
    EACH_USER (user, address) {
        if (is_in_generated_code(user) || (opcode(user) == LLVMStore && operand(user, 0) != address))
            continue;
        if (opcode(user) == LLVMLoad) {
            if (may_be_read_by(store, user))
                PUSH(arena, *loads, user);
        } else if ((LLVMIsAConstantExpr(user) ? LLVMGetConstOpcode(user) : opcode(user)) != LLVMGetElementPtr ||
                   !add_readers(arena, user, store, loads)) {
            return false;
        }
    }
    return true;
}

bool find_readers(Arena *arena, LLVMValueRef store, Values *loads)
{
    LLVMValueRef holder;
    return bridge_underlying_objects(accessed_pointer(store), &holder, 1) == 1 && LLVMIsAGlobalVariable(holder) &&
           is_internal(holder) && add_readers(arena, holder, store, loads);
}

static bool trace_load(Trace *trace, LLVMValueRef load)
{
    LLVMValueRef holder;
    if (!is_plain_access(load) || bridge_underlying_objects(accessed_pointer(load), &holder, 1) != 1 ||
        !LLVMIsAGlobalVariable(holder) || LLVMIsDeclaration(holder) || bridge_is_interposable(holder) ||
        LLVMIsExternallyInitialized(holder))
        return false;
    return (LLVMIsGlobalConstant(holder) || (is_internal(holder) && trace_stores(trace, holder, load))) &&
           trace_initializer(trace, LLVMGetInitializer(holder));
}

static bool trace_object(Trace *trace, LLVMValueRef object)
{
    if (!map_mark(trace->arena, &trace->seen, object) || LLVMIsAConstantPointerNull(object) || LLVMIsUndef(object))
        return true;
    if (LLVMIsAArgument(object))
        return trace_argument(trace, object);
    if (opcode(object) == LLVMLoad)
        return trace_load(trace, object);
    PUSH(trace->arena, trace->found, object);
    /* A call that is only declared to return fresh memory may return any part of it. */
    bool is_identified = bridge_is_identified_object(object) && !(trace->wants_start && is_call(object));
    return (is_identified || is_allocation(object)) && !is_in_generated_code(object);
}

/* A wrapper of `malloc` may hand on a pointer behind a header of its own, so it is followed too. */
static bool trace_start(Trace *trace, LLVMValueRef pointer)
{
    LLVMValueRef object, callee = callee_of(pointer);
    if (!is_pointer(pointer) || ++trace->steps >= MOST_STEPS)
        return false;
    if (!LLVMIsAPHINode(pointer) && !has_known_body(callee))
        return bridge_underlying_objects(pointer, &object, 1) == 1 && object == pointer && trace_object(trace, pointer);
    if (!map_mark(trace->arena, &trace->seen, pointer))
        return true;
    bool is_start = true;
    for (int i = 0; !callee && i < LLVMGetNumOperands(pointer); i++)
        is_start = is_start && trace_start(trace, operand(pointer, i));
    if (callee)
        EACH_BLOCK (block, callee) {
            LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
            is_start = is_start && (opcode(end) != LLVMRet || trace_start(trace, operand(end, 0)));
        }
    return is_start;
}

static bool trace_pointer(Trace *trace, LLVMValueRef pointer)
{
    if (trace->wants_start)
        return trace_start(trace, pointer);
    LLVMValueRef objects[MOST_UNDERLYING];
    int count = is_pointer(pointer) ? bridge_underlying_objects(pointer, objects, MOST_UNDERLYING) : -1;
    bool is_known = count > 0 && (trace->steps += count) < MOST_STEPS;
    for (int i = 0; is_known && i < count; i++)
        is_known = trace_object(trace, objects[i]);
    return is_known;
}

Values sources_of(Arena *arena, LLVMValueRef pointer)
{
    Trace trace = {.arena = arena};
    return trace_pointer(&trace, pointer) ? trace.found : (Values){0};
}

bool points_to_start(Arena *arena, LLVMValueRef pointer)
{
    return trace_pointer(&(Trace){.arena = arena, .wants_start = true}, pointer);
}

Values targets_of(Arena *arena, LLVMValueRef call, LLVMValueRef pointer)
{
    Values sources = sources_of(arena, pointer), targets = {0};
    EACH (source, sources) {
        /* A table of functions may hold their names as well. */
        if (LLVMIsAGlobalVariable(source) && LLVMIsGlobalConstant(source) && !LLVMIsDeclaration(source) &&
            LLVMIsAConstantDataArray(LLVMGetInitializer(source)))
            continue;
        if (!LLVMIsAFunction(source) || LLVMGlobalGetValueType(source) != LLVMGetCalledFunctionType(call) ||
            LLVMGetFunctionCallConv(source) != LLVMGetInstructionCallConv(call) || targets.count == MOST_TARGETS)
            return (Values){0};
        PUSH(arena, targets, source);
    }
    return targets;
}
