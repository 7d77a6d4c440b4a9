/* Fortran's descriptors are Flang's own business, but the data that its library reaches through them is the program's.
 */
#include "transform/watch/internal.h"

#include "analysis/flang_library.h"
#include "transform/fortran/descriptors.h"

#include <string.h>

enum { DEEPEST_COPY = 4 };

static int rank_in(LLVMValueRef storage)
{
    return LLVMIsAGlobalVariable(storage) ? rank_by_type(LLVMGlobalGetValueType(storage)) : rank_of(storage);
}

bool is_descriptor(LLVMValueRef storage)
{
    return rank_in(storage) >= 0;
}

LLVMValueRef original_descriptor(LLVMValueRef descriptor)
{
    for (int i = 0; i < DEEPEST_COPY && rank_of(descriptor) >= 0; i++) {
        LLVMValueRef copy = NULL;
        int write_count = 0;
        EACH_USER (user, descriptor) {
            bool is_copy = calls_intrinsic(user, "llvm.memcpy") && operand(user, 0) == descriptor;
            write_count += is_copy || opcode(user) == LLVMStore || (is_call(user) && !calls_intrinsic(user, "llvm."));
            copy = is_copy ? user : copy;
        }
        if (!copy || write_count > 1)
            break;
        descriptor = operand(copy, 1);
    }
    return descriptor;
}

static LLVMValueRef insertion_of(LLVMValueRef value)
{
    EACH_USER (user, value)
        if (opcode(user) == LLVMInsertValue)
            return user;
    return NULL;
}

LLVMValueRef descriptor_given(LLVMValueRef block)
{
    LLVMValueRef value = block;
    while (insertion_of(value))
        value = insertion_of(value);
    EACH_USER (store, value)
        if (opcode(store) == LLVMStore && is_descriptor(operand(store, 1)))
            EACH_USER (copy, operand(store, 1))
                if (calls_intrinsic(copy, "llvm.memcpy") && operand(copy, 1) == operand(store, 1))
                    return operand(copy, 0);
    return NULL;
}

LLVMValueRef described_by(LLVMValueRef call, const char *names, int argument)
{
    const char *name = symbol_name(callee_of(call));
    bool is_meant = is_flang_function(name) && is_word_of(names, name + strlen(FLANG_PREFIX)) &&
                    argument < (int)LLVMGetNumArgOperands(call);
    return is_meant && is_descriptor(operand(call, argument)) ? operand(call, argument) : NULL;
}

LLVMValueRef build_described_data(Builder *builder, LLVMValueRef descriptor)
{
    return load_at(builder, builder->pointer, descriptor, DESCRIPTOR_BASE);
}

LLVMValueRef build_described_size(Builder *builder, LLVMValueRef descriptor)
{
    LLVMValueRef size = load_at(builder, builder->word, descriptor, DESCRIPTOR_ELEMENT_SIZE),
                 is_dense = constant_truth(builder, true);
    for (int i = 0; i < rank_in(descriptor); i++) {
        LLVMValueRef stride = load_of_dimension(builder, descriptor, i, DIMENSION_STRIDE);
        is_dense = LLVMBuildAnd(builder->ir, is_dense, LLVMBuildICmp(builder->ir, LLVMIntEQ, stride, size, ""), "");
        LLVMValueRef extent = load_of_dimension(builder, descriptor, i, DIMENSION_EXTENT);
        LLVMValueRef counts = LLVMBuildOr(builder->ir, is_dense, LLVMBuildIsNull(builder->ir, extent, ""), "");
        size = LLVMBuildSelect(builder->ir, counts, LLVMBuildMul(builder->ir, size, extent, ""), size, "");
    }
    return size;
}
