/* Calls of the C library that a cluster's runtime makes itself, so that rank 0 need not hold the bytes. */
#include "runtime/cluster_abi.h"
#include "transform/announcing.h"
#include "transform/spans/spans.h"

/* Smaller constant sizes are those of structs, which are better left to the optimizer. */
enum { FEWEST_BYTES = 1 << 12 };

static bool is_stream_call(LLVMValueRef call, const char *name)
{
    return opcode(call) == LLVMCall && calls_function(call, name) && LLVMIsDeclaration(callee_of(call)) &&
           LLVMGetNumArgOperands(call) == 4;
}

static uint64_t most_of(LLVMValueRef size)
{
    return LLVMIsAConstantInt(size) ? LLVMConstIntGetZExtValue(size) : UINT32_MAX;
}

static bool is_large_and_plain(LLVMValueRef intrinsic)
{
    return !LLVMGetPointerAddressSpace(LLVMTypeOf(operand(intrinsic, 0))) && LLVMIsNull(operand(intrinsic, 3)) &&
           !calls_intrinsic(intrinsic, "llvm.memcpy.inline") && !calls_intrinsic(intrinsic, "llvm.memset.inline") &&
           most_of(operand(intrinsic, 2)) >= FEWEST_BYTES;
}

static bool may_scatter(Spans *spans, LLVMValueRef call)
{
    const Surroundings *surroundings = &spans->program->surroundings;
    return is_stream_call(call, "fread") && surroundings->is_closed && surroundings->hoisting == HOIST_TO_CALLERS &&
           (double)most_of(operand(call, 1)) * (double)most_of(operand(call, 2)) >= HEDDLE_FEWEST_STREAMED_BYTES &&
           must_announce(&spans->memory, operand(call, 0), true);
}

static bool may_copy(Spans *spans, LLVMValueRef call)
{
    return (LLVMIsAMemCpyInst(call) || LLVMIsAMemMoveInst(call)) && is_large_and_plain(call) &&
           !LLVMGetPointerAddressSpace(LLVMTypeOf(operand(call, 1))) &&
           must_announce(&spans->memory, operand(call, 1), false) &&
           must_announce(&spans->memory, operand(call, 0), true) &&
           (is_launching(spans, function_of(call)) || is_within_reach(&spans->memory, operand(call, 0)));
}

void find_delegated_writes(Spans *spans)
{
    EACH_FUNCTION (function, spans->program->module)
        for (LLVMBasicBlockRef block = is_generated(function) ? NULL : LLVMGetFirstBasicBlock(function); block;
             block = LLVMGetNextBasicBlock(block))
            EACH_INSTRUCTION (call, block) {
                bool scatters = may_scatter(spans, call);
                if (!scatters && !may_copy(spans, call))
                    continue;
                add_device_target(&spans->memory, operand(call, 0));
                map_mark(spans->program->arena, scatters ? &spans->scattering : &spans->copying, call);
                if (scatters)
                    mark_launching(spans, function);
            }
}

/* Within a span the original is left with nothing to do. */
static void delegate_intrinsic(Builder *builder, LLVMValueRef call)
{
    bool fills = LLVMIsAMemSetInst(call);
    LLVMValueRef size = operand(call, 2), left = LLVMBuildSelect(builder->ir, build_is_in_span(builder),
                                                                 LLVMConstNull(LLVMTypeOf(size)), size, "");
    LLVMValueRef arguments[] = {operand(call, 0),
                                fills ? LLVMBuildIntCast2(builder->ir, operand(call, 1), builder->word, false, "")
                                      : operand(call, 1),
                                LLVMBuildIntCast2(builder->ir, size, builder->word, false, "")};
    call_in_span(builder, fills ? "heddle_fill_section" : "heddle_copy_section", arguments, COUNT(arguments));
    LLVMSetOperand(call, 2, left);
}

bool is_delegated(const Spans *spans, Touch touch)
{
    LLVMValueRef call = touch.instruction;
    return spans->program->surroundings.is_cluster && touch.kind <= TOUCH_UPDATE &&
           (map_get(&spans->copying, call) ||
            (is_call(call) && LLVMGetNumArgOperands(call) && touch.pointer == operand(call, 0) &&
             (map_get(&spans->scattering, call) || is_stream_call(call, "fwrite") ||
              (LLVMIsAMemSetInst(call) && is_large_and_plain(call)))));
}

void delegate(Builder *builder, LLVMValueRef call)
{
    if (LLVMIsAMemIntrinsic(call)) {
        delegate_intrinsic(builder, call);
        return;
    }
    const char *name = is_stream_call(call, "fread") ? "heddle_read_in_windows" : "heddle_write_in_windows";
    LLVMSetOperand(call, LLVMGetNumArgOperands(call), span_function(builder, name, LLVMGetCalledFunctionType(call)));
}
