/* `a = b` with an allocatable `a` is a call of the library, which may have to allocate it anew. */
#include "analysis/flang_library.h"
#include "analysis/sources.h"
#include "transform/fortran/steps.h"

enum { MOST_DIMENSIONS = 7, WIDEST_PART = 8, LARGEST_ELEMENT = 16 };

typedef struct {
    LLVMValueRef base, end;
    LLVMValueRef extents[MOST_DIMENSIONS], strides[MOST_DIMENSIONS];
} Array;

typedef struct {
    Builder *builder;
    int rank;
    int64_t element_size;
    LLVMValueRef only_copies; /* all that has been tested so far */
} Assignment;

static void insist(Assignment *assignment, LLVMIntPredicate predicate, LLVMValueRef a, LLVMValueRef b)
{
    LLVMBuilderRef ir = assignment->builder->ir;
    assignment->only_copies = LLVMBuildAnd(ir, assignment->only_copies, LLVMBuildICmp(ir, predicate, a, b, ""), "");
}

static Array read_array(Assignment *assignment, LLVMValueRef descriptor)
{
    Builder *builder = assignment->builder;
    LLVMValueRef size = constant_word(builder, assignment->element_size), span = size;
    Array array = {load_at(builder, builder->pointer, descriptor, DESCRIPTOR_BASE)};
    insist(assignment, LLVMIntEQ, load_at(builder, builder->word, descriptor, DESCRIPTOR_ELEMENT_SIZE), size);
    for (int i = 0; i < assignment->rank; i++) {
        array.extents[i] = load_of_dimension(builder, descriptor, i, DIMENSION_EXTENT);
        array.strides[i] = load_of_dimension(builder, descriptor, i, DIMENSION_STRIDE);
        insist(assignment, i ? LLVMIntSGE : LLVMIntEQ, array.strides[i], size);
        LLVMValueRef steps = LLVMBuildSub(builder->ir, array.extents[i], constant_word(builder, 1), "");
        span = LLVMBuildAdd(builder->ir, span, LLVMBuildMul(builder->ir, steps, array.strides[i], ""), "");
    }
    array.strides[0] = size;
    array.end = offset_pointer(builder, array.base, span);
    return array;
}

static LLVMValueRef element_of(const Assignment *assignment, const Array *array, const Count *counts)
{
    Builder *builder = assignment->builder;
    LLVMValueRef offset = constant_word(builder, 0);
    for (int i = 0; i < assignment->rank; i++)
        offset = build_sum(builder, offset, LLVMBuildNSWMul(builder->ir, counts[i].counter, array->strides[i], ""));
    return offset_pointer(builder, array->base, offset);
}

static void build_copying(const Assignment *assignment, const Array *to, const Array *from)
{
    Builder *builder = assignment->builder;
    Count counts[MOST_DIMENSIONS];
    for (int i = assignment->rank; i-- > 0;)
        counts[i] = begin_count(builder, constant_word(builder, 0), from->extents[i], constant_word(builder, 1));
    unsigned width = assignment->element_size < WIDEST_PART ? (unsigned)assignment->element_size : WIDEST_PART;
    LLVMTypeRef part = LLVMIntTypeInContext(builder->context, 8 * width);
    LLVMValueRef source = element_of(assignment, from, counts), target = element_of(assignment, to, counts);
    for (int64_t offset = 0; offset < assignment->element_size; offset += width)
        store_at(builder, target, offset, load_at(builder, part, source, offset));
    for (int i = 0; i < assignment->rank; i++)
        end_count(builder, counts[i]);
}

/* Whether the array's memory has just been allocated, and only its descriptor points there. */
static bool is_new(LLVMValueRef descriptor, LLVMValueRef call)
{
    LLVMValueRef store = LLVMGetPreviousInstruction(call);
    while (store && !(opcode(store) == LLVMStore && operand(store, 1) == descriptor))
        store = is_call(store) && !is_annotation(store) ? NULL : LLVMGetPreviousInstruction(store);
    LLVMValueRef memory = store ? operand(store, 0) : NULL;
    return memory && is_allocation(memory) && block_of(memory) == block_of(call) && has_one_use(memory);
}

static void expand(Assignment *assignment, LLVMValueRef call)
{
    Builder *builder = assignment->builder;
    LLVMTypeRef byte = LLVMInt8TypeInContext(builder->context);
    bool may_overlap = !is_new(operand(call, 0), call);
    build_before(builder, call);
    Array to = read_array(assignment, operand(call, 0)), from = read_array(assignment, operand(call, 1));
    insist(assignment, LLVMIntEQ, load_at(builder, byte, operand(call, 0), DESCRIPTOR_TYPE),
           load_at(builder, byte, operand(call, 1), DESCRIPTOR_TYPE));
    for (int i = 0; i < assignment->rank; i++)
        insist(assignment, LLVMIntEQ, to.extents[i], from.extents[i]);
    LLVMValueRef are_apart = LLVMBuildOr(builder->ir, LLVMBuildICmp(builder->ir, LLVMIntULE, to.end, from.base, ""),
                                         LLVMBuildICmp(builder->ir, LLVMIntULE, from.end, to.base, ""), "");
    if (may_overlap) {
        insist(assignment, LLVMIntNE, to.base, LLVMConstNull(builder->pointer));
        insist(assignment, LLVMIntNE, from.base, LLVMConstNull(builder->pointer));
        insist(assignment, LLVMIntEQ, are_apart, constant_truth(builder, true));
    }
    /* An array that is not allocated may have any bounds. */
    LLVMValueRef only_copies = build_usual(builder, LLVMBuildFreeze(builder->ir, assignment->only_copies, ""));
    LLVMValueRef otherwise = LLVMBuildNot(builder->ir, only_copies, "");
    LLVMBasicBlockRef fork = block_of(call);
    move_before(call, bridge_insert_if(otherwise, call));
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(fork);
    LLVMBasicBlockRef after = LLVMGetSuccessor(branch, 1), copying = begin_block(builder, "copying");
    LLVMMoveBasicBlockAfter(copying, fork);
    LLVMSetSuccessor(branch, 1, copying);
    build_copying(assignment, &to, &from);
    LLVMBuildBr(builder->ir, after);
}

void expand_assignments(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, function);
    Values instructions = instructions_of(arena, function);
    EACH (call, instructions) {
        if (!calls_function(call, FLANG_PREFIX "Assign"))
            continue;
        Assignment assignment = {builder, rank_of(operand(call, 1)), 0, constant_truth(builder, true)};
        Values sizes = stored_at(arena, builder->module, operand(call, 1), DESCRIPTOR_ELEMENT_SIZE);
        int64_t size;
        if (assignment.rank < 1 || has_addendum(operand(call, 1)) || assignment.rank > MOST_DIMENSIONS ||
            !sizes.count || !is_integer_constant(sizes.items[0], &size) || size < 1 || size > LARGEST_ELEMENT ||
            size & (size - 1))
            continue;
        assignment.element_size = size;
        expand(&assignment, call);
    }
}
