#include "analysis/traits.h"

#include "analysis/liveness.h"
#include "analysis/names.h"

#include <string.h>

static const char *const operator_names[] = {NULL, "sum", "product", "and", "or", "xor", "min", "max"};

static void add_reduction(Arena *arena, Traits *traits, const char *name, const char *op)
{
    PUSH(arena, traits->reductions, (NamedReduction){name, op});
    strings_add_once(arena, &traits->out, name);
}

static bool is_read_later(Nest *nest, LLVMValueRef store)
{
    EACH (access, nest->accesses)
        if (access->instruction == store)
            return is_read_after_loop(nest, access->reference->object, false);
    return true;
}

/* The counter that the exit test reads is the loop's own, and no trait. */
static bool is_loop_counter(const Nest *nest, const Scalar *scalar)
{
    if (!nest->root->exiting)
        return false;
    LLVMValueRef test = LLVMGetCondition(LLVMGetBasicBlockTerminator(nest->root->exiting->ir));
    EACH (other, nest->scalars)
        if (other->step && map_get(&other->web.has, test))
            return other == scalar;
    return false;
}

static void add_scalar(Nest *nest, Traits *traits, const Scalar *scalar, const char *name)
{
    Arena *arena = nest->arena;
    if (scalar->kind == SCALAR_INDUCTION && !is_loop_counter(nest, scalar))
        strings_add_once(arena, &traits->inductions, name);
    if (scalar->reduction.op) {
        add_reduction(arena, traits, name, operator_names[scalar->reduction.op]);
    } else if (scalar->kind == SCALAR_POSITION) {
        add_reduction(arena, traits, name, scalar->extreme->reduction.op == OP_MIN ? "minloc" : "maxloc");
    } else if (scalar->kind == SCALAR_LAST) {
        bool is_live = is_read_later(nest, result_of(nest, scalar->phi));
        strings_add_once(arena, is_live ? &traits->last_privates : &traits->privates, name);
        strings_add_once(arena, is_live ? &traits->out : &traits->locals, name);
    }
}

static void add_scalars(Nest *nest, Traits *traits)
{
    Arena *arena = nest->arena;
    Strings carried = {0}, counters = {0};
    EACH (scalar, nest->scalars) {
        const char *name = scalar_name(nest, scalar->phi);
        strings_add_once(arena, &carried, name);
        if (!nest->finish || result_of(nest, scalar->phi))
            add_scalar(nest, traits, scalar, name);
    }
    EACH (loop, nest->loops)
        EACH_PHI (phi, loop->header->ir)
            if (loop->exiting && operand(LLVMGetCondition(LLVMGetBasicBlockTerminator(loop->exiting->ir)), 0) == phi)
                strings_add_once(arena, &counters, scalar_name(nest, phi));
    Strings assigned = assigned_variables(nest);
    EACH (name, assigned) {
        bool is_carried = false;
        EACH (other, carried)
            is_carried |= strncmp(other, name, strlen(name)) == 0 && strchr(".", other[strlen(name)]);
        if (!is_carried)
            strings_add_once(arena, &traits->privates, name);
        if (!is_carried && !strings_contain(&counters, name))
            strings_add_once(arena, &traits->locals, name);
    }
}

static void add_copy(Nest *nest, Traits *traits, const Copy *copy)
{
    Arena *arena = nest->arena;
    const char *name = object_name(nest, copy->object);
    if (copy->reduction.op) {
        add_reduction(arena, traits, name, operator_names[copy->reduction.op]);
        return;
    }
    if (copy->copies_in) {
        strings_add_once(arena, &traits->first_privates, name);
        strings_add_once(arena, &traits->in, name);
    }
    strings_add_once(arena, copy->is_live_after ? &traits->last_privates : &traits->privates, name);
    strings_add_once(arena, copy->is_live_after ? &traits->out : &traits->locals, name);
}

static void add_objects(Nest *nest, Traits *traits)
{
    Arena *arena = nest->arena;
    EACH (copy, nest->copies)
        add_copy(nest, traits, copy);
    EACH (object, nest->objects) {
        if (object->is_local && map_get(&nest->extract->moved_variables, object->pointer)) {
            strings_add_once(arena, &traits->privates, object_name(nest, object));
            strings_add_once(arena, &traits->locals, object_name(nest, object));
        }
        EACH (reference, object->references)
            if (!object->is_local && object->pointer && !reference->copy && !reference->follows_write &&
                reference->block->loop && strncmp(symbol_name(object->pointer), ".str", 4) != 0)
                strings_add_once(arena, reference->writes ? &traits->out : &traits->in, object_name(nest, object));
    }
}

static Strings guards_in_words(Nest *nest)
{
    Arena *arena = nest->arena;
    Strings words = {0};
    EACH (exclusion, nest->exclusions) {
        const char *name = tested_name(nest, LLVMGetCondition(exclusion.branch));
        strings_add_once(
            arena, &words,
            name ? arena_format(arena, "the test of `%s` keeps the code with side effects from running", name)
                 : "the code with side effects does not run");
    }
    EACH (guard, nest->guards)
        strings_add_once(arena, &words, guard.text);
    EACH (separation, nest->separations) {
        const char *first = object_name(nest, separation.first), *second = object_name(nest, separation.second);
        if (separation.first == separation.second)
            strings_add_once(arena, &words, arena_format(arena, "the rows of `%s` do not overlap", first));
        else if (strcmp(first, second) == 0)
            strings_add_once(arena, &words,
                             arena_format(arena, "the parts of `%s` that it uses %sdo not overlap", first,
                                          separation.may_coincide ? "are the same or " : ""));
        else
            strings_add_once(arena, &words,
                             arena_format(arena, "`%s` and `%s` %sdo not overlap", first, second,
                                          separation.may_coincide ? "are the same array or " : ""));
    }
    EACH (object, nest->beside_errno)
        strings_add_once(arena, &words, arena_format(arena, "`%s` is not `errno`", object_name(nest, object)));
    if (nest->error_slice.count)
        strings_add_once(arena, &words, "no iteration takes an error path");
    return words;
}

Traits traits_of(Nest *nest)
{
    Traits traits = {0};
    if (nest->verdict != VERDICT_SEQUENTIAL)
        traits.guards = guards_in_words(nest);
    add_scalars(nest, &traits);
    add_objects(nest, &traits);
    return traits;
}
