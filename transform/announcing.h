/* Code that tells the runtime what the host does within a span. Outside one, it only tests a flag. */
#ifndef HEDDLE_TRANSFORM_ANNOUNCING_H
#define HEDDLE_TRANSFORM_ANNOUNCING_H

#include "analysis/program.h"
#include "transform/builder.h"

/* Declare, or call, one of the functions of device_abi.h or cluster_abi.h. */
LLVMValueRef span_function(Builder *builder, const char *name, LLVMTypeRef type);
LLVMValueRef call_span_function(Builder *builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                                int count);
LLVMValueRef build_is_in_span(Builder *builder);
/* Calls one without a result if the thread is in a span. The builder may stand anywhere, and goes on after the call. */
void call_in_span(Builder *builder, const char *name, LLVMValueRef *arguments, int count);
/* The HeddleDriverOpener for the program's kind of device, or a null pointer. */
LLVMValueRef driver_opener(Builder *builder, DeviceKind kind);

#endif
