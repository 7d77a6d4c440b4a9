#include "transform/calls.h"

#include "analysis/footprint.h"
#include "analysis/sources.h"
#include "transform/builder.h"

static Values arguments_of(Arena *arena, LLVMValueRef call)
{
    Values arguments = {0};
    for (int i = 0; i < (int)LLVMGetNumArgOperands(call); i++)
        PUSH(arena, arguments, operand(call, i));
    return arguments;
}

/* Calls `target` where the builder stands, and passes the arguments in the way that `model` does. */
static LLVMValueRef call_like(Builder *builder, LLVMValueRef model, LLVMValueRef target, Values arguments)
{
    LLVMValueRef call = build_call(builder, target, arguments.items, arguments.count);
    LLVMSetInstructionCallConv(call, LLVMGetInstructionCallConv(model));
    for (unsigned index = 0; index <= LLVMGetNumArgOperands(model); index++) {
        unsigned count = LLVMGetCallSiteAttributeCount(model, index);
        LLVMAttributeRef *attributes = NEW_ARRAY(builder->arena, LLVMAttributeRef, count + 1);
        LLVMGetCallSiteAttributes(model, index, attributes);
        for (unsigned i = 0; i < count; i++)
            LLVMAddCallSiteAttribute(call, index, attributes[i]);
    }
    return call;
}

static void replace(LLVMValueRef call, LLVMValueRef replacement)
{
    if (LLVMGetFirstUse(call))
        LLVMReplaceAllUsesWith(call, replacement);
    LLVMInstructionEraseFromParent(call);
}

static bool is_ordinary_call(LLVMValueRef call)
{
    return opcode(call) == LLVMCall && !must_be_tail(call) && !LLVMGetNumOperandBundles(call);
}

static bool fits(LLVMValueRef call, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    bool is_same = !LLVMIsFunctionVarArg(type) && LLVMGetReturnType(type) == LLVMTypeOf(call) &&
                   LLVMCountParams(function) == LLVMGetNumArgOperands(call);
    for (unsigned i = 0; is_same && i < LLVMCountParams(function); i++)
        is_same = LLVMTypeOf(LLVMGetParam(function, i)) == LLVMTypeOf(operand(call, (int)i));
    return is_same;
}

void supply_prototypes(LLVMValueRef function)
{
    EACH_BLOCK (block, function)
        for (LLVMValueRef next, call = LLVMGetFirstInstruction(block); call; call = next) {
            next = LLVMGetNextInstruction(call);
            LLVMValueRef target = is_ordinary_call(call) ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
            if (!target || callee_of(call) || LLVMIsDeclaration(target) || !fits(call, target))
                continue;
            SCOPED_ARENA *arena = arena_new();
            Builder *builder = builder_for(arena, function);
            build_before(builder, call);
            replace(call, call_like(builder, call, target, arguments_of(arena, call)));
        }
}

/* A function that takes the arguments of `call` and then a pointer to one of `targets`, and calls that one. */
static LLVMValueRef build_dispatcher(Arena *arena, LLVMValueRef call, const Values *targets)
{
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMTypeRef *types = NEW_ARRAY(arena, LLVMTypeRef, count + 1);
    for (unsigned i = 0; i <= count; i++)
        types[i] = LLVMTypeOf(operand(call, (int)i));
    Builder *builder = begin_function(arena, function_of(call), "heddle.dispatch",
                                      LLVMFunctionType(LLVMTypeOf(call), types, count + 1, false));
    Values arguments = {0};
    for (unsigned i = 0; i < count; i++)
        PUSH(arena, arguments, LLVMGetParam(builder->function, i));
    EACH (target, *targets) {
        LLVMValueRef pointer = LLVMGetLastParam(builder->function);
        LLVMBasicBlockRef other = target == LAST(*targets)
                                      ? NULL
                                      : begin_if(builder, LLVMBuildICmp(builder->ir, LLVMIntEQ, pointer, target, ""));
        LLVMValueRef result = call_like(builder, call, target, arguments);
        if (LLVMGetTypeKind(LLVMTypeOf(result)) == LLVMVoidTypeKind)
            LLVMBuildRetVoid(builder->ir);
        else
            LLVMBuildRet(builder->ir, result);
        if (other)
            build_in(builder, other);
    }
    return builder->function;
}

bool branch_to_targets(Arena *arena, const Extract *extract, LLVMValueRef call)
{
    LLVMValueRef pointer = LLVMGetCalledValue(call);
    Values targets = is_ordinary_call(call) ? targets_of(arena, call, input_for(extract, pointer)) : (Values){0};
    if (!targets.count)
        return false;
    LLVMValueRef dispatcher = build_dispatcher(arena, call, &targets);
    Values arguments = arguments_of(arena, call);
    PUSH(arena, arguments, pointer);
    Builder *builder = builder_for(arena, extract->function);
    build_before(builder, call);
    LLVMValueRef direct = build_call(builder, dispatcher, arguments.items, arguments.count);
    replace(call, direct);
    bool is_inlined = bridge_inline(direct);
    if (is_inlined)
        LLVMDeleteFunction(dispatcher);
    return is_inlined;
}
