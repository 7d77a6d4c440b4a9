#include "transform/results.h"

#include "analysis/structure.h"
#include "transform/announcing.h"

Results prepare_results(Evaluator *evaluator, const Kernel *kernel)
{
    Nest *nest = kernel->nest;
    Results results = {0};
    EACH_INSTRUCTION (store, nest->finish->ir) {
        if (opcode(store) != LLVMStore)
            continue;
        LLVMValueRef value = without_exit_phis(operand(store, 0));
        bool is_carried = loop_carrying(nest, value) == nest->root;
        Result result = {.address = evaluate_value(evaluator, accessed_pointer(store)),
                         .before = evaluate_value(evaluator, is_carried ? initial_value(nest->root, value) : value)};
        EACH (access, nest->accesses)
            result.is_cell |= access->instruction == store;
        for (int i = 0; i < kernel->partials.list.count; i++)
            if (kernel->partials.list.items[i].scalar->phi == value)
                result.partial = &kernel->partials.list.items[i];
        if (!is_carried)
            result.after = result.before;
        else if (!result.partial)
            result.after = build_induction(&evaluator->arithmetic, value, result.before, kernel->plan->end);
        result.is_cell &= is_carried;
        PUSH(nest->arena, results, result);
    }
    return results;
}

static LLVMValueRef as_bits(Builder *builder, LLVMValueRef value)
{
    if (is_pointer(value))
        return value;
    unsigned long long width = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(builder->module), LLVMTypeOf(value));
    return LLVMBuildBitCast(builder->ir, value, LLVMIntTypeInContext(builder->context, (unsigned)width), "");
}

/* A cell that keeps its value is not stored to: the loop may never have touched it, and it may not be writable. */
void store_results(Evaluator *evaluator, const Results *results, LLVMValueRef total)
{
    Builder *builder = evaluator->arithmetic.builder;
    EACH (result, *results) {
        LLVMValueRef value =
            result.partial ? load_at(builder, result.partial->type, total, result.partial->offset) : result.after;
        LLVMValueRef has_changed = constant_truth(builder, true);
        if (result.is_cell) {
            value = LLVMBuildFreeze(builder->ir, value, "");
            has_changed =
                LLVMBuildICmp(builder->ir, LLVMIntNE, as_bits(builder, value), as_bits(builder, result.before), "");
        }
        LLVMBasicBlockRef after = begin_if(builder, has_changed);
        if (result.is_cell && evaluator->announces)
            call_in_span(builder, "heddle_actual",
                         (LLVMValueRef[]){result.address,
                                          constant_word(builder, store_size(builder->module, LLVMTypeOf(value)))},
                         2);
        store_at(builder, result.address, 0, value);
        end_if(builder, after);
    }
}
