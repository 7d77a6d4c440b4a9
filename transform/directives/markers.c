#include "transform/directives/markers.h"

#include "analysis/host_calls.h"
#include "directives/markers.h"
#include "transform/announcing.h"
#include "transform/pragmas.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static BasicBlocks blocks_from(Arena *arena, BridgeFlow *flow, LLVMBasicBlockRef start)
{
    BasicBlocks blocks = {0};
    Map seen = {0};
    map_mark(arena, &seen, start);
    PUSH(arena, blocks, start);
    for (int i = 0; i < blocks.count; i++) {
        BasicBlocks successors = successors_of(arena, blocks.items[i]);
        EACH (successor, successors)
            if (bridge_dominates(flow, start, successor) && map_mark(arena, &seen, successor))
                PUSH(arena, blocks, successor);
    }
    return blocks;
}

static Marker *begin_marker(Arena *arena, const Program *program, LLVMValueRef head, const char *text)
{
    ParseFault fault;
    Marker *marker = NEW(arena, Marker);
    *marker = (Marker){directive_from_text(arena, text, &fault), position_of(arena, LLVMInstructionGetDebugLoc(head)),
                       .head = head};
    const char *file = annotation_text(head, ANNOTATION_FILE);
    int line = (int)LLVMConstIntGetZExtValue(operand(head, ANNOTATION_LINE));
    if (!marker->position.line)
        marker->position = (Position){file, "", line, 1};
    marker->where = arena_format(arena, "%s:%d:%d", file, line, marker->position.column);
    if (marker->directive)
        return marker;
    bridge_error(program->module, arena_format(arena, "%s: %s; compile the file again with this version of Heddle",
                                               marker->where, fault.message));
    return NULL;
}

static void read_function(Arena *arena, const Program *program, LLVMValueRef function, Markers *markers)
{
    Markers own = {0};
    Marker *marker = NULL;
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (call, block) {
            const char *text = calls_intrinsic(call, "llvm.annotation.") ? annotation_text(call, ANNOTATION_TEXT) : "";
            if (marker && strcmp(text, MARKER_OPERAND) == 0)
                PUSH(arena, marker->operands, call);
            else if (strncmp(text, MARKER_PREFIX, strlen(MARKER_PREFIX)) == 0 &&
                     (marker = begin_marker(arena, program, call, text + strlen(MARKER_PREFIX))))
                PUSH(arena, own, marker);
        }
    BridgeFlow *flow = own.count ? flow_of(arena, function) : NULL;
    EACH (found, own) {
        LLVMBasicBlockRef start = statement_after(flow, block_of(found->head));
        /* Without its guard, the marker is in code that nothing reaches. */
        if (!start || found->operands.count != found->directive->operand_count) {
            erase_marker(found);
            continue;
        }
        found->guard = LLVMGetBasicBlockTerminator(bridge_immediate_dominator(flow, block_of(found->head)));
        found->blocks = blocks_from(arena, flow, block_of(found->head));
        found->statement = blocks_from(arena, flow, start);
        PUSH(arena, *markers, found);
    }
}

Markers read_markers(Arena *arena, const Program *program)
{
    Markers markers = {0};
    Values functions = annotated_functions(arena, program->module);
    EACH (function, functions)
        read_function(arena, program, function, &markers);
    return markers;
}

LLVMValueRef value_of(const Marker *marker, const Expression *expression)
{
    return operand(marker->operands.items[expression->operand], ANNOTATION_VALUE);
}

LLVMValueRef address_of(const Marker *marker, const Mention *mention)
{
    LLVMValueRef integer = operand(marker->operands.items[mention->operand], ANNOTATION_VALUE);
    return LLVMIsAConstantInt(integer) ? NULL : operand(integer, 0);
}

LLVMValueRef size_of(const Marker *marker, const Mention *mention, int subscript_count)
{
    return operand(marker->operands.items[mention->operand + 1 + subscript_count], ANNOTATION_VALUE);
}

LLVMValueRef end_of_marker(const Marker *marker)
{
    return LLVMGetBasicBlockTerminator(block_of(marker->operands.count ? LAST(marker->operands) : marker->head));
}

static Builder *builder_at_end(Arena *arena, const Marker *marker)
{
    Builder *builder = builder_for(arena, function_of(marker->head));
    build_before(builder, end_of_marker(marker));
    LLVMSetCurrentDebugLocation2(builder->ir, LLVMInstructionGetDebugLoc(marker->head));
    return builder;
}

Builder *activate(Arena *arena, const Marker *marker)
{
    Builder *builder = builder_at_end(arena, marker);
    LLVMSetCondition(marker->guard, constant_truth(builder, true));
    LLVMSetSuccessor(end_of_marker(marker), 0, marker->statement.items[0]);
    return builder;
}

Builder *repeat_after(Arena *arena, const Marker *marker, LLVMValueRef instruction, Marker *copy)
{
    Builder *builder = builder_for(arena, function_of(instruction));
    LLVMValueRef jump = bridge_insert_if(constant_truth(builder, true), LLVMGetNextInstruction(instruction));
    BridgeMapping *mapping = mapping_new(arena);
    bridge_clone_blocks(mapping, marker->blocks.items, marker->blocks.count, builder->function);
    *copy = (Marker){marker->directive, marker->position, marker->where, bridge_mapped(mapping, marker->head)};
    EACH (call, marker->operands)
        PUSH(arena, copy->operands, bridge_mapped(mapping, call));
    EACH (block, marker->blocks)
        EACH_INSTRUCTION (copied, mapped_block(mapping, block))
            LLVMInstructionSetDebugLoc(copied, LLVMInstructionGetDebugLoc(instruction));
    LLVMSetSuccessor(end_of_marker(copy), 0, LLVMGetSuccessor(jump, 0));
    LLVMSetSuccessor(jump, 0, block_of(copy->head));
    return builder_at_end(arena, copy);
}

void erase_marker(const Marker *marker)
{
    LLVMInstructionEraseFromParent(marker->head);
    EACH (call, marker->operands) {
        LLVMValueRef value = operand(call, ANNOTATION_VALUE);
        LLVMInstructionEraseFromParent(call);
        /* An address that has become an integer would count as escaped. */
        if (opcode(value) == LLVMPtrToInt && !LLVMGetFirstUse(value))
            LLVMInstructionEraseFromParent(value);
    }
}

void call_dvmh_runtime(Builder *builder, const char *name, LLVMValueRef *arguments, int count)
{
    LLVMValueRef call = call_span_function(builder, arena_format(builder->arena, DVMH_RUNTIME_PREFIX "%s", name),
                                           LLVMVoidTypeInContext(builder->context), arguments, count);
    for (int i = 0; i < count; i++)
        if (is_pointer(arguments[i]))
            add_attribute(callee_of(call), (LLVMAttributeIndex)i + 1, "captures");
}

void obey_directives(Program *program, bool is_cluster)
{
    SCOPED_ARENA *arena = arena_new();
    Markers markers = read_markers(arena, program);
    assert_parallel_loops(program, markers);
    time_intervals(arena, markers);
    if (is_cluster)
        place_arrays(arena, markers);
    move_arrays_to_heap(arena, program, markers);
    EACH (marker, markers)
        erase_marker(marker);
}
