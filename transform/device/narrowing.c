/* The code that finds what one rank reads through index arrays. */
#include "transform/device/cluster.h"

#include "runtime/cluster_abi.h"

#include <stddef.h>

/* An evaluator that notes the values which it is asked for. */
typedef struct {
    Evaluator evaluator;
    LLVMValueRef (*leaf)(Arithmetic *arithmetic, Symbol *symbol);
    Symbols *inputs;
    Map noted;
} Notetaker;

static LLVMValueRef note_leaf(Arithmetic *arithmetic, Symbol *symbol)
{
    Notetaker *notetaker = (Notetaker *)arithmetic;
    if (symbol->value && map_mark(arithmetic->nest->arena, &notetaker->noted, symbol))
        PUSH(arithmetic->nest->arena, *notetaker->inputs, symbol);
    return notetaker->leaf(arithmetic, symbol);
}

static void store_picks(Evaluator *evaluator, LLVMValueRef reach, Picks picks)
{
    Builder *builder = evaluator->arithmetic.builder;
    const Scan *scan = picks.scan;
    int64_t width = store_size(builder->module, LLVMTypeOf(scan->load->value));
    store_at(builder, reach, offsetof(HeddleReach, scale), constant_word(builder, picks.scale));
    store_at(builder, reach, offsetof(HeddleReach, origin), build_poly(&evaluator->arithmetic, picks.origin));
    store_at(builder, reach, offsetof(HeddleReach, size), constant_word(builder, picks.size));
    store_at(builder, reach, offsetof(HeddleReach, indices), evaluate_value(evaluator, scan->base->value));
    store_interval(evaluator, reach, offsetof(HeddleReach, range), scan->offsets);
    store_at(builder, reach, offsetof(HeddleReach, range.stride),
             constant_word(builder, scan->stride ? scan->stride : width));
    store_at(builder, reach, offsetof(HeddleReach, width), constant_word(builder, width));
    store_at(builder, reach, offsetof(HeddleReach, flags),
             constant_word(builder, scan->load->is_unsigned ? HEDDLE_SCAN_UNSIGNED : 0));
}

/* Takes the extract's arguments, but the last points to the ends of a part and then to the array for its reaches. */
static LLVMValueRef build_part_finder(Nest *nest, Symbols *inputs)
{
    Notetaker notetaker = {*begin_launcher(nest, "find_part"), .inputs = inputs};
    Evaluator *evaluator = &notetaker.evaluator;
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef part = LLVMGetLastParam(builder->function);

    notetaker.leaf = evaluator->arithmetic.leaf;
    evaluator->arithmetic.leaf = note_leaf;
    evaluator->scanner = "heddle_scan_watched";
    for (int end = 0; end < 2; end++)
        map_put(nest->arena, &evaluator->values, nest->part_ends[end],
                load_at(builder, builder->word, part, end * (int64_t)sizeof(int64_t)));
    LLVMValueRef reaches = load_at(builder, builder->pointer, part, 2 * sizeof(int64_t));
    for (int i = 0; i < nest->sections.count; i++) {
        Interval found = nest->sections.items[i].part_bytes;
        if (!found.low)
            continue;
        evaluate_formula(evaluator, found.low);
        evaluate_formula(evaluator, found.high);
        Picks picks = nest->sections.items[i].part_picks;
        if (picks.scan) {
            evaluate_formula(evaluator, formula_scan(nest->arena, FORMULA_SCAN_MIN, picks.scan));
            build_poly(&evaluator->arithmetic, picks.origin);
        }
        insist(evaluator, constant_truth(builder, true));
        LLVMValueRef reach = offset_pointer(builder, reaches, constant_word(builder, i * (int64_t)sizeof(HeddleReach)));
        store_interval(evaluator, reach, offsetof(HeddleReach, bytes), found);
        if (picks.scan)
            store_picks(evaluator, reach, picks);
    }
    end_if(builder, evaluator->refusal);
    LLVMBuildRet(builder->ir, constant_truth(builder, true));
    return builder->function;
}

LLVMValueRef build_narrowing(Nest *nest, Symbols *inputs)
{
    const Extract *extract = nest->extract;
    bool has_any = false;
    EACH (section, nest->sections)
        has_any |= section.part_bytes.low != NULL;
    EACH (input, extract->inputs)
        has_any &= store_size(nest->program->module, LLVMTypeOf(input)) <= RESULT_SLOT_BYTES;
    if (!has_any)
        return NULL;
    LLVMValueRef finder = build_part_finder(nest, inputs);
    Builder *builder = begin_function(nest->arena, extract->host,
                                      arena_format(nest->arena, "%s.narrow", symbol_name(extract->function)),
                                      procedure_type(extract->host, 2, 2));
    Values arguments = {0};
    for (int i = 0; i < extract->inputs.count; i++)
        PUSH(nest->arena, arguments,
             load_at(builder, LLVMTypeOf(extract->inputs.items[i]), LLVMGetParam(builder->function, 0),
                     (int64_t)i * RESULT_SLOT_BYTES));
    PUSH(nest->arena, arguments, build_record(builder, 3 * sizeof(int64_t)));
    static const unsigned parameters[] = {2, 3, 1};
    for (int i = 0; i < COUNT(parameters); i++)
        store_at(builder, LAST(arguments), i * (int64_t)sizeof(int64_t),
                 LLVMGetParam(builder->function, parameters[i]));
    build_call(builder, finder, arguments.items, arguments.count);
    LLVMBuildRetVoid(builder->ir);
    return builder->function;
}
