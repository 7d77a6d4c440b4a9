/* The spans, as the findings show them. */
#include "analysis/names.h"
#include "analysis/sources.h"
#include "support/json.h"
#include "transform/spans/spans.h"

#include <llvm-c/DebugInfo.h>

/* Where one region's data stays on the device. */
typedef struct {
    Spans *spans;
    Arena *arena;
    const Region *region;
    json_object *merged, *hoisted, *moved;
    Map left; /* the functions whose callers have been looked at */
} Reach;

static json_object *add_place(Arena *arena, json_object *list, LLVMMetadataRef location, LLVMValueRef function)
{
    json_object *place = json_object_new_object();
    add_position(place, position_of(arena, location));
    add_text(place, "function", function_name(arena, function));
    json_object_array_add(list, place);
    return place;
}

static bool stays_open(Reach *reach, LLVMBasicBlockRef block)
{
    Touches touches = {0};
    walk_block(reach->spans, block, true, &touches, &(Values){0});
    EACH (touch, touches)
        if (touch.kind >= TOUCH_ANYTHING)
            return false;
    return true;
}

static void leave_function(Reach *reach, LLVMValueRef function);

/* Follows the span from the end of `start`, which stands for the region in its function. */
static void follow(Reach *reach, LLVMBasicBlockRef start)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(start);
    BridgeFlow *flow = flow_in(reach->spans, function);
    BasicBlocks pending = {0};
    Map seen = {0};
    PUSH(reach->arena, pending, start);
    bool returns = false;
    for (int i = 0; i < pending.count; i++) {
        returns |= opcode(LLVMGetBasicBlockTerminator(pending.items[i])) == LLVMRet;
        BasicBlocks successors = successors_of(reach->arena, pending.items[i]);
        EACH (block, successors) {
            if (!map_mark(reach->arena, &seen, block) || !stays_open(reach, block))
                continue;
            const Region *other = map_get(&reach->spans->region_at, block);
            if (other && other != reach->region && function == LLVMGetBasicBlockParent(reach->region->preheader))
                json_object_array_add(reach->merged, json_object_get(json_object_object_get(other->entry, "id")));
            PUSH(reach->arena, pending, block);
        }
    }
    for (BridgeLoop *loop = bridge_loop_of(flow, start); loop; loop = bridge_loop_parent(loop))
        if (map_get(&seen, bridge_loop_header(loop)) && map_mark(reach->arena, &reach->left, loop))
            add_place(reach->arena, reach->hoisted, bridge_loop_location(loop), function);
    if (returns)
        leave_function(reach, function);
}

static void leave_function(Reach *reach, LLVMValueRef function)
{
    Values calls = {0};
    if (!map_mark(reach->arena, &reach->left, function) || !returns_open(reach->spans, function))
        return;
    find_calls(reach->arena, function, &calls);
    for (int i = calls.count; i-- > 0;) {
        add_place(reach->arena, reach->moved, LLVMInstructionGetDebugLoc(calls.items[i]), function_of(calls.items[i]));
        if (map_get(&reach->spans->open_ends, block_of(calls.items[i])))
            follow(reach, block_of(calls.items[i]));
    }
}

static void describe_region(Spans *spans, const Region *region)
{
    SCOPED_ARENA *arena = arena_new();
    json_object *description = add_object(region->entry, "region");
    static const char *const clauses[] = {"in", "out", "local"};
    for (int i = 0; i < COUNT(clauses); i++)
        json_object_object_add(description, clauses[i],
                               json_object_get(json_object_object_get(region->entry, clauses[i])));
    Reach reach = {spans, arena, region};
    reach.merged = add_array(description, "merged_with");
    reach.hoisted = add_array(description, "hoisted_out_of");
    reach.moved = add_array(description, "moved_to");
    if (spans->program->surroundings.hoisting != HOIST_NOWHERE)
        follow(&reach, region->preheader);
}

static void add_transfer(Arena *arena, json_object *transfers, LLVMMetadataRef location, LLVMValueRef function,
                         bool gets, bool declares, const char *extent)
{
    json_object *transfer = add_place(arena, transfers, location, function);
    add_truth(transfer, "get_actual", gets);
    add_truth(transfer, "actual", declares);
    add_text(transfer, "extent", extent);
    size_t count = json_object_array_length(transfers);
    if (count > 1 && json_object_equal(transfer, json_object_array_get_idx(transfers, count - 2)))
        json_object_array_del_idx(transfers, count - 1, 1);
}

void describe_spans(Spans *spans, Findings *findings)
{
    SCOPED_ARENA *arena = arena_new();
    json_object *transfers = add_array(findings->document, "transfers");
    EACH (region, spans->regions)
        describe_region(spans, region);
    EACH (announcement, spans->announcements)
        add_transfer(arena, transfers, announcement.location, LLVMGetBasicBlockParent(announcement.preheader), true,
                     announcement.writes, "loop");
    EACH (function, spans->functions) {
        Touches touches = {0};
        EACH_BLOCK (block, function)
            walk_block(spans, block, map_get(&spans->open_blocks, block), &touches, &(Values){0});
        EACH (touch, touches) {
            bool gets = touch.kind != TOUCH_OVERWRITE && touch.kind != TOUCH_FREE && touch.kind != TOUCH_UNSTACK &&
                        touch.kind != TOUCH_NOTHING_MORE;
            const char *extent = touch.kind >= TOUCH_ANYTHING                                         ? "all"
                                 : is_call(touch.instruction) || opcode(touch.instruction) == LLVMRet ? "section"
                                                                                                      : "element";
            add_transfer(arena, transfers, LLVMInstructionGetDebugLoc(touch.instruction), function, gets,
                         touch.kind > TOUCH_READ_STRING, extent);
        }
    }
}
