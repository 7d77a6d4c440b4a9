#include "transform/builder.h"
#include "transform/extract.h"

static const char always_touched[] = "heddle.always_touched";

/* A scalar at a fixed offset from one base. */
typedef struct {
    int64_t offset, size;
    LLVMTypeRef type;
    Values accesses;
    bool is_written;
} Cell;

typedef struct {
    LLVMValueRef pointer;
    LIST(Cell *) cells;
    bool is_spoiled; /* it is used in other ways too, or one byte belongs to two cells */
} Base;

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    LIST(Base *) bases;
    Map base_of;
} Search;

static Base *base_for(Search *search, LLVMValueRef pointer)
{
    Base *base = map_get(&search->base_of, pointer);
    if (!base) {
        base = NEW(search->arena, Base);
        base->pointer = pointer;
        map_put(search->arena, &search->base_of, pointer, base);
        PUSH(search->arena, search->bases, base);
    }
    return base;
}

static bool is_fixed_base(LLVMValueRef pointer)
{
    return LLVMIsAArgument(pointer) || LLVMIsAGlobalVariable(pointer) ||
           calls_intrinsic(pointer, "llvm.threadlocal.address");
}

static void add_to_cell(Search *search, Base *base, LLVMValueRef access, int64_t offset)
{
    LLVMTypeRef type = accessed_type(access);
    int64_t size = store_size(search->module, type);
    Cell *own = NULL;
    EACH (cell, base->cells) {
        if (cell->offset == offset && cell->type == type)
            own = cell;
        else if (cell->offset < offset + size && offset < cell->offset + cell->size)
            base->is_spoiled = true;
    }
    if (!own) {
        own = NEW(search->arena, Cell);
        *own = (Cell){.offset = offset, .size = size, .type = type};
        PUSH(search->arena, base->cells, own);
    }
    own->is_written |= opcode(access) == LLVMStore;
    base->is_spoiled |= size > 16 || (!is_floating(type) && LLVMGetTypeKind(type) != LLVMIntegerTypeKind &&
                                      LLVMGetTypeKind(type) != LLVMPointerTypeKind);
    PUSH(search->arena, own->accesses, access);
}

static void note_use(Search *search, LLVMValueRef instruction, int index)
{
    LLVMValueRef pointer = operand(instruction, index), base = pointer;
    int64_t offset;
    if (!is_pointer(pointer) || (opcode(instruction) == LLVMGetElementPtr && index == 0))
        return;
    bool is_constant = is_fixed_base(bridge_strip_constant_offset(search->module, pointer, &offset));
    while (opcode(base) == LLVMGetElementPtr)
        base = operand(base, 0);
    base = bridge_strip_constant_offset(search->module, base, &(int64_t){0});
    if (!is_fixed_base(base))
        return;
    if (is_constant && is_plain_access(instruction) && index == (opcode(instruction) == LLVMStore))
        add_to_cell(search, base_for(search, base), instruction, offset);
    else
        base_for(search, base)->is_spoiled = true;
}

bool is_always_touched(LLVMValueRef load)
{
    return bears_mark(load, always_touched);
}

static LLVMBasicBlockRef results_block(LLVMValueRef function)
{
    EACH_BLOCK (block, function) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        if (opcode(end) == LLVMRet && !LLVMIsNull(operand(end, 0)))
            return block;
    }
    return NULL;
}

static void promote(Builder *builder, BridgeFlow *flow, BridgeLoop *loop, const Base *base, const Cell *cell)
{
    unsigned tbaa = metadata_kind(base->pointer, "tbaa");
    LLVMValueRef tag = LLVMGetMetadata(cell->accesses.items[0], tbaa);
    bool is_always = false;
    LLVMValueRef variable = build_variable(builder, cell->type);
    EACH (access, cell->accesses) {
        tag = tag == LLVMGetMetadata(access, tbaa) ? tag : NULL;
        is_always |= bridge_dominates(flow, block_of(access), bridge_loop_latch(loop));
        LLVMSetOperand(access, opcode(access) == LLVMStore, variable);
        LLVMSetAlignment(access, 1);
    }
    build_before(builder, LLVMGetBasicBlockTerminator(bridge_loop_preheader(loop)));
    LLVMValueRef address = offset_pointer(builder, base->pointer, constant_word(builder, cell->offset));
    LLVMValueRef initial = load_at(builder, cell->type, address, 0);
    if (is_always)
        attach_mark(initial, always_touched);
    LLVMBuildStore(builder->ir, initial, variable);

    build_after_phis(builder, bridge_loop_header(loop));
    LLVMValueRef at_header = LLVMBuildLoad2(builder->ir, cell->type, variable, "");
    build_before(builder, LLVMGetBasicBlockTerminator(results_block(builder->function)));
    LLVMSetMetadata(store_at(builder, address, 0, at_header), tbaa, tag);
}

bool promote_cells(Arena *arena, Program *program, LLVMValueRef function)
{
    BridgeFlow *flow = flow_of(arena, function);
    BridgeLoop *loop = loop_of_extract(flow, function);
    if (!loop || !results_block(function))
        return false;
    Search search = {.arena = arena, .module = program->module};
    BasicBlocks blocks = blocks_in(loop);
    EACH (block, blocks)
        EACH_INSTRUCTION (instruction, block)
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                note_use(&search, instruction, i);

    Builder *builder = builder_for(arena, function);
    bool has_promoted = false;
    EACH (base, search.bases)
        EACH (cell, base->cells)
            if (cell->is_written && !base->is_spoiled) {
                promote(builder, flow, loop, base, cell);
                has_promoted = true;
            }
    return has_promoted;
}
