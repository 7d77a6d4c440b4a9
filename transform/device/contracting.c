/* The pieces of a contraction: its operands, its results, and one step. */
#include "analysis/symbols.h"
#include "transform/device/device.h"
#include "transform/inner_loops.h"
#include "transform/target.h"

static bool is_box(const Statement *statement)
{
    for (const Loop *loop = statement->loop; loop; loop = loop->parent)
        if (!is_rectangular(loop))
            return false;
    return true;
}

static int64_t size_of(const Contraction *contraction, LLVMValueRef value)
{
    return store_size(contraction->module, LLVMTypeOf(value));
}

/* Lanes beyond an edge take steps too, so outside a box nothing may be loaded for a step. */
bool fits_device(const Cut *cut, const Statement *statement, const Contraction *contraction)
{
    int64_t size = size_of(contraction, statement->accumulator.before);
    bool fits = size >= (int64_t)sizeof(int32_t) &&
                contraction->sides[ROWS].operands.count + contraction->sides[COLUMNS].operands.count <=
                    MOST_CONTRACTED_OPERANDS;
    for (Role role = ROWS; role < STEPS; role++)
        EACH (value, contraction->sides[role].operands)
            fits &= size_of(contraction, value) == size;
    EACH (value, contraction->invariants)
        fits &= is_box(statement) || !LLVMIsAInstruction(value) || block_around(cut->nest, value) == cut->nest->entry;
    return fits;
}

typedef struct {
    Contracting work;
    LLVMValueRef at[ROLES], values;
    LLVMBasicBlockRef after;
} Opened;

static LLVMValueRef coordinate(Kernel *kernel, int dimension)
{
    return load_at(kernel->entry, kernel->entry->word, LLVMGetParam(kernel->entry->function, KERNEL_BOX),
                   dimension * (int64_t)sizeof(int64_t));
}

/* Begins a piece that does its work only where the limits hold. */
static Opened open_piece(DevicePlan *device, const Stage *stage, Limits limits)
{
    Kernel *kernel = begin_piece(device);
    Builder *builder = kernel->builder;
    const Statement *statement = stage->statement;
    LLVMValueRef *counters = NEW_ARRAY(builder->arena, LLVMValueRef, statement->loop->depth),
                 holds = constant_truth(builder, true);
    for (int dimension = 0; dimension < HEDDLE_STAGE_RANK; dimension++)
        if (stage->loops[dimension])
            counters[stage->loops[dimension]->depth - 1] = coordinate(kernel, dimension);
    Opened opened = {
        {kernel, statement, statement->contraction, begin_instance(kernel, statement, counters), counters}};
    for (Role role = ROWS; role < ROLES; role++)
        opened.at[role] = counters[statement->contraction->loops[role]->depth - 1];
    for (int i = 0; !is_box(statement) && i < limits.count; i++) {
        LLVMValueRef margin = build_limit(&opened.work, limits.items[i], ROLES, opened.at);
        holds = LLVMBuildAnd(builder->ir, holds, build_is_less(builder, constant_word(builder, -1), margin), "");
    }
    opened.values = LLVMGetParam(builder->function, KERNEL_PARTIAL);
    opened.after = begin_if(builder, holds);
    return opened;
}

static void close_piece(DevicePlan *device, Stage *stage, Opened opened, const char *name)
{
    end_if(opened.work.kernel->builder, opened.after);
    end_piece(device, stage, opened.work.kernel, name);
}

static void build_operands(DevicePlan *device, Stage *stage, Role role)
{
    const Contraction *contraction = stage->statement->contraction;
    const Side *side = &contraction->sides[role];
    Opened opened = open_piece(device, stage, side->limits);
    for (int i = 0; i < side->operands.count; i++)
        store_at(opened.work.kernel->builder, opened.values, i * size_of(contraction, side->operands.items[i]),
                 provide(opened.work.outer, side->operands.items[i]));
    close_piece(device, stage, opened, role == ROWS ? "heddle_row_operands" : "heddle_column_operands");
    stage->traits.operand_counts[role] = side->operands.count;
    int64_t step;
    EACH (access, stage->statement->accesses)
        stage->traits.along_steps[role] |=
            motion_of(device->plan.cut, access, contraction->loops[STEPS], &step) == MOTION_DENSE &&
            motion_of(device->plan.cut, access, contraction->loops[role], &step) > MOTION_DENSE &&
            LLVMGetTypeKind(accessed_type(access->instruction)) != LLVMPointerTypeKind;
}

static void build_result_move(DevicePlan *device, Stage *stage, bool stores)
{
    const Accumulator *accumulator = &stage->statement->accumulator;
    Opened opened = open_piece(device, stage, stage->statement->contraction->results);
    Builder *builder = opened.work.kernel->builder;
    LLVMValueRef address = accumulator->store ? build_plain_address(opened.work.outer, accumulator->store)
                                              : temporary_address(opened.work.outer, accumulator->temporary, NULL);
    store_at(builder, stores ? address : opened.values, 0,
             load_at(builder, LLVMTypeOf(accumulator->before), stores ? opened.values : address, 0));
    close_piece(device, stage, opened, stores ? "heddle_store_result" : "heddle_load_result");
}

static Limits limits_of_steps(Arena *arena, const Contraction *contraction)
{
    Limits limits = {0};
    EACH (limit, contraction->coupled)
        PUSH(arena, limits, limit);
    for (int i = 0; (contraction->coupled.count || !is_rectangular(contraction->loops[STEPS])) &&
                    i < contraction->ranges[STEPS].count;
         i++)
        PUSH(arena, limits, contraction->ranges[STEPS].items[i]);
    return limits;
}

static void build_step(DevicePlan *device, Stage *stage, Limits limits)
{
    const Contraction *contraction = stage->statement->contraction;
    const Accumulator *accumulator = &stage->statement->accumulator;
    Opened opened = open_piece(device, stage, limits);
    Builder *builder = opened.work.kernel->builder;
    int64_t offset = 0;
    bridge_map(opened.work.outer->mapping, accumulator->before,
               load_at(builder, LLVMTypeOf(accumulator->before), opened.values, 0));
    for (Role role = ROWS; role < STEPS; role++)
        EACH (value, contraction->sides[role].operands)
            bridge_map(opened.work.outer->mapping, value,
                       load_at(builder, LLVMTypeOf(value), opened.values, offset += size_of(contraction, value)));
    store_at(builder, opened.values, 0, provide(opened.work.outer, accumulator->after));
    close_piece(device, stage, opened, "heddle_step");
}

/* Tensor cores fuse each product with its sum, so the host must do that too. */
static bool is_sum_of_products(const Nest *nest, const Statement *statement)
{
    const Contraction *contraction = statement->contraction;
    const Values *rows = &contraction->sides[ROWS].operands, *columns = &contraction->sides[COLUMNS].operands;
    LLVMValueRef sum = statement->accumulator.after;
    bool is_fused = calls_intrinsic(sum, "llvm.fma.f64") ||
                    (calls_intrinsic(sum, "llvm.fmuladd.f64") && fuses_products(nest->extract->host));
    return is_fused && !nest->program->options.strict_floating_point && rows->count == 1 && columns->count == 1 &&
           operand(sum, 2) == statement->accumulator.before &&
           operand(sum, operand(sum, 1) == rows->items[0]) == rows->items[0] &&
           operand(sum, operand(sum, 1) != rows->items[0]) == columns->items[0];
}

void build_contraction_pieces(DevicePlan *device, Stage *stage)
{
    Nest *nest = device->plan.nest;
    Limits limits = limits_of_steps(nest->arena, stage->statement->contraction);
    build_operands(device, stage, ROWS);
    build_operands(device, stage, COLUMNS);
    build_result_move(device, stage, false);
    build_result_move(device, stage, true);
    build_step(device, stage, limits);
    stage->suits_tensor_cores = !limits.count && is_sum_of_products(nest, stage->statement);
}
