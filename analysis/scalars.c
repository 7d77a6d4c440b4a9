#include "analysis/scalars.h"

#include "analysis/assertions.h"
#include "analysis/counting.h"
#include "analysis/names.h"
#include "analysis/structure.h"
#include "analysis/webs.h"
#include "support/totals.h"

#include <string.h>

bool is_inexact(Reduction reduction, LLVMTypeRef type)
{
    return is_floating(type) && (reduction.op == OP_SUM || reduction.op == OP_PRODUCT);
}

/* Whether the old value is only ever kept or replaced, never looked at. */
static bool is_only_kept(Nest *nest, const Scalar *scalar)
{
    Loop *loop = loop_carrying(nest, scalar->phi);
    EACH (member, scalar->web.members) {
        bool is_kept =
            opcode(member) == LLVMPHI || (opcode(member) == LLVMSelect && integer_width(operand(member, 0)) &&
                                          !in_web(&scalar->web, operand(member, 0)));
        if (!is_kept || (member != scalar->phi && loop_carrying(nest, member) == loop))
            return false;
    }
    return true;
}

static void classify(Nest *nest, Loop *loop, Scalar *scalar)
{
    LLVMValueRef next = next_value(loop, scalar->phi);
    scalar->step = step_of(nest, scalar->phi);
    scalar->web = web_from(nest, scalar->phi, loop);
    bool feeds_other = false;
    EACH (member, scalar->web.members)
        feeds_other |= member != scalar->phi && loop_carrying(nest, member) == loop;
    if (in_web(&scalar->web, next) && !feeds_other)
        scalar->reduction.op = arithmetic_of(&scalar->web, scalar->phi, NULL);
    if (scalar->reduction.op && !scalar->step)
        scalar->kind = SCALAR_REDUCTION;
    else if (scalar->step || progress_of(nest, scalar->phi, poly_symbol(nest->arena, loop->counter)))
        scalar->kind = SCALAR_INDUCTION;
    else if (is_only_kept(nest, scalar))
        scalar->kind = SCALAR_LAST;
}

Scalars classify_scalars(Nest *nest, Loop *loop)
{
    Scalars scalars = {0};
    EACH_PHI (phi, loop->header->ir) {
        Scalar *scalar = NEW(nest->arena, Scalar);
        scalar->phi = phi;
        classify(nest, loop, scalar);
        PUSH(nest->arena, scalars, scalar);
    }
    EACH (scalar, scalars)
        if (scalar->kind == SCALAR_CARRIED && find_extreme(nest, scalar, &scalars))
            scalar->kind = SCALAR_REDUCTION;
    return scalars;
}

/* The first instruction with a source position that reads, or with `is_write` sets, the scalar. */
static LLVMValueRef typical_use(Nest *nest, const Scalar *scalar, bool is_write)
{
    LLVMValueRef next = next_value(nest->root, scalar->phi);
    for (int steps = 0; is_write && opcode(next) == LLVMPHI && steps < DEEPEST_NEST; steps++)
        next = operand(next, operand(next, 0) == scalar->phi && LLVMGetNumOperands(next) > 1);
    if (is_write)
        return LLVMIsAInstruction(next);
    EACH (member, scalar->web.members)
        if (opcode(member) != LLVMPHI)
            return member;
    return NULL;
}

/* Whether the scalar is a global that only the loop's callees name, such as a counter of calls. No trait of the loop
 * could state it as an induction. */
static bool is_hidden_state(const Nest *nest, const Scalar *scalar)
{
    int64_t offset;
    LLVMValueRef store = result_of(nest, scalar->phi);
    LLVMValueRef global =
        store ? bridge_strip_constant_offset(nest->program->module, accessed_pointer(store), &offset) : NULL;
    if (!LLVMIsAGlobalVariable(global))
        return false;
    EACH_USER (user, global)
        if (!LLVMIsAInstruction(user) || function_of(user) == nest->extract->host)
            return false;
    return true;
}

/* The names of the pointers that hand their values round with this one, in the order of the phis; or none. */
static Strings swapped_with(Nest *nest, const Scalar *scalar)
{
    Values ring = {0};
    LLVMValueRef phi = scalar->phi;
    for (; is_pointer(phi) && loop_carrying(nest, phi) == nest->root && !is_among(&ring, phi);
         phi = next_value(nest->root, phi))
        PUSH(nest->arena, ring, phi);
    Strings names = {0};
    EACH (other, nest->scalars)
        if (phi == scalar->phi && is_among(&ring, other->phi))
            PUSH(nest->arena, names, scalar_name(nest, other->phi));
    return names;
}

static Blocker carried_blocker(Nest *nest, const Scalar *scalar, const char *name)
{
    Arena *arena = nest->arena;
    Strings swapped = swapped_with(nest, scalar);
    if (swapped.count > 1)
        return (Blocker){"dependence",
                         arena_format(arena,
                                      "`%s` trade places, so each iteration goes on from the results of the one before",
                                      strings_join(arena, &swapped, "` and `")),
                         "leave it as it is: the steps of a time loop keep their order, and the loops inside it can "
                         "run in parallel"};
    if (strcmp(name, TEMPORARY_NAME) == 0)
        return (Blocker){"dependence", "this statement carries an intermediate result from one iteration to the next",
                         "write it as a plain sum, minimum or maximum, if it is one"};
    return (Blocker){"dependence",
                     arena_format(arena, "this uses the value that an earlier iteration left in `%s`", name),
                     arena_format(arena,
                                  "compute `%s` from the loop's counter, or store its values in an array in a loop of "
                                  "their own; a sum or a maximum must not be read until the loop ends",
                                  name)};
}

static Blocker strict_blocker(Arena *arena, const char *name)
{
    const char *subject =
        strcmp(name, TEMPORARY_NAME) == 0 ? "this statement's result" : arena_format(arena, "`%s`", name);
    return (Blocker){
        "dependence",
        arena_format(arena, "%s is accumulated in floating point, and `-fheddle-fp=strict` keeps its order", subject),
        "compile with `-fheddle-fp=reorder`, or store the terms in an array and add them up afterwards"};
}

bool is_blamed_scalar(const Nest *nest, const char *name)
{
    EACH (dependence, nest->dependences)
        if (dependence.is_scalar && strcmp(dependence.name, name) == 0)
            return true;
    return false;
}

void check_scalars(Nest *nest)
{
    Arena *arena = nest->arena;
    EACH (scalar, nest->scalars) {
        if (scalar->kind == SCALAR_INDUCTION && !scalar->reduction.op && is_hidden_state(nest, scalar))
            scalar->kind = SCALAR_CARRIED;
        if (scalar->kind == SCALAR_CARRIED && is_asserted_reduction(nest, scalar))
            continue;
        bool is_reordered = scalar->kind == SCALAR_REDUCTION && is_inexact(scalar->reduction, LLVMTypeOf(scalar->phi));
        if (scalar->kind != SCALAR_CARRIED && !(is_reordered && nest->program->options.strict_floating_point))
            continue;
        const char *name = scalar_name(nest, scalar->phi);
        Dependence dependence = {.name = name,
                                 .is_certain = true,
                                 .is_scalar = true,
                                 .depth = 1,
                                 .least = {1},
                                 .greatest = {1},
                                 .source = typical_use(nest, scalar, true),
                                 .sink = typical_use(nest, scalar, false)};
        PUSH(arena, nest->dependences, dependence);
        Blocker blocker = is_reordered ? strict_blocker(arena, name) : carried_blocker(nest, scalar, name);
        blocker.at = dependence.sink;
        blocker.other = dependence.source;
        add_blocker(nest, blocker);
    }
}
