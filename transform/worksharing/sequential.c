/* Turns a worksharing construct into a plain loop over all its iterations, and notes what its directive asserts. */
#include "transform/pragmas.h"
#include "transform/worksharing/draft.h"

/* Whether iterations can count on running in one thread after certain others, or can find out that they do. */
static bool may_rely_on_order(const Draft *draft, const Construct *construct)
{
    int64_t chunk = INT64_MAX;
    is_integer_constant(operand(construct->init, (int)LLVMGetNumArgOperands(construct->init) - 1), &chunk);
    int carried = 0;
    EACH_PHI (phi, bridge_loop_header(construct->loop)) {
        bool is_read = false;
        EACH_USER (user, phi)
            is_read |= loop_holds(draft->flow, construct->loop, block_of(user));
        carried += is_read;
    }
    bool has_state = carried > 1;
    LLVMValueRef asking = construct->next ? construct->next : construct->init;
    EACH (own, construct->privates) {
        bool is_bound = false;
        EACH_USER (user, own.variable)
            is_bound |= user == asking;
        has_state |= own.copies_in && !own.is_reduced && !is_bound;
    }
    bool knows_its_threads = draft->may_have_one_thread || (draft->has_stated_size && !construct->next);
    return chunk > 1 || has_state || construct->shared->has_lost_exclusion || knows_its_threads;
}

static void assert_independence(Draft *draft, const Construct *construct)
{
    Program *program = draft->worksharing->program;
    LLVMBasicBlockRef header = bridge_loop_header(construct->loop);
    int line = position_of(draft->arena, bridge_loop_location(construct->loop)).line;
    bool is_ordered = may_rely_on_order(draft, construct);
    anchor_assertion(program, header, NULL,
                     (Assertion){is_ordered ? ASSERT_HINT : ASSERT_INDEPENDENT, .text = construct->shared->text,
                                 .line = line, .is_directive = true});
    EACH (own, construct->privates) {
        if (is_ordered || own.is_local || (is_scalar_variable(own.variable) && !own.is_passed))
            continue;
        /* The analysis must see for itself how to copy a variable whose contents matter. */
        bool is_scratch = !own.copies_in && !own.copies_out && !own.is_reduced &&
                          LLVMIsAConstantInt(operand(own.variable, 0)) &&
                          LLVMConstIntGetZExtValue(operand(own.variable, 0)) == 1;
        anchor_assertion(program, header, own.variable,
                         (Assertion){is_scratch ? ASSERT_PRIVATE : ASSERT_BUFFERED,
                                     .text = own.is_reduced ? "omp reduction" : "omp private", .line = line,
                                     .is_directive = true, .means_variable = true, .is_named = true});
    }
}

/* Leaves the loop over chunks after the first. */
static void take_one_chunk(Draft *draft, BridgeLoop *chunks, LLVMValueRef finish)
{
    LLVMBasicBlockRef latch = bridge_loop_latch(chunks), header = bridge_loop_header(chunks), exit = NULL;
    BasicBlocks blocks = blocks_in(chunks);
    EACH (block, blocks) {
        BasicBlocks successors = successors_of(draft->arena, block);
        EACH (successor, successors)
            if (!loop_holds(draft->flow, chunks, successor) &&
                bridge_dominates(draft->flow, successor, block_of(finish)))
                exit = successor;
    }
    EACH_PHI (phi, exit) {
        LLVMValueRef value = operand(phi, 0);
        if (LLVMIsAPHINode(value) && block_of(value) == header)
            value = incoming_from(value, latch);
        LLVMAddIncoming(phi, &value, &latch, 1);
    }
    redirect(builder_for(draft->arena, draft->function), latch, exit);
}

/* A static schedule's bounds start as those of the whole loop. */
static void take_all_iterations(Draft *draft, const Construct *construct)
{
    place_loop(LLVMGetBasicBlockTerminator(bridge_loop_latch(construct->loop)), keyword_of(construct));
    if (construct->chunks)
        take_one_chunk(draft, construct->chunks, construct->finish);
    if (construct->next) {
        Builder *builder = builder_for(draft->arena, draft->function);
        build_before(builder, construct->next);
        for (int bound = 3; bound <= 4; bound++)
            LLVMBuildStore(builder->ir, operand(construct->init, bound), operand(construct->next, bound));
        LLVMReplaceAllUsesWith(construct->next, LLVMConstInt(LLVMTypeOf(construct->next), 1, false));
        LLVMInstructionEraseFromParent(construct->next);
    }
    LLVMInstructionEraseFromParent(construct->init);
    LLVMInstructionEraseFromParent(construct->finish);
}

void make_sequential(Draft *draft)
{
    EACH (construct, draft->constructs) {
        drop_exclusion(draft, construct);
        assert_independence(draft, construct);
        take_all_iterations(draft, construct);
    }
    /* Each round folds the tests that the one before has made constant. */
    for (int round = 0; round < 2; round++)
        simplify_extract(draft->worksharing->canonicalizer, draft->function);
    EACH (shared, draft->region->loops) {
        LLVMValueRef choice = find_choice(draft->program->module, shared);
        if (choice)
            restore_collapsed_loops(draft, sole_user(choice));
    }
}
