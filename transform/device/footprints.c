/* A nest's sections, as the runtime's directory takes them. */
#include "analysis/footprint.h"
#include "transform/device/device.h"

#include <stddef.h>

bool is_host_only(Nest *nest, const Section *section)
{
    EACH (reference, section->references)
        EACH (access, reference->accesses) {
            const Copy *copy = reference->copy;
            /* On a cluster, all copied arrays travel with the launch. */
            bool is_private = copy && (nest->program->surroundings.is_cluster ||
                                       (!copy->reduction.op && (!copy->is_live_after || !reference->writes)));
            if (access->block->loop && !is_private && !is_loaded_before(nest, access->instruction))
                return false;
        }
    return true;
}

static LLVMValueRef add_flag(Evaluator *evaluator, LLVMValueRef flags, const Formula *test, int64_t flag)
{
    Builder *builder = evaluator->arithmetic.builder;
    if (!test)
        return flags;
    return LLVMBuildOr(builder->ir, flags,
                       LLVMBuildSelect(builder->ir, evaluate_test(evaluator, test), constant_word(builder, flag),
                                       constant_word(builder, 0), ""),
                       "");
}

static LLVMValueRef flags_of(Evaluator *evaluator, const Section *section)
{
    Nest *nest = evaluator->arithmetic.nest;
    int64_t motion = !section->slope ? 0 : section->moves_in_table ? HEDDLE_ACCESS_ROWS_MOVE : HEDDLE_ACCESS_BYTES_MOVE;
    bool is_hosts = is_host_only(nest, section);
    LLVMValueRef flags =
        constant_word(evaluator->arithmetic.builder,
                      (section->writes ? HEDDLE_ACCESS_WRITES : 0) | (is_hosts ? HEDDLE_ACCESS_HOST_ONLY : 0) | motion);
    /* Another thread may own the gaps between the bytes that the nest touches. */
    if (!is_hosts && nest->program->surroundings.is_closed)
        flags = add_flag(evaluator, flags, section->is_solid, HEDDLE_ACCESS_SOLID);
    return is_hosts ? flags : add_flag(evaluator, flags, section->is_covered, HEDDLE_ACCESS_COVERS);
}

/* The section's HeddleMotions. */
static LLVMValueRef store_motions(Evaluator *evaluator, const Section *section)
{
    Builder *builder = evaluator->arithmetic.builder;
    int64_t count = table_count(section->object) + 1, size = count * (int64_t)sizeof(HeddleMotion);
    if (!section->motions || is_host_only(evaluator->arithmetic.nest, section))
        return LLVMConstNull(builder->pointer);
    LLVMValueRef motions = build_record(builder, size);
    LLVMBuildMemSet(builder->ir, motions, LLVMConstNull(LLVMInt8TypeInContext(builder->context)),
                    constant_word(builder, size), 1);
    for (int64_t level = 0; level < count; level++) {
        const Movement *motion = &section->motions[level];
        int64_t at = level * (int64_t)sizeof(HeddleMotion);
        store_interval(evaluator, motions, at + (int64_t)offsetof(HeddleMotion, rest_begin), motion->rest);
        for (int d = 0; d < HEDDLE_MOTION_TERMS; d++, at += sizeof(HeddleTerm)) {
            if (!motion->slopes[d])
                continue;
            store_at(builder, motions, at, build_poly(&evaluator->arithmetic, motion->slopes[d]));
            store_interval(evaluator, motions, at + (int64_t)offsetof(HeddleTerm, begin), motion->counters[d]);
        }
    }
    return motions;
}

void store_section_of(Evaluator *evaluator, LLVMValueRef access, const Section *section)
{
    Builder *builder = evaluator->arithmetic.builder;
    const Object *object = section->object;
    store_at(builder, access, offsetof(HeddleSection, base), evaluate_value(evaluator, object->base->value));
    store_interval(evaluator, access, offsetof(HeddleSection, bytes), section->bytes);
    store_at(builder, access, offsetof(HeddleSection, table_count), constant_word(builder, table_count(object)));
    for (const Object *level = object; level->table; level = level->table) {
        int64_t range =
            (int64_t)(offsetof(HeddleSection, tables) + ((size_t)(table_count(level) - 1) * sizeof(HeddleRange)));
        store_interval(evaluator, access, range, section->tables[table_count(level) - 1]);
        store_at(builder, access, range + (int64_t)offsetof(HeddleRange, stride),
                 constant_word(builder, level->table_stride));
    }
    if (object->table)
        store_at(builder, access, offsetof(HeddleSection, tables_exist),
                 LLVMBuildSelect(builder->ir, evaluator->all_loaded,
                                 add_flag(evaluator, constant_word(builder, 0), section->tables_exist, 1),
                                 constant_word(builder, 0), ""));
}

static void store_access(Evaluator *evaluator, LLVMValueRef access, const Section *section)
{
    Builder *builder = evaluator->arithmetic.builder;
    store_section_of(evaluator, access, section);
    store_at(builder, access, offsetof(HeddleAccess, flags), flags_of(evaluator, section));
    store_at(builder, access, offsetof(HeddleAccess, motions), store_motions(evaluator, section));
    if (section->slope) {
        store_at(builder, access, offsetof(HeddleAccess, slope), build_poly(&evaluator->arithmetic, section->slope));
        store_interval(evaluator, access, offsetof(HeddleAccess, rest_begin), section->rest);
    }
}

void store_footprint(Evaluator *evaluator, LLVMValueRef footprint, const bool *is_wanted)
{
    Nest *nest = evaluator->arithmetic.nest;
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef accesses = build_record(builder, nest->sections.count * (int64_t)sizeof(HeddleAccess));
    int64_t count = 0;
    for (int i = 0; i < nest->sections.count; i++)
        if (!is_wanted || is_wanted[i])
            store_access(
                evaluator,
                offset_pointer(builder, accesses, constant_word(builder, count++ * (int64_t)sizeof(HeddleAccess))),
                &nest->sections.items[i]);
    store_at(builder, footprint, offsetof(HeddleFootprint, accesses), accesses);
    store_at(builder, footprint, offsetof(HeddleFootprint, count), constant_word(builder, count));
    store_at(builder, footprint, offsetof(HeddleFootprint, begin),
             build_poly(&evaluator->arithmetic, nest->root->first));
    store_at(builder, footprint, offsetof(HeddleFootprint, end), build_poly(&evaluator->arithmetic, nest->root->end));
    store_at(builder, footprint, offsetof(HeddleFootprint, portion), LLVMConstNull(builder->pointer));
    /* What the extract loads before its loop is in no section. */
    EACH_INSTRUCTION (instruction, nest->entry->ir)
        if (opcode(instruction) == LLVMLoad)
            evaluate_value(evaluator, instruction);
}
