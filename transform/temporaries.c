/* Follows the values of a cut nest from statement to statement, and expands those that cannot be computed again. */
#include "analysis/copies.h"
#include "analysis/footprint.h"
#include "analysis/symbols.h"
#include "analysis/webs.h"
#include "transform/plan.h"

enum { LARGEST_ELEMENT = 16 };

static Statement *owner_of(const Cut *cut, const Block *block)
{
    return map_get(&cut->owners, block);
}

static Temporary *new_temporary(Cut *cut, Loop *loop, LLVMTypeRef element)
{
    int64_t size = store_size(cut->nest->program->module, element);
    if (size > LARGEST_ELEMENT || size & (size - 1))
        return NULL;
    Temporary *temporary = NEW(cut->nest->arena, Temporary);
    *temporary = (Temporary){.loop = loop, .element = element};
    PUSH(cut->nest->arena, cut->temporaries, temporary);
    return temporary;
}

static bool need(Cut *cut, Statement *statement, LLVMValueRef value);

static bool hand_over(Cut *cut, const Block *from, Temporary *temporary, LLVMValueRef value)
{
    PUSH(cut->nest->arena, owner_of(cut, from)->outputs, (Handover){temporary, value});
    return need(cut, owner_of(cut, from), value);
}

/* A loop's variable has one element for all the loop's iterations, which is set before the loop and by each latch. */
static bool receive(Cut *cut, Statement *statement, LLVMValueRef value)
{
    Nest *nest = cut->nest;
    Temporary *temporary = map_get(&cut->temporary_for, value);
    Loop *loop = loop_carrying(nest, value);
    bool is_new = !temporary;
    if (is_new) {
        Loop *around = loop ? loop->parent : owner_of(cut, block_around(nest, value))->loop;
        if (!around || !is_within(statement->loop, around) ||
            !(temporary = new_temporary(cut, around, LLVMTypeOf(value))))
            return false;
        map_put(nest->arena, &cut->temporary_for, value, temporary);
    }
    PUSH(nest->arena, statement->inputs, temporary);
    if (!is_new || !loop)
        return is_within(statement->loop, temporary->loop) &&
               (!is_new || hand_over(cut, block_around(nest, value), temporary, value));
    return hand_over(cut, loop->preheader, temporary, initial_value(loop, value)) &&
           hand_over(cut, loop->latch, temporary, next_value(loop, value));
}

static bool need(Cut *cut, Statement *statement, LLVMValueRef value)
{
    Nest *nest = cut->nest;
    if (!LLVMIsAInstruction(value) || block_around(nest, value) == nest->entry ||
        block_around(nest, value)->is_excluded || !map_mark(nest->arena, &statement->needs, value) ||
        is_loaded_before(nest, value))
        return true;
    if (through_exits(cut, value) != value)
        return need(cut, statement, through_exits(cut, value));
    Loop *loop = loop_carrying(nest, value);
    if (loop && map_get(&cut->is_scheduled, loop)) {
        EACH (scalar, statement->scalars)
            if (phi_in_band(nest, scalar, statement->loop) == value)
                return true;
        if (is_plain_induction(cut, value) && is_within(statement->loop, loop))
            return need(cut, statement, initial_value(loop, value));
        return receive(cut, statement, value);
    }
    const Statement *owner = owner_of(cut, block_around(nest, value));
    if (!is_within(statement->loop, owner->loop))
        return false;
    if (owner != statement && !is_recomputable(cut, value))
        return receive(cut, statement, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!need(cut, statement, operand(value, i)))
            return false;
    return true;
}

/* A reduction of the root must be the business of one statement, which the loops around only hand it to. */
static bool place_scalar(Cut *cut, Scalar *scalar)
{
    Nest *nest = cut->nest;
    Statement *home = NULL;
    EACH (member, scalar->web.members) {
        Loop *loop = loop_carrying(nest, through_exits(cut, member));
        if (loop && map_get(&cut->is_scheduled, loop) && phi_in_band(nest, scalar, loop) == through_exits(cut, member))
            continue;
        if (home && home != owner_of(cut, block_around(nest, member)))
            return false;
        home = owner_of(cut, block_around(nest, member));
    }
    bool may_go_by_rows = nest->keeps_conflicts && restarts_at_nan(scalar);
    LLVMValueRef phi =
        home && (can_be_tiled(nest, scalar) || may_go_by_rows) ? phi_in_band(nest, scalar, home->loop) : NULL;
    if (!phi)
        return false;
    PUSH(nest->arena, home->scalars, scalar);
    return need(cut, home, next_value(home->loop, phi));
}

static bool need_effects(Cut *cut, Statement *statement, bool *has_effects)
{
    EACH (block, statement->blocks)
        EACH_INSTRUCTION (instruction, block->ir) {
            bool is_effect = bridge_has_side_effects(instruction) && !is_annotation(instruction);
            bool is_branch = LLVMIsATerminatorInst(instruction) && block != statement->loop->header;
            *has_effects |= is_effect && !block->is_excluded;
            if ((is_effect || is_branch) && !need(cut, statement, instruction))
                return false;
        }
    return true;
}

LLVMTypeRef common_element(Nest *nest, const References *references)
{
    LLVMTypeRef element = NULL;
    EACH (reference, *references)
        EACH (access, reference->accesses) {
            if (is_call(access->instruction) || !access->offset ||
                (element && element != accessed_type(access->instruction)))
                return NULL;
            element = accessed_type(access->instruction);
            EACH_TERM (term, access->offset)
                if (term->coefficient % store_size(nest->program->module, element))
                    return NULL;
        }
    return element;
}

static bool expand(Cut *cut, const Object *object, const References *references, Interval bytes, Loop *loop)
{
    LLVMTypeRef element = common_element(cut->nest, references);
    Temporary *temporary = loop && element && interval_is_bounded(bytes) ? new_temporary(cut, loop, element) : NULL;
    if (!temporary)
        return false;
    temporary->object = object;
    temporary->bytes = bytes;
    EACH (reference, *references)
        map_put(cut->nest->arena, &cut->temporary_for, reference, temporary);
    return true;
}

/* The deepest scheduled loop whose iterations each use the private object on their own. That is the root at the least,
 * unless it has to be assumed; then it may be NULL. */
static Loop *scratch_loop(Cut *cut, const Object *object, bool must_assume)
{
    Loop *loop = object->references.items[0]->block->loop;
    EACH (reference, object->references)
        loop = common_loop(loop, reference->block->loop);
    while (loop && (loop->parent || must_assume) &&
           (!map_get(&cut->is_scheduled, loop) ||
            !(must_assume ? assume_scratch_of : is_scratch_of)(cut->nest, object, loop)))
        loop = loop->parent;
    return loop;
}

/* Each tile has a frame of its own, so a pointer into a variable means nothing to another. */
static bool passes_pointers_between_tiles(const Cut *cut)
{
    EACH (temporary, cut->temporaries)
        if (cut->nest->keeps_conflicts && LLVMGetTypeKind(temporary->element) == LLVMPointerTypeKind)
            return true;
    return false;
}

/* A variable that one statement uses for itself stays as it is. */
static bool expand_local(Cut *cut, const Object *object)
{
    if (!LLVMIsAAllocaInst(object->pointer))
        return false;
    const Statement *first = owner_of(cut, object->references.items[0]->block);
    Loop *loop = scratch_loop(cut, object, false);
    bool is_confined = loop == first->loop;
    EACH (reference, object->references)
        is_confined &= owner_of(cut, reference->block) == first;
    Interval whole = {formula_constant(cut->nest->arena, 0),
                      formula_constant(cut->nest->arena, object_size(cut->nest, object) - 1)};
    return is_confined || (!passes_pointers_between_tiles(cut) && object_size(cut->nest, object) &&
                           expand(cut, object, &object->references, whole, loop));
}

static bool expand_arrays(Cut *cut)
{
    EACH (copy, cut->nest->copies)
        if (copy->reduction.op || !expand(cut, copy->object, &copy->references, copy->bytes,
                                          scratch_loop(cut, copy->object, copy->copies_in)))
            return false;
    EACH (object, cut->nest->objects)
        if (object->is_unknown || (object->is_local && object->references.count && !expand_local(cut, object)))
            return false;
    return true;
}

static void find_accumulator(const Cut *cut, Statement *statement)
{
    Access *store = NULL;
    int effects = statement->outputs.count + statement->scalars.count;
    EACH (access, statement->accesses)
        if (access->writes && !effects++)
            store = access;
    if (effects != 1 || statement->scalars.count)
        return;
    if (!store) {
        Handover output = statement->outputs.items[0];
        EACH_PHI (phi, statement->loop->header->ir)
            if (map_get(&cut->temporary_for, phi) == output.temporary && map_get(&statement->needs, phi))
                statement->accumulator = (Accumulator){phi, output.value, NULL, output.temporary};
        return;
    }
    int matches = 0;
    EACH (load, statement->accesses)
        if (opcode(load->instruction) == LLVMLoad && opcode(store->instruction) == LLVMStore &&
            load->base == store->base && load->block->loop == statement->loop &&
            store->block->loop == statement->loop && load->position < store->position &&
            poly_equal(load->offset, store->offset) &&
            accessed_type(load->instruction) == accessed_type(store->instruction))
            statement->accumulator =
                matches++ ? (Accumulator){0}
                          : (Accumulator){load->instruction, operand(store->instruction, 0), store, NULL};
}

bool connect_statements(Cut *cut)
{
    Nest *nest = cut->nest;
    EACH (scalar, nest->scalars)
        if (scalar->kind == SCALAR_INDUCTION ? !is_plain_induction(cut, scalar->phi) : !place_scalar(cut, scalar))
            return false;
    bool *has_effects = NEW_ARRAY(nest->arena, bool, cut->statements.count);
    EACH (statement, cut->statements)
        if (!need_effects(cut, statement, &has_effects[statement->index]))
            return false;
    Statements working = {0};
    EACH (statement, cut->statements) {
        if (!has_effects[statement->index] && !statement->outputs.count && !statement->scalars.count)
            continue;
        EACH (access, nest->accesses)
            if (map_get(&statement->needs, access->instruction) && !is_loaded_before(nest, access->instruction) &&
                (owner_of(cut, access->block) == statement || is_recomputable(cut, access->instruction)))
                PUSH(nest->arena, statement->accesses, access);
        find_accumulator(cut, statement);
        statement->index = working.count;
        PUSH(nest->arena, working, statement);
    }
    cut->statements = working;
    return working.count && expand_arrays(cut);
}

const Temporary *temporary_read_by(Cut *cut, const Statement *statement, LLVMValueRef value)
{
    const Temporary *temporary = map_get(&cut->temporary_for, value);
    const Loop *loop = temporary ? loop_carrying(cut->nest, value) : NULL;
    if (loop)
        return is_plain_induction(cut, value) && is_within(statement->loop, loop) ? NULL : temporary;
    return temporary && owner_of(cut, block_around(cut->nest, value))->blocks.items != statement->blocks.items
               ? temporary
               : NULL;
}
