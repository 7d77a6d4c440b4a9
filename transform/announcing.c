#include "transform/announcing.h"

static LLVMValueRef as_runtimes_own(LLVMValueRef global)
{
    LLVMSetVisibility(global, LLVMHiddenVisibility);
    if (LLVMIsAFunction(global))
        mark_generated(global);
    return global;
}

LLVMValueRef call_span_function(Builder *builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                                int count)
{
    LLVMValueRef call = call_external(builder, name, result, arguments, count);
    as_runtimes_own(callee_of(call));
    return call;
}

LLVMValueRef build_is_in_span(Builder *builder)
{
    LLVMValueRef flag = LLVMGetNamedGlobal(builder->module, "heddle_in_span");
    if (!flag) {
        flag = as_runtimes_own(LLVMAddGlobal(builder->module, builder->word, "heddle_in_span"));
        LLVMSetThreadLocal(flag, true);
    }
    LLVMValueRef address = build_intrinsic(builder, "llvm.threadlocal.address", builder->pointer, &flag, 1);
    return LLVMBuildIsNotNull(builder->ir, LLVMBuildLoad2(builder->ir, builder->word, address, ""), "");
}

void call_in_span(Builder *builder, const char *name, LLVMValueRef *arguments, int count)
{
    LLVMValueRef test = build_is_in_span(builder), next = LLVMGetNextInstruction(test);
    LLVMBasicBlockRef after = next ? NULL : begin_if(builder, test);
    if (next)
        build_before(builder, bridge_insert_if(test, next));
    call_span_function(builder, name, LLVMVoidTypeInContext(builder->context), arguments, count);
    if (next)
        build_before(builder, next);
    else
        end_if(builder, after);
}

LLVMValueRef span_function(Builder *builder, const char *name, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMGetNamedFunction(builder->module, name);
    return function ? function : as_runtimes_own(LLVMAddFunction(builder->module, name, type));
}

LLVMValueRef driver_opener(Builder *builder, DeviceKind kind)
{
    if (!kind)
        return LLVMConstNull(builder->pointer);
    return span_function(builder, kind == DEVICE_CUDA ? "heddle_open_cuda" : "heddle_open_simulator",
                         LLVMFunctionType(builder->pointer, &builder->pointer, 1, false));
}
