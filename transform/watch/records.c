#include "transform/watch/internal.h"

#include "analysis/names.h"

#include <string.h>

LLVMValueRef text_constant(Watch *watch, Builder *builder, const char *text)
{
    LLVMValueRef bytes = LLVMConstStringInContext2(builder->context, text, strlen(text), false);
    if (!map_get(&watch->texts, bytes))
        map_put(watch->arena, &watch->texts, bytes, constant_global(builder, bytes));
    return map_get(&watch->texts, bytes);
}

LLVMValueRef place_record(Watch *watch, Builder *builder, Position position, LLVMValueRef *fields, int count)
{
    /* What OpenMP has moved out of a function has its name and a suffix. */
    const char *name = is_generated(builder->function) ? "" : function_name(builder->arena, builder->function);
    name = arena_format(builder->arena, "%.*s", (int)strcspn(name, "."), name);
    LLVMValueRef head[] = {LLVMConstNull(builder->pointer),         text_constant(watch, builder, position.file),
                           text_constant(watch, builder, name),     constant_word(builder, position.line),
                           constant_word(builder, position.column), text_constant(watch, builder, position.directory)};
    Values all = {0};
    for (int i = 0; i < COUNT(head) + count; i++)
        PUSH(builder->arena, all, i < COUNT(head) ? head[i] : fields[i - COUNT(head)]);
    return build_descriptor_global(builder, all);
}

void call_hook(Builder *builder, const char *name, LLVMValueRef *arguments, int count)
{
    call_external(builder, arena_format(builder->arena, "heddle_watch_%s", name),
                  LLVMVoidTypeInContext(builder->context), arguments, count);
}

LLVMValueRef as_word(Builder *builder, LLVMValueRef integer)
{
    return LLVMBuildIntCast2(builder->ir, integer, builder->word, true, "");
}

const char *text_of(Arena *arena, BridgeText text)
{
    return arena_format(arena, "%.*s", (int)text.length, text.length ? text.bytes : "");
}

HeddleValueKind value_kind(LLVMMetadataRef type)
{
    static const HeddleValueKind kinds[BRIDGE_RECORD + 1] = {
        [BRIDGE_SIGNED] = HEDDLE_SIGNED_VALUE,    [BRIDGE_UNSIGNED] = HEDDLE_UNSIGNED_VALUE,
        [BRIDGE_BOOLEAN] = HEDDLE_UNSIGNED_VALUE, [BRIDGE_FLOATING] = HEDDLE_FLOATING_VALUE,
        [BRIDGE_POINTER] = HEDDLE_POINTER_VALUE,  [BRIDGE_REFERENCE] = HEDDLE_POINTER_VALUE};
    return kinds[bridge_type(type).kind];
}

bool build_on_edge(Body *body, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    LLVMBasicBlockRef edge = LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(from)) == 1 ? from : NULL;
    BasicBlocks successors = successors_of(body->arena, from);
    EACH (successor, successors)
        if (map_get(&body->is_edge, successor) && LLVMGetSuccessor(LLVMGetBasicBlockTerminator(successor), 0) == to)
            edge = successor;
    if (!edge && (edge = bridge_split_edge(from, to)))
        map_mark(body->arena, &body->is_edge, edge);
    if (edge)
        build_before(body->builder, LLVMGetBasicBlockTerminator(edge));
    return edge != NULL;
}

bool build_after(Body *body, LLVMValueRef instruction)
{
    if (opcode(instruction) == LLVMInvoke) {
        LLVMBasicBlockRef next = LLVMGetNormalDest(instruction);
        if (!map_get(&body->is_edge, next))
            return build_on_edge(body, block_of(instruction), next);
        build_before(body->builder, LLVMGetBasicBlockTerminator(next));
        return true;
    }
    if (must_be_tail(instruction))
        return false;
    build_before(body->builder, LLVMGetNextInstruction(instruction));
    return true;
}

void call_at_exits(Body *body, BasicBlocks blocks, const char *name, LLVMValueRef record)
{
    Map is_inside = {0};
    EACH (block, blocks)
        map_mark(body->arena, &is_inside, block);
    EACH (block, blocks) {
        if (map_get(&body->is_marker, block))
            continue;
        if (opcode(LLVMGetBasicBlockTerminator(block)) == LLVMRet) {
            build_before(body->builder, LLVMGetBasicBlockTerminator(block));
            call_hook(body->builder, name, &record, 1);
        }
        Map is_done = {0};
        BasicBlocks successors = successors_of(body->arena, block);
        EACH (to, successors) {
            to = map_get(&body->is_edge, to) ? LLVMGetSuccessor(LLVMGetBasicBlockTerminator(to), 0) : to;
            if (!map_get(&is_inside, to) && map_mark(body->arena, &is_done, to) && build_on_edge(body, block, to))
                call_hook(body->builder, name, &record, 1);
        }
    }
}
