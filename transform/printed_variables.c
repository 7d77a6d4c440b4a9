#include "analysis/counting.h"
#include "analysis/footprint.h"
#include "analysis/liveness.h"
#include "analysis/names.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"
#include "analysis/webs.h"
#include "transform/extract.h"
#include "transform/printout.h"

#include <string.h>

/* What becomes of a private copy: nothing, or the variable gets that of the last iteration, of the last that sets it,
 * or one that no iteration changes. */
typedef enum { LAST_NONE, LAST_ALWAYS, LAST_SOMETIMES, LAST_IF_UNSET } LastValue;

typedef struct {
    Mention mention;
    const char *reduction, *extreme; /* the operator; for a position, the variable with the extreme */
    const char *section, *step;
    bool is_induction, copies_in, is_array, has_varying_size, is_named_by_callees;
    bool may_start_unbounded; /* a floating-point extreme that may be infinite or a NaN before the loop */
    bool drops_nan;           /* as `fmin` and `fmax` do */
    bool is_in_register;      /* so nothing is known of its aliases */
    LastValue last;
    Strings aliases; /* other variables that may point into it */
} Variable;

json_object *describe_mention(Mention mention)
{
    json_object *object = json_object_new_object();
    add_text(object, "name", mention.name);
    add_number(object, "line", mention.line);
    add_truth(object, "external", mention.is_external);
    add_truth(object, "in_scope", mention.is_in_scope);
    return object;
}

static void add_variable(Printout *printout, Variable variable)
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

static void refuse(Printout *printout, const char *name, const char *why)
{
    obstruct(printout, arena_format(printout->arena, "`%s` %s", name ? name : "a temporary", why));
}

static const char *operator_name(Operator op)
{
    return (const char *[]){NULL, "sum", "product", "and", "or", "xor", "min", "max"}[op];
}

/* Whether the extract has turned `x = x && test` into a bitwise operation. */
static bool is_logical(const Nest *nest, const Scalar *scalar)
{
    LLVMValueRef next = next_value(nest->root, scalar->phi);
    return (opcode(next) == LLVMAnd || opcode(next) == LLVMOr) && opcode(operand(next, 1)) == LLVMFreeze;
}

/* A clause compares and adds in the declared type. */
static void check_reduction(Printout *printout, const char *name, Reduction reduction, BridgeType type)
{
    bool is_extreme = reduction.op == OP_MIN || reduction.op == OP_MAX;
    bool compares_signed = reduction.predicate >= LLVMIntSGT,
         compares_unsigned = !compares_signed && reduction.predicate >= LLVMIntUGT;
    if (type.kind == BRIDGE_POINTER || (type.kind == BRIDGE_BOOLEAN && reduction.op <= OP_PRODUCT) ||
        (is_extreme &&
         ((type.kind == BRIDGE_UNSIGNED && compares_signed) || (type.kind == BRIDGE_SIGNED && compares_unsigned))))
        refuse(printout, name, "is reduced as another type than its own, which no clause can say");
}

/* `start` is NULL unless the variable has just one value. */
static void describe_extreme(Variable *variable, Reduction reduction, LLVMTypeRef type, LLVMValueRef start)
{
    LLVMBool is_rounded;
    variable->drops_nan = reduction.intrinsic;
    variable->may_start_unbounded |=
        (reduction.op == OP_MIN || reduction.op == OP_MAX) && is_floating(type) &&
        !(LLVMIsAConstantFP(start) && __builtin_isfinite(LLVMConstRealGetDouble(start, &is_rounded)));
}

static const char *reduction_of(Printout *printout, const Scalar *scalar, const char *name, BridgeType type)
{
    check_reduction(printout, name, scalar->reduction, type);
    if (takes_unordered(scalar->reduction, LLVMTypeOf(scalar->phi)) &&
        !(scalar->comparison && LLVMGetFastMathFlags(scalar->comparison) & LLVMFastMathNoNaNs))
        refuse(printout, name,
               "takes a NaN and drops it again, which a reduction clause does not; use `fmax` or `fmin`, or "
               "give the old value last, as in `x > most ? x : most`");
    if (is_logical(printout->nest, scalar))
        return scalar->reduction.op == OP_AND ? "all" : "any";
    return operator_name(scalar->reduction.op);
}

/* The host's phi that a scalar stands for; NULL for one in memory. */
static LLVMValueRef host_phi_of(const Nest *nest, const Scalar *scalar)
{
    int64_t offset;
    LLVMValueRef store = result_of(nest, scalar->phi);
    return store && bridge_strip_constant_offset(nest->program->module, accessed_pointer(store), &offset) ==
                        LLVMGetLastParam(nest->extract->function)
               ? nest->extract->carried.items[offset / RESULT_SLOT_BYTES]
               : NULL;
}

/* Whether iterations fall back on the value from before the loop, as after `if (fixed) x = ...;`. */
static bool reads_initial_value(const Nest *nest, const Scalar *scalar)
{
    LLVMValueRef next = next_value(nest->root, scalar->phi);
    for (int i = 0; LLVMIsAPHINode(next) && i < LLVMGetNumOperands(next); i++)
        if (operand(next, i) == initial_value(nest->root, scalar->phi))
            return true;
    return false;
}

static LastValue last_value_of(const Nest *nest, const Scalar *scalar)
{
    return in_web(&scalar->web, next_value(nest->root, scalar->phi)) ? LAST_SOMETIMES : LAST_ALWAYS;
}

static bool is_used_after_loop(const Extract *extract, LLVMValueRef phi)
{
    EACH_USER (user, phi)
        if (!is_in_host_loop(extract, block_of(user)))
            return true;
    return false;
}

static const char *step_in_elements(Printout *printout, const Scalar *scalar, BridgeType type)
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

static void describe_position(Printout *printout, const Scalar *scalar, Variable *variable)
{
    LLVMValueRef extreme = host_phi_of(printout->nest, scalar->extreme);
    BridgeBinding holder = extreme ? carried_by_phi(printout->speller.bindings, extreme) : (BridgeBinding){0};
    int predicate = scalar->extreme->reduction.predicate;
    bool keeps_last = is_floating(LLVMTypeOf(scalar->extreme->phi)) ? predicate & 1 : (predicate - LLVMIntUGT) & 1;
    variable->reduction = scalar->extreme->reduction.op == OP_MIN ? "minloc" : "maxloc";
    if (holder.variable && !keeps_last)
        variable->extreme = mention_of(&printout->speller, holder.variable).name;
}

static void describe_register(Printout *printout, LLVMValueRef phi)
{
    Nest *nest = printout->nest;
    BridgeBinding holder = carried_by_phi(printout->speller.bindings, phi);
    const Scalar *scalar = NULL;
    EACH (candidate, nest->scalars)
        scalar = host_phi_of(nest, candidate) == phi ? candidate : scalar;
    Variable variable = {holder.variable ? mention_of(&printout->speller, holder.variable) : (Mention){0},
                         .is_in_register = true};
    BridgeType type = bridge_type(holder.variable ? bridge_declaration(holder.variable).type : NULL);
    if (!scalar || !holder.variable) {
        refuse(printout, variable.mention.name,
               "passes from one iteration to the next in a way that no clause describes");
        return;
    }
    if (type.kind == BRIDGE_RECORD || type.kind == BRIDGE_ARRAY ||
        type.size > (uint64_t)store_size(nest->program->module, LLVMTypeOf(phi)) + sizeof(double) - 1) {
        refuse(printout, scalar_name(nest, scalar->phi), "is a part of a variable, and a clause names only whole ones");
        return;
    }
    if (scalar->reduction.op && !is_counter(nest->extract, phi) && type.kind != BRIDGE_POINTER) {
        variable.reduction = reduction_of(printout, scalar, variable.mention.name, type);
        describe_extreme(&variable, scalar->reduction, LLVMTypeOf(phi),
                         incoming_from(phi, bridge_loop_preheader(nest->extract->host_loop)));
    } else if (scalar->kind == SCALAR_POSITION) {
        describe_position(printout, scalar, &variable);
    } else if (scalar->kind == SCALAR_LAST) {
        variable.last = last_value_of(nest, scalar);
        variable.copies_in = reads_initial_value(nest, scalar);
    } else {
        variable.is_induction = true;
        variable.last = is_used_after_loop(nest->extract, phi) ? LAST_ALWAYS : LAST_NONE;
        variable.step = is_counter(nest->extract, phi) || scalar->kind != SCALAR_INDUCTION
                            ? NULL
                            : step_in_elements(printout, scalar, type);
    }
    add_variable(printout, variable);
}

/* The value from outside the loop that a variable has after each iteration that sets it; or NULL. */
static LLVMValueRef settled_value(const Bindings *bindings, BridgeBinding assigned)
{
    BridgeLoop *loop = bindings->extract->host_loop;
    BindingList latest = latest_bindings(bindings, assigned, bridge_loop_latch(loop), bridge_loop_header(loop));
    LLVMValueRef common = NULL;
    EACH (binding, latest) {
        LLVMValueRef value = binding.value ? without_exit_phis(binding.value) : NULL;
        if (!value)
            continue;
        if ((common && common != value) ||
            (LLVMIsAInstruction(value) && is_in_host_loop(bindings->extract, block_of(value))))
            return NULL;
        common = value;
    }
    return common;
}

/* A variable without a phi is private, unless the phi would have had just one value and has been folded away. */
static void describe_temporary(Printout *printout, BridgeBinding assigned)
{
    const Bindings *bindings = printout->speller.bindings;
    Variable variable = {mention_of(&printout->speller, assigned.variable), .is_in_register = true};
    BridgeTypeKind kind = bridge_type(bridge_declaration(assigned.variable).type).kind;
    LLVMBasicBlockRef preheader = bridge_loop_preheader(bindings->extract->host_loop);
    variable.is_array = kind == BRIDGE_ARRAY;
    EACH (piece, bindings->all) {
        if (piece.variable != assigned.variable ||
            (kind != BRIDGE_RECORD && kind != BRIDGE_ARRAY && piece.block != assigned.block))
            continue;
        LLVMValueRef settled = settled_value(bindings, piece);
        BindingList before = latest_bindings(bindings, piece, preheader, NULL);
        BindingList own = latest_bindings(bindings, piece, bridge_loop_latch(bindings->extract->host_loop), preheader);
        bool is_assigned = false;
        EACH (binding, own)
            is_assigned |= binding.block && is_in_host_loop(bindings->extract, binding.block);
        EACH (binding, before) {
            variable.copies_in |=
                binding.block &&
                (!is_assigned || (settled && binding.value && without_exit_phis(binding.value) == settled));
            variable.last = settled && !binding.block ? LAST_IF_UNSET : variable.last;
        }
    }
    add_variable(printout, variable);
}

static void describe_registers(Printout *printout)
{
    const Bindings *bindings = printout->speller.bindings;
    Map described = {0};
    EACH (phi, bindings->extract->carried) {
        describe_register(printout, phi);
        if (carried_by_phi(bindings, phi).variable)
            map_mark(printout->arena, &described, carried_by_phi(bindings, phi).variable);
    }
    EACH (binding, bindings->all)
        if (!binding.is_storage && is_in_host_loop(bindings->extract, binding.block) &&
            mention_of(&printout->speller, binding.variable).is_in_scope &&
            map_mark(printout->arena, &described, binding.variable))
            describe_temporary(printout, binding);
}

static bool share_origin(LLVMValueRef a, LLVMValueRef b)
{
    enum { MOST_ORIGINS = 16 };
    LLVMValueRef own[MOST_ORIGINS], other[MOST_ORIGINS];
    Values own_list = {own, bridge_underlying_objects(a, own, MOST_ORIGINS)};
    int count = bridge_underlying_objects(b, other, MOST_ORIGINS);
    bool is_shared = own_list.count < 0 || count < 0;
    for (int i = 0; i < count && !is_shared; i++)
        is_shared = is_among(&own_list, other[i]);
    return is_shared;
}

Strings names_for(Printout *printout, const Object *object)
{
    Speller *speller = &printout->speller;
    LLVMValueRef base = host_value(printout->nest, object->base->value);
    Strings names = {0};
    strings_add_once(printout->arena, &names,
                     stored_variable(speller, opcode(base) == LLVMLoad ? accessed_pointer(base) : base).text);
    EACH (binding, speller->bindings->all)
        if (!binding.is_storage && binding.value && is_pointer(binding.value) && share_origin(binding.value, base))
            strings_add_once(printout->arena, &names, mention_of(speller, binding.variable).name);
    return names;
}

/* The variable that an object is, or the pointer through which the loop reaches it. Its name is NULL if there is none.
 */
static Variable variable_for(Printout *printout, const Object *object, Spelled *spelled)
{
    Speller *speller = &printout->speller;
    Nest *nest = printout->nest;
    LLVMValueRef base = host_value(nest, object->base->value);
    *spelled = stored_variable(speller, base);
    if (!spelled->text) {
        Speller trial = *speller;
        *spelled = spell_pointer(&trial, base);
        if (spelled->variable.name && !trial.failure)
            *speller = trial;
    }
    Variable variable = {spelled->variable};
    variable.is_named_by_callees =
        map_get(&printout->callees.globals, opcode(base) == LLVMLoad ? accessed_pointer(base) : base);
    variable.aliases = names_for(printout, object);
    printout->needs_original |= is_kept_apart(nest, object) || nest->exclusions.count;
    if (!variable.mention.name)
        refuse(printout, object_name(nest, object),
               "needs a copy for each thread, and a clause names only whole variables and sections of arrays");
    return variable;
}

static BridgeType scalar_type_of(Spelled variable)
{
    BridgeType type = bridge_type(variable.type);
    if (!variable.is_storage)
        return bridge_type(type.element);
    while (type.kind == BRIDGE_ARRAY)
        type = bridge_type(type.element);
    return type;
}

/* Has the whole of a variable copied to each thread's stack. */
static void copy_whole(Printout *printout, const Object *object, Spelled spelled, Variable *variable)
{
    BridgeType type = bridge_type(spelled.type);
    int64_t size = object_size(printout->nest, object) ? object_size(printout->nest, object) : (int64_t)type.size;
    variable->is_array = type.kind == BRIDGE_ARRAY || !spelled.type;
    variable->has_varying_size = !size;
    printout->stack_bytes += size ? size : MOST_VARYING_BYTES / 4;
    if (!spelled.is_storage)
        refuse(printout, spelled.text,
               "is scratch behind a pointer, and a private clause takes only variables; declare an array in the loop");
    else if (size > MOST_STACK_BYTES || (!size && !LLVMIsAAllocaInst(host_value(printout->nest, object->base->value))))
        refuse(printout, spelled.text,
               "is too large for the stack of each thread, where a clause would put its copies");
    else if (!size)
        strings_add_once(printout->arena, &printout->speller.conditions,
                         arena_format(printout->arena, "sizeof %s <= %d", spelled.text, MOST_VARYING_BYTES / 4));
    printout->needs_original |= !size;
}

/* `bytes` must all exist, since a reduction reads and writes every element of its section. */
static void reduce_section(Printout *printout, Spelled spelled, Interval bytes, Variable *variable)
{
    Speller *speller = &printout->speller;
    Arena *arena = printout->arena;
    int64_t unit = element_size(spelled), constant;
    const Formula *low = simplified(speller, bytes.low),
                  *end = simplified(speller, formula_offset(arena, bytes.high, 1));
    const Formula *first = in_units(arena, low, unit, false), *after = in_units(arena, end, unit, false);
    if (!after && unit)
        after = formula_quotient(arena, end, formula_constant(arena, unit));
    const Formula *length = formula_subtract(arena, after, first);
    if (!length || !unit || unit != (int64_t)scalar_type_of(spelled).size) {
        refuse(printout, spelled.text, "is reduced in a part that no array section describes");
        return;
    }
    spell_test(speller, first);
    if (length->poly) {
        spell_test(speller, formula_offset(arena, length, -1));
        spell_test(speller, formula_subtract(arena, formula_constant(arena, MOST_VARYING_BYTES / unit), length));
    }
    const char *from = spell_formula(speller, first, true), *count = spell_formula(speller, length, true);
    if (!length->poly)
        strings_add_once(arena, &speller->conditions,
                         arena_format(arena, "%s >= 1 && %s <= %d", count, count, (int)(MOST_VARYING_BYTES / unit)));
    variable->section = arena_format(arena, "[%s:%s]", from, count);
    variable->has_varying_size = !formula_is_constant(length, &constant);
    printout->stack_bytes += variable->has_varying_size ? MOST_VARYING_BYTES : constant * unit;
}

/* Whether every iteration of the loops around it makes the access, at subscripts of their counters. If so, adds the
 * conditions that there are iterations. */
static bool is_always_made(Printout *printout, const Reference *reference)
{
    Nest *nest = printout->nest;
    const Block *block = reference->block;
    bool is_made = reference->offset != NULL;
    for (int i = 0; is_made && i < reference->offset->count; i++) {
        int varying = 0;
        const Term *term = &reference->offset->terms[i];
        for (int k = 0; k < term->degree; k++)
            varying += !term->factors[k]->scope ? 0 : term->factors[k]->kind == SYMBOL_COUNTER ? 1 : 2;
        is_made = varying <= 1;
    }
    for (const Loop *loop = block->loop; is_made && loop; block = loop->preheader, loop = loop->parent) {
        is_made = !leaves_early(loop) && !poly_scope(loop->first) && !poly_scope(loop->end) &&
                  bridge_dominates(nest->flow, block->ir, loop->latch->ir);
        if (is_made)
            spell_test(
                &printout->speller,
                formula_poly(printout->arena,
                             poly_offset(printout->arena, poly_subtract(printout->arena, loop->end, loop->first), -1)));
    }
    return is_made;
}

static Interval existing_bytes(Printout *printout, const Copy *copy)
{
    Arena *arena = printout->arena;
    Speller before = printout->speller;
    bool is_exact = true;
    EACH (reference, copy->references)
        is_exact = is_exact && is_always_made(printout, reference);
    if (is_exact)
        return copy->bytes;
    printout->speller = before;
    return (Interval){formula_constant(arena, 0),
                      formula_poly(arena, poly_offset(arena, object_extent(printout->nest, copy->object), -1))};
}

static void describe_reduction_array(Printout *printout, const Copy *copy, Spelled spelled, Variable *variable)
{
    BridgeType element = scalar_type_of(spelled);
    variable->reduction = operator_name(copy->reduction.op);
    variable->is_array = true;
    check_reduction(printout, spelled.text, copy->reduction, element);
    describe_extreme(variable, copy->reduction, copy->element, NULL);
    if (element.kind == BRIDGE_RECORD || (element.kind == BRIDGE_FLOATING) != is_floating(copy->element) ||
        (int64_t)element.size != store_size(printout->nest->program->module, copy->element) ||
        copy->references.count != copy->object->references.count) {
        refuse(printout, spelled.text, "is reduced in a part that no array section describes");
    } else if (spelled.is_storage) {
        copy_whole(printout, copy->object, spelled, variable);
    } else {
        Interval bytes = existing_bytes(printout, copy);
        if (!interval_is_bounded(bytes))
            refuse(printout, spelled.text, "is reduced, and a clause needs its length, which is not known here");
        reduce_section(printout, spelled, bytes, variable);
        printout->needs_original = true;
    }
}

static void describe_copies(Printout *printout, const Object *object)
{
    Spelled spelled;
    Variable variable = variable_for(printout, object, &spelled);
    if (!variable.mention.name)
        return;
    const Copy *reduced = NULL;
    bool is_shared = false;
    EACH (reference, object->references) {
        const Copy *copy = reference->copy;
        is_shared |= !copy && reference->writes;
        reduced = copy && copy->reduction.op ? copy : reduced;
        variable.copies_in |= !copy || copy->copies_in || copy->is_live_after;
        variable.last = copy && copy->is_live_after ? LAST_ALWAYS : variable.last;
    }
    if (reduced) {
        variable.copies_in = false;
        variable.last = LAST_NONE;
        describe_reduction_array(printout, reduced, spelled, &variable);
    } else if (is_shared) {
        refuse(printout, spelled.text, "is scratch only in part, and a private clause takes only whole variables");
    } else {
        copy_whole(printout, object, spelled, &variable);
    }
    add_variable(printout, variable);
}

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
        refuse(printout, scalar_name(nest, cells.items[0].scalar->phi),
               "is a part of a variable, and a clause names only whole ones");
    else if (!exists)
        refuse(printout, spelled.text,
               "is reduced only in some iterations, and no condition can tell that it points anywhere");
    else if (spelled.is_storage)
        copy_whole(printout, object, spelled, variable);
    else
        reduce_section(printout, spelled, (Interval){formula_constant(arena, low), formula_constant(arena, end - 1)},
                       variable);
}

static void describe_cells(Printout *printout, const Object *object)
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
            refuse(printout, spelled.text,
                   "keeps the position of an extreme in memory, which no reduction clause does");
        else if (!cell.scalar->reduction.op && cell.scalar->kind != SCALAR_LAST)
            refuse(printout, spelled.text, "steps along in memory, which no clause describes; use a local variable");
        else if (!cell.scalar->reduction.op && is_live && last_value_of(nest, cell.scalar) == LAST_SOMETIMES)
            refuse(printout, spelled.text,
                   "keeps what some iteration last stored in memory, which no clause describes");
        variable.copies_in |= reads_initial_value(nest, cell.scalar);
    }
    if (printout->obstacle)
        return;
    if (is_reduced && cells.items[0].scalar->reduction.op) {
        variable.copies_in = false;
        reduce_cells(printout, object, cells, spelled, &variable);
    } else if (is_reduced) {
        refuse(printout, spelled.text, "is reduced only in part, and a clause names only whole variables");
    } else {
        copy_whole(printout, object, spelled, &variable);
        variable.last = is_live ? LAST_ALWAYS : LAST_NONE;
        variable.copies_in |= !cells.count || (is_live && bytes != object_size(nest, object));
        EACH (reference, object->references)
            variable.copies_in |= reference->block->loop != NULL;
    }
    add_variable(printout, variable);
}

static bool is_used_only_in_loop(const Extract *extract, LLVMValueRef address)
{
    EACH_USER (user, address)
        if (opcode(user) == LLVMGetElementPtr ? !is_used_only_in_loop(extract, user)
                                              : !is_annotation(user) && !is_in_host_loop(extract, block_of(user)))
            return false;
    return true;
}

/* Whether the object is a temporary of the loop's body, or a variable of that or of a callee: no clause need name it.
 */
static bool belongs_to_iteration(Printout *printout, const Object *object)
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
