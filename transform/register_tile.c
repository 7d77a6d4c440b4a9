/* The loops of a contraction: blocks for the cache around tiles of results that stay in vector registers. */
#include "transform/contraction.h"

#include <string.h>

typedef struct {
    const Contracting *work;
    Builder *builder;
    const Span *block;
    Span spans[2]; /* the tile's rows and columns that lie in the block */
    int rows, vectors;
    LLVMValueRef *accumulators; /* variables, row by row */
} Tile;

static LLVMTypeRef vector_of(const Tile *tile, LLVMTypeRef type)
{
    return LLVMVectorType(type, (unsigned)tile->work->contraction->lanes);
}

static LLVMValueRef splat(const Tile *tile, LLVMValueRef value)
{
    Builder *builder = tile->builder;
    LLVMValueRef empty = LLVMGetPoison(vector_of(tile, LLVMTypeOf(value)));
    LLVMValueRef first = LLVMBuildInsertElement(builder->ir, empty, value, constant_word(builder, 0), "");
    return LLVMBuildShuffleVector(builder->ir, first, empty,
                                  LLVMConstNull(vector_of(tile, LLVMInt32TypeInContext(builder->context))), "");
}

static LLVMValueRef row_at(const Tile *tile, int row)
{
    return build_sum(tile->builder, tile->spans[ROWS].begin, constant_word(tile->builder, row));
}

/* The columns of one row that the limits allow at a step, counted from the tile's first. */
static Span lanes_of(const Tile *tile, const Limits *limits, int row, LLVMValueRef step)
{
    Builder *builder = tile->builder;
    Span columns = tile->spans[COLUMNS];
    Span span = build_span(tile->work, limits, COLUMNS, (LLVMValueRef[]){row_at(tile, row), NULL, step}, columns);
    LLVMValueRef exists = LLVMBuildAnd(builder->ir, build_is_less(builder, row_at(tile, row), tile->spans[ROWS].end),
                                       build_is_less(builder, span.begin, span.end), "");
    LLVMValueRef zero = constant_word(builder, 0);
    return (Span){LLVMBuildSelect(builder->ir, exists, build_difference(builder, span.begin, columns.begin), zero, ""),
                  LLVMBuildSelect(builder->ir, exists, build_difference(builder, span.end, columns.begin), zero, "")};
}

static LLVMValueRef mask_of(const Tile *tile, Span lanes, int vector)
{
    Builder *builder = tile->builder;
    int count = tile->work->contraction->lanes;
    LLVMTypeRef type = LLVMInt32TypeInContext(builder->context);
    LLVMValueRef *numbers = NEW_ARRAY(builder->arena, LLVMValueRef, count);
    for (int lane = 0; lane < count; lane++)
        numbers[lane] = LLVMConstInt(type, ((unsigned long long)vector * (unsigned)count) + (unsigned)lane, false);
    LLVMValueRef begin = splat(tile, LLVMBuildTrunc(builder->ir, lanes.begin, type, ""));
    LLVMValueRef length =
        splat(tile, LLVMBuildTrunc(builder->ir, build_difference(builder, lanes.end, lanes.begin), type, ""));
    return LLVMBuildICmp(builder->ir, LLVMIntULT,
                         LLVMBuildSub(builder->ir, LLVMConstVector(numbers, (unsigned)count), begin, ""), length, "");
}

static LLVMValueRef call_masked(Builder *builder, const char *name, LLVMTypeRef type, LLVMValueRef arguments[3])
{
    LLVMTypeRef overloads[] = {type, builder->pointer};
    return build_call(
        builder, LLVMGetIntrinsicDeclaration(builder->module, LLVMLookupIntrinsicID(name, strlen(name)), overloads, 2),
        arguments, 3);
}

/* Moves the results between memory and the accumulators. */
static void transfer_results(const Tile *tile, bool stores, bool is_whole)
{
    Builder *builder = tile->builder;
    const Accumulator *accumulator = &tile->work->statement->accumulator;
    LLVMTypeRef type = vector_of(tile, LLVMTypeOf(accumulator->before));
    LLVMValueRef last_row = build_sum(builder, tile->spans[ROWS].end, constant_word(builder, -1));
    for (int row = 0; row < tile->rows; row++) {
        /* A row beyond the edge may have no pointer in its table. */
        LLVMValueRef at[ROLES] = {is_whole ? row_at(tile, row)
                                           : build_extreme(builder, false, row_at(tile, row), last_row),
                                  tile->spans[COLUMNS].begin, tile->block[STEPS].begin};
        Instance *instance = instance_at(tile->work, at);
        LLVMValueRef start = accumulator->store ? build_plain_address(instance, accumulator->store)
                                                : temporary_address(instance, accumulator->temporary, NULL);
        Span lanes = is_whole ? (Span){0} : lanes_of(tile, &tile->work->contraction->results, row, NULL);
        for (int vector = 0; vector < tile->vectors; vector++) {
            LLVMValueRef variable = tile->accumulators[(row * tile->vectors) + vector],
                         mask = is_whole ? NULL : mask_of(tile, lanes, vector);
            LLVMValueRef address =
                offset_pointer(builder, start, constant_word(builder, vector * store_size(builder->module, type)));
            LLVMValueRef value = stores ? LLVMBuildLoad2(builder->ir, type, variable, "") : LLVMConstNull(type);
            if (!stores)
                LLVMBuildStore(
                    builder->ir,
                    mask ? call_masked(builder, "llvm.masked.load", type, (LLVMValueRef[]){address, mask, value})
                         : load_at(builder, type, address, 0),
                    variable);
            else if (mask)
                call_masked(builder, "llvm.masked.store", type, (LLVMValueRef[]){value, address, mask});
            else
                store_at(builder, address, 0, value);
        }
    }
}

static void transfer_either_way(const Tile *tile, bool stores, LLVMValueRef is_whole)
{
    Builder *builder = tile->builder;
    LLVMBasicBlockRef partial = begin_if(builder, is_whole), after = new_block(builder, "transferred");
    transfer_results(tile, stores, true);
    LLVMBuildBr(builder->ir, after);
    build_in(builder, partial);
    transfer_results(tile, stores, false);
    end_if(builder, after);
}

static LLVMValueRef build_on_vectors(const Tile *tile, LLVMValueRef operation, const Map *vectors)
{
    Builder *builder = tile->builder;
    LLVMValueRef in[3] = {0}, result;
    int count = LLVMGetNumOperands(operation) - is_call(operation);
    for (int i = 0; i < count; i++)
        in[i] = map_get(vectors, operand(operation, i));
    LLVMTypeRef type = vector_of(tile, LLVMTypeOf(operation));
    if (is_call(operation))
        result = build_call(
            builder, LLVMGetIntrinsicDeclaration(builder->module, LLVMGetIntrinsicID(callee_of(operation)), &type, 1),
            in, count);
    else if (LLVMIsACastInst(operation))
        result = LLVMBuildCast(builder->ir, opcode(operation), in[0], type, "");
    else if (opcode(operation) == LLVMICmp)
        result = LLVMBuildICmp(builder->ir, LLVMGetICmpPredicate(operation), in[0], in[1], "");
    else if (opcode(operation) == LLVMFCmp)
        result = LLVMBuildFCmp(builder->ir, LLVMGetFCmpPredicate(operation), in[0], in[1], "");
    else if (opcode(operation) == LLVMSelect)
        result = LLVMBuildSelect(builder->ir, in[0], in[1], in[2], "");
    else if (opcode(operation) == LLVMFNeg)
        result = LLVMBuildFNeg(builder->ir, in[0], "");
    else
        result = LLVMBuildBinOp(builder->ir, opcode(operation), in[0], in[1], "");
    if (LLVMIsAInstruction(result) && LLVMCanValueUseFastMathFlags(result))
        LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(operation) & LLVMFastMathAllowContract);
    return result;
}

static LLVMValueRef load_operand(const Tile *tile, Role role, LLVMValueRef value, LLVMValueRef step, int position)
{
    Builder *builder = tile->builder;
    LLVMTypeRef type = role == ROWS ? LLVMTypeOf(value) : vector_of(tile, LLVMTypeOf(value));
    LLVMValueRef first = panel_address(tile->work, role, value,
                                       build_difference(builder, tile->spans[role].begin, tile->block[role].begin),
                                       build_difference(builder, step, tile->block[STEPS].begin));
    LLVMValueRef loaded = load_at(builder, type, first, position * store_size(builder->module, type));
    return role == ROWS ? splat(tile, loaded) : loaded;
}

/* With `is_masked`, some elements of the tile leave some of these steps out. */
static void build_steps(const Tile *tile, Span steps, bool is_masked)
{
    Builder *builder = tile->builder;
    const Contraction *contraction = tile->work->contraction;
    const Accumulator *accumulator = &tile->work->statement->accumulator;
    Count step = begin_count(builder, steps.begin, steps.end, constant_word(builder, 1));
    Map *vectors = NEW_ARRAY(builder->arena, Map, tile->vectors);
    for (int vector = 0; vector < tile->vectors; vector++) {
        EACH (value, contraction->invariants)
            map_put(builder->arena, &vectors[vector], value, splat(tile, provide(tile->work->outer, value)));
        EACH (value, contraction->sides[COLUMNS].operands)
            map_put(builder->arena, &vectors[vector], value, load_operand(tile, COLUMNS, value, step.counter, vector));
    }
    for (int row = 0; row < tile->rows; row++) {
        EACH (value, contraction->sides[ROWS].operands) {
            LLVMValueRef loaded = load_operand(tile, ROWS, value, step.counter, row);
            for (int vector = 0; vector < tile->vectors; vector++)
                map_put(builder->arena, &vectors[vector], value, loaded);
        }
        Span lanes = is_masked ? lanes_of(tile, &contraction->coupled, row, step.counter) : (Span){0};
        for (int vector = 0; vector < tile->vectors; vector++) {
            LLVMValueRef variable = tile->accumulators[(row * tile->vectors) + vector];
            LLVMValueRef before = LLVMBuildLoad2(builder->ir, LLVMGetAllocatedType(variable), variable, "");
            map_put(builder->arena, &vectors[vector], accumulator->before, before);
            EACH (operation, contraction->operations)
                map_put(builder->arena, &vectors[vector], operation,
                        build_on_vectors(tile, operation, &vectors[vector]));
            LLVMValueRef after = map_get(&vectors[vector], accumulator->after);
            LLVMBuildStore(builder->ir,
                           is_masked ? LLVMBuildSelect(builder->ir, mask_of(tile, lanes, vector), after, before, "")
                                     : after,
                           variable);
        }
    }
    forbid_unrolling(builder, end_count(builder, step));
}

/* Stores the corner of the tile at which a limit is greatest, or least. */
static void find_corner(const Tile *tile, Limit limit, bool is_greatest, LLVMValueRef at[ROLES])
{
    for (Role role = ROWS; role < STEPS; role++)
        at[role] = (limit.of[role] > 0) == is_greatest
                       ? build_sum(tile->builder, tile->spans[role].end, constant_word(tile->builder, -1))
                       : tile->spans[role].begin;
}

/* The steps that may be taken by any element of the tile, or that are taken by all. */
static Span steps_of(const Tile *tile, const Limits *limits, bool by_any, Span steps)
{
    EACH (limit, *limits) {
        LLVMValueRef at[ROLES] = {0};
        find_corner(tile, limit, by_any, at);
        steps = build_span(tile->work, &(Limits){&limit, 1, 1}, STEPS, at, steps);
    }
    return steps;
}

static void build_tile(Tile *tile)
{
    Builder *builder = tile->builder;
    const Contraction *contraction = tile->work->contraction;
    Span any =
        steps_of(tile, &contraction->results, true, steps_of(tile, &contraction->coupled, true, tile->block[STEPS]));
    LLVMBasicBlockRef skipped = begin_if(builder, build_is_less(builder, any.begin, any.end));
    Span inside = steps_of(tile, &contraction->results, false, any),
         all = steps_of(tile, &contraction->coupled, false, any);
    LLVMValueRef is_whole = build_is_less(builder, inside.begin, inside.end);
    for (Role role = ROWS; role < STEPS; role++) {
        LLVMValueRef length = build_difference(builder, tile->spans[role].end, tile->spans[role].begin);
        is_whole = LLVMBuildAnd(
            builder->ir, is_whole,
            build_is_less(builder, constant_word(builder, contraction->sides[role].width - 1), length), "");
    }
    all.begin = build_extreme(builder, false, all.begin, any.end);
    all.end = build_extreme(builder, true, all.begin, all.end);
    bool is_ragged[2] = {false, false};
    EACH (limit, contraction->coupled)
        is_ragged[limit.of[STEPS] < 0] = true;

    transfer_either_way(tile, false, is_whole);
    if (is_ragged[0])
        build_steps(tile, (Span){any.begin, all.begin}, true);
    build_steps(tile, all, false);
    if (is_ragged[1])
        build_steps(tile, (Span){all.end, any.end}, true);
    transfer_either_way(tile, true, is_whole);
    end_if(builder, skipped);
}

/* Starts a loop over the pieces of `whole`, and stores the piece. */
static Count begin_pieces(Builder *builder, Span whole, LLVMValueRef length, Span *piece)
{
    Count count = begin_count(builder, whole.begin, whole.end, length);
    *piece = (Span){count.counter, build_extreme(builder, false, build_sum(builder, count.counter, length), whole.end)};
    return count;
}

static LLVMValueRef divide_up(Builder *builder, LLVMValueRef dividend, LLVMValueRef divisor)
{
    return build_multiple(builder, build_floor_division(builder, build_multiple(builder, dividend, -1), divisor), -1);
}

void build_contraction(Kernel *kernel, const Statement *statement, LLVMValueRef *counters)
{
    Builder *builder = kernel->builder;
    const Contraction *contraction = statement->contraction;
    Contracting work = {kernel, statement, contraction, begin_instance(kernel, statement, counters), counters};
    Span ranges[ROLES], block[ROLES];
    LLVMValueRef exists = constant_truth(builder, true);
    for (Role role = ROWS; role < ROLES; role++) {
        ranges[role] = build_span(&work, &contraction->ranges[role], role, (LLVMValueRef[ROLES]){0}, (Span){0});
        exists = LLVMBuildAnd(builder->ir, exists, build_is_less(builder, ranges[role].begin, ranges[role].end), "");
    }
    LLVMBasicBlockRef empty = begin_if(builder, exists);
    EACH (value, contraction->invariants)
        provide(work.outer, value);
    Tile tile = {&work, builder, block, .rows = (int)contraction->sides[ROWS].width,
                 .vectors = (int)contraction->sides[COLUMNS].width / contraction->lanes};
    tile.accumulators = NEW_ARRAY(builder->arena, LLVMValueRef, tile.rows * tile.vectors);
    for (int i = 0; i < tile.rows * tile.vectors; i++)
        tile.accumulators[i] = build_variable(builder, vector_of(&tile, LLVMTypeOf(statement->accumulator.before)));

    /* Blocks of steps are equally long, since a short one would pay for its results in full. */
    LLVMValueRef step_count = build_difference(builder, ranges[STEPS].end, ranges[STEPS].begin);
    LLVMValueRef step_blocks = divide_up(builder, step_count, constant_word(builder, STEPS_IN_BLOCK));
    Count counts[5];
    block[COLUMNS] = ranges[COLUMNS];
    counts[0] = begin_pieces(builder, ranges[STEPS], divide_up(builder, step_count, step_blocks), &block[STEPS]);
    for (Role role = ROWS; role < STEPS; role++) {
        counts[1 + role] =
            begin_pieces(builder, ranges[role], constant_word(builder, contraction->sides[role].block), &block[role]);
        build_packing(&work, role, block);
    }
    for (Role role = ROWS; role < STEPS; role++)
        counts[3 + role] = begin_pieces(builder, block[role], constant_word(builder, contraction->sides[role].width),
                                        &tile.spans[role]);
    build_tile(&tile);
    for (int i = COUNT(counts); i-- > 0;)
        forbid_unrolling(builder, end_count(builder, counts[i]));
    end_if(builder, empty);
}
