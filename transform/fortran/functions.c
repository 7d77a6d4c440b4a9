#include "bridge/fortran.h"
#include "transform/fortran/conventions.h"
#include "transform/fortran/steps.h"

void add_expectation(Builder *builder, Extract *extract, Expectation expectation)
{
    LLVMValueRef operands[] = {expectation.value, constant_word(builder, extract->expectations.count)};
    LLVMValueRef annotation = build_intrinsic(builder, "llvm.fake.use", NULL, operands, COUNT(operands));
    attach_mark(annotation, EXPECTATION_MARK);
    expectation.value = NULL;
    PUSH(builder->arena, extract->expectations, expectation);
}

static bool is_complex(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMCountStructElementTypes(type) == 2 &&
           is_floating(LLVMStructGetTypeAtIndex(type, 0)) &&
           LLVMStructGetTypeAtIndex(type, 0) == LLVMStructGetTypeAtIndex(type, 1);
}

/* The parts of a complex number are then scalars, which can be reductions. */
static void split_complex_access(Builder *builder, LLVMValueRef access)
{
    LLVMTypeRef type = accessed_type(access), part = LLVMStructGetTypeAtIndex(type, 0);
    unsigned tbaa = metadata_kind(access, "tbaa"), alignment = LLVMGetAlignment(access);
    unsigned natural = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(builder->module), part);
    LLVMValueRef loaded = LLVMGetPoison(type);
    build_before(builder, access);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef own, pointer = LLVMBuildStructGEP2(builder->ir, type, accessed_pointer(access), i, "");
        if (opcode(access) == LLVMStore) {
            own = LLVMBuildStore(builder->ir, LLVMBuildExtractValue(builder->ir, operand(access, 0), i, ""), pointer);
        } else {
            own = LLVMBuildLoad2(builder->ir, part, pointer, "");
            loaded = LLVMBuildInsertValue(builder->ir, loaded, own, i, "");
        }
        LLVMSetAlignment(own, alignment < natural ? alignment : natural);
        LLVMSetMetadata(own, tbaa, LLVMGetMetadata(access, tbaa));
    }
    if (opcode(access) == LLVMLoad)
        LLVMReplaceAllUsesWith(access, loaded);
    LLVMInstructionEraseFromParent(access);
}

static void split_complex_accesses(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, function);
    Values instructions = instructions_of(arena, function);
    EACH (access, instructions)
        if (is_plain_access(access) && is_complex(accessed_type(access)))
            split_complex_access(builder, access);
}

void prepare_fortran(Program *program, const Canonicalizer *canonicalizer, Values functions)
{
    SCOPED_ARENA *arena = arena_new();
    /* The summaries of functions that are about to change are not kept. */
    Program beforehand = {.arena = arena, .module = program->module};
    Map known = {0};
    Values own = {0};
    EACH (function, functions)
        if (bridge_is_fortran(function) && !reason_to_leave(function))
            PUSH(arena, own, function);
    EACH (function, own) {
        pass_scalars_by_copy(&beforehand, &known, function);
        split_complex_accesses(function);
        locate_do_loops(function);
        /* Folding may merge a step with the program's own sum, which may wrap around. */
        test_do_variables(function);
    }
    EACH (function, own) {
        note_element_sizes(function);
        fold_descriptors(canonicalizer, function);
        unpack_temporaries(function);
        expand_assignments(function);
        expand_library_calls(function);
        guess_bindings(function);
        test_do_variables(function);
        fold_descriptors(canonicalizer, function);
        bridge_tidy_blocks(function);
        bridge_passes_run(canonicalizer->close_loops, function);
        mark_stride_tests(function);
    }
}
