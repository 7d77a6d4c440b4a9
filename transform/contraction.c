/* Recognizes contractions, and sizes their tiles. */
#include "transform/contraction.h"

#include "analysis/footprint.h"
#include "analysis/symbols.h"
#include "analysis/values.h"
#include "transform/inner_loops.h"
#include "transform/target.h"

enum { MOST_OPERANDS = 4, MOST_OPERATIONS = 16, MOST_TILE_ROWS = 8, PANELS_IN_ROW_BLOCK = 64 };

/* What a value changes with is a bit for the depth of each loop. */
enum { WITH_ACCUMULATOR = 1, WITH_EVERYTHING = 0x7ffffffe };

typedef struct {
    Cut *cut;
    const Statement *statement;
    Map changes, seen;
    Contraction *contraction;
} Match;

static unsigned bit_of(const Loop *loop)
{
    return 1U << loop->depth;
}

static unsigned changes_of_poly(const Match *match, const Poly *poly)
{
    unsigned changes = 0;
    for (const Loop *loop = match->statement->loop; loop; loop = loop->parent)
        changes |= !poly || depends_on(poly, loop) ? bit_of(loop) : 0;
    return changes;
}

static unsigned changes_of_access(const Match *match, const Access *access)
{
    const Temporary *temporary = map_get(&match->cut->temporary_for, access->reference);
    if (!has_plain_address(match->cut, match->statement, access))
        return WITH_EVERYTHING;
    return changes_of_poly(match, access->offset) |
           (temporary ? (2 * bit_of(temporary->loop)) - 2
                      : changes_of_poly(match, poly_symbol(match->cut->nest->arena, access->base)));
}

static unsigned changes_of(Match *match, LLVMValueRef value);

static unsigned find_changes(Match *match, LLVMValueRef value)
{
    Nest *nest = match->cut->nest;
    if (value == match->statement->accumulator.before)
        return WITH_ACCUMULATOR;
    const Temporary *temporary = temporary_read_by(match->cut, match->statement, value);
    if (temporary)
        return (2 * bit_of(temporary->loop)) - 2;
    if (map_get(&match->cut->access_of, value))
        return changes_of_access(match, map_get(&match->cut->access_of, value));
    if (opcode(value) == LLVMPHI) {
        const Poly *poly = read_value(nest, value, READ_MODULAR, (Use){block_around(nest, value), false});
        bool is_plain = is_plain_induction(match->cut, value) && poly && !poly_has_symbol(poly, is_opaque, NULL) &&
                        is_recomputable(match->cut, value);
        return changes_of_poly(match, is_plain ? poly : NULL);
    }
    unsigned changes = bridge_touches_memory(value) ? WITH_EVERYTHING : 0;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        changes |= changes_of(match, operand(value, i));
    return changes;
}

static unsigned changes_of(Match *match, LLVMValueRef value)
{
    Nest *nest = match->cut->nest;
    value = through_exits(match->cut, value);
    if (!LLVMIsAInstruction(value) || block_around(nest, value) == nest->entry || is_loaded_before(nest, value))
        return 0;
    unsigned *known = map_get(&match->changes, value);
    if (!known) {
        known = NEW(nest->arena, unsigned);
        *known = find_changes(match, value);
        map_put(nest->arena, &match->changes, value, known);
    }
    return *known;
}

static bool is_element(LLVMValueRef value)
{
    int width = integer_width(value);
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || width == 8 || width == 16 || width == 32 ||
           width == 64;
}

/* Lanes beyond the edge of a tile compute on zeros, so nothing may divide. */
static bool works_on_vectors(LLVMValueRef value)
{
    static const char *const intrinsics[] = {"llvm.fmuladd.", "llvm.fma.",    "llvm.fabs.",
                                             "llvm.minnum.",  "llvm.maxnum.", "llvm.smin.",
                                             "llvm.smax.",    "llvm.umin.",   "llvm.umax."};
    bool is_known = (LLVMIsABinaryOperator(value) && !is_division(value) && opcode(value) != LLVMFDiv &&
                     opcode(value) != LLVMFRem) ||
                    LLVMIsACastInst(value) || opcode(value) == LLVMFNeg || opcode(value) == LLVMSelect;
    for (int i = 0; i < COUNT(intrinsics); i++)
        is_known |= calls_intrinsic(value, intrinsics[i]);
    return LLVMIsACmpInst(value) || (is_known && is_element(value));
}

/* Sorts the expression into the largest parts that can be packed, and the operations that are left. */
static bool sort_value(Match *match, LLVMValueRef value)
{
    Arena *arena = match->cut->nest->arena;
    Contraction *contraction = match->contraction;
    if (value == match->statement->accumulator.before || !map_mark(arena, &match->seen, value))
        return true;
    unsigned changes = changes_of(match, value);
    bool with_rows = changes & bit_of(contraction->loops[ROWS]),
         with_columns = changes & bit_of(contraction->loops[COLUMNS]);
    if (!(changes & WITH_ACCUMULATOR) && !(with_rows && with_columns)) {
        bool is_invariant = !with_rows && !with_columns && !(changes & bit_of(contraction->loops[STEPS]));
        Values *list = is_invariant ? &contraction->invariants : &contraction->sides[with_columns].operands;
        PUSH(arena, *list, value);
        return is_element(value);
    }
    if (!works_on_vectors(value) || temporary_read_by(match->cut, match->statement, value))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value) - is_call(value); i++)
        if (!sort_value(match, operand(value, i)))
            return false;
    PUSH(arena, contraction->operations, value);
    return contraction->operations.count <= MOST_OPERATIONS;
}

static bool is_straight(const Statement *statement)
{
    const Access *store = statement->accumulator.store;
    EACH (block, statement->blocks)
        EACH_INSTRUCTION (instruction, block->ir) {
            bool branches = LLVMIsATerminatorInst(instruction) && LLVMGetNumSuccessors(instruction) != 1 &&
                            block != statement->loop->header;
            bool has_effect = bridge_has_side_effects(instruction) && !is_annotation(instruction);
            if (branches || (has_effect && !(store && instruction == store->instruction)))
                return false;
        }
    return true;
}

static Temporary *temporary_of_result(const Match *match)
{
    const Accumulator *accumulator = &match->statement->accumulator;
    return accumulator->store ? map_get(&match->cut->temporary_for, accumulator->store->reference)
                              : accumulator->temporary;
}

/* The lane that a temporary needs so that the loop runs through its neighbouring elements. */
static Loop *lane_for(const Temporary *temporary, Loop *loop)
{
    return is_within(temporary->loop, loop) ? loop : NULL;
}

static bool is_contiguous(const Match *match, Loop *loop)
{
    const Accumulator *accumulator = &match->statement->accumulator;
    const Temporary *temporary = temporary_of_result(match);
    if (temporary && temporary->has_lane && temporary->lane != lane_for(temporary, loop))
        return false;
    if (temporary && lane_for(temporary, loop))
        return !accumulator->store || !depends_on(accumulator->store->offset, loop);
    int64_t step;
    return accumulator->store && motion_of(match->cut, accumulator->store, loop, &step) == MOTION_DENSE &&
           step == store_size(match->cut->nest->program->module, LLVMTypeOf(accumulator->before));
}

/* Whether an element is updated by one row and one column only, within one iteration of the other loops, and is no
 * operand after that. A block's operands are packed before it, or any block after it in all three loops, runs. */
static bool are_elements_apart(const Match *match, Edges edges)
{
    Cut *cut = match->cut;
    Loop *const *loops = match->contraction->loops;
    for (int depth = 1; depth <= match->statement->loop->depth; depth++) {
        Loop *loop = loop_at(match->statement->loop, depth);
        if (loop == loops[ROWS] || loop == loops[COLUMNS] || loop == loops[STEPS])
            continue;
        if (is_crossed(cut->nest, &edges, axis_of_loop(cut, loop), false))
            return false;
        edges = edges_within(cut->nest, &edges, axis_of_loop(cut, loop));
    }
    EACH (edge, edges)
        for (Role role = ROWS; role < ROLES; role++) {
            const Edges own = {&edge, 1, 1};
            Axis axis = axis_of_loop(cut, loops[role]);
            if (edge.kind == EDGE_PLAIN || is_crossed(cut->nest, &own, axis, false) ||
                (edge.kind == EDGE_ACCUMULATES && role != STEPS && is_crossed(cut->nest, &own, axis, true)))
                return false;
        }
    return true;
}

static bool add_limit(const Match *match, isl_constraint *constraint, int sign, Limits *limits)
{
    Nest *nest = match->cut->nest;
    Limit limit = {.rest = poly_scale(nest->arena, parameter_part(nest, constraint), sign)};
    for (Loop *loop = match->statement->loop; loop; loop = loop->parent) {
        int64_t weight;
        if (!integer_from(isl_constraint_get_coefficient_val(constraint, isl_dim_set, loop->depth - 1), &weight))
            return false;
        Role role = ROWS;
        while (role < ROLES && match->contraction->loops[role] != loop)
            role++;
        if (role < ROLES)
            limit.of[role] = sign * weight;
        else
            limit.rest = poly_add(nest->arena, limit.rest,
                                  poly_scale(nest->arena, poly_symbol(nest->arena, loop->counter), sign * weight));
    }
    PUSH(nest->arena, *limits, limit);
    return limit.rest != NULL;
}

/* Stores the limits of the instances' exact projection on the roles in `kept`, a bit for each. */
static bool project(const Match *match, isl_set *instances, unsigned kept, Limits *limits)
{
    isl_set *set = isl_set_copy(instances);
    for (Role role = ROWS; role < ROLES; role++)
        if (!(kept >> role & 1))
            set = isl_set_eliminate(set, isl_dim_set, (unsigned)match->contraction->loops[role]->depth - 1, 1);
    isl_basic_set_list *pieces = isl_set_get_basic_set_list(set);
    isl_basic_set *piece = isl_basic_set_list_size(pieces) == 1 ? isl_basic_set_list_get_at(pieces, 0) : NULL;
    isl_constraint_list *constraints =
        piece && isl_basic_set_dim(piece, isl_dim_div) == 0 ? isl_basic_set_get_constraint_list(piece) : NULL;
    bool is_read = constraints != NULL;
    for (int i = 0; is_read && i < isl_constraint_list_size(constraints); i++) {
        isl_constraint *constraint = isl_constraint_list_get_at(constraints, i);
        is_read = add_limit(match, constraint, 1, limits) &&
                  (!isl_constraint_is_equality(constraint) || add_limit(match, constraint, -1, limits));
        isl_constraint_free(constraint);
    }
    isl_constraint_list_free(constraints);
    isl_basic_set_free(piece);
    isl_basic_set_list_free(pieces);
    isl_set_free(set);
    return is_read;
}

static bool find_limits(const Match *match, isl_set *instances)
{
    Contraction *contraction = match->contraction;
    Limits all = {0};
    bool is_read = project(match, instances, (1 << ROLES) - 1, &all) &&
                   project(match, instances, 1 << ROWS | 1 << COLUMNS, &contraction->results);
    for (Role role = ROWS; role < ROLES; role++)
        is_read =
            is_read && project(match, instances, 1U << role, &contraction->ranges[role]) &&
            (role == STEPS || project(match, instances, 1U << role | 1 << STEPS, &contraction->sides[role].limits));
    EACH (limit, all)
        if (limit.of[STEPS] && (limit.of[ROWS] || limit.of[COLUMNS]))
            PUSH(match->cut->nest->arena, contraction->coupled, limit);
    return is_read;
}

/* The accumulators and one step's column operands fill the registers, and a block of columns half the cache. */
static void choose_sizes(const Match *match)
{
    Contraction *contraction = match->contraction;
    LLVMModuleRef module = match->cut->nest->program->module;
    Target target = target_of(match->cut->nest->extract->host);
    int64_t widest = store_size(module, LLVMTypeOf(match->statement->accumulator.before)), column_bytes = 0;
    EACH (operation, contraction->operations)
        widest =
            store_size(module, LLVMTypeOf(operation)) > widest ? store_size(module, LLVMTypeOf(operation)) : widest;
    Side *rows = &contraction->sides[ROWS], *columns = &contraction->sides[COLUMNS];
    EACH (value, columns->operands)
        column_bytes += store_size(module, LLVMTypeOf(value));
    int vectors = target.vector_registers > 16 && columns->operands.count == 1 ? 3 : 2;
    int spare = target.vector_registers - (vectors * columns->operands.count) - rows->operands.count -
                contraction->operations.count;
    contraction->lanes = target.vector_bytes / (int)widest;
    columns->width = (int64_t)vectors * contraction->lanes;
    rows->width = spare / vectors < 2 ? 2 : spare / vectors > MOST_TILE_ROWS ? MOST_TILE_ROWS : spare / vectors;
    rows->block = PANELS_IN_ROW_BLOCK * rows->width;
    columns->block =
        (1 + (target.cache_bytes * 2 / 5 / (STEPS_IN_BLOCK * (column_bytes + !column_bytes) * columns->width))) *
        columns->width;
}

static bool fits(Match *match, Loop *rows, Loop *columns, Loop *steps)
{
    Contraction *contraction = match->contraction;
    *contraction = (Contraction){.module = match->cut->nest->program->module, .loops = {rows, columns, steps}};
    match->seen = (Map){0};
    if (rows == columns || !is_contiguous(match, columns) || !sort_value(match, match->statement->accumulator.after))
        return false;
    bool has_rows = false;
    EACH (value, contraction->sides[ROWS].operands)
        has_rows |= (changes_of(match, value) & bit_of(rows)) != 0;
    return has_rows && contraction->sides[COLUMNS].operands.count &&
           contraction->sides[ROWS].operands.count <= MOST_OPERANDS &&
           contraction->sides[COLUMNS].operands.count <= MOST_OPERANDS;
}

Contraction *match_contraction(Cut *cut, const Statement *statement, unsigned open, const Edges *edges,
                               isl_set *instances)
{
    const Accumulator *accumulator = &statement->accumulator;
    if (__builtin_popcount(open) < ROLES || !accumulator->before || !is_element(accumulator->before) ||
        !is_straight(statement))
        return NULL;
    Match match = {.cut = cut, .statement = statement, .contraction = NEW(cut->nest->arena, Contraction)};
    unsigned moving = open & (accumulator->store ? changes_of_access(&match, accumulator->store)
                                                 : (2 * bit_of(accumulator->temporary->loop)) - 2);
    Loop *steps = statement->loop;
    while (steps && !(open & ~moving & bit_of(steps)))
        steps = steps->parent;
    for (Loop *columns = statement->loop; steps && columns; columns = columns->parent)
        for (Loop *rows = statement->loop; rows; rows = rows->parent) {
            if (!(moving & bit_of(rows)) || !(moving & bit_of(columns)) || !fits(&match, rows, columns, steps) ||
                !are_elements_apart(&match, *edges) || !find_limits(&match, instances))
                continue;
            Temporary *temporary = temporary_of_result(&match);
            if (temporary) {
                temporary->lane = lane_for(temporary, columns);
                temporary->has_lane = true;
            }
            choose_sizes(&match);
            return match.contraction;
        }
    return NULL;
}
