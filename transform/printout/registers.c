/* The clauses of variables that are kept in registers. */
#include "analysis/names.h"
#include "analysis/structure.h"
#include "bridge/fortran.h"
#include "transform/printout/variables.h"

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

static bool is_used_after_loop(const Extract *extract, LLVMValueRef phi)
{
    EACH_USER (user, phi)
        if (!is_in_host_loop(extract, block_of(user)))
            return true;
    return false;
}

bool keeps_last_position(const Scalar *position)
{
    int predicate = position->extreme->reduction.predicate;
    return is_floating(LLVMTypeOf(position->extreme->phi)) ? predicate & 1 : (predicate - LLVMIntUGT) & 1;
}

static void describe_position(Printout *printout, const Scalar *scalar, Variable *variable)
{
    LLVMValueRef extreme = host_phi_of(printout->nest, scalar->extreme);
    BridgeBinding holder = extreme ? carried_by_phi(printout->speller.bindings, extreme) : (BridgeBinding){0};
    variable->reduction = scalar->extreme->reduction.op == OP_MIN ? "minloc" : "maxloc";
    if (holder.variable && !keeps_last_position(scalar))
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
    bool is_fortran = bridge_is_fortran(nest->extract->host);
    /* Flang counts the trips of a DO loop, and carries a counter that is in memory in a register too. */
    if (is_fortran && !holder.variable &&
        (scalar ? scalar->kind == SCALAR_INDUCTION : is_counter(nest->extract, phi))) {
        if (is_used_after_loop(nest->extract, phi))
            add_truth(printout->plan, "leaves_counter", true);
        return;
    }
    if (!scalar || !holder.variable) {
        refuse_variable(printout, variable.mention.name,
                        "passes from one iteration to the next in a way that no clause describes");
        return;
    }
    if (type.kind == BRIDGE_RECORD || type.kind == BRIDGE_ARRAY ||
        (!is_fortran &&
         type.size > (uint64_t)store_size(nest->program->module, LLVMTypeOf(phi)) + sizeof(double) - 1)) {
        refuse_variable(printout, scalar_name(nest, scalar->phi),
                        "is a part of a variable, and a clause names only whole ones");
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
        variable.step = is_fortran || is_counter(nest->extract, phi) || scalar->kind != SCALAR_INDUCTION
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

void describe_registers(Printout *printout)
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
