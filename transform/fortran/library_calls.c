/* Calls of Flang's library that stand in ordinary loops, and that the analysis could not see through. */
#include "analysis/flang_library.h"
#include "transform/fortran/steps.h"

#include <string.h>

/* In the library's record of a derived type. */
enum { TYPE_FIELDS = 16, NEEDS_NO_INITIALIZATION = 11 };

LLVMValueRef build_usual(Builder *builder, LLVMValueRef condition)
{
    return build_intrinsic(builder, "llvm.expect", LLVMTypeOf(condition),
                           (LLVMValueRef[]){condition, constant_truth(builder, true)}, 2);
}

void assume_usual(Arena *arena, Extract *extract)
{
    Builder *builder = builder_for(arena, extract->function);
    Values instructions = instructions_of(arena, extract->function);
    EACH (usual, instructions) {
        if (!calls_intrinsic(usual, "llvm.expect.i1"))
            continue;
        build_before(builder, usual);
        LLVMValueRef word = LLVMBuildZExt(builder->ir, operand(usual, 0), builder->word, "");
        add_expectation(
            builder, extract,
            (Expectation){word, 1, "the library need not copy or reallocate an array",
                          "the library may have to copy or reallocate this array",
                          "assign to a section, as in `a(:) = b`, and pass sections to assumed-shape arguments", true});
        LLVMReplaceAllUsesWith(usual, constant_truth(builder, true));
        LLVMInstructionEraseFromParent(usual);
    }
}

static LLVMValueRef build_contiguity(Builder *builder, LLVMValueRef descriptor)
{
    LLVMBuilderRef ir = builder->ir;
    LLVMValueRef bytes = load_at(builder, builder->word, descriptor, DESCRIPTOR_ELEMENT_SIZE);
    LLVMValueRef is_dense = constant_truth(builder, true), is_contiguous = is_dense;
    for (int i = 0; i < rank_of(descriptor); i++) {
        LLVMValueRef extent = load_of_dimension(builder, descriptor, i, DIMENSION_EXTENT);
        LLVMValueRef fits =
            LLVMBuildICmp(ir, LLVMIntEQ, load_of_dimension(builder, descriptor, i, DIMENSION_STRIDE), bytes, "");
        LLVMValueRef is_single = LLVMBuildICmp(ir, LLVMIntEQ, extent, constant_word(builder, 1), "");
        is_dense = LLVMBuildAnd(ir, is_dense, fits, "");
        is_contiguous = LLVMBuildAnd(ir, is_contiguous, LLVMBuildOr(ir, fits, is_single, ""), "");
        bytes = LLVMBuildMul(ir, bytes, extent, "");
    }
    is_contiguous = LLVMBuildOr(ir, is_contiguous, LLVMBuildIsNull(ir, bytes, ""), "");
    return LLVMBuildOr(ir, build_usual(builder, is_dense), is_contiguous, "");
}

/* Adds an element to a norm that is `largest * sqrt(1 + sum)`, with the library's operations in its order. */
static void build_norm_step(Builder *builder, LLVMValueRef element, LLVMValueRef largest, LLVMValueRef sum)
{
    LLVMBuilderRef ir = builder->ir;
    LLVMTypeRef real = LLVMTypeOf(element);
    LLVMValueRef size = build_intrinsic(builder, "llvm.fabs", real, &element, 1);
    LLVMValueRef scale = LLVMBuildLoad2(ir, real, largest, ""), old = LLVMBuildLoad2(ir, real, sum, "");
    LLVMValueRef is_first = LLVMBuildFCmp(ir, LLVMRealOEQ, scale, LLVMConstNull(real), "");
    LLVMValueRef grows = LLVMBuildFCmp(ir, LLVMRealOGT, size, scale, "");
    LLVMValueRef greater = LLVMBuildSelect(ir, LLVMBuildOr(ir, is_first, grows, ""), size, scale, "");
    LLVMValueRef ratio = LLVMBuildFDiv(ir, LLVMBuildSelect(ir, grows, scale, size, ""),
                                       LLVMBuildSelect(ir, is_first, LLVMConstReal(real, 1), greater, ""), "");
    LLVMValueRef square = LLVMBuildFMul(ir, ratio, ratio, "");
    LLVMValueRef kept = LLVMBuildFMul(ir, old, LLVMBuildSelect(ir, grows, square, LLVMConstReal(real, 1), ""), "");
    LLVMBuildStore(ir, LLVMBuildSelect(ir, is_first, old, LLVMBuildFAdd(ir, kept, square, ""), ""), sum);
    LLVMBuildStore(ir, greater, largest);
}

static LLVMValueRef build_norm(Builder *builder, LLVMValueRef call)
{
    LLVMBuilderRef ir = builder->ir;
    LLVMTypeRef real = LLVMDoubleTypeInContext(builder->context);
    LLVMValueRef vector = operand(call, 0), largest = build_variable(builder, real),
                 sum = build_variable(builder, real);
    LLVMValueRef end = bridge_insert_if(constant_truth(builder, true), call);
    LLVMBasicBlockRef block = block_of(end);
    LLVMInstructionEraseFromParent(end);
    build_in(builder, block);
    LLVMBuildStore(ir, LLVMConstNull(real), largest);
    LLVMBuildStore(ir, LLVMConstNull(real), sum);
    LLVMValueRef base = load_at(builder, builder->pointer, vector, DESCRIPTOR_BASE);
    LLVMValueRef stride = load_of_dimension(builder, vector, 0, DIMENSION_STRIDE);
    Count count = begin_count(builder, constant_word(builder, 0),
                              load_of_dimension(builder, vector, 0, DIMENSION_EXTENT), constant_word(builder, 1));
    LLVMValueRef place = offset_pointer(builder, base, LLVMBuildNSWMul(ir, count.counter, stride, ""));
    build_norm_step(builder, LLVMBuildFPCast(ir, load_at(builder, LLVMTypeOf(call), place, 0), real, ""), largest, sum);
    end_count(builder, count);
    LLVMBuildBr(ir, block_of(call));
    build_before(builder, call);
    LLVMValueRef square = LLVMBuildFAdd(ir, LLVMConstReal(real, 1), LLVMBuildLoad2(ir, real, sum, ""), "");
    LLVMValueRef norm = LLVMBuildFMul(ir, LLVMBuildLoad2(ir, real, largest, ""),
                                      build_intrinsic(builder, "llvm.sqrt", real, &square, 1), "");
    return LLVMBuildFPCast(ir, norm, LLVMTypeOf(call), "");
}

static bool needs_no_initialization(const Builder *builder, LLVMValueRef descriptor)
{
    if (rank_of(descriptor) < 0)
        return false;
    Values types = stored_at(builder->arena, builder->module, descriptor,
                             DESCRIPTOR_DIMENSIONS + (rank_of(descriptor) * DIMENSION_SIZE));
    LLVMValueRef type = types.count == 1 ? LLVMIsAGlobalVariable(types.items[0]) : NULL;
    LLVMValueRef record = type && LLVMIsGlobalConstant(type) ? LLVMGetInitializer(type) : NULL;
    return record && LLVMGetNumOperands(record) == TYPE_FIELDS && !LLVMIsNull(operand(record, NEEDS_NO_INITIALIZATION));
}

/* Returns whether the call has no use left. */
static bool expand(Builder *builder, LLVMValueRef call, const char *name)
{
    build_before(builder, call);
    if (strcmp(name, "IsContiguous") == 0 && rank_of(operand(call, 0)) > 0 && !has_addendum(operand(call, 0)))
        LLVMReplaceAllUsesWith(call, build_contiguity(builder, operand(call, 0)));
    else if (is_word_of(" Norm2_4 Norm2_8 ", name) && rank_of(operand(call, 0)) == 1)
        LLVMReplaceAllUsesWith(call, build_norm(builder, call));
    else
        return strcmp(name, "Initialize") == 0 && needs_no_initialization(builder, operand(call, 0));
    return true;
}

void expand_library_calls(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, function);
    Values instructions = instructions_of(arena, function);
    EACH (call, instructions) {
        const char *name = callee_of(call) ? symbol_name(callee_of(call)) : "";
        if (is_flang_function(name) && expand(builder, call, name + strlen(FLANG_PREFIX)))
            LLVMInstructionEraseFromParent(call);
    }
}
