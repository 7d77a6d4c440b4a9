#include "analysis/hazards.h"

#include "analysis/assertions.h"
#include "analysis/counting.h"
#include "analysis/effects.h"
#include "analysis/flang_library.h"
#include "analysis/footprint.h"
#include "analysis/names.h"
#include "analysis/places.h"
#include "analysis/slices.h"
#include "analysis/structure.h"
#include "analysis/symbols.h"
#include "bridge/fortran.h"

#include <string.h>

void check_form(Nest *nest)
{
    Loop *root = nest->root;
    count_loop(nest, root);
    LLVMValueRef test = LLVMGetBasicBlockTerminator(root->header->ir);
    EACH (exit, root->exits)
        if (exit.from != root->exiting)
            test = LLVMGetBasicBlockTerminator(exit.from->ir);
    if (root->exits.count > 1)
        add_blocker(nest,
                    (Blocker){"multiple-exits", "the loop can be left early here, so later iterations may not run",
                              "record the condition in a variable, and act on it after the loop", test, NULL});
    if (!root->end || !nest->finish)
        add_blocker(nest, (Blocker){"not-canonical", "the number of iterations is not known when the loop starts",
                                    "step one counter by a fixed amount towards a bound that the body does not change",
                                    root->exits.count > 1 ? NULL : test, NULL});
}

static void exclude(Nest *nest, const Place *place)
{
    PUSH(nest->arena, nest->exclusions, (Exclusion){place->branch, place->side});
    EACH (block, nest->blocks)
        block->is_excluded |= is_behind_edge(nest, place->branch, place->side, block->ir);
}

static bool has_fixed_branch(Nest *nest, const Place *place)
{
    return place->branch && !scope_of(nest, LLVMGetCondition(place->branch));
}

/* Rules `block` out by the nearest condition around it that is fixed for the nest, if there is one. */
static bool exclude_block(Nest *nest, Block *block)
{
    for (const Place *place = place_of(nest, block); place; place = place->parent)
        if (has_fixed_branch(nest, place) && is_behind_edge(nest, place->branch, place->side, block->ir)) {
            exclude(nest, place);
            return true;
        }
    return false;
}

static const char *describe_call(Arena *arena, LLVMValueRef call, const char *culprit)
{
    const char *callee = callee_of(call) ? symbol_name(callee_of(call)) : NULL;
    if (!callee)
        return culprit && strchr(culprit, ' ') ? arena_format(arena, "code behind %s", culprit) : "this code";
    bool has_source_name = bridge_is_fortran(callee_of(call)) && !LLVMIsDeclaration(callee_of(call));
    const char *name = has_source_name ? function_name(arena, callee_of(call)) : readable_symbol(arena, callee);
    if (!culprit || strcmp(culprit, callee) == 0)
        return arena_format(arena, "`%s`", name);
    return arena_format(arena, strchr(culprit, ' ') ? "`%s`, through %s," : "`%s`, through `%s`,", name,
                        readable_symbol(arena, culprit));
}

Blocker errno_blocker(LLVMValueRef use)
{
    return (Blocker){"unsafe-call", "`errno` is used inside the loop, where it depends on earlier iterations",
                     "test the results themselves, or read `errno` once after the loop", use, NULL};
}

static Blocker blocker_for(Nest *nest, LLVMValueRef instruction, const Effects *effects)
{
    Arena *arena = nest->arena;
    const char *subject = describe_call(arena, instruction, effects->culprit);
    if (effects->hazard == HAZARD_IO)
        return (Blocker){"io", arena_format(arena, "%s does input or output, which must keep its order", subject),
                         "collect the values in an array, and read or print them in a loop of their own", instruction,
                         NULL};
    if (effects->hazard == HAZARD_VOLATILE)
        return (Blocker){"volatile", "volatile and atomic accesses must keep their order",
                         "work on a plain variable in the loop, and store it once afterwards", instruction, NULL};
    if (effects->culprit && strcmp(effects->culprit, "__errno_location") == 0)
        return errno_blocker(instruction);
    if (opcode(instruction) == LLVMAlloca)
        return (Blocker){"unsafe-call", "memory from `alloca` outlasts its iteration, on one thread's stack",
                         "use an array of variable length, or `malloc`", instruction, NULL};
    if (effects->hazard == HAZARD_UNTRACKED_WRITE)
        return (Blocker){"unsafe-call", arena_format(arena, "%s changes memory that cannot be followed", subject),
                         "pass what it changes as an argument, or move the call out of the loop", instruction, NULL};
    return (Blocker){
        "unsafe-call", arena_format(arena, "%s may have effects that depend on the order of calls", subject),
        is_fortran_nest(nest)
            ? "move it out of the loop, or let Heddle see its definition"
            : "move it out of the loop, or let Heddle see its definition; if it only computes a value, declare it "
              "`__attribute__((const))`",
        instruction, NULL};
}

/* Whether the iteration gives the memory back, as for an array of variable length. */
static bool is_released(const Nest *nest, LLVMValueRef allocation)
{
    int position = position_in_pass(nest, allocation);
    EACH (block, nest->blocks)
        EACH_INSTRUCTION (restore, block->ir) {
            LLVMValueRef save =
                calls_intrinsic(restore, "llvm.stackrestore") ? without_exit_phis(operand(restore, 0)) : NULL;
            if (LLVMIsAInstruction(save) && position_in_pass(nest, save) < position &&
                position < position_in_pass(nest, restore))
                return true;
        }
    return false;
}

static Effects effects_in_nest(Nest *nest, LLVMValueRef instruction)
{
    Effects effects = effects_of_instruction(nest->program, instruction);
    if (effects.hazard)
        return effects;
    if (effects.frees && !is_made_in_iteration(nest, operand(instruction, 0)))
        return (Effects){.hazard = HAZARD_UNSAFE, .culprit = "free"};
    if (opcode(instruction) == LLVMAlloca && !is_released(nest, instruction))
        return (Effects){.hazard = HAZARD_UNSAFE};
    if (opcode(instruction) == LLVMInvoke)
        return (Effects){.hazard = HAZARD_UNSAFE, .culprit = "a possible exception"};
    return effects;
}

static bool has_work_left(Nest *nest)
{
    EACH (block, nest->blocks)
        EACH_INSTRUCTION (instruction, block->ir) {
            bool is_work = loop_carrying(nest, instruction)
                               ? !step_of(nest, instruction)
                               : bridge_has_side_effects(instruction) && !is_annotation(instruction);
            if (block->loop && !block->is_excluded && is_work)
                return true;
        }
    return false;
}

void check_side_effects(Nest *nest)
{
    Blocker first_excluded = {0};
    EACH (block, nest->blocks)
        EACH_INSTRUCTION (instruction, block->ir) {
            if (!block->loop || block->is_excluded)
                break;
            Effects effects = effects_in_nest(nest, instruction);
            if (!effects.hazard || is_asserted_safe(nest, instruction, &effects))
                continue;
            if (continues_statement(instruction) && nest->blockers.count)
                continue;
            if (!exclude_block(nest, block))
                add_blocker(nest, blocker_for(nest, instruction, &effects));
            else if (!first_excluded.code)
                first_excluded = blocker_for(nest, instruction, &effects);
        }
    if (first_excluded.code && !has_work_left(nest))
        add_blocker(nest, first_excluded);
}

static bool can_be_repeated(Nest *nest, LLVMValueRef instruction)
{
    Effects effects = effects_of_instruction(nest->program, instruction);
    return opcode(instruction) != LLVMAlloca && !effects.allocates && !effects.sets_errno;
}

/* Collects all that the exit's branch depends on; returns whether that can run alone, before the nest. */
static bool slice_error_exit(Nest *nest, Slice *slice, Exit exit)
{
    int known = slice->members.count;
    slice_value(nest, slice, LLVMGetBasicBlockTerminator(exit.from->ir));
    nest->error_slice = slice->has;
    bool is_pure = true;
    for (int i = known; i < slice->members.count; i++)
        is_pure &= can_be_repeated(nest, slice->members.items[i]);
    EACH (access, nest->accesses)
        if (map_get(&nest->error_slice, access->instruction)) {
            Object *object = access->reference->object;
            object->must_stay = true;
            is_pure &= !object->is_written && !object->is_unknown && !object->is_local;
        }
    /* A scalar that iterations accumulate would be right too, but the test would then cost as much as the loop. */
    EACH (scalar, nest->scalars)
        is_pure &= scalar->kind == SCALAR_INDUCTION || !map_get(&nest->error_slice, scalar->phi);
    return is_pure;
}

void check_error_paths(Nest *nest)
{
    Slice slice = {0};
    EACH (exit, nest->error_exits) {
        if (exit.from->is_excluded)
            continue;
        const Place *edge = place_of_edge(nest, exit.from, block_for(nest, exit.to));
        if (edge->branch == LLVMGetBasicBlockTerminator(exit.from->ir) && has_fixed_branch(nest, edge))
            PUSH(nest->arena, nest->exclusions, (Exclusion){edge->branch, edge->side});
        else if (!slice_error_exit(nest, &slice, exit))
            add_blocker(nest,
                        (Blocker){"multiple-exits",
                                  "the program may end here, on a condition that cannot be tested before the loop",
                                  "check the condition in a loop of its own, before or after this one",
                                  LLVMGetBasicBlockTerminator(exit.from->ir), NULL});
    }
}

static bool can_be_probed(Nest *nest, const Access *access)
{
    Object *object = access->reference->object;
    if (object->table || object->is_unknown || object->is_local || poly_has_symbol(access->offset, is_opaque, NULL))
        return false;
    object->bytes = bytes_touched(nest, object, &object->references);
    PUSH(nest->arena, nest->probed, object);
    return interval_is_bounded(object->bytes);
}

void check_respellings(Nest *nest)
{
    EACH (access, nest->accesses) {
        Object *object = access->reference->object;
        if (is_among(&nest->extract->unchanging, access->instruction)) {
            object->must_stay = true;
            if (object->is_written || object->is_unknown || object->is_local)
                add_blocker(nest, (Blocker){"dependence",
                                            "this is compared with an element that an earlier iteration chose, in an "
                                            "array that the loop changes",
                                            "keep the best value in a variable of its own, beside its position",
                                            access->instruction, NULL});
        }
        if (is_among(&nest->speculated, access->instruction) && !can_be_probed(nest, access))
            add_blocker(nest, (Blocker){"dependence", "whether this is read depends on what earlier iterations found",
                                        "read it in every iteration, if that is safe, or after the loop",
                                        access->instruction, NULL});
    }
}
