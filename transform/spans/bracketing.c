/* Puts the announcements into the host's code. A function that launches nothing keeps its body, and spans call a copy.
 */
#include "transform/announcing.h"
#include "transform/spans/spans.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

/* What a function does within spans. */
typedef struct {
    LLVMValueRef function;
    Touches touches;
    Values calls;
    bool needs_brackets;
    LLVMValueRef bracketed;
    BridgeMapping *mapping; /* to the copy, if there is one */
} Body;

/* A call of a function that can be inlined must have a position, if its caller has any. */
static Builder *builder_before(Arena *arena, LLVMValueRef instruction)
{
    Builder *builder = builder_for(arena, function_of(instruction));
    LLVMMetadataRef subprogram = LLVMGetSubprogram(builder->function);
    build_before(builder, instruction);
    if (subprogram && !LLVMInstructionGetDebugLoc(instruction))
        LLVMSetCurrentDebugLocation2(builder->ir,
                                     LLVMDIBuilderCreateDebugLocation(builder->context, 0, 0, subprogram, NULL));
    return builder;
}

/* Has the loop's header count its passes down from what `answer` holds, and advance the window at zero. */
static void count_down(Builder *builder, LLVMValueRef answer)
{
    LLVMValueRef passes = build_variable(builder, builder->word);
    LLVMBuildStore(builder->ir, LLVMBuildLoad2(builder->ir, builder->word, answer, ""), passes);
    Builder *step =
        begin_function(builder->arena, builder->function, "heddle.count_down", procedure_type(builder->function, 1, 0));
    add_attribute(step->function, LLVMAttributeFunctionIndex, "alwaysinline");
    LLVMValueRef variable = LLVMGetParam(step->function, 0),
                 left = build_sum(step, LLVMBuildLoad2(step->ir, step->word, variable, ""), constant_word(step, -1));
    LLVMBuildStore(step->ir, left, variable);
    LLVMBasicBlockRef after = begin_if(step, LLVMBuildIsNull(step->ir, left, ""));
    LLVMBuildStore(step->ir, call_span_function(step, "heddle_advance_window", step->word, NULL, 0), variable);
    end_if(step, after);
    LLVMBuildRetVoid(step->ir);
    build_after_phis(builder, LLVMGetSuccessor(LLVMGetBasicBlockTerminator(current_block(builder)), 0));
    build_call(builder, step->function, &passes, 1);
}

/* The preheader keeps its end, where the gates go. The announcer is called only in a span through a function that is
 * inlined later. */
void bracket_loops(const Spans *spans)
{
    EACH (announcement, spans->announcements) {
        SCOPED_ARENA *arena = arena_new();
        LLVMValueRef announcer = announcement.gate.function;
        Builder *gate = begin_function(arena, announcer, arena_format(arena, "%s_gate", symbol_name(announcer)),
                                       LLVMGlobalGetValueType(announcer));
        add_attribute(gate->function, LLVMAttributeFunctionIndex, "alwaysinline");
        LLVMBasicBlockRef outside = begin_if(gate, build_is_in_span(gate));
        return_call(gate, announcer);
        build_in(gate, outside);
        LLVMBuildRet(gate->ir, constant_truth(gate, false));

        Builder *builder = builder_before(arena, LLVMGetBasicBlockTerminator(announcement.preheader));
        Values arguments = {0};
        EACH (input, announcement.gate.inputs)
            PUSH(arena, arguments, input);
        PUSH(arena, arguments,
             announcement.has_windows ? build_variable(builder, builder->word) : LLVMConstNull(builder->pointer));
        if (announcement.has_windows)
            LLVMBuildStore(builder->ir, constant_word(builder, 0), LAST(arguments));
        build_call(builder, gate->function, arguments.items, arguments.count);
        if (announcement.has_windows)
            count_down(builder, LAST(arguments));
    }
}

static LLVMValueRef in_copy(const Body *body, LLVMValueRef value)
{
    return body->mapping && value ? mapped_value(body->mapping, value) : value;
}

static LLVMValueRef stack_pointer(Builder *builder)
{
    return build_intrinsic(builder, "llvm.stacksave", builder->pointer, NULL, 0);
}

static void release_stack(Builder *builder, LLVMValueRef top)
{
    if (!top)
        top = stack_pointer(
            builder_before(builder->arena, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(builder->function))));
    LLVMValueRef bottom = stack_pointer(builder);
    call_in_span(builder, "heddle_actual",
                 (LLVMValueRef[]){
                     bottom, LLVMBuildPtrDiff2(builder->ir, LLVMInt8TypeInContext(builder->context), top, bottom, "")},
                 2);
}

static void bracket(const Body *body, Touch touch)
{
    SCOPED_ARENA *arena = arena_new();
    LLVMValueRef instruction = in_copy(body, touch.instruction);
    Builder *builder = builder_before(arena, touch.comes_after ? LLVMGetNextInstruction(instruction) : instruction);
    LLVMValueRef arguments[] = {in_copy(body, touch.pointer), constant_word(builder, touch.bytes)};
    for (int i = 0; i < COUNT(touch.factors) && touch.factors[i]; i++)
        arguments[1] =
            LLVMBuildMul(builder->ir, arguments[1],
                         LLVMBuildIntCast2(builder->ir, in_copy(body, touch.factors[i]), builder->word, false, ""), "");
    if (touch.kind == TOUCH_READ || touch.kind == TOUCH_UPDATE)
        call_in_span(builder, "heddle_get_actual", arguments, COUNT(arguments));
    if (touch.kind == TOUCH_READ_STRING)
        call_in_span(builder, "heddle_get_actual_string", arguments, 1);
    if (touch.kind == TOUCH_OVERWRITE || touch.kind == TOUCH_UPDATE)
        call_in_span(builder, "heddle_actual", arguments, COUNT(arguments));
    if (touch.kind == TOUCH_FREE || touch.kind == TOUCH_MOVE)
        call_in_span(builder, "heddle_release_block",
                     (LLVMValueRef[]){arguments[0], constant_word(builder, touch.kind == TOUCH_MOVE)}, 2);
    if (touch.kind == TOUCH_UNSTACK)
        release_stack(builder, arguments[0]);
    if (touch.kind == TOUCH_NOTHING_MORE)
        call_in_span(builder, "heddle_actual",
                     (LLVMValueRef[]){LLVMConstNull(builder->pointer), constant_word(builder, INT64_MAX)}, 2);
    if (touch.kind >= TOUCH_ANYTHING)
        call_in_span(builder, "heddle_end_span", NULL, 0);
}

/* A call that is delegated needs no brackets, for any of its touches. */
static void bracket_touches(Spans *spans, const Body *body)
{
    SCOPED_ARENA *arena = arena_new();
    Values delegated = {0};
    EACH (touch, body->touches)
        if (!is_delegated(spans, touch))
            bracket(body, touch);
        else if (!delegated.count || LAST(delegated) != touch.instruction)
            PUSH(arena, delegated, touch.instruction);
    EACH (call, delegated)
        delegate(builder_before(arena, in_copy(body, call)), in_copy(body, call));
}

/* The runtime writes memory that the function's attributes say it leaves alone, through pointers that it was never
 * given. */
static void withdraw_promises(LLVMValueRef function)
{
    static const char *const promises[] = {"memory",   "nosync",    "nofree",   "speculatable", "noalias",
                                           "readonly", "writeonly", "readnone", "captures"};
    for (int i = 0; i < COUNT(promises); i++) {
        unsigned kind = attribute_kind(promises[i]);
        for (unsigned position = 0; position <= LLVMCountParams(function); position++) {
            LLVMAttributeIndex index = position ? position : (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
            LLVMRemoveEnumAttributeAtIndex(function, index, kind);
            EACH_USER (user, function)
                if (callee_of(user) == function)
                    LLVMRemoveCallSiteEnumAttribute(user, index, kind);
        }
    }
}

static void copy_body(Arena *arena, Body *body)
{
    const char *name = arena_format(arena, "%s.in_span", symbol_name(body->function));
    body->mapping = mapping_new(arena);
    body->bracketed = bridge_clone_function(body->mapping, body->function);
    LLVMSetValueName2(body->bracketed, name, strlen(name));
    LLVMSetLinkage(body->bracketed, LLVMInternalLinkage);
    LLVMSetComdat(body->bracketed, NULL);
    mark_generated(body->bracketed);
}

/* A kernel for threads announces nothing, so a span that one of its callees begins must end there. */
static void end_spans_in_kernels(Spans *spans, LLVMValueRef function)
{
    Values calls = {0};
    EACH_USER (user, function)
        if (callee_of(user) == function && opcode(user) == LLVMCall && is_generated(function_of(user)))
            PUSH(spans->program->arena, calls, user);
    EACH (call, calls)
        bracket(&(Body){0}, (Touch){TOUCH_ANYTHING, call, .comes_after = true});
}

static Body *survey_bodies(Spans *spans, Map *body_of)
{
    Arena *arena = spans->program->arena;
    Body *bodies = NEW_ARRAY(arena, Body, spans->functions.count + 1);
    for (int i = 0; i < spans->functions.count; i++) {
        Body *body = &bodies[i];
        body->function = body->bracketed = spans->functions.items[i];
        map_put(arena, body_of, body->function, body);
        EACH_BLOCK (block, body->function)
            walk_block(spans, block, map_get(&spans->open_blocks, block), &body->touches, &body->calls);
        body->needs_brackets = body->touches.count || is_launching(spans, body->function);
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (Body *body = bodies; body->function; body++)
            EACH (call, body->calls)
                if (!body->needs_brackets && ((Body *)map_get(body_of, callee_of(call)))->needs_brackets)
                    has_grown = body->needs_brackets = true;
    }
    return bodies;
}

void bracket_accesses(Spans *spans)
{
    Map body_of = {0};
    spans->is_spliced = true;
    widen_spans(spans);
    Body *bodies = survey_bodies(spans, &body_of);
    for (Body *body = bodies; body->function; body++)
        if (is_launching(spans, body->function))
            end_spans_in_kernels(spans, body->function);
    for (Body *body = bodies; body->function; body++)
        if (body->needs_brackets && !is_launching(spans, body->function))
            copy_body(spans->program->arena, body);
    for (Body *body = bodies; body->function; body++) {
        for (int i = 0; body->needs_brackets && i < body->calls.count; i++) {
            LLVMValueRef call = in_copy(body, body->calls.items[i]);
            const Body *callee = map_get(&body_of, callee_of(call));
            LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, callee->bracketed);
        }
        bracket_touches(spans, body);
    }
    for (Body *body = bodies; body->function; body++)
        if (body->needs_brackets)
            withdraw_promises(body->bracketed);
}
