/* Copies a contraction's operands into panels, in the order in which register tiles read them. */
#include "transform/contraction.h"
#include "transform/inner_loops.h"

enum { PANEL_ALIGNMENT = 64 };

int64_t panel_offset(const Contraction *contraction, LLVMValueRef value)
{
    int64_t offset = 0;
    for (const Side *side = contraction->sides; side != contraction->sides + 2; side++)
        EACH (own, side->operands) {
            if (own == value)
                return offset;
            offset +=
                ((side->block * PANEL_STEPS * store_size(contraction->module, LLVMTypeOf(own)) / PANEL_ALIGNMENT) + 1) *
                PANEL_ALIGNMENT;
        }
    return offset;
}

LLVMValueRef panel_address(const Contracting *work, Role role, LLVMValueRef value, LLVMValueRef lane, LLVMValueRef step)
{
    Builder *builder = work->kernel->builder;
    LLVMValueRef element = build_sum(builder, build_multiple(builder, lane, PANEL_STEPS),
                                     build_multiple(builder, step, work->contraction->sides[role].width));
    LLVMValueRef start = offset_pointer(builder, scratch_base(work->kernel, false),
                                        constant_word(builder, panel_offset(work->contraction, value)));
    return offset_pointer(builder, start,
                          build_multiple(builder, element, store_size(builder->module, LLVMTypeOf(value))));
}

LLVMValueRef build_limit(const Contracting *work, Limit limit, Role role, LLVMValueRef at[ROLES])
{
    Builder *builder = work->kernel->builder;
    LLVMValueRef value = build_poly(&work->outer->arithmetic, limit.rest);
    for (Role other = ROWS; other < ROLES; other++)
        if (other != role && limit.of[other])
            value = build_sum(builder, value, build_multiple(builder, at[other], limit.of[other]));
    return value;
}

Span build_span(const Contracting *work, const Limits *limits, Role role, LLVMValueRef at[ROLES], Span within)
{
    Builder *builder = work->kernel->builder;
    LLVMValueRef holds = constant_truth(builder, true), one = constant_word(builder, 1);
    EACH (limit, *limits) {
        LLVMValueRef value = build_limit(work, limit, role, at);
        int64_t weight = limit.of[role];
        if (!weight) {
            holds = LLVMBuildAnd(builder->ir, holds,
                                 LLVMBuildICmp(builder->ir, LLVMIntSGE, value, constant_word(builder, 0), ""), "");
            continue;
        }
        value = build_floor_division(builder, value, constant_word(builder, weight < 0 ? -weight : weight));
        LLVMValueRef *end = weight > 0 ? &within.begin : &within.end;
        value = weight > 0 ? build_multiple(builder, value, -1) : build_sum(builder, value, one);
        *end = *end ? build_extreme(builder, weight > 0, *end, value) : value;
    }
    within.end = LLVMBuildSelect(builder->ir, holds, within.end, within.begin, "");
    return within;
}

Instance *instance_at(const Contracting *work, LLVMValueRef at[ROLES])
{
    for (Role role = ROWS; role < ROLES; role++)
        work->counters[work->contraction->loops[role]->depth - 1] = at[role];
    return begin_instance(work->kernel, work->statement, work->counters);
}

static void pack_lanes(const Contracting *work, Role role, const Span block[ROLES], LLVMValueRef panel,
                       LLVMValueRef step, Span lanes)
{
    Builder *builder = work->kernel->builder;
    Count lane = begin_count(builder, lanes.begin, lanes.end, constant_word(builder, 1));
    LLVMValueRef at[ROLES] = {block[ROWS].begin, block[COLUMNS].begin, step};
    at[role] = build_sum(builder, panel, lane.counter);
    Instance *instance = instance_at(work, at);
    EACH (value, work->contraction->sides[role].operands) {
        LLVMValueRef first = panel_address(work, role, value, build_difference(builder, panel, block[role].begin),
                                           build_difference(builder, step, block[STEPS].begin));
        LLVMValueRef address = offset_pointer(
            builder, first, build_multiple(builder, lane.counter, store_size(builder->module, LLVMTypeOf(value))));
        state_separation(work->kernel, work->kernel->plan, store_at(builder, address, 0, provide(instance, value)));
    }
    end_count(builder, lane);
}

static void clear_lanes(const Contracting *work, Role role, const Span block[ROLES], LLVMValueRef panel,
                        LLVMValueRef step)
{
    Builder *builder = work->kernel->builder;
    const Side *side = &work->contraction->sides[role];
    EACH (value, side->operands) {
        LLVMValueRef first = panel_address(work, role, value, build_difference(builder, panel, block[role].begin),
                                           build_difference(builder, step, block[STEPS].begin));
        store_at(builder, first, 0, LLVMConstNull(LLVMVectorType(LLVMTypeOf(value), (unsigned)side->width)));
    }
}

/* Whether neighbouring lanes lie side by side in the source, which is then best read a whole step at a time. */
static bool runs_along_lanes(const Contracting *work, Role role)
{
    int64_t step;
    EACH (access, work->statement->accesses)
        if (motion_of(work->kernel->plan->cut, access, work->contraction->loops[STEPS], &step) == MOTION_FAR &&
            motion_of(work->kernel->plan->cut, access, work->contraction->loops[role], &step) == MOTION_DENSE)
            return true;
    return false;
}

void build_packing(const Contracting *work, Role role, const Span block[ROLES])
{
    Builder *builder = work->kernel->builder;
    const Side *side = &work->contraction->sides[role];
    LLVMValueRef width = constant_word(builder, side->width), zero = constant_word(builder, 0),
                 one = constant_word(builder, 1);
    Role order[2] = {role, STEPS};
    bool by_steps = runs_along_lanes(work, role);
    Count counts[2];
    for (int i = 0; i < 2; i++) {
        int which = i ^ by_steps;
        counts[which] = begin_count(builder, block[order[which]].begin, block[order[which]].end, which ? one : width);
    }
    LLVMValueRef panel = counts[0].counter, step = counts[1].counter;
    Span span = build_span(work, &side->limits, role, (LLVMValueRef[]){NULL, NULL, step}, block[role]);
    Span lanes = {build_extreme(builder, true, zero, build_difference(builder, span.begin, panel)),
                  build_extreme(builder, false, width, build_difference(builder, span.end, panel))};
    LLVMBasicBlockRef partial = begin_if(
        builder, LLVMBuildICmp(builder->ir, LLVMIntEQ, build_difference(builder, lanes.end, lanes.begin), width, ""));
    LLVMBasicBlockRef after = new_block(builder, "packed");
    pack_lanes(work, role, block, panel, step, (Span){zero, width});
    LLVMBuildBr(builder->ir, after);
    build_in(builder, partial);
    clear_lanes(work, role, block, panel, step);
    pack_lanes(work, role, block, panel, step, lanes);
    end_if(builder, after);
    end_count(builder, counts[!by_steps]);
    end_count(builder, counts[by_steps]);
}
