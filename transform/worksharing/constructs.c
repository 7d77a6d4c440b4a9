/* Finds OpenMP's constructs in the calls that Clang has made of them. */
#include "analysis/effects.h"
#include "transform/worksharing/draft.h"

#include <string.h>

/* From LLVM's OpenMP library: a flag of a call's place, and the schedule that gives each thread one chunk. */
enum { PLACE_IS_SECTIONS = 0x400, SCHEDULE_MASK = 0xff, SCHEDULE_STATIC = 34 };

static const char odd_form[] = "one of its constructs has a form that Heddle does not know";

/* Flang has no call that ends a loop with a dynamic schedule. */
static void supply_finish(Draft *draft, LLVMValueRef next)
{
    LLVMValueRef test = LLVMIsAICmpInst(sole_user(next)), branch = test ? sole_user(test) : NULL;
    if (!branch || opcode(branch) != LLVMBr || LLVMGetICmpPredicate(test) != LLVMIntNE ||
        predecessors_of(draft->arena, LLVMGetSuccessor(branch, 1)).count != 1)
        return;
    Builder *builder = builder_for(draft->arena, draft->function);
    build_after_phis(builder, LLVMGetSuccessor(branch, 1));
    call_external(builder, "__kmpc_dispatch_deinit", LLVMVoidTypeInContext(builder->context),
                  (LLVMValueRef[]){operand(next, 0), operand(next, 1)}, 2);
}

/* Drops the thread's number from the library's calls, and the atomic way to finish a reduction. */
static void simplify_calls(Draft *draft)
{
    Values calls = calls_in_draft(draft, "__kmpc_");
    EACH (call, calls) {
        if (LLVMGetNumArgOperands(call) > 1 && integer_width(operand(call, 1))) {
            LLVMValueRef thread = operand(call, 1);
            LLVMSetOperand(call, 1, LLVMConstNull(LLVMTypeOf(thread)));
            if (opcode(thread) == LLVMLoad)
                bridge_delete_if_dead(thread);
        }
        EACH_USER (user, call)
            if (calls_named(call, "__kmpc_reduce") && opcode(user) == LLVMSwitch && LLVMGetNumSuccessors(user) == 3 &&
                !LLVMIsAPHINode(LLVMGetFirstInstruction(LLVMGetSwitchDefaultDest(user))))
                LLVMSetSuccessor(user, 2, LLVMGetSwitchDefaultDest(user));
    }
    bridge_tidy_blocks(draft->function);
    canonicalize(draft->worksharing->canonicalizer, draft->function);
    LLVMValueRef reader = sole_user(LLVMGetParam(draft->function, 0));
    if (reader)
        bridge_delete_if_dead(reader);
    calls = calls_in_draft(draft, "__kmpc_global_thread_num");
    EACH (call, calls)
        if (!LLVMGetFirstUse(call))
            LLVMInstructionEraseFromParent(call);
    calls = calls_in_draft(draft, "__kmpc_dispatch_deinit").count ? (Values){0}
                                                                  : calls_in_draft(draft, "__kmpc_dispatch_next_");
    EACH (call, calls)
        supply_finish(draft, call);
}

/* Gives the zone to the code that runs if `answer` is 1, which it then always is. */
static bool mark_guarded(Draft *draft, LLVMValueRef answer, Zone *zone)
{
    LLVMValueRef test = LLVMIsAICmpInst(sole_user(answer)), branch = test ? sole_user(test) : NULL;
    int64_t other;
    if (!branch || opcode(branch) != LLVMBr || zone_of(draft, answer)->kind != ZONE_REPLICATED ||
        !is_integer_constant(operand(test, 1), &other) || LLVMGetICmpPredicate(test) != (other ? LLVMIntEQ : LLVMIntNE))
        return false;
    LLVMBasicBlockRef first = LLVMGetSuccessor(branch, 0);
    EACH_BLOCK (block, draft->function) {
        const Zone *own = map_get(&draft->zones, block);
        if (!bridge_dominates(draft->flow, first, block) || (own && own->kind == ZONE_FATAL))
            continue;
        if (own)
            return false;
        map_put(draft->arena, &draft->zones, block, zone);
    }
    LLVMReplaceAllUsesWith(answer, LLVMConstInt(LLVMTypeOf(answer), 1, false));
    LLVMInstructionEraseFromParent(answer);
    return predecessors_of(draft->arena, first).count == 1;
}

/* Collects the blocks from the construct's first call to its last, and cuts them from what is around. */
static bool delimit(Draft *draft, Construct *construct)
{
    Map seen = {0};
    construct->before = block_of(construct->init);
    PUSH(draft->arena, construct->blocks, split_before(construct->init));
    for (int i = 0; i < construct->blocks.count; i++) {
        LLVMValueRef finish = NULL;
        EACH_INSTRUCTION (call, construct->blocks.items[i]) {
            if (calls_named(call, "__kmpc_dispatch_next_"))
                construct->next = call;
            if (!finish && (calls_named(call, "__kmpc_for_static_fini") || calls_named(call, "__kmpc_dispatch_deinit")))
                finish = call;
        }
        if (finish ? construct->finish != NULL
                   : opcode(LLVMGetBasicBlockTerminator(construct->blocks.items[i])) == LLVMRet)
            return false;
        BasicBlocks successors = finish ? (BasicBlocks){0} : successors_of(draft->arena, construct->blocks.items[i]);
        EACH (successor, successors)
            if (map_mark(draft->arena, &seen, successor))
                PUSH(draft->arena, construct->blocks, successor);
        if (finish) {
            construct->finish = finish;
            construct->after = split_before(LLVMGetNextInstruction(finish));
        }
    }
    return construct->finish && !construct->next == calls_named(construct->init, "__kmpc_for_static_init_");
}

/* The one loop of the construct right inside `outer`, or NULL. */
static BridgeLoop *only_loop_in(Draft *draft, const Construct *construct, BridgeLoop *outer)
{
    BridgeLoop *only = NULL;
    EACH (block, construct->blocks) {
        BridgeLoop *loop = bridge_loop_of(draft->flow, block);
        if (!loop || bridge_loop_header(loop) != block || bridge_loop_parent(loop) != outer ||
            map_get(&construct->tail, block))
            continue;
        if (only || !bridge_loop_is_simplified(loop))
            return NULL;
        only = loop;
    }
    return only;
}

bool has_chunks(LLVMValueRef init)
{
    int64_t schedule = 0;
    is_integer_constant(operand(init, 2), &schedule);
    return calls_named(init, "__kmpc_dispatch_init_") || (schedule & SCHEDULE_MASK) != SCHEDULE_STATIC;
}

static bool read_loop(Draft *draft, Construct *construct)
{
    EACH (block, construct->blocks) {
        const Zone *own = map_get(&draft->zones, block);
        if (own ? own->kind != ZONE_FATAL : !bridge_dominates(draft->flow, construct->blocks.items[0], block))
            return false;
        if (!own)
            map_put(draft->arena, &draft->zones, block, &construct->zone);
    }
    construct->loop = only_loop_in(draft, construct, bridge_loop_of(draft->flow, construct->before));
    if (construct->loop && has_chunks(construct->init)) {
        construct->chunks = construct->loop;
        construct->loop = only_loop_in(draft, construct, construct->chunks);
    }
    construct->is_last = construct->next ? operand(construct->next, 2) : operand(construct->init, 3);
    return construct->loop && LLVMIsAAllocaInst(construct->is_last);
}

/* Unlike Clang, Flang enters a construct without iterations, where no thread has the last one. Its bounds are unsigned.
 */
static void skip_if_empty(Draft *draft, const Construct *construct, LLVMValueRef branch)
{
    LLVMValueRef init = construct->init, upper = construct->next ? operand(init, 4) : NULL;
    EACH_INSTRUCTION (store, construct->before)
        if (!construct->next && opcode(store) == LLVMStore && operand(store, 1) == operand(init, 5))
            upper = operand(store, 0);
    if (!upper || !strchr(strrchr(symbol_name(callee_of(init)), '_'), 'u'))
        return;
    Builder *builder = builder_for(draft->arena, draft->function);
    build_before(builder, branch);
    LLVMValueRef lower = construct->next ? operand(init, 3) : LLVMConstNull(LLVMTypeOf(upper)),
                 end = LLVMBuildAdd(builder->ir, upper, LLVMConstInt(LLVMTypeOf(upper), 1, false), "");
    LLVMSetCondition(branch, LLVMBuildICmp(builder->ir, LLVMIntNE, lower, end, ""));
}

static bool read_last_zone(Draft *draft, Construct *construct)
{
    Values tests = {0};
    EACH_USER (user, construct->is_last)
        if (opcode(user) == LLVMLoad)
            PUSH(draft->arena, tests, user);
    EACH (test, tests) {
        LLVMValueRef branch = sole_user(test) ? sole_user(sole_user(test)) : NULL;
        if (!mark_guarded(draft, test, &construct->last_zone))
            return false;
        skip_if_empty(draft, construct, branch);
    }
    return true;
}

/* Takes the list apart, so that it no longer holds on to the variables. */
static bool read_combination(Draft *draft, LLVMValueRef call)
{
    Combination *combination = NEW(draft->arena, Combination);
    LLVMValueRef list = LLVMIsAAllocaInst(operand(call, 4));
    int count = list ? (int)(bridge_object_size(draft->program->module, list) / sizeof(int64_t)) : 0;
    Values stores = {0};
    *combination = (Combination){{ZONE_COMBINE},
                                 operand(call, 5),
                                 {NEW_ARRAY(draft->arena, LLVMValueRef, count + 1), count, count},
                                 operand(call, 6)};
    EACH_INSTRUCTION (store, block_of(call)) {
        int64_t offset;
        if (opcode(store) == LLVMStore &&
            bridge_strip_constant_offset(draft->program->module, operand(store, 1), &offset) == list) {
            combination->list.items[offset / (int64_t)sizeof(int64_t)] = operand(store, 0);
            PUSH(draft->arena, stores, store);
        }
    }
    EACH (store, stores)
        LLVMInstructionEraseFromParent(store);
    PUSH(draft->arena, draft->combinations, combination);
    return count && stores.count == count && mark_guarded(draft, call, &combination->zone);
}

/* Erases a call that means nothing to a single thread. Those that it does not know stay. */
static bool read_call(Draft *draft, LLVMValueRef call)
{
    static Zone solo = {ZONE_SOLO};
    const char *name = symbol_name(callee_of(call));
    if (is_word_of(" __kmpc_single __kmpc_master ", name) ||
        (strcmp(name, "__kmpc_masked") == 0 && LLVMIsNull(operand(call, 2))))
        return mark_guarded(draft, call, &solo);
    if (is_word_of(" __kmpc_reduce __kmpc_reduce_nowait ", name))
        return read_combination(draft, call);
    if (strcmp(name, "__kmpc_barrier") == 0
            ? zone_of(draft, call)->kind == ZONE_REPLICATED
            : is_word_of(" __kmpc_end_single __kmpc_end_master __kmpc_end_masked __kmpc_end_reduce"
                         " __kmpc_end_reduce_nowait ",
                         name))
        LLVMInstructionEraseFromParent(call);
    return true;
}

/* `sections` begin with the same call as a loop. */
bool begins_loop(LLVMValueRef call)
{
    if (!calls_named(call, "__kmpc_for_static_init_"))
        return calls_named(call, "__kmpc_dispatch_init_");
    LLVMValueRef place = LLVMIsAGlobalVariable(operand(call, 0));
    int64_t flags;
    return place && LLVMGetInitializer(place) &&
           is_integer_constant(LLVMGetAggregateElement(LLVMGetInitializer(place), 1), &flags) &&
           !(flags & PLACE_IS_SECTIONS);
}

static bool read_zones(Draft *draft)
{
    static Zone fatal = {ZONE_FATAL};
    draft->flow = flow_of(draft->arena, draft->function);
    EACH_BLOCK (block, draft->function)
        if (is_fatal_landing(block))
            map_put(draft->arena, &draft->zones, block, &fatal);
    EACH (construct, draft->constructs)
        if (!read_loop(draft, construct))
            return false;
    EACH (construct, draft->constructs)
        if (!read_last_zone(draft, construct))
            return false;
    Values calls = calls_in_draft(draft, "__kmpc_");
    EACH (call, calls)
        if (!read_call(draft, call))
            return false;
    return !LLVMGetFirstUse(LLVMGetParam(draft->function, 0)) && !LLVMGetFirstUse(LLVMGetParam(draft->function, 1));
}

const char *read_constructs(Draft *draft)
{
    simplify_calls(draft);
    Values calls = calls_in_draft(draft, "__kmpc_");
    EACH (call, calls) {
        if (!begins_loop(call))
            continue;
        Construct *construct = NEW(draft->arena, Construct);
        *construct = (Construct){{ZONE_LOOP, construct}, {ZONE_LAST, construct}, call};
        PUSH(draft->arena, draft->constructs, construct);
        if (!delimit(draft, construct))
            return odd_form;
        add_tail(draft, construct);
    }
    if (!draft->constructs.count)
        return "it has no worksharing loop";
    return read_zones(draft) ? NULL : odd_form;
}
