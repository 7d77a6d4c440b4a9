#include "analysis/webs.h"

#include "analysis/effects.h"
#include "analysis/symbols.h"

enum { DEEPEST_COMPARISON = 8 };

Web web_from(Nest *nest, LLVMValueRef seed, const Loop *loop)
{
    Web web = {0};
    map_mark(nest->arena, &web.has, seed);
    PUSH(nest->arena, web.members, seed);
    for (int i = 0; i < web.members.count; i++) {
        if (LLVMIsACmpInst(web.members.items[i]))
            continue;
        EACH_USER (user, web.members.items[i]) {
            const Block *block = block_around(nest, user);
            if (block && is_within(block->loop, loop) && !block->is_excluded && map_mark(nest->arena, &web.has, user))
                PUSH(nest->arena, web.members, user);
        }
    }
    return web;
}

bool in_web(const Web *web, LLVMValueRef value)
{
    return map_get(&web->has, value) != NULL;
}

static Operator operator_of(const Web *web, LLVMValueRef member)
{
    bool left = in_web(web, operand(member, 0)),
         right = LLVMGetNumOperands(member) > 1 && in_web(web, operand(member, 1));
    if (calls_intrinsic(member, "llvm.fmuladd.") || calls_intrinsic(member, "llvm.fma."))
        return !left && !right ? OP_SUM : OP_NONE;
    if (left == right)
        return OP_NONE;
    switch (opcode(member)) {
    case LLVMAdd:
    case LLVMFAdd:
        return OP_SUM;
    case LLVMSub:
    case LLVMFSub:
        return left ? OP_SUM : OP_NONE;
    case LLVMMul:
    case LLVMFMul:
        return OP_PRODUCT;
    case LLVMAnd:
        return OP_AND;
    case LLVMOr:
        return OP_OR;
    case LLVMXor:
        return OP_XOR;
    default:
        return OP_NONE;
    }
}

/* Whether `member` hands on the accumulated value as it is, or in a type that holds at least as much of it. */
static bool passes_on(const Web *web, LLVMValueRef member, LLVMValueRef seed)
{
    switch (opcode(member)) {
    case LLVMSelect:
        return !in_web(web, operand(member, 0)) && in_web(web, operand(member, 1)) && in_web(web, operand(member, 2));
    case LLVMPHI:
        for (int i = 0; i < LLVMGetNumOperands(member); i++)
            if (!in_web(web, operand(member, i)))
                return false;
        return true;
    case LLVMTrunc:
        return integer_width(member) >= integer_width(seed);
    case LLVMFPTrunc:
        return LLVMTypeOf(member) == LLVMTypeOf(seed);
    default:
        return opcode(member) == LLVMZExt || opcode(member) == LLVMSExt || opcode(member) == LLVMFPExt;
    }
}

Operator arithmetic_of(const Web *web, LLVMValueRef seed, LLVMValueRef sink)
{
    Operator common = OP_NONE;
    if (!integer_width(seed) && !is_floating(LLVMTypeOf(seed)))
        return OP_NONE;
    EACH (member, web->members) {
        if (member == seed || member == sink || passes_on(web, member, seed))
            continue;
        Operator own = operator_of(web, member);
        if (own == OP_NONE || (common != OP_NONE && own != common))
            return OP_NONE;
        common = own;
    }
    return common;
}

static bool is_same_within(Nest *nest, LLVMValueRef a, LLVMValueRef b, int depth)
{
    if (a == b)
        return true;
    if (!depth || !opcode(a) || opcode(a) != opcode(b) || LLVMTypeOf(a) != LLVMTypeOf(b) ||
        LLVMGetNumOperands(a) != LLVMGetNumOperands(b))
        return false;
    if (opcode(a) == LLVMLoad)
        return symbol_for(nest, a, false) == symbol_for(nest, b, false);
    if (opcode(a) == LLVMCall) {
        Effects effects = effects_of_call(nest->program, a);
        if (effects.hazard || effects.reads || effects.writes || effects.reads_anything || effects.allocates ||
            effects.read_globals.count || effects.written_globals.count)
            return false;
    } else if (!LLVMIsABinaryOperator(a) && !LLVMIsACastInst(a) && opcode(a) != LLVMFNeg) {
        return false;
    }
    for (int i = 0; i < LLVMGetNumOperands(a); i++)
        if (!is_same_within(nest, operand(a, i), operand(b, i), depth - 1))
            return false;
    return true;
}

bool is_same_value(Nest *nest, LLVMValueRef a, LLVMValueRef b)
{
    return is_same_within(nest, a, b, DEEPEST_COMPARISON);
}

bool is_extreme_intrinsic(LLVMValueRef value, Reduction *reduction)
{
    static const struct {
        const char *prefix;
        Reduction reduction;
    } known[] = {
        {"llvm.smin.", {OP_MIN, LLVMIntSLT, NULL}},   {"llvm.smax.", {OP_MAX, LLVMIntSGT, NULL}},
        {"llvm.umin.", {OP_MIN, LLVMIntULT, NULL}},   {"llvm.umax.", {OP_MAX, LLVMIntUGT, NULL}},
        {"llvm.minnum.", {OP_MIN, 0, "llvm.minnum"}}, {"llvm.maxnum.", {OP_MAX, 0, "llvm.maxnum"}},
    };
    for (int i = 0; i < COUNT(known); i++)
        if (calls_intrinsic(value, known[i].prefix)) {
            *reduction = known[i].reduction;
            return true;
        }
    return false;
}

/* A floating-point predicate is a set of outcomes, a bit for each. */
enum { REAL_EQUAL = 1, REAL_GREATER = 2, REAL_LESS = 4, REAL_UNORDERED = 8, REAL_ANY = 15 };

bool is_extreme_test(LLVMValueRef comparison, int own, bool outcome, Reduction *reduction)
{
    if (opcode(comparison) == LLVMFCmp) {
        int outcomes = (int)LLVMGetFCmpPredicate(comparison) ^ (outcome ? 0 : REAL_ANY);
        int order = outcomes & (REAL_GREATER | REAL_LESS);
        if (order != REAL_GREATER && order != REAL_LESS)
            return false;
        outcomes ^= own == 0 ? REAL_GREATER | REAL_LESS : 0;
        *reduction = (Reduction){outcomes & REAL_GREATER ? OP_MAX : OP_MIN, outcomes, NULL};
        return true;
    }
    /* Each group of integer predicates goes: greater, greater or equal, less, less or equal. */
    int predicate = (int)LLVMGetICmpPredicate(comparison);
    if (predicate < LLVMIntUGT || !integer_width(operand(comparison, 0)))
        return false;
    int group = predicate >= LLVMIntSGT ? LLVMIntSGT : LLVMIntUGT;
    int kind = (predicate - group) ^ (outcome ? 0 : 3) ^ (own == 0 ? 2 : 0);
    *reduction = (Reduction){kind < 2 ? OP_MAX : OP_MIN, group + kind, NULL};
    return true;
}

bool takes_unordered(Reduction reduction, LLVMTypeRef type)
{
    return is_floating(type) && (reduction.predicate & REAL_UNORDERED);
}
