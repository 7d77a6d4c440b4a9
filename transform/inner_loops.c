#include "transform/inner_loops.h"

#include "analysis/scalars.h"
#include "analysis/symbols.h"
#include "analysis/webs.h"

enum { LONGEST_DENSE_STEP = 16, LONGEST_NEAR_STEP = 128, VECTOR_GAIN = 5, FORWARDING_CYCLES = 4 };

static const double operation_cycles = 0.3, division_cycles = 4, short_miss_cycles = 0.5, long_miss_cycles = 3;
static const double division_latency = 13, arithmetic_latency = 3, integer_latency = 0.5;

static bool changes_with(const Symbol *symbol, const void *loop)
{
    if (!symbol->scope || symbol->kind == SYMBOL_COUNTER)
        return symbol->scope == loop;
    if (symbol->kind == SYMBOL_VALUE)
        return is_within(symbol->scope, loop);
    return depends_on(symbol->argument, loop) || (symbol->divisor && depends_on(symbol->divisor, loop));
}

bool depends_on(const Poly *poly, const Loop *loop)
{
    return poly_has_symbol(poly, changes_with, loop);
}

Motion motion_of(const Cut *cut, const Access *access, const Loop *loop, int64_t *step)
{
    Arena *arena = cut->nest->arena;
    const Temporary *temporary = map_get(&cut->temporary_for, access->reference);
    *step = 0;
    if (temporary && is_within(temporary->loop, loop))
        return MOTION_DENSE;
    if (!access->offset)
        return MOTION_IRREGULAR;
    if (!access->reference->object->is_local && changes_with(access->base, loop))
        return MOTION_FAR;
    const Poly *slope, *rest = poly_divide(arena, access->offset, poly_symbol(arena, loop->counter), &slope);
    if (!rest || depends_on(rest, loop) || depends_on(slope, loop))
        return MOTION_IRREGULAR;
    if (!poly_is_constant(slope, step) || *step > LONGEST_NEAR_STEP || *step < -LONGEST_NEAR_STEP)
        return MOTION_FAR;
    return !*step                                                      ? MOTION_STILL
           : *step > LONGEST_DENSE_STEP || *step < -LONGEST_DENSE_STEP ? MOTION_NEAR
                                                                       : MOTION_DENSE;
}

bool has_inner_workings(const Cut *cut, const Statement *statement)
{
    EACH (block, statement->blocks)
        if (block->loop != statement->loop && !block->is_excluded)
            return true;
    EACH (access, statement->accesses)
        if (access->reference->object->is_local && !map_get(&cut->temporary_for, access->reference))
            return true;
    return false;
}

static bool is_slow(LLVMValueRef instruction)
{
    return is_division(instruction) || opcode(instruction) == LLVMFDiv ||
           (is_call(instruction) && !calls_intrinsic(instruction, "llvm."));
}

static bool is_arithmetic(LLVMValueRef instruction)
{
    return is_floating(LLVMTypeOf(instruction)) && opcode(instruction) != LLVMLoad && opcode(instruction) != LLVMPHI;
}

/* The longest chain of operations that starts from something that the nest writes. */
static double longest_chain(const Cut *cut, const Statement *statement)
{
    Arena *arena = cut->nest->arena;
    Map chains = {0};
    double longest = 0;
    EACH (block, statement->blocks)
        EACH_INSTRUCTION (instruction, block->ir) {
            const Access *access = map_get(&cut->access_of, instruction);
            bool is_start = access ? !access->writes && access->reference->object->is_written
                                   : loop_carrying(cut->nest, instruction) && map_get(&cut->temporary_for, instruction);
            double *chain = NEW(arena, double);
            *chain = !is_start ? -1 : access && is_floating(LLVMTypeOf(instruction)) ? FORWARDING_CYCLES : 0;
            for (int i = 0; !is_start && i < LLVMGetNumOperands(instruction); i++) {
                const double *before = map_get(&chains, operand(instruction, i));
                double own = is_slow(instruction)         ? division_latency
                             : is_arithmetic(instruction) ? arithmetic_latency
                                                          : integer_latency;
                if (before && *before >= 0 && *before + own > *chain)
                    *chain = *before + own;
            }
            map_put(arena, &chains, instruction, chain);
            longest = *chain > longest ? *chain : longest;
        }
    return longest;
}

static bool add_sum(const Cut *cut, const Statement *statement, LLVMValueRef before, LLVMValueRef end, Webs *sums)
{
    Nest *nest = cut->nest;
    Web web = web_from(nest, before, statement->loop);
    Reduction reduction = {.op = in_web(&web, end) ? arithmetic_of(&web, before, opcode(end) == LLVMStore ? end : NULL)
                                                   : OP_NONE};
    if (!reduction.op || (is_inexact(reduction, LLVMTypeOf(before)) && nest->program->options.strict_floating_point))
        return false;
    PUSH(nest->arena, *sums, web);
    return true;
}

/* Whether `write` either moves on with all else that touches its array, or adds to one place. */
static bool is_harmless_write(const Cut *cut, const Statement *statement, const Access *write, const Loop *loop,
                              Webs *sums)
{
    int64_t step;
    bool is_still = motion_of(cut, write, loop, &step) == MOTION_STILL;
    const Access *old = NULL;
    EACH (other, statement->accesses) {
        bool is_same = other->base == write->base && poly_equal(other->offset, write->offset);
        old = !old && is_same && opcode(other->instruction) == LLVMLoad ? other : old;
        if (!is_same && other->reference->object == write->reference->object && !(is_still && statement->is_isolated))
            return false;
    }
    return !is_still || (old && add_sum(cut, statement, old->instruction, write->instruction, sums));
}

/* Whether all that the loop carries is sums that may be reordered; if so, lists them. */
static bool carries_only_sums(const Cut *cut, const Statement *statement, const Loop *loop, Webs *sums)
{
    EACH (access, statement->accesses)
        if (access->writes && !is_harmless_write(cut, statement, access, loop, sums))
            return false;
    EACH (output, statement->outputs)
        EACH_PHI (phi, statement->loop->header->ir)
            if (map_get(&cut->temporary_for, phi) == output.temporary &&
                !add_sum(cut, statement, phi, output.value, sums))
                return false;
    return true;
}

Cost cost_along(const Cut *cut, const Statement *statement, const Loop *loop, bool is_carried, bool is_short)
{
    Cost cost = {.is_dense = true};
    Map seen = {0};
    bool is_steady = true;
    EACH (access, statement->accesses) {
        int64_t step;
        Motion motion = motion_of(cut, access, loop, &step);
        cost.is_dense &= motion <= MOTION_DENSE;
        is_steady &= motion <= MOTION_NEAR;
        cost.issue += operation_cycles;
        if (motion == MOTION_FAR && map_mark(cut->nest->arena, &seen, access->reference))
            cost.misses += is_short ? short_miss_cycles : long_miss_cycles;
    }
    double dividing = 0;
    EACH (block, statement->blocks)
        EACH_INSTRUCTION (instruction, block->ir) {
            if (!map_get(&statement->needs, instruction) ||
                !(is_arithmetic(instruction) || LLVMIsACmpInst(instruction)))
                continue;
            cost.issue += is_slow(instruction) && is_call(instruction) ? division_cycles : operation_cycles;
            dividing += opcode(instruction) == LLVMFDiv ? division_cycles : 0;
        }
    cost.issue += operation_cycles * (statement->inputs.count + statement->outputs.count);
    /* The divider works beside the other units. */
    cost.issue = dividing > cost.issue ? dividing : cost.issue;
    if (is_carried && !(is_steady && carries_only_sums(cut, statement, loop, &cost.sums))) {
        cost.latency = longest_chain(cut, statement);
        cost.sums.count = 0;
    } else if (cost.is_dense) {
        cost.issue /= VECTOR_GAIN;
    }
    return cost;
}
