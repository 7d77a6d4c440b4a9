/* Unrolls the short loops that write to neighbours by a table of directions, as the streaming step of a lattice
 * Boltzmann method does. Only with each direction's own constants can the writes be told apart. */
#include "analysis/assertions.h"
#include "analysis/footprint.h"
#include "analysis/sources.h"
#include "transform/extract.h"
#include "transform/unrolling.h"

enum { MOST_DIRECTIONS = 27, FARTHEST_NEIGHBOUR = 4, LARGEST_TABLE = 1024, LARGEST_UNROLLED = 4000 };

static LLVMValueRef base_of(LLVMValueRef pointer)
{
    LLVMValueRef base;
    return bridge_underlying_objects(pointer, &base, 1) == 1 ? base : NULL;
}

/* Whether nothing but `filling`, which may be NULL, can write through the pointer. */
static bool is_only_read(LLVMValueRef pointer, LLVMValueRef filling)
{
    EACH_USER (user, pointer) {
        bool is_element = LLVMIsAGetElementPtrInst(user) ||
                          (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr);
        if (is_element ? !is_only_read(user, filling)
                       : user != filling && opcode(user) != LLVMLoad && !calls_intrinsic(user, "llvm.lifetime."))
            return false;
    }
    return true;
}

/* The constant from which a local array has all its contents before the nest starts, or NULL. */
static LLVMValueRef source_of(const Extract *extract, LLVMValueRef variable)
{
    LLVMModuleRef module = LLVMGetGlobalParent(extract->function);
    int64_t size;
    EACH_USER (copy, variable)
        if (LLVMIsAMemCpyInst(copy) && operand(copy, 0) == variable && LLVMIsAGlobalVariable(operand(copy, 1)) &&
            LLVMIsGlobalConstant(operand(copy, 1)) && is_integer_constant(operand(copy, 2), &size) &&
            (uint64_t)size == bridge_object_size(module, variable) && is_only_read(variable, copy) &&
            function_of(copy) == extract->host && !is_in_host_loop(extract, block_of(copy)))
            return operand(copy, 1);
    return NULL;
}

/* The global whose first value is all that `load` can ever see, or NULL. */
static LLVMValueRef table_of(const Extract *extract, LLVMValueRef load)
{
    LLVMModuleRef module = LLVMGetGlobalParent(extract->function);
    LLVMValueRef base = opcode(load) == LLVMLoad && integer_width(load) ? base_of(accessed_pointer(load)) : NULL;
    LLVMValueRef variable = base ? LLVMIsAAllocaInst(input_for(extract, base)) : NULL;
    LLVMValueRef table = variable ? source_of(extract, variable) : LLVMIsAGlobalVariable(base);
    if (!table || !LLVMGetInitializer(table) || bridge_object_size(module, table) > LARGEST_TABLE)
        return NULL;
    return LLVMIsGlobalConstant(table) || (is_internal(table) && is_only_read(table, NULL)) ? table : NULL;
}

static bool has_step_back(LLVMValueRef constant)
{
    int64_t step;
    if (is_integer_constant(constant, &step))
        return step < 0 && step >= -FARTHEST_NEIGHBOUR;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(constant));
    bool is_aggregate = kind == LLVMArrayTypeKind || kind == LLVMStructTypeKind;
    for (unsigned i = 0; is_aggregate && LLVMGetAggregateElement(constant, i); i++)
        if (has_step_back(LLVMGetAggregateElement(constant, i)))
            return true;
    return false;
}

typedef struct {
    Arena *arena;
    const Extract *extract;
    BridgeFlow *flow;
    BridgeLoop *loop;
    Map seen;
} Search;

static bool follows_direction(Search *search, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || !loop_holds(search->flow, search->loop, block_of(value)) ||
        !map_mark(search->arena, &search->seen, value))
        return false;
    LLVMValueRef table = table_of(search->extract, value);
    bool follows = table && has_step_back(LLVMGetInitializer(table));
    for (int i = 0; !follows && i < LLVMGetNumOperands(value); i++)
        follows = follows_direction(search, operand(value, i));
    return follows;
}

static bool is_worth_unrolling(Search *search, int64_t trips)
{
    BasicBlocks blocks = blocks_in(search->loop);
    int64_t size = 0;
    bool streams = false;
    EACH (block, blocks)
        EACH_INSTRUCTION (instruction, block) {
            /* What `restrict` promises within one call would be taken to hold among the copies. */
            if (bridge_loop_of(search->flow, block) != search->loop ||
                calls_intrinsic(instruction, "llvm.experimental.noalias."))
                return false;
            streams |= opcode(instruction) == LLVMStore && follows_direction(search, accessed_pointer(instruction));
            size += trips;
        }
    return streams && size <= LARGEST_UNROLLED;
}

/* Has the extract read the tables as constants. Returns the globals that are not declared so. */
static Values freeze_tables(Arena *arena, const Extract *extract)
{
    Values instructions = instructions_of(arena, extract->function), frozen = {0};
    EACH (load, instructions) {
        LLVMValueRef table = table_of(extract, load), base = table ? base_of(accessed_pointer(load)) : NULL;
        if (LLVMIsAArgument(base))
            LLVMReplaceAllUsesWith(base, table);
        if (table && !LLVMIsGlobalConstant(table)) {
            LLVMSetGlobalConstant(table, true);
            PUSH(arena, frozen, table);
        }
    }
    return frozen;
}

static bool unroll_one(Arena *arena, const Extract *extract)
{
    Search search = {arena, extract, flow_of(arena, extract->function)};
    EACH_BLOCK (header, extract->function) {
        BridgeLoop *loop = search.loop = bridge_loop_of(search.flow, header);
        bool is_inner = loop && bridge_loop_header(loop) == header && bridge_loop_parent(loop);
        int64_t trips = is_inner ? plain_trips(arena, search.flow, loop) : 0;
        if (trips && trips <= MOST_DIRECTIONS && is_worth_unrolling(&search, trips)) {
            unroll_fully(builder_for(arena, extract->function), loop, trips);
            return true;
        }
    }
    return false;
}

void unroll_directions(Arena *arena, Program *program, const Canonicalizer *canonicalizer, const Extract *extract)
{
    while (!assertions_on(program, extract).count && unroll_one(arena, extract)) {
        Values frozen = freeze_tables(arena, extract);
        simplify_extract(canonicalizer, extract->function);
        EACH (table, frozen)
            LLVMSetGlobalConstant(table, false);
    }
}
