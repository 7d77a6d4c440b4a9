#include "transform/deferred_extremes.h"

#include "analysis/webs.h"
#include "transform/builder.h"
#include "transform/partials.h"
#include "transform/plan.h"

enum { STRIP_LENGTH = 512 };

/* The selects by which each iteration updates an extreme, and that alone look at it. */
typedef struct {
    LLVMValueRef phi;
    Values updates;
    Reduction reduction;
    bool may_be_negative_zero;
    LLVMValueRef extreme, strip; /* variables */
} Chain;

typedef LIST(Chain) Chains;

typedef struct {
    Builder *builder;
    BridgeFlow *flow;
    BridgeLoop *loop;
} Site;

static int uses_in_loop(const Site *site, LLVMValueRef value)
{
    int count = 0;
    EACH_USER (user, value)
        count += loop_holds(site->flow, site->loop, block_of(user));
    return count;
}

/* The select that goes on from `old` as the chain's others do, or NULL. */
static LLVMValueRef next_update(const Site *site, Chain *chain, LLVMValueRef old)
{
    EACH_USER (update, old) {
        LLVMValueRef test = opcode(update) == LLVMSelect ? LLVMIsAFCmpInst(operand(update, 0)) : NULL;
        if (!test || !has_one_use(test) || uses_in_loop(site, old) != 2 ||
            !loop_holds(site->flow, site->loop, block_of(update)))
            continue;
        int own = operand(test, 1) == old;
        bool outcome = operand(update, 2) == old;
        LLVMValueRef candidate = operand(update, outcome ? 1 : 2);
        Reduction reduction;
        if (operand(test, own) != old || operand(test, !own) != candidate || candidate == old ||
            !is_extreme_test(test, own, outcome, &reduction) || !takes_unordered(reduction, LLVMTypeOf(old)) ||
            (chain->updates.count && reduction.predicate != chain->reduction.predicate))
            return NULL;
        chain->reduction = reduction;
        chain->may_be_negative_zero |= !bridge_never_negative_zero(site->builder->module, candidate);
        return update;
    }
    return NULL;
}

static Chains chains_of(const Site *site)
{
    Arena *arena = site->builder->arena;
    Chains chains = {0};
    EACH_PHI (phi, bridge_loop_header(site->loop)) {
        Chain chain = {phi};
        LLVMValueRef last = incoming_from(phi, bridge_loop_latch(site->loop)), value = phi;
        while (value != last && (value = next_update(site, &chain, value)) && block_of(value) != block_of(phi))
            PUSH(arena, chain.updates, value);
        if (chain.updates.count && LAST(chain.updates) == last && uses_in_loop(site, last) == 1)
            PUSH(arena, chains, chain);
    }
    return chains;
}

/* Whether the loop is innermost, calls nothing, and ends only by a test in its header that may be repeated. */
static bool can_be_stripped(const Site *site)
{
    LLVMBasicBlockRef header = bridge_loop_header(site->loop);
    LLVMValueRef test = LLVMGetBasicBlockTerminator(header);
    if (!bridge_loop_is_simplified(site->loop) || !is_conditional_branch(test) ||
        loop_holds(site->flow, site->loop, LLVMGetSuccessor(test, 1)))
        return false;
    BasicBlocks blocks = blocks_in(site->loop);
    EACH (block, blocks) {
        BasicBlocks successors = successors_of(site->builder->arena, block);
        EACH (successor, successors)
            if (bridge_loop_of(site->flow, successor) != site->loop &&
                (block != header || successor != LAST(successors)))
                return false;
        EACH_INSTRUCTION (instruction, block)
            if ((block == header && bridge_has_side_effects(instruction)) ||
                (is_call(instruction) && !calls_intrinsic(instruction, "llvm.")))
                return false;
    }
    return true;
}

static LLVMValueRef slot_of(Builder *builder, const Chain *chain, LLVMValueRef index)
{
    return LLVMBuildInBoundsGEP2(builder->ir, LLVMTypeOf(chain->phi), chain->strip, &index, 1, "");
}

static LLVMValueRef value_of(Builder *builder, LLVMValueRef variable)
{
    return LLVMBuildLoad2(builder->ir, LLVMGetAllocatedType(variable), variable, "");
}

static void offer(Builder *builder, const Chain *chain, LLVMValueRef candidate)
{
    LLVMValueRef old = value_of(builder, chain->extreme);
    LLVMValueRef takes = LLVMBuildFCmp(builder->ir, (LLVMRealPredicate)chain->reduction.predicate, candidate, old, "");
    LLVMBuildStore(builder->ir, LLVMBuildSelect(builder->ir, takes, candidate, old, ""), chain->extreme);
}

/* Folds the strip's first candidates in any order into `best`. Returns whether their order matters after all. */
static LLVMValueRef build_quick_fold(Builder *builder, const Chain *chain, LLVMValueRef length, LLVMValueRef best)
{
    LLVMBuilderRef ir = builder->ir;
    LLVMTypeRef type = LLVMTypeOf(chain->phi);
    LLVMBuildStore(ir, identity_of((Reduction){chain->reduction.op}, type), best);
    Count count = begin_count(builder, constant_word(builder, 0), length, constant_word(builder, 1));
    LLVMValueRef pair[] = {value_of(builder, best),
                           LLVMBuildLoad2(ir, type, slot_of(builder, chain, count.counter), "")};
    LLVMValueRef better =
        build_intrinsic(builder, chain->reduction.op == OP_MAX ? "llvm.maximum" : "llvm.minimum", type, pair, 2);
    LLVMSetFastMathFlags(better, LLVMFastMathNoSignedZeros);
    LLVMBuildStore(ir, better, best);
    end_count(builder, count);
    LLVMRealPredicate is_odd = chain->may_be_negative_zero ? LLVMRealUEQ : LLVMRealUNO;
    return LLVMBuildOr(ir, LLVMBuildFCmp(ir, is_odd, value_of(builder, best), LLVMConstNull(type), ""),
                       LLVMBuildIsNull(ir, length, ""), "");
}

static void build_fold(Builder *builder, const Chain *chain, LLVMValueRef iterations)
{
    LLVMValueRef length = build_multiple(builder, iterations, chain->updates.count);
    LLVMValueRef best = build_variable(builder, LLVMTypeOf(chain->phi));
    LLVMBasicBlockRef otherwise = begin_if(builder, build_quick_fold(builder, chain, length, best));
    LLVMBasicBlockRef after = new_block(builder, "folded");
    Count count = begin_count(builder, constant_word(builder, 0), length, constant_word(builder, 1));
    offer(builder, chain,
          LLVMBuildLoad2(builder->ir, LLVMTypeOf(chain->phi), slot_of(builder, chain, count.counter), ""));
    forbid_unrolling(builder, end_count(builder, count));
    LLVMBuildBr(builder->ir, after);
    build_in(builder, otherwise);
    offer(builder, chain, value_of(builder, best));
    end_if(builder, after);
}

/* The group by which the loop's accesses are known to be independent, or NULL. */
static LLVMValueRef access_group_in(const Site *site, unsigned kind)
{
    BasicBlocks blocks = blocks_in(site->loop);
    EACH (block, blocks)
        EACH_INSTRUCTION (access, block)
            if (LLVMGetMetadata(access, kind))
                return LLVMGetMetadata(access, kind);
    return NULL;
}

/* Has the loop store the chain's candidates. Its phi then keeps the value that it starts with. */
static void collect(const Site *site, Chain *chain, LLVMValueRef iteration)
{
    Builder *builder = site->builder;
    LLVMTypeRef type = LLVMTypeOf(chain->phi);
    unsigned group = metadata_kind(chain->phi, "llvm.access.group");
    chain->strip =
        build_variable(builder, LLVMArrayType2(type, (uint64_t)STRIP_LENGTH * (unsigned)chain->updates.count));
    for (int i = 0; i < chain->updates.count; i++) {
        LLVMValueRef update = chain->updates.items[i];
        LLVMValueRef candidate = operand(update, operand(update, 1) == chain->phi ? 2 : 1);
        build_before(builder, update);
        LLVMValueRef index =
            build_sum(builder, build_multiple(builder, iteration, chain->updates.count), constant_word(builder, i));
        LLVMSetMetadata(LLVMBuildStore(builder->ir, candidate, slot_of(builder, chain, index)), group,
                        access_group_in(site, group));
        LLVMReplaceAllUsesWith(update, chain->phi);
        bridge_delete_if_dead(update);
    }
}

/* Ends the loop after a strip at the latest, and returns the number of iterations within the strip. */
static LLVMValueRef limit_to_strip(const Site *site, LLVMBasicBlockRef again)
{
    Builder *builder = site->builder;
    LLVMBasicBlockRef header = bridge_loop_header(site->loop), latch = bridge_loop_latch(site->loop);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(header);
    build_before(builder, LLVMGetFirstInstruction(header));
    LLVMValueRef iteration = build_phi(builder, constant_word(builder, 0), again, NULL, NULL);
    build_before(builder, LLVMGetBasicBlockTerminator(latch));
    LLVMAddIncoming(iteration, (LLVMValueRef[]){build_sum(builder, iteration, constant_word(builder, 1))}, &latch, 1);
    build_before(builder, branch);
    LLVMValueRef has_room = build_is_less(builder, iteration, constant_word(builder, STRIP_LENGTH));
    LLVMSetCondition(branch, LLVMBuildAnd(builder->ir, LLVMGetCondition(branch), has_room, ""));
    return iteration;
}

/* Each phi starts from a variable, which the end of a strip sets for the next. Returns the variables by phi. */
static Map carry_over(const Site *site, LLVMValueRef before, LLVMValueRef entry, LLVMValueRef after)
{
    Builder *builder = site->builder;
    Map variables = {0};
    EACH_PHI (phi, bridge_loop_header(site->loop)) {
        unsigned start = LLVMGetIncomingBlock(phi, 0) == bridge_loop_latch(site->loop);
        LLVMValueRef variable = build_variable(builder, LLVMTypeOf(phi));
        map_put(builder->arena, &variables, phi, variable);
        build_before(builder, before);
        LLVMBuildStore(builder->ir, operand(phi, (int)start), variable);
        build_before(builder, entry);
        LLVMSetOperand(phi, start, value_of(builder, variable));
        build_before(builder, after);
        LLVMBuildStore(builder->ir, phi, variable);
    }
    return variables;
}

static void strip_loop(const Site *site, Chains chains)
{
    Builder *builder = site->builder;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(bridge_loop_header(site->loop)),
                 goes_on = LLVMGetCondition(branch);
    LLVMValueRef entry = LLVMGetBasicBlockTerminator(bridge_loop_preheader(site->loop));
    LLVMBasicBlockRef exit = LLVMGetSuccessor(branch, 1);
    LLVMValueRef rest = first_after_phis(exit);
    LLVMValueRef before = bridge_insert_if(constant_truth(builder, true), entry);
    LLVMValueRef after = bridge_insert_if(constant_truth(builder, true), rest);
    Map variables = carry_over(site, before, entry, after);
    LLVMValueRef iteration = limit_to_strip(site, block_of(entry));
    for (Chain *chain = chains.items; chain != chains.items + chains.count; chain++) {
        chain->extreme = map_get(&variables, chain->phi);
        collect(site, chain, iteration);
    }
    LLVMBasicBlockRef folding = block_of(after);
    LLVMInstructionEraseFromParent(after);
    build_in(builder, folding);
    EACH (chain, chains)
        build_fold(builder, &chain, iteration);
    LLVMBuildCondBr(builder->ir, goes_on, block_of(entry), block_of(rest));
    build_before(builder, rest);
    EACH (chain, chains)
        EACH_PHI (result, exit)
            if (operand(result, 0) == chain.phi)
                LLVMReplaceAllUsesWith(result, value_of(builder, chain.extreme));
}

/* Returns whether there was a loop to change. */
static bool strip_one_loop(LLVMValueRef kernel)
{
    SCOPED_ARENA *arena = arena_new();
    Site site = {builder_for(arena, kernel), flow_of(arena, kernel)};
    EACH_BLOCK (header, kernel) {
        site.loop = bridge_loop_of(site.flow, header);
        bool is_fit = site.loop && bridge_loop_header(site.loop) == header && can_be_stripped(&site);
        Chains chains = is_fit ? chains_of(&site) : (Chains){0};
        if (chains.count) {
            strip_loop(&site, chains);
            return true;
        }
    }
    return false;
}

void defer_extremes(const Nest *nest, LLVMValueRef kernel)
{
    bool has_any = false;
    EACH (scalar, nest->scalars)
        has_any |= restarts_at_nan(scalar);
    if (!has_any)
        return;
    /* The folds stay in memory meanwhile, and so are no chains themselves. */
    BridgePasses *passes = bridge_passes_new("sroa<preserve-cfg>,instsimplify,dce,loop-simplify,lcssa");
    bridge_passes_run(passes, kernel);
    bridge_passes_free(passes);
    while (strip_one_loop(kernel))
        continue;
}
