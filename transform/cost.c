#include "analysis/effects.h"
#include "analysis/intervals.h"
#include "analysis/places.h"
#include "analysis/symbols.h"
#include "transform/plan.h"

/* Costs are in simple operations. */
enum { DIVISION_COST = 10, LIBRARY_COST = 60, UNKNOWN_TRIPS = 16, LARGEST_CALLEE_COST = 1 << 20 };

static int64_t cost_of(Nest *nest, LLVMValueRef instruction)
{
    if (is_call(instruction) && !is_annotation(instruction)) {
        Effects effects = effects_of_call(nest->program, instruction);
        if (has_known_body(callee_of(instruction)))
            return effects.size < LARGEST_CALLEE_COST ? (int64_t)effects.size * UNKNOWN_TRIPS : LARGEST_CALLEE_COST;
        return effects.sets_errno || effects.extent || !calls_intrinsic(instruction, "llvm.") ? LIBRARY_COST : 1;
    }
    if (is_division(instruction) || opcode(instruction) == LLVMFDiv)
        return DIVISION_COST;
    return !LLVMIsACastInst(instruction) && !LLVMIsATerminatorInst(instruction) && opcode(instruction) != LLVMPHI &&
           opcode(instruction) != LLVMGetElementPtr && !is_annotation(instruction);
}

const Formula *typical_trips(Nest *nest, Loop *loop)
{
    Arena *arena = nest->arena;
    const Poly *trips = poly_subtract(arena, loop->end, loop->first);
    if (!trips || poly_has_symbol(trips, is_opaque, NULL))
        return formula_constant(arena, UNKNOWN_TRIPS);
    const Formula *typical = formula_poly(arena, trips);
    if (poly_scope(trips)) {
        Interval range = interval_of(nest, trips, place_of(nest, loop->preheader));
        typical = formula_quotient(arena, formula_add(arena, range.low, range.high), formula_constant(arena, 2));
    }
    return typical && !typical->has_scan ? formula_max(arena, typical, formula_constant(arena, 0))
                                         : formula_constant(arena, UNKNOWN_TRIPS);
}

static const Formula *work_of(Nest *nest, Loop *loop, const Map *slice)
{
    Arena *arena = nest->arena;
    int64_t own = 0;
    EACH (block, nest->blocks)
        if (block->loop == loop && !block->is_excluded)
            EACH_INSTRUCTION (instruction, block->ir)
                own += !slice || map_get(slice, instruction) ? cost_of(nest, instruction) : 0;
    const Formula *body = formula_constant(arena, own);
    EACH (child, loop->children)
        if (!child->header->is_excluded)
            body = formula_add(arena, body, work_of(nest, child, slice));
    /* A negative estimate is as good as none, and makes the gate shorter. */
    const Formula *trips = loop->parent ? NULL : formula_poly(arena, poly_subtract(arena, loop->end, loop->first));
    return formula_multiply(arena, trips ? trips : typical_trips(nest, loop), body);
}

const Formula *estimate_work(Nest *nest, const Map *slice)
{
    return work_of(nest, nest->root, slice);
}

static int64_t iterations_of(Nest *nest, Loop *loop)
{
    int64_t trips, inner = 0, total;
    if (!formula_is_constant(typical_trips(nest, loop), &trips) || !loop->end ||
        poly_has_symbol(loop->end, is_opaque, NULL))
        return INT64_MAX;
    EACH (child, loop->children)
        if (!child->header->is_excluded && __builtin_add_overflow(inner, iterations_of(nest, child), &inner))
            return INT64_MAX;
    return __builtin_mul_overflow(trips, inner ? inner : 1, &total) ? INT64_MAX : total;
}

int64_t constant_iterations(Nest *nest)
{
    return nest->has_open_stack ? INT64_MAX : iterations_of(nest, nest->root);
}
