/* The plan of a DO loop. A clause of Fortran names a whole variable wherever that is stored, so memory needs only its
 * name. Guards come by their kinds, since the language itself implies some. */
#include "analysis/footprint.h"
#include "analysis/liveness.h"
#include "analysis/names.h"
#include "analysis/structure.h"
#include "transform/printout/variables.h"

static bool is_named_by_callees(const Printout *printout, const Object *object)
{
    Nest *nest = printout->nest;
    LLVMValueRef base = object->base ? host_value(nest, object->base->value) : NULL;
    int64_t offset;
    while (base) {
        base = bridge_strip_constant_offset(nest->program->module, base, &offset);
        if (opcode(base) != LLVMLoad)
            break;
        base = host_value(nest, accessed_pointer(base));
    }
    return base && map_get(&printout->callees.globals, base);
}

static void describe_cell(Printout *printout, const Object *object, const Scalar *scalar, Variable variable)
{
    Nest *nest = printout->nest;
    if (scalar->reduction.op) {
        variable.reduction = reduction_of(printout, scalar, variable.mention.name, (BridgeType){0});
        describe_extreme(&variable, scalar->reduction, LLVMTypeOf(scalar->phi), NULL);
    } else if (scalar->kind == SCALAR_POSITION) {
        variable.reduction = scalar->extreme->reduction.op == OP_MIN ? "minloc" : "maxloc";
        variable.extreme = keeps_last_position(scalar) ? NULL : scalar_name(nest, scalar->extreme->phi);
    } else {
        variable.is_induction = scalar->kind != SCALAR_LAST;
        variable.copies_in |= !variable.is_induction && reads_initial_value(nest, scalar);
        if (is_read_after_loop(nest, object, false))
            variable.last = variable.is_induction ? LAST_ALWAYS : last_value_of(nest, scalar);
    }
    add_variable(printout, variable);
}

static void describe_in_cells(Printout *printout, const Object *object, Variable variable)
{
    Nest *nest = printout->nest;
    int count = 0;
    EACH (reference, object->references)
        variable.copies_in |= reference->block->loop != NULL;
    EACH (scalar, nest->scalars)
        EACH (access, nest->accesses) {
            if (access->instruction != result_of(nest, scalar->phi) || access->reference->object != object)
                continue;
            if (variable.copies_in && scalar->reduction.op)
                refuse_variable(printout, variable.mention.name,
                                "is reduced only in part, and a clause names only whole variables");
            describe_cell(printout, object, scalar, variable);
            count++;
        }
    variable.copies_in = true;
    variable.last = is_read_after_loop(nest, object, false) ? LAST_ALWAYS : LAST_NONE;
    if (!count)
        add_variable(printout, variable);
}

static void describe_copied(Printout *printout, const Object *object, Variable variable)
{
    const Copy *reduced = NULL;
    EACH (reference, object->references) {
        const Copy *copy = reference->copy;
        if (!copy && reference->writes)
            refuse_variable(printout, variable.mention.name,
                            "is scratch only in part, and a private clause takes only whole variables");
        reduced = copy && copy->reduction.op ? copy : reduced;
        variable.copies_in |= !copy || copy->copies_in || copy->is_live_after;
        variable.last = copy && copy->is_live_after ? LAST_ALWAYS : variable.last;
    }
    if (reduced && reduced->references.count != object->references.count)
        refuse_variable(printout, variable.mention.name,
                        "is reduced only in part, and a clause names only whole variables");
    if (reduced) {
        variable = (Variable){variable.mention, operator_name(reduced->reduction.op),
                              .is_named_by_callees = variable.is_named_by_callees};
        describe_extreme(&variable, reduced->reduction, reduced->element, NULL);
    }
    variable.is_array = true;
    add_variable(printout, variable);
}

static void describe_object(Printout *printout, const Object *object)
{
    Variable variable = {{object_name(printout->nest, object)},
                         .is_named_by_callees = is_named_by_callees(printout, object)};
    bool has_copy = false, is_written = false;
    EACH (reference, object->references) {
        has_copy |= reference->copy != NULL;
        is_written |= reference->writes;
    }
    if (object->is_cell) {
        describe_in_cells(printout, object, variable);
    } else if (has_copy) {
        describe_copied(printout, object, variable);
    } else if (is_written) {
        json_object *entry = append_object(printout->plan, "written");
        add_text(entry, "name", variable.mention.name);
        add_truth(entry, "named_by_callees", variable.is_named_by_callees);
    }
}

/* Integers that wrap around are no Fortran, so those guards are left out. */
static void describe_guards(Printout *printout)
{
    Nest *nest = printout->nest;
    const char *text = nest->exclusions.count    ? "its code with side effects does not run"
                       : nest->error_slice.count ? "no iteration takes an error path"
                                                 : NULL;
    EACH (guard, nest->guards)
        if (guard.kind == GUARD_SCRATCH)
            text = guard.text;
        else if (guard.kind == GUARD_INDEPENDENCE || (guard.kind == GUARD_BOUNDS && guard.holds->has_scan))
            add_text(printout->plan, "guard_of_independence", guard.text);
        else if (guard.kind == GUARD_BOUNDS)
            add_text(printout->plan, "guard_of_bounds", guard.text);
    EACH (separation, nest->separations)
        add_text(printout->plan, "guard_of_overlap",
                 arena_format(printout->arena, "`%s` and `%s` do not overlap", object_name(nest, separation.first),
                              object_name(nest, separation.second)));
    if (text)
        obstruct(printout, arena_format(printout->arena,
                                        "it is parallel only if %s, and Heddle writes no such test in Fortran", text));
}

void describe_fortran_plan(Printout *printout)
{
    Nest *nest = printout->nest;
    describe_guards(printout);
    describe_registers(printout);
    EACH (object, nest->objects)
        if (!object->is_local && !belongs_to_iteration(printout, object))
            describe_object(printout, object);
    add_number(printout->plan, "fewest_trips", fewest_trips_for_team(nest));
    add_truth(printout->plan, "calls", printout->callees.exist);
    add_truth(printout->plan, "unnamed_memory", printout->callees.changing_globals.count);
    if (printout->callees.frame_bytes > MOST_STACK_BYTES)
        obstruct(printout, "an iteration needs more than 1 MiB of stack, which no directive can ask for");
}
