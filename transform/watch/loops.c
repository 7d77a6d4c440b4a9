#include "transform/watch/internal.h"

#include <string.h>

static LLVMValueRef without_casts(LLVMValueRef value)
{
    while (opcode(value) == LLVMSExt || opcode(value) == LLVMZExt || opcode(value) == LLVMTrunc)
        value = operand(value, 0);
    return value;
}

/* The address that `value` was loaded from, or NULL. */
static LLVMValueRef source_of(LLVMValueRef value)
{
    value = without_casts(value);
    return opcode(value) == LLVMLoad ? operand(value, 0) : NULL;
}

static LLVMBasicBlockRef body_of(const Body *body, const SourceLoop *loop)
{
    LLVMBasicBlockRef first = LLVMGetSuccessor(loop->test, 0);
    first = map_get(&body->is_edge, first) ? LLVMGetSuccessor(LLVMGetBasicBlockTerminator(first), 0) : first;
    return first;
}

/* The first branch out of the loop that every iteration passes, if nothing is stored before it. */
static LLVMValueRef find_test(const Body *body, BridgeLoop *loop)
{
    LLVMValueRef test = NULL;
    LLVMBasicBlockRef latch = bridge_loop_latch(loop);
    for (LLVMBasicBlockRef block = latch; block && loop_holds(body->flow, loop, block);
         block = bridge_immediate_dominator(body->flow, block)) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        if (block != latch && is_conditional_branch(end) && !loop_holds(body->flow, loop, LLVMGetSuccessor(end, 1)))
            test = end;
    }
    BasicBlocks blocks = test ? blocks_in(loop) : (BasicBlocks){0};
    EACH (block, blocks)
        if (!bridge_dominates(body->flow, LLVMGetSuccessor(test, 0), block))
            EACH_INSTRUCTION (instruction, block)
                if (opcode(instruction) == LLVMStore)
                    return NULL;
    return test;
}

static bool is_tested(const Body *body, const SourceLoop *loop, LLVMValueRef variable)
{
    EACH_USER (user, variable)
        if (opcode(user) == LLVMLoad && function_of(user) == body->builder->function &&
            loop_holds(body->flow, loop->loop, block_of(user)) &&
            !bridge_dominates(body->flow, body_of(body, loop), block_of(user)))
            return true;
    return false;
}

static bool is_advance(LLVMValueRef store)
{
    LLVMValueRef next = opcode(store) == LLVMStore ? without_casts(operand(store, 0)) : NULL;
    if (!next || (opcode(next) != LLVMAdd && opcode(next) != LLVMSub))
        return false;
    LLVMValueRef variable = operand(store, 1);
    return (LLVMIsAAllocaInst(variable) || LLVMIsAGlobalVariable(variable)) && source_of(operand(next, 0)) == variable;
}

static void find_counter(const Body *body, SourceLoop *loop)
{
    EACH_INSTRUCTION (store, bridge_loop_latch(loop->loop))
        if (!loop->counter && is_advance(store) && is_tested(body, loop, operand(store, 1))) {
            loop->counter = operand(store, 1);
            loop->advance = store;
        }
}

static void find_do_variable(const Body *body, SourceLoop *loop)
{
    LLVMValueRef store = LLVMGetFirstInstruction(body_of(body, loop));
    while (LLVMIsACastInst(store))
        store = LLVMGetNextInstruction(store);
    LLVMValueRef value = opcode(store) == LLVMStore ? without_casts(operand(store, 0)) : NULL;
    if (!value || !LLVMIsAPHINode(value) || block_of(value) != bridge_loop_header(loop->loop) ||
        !integer_width(value) || !LLVMIsAICmpInst(LLVMGetCondition(loop->test)))
        return;
    loop->counter = operand(store, 1);
    loop->advance = store;
    loop->counts_trips = true;
}

/* Where it has jumps, a DO loop keeps its trips in memory, and steps its variable after them. */
static void find_stepped_variable(const Body *body, SourceLoop *loop)
{
    LLVMValueRef store = LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(block_of(loop->advance)));
    if (*name_at(body, loop->counter) || opcode(store) != LLVMStore || store == loop->advance ||
        !integer_width(operand(store, 0)) || !LLVMIsAICmpInst(LLVMGetCondition(loop->test)))
        return;
    loop->counter = operand(store, 1);
    loop->advance = store;
    loop->counts_trips = true;
}

static HeddleLoopKind kind_of(const Body *body, const SourceLoop *loop)
{
    if (!loop->counter || strcmp(name_at(body, loop->counter), ".omp.iv") != 0)
        return HEDDLE_PLAIN_LOOP;
    EACH_INSTRUCTION (load, block_of(loop->test))
        if (opcode(load) == LLVMLoad && strcmp(name_at(body, operand(load, 0)), ".omp.ub") == 0)
            return HEDDLE_WORKSHARING_LOOP;
    /* With `safelen`, a loop promises less and its accesses have no group. */
    return bears_mark(loop->advance, "llvm.access.group") ? HEDDLE_SIMD_LOOP : HEDDLE_PLAIN_LOOP;
}

void find_loops(Body *body)
{
    int count;
    const LLVMBasicBlockRef *blocks = bridge_ordered_blocks(body->flow, &count);
    for (int i = 0; i < count; i++) {
        BridgeLoop *own = bridge_loop_of(body->flow, blocks[i]);
        if (!own || bridge_loop_header(own) != blocks[i] || map_get(&body->is_marker, blocks[i]))
            continue;
        SourceLoop *loop = NEW(body->arena, SourceLoop);
        *loop = (SourceLoop){own, .test = find_test(body, own)};
        if (loop->test && body->is_fortran)
            find_do_variable(body, loop);
        if (loop->test && !loop->counter)
            find_counter(body, loop);
        if (loop->counter && body->is_fortran && !loop->counts_trips)
            find_stepped_variable(body, loop);
        loop->kind = body->watch->events & WATCH_MARKED ? kind_of(body, loop) : HEDDLE_PLAIN_LOOP;
        loop->is_watched = loop->kind || body->watch->events & WATCH_LOOPS;
        PUSH(body->arena, body->loops, loop);
        map_put(body->arena, &body->loop_of, own, loop);
    }
}

SourceLoop *watched_loop_of(const Body *body, LLVMBasicBlockRef block)
{
    for (BridgeLoop *own = bridge_loop_of(body->flow, block); own; own = bridge_loop_parent(own)) {
        SourceLoop *loop = map_get(&body->loop_of, own);
        if (loop && loop->is_watched)
            return loop;
    }
    return NULL;
}

Values derived_counters(const Body *body, const SourceLoop *loop)
{
    Values stores = {0};
    Map is_derived = {0};
    EACH_INSTRUCTION (instruction, body_of(body, loop)) {
        bool derives = opcode(instruction) == LLVMLoad && operand(instruction, 0) == loop->counter;
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            derives |= map_get(&is_derived, operand(instruction, i)) != NULL;
        if (derives && opcode(instruction) != LLVMStore)
            map_mark(body->arena, &is_derived, instruction);
        else if (derives && integer_width(operand(instruction, 0)) && *name_at(body, operand(instruction, 1)) &&
                 stores.count < HEDDLE_MOST_SUBSCRIPTS)
            PUSH(body->arena, stores, instruction);
    }
    return stores;
}

static LLVMValueRef build_loop_record(Body *body, const SourceLoop *loop)
{
    Builder *builder = body->builder;
    Values names = {0}, stores = loop->kind ? derived_counters(body, loop) : (Values){0};
    if (!loop->kind && loop->counter)
        PUSH(body->arena, stores, loop->advance);
    EACH (store, stores)
        PUSH(body->arena, names, text_constant(body->watch, builder, path_to(body, operand(store, 1), 0).name));
    LLVMValueRef fields[] = {
        constant_word(builder, loop->kind), constant_word(builder, names.count),
        constant_global(builder, LLVMConstArray2(builder->pointer, names.items, (uint64_t)names.count)),
        constant_word(builder, loop->level), constant_word(builder, loop->depth)};
    return place_record(body->watch, builder, position_of(body->arena, bridge_loop_location(loop->loop)), fields,
                        COUNT(fields));
}

/* All records come first, since a loop's position is read from blocks that later get calls. */
void watch_loop_exits(Body *body, Map *records)
{
    EACH (loop, body->loops)
        if (loop->is_watched)
            map_put(body->arena, records, loop, build_loop_record(body, loop));
    for (int i = body->loops.count; i-- > 0;) {
        SourceLoop *loop = body->loops.items[i];
        if (loop->is_watched)
            call_at_exits(body, blocks_in(loop->loop), "leave", map_get(records, loop));
    }
}

static LLVMValueRef build_remaining(Builder *builder, const SourceLoop *loop)
{
    LLVMValueRef test = LLVMGetCondition(loop->test), next = without_casts(operand(loop->advance, 0));
    int64_t step;
    if (!LLVMIsAICmpInst(test) || source_of(operand(test, 0)) != loop->counter ||
        !is_integer_constant(operand(next, 1), &step) || !step || step == INT64_MIN)
        return constant_word(builder, -1);
    step = opcode(next) == LLVMSub ? -step : step;
    LLVMIntPredicate order = LLVMGetICmpPredicate(test);
    bool includes_limit = order == LLVMIntSLE || order == LLVMIntULE || order == LLVMIntSGE || order == LLVMIntUGE;
    LLVMValueRef distance = LLVMBuildSub(builder->ir, operand(test, step > 0), operand(test, step < 0), "");
    distance = LLVMBuildIntCast2(builder->ir, distance, builder->word, false, "");
    return LLVMBuildUDiv(builder->ir, LLVMBuildSub(builder->ir, distance, constant_word(builder, !includes_limit), ""),
                         constant_word(builder, step < 0 ? -step : step), "");
}

static void watch_shared_iterations(Body *body, const SourceLoop *loop, LLVMValueRef record)
{
    Builder *builder = body->builder;
    Values stores = derived_counters(body, loop);
    LLVMValueRef counters = build_record(builder, (int64_t)sizeof(int64_t) * (stores.count + 1));
    if (stores.count)
        build_after(body, LAST(stores));
    else
        build_after_phis(builder, body_of(body, loop));
    for (int i = 0; i < stores.count; i++)
        store_at(builder, counters, (int64_t)sizeof(int64_t) * i, as_word(builder, operand(stores.items[i], 0)));
    call_hook(builder, "shared_iteration", (LLVMValueRef[]){record, counters}, 2);
}

static void watch_iterations(Body *body, const SourceLoop *loop, LLVMValueRef record)
{
    Builder *builder = body->builder;
    LLVMValueRef arguments[] = {record, constant_word(builder, 0), constant_word(builder, -1)};
    if (!loop->test || !build_on_edge(body, block_of(loop->test), body_of(body, loop)))
        build_after_phis(builder, bridge_loop_header(loop->loop));
    else if (loop->counter) {
        LLVMValueRef value = without_casts(operand(loop->advance, 0)), test = LLVMGetCondition(loop->test);
        if (!LLVMIsAPHINode(value))
            value = LLVMBuildLoad2(builder->ir, accessed_type(loop->advance), loop->counter, "");
        arguments[1] = as_word(builder, value);
        arguments[2] = loop->counts_trips ? build_sum(builder, as_word(builder, operand(test, 0)), arguments[2])
                                          : build_remaining(builder, loop);
    }
    call_hook(builder, "iteration", arguments, COUNT(arguments));
}

void watch_loop_entries(Body *body, const Map *records)
{
    EACH (loop, body->loops) {
        LLVMValueRef record = map_get(records, loop);
        LLVMBasicBlockRef header = bridge_loop_header(loop->loop);
        BasicBlocks predecessors = record ? predecessors_of(body->arena, header) : (BasicBlocks){0};
        EACH (from, predecessors) {
            LLVMBasicBlockRef origin =
                map_get(&body->is_edge, from) ? predecessors_of(body->arena, from).items[0] : from;
            if (!loop_holds(body->flow, loop->loop, origin) && build_on_edge(body, from, header))
                call_hook(body->builder, "enter", &record, 1);
        }
        if (record && loop->kind)
            watch_shared_iterations(body, loop, record);
        else if (record)
            watch_iterations(body, loop, record);
    }
}
