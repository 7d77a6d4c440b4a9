#include "analysis/assertions.h"

#include "analysis/footprint.h"
#include "analysis/liveness.h"
#include "analysis/names.h"

enum { DEEPEST_MATCH = 8 };

const Assertion assumed_in_bounds = {.text = "-fheddle-assume=in-bounds"};
const Assertion assumed_no_overlap = {.text = "-fheddle-assume=no-overlap"};

/* Further keys of a nest's `relied_on`. */
static const char untested_overlap, unknown_call;

Assertions assertions_on(const Program *program, const Extract *extract)
{
    const Assertions *own = map_get(&program->assertions, bridge_loop_header(extract->host_loop));
    return own ? *own : (Assertions){0};
}

bool rest_on(Nest *nest, const void *assertion)
{
    if (assertion)
        map_mark(nest->arena, &nest->relied_on, assertion);
    return assertion != NULL;
}

/* Whether `pointer` leads into the asserted variable, or into the array that this points to. */
static bool is_about(const Nest *nest, const Assertion *assertion, LLVMValueRef pointer)
{
    for (int depth = 0; pointer && depth < DEEPEST_MATCH; depth++) {
        pointer = host_value(nest, pointer);
        if (pointer == assertion->address || pointer == assertion->pointer)
            return true;
        if (opcode(pointer) == LLVMLoad && assertion->means_variable)
            return false;
        if (opcode(pointer) == LLVMLoad)
            return LLVMIsAGlobalVariable(operand(pointer, 0))
                       ? operand(pointer, 0) == assertion->address &&
                             LLVMGlobalGetValueType(assertion->address) == LLVMTypeOf(pointer)
                       : LLVMIsAAllocaInst(assertion->address) &&
                             host_value(nest, operand(pointer, 0)) == assertion->address &&
                             LLVMGetAllocatedType(assertion->address) == LLVMTypeOf(pointer);
        bool is_derived = opcode(pointer) == LLVMGetElementPtr || calls_intrinsic(pointer, "llvm.threadlocal.address");
        pointer = is_derived ? operand(pointer, 0) : NULL;
    }
    return false;
}

const Assertion *assertion_about(const Nest *nest, AssertionKind kind, const Object *object)
{
    bool is_row = object->table;
    while (object->table)
        object = object->table;
    Assertions all = assertions_on(nest->program, nest->extract);
    EACH (assertion, all)
        if (assertion->kind == kind && (!assertion->is_named || (!(is_row && assertion->means_variable) &&
                                                                 is_about(nest, assertion, object->pointer))))
            return assertion;
    return NULL;
}

/* The first variable in memory of which iterations are asserted to need copies, or NULL. */
static const Assertion *copied_memory(const Nest *nest, bool only_lost)
{
    Assertions all = assertions_on(nest->program, nest->extract);
    EACH (assertion, all)
        if ((assertion->kind == ASSERT_PRIVATE || assertion->kind == ASSERT_REDUCTION) &&
            (assertion->is_lost || (!only_lost && (assertion->address || assertion->pointer))))
            return assertion;
    return NULL;
}

static bool is_used_before(const Extract *extract, LLVMValueRef pointer)
{
    LLVMBasicBlockRef header = bridge_loop_header(extract->host_loop);
    EACH_USER (user, pointer)
        if (opcode(user) == LLVMGetElementPtr
                ? is_used_before(extract, user)
                : block_of(user) != header && bridge_dominates(extract->host_flow, block_of(user), header))
            return true;
    return false;
}

/* Whether an input may be a variable of the loop's body, which the user takes to be each iteration's own. It is an
 * input if an error path uses it, or if Clang has not marked its life, as near a label. */
static bool may_be_declared_inside(const Extract *extract, LLVMValueRef input)
{
    return LLVMIsAAllocaInst(input) && function_of(input) == extract->host && LLVMIsAConstant(operand(input, 0)) &&
           !is_used_before(extract, input);
}

static bool shares_own_variable(const Extract *extract)
{
    EACH (input, extract->inputs)
        if (may_be_declared_inside(extract, input))
            return true;
    return false;
}

/* DVMH reads such an array from a copy, so a correct nest may overwrite what earlier iterations read. */
static bool may_be_buffered(const Nest *nest, const Object *object)
{
    Assertions all = assertions_on(nest->program, nest->extract);
    EACH (assertion, all)
        if (assertion->kind == ASSERT_BUFFERED &&
            (object->is_unknown || object->table || (!assertion->address && !assertion->pointer)))
            return true;
    return assertion_about(nest, ASSERT_BUFFERED, object);
}

/* What needs copies is not independent without them, and neither is what may be the same memory. */
static const Assertion *independence_of(const Nest *nest, const Object *object)
{
    bool is_direct = !object->is_unknown && !object->table;
    if (nest->keeps_conflicts || copied_memory(nest, is_direct) || may_be_buffered(nest, object) ||
        (is_direct ? may_be_declared_inside(nest->extract, host_value(nest, object->pointer))
                   : shares_own_variable(nest->extract)) ||
        assertion_about(nest, ASSERT_PRIVATE, object) || assertion_about(nest, ASSERT_REDUCTION, object))
        return NULL;
    return assertion_about(nest, ASSERT_INDEPENDENT, object);
}

bool is_private_by_directive(const Nest *nest, const Object *object)
{
    const Assertion *assertion = nest->keeps_conflicts ? NULL : assertion_about(nest, ASSERT_PRIVATE, object);
    return assertion && assertion->is_directive;
}

bool is_named_independent(const Nest *nest, const Object *object)
{
    const Assertion *assertion = independence_of(nest, object);
    return assertion && assertion->is_named;
}

/* Whether the hazard is only that Heddle cannot follow the program's own code. The system's headers mark their
 * functions as not throwing, and those may have state, as `rand` has. */
static bool is_unseen_own_code(const Nest *nest, LLVMValueRef call, const Effects *effects)
{
    if (!callee_of(call))
        return !LLVMIsAInlineAsm(LLVMGetCalledValue(call));
    if (!effects->culprit)
        return effects->hazard == HAZARD_UNTRACKED_WRITE;
    LLVMValueRef culprit = LLVMGetNamedFunction(nest->program->module, effects->culprit);
    return culprit && !has_attribute(culprit, "nounwind") && !library_effects(effects->culprit, &(Effects){0});
}

bool is_asserted_safe(Nest *nest, LLVMValueRef instruction, const Effects *effects)
{
    if (nest->keeps_conflicts || opcode(instruction) != LLVMCall || effects->hazard > HAZARD_UNSAFE)
        return false;
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    Assertions all = assertions_on(nest->program, nest->extract);
    EACH (assertion, all)
        if (assertion->kind == ASSERT_INDEPENDENT && !shares_own_variable(nest->extract) &&
            (assertion->is_directive && !assertion->is_named ? is_unseen_own_code(nest, instruction, effects)
                                                             : is_about(nest, assertion, callee))) {
            nest->has_open_stack = true;
            return rest_on(nest, &unknown_call) && rest_on(nest, assertion);
        }
    return false;
}

bool is_result_for(Program *program, const Extract *extract, const Assertion *assertion, LLVMValueRef store)
{
    int64_t offset;
    LLVMValueRef base = bridge_strip_constant_offset(program->module, accessed_pointer(store), &offset);
    if (base == LLVMGetLastParam(extract->function))
        return extract->carried.items[offset / RESULT_SLOT_BYTES] == assertion->phi;
    return is_about(&(Nest){.program = program, .extract = extract}, assertion, base);
}

bool is_asserted_independent(Nest *nest, const Object *object)
{
    return rest_on(nest, independence_of(nest, object));
}

/* Whether the launch works on something else than the object itself, which other pointers would not see. */
static bool is_displaced(const Nest *nest, const Object *object)
{
    bool has_copy = false;
    EACH (copy, nest->copies)
        has_copy |= copy->object == object;
    return has_copy || object->is_cell;
}

static bool has_known_extent(Nest *nest, Object *object)
{
    return !object->is_unknown && interval_is_bounded(bytes_touched(nest, object, &object->references));
}

bool is_asserted_apart(Nest *nest, Object *written, Object *other)
{
    LLVMValueRef first = LLVMIsAArgument(sole_origin_of(nest, written)),
                 second = LLVMIsAArgument(sole_origin_of(nest, other));
    if (nest->program->options.assumes_no_overlap && first && second && first != second)
        return rest_on(nest, &assumed_no_overlap);
    const Assertion *assertion =
        independence_of(nest, written) ? independence_of(nest, written) : independence_of(nest, other);
    /* A test is cheap, and leaves the order within an iteration known, which tiles and devices need. */
    if (assertion && assertion->is_directive && has_known_extent(nest, written) && has_known_extent(nest, other))
        return false;
    return assertion && !is_displaced(nest, written) && !is_displaced(nest, other) && !may_be_buffered(nest, written) &&
           !may_be_buffered(nest, other) && rest_on(nest, &untested_overlap) && rest_on(nest, assertion);
}

/* What a call with unknown effects would miss, since the launch keeps it elsewhere; or NULL. */
static const char *hidden_from_calls(Nest *nest)
{
    if (copied_memory(nest, false))
        return copied_memory(nest, false)->text;
    EACH (object, nest->objects) {
        LLVMValueRef variable = object->pointer ? host_value(nest, object->pointer) : NULL;
        if (is_displaced(nest, object) && (!LLVMIsAAllocaInst(variable) || has_escaped(nest->program, variable)))
            return object_name(nest, object);
    }
    return NULL;
}

void check_assertions(Nest *nest)
{
    Arena *arena = nest->arena;
    const char *hidden = map_get(&nest->relied_on, &unknown_call) ? hidden_from_calls(nest) : NULL;
    if (hidden)
        add_blocker(
            nest,
            (Blocker){"unsafe-call",
                      arena_format(arena, "`%s` needs copies, which a call of unknown effects would not see", hidden),
                      "declare the variable inside the loop, or accumulate in a local one"});
    if (has_unseen_conflicts(nest) && nest->error_slice.count)
        add_blocker(nest, (Blocker){"multiple-exits",
                                    "the program may end in the loop, on a condition that may "
                                    "depend on what is asserted independent",
                                    "check the condition in a loop of its own, before or after this one"});
    EACH (dependence, nest->dependences)
        if (has_unseen_conflicts(nest) && !nest->blockers.count)
            add_blocker(nest, (Blocker){"dependence",
                                        arena_format(arena,
                                                     "iterations depend on each other through `%s`, whatever "
                                                     "the pragma asserts",
                                                     dependence.name),
                                        "remove the pragma", dependence.sink, dependence.source});
}

bool calls_unknown_code(const Nest *nest)
{
    return map_get(&nest->relied_on, &unknown_call);
}

bool has_unseen_conflicts(const Nest *nest)
{
    return map_get(&nest->relied_on, &untested_overlap) || map_get(&nest->relied_on, &unknown_call);
}
