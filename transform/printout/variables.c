/* Which variables need a clause, and what holds for all kinds of them. */
#include "transform/printout/variables.h"
#include "analysis/footprint.h"
#include "analysis/structure.h"
#include "analysis/webs.h"

json_object *describe_mention(Mention mention)
{
    json_object *object = json_object_new_object();
    add_text(object, "name", mention.name);
    add_number(object, "line", mention.line);
    add_truth(object, "external", mention.is_external);
    add_truth(object, "in_scope", mention.is_in_scope);
    return object;
}

void add_variable(Printout *printout, Variable variable)
{
    json_object *object = describe_mention(variable.mention);
    add_text(object, "reduction", variable.reduction);
    add_text(object, "extreme", variable.extreme);
    add_text(object, "section", variable.section);
    add_truth(object, "induction", variable.is_induction);
    add_text(object, "step", variable.step);
    add_truth(object, "copies_in", variable.copies_in);
    add_text(object, "last", (const char *[]){NULL, "always", "sometimes", "if-unset"}[variable.last]);
    add_truth(object, "array", variable.is_array);
    add_truth(object, "varying_size", variable.has_varying_size);
    add_truth(object, "named_by_callees", variable.is_named_by_callees);
    add_truth(object, "may_start_unbounded", variable.may_start_unbounded);
    add_truth(object, "drops_nan", variable.drops_nan);
    add_truth(object, "in_register", variable.is_in_register);
    json_object_object_add(object, "aliases", describe_texts(variable.aliases));
    json_object_array_add(json_object_object_get(printout->plan, "variables"), object);
}

void refuse_variable(Printout *printout, const char *name, const char *why)
{
    obstruct(printout, arena_format(printout->arena, "`%s` %s", name ? name : "a temporary", why));
}

bool reads_initial_value(const Nest *nest, const Scalar *scalar)
{
    LLVMValueRef next = next_value(nest->root, scalar->phi);
    for (int i = 0; LLVMIsAPHINode(next) && i < LLVMGetNumOperands(next); i++)
        if (operand(next, i) == initial_value(nest->root, scalar->phi))
            return true;
    return false;
}

LastValue last_value_of(const Nest *nest, const Scalar *scalar)
{
    return in_web(&scalar->web, next_value(nest->root, scalar->phi)) ? LAST_SOMETIMES : LAST_ALWAYS;
}

const char *step_in_elements(Printout *printout, const Scalar *scalar, BridgeType type)
{
    Arena *arena = printout->arena;
    int64_t unit = type.kind == BRIDGE_POINTER ? (int64_t)bridge_type(type.element).size : 1, constant;
    const Formula *step = formula_poly(arena, scalar->step);
    const Formula *elements = in_units(arena, step, unit, false);
    if (!elements || !formula_equal(elements, in_units(arena, step, unit, true)))
        return NULL;
    printout->needs_original |= !formula_is_constant(elements, &constant);
    return spell_formula(&printout->speller, elements, true);
}

static bool is_used_only_in_loop(const Extract *extract, LLVMValueRef address)
{
    EACH_USER (user, address)
        if (opcode(user) == LLVMGetElementPtr ? !is_used_only_in_loop(extract, user)
                                              : !is_annotation(user) && !is_in_host_loop(extract, block_of(user)))
            return false;
    return true;
}

bool belongs_to_iteration(Printout *printout, const Object *object)
{
    Nest *nest = printout->nest;
    LLVMValueRef base = object->base ? host_value(nest, object->base->value) : NULL;
    if (!LLVMIsAAllocaInst(base) || object->table)
        return false;
    return function_of(base) != nest->extract->host ||
           (!holder_of(printout->speller.bindings, base).variable && is_used_only_in_loop(nest->extract, base));
}

void describe_variables(Printout *printout)
{
    Nest *nest = printout->nest;
    describe_registers(printout);
    EACH (object, nest->objects) {
        bool has_copy = false;
        EACH (reference, object->references)
            has_copy |= reference->copy != NULL;
        if (object->is_local && LLVMIsAAllocaInst(object->pointer) &&
            map_get(&nest->extract->moved_variables, object->pointer))
            printout->stack_bytes += (int64_t)bridge_object_size(nest->program->module, object->pointer);
        printout->has_own_storage |= object->is_local || belongs_to_iteration(printout, object);
        if (belongs_to_iteration(printout, object))
            continue;
        if (object->is_cell)
            describe_cells(printout, object);
        else if (has_copy)
            describe_copies(printout, object);
    }
}
