/* The clauses of scalars that are kept in memory. */
#include "analysis/footprint.h"
#include "analysis/liveness.h"
#include "analysis/names.h"
#include "analysis/structure.h"
#include "transform/extract.h"
#include "transform/printout/variables.h"

#include <string.h>

/* Whether the host has touched the memory on every way to the loop. */
static bool is_touched_before(const Nest *nest, LLVMValueRef pointer, int64_t offset)
{
    LLVMBasicBlockRef preheader = bridge_loop_preheader(nest->extract->host_loop);
    if (offset == 0 && !LLVMIsAConstant(pointer))
        EACH_USER (user, pointer)
            if ((opcode(user) == LLVMLoad || opcode(user) == LLVMStore) && accessed_pointer(user) == pointer &&
                bridge_dominates(nest->extract->host_flow, block_of(user), preheader))
                return true;
    return false;
}

typedef struct {
    const Scalar *scalar;
    int64_t offset, size;
} Cell;

typedef LIST(Cell) Cells;

static Cells cells_of(Printout *printout, const Object *object)
{
    Nest *nest = printout->nest;
    Cells cells = {0};
    EACH (scalar, nest->scalars)
        EACH (access, nest->accesses)
            if (access->instruction == result_of(nest, scalar->phi) && access->reference->object == object)
                PUSH(printout->arena, cells,
                     (Cell){scalar, poly_constant_term(access->offset), poly_constant_term(access->size)});
    return cells;
}

static void reduce_cells(Printout *printout, const Object *object, Cells cells, Spelled spelled, Variable *variable)
{
    Nest *nest = printout->nest;
    Arena *arena = printout->arena;
    BridgeType element = scalar_type_of(spelled);
    int64_t low = INT64_MAX, end = INT64_MIN;
    variable->reduction = reduction_of(printout, cells.items[0].scalar, spelled.text, element);
    bool is_uniform = element.kind != BRIDGE_RECORD, exists = true;
    EACH (cell, cells) {
        LLVMValueRef initial = initial_value(nest->root, cell.scalar->phi);
        is_uniform &= cell.scalar->reduction.op && (!spelled.type || cell.size == (int64_t)element.size) &&
                      (!spelled.type || (element.kind == BRIDGE_FLOATING) == is_floating(LLVMTypeOf(initial))) &&
                      strcmp(reduction_of(printout, cell.scalar, spelled.text, element), variable->reduction) == 0;
        describe_extreme(variable, cell.scalar->reduction, LLVMTypeOf(initial), NULL);
        is_uniform &= variable->drops_nan == (cells.items[0].scalar->reduction.intrinsic != NULL);
        low = cell.offset < low ? cell.offset : low;
        end = cell.offset + cell.size > end ? cell.offset + cell.size : end;
        if (spelled.is_storage || is_touched_before(nest, host_value(nest, object->base->value), cell.offset))
            continue;
        exists &= opcode(initial) == LLVMLoad && is_always_touched(initial);
        spell_test(
            &printout->speller,
            formula_poly(arena, poly_offset(arena, poly_subtract(arena, nest->root->end, nest->root->first), -1)));
        printout->needs_original = true;
    }
    EACH (reference, object->references)
        is_uniform &= !reference->block->loop;
    if (!is_uniform)
        refuse_variable(printout, scalar_name(nest, cells.items[0].scalar->phi),
                        "is a part of a variable, and a clause names only whole ones");
    else if (!exists)
        refuse_variable(printout, spelled.text,
                        "is reduced only in some iterations, and no condition can tell that it points anywhere");
    else if (spelled.is_storage)
        copy_whole(printout, object, spelled, variable);
    else
        reduce_section(printout, spelled, (Interval){formula_constant(arena, low), formula_constant(arena, end - 1)},
                       variable);
}

void describe_cells(Printout *printout, const Object *object)
{
    Nest *nest = printout->nest;
    Cells cells = cells_of(printout, object);
    Spelled spelled;
    Variable variable = variable_for(printout, object, &spelled);
    if (!variable.mention.name)
        return;
    bool is_reduced = false, is_live = is_read_after_loop(nest, object, nest->exclusions.count);
    int64_t bytes = 0;
    if (cells.count == 1 && cells.items[0].scalar->kind == SCALAR_INDUCTION && !cells.items[0].scalar->reduction.op &&
        spelled.is_storage && cells.items[0].size == object_size(nest, object)) {
        variable.is_induction = true;
        variable.last = is_live ? LAST_ALWAYS : LAST_NONE;
        variable.step = step_in_elements(printout, cells.items[0].scalar, bridge_type(spelled.type));
        add_variable(printout, variable);
        return;
    }
    EACH (cell, cells) {
        is_reduced |= cell.scalar->reduction.op != OP_NONE;
        bytes += cell.size;
        if (cell.scalar->kind == SCALAR_POSITION)
            refuse_variable(printout, spelled.text,
                            "keeps the position of an extreme in memory, which no reduction clause does");
        else if (!cell.scalar->reduction.op && cell.scalar->kind != SCALAR_LAST)
            refuse_variable(printout, spelled.text,
                            "steps along in memory, which no clause describes; use a local variable");
        else if (!cell.scalar->reduction.op && is_live && last_value_of(nest, cell.scalar) == LAST_SOMETIMES)
            refuse_variable(printout, spelled.text,
                            "keeps what some iteration last stored in memory, which no clause describes");
        variable.copies_in |= reads_initial_value(nest, cell.scalar);
    }
    if (printout->obstacle)
        return;
    if (is_reduced && cells.items[0].scalar->reduction.op) {
        variable.copies_in = false;
        reduce_cells(printout, object, cells, spelled, &variable);
    } else if (is_reduced) {
        refuse_variable(printout, spelled.text, "is reduced only in part, and a clause names only whole variables");
    } else {
        copy_whole(printout, object, spelled, &variable);
        variable.last = is_live ? LAST_ALWAYS : LAST_NONE;
        variable.copies_in |= !cells.count || (is_live && bytes != object_size(nest, object));
        EACH (reference, object->references)
            variable.copies_in |= reference->block->loop != NULL;
    }
    add_variable(printout, variable);
}
