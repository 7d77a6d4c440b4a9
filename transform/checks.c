#include "analysis/footprint.h"
#include "transform/announcing.h"
#include "transform/lower.h"

#include <stddef.h>

/* The operations that it takes to check a row. */
enum { ROW_COST = 40 };

typedef LIST(Object *) Objects;

static int section_index(Arena *arena, Objects *objects, Object *object)
{
    for (int i = 0; i < objects->count; i++)
        if (objects->items[i] == object)
            return i;
    PUSH(arena, *objects, object);
    return objects->count - 1;
}

/* Fills in a HeddleSection, and returns its number of rows. */
static LLVMValueRef store_section(Evaluator *evaluator, LLVMValueRef section, const Object *object)
{
    Nest *nest = evaluator->arithmetic.nest;
    Builder *builder = evaluator->arithmetic.builder;
    store_at(builder, section, offsetof(HeddleSection, base), evaluate_value(evaluator, object->base->value));
    store_interval(evaluator, section, offsetof(HeddleSection, bytes), object->bytes);
    store_at(builder, section, offsetof(HeddleSection, table_count), constant_word(builder, table_count(object)));
    LLVMValueRef rows = constant_word(builder, object->table != NULL);
    const Formula *exist = formula_constant(nest->arena, 0);
    int levels = 1;
    for (const Object *level = object; level->table; level = level->table, levels++) {
        int64_t range =
            (int64_t)(offsetof(HeddleSection, tables) + ((size_t)(table_count(level) - 1) * sizeof(HeddleRange)));
        Interval entries = table_entries(nest, object, levels, &exist);
        LLVMValueRef stride = constant_word(builder, level->table_stride);
        store_interval(evaluator, section, range, entries);
        store_at(builder, section, range + (int64_t)offsetof(HeddleRange, stride), stride);
        LLVMValueRef span = LLVMBuildSub(builder->ir, evaluate_formula(evaluator, entries.high),
                                         evaluate_formula(evaluator, entries.low), "");
        LLVMValueRef count =
            LLVMBuildAdd(builder->ir, build_floor_division(builder, span, stride), constant_word(builder, 1), "");
        rows = build_operation(&evaluator->arithmetic, LLVMMul, rows, count);
    }
    LLVMValueRef is_sure = exist ? evaluate_test(evaluator, exist) : constant_truth(builder, false);
    is_sure = LLVMBuildAnd(builder->ir, is_sure, evaluator->all_loaded, "");
    store_at(builder, section, offsetof(HeddleSection, tables_exist),
             LLVMBuildZExt(builder->ir, is_sure, builder->word, ""));
    return rows;
}

static void check_separations(Evaluator *evaluator, LLVMValueRef work)
{
    Nest *nest = evaluator->arithmetic.nest;
    Builder *builder = evaluator->arithmetic.builder;
    Objects objects = {0};
    Values words = {0};
    EACH (separation, nest->separations) {
        PUSH(nest->arena, words, constant_word(builder, section_index(nest->arena, &objects, separation.first)));
        PUSH(nest->arena, words, constant_word(builder, section_index(nest->arena, &objects, separation.second)));
        PUSH(nest->arena, words, constant_word(builder, separation.may_coincide));
    }
    LLVMValueRef sections = build_record(builder, objects.count * (int64_t)sizeof(HeddleSection)),
                 rows = constant_word(builder, 0);
    for (int i = 0; i < objects.count; i++) {
        LLVMValueRef section =
            offset_pointer(builder, sections, constant_word(builder, i * (int64_t)sizeof(HeddleSection)));
        rows =
            build_operation(&evaluator->arithmetic, LLVMAdd, rows, store_section(evaluator, section, objects.items[i]));
    }
    insist_on_worth(evaluator, work,
                    build_operation(&evaluator->arithmetic, LLVMMul, rows, constant_word(builder, ROW_COST)));
    LLVMValueRef pairs = constant_global(builder, LLVMConstArray2(builder->word, words.items, (uint64_t)words.count));
    LLVMValueRef arguments[] = {sections, constant_word(builder, objects.count), pairs,
                                constant_word(builder, nest->separations.count)};
    if (evaluator->announces)
        call_in_span(builder, "heddle_announce_tables", arguments, 2);
    insist_on_answer(evaluator, "heddle_sections_apart", arguments, COUNT(arguments));
}

static void check_readable(Evaluator *evaluator, const Object *object)
{
    Builder *builder = evaluator->arithmetic.builder;
    const Formula *size =
        formula_offset(builder->arena, formula_subtract(builder->arena, object->bytes.high, object->bytes.low), 1);
    LLVMValueRef base = evaluate_value(evaluator, object->base->value);
    LLVMValueRef arguments[] = {offset_pointer(builder, base, evaluate_formula(evaluator, object->bytes.low)),
                                size ? evaluate_formula(evaluator, size) : constant_word(builder, INT64_MAX)};
    insist_on_answer(evaluator, "heddle_readable", arguments, COUNT(arguments));
}

static void check_beside_errno(Evaluator *evaluator, const Object *object)
{
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef location = call_external(builder, "__errno_location", builder->pointer, NULL, 0);
    LLVMValueRef offset = LLVMBuildSub(builder->ir, LLVMBuildPtrToInt(builder->ir, location, builder->word, ""),
                                       build_symbol(&evaluator->arithmetic, object->base), "");
    LLVMValueRef is_below =
        LLVMBuildICmp(builder->ir, LLVMIntSLT, offset, evaluate_formula(evaluator, object->bytes.low), "");
    LLVMValueRef is_above =
        LLVMBuildICmp(builder->ir, LLVMIntSGT, offset, evaluate_formula(evaluator, object->bytes.high), "");
    insist(evaluator, LLVMBuildOr(builder->ir, is_below, is_above, ""));
}

static void check_formulas(Evaluator *evaluator, bool with_scans)
{
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef all = constant_truth(builder, true);
    EACH (guard, evaluator->arithmetic.nest->guards)
        if (guard.holds->has_scan == with_scans)
            all = LLVMBuildAnd(builder->ir, all, evaluate_test(evaluator, guard.holds), "");
    insist(evaluator, all);
}

/* Each kind of guard may rely on those before it. */
void check_guards(Evaluator *evaluator, LLVMValueRef work)
{
    Nest *nest = evaluator->arithmetic.nest;
    Builder *builder = evaluator->arithmetic.builder;
    EACH (exclusion, nest->exclusions) {
        LLVMValueRef condition = evaluate_value(evaluator, LLVMGetCondition(exclusion.branch));
        insist(evaluator, exclusion.side ? LLVMBuildNot(builder->ir, condition, "") : condition);
    }
    check_formulas(evaluator, false);
    check_formulas(evaluator, true);
    EACH (object, nest->probed)
        check_readable(evaluator, object);
    EACH (object, nest->beside_errno)
        check_beside_errno(evaluator, object);
    if (nest->separations.count)
        check_separations(evaluator, work);
    if (!nest->error_slice.count)
        return;
    const Formula *cost = estimate_work(nest, &nest->error_slice);
    insist_on_worth(evaluator, work, cost ? evaluate_formula(evaluator, cost) : work);
    insist(evaluator, forward_call(builder, build_inspector(nest)));
}
