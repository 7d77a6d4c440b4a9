/* Follows each span from its region through the program, as far as the hoisting allows. */
#include "analysis/effects.h"
#include "analysis/sources.h"
#include "transform/device/device.h"
#include "transform/spans/spans.h"

void mark_launching(Spans *spans, LLVMValueRef function)
{
    Arena *arena = spans->program->arena;
    Values pending = {0};
    PUSH(arena, pending, function);
    while (pending.count) {
        function = pending.items[--pending.count];
        if (map_mark(arena, &spans->memory.launching, function))
            EACH_USER (user, function)
                if (callee_of(user) == function && !is_generated(function_of(user)))
                    PUSH(arena, pending, function_of(user));
    }
}

void add_region(Spans *spans, Nest *nest, json_object *entry, bool is_wide)
{
    Arena *arena = spans->program->arena;
    Region *region = NEW(arena, Region);
    *region = (Region){bridge_loop_preheader(nest->extract->host_loop), entry, is_wide};
    PUSH(arena, spans->regions, region);
    map_put(arena, &spans->region_at, region->preheader, region);
    mark_launching(spans, nest->extract->host);
    EACH (section, nest->sections)
        if (!is_host_only(nest, &section))
            add_device_section(&spans->memory, nest, &section);
}

bool is_launching(const Spans *spans, LLVMValueRef function)
{
    return function && map_get(&spans->memory.launching, function);
}

BridgeFlow *flow_in(Spans *spans, LLVMValueRef function)
{
    if (!map_get(&spans->flows, function))
        map_put(spans->program->arena, &spans->flows, function, flow_of(spans->program->arena, function));
    return map_get(&spans->flows, function);
}

bool launches_inside(const Spans *spans, BridgeLoop *loop)
{
    BasicBlocks blocks = blocks_in(loop);
    EACH (block, blocks) {
        if (map_get(&spans->region_at, block))
            return true;
        EACH_INSTRUCTION (instruction, block)
            if (is_launching(spans, callee_of(instruction)))
                return true;
    }
    return false;
}

/* A declaration in the caller's unit may say that the callee writes nothing, or returns memory that nothing else knows.
 */
static bool is_promised_less(LLVMValueRef call)
{
    return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, attribute_kind("memory")) ||
           LLVMGetCallSiteEnumAttribute(call, LLVMAttributeReturnIndex, attribute_kind("noalias"));
}

bool returns_open(Spans *spans, LLVMValueRef function)
{
    SCOPED_ARENA *arena = arena_new();
    Values calls = {0};
    bool does = spans->program->surroundings.hoisting == HOIST_TO_CALLERS && has_known_body(function) &&
                find_calls(arena, function, &calls);
    EACH (call, calls)
        does &= !must_be_tail(call) && !is_promised_less(call);
    return does;
}

/* A copy's computed jumps would lead into the original, and its assembly might define a label again. */
static bool can_be_copied(LLVMValueRef function)
{
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (opcode(instruction) == LLVMIndirectBr || opcode(instruction) == LLVMCallBr ||
                (is_call(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction))))
                return false;
    return true;
}

/* A function that launches is bracketed in place, so the linker must not choose another unit's copy. */
static bool can_be_entered(Spans *spans, LLVMValueRef callee)
{
    if (!is_launching(spans, callee))
        return can_be_copied(callee);
    return spans->program->surroundings.hoisting == HOIST_TO_CALLERS &&
           (is_internal(callee) || LLVMGetLinkage(callee) == LLVMExternalLinkage);
}

/* Whether the step that would let a span pass the instruction is not taken. */
static bool stops_span(Spans *spans, LLVMValueRef instruction)
{
    Hoisting hoisting = spans->program->surroundings.hoisting;
    LLVMValueRef function = function_of(instruction);
    if (opcode(instruction) == LLVMRet)
        return is_launching(spans, function) && !returns_open(spans, function);
    if (is_call(instruction))
        return must_be_tail(instruction) ||
               (has_known_body(callee_of(instruction)) && !can_be_entered(spans, callee_of(instruction)));
    if (hoisting < HOIST_OVER_NEIGHBOURS || !LLVMIsATerminatorInst(instruction))
        return false;
    BridgeLoop *loop = bridge_loop_of(flow_in(spans, function), block_of(instruction));
    return loop && bridge_loop_latch(loop) == block_of(instruction) && launches_inside(spans, loop);
}

static bool ends_program(const Spans *spans, LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    bool is_exit = callee && LLVMIsDeclaration(callee) && is_word_of(" exit _exit _Exit ", symbol_name(callee));
    return !spans->program->surroundings.has_epilogue &&
           (is_exit || (opcode(instruction) == LLVMRet && is_word_of(" main ", symbol_name(function_of(instruction)))));
}

bool walk_block(Spans *spans, LLVMBasicBlockRef block, bool is_open, Touches *touches, Values *calls)
{
    Arena *arena = spans->program->arena;
    if (map_get(&spans->announced, block))
        return is_open;
    EACH_INSTRUCTION (instruction, block) {
        LLVMValueRef callee = callee_of(instruction);
        if (callee && is_generated(callee))
            continue;
        int known = touches->count;
        is_open |= map_get(&spans->scattering, instruction) != NULL;
        if (is_open && ends_program(spans, instruction))
            PUSH(arena, *touches, (Touch){TOUCH_NOTHING_MORE, instruction});
        else if (is_open && stops_span(spans, instruction))
            PUSH(arena, *touches, (Touch){TOUCH_ANYTHING, instruction});
        else if (is_open)
            find_touches(spans, instruction, touches);
        for (int i = known; i < touches->count; i++)
            is_open &= touches->items[i].kind < TOUCH_ANYTHING;
        if (is_open && has_known_body(callee))
            PUSH(arena, *calls, instruction);
        if (is_launching(spans, callee))
            is_open = returns_open(spans, callee);
    }
    return is_open || map_get(&spans->region_at, block);
}

typedef struct {
    Spans *spans;
    BasicBlocks pending;
    Map listed;
} Widening;

static void list_function(Widening *widening, LLVMValueRef function)
{
    Arena *arena = widening->spans->program->arena;
    if (map_mark(arena, &widening->listed, function))
        PUSH(arena, widening->spans->functions, function);
}

static void open_block(Widening *widening, LLVMBasicBlockRef block)
{
    Arena *arena = widening->spans->program->arena;
    if (map_mark(arena, &widening->spans->open_blocks, block))
        PUSH(arena, widening->pending, block);
}

static void visit(Widening *widening, LLVMBasicBlockRef block)
{
    Spans *spans = widening->spans;
    Arena *arena = spans->program->arena;
    Touches touches = {0};
    Values calls = {0};
    bool is_open = walk_block(spans, block, map_get(&spans->open_blocks, block), &touches, &calls);
    EACH (call, calls) {
        list_function(widening, callee_of(call));
        open_block(widening, LLVMGetEntryBasicBlock(callee_of(call)));
    }
    if (!is_open || !map_mark(arena, &spans->open_ends, block))
        return;
    BasicBlocks successors = successors_of(arena, block);
    EACH (successor, successors) {
        BridgeLoop *loop =
            spans->is_spliced ? NULL : bridge_loop_of(flow_in(spans, LLVMGetBasicBlockParent(block)), successor);
        if (loop && bridge_loop_preheader(loop) == block && !map_get(&spans->announced, block) &&
            !launches_inside(spans, loop))
            announce_loop(spans, loop, map_get(&spans->region_at, block));
        open_block(widening, successor);
    }
}

void widen_spans(Spans *spans)
{
    Widening widening = {spans};
    if (spans->program->surroundings.is_cluster && !spans->is_spliced && spans->regions.count)
        find_delegated_writes(spans);
    spans->open_blocks = spans->open_ends = (Map){0};
    spans->functions = (Values){0};
    EACH_FUNCTION (function, spans->program->module) {
        if (!is_launching(spans, function) || spans->program->surroundings.hoisting == HOIST_NOWHERE)
            continue;
        list_function(&widening, function);
        flow_in(spans, function);
        EACH_BLOCK (block, function)
            PUSH(spans->program->arena, widening.pending, block);
    }
    for (int i = 0; i < widening.pending.count; i++)
        visit(&widening, widening.pending.items[i]);
}
