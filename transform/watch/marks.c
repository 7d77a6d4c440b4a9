/* Reports DVMH's directives, and finds the loops that are marked as parallel. */
#include "transform/watch/internal.h"

#include "transform/pragmas.h"

/* In Fortran, a loop's header may follow a marker directly. The loop's entry then needs a block after the marker's. */
void separate_markers(Watch *watch)
{
    EACH (marker, watch->markers) {
        LLVMBasicBlockRef start = marker->statement.items[0];
        if (!is_in_fortran(marker->directive) || !LLVMIsAPHINode(LLVMGetFirstInstruction(start)))
            continue;
        BasicBlocks statement = {0};
        PUSH(watch->arena, statement, bridge_split_edge(block_of(end_of_marker(marker)), start));
        EACH (block, marker->statement)
            PUSH(watch->arena, statement, block);
        marker->statement = statement;
    }
}

SourceLoop *source_loop_of(const Body *body, const BridgeLoop *loop)
{
    return loop ? map_get(&body->loop_of, loop) : NULL;
}

/* A marker in Fortran only precedes its nest, and Flang stores the counter's last value right behind that. */
static BasicBlocks blocks_of_nest(Body *body, const Marker *marker, const SourceLoop *outermost)
{
    if (!body->is_fortran)
        return marker->statement;
    LLVMValueRef last = outermost->test ? LLVMGetFirstInstruction(LLVMGetSuccessor(outermost->test, 1)) : NULL;
    if (last && opcode(last) == LLVMStore && operand(last, 1) == outermost->counter)
        map_mark(body->arena, &body->is_unwatched, last);
    return blocks_in(outermost->loop);
}

/* The counters of a nest are its own from their first values on. */
static void leave_out_counter(Body *body, BasicBlocks nest, LLVMValueRef counter)
{
    EACH (block, nest)
        EACH_INSTRUCTION (access, block)
            if ((opcode(access) == LLVMLoad || opcode(access) == LLVMStore) && accessed_pointer(access) == counter)
                map_mark(body->arena, &body->is_unwatched, access);
}

/* The heads of a nest's loops belong to no iteration. */
static void leave_out_heads(Body *body, const Marker *marker, BasicBlocks nest, const SourceLoop *innermost)
{
    for (int i = -1; i < nest.count; i++) {
        LLVMBasicBlockRef block = i < 0 ? marker->statement.items[0] : nest.items[i];
        if (!bridge_dominates(body->flow, LLVMGetSuccessor(innermost->test, 0), block))
            EACH_INSTRUCTION (load, block)
                if (opcode(load) == LLVMLoad)
                    map_mark(body->arena, &body->is_unwatched, load);
    }
}

static void find_nest(Body *body, const Marker *marker)
{
    int64_t depth = depth_of_nest(marker);
    SourceLoop *nest[MOST_DIMENSIONS] = {source_loop_of(body, nest_after(body->flow, marker))};
    int count = nest[0] != NULL;
    EACH (loop, body->loops)
        if (count && count < depth && count < MOST_DIMENSIONS &&
            bridge_loop_parent(loop->loop) == nest[count - 1]->loop)
            nest[count++] = loop;
    BasicBlocks blocks = count ? blocks_of_nest(body, marker, nest[0]) : (BasicBlocks){0};
    for (int i = 0; i < count; i++) {
        nest[i]->is_watched = true;
        nest[i]->level = i + 1;
        nest[i]->depth = count;
        leave_out_counter(body, blocks, nest[i]->counter);
    }
    if (count && nest[count - 1]->test && body->watch->events & WATCH_MARKED)
        leave_out_heads(body, marker, blocks, nest[count - 1]);
}

void find_marks(Body *body)
{
    EACH (marker, body->watch->markers) {
        if (function_of(marker->head) != body->builder->function)
            continue;
        body->has_marks = true;
        if (marker->directive->kind == DIRECTIVE_PARALLEL || marker->directive->kind == DIRECTIVE_COPY)
            find_nest(body, marker);
    }
    if (body->watch->events & WATCH_MARKED)
        watch_assertions(body);
    EACH (call, body->code)
        body->has_marks |= calls_function(call, "__kmpc_fork_call");
    EACH (call, body->code)
        follow_thread_number(body, call);
    EACH (loop, body->loops)
        body->has_marks |= loop->kind != HEDDLE_PLAIN_LOOP;
}

static LLVMValueRef record_of(Watch *watch, Builder *builder, const Marker *marker)
{
    if (!map_get(&watch->directives, marker)) {
        const Directive *directive = marker->directive;
        LLVMValueRef fields[] = {
            text_constant(watch, builder, directive_to_text(watch->arena, directive)),
            constant_word(builder, directive->kind == DIRECTIVE_ARRAY ? directive->subject->operand : -1)};
        map_put(watch->arena, &watch->directives, marker,
                place_record(watch, builder, marker->position, fields, COUNT(fields)));
    }
    return map_get(&watch->directives, marker);
}

void watch_marks(Body *body)
{
    Watch *watch = body->watch;
    for (int i = watch->markers.count; i-- > 0;) {
        const Marker *marker = watch->markers.items[i];
        DirectiveKind kind = marker->directive->kind;
        if (function_of(marker->head) == body->builder->function && kind >= DIRECTIVE_PARALLEL &&
            kind <= DIRECTIVE_REMOTE_ACCESS && !(body->is_fortran && watch->events & WATCH_MARKED))
            call_at_exits(body, marker->statement, "directive_end", record_of(watch, body->builder, marker));
    }
    EACH (call, body->code)
        if (watch->events & WATCH_MARKED && callee_of(call) && LLVMIsDeclaration(callee_of(call)))
            watch_team_call(body, call);
}

static void report_directive(Watch *watch, Builder *builder, const Marker *marker, const Marker *copy)
{
    LLVMValueRef operands = build_record(builder, (int64_t)sizeof(int64_t) * (copy->operands.count + 1));
    for (int i = 0; i < copy->operands.count; i++)
        store_at(builder, operands, (int64_t)sizeof(int64_t) * i, operand(copy->operands.items[i], ANNOTATION_VALUE));
    call_hook(builder, "directive", (LLVMValueRef[]){record_of(watch, builder, marker), operands}, 2);
    erase_marker(copy);
}

void watch_directives(Watch *watch)
{
    EACH (marker, watch->markers) {
        LLVMValueRef pointer = declared_pointer(marker);
        Values stores = pointer ? allocations_of(watch->arena, marker, pointer) : (Values){0};
        EACH (store, stores) {
            Marker copy;
            report_directive(watch, repeat_after(watch->arena, marker, store, &copy), marker, &copy);
        }
        if (pointer)
            erase_marker(marker);
        else
            report_directive(watch, activate(watch->arena, marker), marker, marker);
    }
}
