/* Cuts a nest into statements: the runs of blocks between the loops that a schedule can take over. */
#include "analysis/counting.h"
#include "analysis/symbols.h"
#include "transform/statements.h"

/* LLVM unrolls a loop of fewer constant trips, which is better than any order of them. */
enum { FEWEST_SCHEDULED_TRIPS = 12 };

static bool is_not_affine(const Symbol *symbol, const void *unused)
{
    int64_t divisor;
    if (!symbol->scope || symbol->kind == SYMBOL_COUNTER)
        return false;
    return symbol->kind != SYMBOL_QUOTIENT || !poly_is_constant(symbol->divisor, &divisor) ||
           !is_affine(symbol->argument) || poly_has_symbol(symbol->argument, is_not_affine, unused);
}

bool is_affine(const Poly *poly)
{
    EACH_TERM (term, poly)
        for (int i = 0; term->degree > 1 && i < term->degree; i++)
            if (term->factors[i]->scope)
                return false;
    return !poly_has_symbol(poly, is_not_affine, NULL);
}

static Block *body_of(const Loop *loop)
{
    return loop->header->next.items[!is_within(loop->header->next.items[0]->loop, loop)];
}

bool can_be_scheduled(const Nest *nest, const Loop *loop)
{
    if (leaves_early(loop) || loop->exiting != loop->header || loop->header == loop->latch ||
        loop->header->is_excluded || !is_affine(loop->first) || !is_affine(loop->end) ||
        LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(loop->latch->ir)) != 1 ||
        (loop->parent && !always_reaches(body_of(loop->parent), loop->preheader)))
        return false;
    EACH_INSTRUCTION (instruction, loop->header->ir)
        if (bridge_has_side_effects(instruction) && !is_annotation(instruction))
            return false;
    int64_t trips;
    bool is_long = !poly_differ_by_constant(loop->end, loop->first, &trips) || trips >= FEWEST_SCHEDULED_TRIPS;
    EACH (child, loop->children)
        is_long = is_long || can_be_scheduled(nest, child);
    return is_long;
}

bool is_loaded_before(Nest *nest, LLVMValueRef value)
{
    Symbol **symbols = opcode(value) == LLVMLoad ? (Symbol **)map_get(&nest->symbols_of, value) : NULL;
    for (int i = 0; symbols && i < 2; i++)
        if (symbols[i] && symbols[i]->kind == SYMBOL_LOAD && !symbols[i]->scope && symbols[i]->is_relied_on)
            return !block_around(nest, value)->is_excluded;
    return false;
}

static bool is_data(const Symbol *symbol, const void *unused)
{
    if (symbol->kind == SYMBOL_QUOTIENT)
        return poly_has_symbol(symbol->argument, is_data, unused) || poly_has_symbol(symbol->divisor, is_data, unused);
    return symbol->scope && symbol->kind != SYMBOL_COUNTER;
}

bool is_plain_induction(const Cut *cut, LLVMValueRef phi)
{
    Loop *loop = loop_carrying(cut->nest, phi);
    if (!loop || !map_get(&cut->is_scheduled, loop))
        return false;
    const Poly *progress = progress_of(cut->nest, phi, poly_symbol(cut->nest->arena, loop->counter));
    return progress && !poly_has_symbol(progress, is_data, NULL);
}

LLVMValueRef through_exits(const Cut *cut, LLVMValueRef value)
{
    if (opcode(value) != LLVMPHI || LLVMCountIncoming(value) != 1)
        return value;
    const Block *from = block_for(cut->nest, LLVMGetIncomingBlock(value, 0));
    bool is_exit = from->loop && from == from->loop->header && map_get(&cut->is_scheduled, from->loop);
    return is_exit ? through_exits(cut, operand(value, 0)) : value;
}

static bool find_recomputable(Cut *cut, LLVMValueRef value)
{
    if (is_plain_induction(cut, value))
        return is_recomputable(cut, initial_value(loop_carrying(cut->nest, value), value));
    const Access *access = map_get(&cut->access_of, value);
    bool is_pure = access ? opcode(value) == LLVMLoad && !access->reference->object->is_written &&
                                !access->reference->object->is_local
                          : opcode(value) != LLVMPHI && !bridge_touches_memory(value) &&
                                (is_division(value) || bridge_is_speculatable(value));
    for (int i = 0; is_pure && i < LLVMGetNumOperands(value); i++)
        is_pure = is_recomputable(cut, operand(value, i));
    return is_pure;
}

bool is_recomputable(Cut *cut, LLVMValueRef value)
{
    Nest *nest = cut->nest;
    if (!LLVMIsAInstruction(value) || block_around(nest, value) == nest->entry || is_loaded_before(nest, value))
        return true;
    bool *known = map_get(&cut->recomputable, value);
    if (!known) {
        known = NEW(nest->arena, bool);
        map_put(nest->arena, &cut->recomputable, value, known);
        *known = find_recomputable(cut, value);
    }
    return *known;
}

static bool is_unknown_in(const Symbol *symbol, const void *loop)
{
    return symbol->scope && (symbol->kind != SYMBOL_COUNTER || !is_within(loop, symbol->scope));
}

bool has_plain_address(const Cut *cut, const Statement *statement, const Access *access)
{
    if (!access->offset || poly_has_symbol(access->offset, is_unknown_in, statement->loop))
        return false;
    if (!access->base->scope || map_get(&cut->temporary_for, access->reference))
        return true;
    const Access *row = access->base->kind == SYMBOL_LOAD ? map_get(&cut->access_of, access->base->value) : NULL;
    return row && !row->reference->object->is_written && !row->reference->object->is_local &&
           has_plain_address(cut, statement, row);
}

/* Whether the store that ends `block` also ends a statement: what follows it needs nothing that it has worked out. */
static bool ends_with_store(Cut *cut, const Statement *statement, const Block *block)
{
    LLVMValueRef last = LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(block->ir));
    Loop *loop = block->loop;
    LLVMBasicBlockRef next =
        block->next.count == 1 ? LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block->ir), 0) : NULL;
    if (loop != statement->loop || loop->children.count || block == loop->latch || !next || !last ||
        opcode(last) != LLVMStore || !always_reaches(body_of(loop), block) ||
        predecessors_of(cut->nest->arena, next).count != 1 || opcode(LLVMGetFirstInstruction(next)) == LLVMPHI)
        return false;
    EACH (own, statement->blocks)
        EACH_INSTRUCTION (instruction, own->ir)
            EACH_USER (user, instruction)
                if (!loop_carrying(cut->nest, instruction) &&
                    (map_get(&cut->owners, block_around(cut->nest, user)) != statement ||
                     loop_carrying(cut->nest, user)) &&
                    !is_recomputable(cut, instruction))
                    return false;
    return true;
}

static Loop *scheduled_around(const Cut *cut, Loop *loop)
{
    while (!map_get(&cut->is_scheduled, loop))
        loop = loop->parent;
    return loop;
}

Cut *cut_nest(Nest *nest)
{
    Arena *arena = nest->arena;
    Cut *cut = NEW(arena, Cut);
    cut->nest = nest;
    EACH (loop, nest->loops)
        if (!loop->parent || (map_get(&cut->is_scheduled, loop->parent) && can_be_scheduled(nest, loop)))
            map_mark(arena, &cut->is_scheduled, loop);
    EACH (access, nest->accesses)
        if (!is_call(access->instruction))
            map_put(arena, &cut->access_of, access->instruction, access);

    Statement *open = NULL;
    EACH (block, nest->blocks) {
        if (!is_within(block->loop, nest->root))
            continue;
        if (!open) {
            open = NEW(arena, Statement);
            *open = (Statement){.index = cut->statements.count, .loop = scheduled_around(cut, block->loop)};
            PUSH(arena, cut->statements, open);
        }
        PUSH(arena, open->blocks, block);
        map_put(arena, &cut->owners, block, open);
        Block *next = block->next.count ? block->next.items[0] : NULL;
        bool enters_loop =
            next && next->loop && next->loop->preheader == block && map_get(&cut->is_scheduled, next->loop);
        if (block == open->loop->latch || enters_loop || ends_with_store(cut, open, block)) {
            open->next = block == open->loop->latch ? open->loop->header : next;
            open = NULL;
        }
    }
    return cut;
}
