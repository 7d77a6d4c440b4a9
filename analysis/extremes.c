/* Recognizes minima and maxima, and the variables that record where they were found.
 *
 * A comparison of the extreme with a candidate may decide only this: whether the extreme becomes the candidate, and
 * whether positions are set along with it. */
#include "analysis/scalars.h"
#include "analysis/structure.h"
#include "analysis/webs.h"

typedef struct {
    Nest *nest;
    Scalar *scalar;
    const Scalars *all;
    Map explained; /* members that take a candidate, as a comparison decides */
    Scalars positions;
    int test_count, select_count;
} Search;

/* One comparison, and the phi or select by which it updates the extreme. */
typedef struct {
    LLVMValueRef comparison, old, candidate, update;
    LLVMValueRef branch; /* NULL if it steers selects */
    bool outcome;        /* on which the candidate is taken */
} Test;

static bool is_widening(LLVMValueRef value)
{
    return opcode(value) == LLVMSExt || opcode(value) == LLVMZExt || opcode(value) == LLVMFPExt;
}

static LLVMValueRef narrow(LLVMValueRef value, LLVMTypeRef type)
{
    return is_widening(value) && LLVMTypeOf(operand(value, 0)) == type ? operand(value, 0) : value;
}

/* Whether `a` and `b` are of the extreme's type, or both widened from it in the same way. */
static bool are_comparable(LLVMValueRef a, LLVMValueRef b, LLVMTypeRef type)
{
    return LLVMTypeOf(a) == type || (opcode(a) == opcode(b) && narrow(a, type) != a && narrow(b, type) != b);
}

static bool adopt(Search *search, Reduction reduction, LLVMValueRef old)
{
    if (opcode(old) == LLVMZExt && reduction.predicate >= LLVMIntSGT)
        reduction.predicate -= LLVMIntSGT - LLVMIntUGT;
    Reduction *common = &search->scalar->reduction;
    bool agrees = !search->test_count++ || (common->op == reduction.op && common->predicate == reduction.predicate);
    *common = reduction;
    return agrees;
}

static bool is_old(const Search *search, const Test *test, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(search->scalar->phi);
    return narrow(value, type) == narrow(test->old, type);
}

static bool is_candidate(const Search *search, const Test *test, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(search->scalar->phi);
    return is_same_value(search->nest, narrow(value, type), narrow(test->candidate, type));
}

static bool is_decided(const Search *search, const Test *test, LLVMValueRef choice, int input, bool outcome)
{
    if (!test->branch)
        return input == (outcome ? 1 : 2);
    return arrives_by_edge(search->nest, choice, (unsigned)input, test->branch, outcome);
}

/* Whether `update` gives the candidate on `outcome`, perhaps under further conditions, and else the old extreme. */
static bool is_update(const Search *search, const Test *test, LLVMValueRef update, bool outcome)
{
    bool takes = false;
    for (int i = !test->branch; i < LLVMGetNumOperands(update); i++) {
        LLVMValueRef value = operand(update, i);
        bool is_new = is_decided(search, test, update, i, outcome) && is_candidate(search, test, value);
        if (!is_new && !is_old(search, test, value))
            return false;
        takes |= is_new;
    }
    return takes;
}

/* Whether `choice` gives the same value whichever way the comparison goes. */
static bool is_indifferent(const Search *search, const Test *test, LLVMValueRef choice)
{
    LLVMValueRef common = NULL;
    for (int i = !test->branch; i < LLVMGetNumOperands(choice); i++) {
        if (!is_decided(search, test, choice, i, true) && !is_decided(search, test, choice, i, false))
            continue;
        if (common && common != operand(choice, i))
            return false;
        common = operand(choice, i);
    }
    return true;
}

/* Whether `choice` gives a last value something new exactly where the extreme takes the candidate. */
static bool is_position_update(Search *search, const Test *test, LLVMValueRef choice)
{
    EACH (other, *search->all) {
        if (other->kind != SCALAR_LAST || !in_web(&other->web, choice))
            continue;
        for (int i = !test->branch; i < LLVMGetNumOperands(choice); i++) {
            LLVMValueRef extreme = test->branch ? incoming_from(test->update, LLVMGetIncomingBlock(choice, (unsigned)i))
                                                : operand(test->update, i);
            if (in_web(&other->web, operand(choice, i)) != is_old(search, test, extreme))
                return false;
        }
        PUSH(search->nest->arena, search->positions, other);
        return true;
    }
    return false;
}

/* A block starts from another extreme than the sequential loop has there, so it takes either arm at other times. */
static bool is_harmless_arm(const Search *search, const Test *test, bool outcome, const Block *join)
{
    Nest *nest = search->nest;
    LIST(Block *) arm = {0};
    Map seen = {0};
    PUSH(nest->arena, arm, block_for(nest, LLVMGetSuccessor(test->branch, !outcome)));
    for (int i = 0; i < arm.count; i++) {
        Block *block = arm.items[i];
        if (block == join || !map_mark(nest->arena, &seen, block))
            continue;
        if (block->loop != join->loop || !is_behind_edge(nest, test->branch, outcome, block->ir) ||
            block->next.count != (int)LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block->ir)))
            return false;
        EACH_INSTRUCTION (instruction, block->ir) {
            if (LLVMIsATerminatorInst(instruction) || opcode(instruction) == LLVMPHI || is_annotation(instruction) ||
                bridge_is_speculatable(instruction) || is_candidate(search, test, instruction))
                continue;
            if (opcode(instruction) != LLVMLoad || !is_plain_access(instruction))
                return false;
            PUSH(nest->arena, nest->speculated, instruction);
        }
        EACH (next, block->next)
            PUSH(nest->arena, arm, next);
    }
    return true;
}

/* The selects that the comparison steers, or the phis where the arms of its branch join. */
static bool find_choices(const Search *search, Test *test, Values *choices)
{
    Nest *nest = search->nest;
    EACH_USER (user, test->comparison) {
        if (is_conditional_branch(user) && !test->branch)
            test->branch = user;
        else if (opcode(user) == LLVMSelect && operand(user, 1) != test->comparison &&
                 operand(user, 2) != test->comparison)
            PUSH(nest->arena, *choices, user);
        else
            return false;
    }
    if (!test->branch)
        return true;
    const Block *fork = block_around(nest, test->branch), *join = fork->join;
    if (choices->count || fork->next.count != 2 || !join || join->loop != fork->loop ||
        !is_harmless_arm(search, test, true, join) || !is_harmless_arm(search, test, false, join))
        return false;
    EACH_PHI (phi, join->ir)
        PUSH(nest->arena, *choices, phi);
    return true;
}

static bool explain_comparison(Search *search, LLVMValueRef comparison)
{
    const Web *web = &search->scalar->web;
    int own = in_web(web, operand(comparison, 1));
    Test test = {.comparison = comparison, .old = operand(comparison, own), .candidate = operand(comparison, !own)};
    Values choices = {0};
    if (in_web(web, test.candidate) || !are_comparable(test.old, test.candidate, LLVMTypeOf(search->scalar->phi)) ||
        !find_choices(search, &test, &choices))
        return false;
    EACH (choice, choices)
        for (int outcome = 0; outcome < 2 && !test.update && in_web(web, choice); outcome++)
            if (is_update(search, &test, choice, outcome)) {
                test.update = choice;
                test.outcome = outcome;
            }
    Reduction reduction;
    if (!test.update || !is_extreme_test(comparison, own, test.outcome, &reduction) ||
        !adopt(search, reduction, test.old))
        return false;
    EACH (choice, choices)
        if (choice != test.update && !is_indifferent(search, &test, choice) &&
            !is_position_update(search, &test, choice))
            return false;
    map_mark(search->nest->arena, &search->explained, test.update);
    search->select_count += !test.branch;
    search->scalar->comparison = comparison;
    search->scalar->update = test.update;
    return true;
}

static bool explain_intrinsic(Search *search, LLVMValueRef call, Reduction reduction)
{
    const Web *web = &search->scalar->web;
    int own = in_web(web, operand(call, 1));
    LLVMTypeRef type = LLVMTypeOf(search->scalar->phi);
    /* Rounding keeps order, so a wider floating-point candidate changes nothing. */
    bool is_comparable = is_floating(type) || are_comparable(operand(call, own), operand(call, !own), type);
    map_mark(search->nest->arena, &search->explained, call);
    return !in_web(web, operand(call, !own)) && is_comparable && adopt(search, reduction, operand(call, own));
}

/* Whether every member but the `excepted` ones merely hands on a value of the web. */
static bool only_hands_on(const Scalar *scalar, const Map *excepted, const Loop *loop, const Nest *nest)
{
    EACH (member, scalar->web.members) {
        if (member == scalar->phi || map_get(excepted, member) || LLVMIsACmpInst(member) || is_widening(member) ||
            ((opcode(member) == LLVMTrunc || opcode(member) == LLVMFPTrunc) &&
             LLVMTypeOf(member) == LLVMTypeOf(scalar->phi)))
            continue;
        if ((opcode(member) != LLVMPHI && opcode(member) != LLVMSelect) || loop_carrying(nest, member) == loop)
            return false;
        for (int i = 0; i < LLVMGetNumOperands(member); i++)
            if (in_web(&scalar->web, operand(member, i)) == (opcode(member) == LLVMSelect && i == 0))
                return false;
    }
    return in_web(&scalar->web, next_value(loop, scalar->phi));
}

/* Whether a value of a position's web and one of the extreme's always come from the same update. */
static bool go_together(const Search *search, int index, LLVMValueRef position, LLVMValueRef extreme, Map *partners)
{
    const Scalar *own = search->positions.items[index];
    while (in_web(&search->scalar->web, extreme) && LLVMIsACastInst(extreme))
        extreme = operand(extreme, 0);
    if (!in_web(&own->web, position) || !in_web(&search->scalar->web, extreme))
        return !in_web(&own->web, position) && !in_web(&search->scalar->web, extreme);
    if (position == own->phi || extreme == search->scalar->phi)
        return position == own->phi && extreme == search->scalar->phi;
    if (map_get(partners, position))
        return map_get(partners, position) == extreme;
    map_put(search->nest->arena, partners, position, extreme);
    bool is_phi = opcode(position) == LLVMPHI;
    if (opcode(position) != opcode(extreme) ||
        (is_phi ? block_of(position) != block_of(extreme) : operand(position, 0) != operand(extreme, 0)))
        return false;
    for (int i = !is_phi; i < LLVMGetNumOperands(position); i++) {
        LLVMValueRef partner =
            is_phi ? incoming_from(extreme, LLVMGetIncomingBlock(position, (unsigned)i)) : operand(extreme, i);
        if (!go_together(search, index, operand(position, i), partner, partners))
            return false;
    }
    return true;
}

bool find_extreme(Nest *nest, Scalar *scalar, const Scalars *all)
{
    Search search = {.nest = nest, .scalar = scalar, .all = all};
    Loop *loop = loop_carrying(nest, scalar->phi);
    LLVMTypeRef type = LLVMTypeOf(scalar->phi);
    bool is_extreme = integer_width(scalar->phi) > 1 || is_floating(type);
    EACH (member, scalar->web.members) {
        Reduction reduction;
        if (is_extreme && LLVMIsACmpInst(member))
            is_extreme = explain_comparison(&search, member);
        else if (is_extreme && is_extreme_intrinsic(member, &reduction))
            is_extreme = explain_intrinsic(&search, member, reduction);
    }
    is_extreme = is_extreme && search.test_count && only_hands_on(scalar, &search.explained, loop, nest);
    if (search.test_count > 1) {
        is_extreme = is_extreme && !search.positions.count &&
                     (!takes_unordered(scalar->reduction, type) || search.select_count == search.test_count);
        scalar->comparison = scalar->update = NULL;
    }
    for (int i = 0; is_extreme && i < search.positions.count; i++) {
        Map partners = {0};
        LLVMValueRef next = next_value(loop, search.positions.items[i]->phi);
        is_extreme = !takes_unordered(scalar->reduction, type) &&
                     go_together(&search, i, next, next_value(loop, scalar->phi), &partners);
    }
    if (!is_extreme) {
        scalar->reduction = (Reduction){0};
        return false;
    }
    EACH (position, search.positions) {
        position->kind = SCALAR_POSITION;
        position->extreme = scalar;
    }
    return true;
}
