#include "analysis/places.h"

#include "analysis/counting.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"

enum { MOST_JOINED_PATHS = 4, LONGEST_JOINED_PATH = 4 };

static Place *new_place(Nest *nest, Place *parent, Loop *loop, const Condition *condition)
{
    Place *place = NEW(nest->arena, Place);
    *place = (Place){.parent = parent, .loop = loop, .condition = condition};
    return place;
}

/* The entry block states what is known from around the loop as assumptions. */
static Place *place_of_entry(Nest *nest)
{
    Place *outside = nest->entry->place = new_place(nest, NULL, NULL, condition_constant(nest->arena, true));
    const Condition *known = outside->condition;
    EACH_INSTRUCTION (instruction, nest->entry->ir) {
        const Condition *fact = calls_intrinsic(instruction, "llvm.assume")
                                    ? read_condition(nest, operand(instruction, 0), nest->entry)
                                    : NULL;
        /* An alternative would double the pieces of every set. */
        if (fact && fact->kind != CONDITION_OR)
            known = condition_and(nest->arena, known, fact);
    }
    return new_place(nest, NULL, NULL, known);
}

static const Condition *has_started(Nest *nest, const Loop *loop)
{
    return condition_at_least(nest->arena, poly_symbol(nest->arena, loop->counter), loop->first, 0);
}

static Place *place_of_header(Nest *nest, Loop *loop)
{
    Arena *arena = nest->arena;
    const Poly *counter = poly_symbol(arena, loop->counter);
    const Condition *passes = has_started(nest, loop);
    if (loop->end)
        passes = condition_and(arena, passes,
                               condition_or(arena, condition_at_least(arena, loop->end, counter, 0),
                                            condition_at_least(arena, loop->first, counter, 0)));
    return new_place(nest, place_of(nest, loop->preheader), loop, passes);
}

static const Condition *is_complete(Nest *nest, const Loop *loop)
{
    const Poly *counter = poly_symbol(nest->arena, loop->counter);
    return condition_and(nest->arena, has_started(nest, loop), condition_at_least(nest->arena, loop->end, counter, 1));
}

Place *place_of_iterations(Nest *nest, Loop *loop)
{
    return new_place(nest, place_of(nest, loop->preheader), loop, is_complete(nest, loop));
}

bool is_above(const Place *place, const Place *below)
{
    while (below && below != place)
        below = below->parent;
    return below != NULL;
}

static const Condition *switch_condition(Nest *nest, LLVMValueRef dispatch, Block *from, Block *to)
{
    Arena *arena = nest->arena;
    Use use = {from, false};
    const Poly *value = read_value(nest, operand(dispatch, 0), READ_SIGNED, use);
    if (LLVMGetSwitchDefaultDest(dispatch) == to->ir)
        return condition_unknown();
    const Condition *any = condition_constant(arena, false);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(dispatch); i++)
        if (LLVMGetSuccessor(dispatch, i) == to->ir) {
            const Poly *label = read_value(nest, LLVMGetSwitchCaseValue(dispatch, i), READ_SIGNED, use);
            any = condition_or(arena, any, condition_equal(arena, value, label));
        }
    return any;
}

Place *place_of_edge(Nest *nest, Block *from, Block *to)
{
    Place *place = place_of(nest, from);
    Loop *loop = from->loop;
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from->ir);
    if (loop && from == loop->exiting) {
        if (!is_within(to->loop, loop))
            return place;
        return place == loop->header->place ? place_of_iterations(nest, loop)
                                            : new_place(nest, place, loop, is_complete(nest, loop));
    }
    if (LLVMGetNumSuccessors(terminator) == 1)
        return place;
    if (opcode(terminator) == LLVMSwitch)
        return new_place(nest, place, loop, switch_condition(nest, terminator, from, to));
    if (!is_conditional_branch(terminator))
        return new_place(nest, place, loop, condition_unknown());
    bool side = LLVMGetSuccessor(terminator, 0) == to->ir;
    const Condition *condition = read_condition(nest, LLVMGetCondition(terminator), from);
    place = new_place(nest, place, loop, side ? condition : condition_not(nest->arena, condition));
    place->branch = terminator;
    place->side = side;
    return place;
}

/* The condition for reaching `block` by any of its edges, given that control has passed `above`. */
static const Condition *joined_condition(Nest *nest, Block *block, BasicBlocks predecessors, const Place *above)
{
    if (predecessors.count > MOST_JOINED_PATHS)
        return condition_unknown();
    const Condition *any = condition_constant(nest->arena, false);
    EACH (predecessor, predecessors) {
        if (block_for(nest, predecessor)->loop != block->loop)
            return condition_unknown();
        const Condition *path = condition_constant(nest->arena, true);
        int length = 0;
        for (Place *place = place_of_edge(nest, block_for(nest, predecessor), block); place != above;
             place = place->parent) {
            if (!place || ++length > LONGEST_JOINED_PATH ||
                (!place->branch && place->condition->kind != CONDITION_NOT_NEGATIVE))
                return condition_unknown();
            path = condition_and(nest->arena, path, place->condition);
        }
        any = condition_or(nest->arena, any, path);
    }
    return any;
}

static Place *find_place(Nest *nest, Block *block)
{
    if (block == nest->entry)
        return place_of_entry(nest);
    if (block->loop && block == block->loop->header)
        return place_of_header(nest, block->loop);
    Block *dominator = block_for(nest, bridge_immediate_dominator(nest->flow, block->ir));
    while (dominator->loop != block->loop && dominator->loop)
        dominator = dominator->loop->preheader;
    bool passes_exit_test = block->loop && dominator == block->loop->exiting;
    if (!passes_exit_test && always_reaches(dominator, block))
        return place_of(nest, dominator);
    BasicBlocks predecessors = predecessors_of(nest->arena, block->ir);
    if (predecessors.count == 1 && predecessors.items[0] == dominator->ir)
        return place_of_edge(nest, dominator, block);
    Place *above = place_of(nest, dominator);
    return new_place(nest, above, block->loop, joined_condition(nest, block, predecessors, above));
}

Place *place_of(Nest *nest, Block *block)
{
    if (block->place)
        return block->place;
    if (block->loop)
        count_loop(nest, block->loop);
    /* While a loop's bounds are being found, all that is known inside it is what is known before it. */
    for (Loop *loop = block->loop; loop; loop = loop->parent)
        if (loop->state == LOOP_BEING_COUNTED)
            return new_place(nest, place_of(nest, loop->preheader), block->loop, condition_unknown());
    return block->place = find_place(nest, block);
}

typedef struct {
    const Nest *nest;
    int position;
} Moment;

static bool is_unknown_at(const Symbol *symbol, const void *context)
{
    const Moment *moment = context;
    if (symbol->kind == SYMBOL_LOAD || symbol->kind == SYMBOL_VALUE)
        return symbol->scope ||
               (LLVMIsAInstruction(symbol->value) && position_in_pass(moment->nest, symbol->value) >= moment->position);
    return symbol->scope || poly_has_symbol(symbol->argument, is_unknown_at, context) ||
           (symbol->divisor && poly_has_symbol(symbol->divisor, is_unknown_at, context));
}

/* A test that implies `condition` in the first iteration of `loop` and of those around it, from what is known by then.
 */
static const Formula *holds_at_first(Nest *nest, const Condition *condition, const Loop *loop, Moment moment)
{
    Arena *arena = nest->arena;
    if (condition->kind == CONDITION_AND || condition->kind == CONDITION_OR) {
        const Formula *a = holds_at_first(nest, condition->left, loop, moment),
                      *b = holds_at_first(nest, condition->right, loop, moment);
        return condition->kind == CONDITION_AND ? formula_min(arena, a, b) : formula_max(arena, a, b);
    }
    const Poly *poly = condition->poly;
    for (; loop; loop = loop->parent)
        poly = poly_substitute(arena, poly, loop->counter, loop->first);
    return poly && !poly_has_symbol(poly, is_unknown_at, &moment) ? formula_poly(arena, poly)
                                                                  : formula_constant(arena, -1);
}

const Formula *runs_for_certain(Nest *nest, LLVMValueRef instruction)
{
    Moment moment = {nest, position_in_pass(nest, instruction)};
    bool is_foreseeable = moment.position < nest->first_hazard && !is_among(&nest->speculated, instruction);
    const Formula *all = formula_constant(nest->arena, is_foreseeable ? 0 : -1);
    for (Place *place = place_of(nest, block_around(nest, instruction)); place->loop; place = place->parent)
        all = formula_min(nest->arena, all, holds_at_first(nest, place->condition, place->loop, moment));
    return all ? all : formula_constant(nest->arena, -1);
}
