/* An assumed-shape array or a pointer has its strides in a descriptor. The first is nearly always the size of an
 * element, and vectors, tiles and a device's mapping all need to know that. */
#include "analysis/footprint.h"
#include "analysis/names.h"
#include "analysis/sources.h"
#include "transform/fortran/steps.h"

enum { FIRST_STRIDE = DESCRIPTOR_DIMENSIONS + DIMENSION_STRIDE, DEEPEST_SEARCH = 16 };

static const char stride_test[] = "heddle.stride_test", element_mark[] = "heddle.element_size";

/* Where the loop that `block` leads straight into stands in the source, or NULL. */
static LLVMMetadataRef loop_after(BridgeFlow *flow, LLVMBasicBlockRef block)
{
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    BridgeLoop *loop = LLVMGetNumSuccessors(jump) == 1 ? bridge_loop_of(flow, LLVMGetSuccessor(jump, 0)) : NULL;
    return loop && bridge_loop_preheader(loop) == block ? bridge_loop_location(loop) : NULL;
}

/* Whether the condition only compares first strides with constants. */
static bool tests_strides(LLVMModuleRef module, LLVMValueRef condition)
{
    if (opcode(condition) == LLVMAnd)
        return tests_strides(module, operand(condition, 0)) && tests_strides(module, operand(condition, 1));
    if (opcode(condition) != LLVMICmp || LLVMGetICmpPredicate(condition) != LLVMIntEQ ||
        !LLVMIsAConstantInt(operand(condition, 1)) || opcode(operand(condition, 0)) != LLVMLoad)
        return false;
    int64_t offset;
    bridge_strip_constant_offset(module, accessed_pointer(operand(condition, 0)), &offset);
    return offset == FIRST_STRIDE && is_tagged_as_descriptor(operand(condition, 0));
}

void mark_stride_tests(LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    BridgeFlow *flow = flow_of(arena, function);
    EACH_BLOCK (block, function) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        LLVMMetadataRef place = is_conditional_branch(branch) ? loop_after(flow, LLVMGetSuccessor(branch, 0)) : NULL;
        if (place && place == loop_after(flow, LLVMGetSuccessor(branch, 1)) &&
            tests_strides(LLVMGetGlobalParent(function), LLVMGetCondition(branch)))
            attach_mark(branch, stride_test);
    }
}

static bool is_stride_test(LLVMValueRef branch)
{
    return is_conditional_branch(branch) && bears_mark(branch, stride_test);
}

void drop_stride_tests(LLVMValueRef function)
{
    EACH_BLOCK (block, function) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (is_stride_test(branch))
            LLVMSetCondition(branch, LLVMConstNull(LLVMTypeOf(LLVMGetCondition(branch))));
    }
}

/* A place in memory, in the host's values where it has them. */
typedef struct {
    LLVMValueRef base;
    int64_t offset;
} Field;

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    Extract *extract;
    int64_t element_size;
    Map seen;
} Search;

static Field field_at(const Search *search, LLVMValueRef pointer, int64_t offset)
{
    int64_t inner, outer;
    LLVMValueRef base = input_for(search->extract, bridge_strip_constant_offset(search->module, pointer, &inner));
    base = bridge_strip_constant_offset(search->module, base, &outer);
    return (Field){base, offset + inner + outer};
}

/* Where `value` was loaded from; the base is NULL if it was not. */
static Field origin_of(const Search *search, LLVMValueRef value)
{
    value = input_for(search->extract, value);
    return opcode(value) == LLVMLoad ? field_at(search, accessed_pointer(value), 0) : (Field){0};
}

/* Whether the program is seen to put another stride there. This only decides which guard is worth having. */
static bool may_be_strided(Search *search, Field field)
{
    if (!map_mark(search->arena, &search->seen, field.base))
        return false;
    Values calls = {0}, strides = stored_at(search->arena, search->module, field.base, field.offset);
    if (LLVMIsAArgument(field.base))
        find_calls(search->arena, LLVMGetParamParent(field.base), &calls);
    EACH (call, calls) {
        LLVMValueRef descriptor = operand(call, argument_index(field.base));
        if (!LLVMIsAConstantPointerNull(descriptor) && !LLVMIsUndef(descriptor) &&
            may_be_strided(search, field_at(search, descriptor, field.offset)))
            return true;
    }
    EACH (stride, strides) {
        int64_t constant;
        Field origin = origin_of(search, stride);
        if (is_integer_constant(stride, &constant) ? constant && constant != search->element_size
            : origin.base                          ? may_be_strided(search, origin)
                                                   : opcode(stride) == LLVMMul)
            return true;
    }
    return false;
}

/* The factor within `offset` that comes from `field`, or NULL. */
static LLVMValueRef find_stride(const Search *search, LLVMValueRef offset, Field field, int depth)
{
    Field origin = origin_of(search, offset);
    if (origin.base == field.base && origin.offset == field.offset)
        return offset;
    if (!depth || (opcode(offset) != LLVMAdd && opcode(offset) != LLVMMul))
        return NULL;
    LLVMValueRef found = find_stride(search, operand(offset, 1), field, depth - 1);
    return found ? found : find_stride(search, operand(offset, 0), field, depth - 1);
}

/* The size of what the pointer is used for, or 0. */
static int64_t element_size(LLVMModuleRef module, LLVMValueRef pointer)
{
    int64_t size = 0;
    EACH_USER (user, pointer) {
        LLVMTypeRef type = opcode(user) == LLVMGetElementPtr ? LLVMGetGEPSourceElementType(user)
                           : is_plain_access(user)           ? accessed_type(user)
                                                             : NULL;
        int64_t own = type ? allocation_size(module, type) : 0;
        if (LLVMIsAMemCpyInst(user))
            is_integer_constant(operand(user, 2), &own);
        size = own > size ? own : size;
    }
    return size;
}

void note_element_sizes(LLVMValueRef function)
{
    LLVMContextRef context = LLVMGetValueContext(function);
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (element, block) {
            bool is_by_strides = opcode(element) == LLVMGetElementPtr && LLVMGetNumOperands(element) == 2 &&
                                 LLVMGetGEPSourceElementType(element) == LLVMInt8TypeInContext(context);
            int64_t size = is_by_strides ? element_size(LLVMGetGlobalParent(function), element) : 0;
            if (!size)
                continue;
            LLVMMetadataRef number =
                LLVMValueAsMetadata(LLVMConstInt(LLVMInt64TypeInContext(context), (uint64_t)size, false));
            LLVMSetMetadata(element, metadata_kind(element, element_mark),
                            LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &number, 1)));
        }
}

static int64_t noted_size(LLVMValueRef element)
{
    LLVMValueRef node = LLVMGetMetadata(element, metadata_kind(element, element_mark));
    return node ? LLVMConstIntGetSExtValue(operand(node, 0)) : 0;
}

static bool is_expected(const Extract *extract, LLVMValueRef value)
{
    EACH (expectation, extract->expectations)
        if (expectation.value == value)
            return true;
    return false;
}

/* Each use of an array may load its stride anew, or have it from the host. */
static void expect_field(const Search *search, Field field, const char *text)
{
    Values values = instructions_of(search->arena, search->extract->function);
    for (int i = 0; i < search->extract->inputs.count; i++)
        PUSH(search->arena, values, LLVMGetParam(search->extract->function, (unsigned)i));
    EACH (value, values) {
        Field origin = origin_of(search, value);
        if (origin.base == field.base && origin.offset == field.offset && integer_width(value) == 64)
            PUSH(search->arena, search->extract->expectations, (Expectation){value, search->element_size, text});
    }
}

/* Passes on to the analysis the strides that a condition fixes, which `whole` expects to hold. */
static void expect_equalities(Arena *arena, Extract *extract, LLVMValueRef condition, Expectation whole)
{
    LLVMOpcode code = opcode(condition);
    int64_t constant;
    if (code == LLVMZExt || code == LLVMFreeze || code == LLVMAnd)
        for (int i = 0; i < LLVMGetNumOperands(condition); i++)
            expect_equalities(arena, extract, operand(condition, i), whole);
    else if (whole.constant && code == LLVMICmp && LLVMGetICmpPredicate(condition) == LLVMIntEQ &&
             integer_width(operand(condition, 0)) == 64 && is_integer_constant(operand(condition, 1), &constant))
        PUSH(arena, extract->expectations,
             (Expectation){operand(condition, 0), constant, whole.text, .is_doubtful = true});
}

/* Whether the loop is the one that Flang keeps for other strides. */
static bool is_for_other_strides(Arena *arena, const Extract *extract)
{
    BasicBlocks before = predecessors_of(arena, bridge_loop_preheader(extract->host_loop));
    return before.count == 1 && is_stride_test(LLVMGetBasicBlockTerminator(before.items[0]));
}

void expect_unit_strides(Arena *arena, Extract *extract)
{
    Values instructions =
        is_for_other_strides(arena, extract) ? (Values){0} : instructions_of(arena, extract->function);
    EACH (element, instructions) {
        if (bears_mark(element, EXPECTATION_MARK))
            expect_equalities(arena, extract, operand(element, 0),
                              extract->expectations.items[LLVMConstIntGetSExtValue(operand(element, 1))]);
        if (!noted_size(element))
            continue;
        Search search = {arena, LLVMGetGlobalParent(extract->host), extract};
        /* A section starts somewhere within its array. */
        LLVMValueRef array = operand(element, 0);
        while (opcode(input_for(extract, array)) == LLVMGetElementPtr)
            array = operand(input_for(extract, array), 0);
        Field field = origin_of(&search, array);
        field.offset += FIRST_STRIDE;
        LLVMValueRef stride = field.base ? find_stride(&search, operand(element, 1), field, DEEPEST_SEARCH) : NULL;
        if (!stride || is_expected(extract, stride))
            continue;
        search.element_size = noted_size(element);
        if (may_be_strided(&search, field))
            continue;
        Nest unanalysed = {.arena = arena, .program = &(Program){.module = search.module}, .extract = extract};
        const char *text = arena_format(arena, "`%s` is contiguous in its first dimension",
                                        object_name(&unanalysed, &(Object){.pointer = operand(element, 0)}));
        expect_field(&search, field, text);
    }
}
