/* Loops that the host runs within a span. One announcement of its sections lets a loop run at full speed. */
#include "analysis/assertions.h"
#include "analysis/effects.h"
#include "analysis/footprint.h"
#include "transform/announcing.h"
#include "transform/device/device.h"
#include "transform/extract.h"
#include "transform/spans/spans.h"

enum { DEEPEST_CALL = 8, MOST_ITERATIONS_AT_ONCE = 1 << 16 };

static bool touches_anything(Spans *spans, BridgeLoop *loop)
{
    Touches touches = {0};
    Values calls = {0};
    BasicBlocks blocks = blocks_in(loop);
    EACH (block, blocks)
        walk_block(spans, block, true, &touches, &calls);
    return touches.count || calls.count;
}

/* If a guard fails the sections mean nothing, so the span ends. */
static LLVMValueRef build_announcer(Nest *nest, const bool *is_wanted, bool has_windows)
{
    Evaluator *evaluator = begin_launcher(nest, "announce");
    Builder *builder = evaluator->arithmetic.builder;
    evaluator->announces = true;
    check_guards(evaluator, constant_word(builder, 0));
    LLVMValueRef footprint = build_record(builder, sizeof(HeddleFootprint)), announcer = builder->function;
    store_footprint(evaluator, footprint, is_wanted);
    insist(evaluator, constant_truth(builder, true));
    if (has_windows) {
        insist(evaluator, build_is_in_span(builder));
        LLVMBuildStore(builder->ir,
                       call_span_function(builder, "heddle_announce_in_windows", builder->word, &footprint, 1),
                       LLVMGetLastParam(announcer));
    } else {
        call_in_span(builder, "heddle_announce", &footprint, 1);
    }
    LLVMBuildRet(builder->ir, constant_truth(builder, true));
    build_in(builder, evaluator->refusal);
    call_in_span(builder, "heddle_end_span", NULL, 0);
    LLVMBuildRet(builder->ir, constant_truth(builder, false));
    return announcer;
}

static bool plan_announcement(Spans *spans, BridgeLoop *loop)
{
    Program *program = spans->program;
    LLVMValueRef function = LLVMGetBasicBlockParent(bridge_loop_header(loop));
    SCOPED_ARENA *arena = arena_new();
    Extract *extract = reason_to_leave(function)
                           ? NULL
                           : extract_loop(arena, program, spans->canonicalizer, flow_in(spans, function), loop);
    Nest *nest = extract ? analyze_accesses(arena, program, extract) : NULL;
    if (!nest || nest->blockers.count || nest->dependences.count || calls_unknown_code(nest))
        return false;
    Announcement announcement = {bridge_loop_preheader(loop), .location = bridge_loop_location(loop)};
    bool *is_wanted = NEW_ARRAY(arena, bool, nest->sections.count + 1);
    for (int i = 0; i < nest->sections.count; i++) {
        is_wanted[i] = must_announce_section(&spans->memory, nest, &nest->sections.items[i]);
        announcement.writes |= is_wanted[i] && nest->sections.items[i].writes;
        announcement.has_windows |= is_wanted[i] && !nest->sections.items[i].writes && nest->sections.items[i].slope;
        if (is_wanted[i] && !is_bounded_section(&nest->sections.items[i]))
            return false;
    }
    announcement.has_windows &= program->surroundings.is_cluster && !map_get(&spans->gated, announcement.preheader) &&
                                constant_iterations(nest) > MOST_ITERATIONS_AT_ONCE;
    isl_ctx_reset_error(program->isl);
    isl_ctx_set_max_operations(program->isl, 0);
    if (!program->options.only_analyze)
        announcement.gate =
            gate_of(program->arena, extract, build_announcer(nest, is_wanted, announcement.has_windows));
    PUSH(program->arena, spans->announcements, announcement);
    return true;
}

void announce_loop(Spans *spans, BridgeLoop *loop, bool is_region)
{
    if (!is_region && touches_anything(spans, loop) && !plan_announcement(spans, loop))
        return;
    BasicBlocks blocks = blocks_in(loop);
    EACH (block, blocks)
        map_mark(spans->program->arena, &spans->announced, block);
}

/* Whether every loop right inside `outer`, or with NULL in the function, is a wide region; those of callees too. */
static bool is_all_on_device(Spans *spans, LLVMValueRef function, BridgeLoop *outer, int depth)
{
    BridgeFlow *flow = flow_in(spans, function);
    EACH_BLOCK (block, function) {
        BridgeLoop *loop = bridge_loop_of(flow, block);
        if (loop && loop != outer && bridge_loop_parent(loop) == outer) {
            const Region *region = map_get(&spans->region_at, bridge_loop_preheader(loop));
            if (!region || !region->is_wide)
                return false;
        }
        for (LLVMValueRef call = loop == outer ? LLVMGetFirstInstruction(block) : NULL; call;
             call = LLVMGetNextInstruction(call))
            if (has_known_body(callee_of(call)) &&
                (!depth || !is_all_on_device(spans, callee_of(call), NULL, depth - 1)))
                return false;
    }
    return true;
}

void assign_role(Spans *spans, const Splice *site)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(site->preheader);
    LLVMBasicBlockRef header = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(site->preheader), 0);
    BridgeLoop *loop = bridge_loop_of(flow_in(spans, function), header);
    HeddleThreadsRole role = HEDDLE_THREADS_ANNOUNCED;
    if (!site->plain.function && launches_inside(spans, loop))
        role = is_all_on_device(spans, function, loop, DEEPEST_CALL) ? HEDDLE_THREADS_INSTEAD_OF_DEVICE
                                                                     : HEDDLE_THREADS_AROUND_DEVICE;
    else if (!site->device.function && map_get(&spans->open_ends, site->preheader) &&
             !map_get(&spans->announced, header))
        role = HEDDLE_THREADS_END_SPAN;
    const Gate *gates[] = {&site->tiled, &site->plain};
    for (int i = 0; i < COUNT(gates); i++)
        if (gates[i]->role)
            LLVMSetInitializer(gates[i]->role, LLVMConstInt(LLVMGlobalGetValueType(gates[i]->role), role, false));
}
