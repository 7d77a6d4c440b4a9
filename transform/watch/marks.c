#include "transform/watch/internal.h"

#include "analysis/effects.h"
#include "transform/pragmas.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* In Fortran, a loop's header may follow a marker directly. The loop's entry then needs a block after the marker's. */
void separate_markers(Watch *watch)
{
    EACH (marker, watch->markers) {
        LLVMBasicBlockRef start = marker->statement.items[0];
        if (!is_in_fortran(marker->directive) || !LLVMIsAPHINode(LLVMGetFirstInstruction(start)))
            continue;
        BasicBlocks statement = {0};
        PUSH(watch->arena, statement,
             bridge_split_edge(block_of(marker->operands.count ? LAST(marker->operands) : marker->head), start));
        EACH (block, marker->statement)
            PUSH(watch->arena, statement, block);
        marker->statement = statement;
    }
}

static SourceLoop *source_loop_of(const Body *body, const BridgeLoop *loop)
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
    const Directive *directive = marker->directive;
    int64_t depth = directive->kind == DIRECTIVE_COPY ? MOST_DIMENSIONS : directive->counters.count;
    if (!depth && !is_integer_constant(value_of(marker, directive->numbers.items[0]), &depth))
        depth = 1;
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

static const char *assertion_in(LLVMValueRef call)
{
    static const char prefix[] = "heddle:";
    const char *text = calls_intrinsic(call, "llvm.annotation.") ? annotation_text(call, ANNOTATION_TEXT) : "";
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool is_stored_in(const Body *body, const SourceLoop *loop, LLVMValueRef variable)
{
    EACH_USER (user, variable)
        if (opcode(user) == LLVMStore && operand(user, 1) == variable && function_of(user) == body->builder->function &&
            loop_holds(body->flow, loop->loop, block_of(user)))
            return true;
    return false;
}

/* The marker's code is never run, so what leads to the variable is repeated before the loop. */
static void watch_assertion(Body *body, LLVMValueRef call, LLVMBasicBlockRef start, const SourceLoop *loop)
{
    Builder *builder = body->builder;
    build_after_phis(builder, start);
    LLVMValueRef integer = operand(call, ANNOTATION_VALUE), address = LLVMConstNull(builder->pointer);
    bool is_table = false;
    if (!LLVMIsAConstantInt(integer) && !LLVMIsAFunction(operand(integer, 0))) {
        LLVMValueRef variable = operand(integer, 0);
        bool is_computed = LLVMIsAInstruction(variable) && block_of(variable) == block_of(call);
        address = is_computed ? build_copy(builder, variable) : variable;
        BridgeType type = bridge_type(path_to(body, address, INT64_MAX).type);
        if (type.kind == BRIDGE_POINTER && !is_stored_in(body, loop, variable))
            address = LLVMBuildLoad2(builder->ir, builder->pointer, address, "");
        is_table = bridge_type(type.element).kind == BRIDGE_POINTER;
    }
    LLVMValueRef fields[] = {text_constant(body->watch, builder, assertion_in(call)), constant_word(builder, -1)};
    LLVMValueRef arguments[] = {place_record(body->watch, builder,
                                             position_of(body->arena, LLVMInstructionGetDebugLoc(call)), fields,
                                             COUNT(fields)),
                                address, constant_word(builder, is_table)};
    call_hook(builder, "assertion", arguments, COUNT(arguments));
}

static void watch_assertions(Body *body)
{
    Values calls = {0};
    EACH_BLOCK (block, body->builder->function)
        if (map_get(&body->is_marker, block))
            EACH_INSTRUCTION (call, block)
                if (assertion_in(call))
                    PUSH(body->arena, calls, call);
    EACH (call, calls) {
        LLVMBasicBlockRef start = statement_after(body->flow, block_of(call));
        SourceLoop *loop = is_word_of(" region sequential ", assertion_in(call))
                               ? NULL
                               : source_loop_of(body, loop_starting_at(body->flow, start));
        if (loop) {
            loop->is_watched = body->has_marks = true;
            watch_assertion(body, call, start, loop);
        }
        LLVMInstructionEraseFromParent(call);
    }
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
        body->has_marks |= callee_of(call) && strcmp(symbol_name(callee_of(call)), "__kmpc_fork_call") == 0;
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

static void watch_team_call(Body *body, LLVMValueRef call)
{
    static const char *const names[] = {
        [HEDDLE_TEAM_BEGINS] = " __kmpc_fork_call ",
        [HEDDLE_LONE_TEAM_BEGINS] = " __kmpc_serialized_parallel ",
        [HEDDLE_TEAM_ENDS] = " __kmpc_fork_call __kmpc_end_serialized_parallel ",
        [HEDDLE_LOCKS] = (" __kmpc_critical __kmpc_critical_with_hint __kmpc_ordered omp_set_lock omp_set_nest_lock"
                          " pthread_mutex_lock "),
        [HEDDLE_UNLOCKS] =
            " __kmpc_end_critical __kmpc_end_ordered omp_unset_lock omp_unset_nest_lock pthread_mutex_unlock ",
        [HEDDLE_SHARES_LOOP] = (" __kmpc_for_static_init_4 __kmpc_for_static_init_4u __kmpc_for_static_init_8"
                                " __kmpc_for_static_init_8u __kmpc_dispatch_init_4 __kmpc_dispatch_init_4u"
                                " __kmpc_dispatch_init_8 __kmpc_dispatch_init_8u "),
        [HEDDLE_ORDERS_ITERATIONS] = " __kmpc_doacross_init ",
        [HEDDLE_ENDS_ORDER] = " __kmpc_doacross_fini ",
        [HEDDLE_ASKS_THREAD_NUMBER] = " omp_get_thread_num "};
    for (int event = 0; event < COUNT(names); event++) {
        if (!is_word_of(names[event], symbol_name(callee_of(call))))
            continue;
        if (event != HEDDLE_TEAM_ENDS || !build_after(body, call))
            build_before(body->builder, call);
        call_hook(body->builder, "team", &(LLVMValueRef){constant_word(body->builder, event)}, 1);
    }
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
