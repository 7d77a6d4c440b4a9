#include "transform/extract.h"

#include "analysis/effects.h"
#include "transform/builder.h"
#include "transform/pragmas.h"

#include <llvm-c/DebugInfo.h>

enum { DEEPEST_IMPORT = 8, MOST_FACTS = 8, FARTHEST_FACT = 32 };

/* `left predicate right` holds whenever the loop is entered. */
typedef struct {
    LLVMIntPredicate predicate;
    LLVMValueRef left, right;
    bool truth;
} Fact;

typedef struct {
    Arena *arena;
    Extract *extract;
    Map imported;
    Values recomputed; /* instructions of the host that the extract repeats, operands first */
    LIST(Fact) facts;
} Extraction;

static bool is_inside(const Extract *extract, LLVMBasicBlockRef block)
{
    return loop_holds(extract->host_flow, extract->host_loop, block);
}

/* Whether a stack variable begins its life in the loop and is used only there. */
static bool lives_in_iteration(const Extract *extract, LLVMValueRef variable)
{
    bool starts = false;
    EACH_USER (user, variable) {
        bool is_start = calls_intrinsic(user, "llvm.lifetime.start");
        if (!is_inside(extract, block_of(user)) && (is_start || !is_annotation(user)))
            return false;
        starts |= is_start;
    }
    return starts && LLVMIsAConstant(operand(variable, 0));
}

/* Index arithmetic is repeated, so that the analysis sees how `m = n + 2` or `b = a + n` came about. */
static bool is_worth_repeating(LLVMValueRef value)
{
    switch (opcode(value)) {
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
        return bridge_is_speculatable(value);
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMPtrToInt:
    case LLVMGetElementPtr:
        return true;
    default:
        return calls_intrinsic(value, "llvm.threadlocal.address");
    }
}

static void import(Extraction *extraction, LLVMValueRef value, int depth)
{
    Extract *extract = extraction->extract;
    bool is_outside = LLVMIsAArgument(value) || (LLVMIsAInstruction(value) && !is_inside(extract, block_of(value)));
    if (!is_outside || !map_mark(extraction->arena, &extraction->imported, value))
        return;
    if (LLVMIsAAllocaInst(value) ? lives_in_iteration(extract, value)
                                 : depth < DEEPEST_IMPORT && is_worth_repeating(value)) {
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            import(extraction, operand(value, i), depth + 1);
        PUSH(extraction->arena, extraction->recomputed, value);
    } else {
        PUSH(extraction->arena, extract->inputs, value);
    }
}

static bool is_sized_allocation(LLVMValueRef value)
{
    LLVMValueRef callee = callee_of(value);
    return callee && LLVMIsDeclaration(callee) && is_pointer(value) &&
           (calls_function(value, "malloc") || calls_function(value, "calloc"));
}

static void import_sizes(Extraction *extraction)
{
    EACH (input, extraction->extract->inputs)
        for (int i = 0; is_sized_allocation(input) && i < (int)LLVMGetNumArgOperands(input); i++)
            import(extraction, operand(input, i), 0);
}

static void add_fact(Extraction *extraction, Fact fact)
{
    bool is_relevant = map_get(&extraction->imported, fact.left) || map_get(&extraction->imported, fact.right);
    if (!is_relevant || !integer_width(fact.left) || extraction->facts.count == MOST_FACTS)
        return;
    import(extraction, fact.left, 0);
    import(extraction, fact.right, 0);
    PUSH(extraction->arena, extraction->facts, fact);
}

/* A counter that steps one way without wrapping around never gets behind its start. */
static void add_start_facts(Extraction *extraction, BridgeLoop *outer)
{
    EACH_PHI (phi, bridge_loop_header(outer)) {
        LLVMValueRef next = bridge_loop_is_simplified(outer) ? incoming_from(phi, bridge_loop_latch(outer)) : phi;
        int64_t step;
        if (opcode(next) == LLVMAdd && LLVMGetNSW(next) && operand(next, 0) == phi &&
            is_integer_constant(operand(next, 1), &step) && map_get(&extraction->imported, phi))
            add_fact(extraction, (Fact){step < 0 ? LLVMIntSLE : LLVMIntSGE, phi,
                                        incoming_from(phi, bridge_loop_preheader(outer)), true});
    }
}

static void gather_facts(Extraction *extraction)
{
    BridgeFlow *flow = extraction->extract->host_flow;
    LLVMBasicBlockRef block = bridge_loop_preheader(extraction->extract->host_loop), above;
    for (int steps = 0; steps < FARTHEST_FACT && (above = bridge_immediate_dominator(flow, block));
         steps++, block = above) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(above);
        LLVMValueRef test = is_conditional_branch(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
        BridgeLoop *outer = bridge_loop_of(flow, above);
        bool is_around = !outer || loop_holds(flow, outer, bridge_loop_header(extraction->extract->host_loop));
        if (test && is_around && predecessors_of(extraction->arena, block).count == 1)
            add_fact(extraction, (Fact){LLVMGetICmpPredicate(test), operand(test, 0), operand(test, 1),
                                        LLVMGetSuccessor(branch, 0) == block});
        if (outer && is_around && bridge_loop_header(outer) == above)
            add_start_facts(extraction, outer);
    }
}

/* The regular way out is the header's, or else the first that every iteration passes and that is no error path. */
static void choose_exit(Arena *arena, Extract *extract)
{
    BasicBlocks blocks = blocks_in(extract->host_loop);
    bool is_settled = false;
    EACH (block, blocks) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (is_settled || !is_conditional_branch(branch) ||
            bridge_loop_of(extract->host_flow, block) != extract->host_loop ||
            !bridge_dominates(extract->host_flow, block, bridge_loop_latch(extract->host_loop)))
            continue;
        for (unsigned side = 0; side < 2; side++) {
            LLVMBasicBlockRef target = LLVMGetSuccessor(branch, side);
            if (is_inside(extract, target))
                continue;
            is_settled = !is_error_path(arena, target);
            if (is_settled || !extract->host_exit || block == bridge_loop_latch(extract->host_loop)) {
                extract->host_exiting = block;
                extract->host_exit = target;
            }
            is_settled |= block == blocks.items[0];
        }
    }
}

/* An annotation keeps the size's arithmetic from being deleted. */
static void note_size(Extract *extract, Builder *builder, BridgeMapping *mapping, LLVMValueRef allocation)
{
    Values factors = {0};
    for (int i = 0; i < (int)LLVMGetNumArgOperands(allocation); i++) {
        LLVMValueRef factor = operand(allocation, i);
        if (integer_width(factor) != 64 || (!LLVMIsAConstant(factor) && !bridge_mapped(mapping, factor)))
            return;
        PUSH(builder->arena, factors, mapped_value(mapping, factor));
    }
    if (factors.count)
        map_put(builder->arena, &extract->sizes, mapped_value(mapping, allocation),
                build_intrinsic(builder, "llvm.fake.use", NULL, factors.items, factors.count));
}

static void build_entry(const Extraction *extraction, Builder *builder, BridgeMapping *mapping)
{
    Extract *extract = extraction->extract;
    for (int i = 0; i < extract->inputs.count; i++)
        bridge_map(mapping, extract->inputs.items[i], LLVMGetParam(extract->function, (unsigned)i));
    EACH (original, extraction->recomputed) {
        LLVMValueRef copy = build_copy(builder, original);
        for (int i = 0; i < LLVMGetNumOperands(copy); i++)
            LLVMSetOperand(copy, (unsigned)i, mapped_value(mapping, operand(original, i)));
        bridge_map(mapping, original, copy);
        if (LLVMIsAAllocaInst(copy))
            map_put(extraction->arena, &extract->moved_variables, copy, original);
    }
    EACH (input, extract->inputs)
        if (is_sized_allocation(input))
            note_size(extract, builder, mapping, input);
    EACH (fact, extraction->facts) {
        LLVMValueRef test = LLVMBuildICmp(builder->ir, fact.predicate, mapped_value(mapping, fact.left),
                                          mapped_value(mapping, fact.right), "");
        build_intrinsic(builder, "llvm.assume", NULL,
                        (LLVMValueRef[]){fact.truth ? test : LLVMBuildNot(builder->ir, test, "")}, 1);
    }
}

static void build_results(const Extract *extract, Builder *builder, BridgeMapping *mapping)
{
    for (int i = 0; i < extract->carried.count; i++)
        store_at(builder, LLVMGetLastParam(extract->function), (int64_t)i * RESULT_SLOT_BYTES,
                 bridge_mapped(mapping, extract->carried.items[i]));
    LLVMBuildRet(builder->ir, constant_truth(builder, true));
}

/* What stands in the extract for the way out from `block` to `target`. */
static LLVMBasicBlockRef build_exit(const Extraction *extraction, Builder *builder, BridgeMapping *mapping,
                                    LLVMBasicBlockRef block, LLVMBasicBlockRef target)
{
    const Extract *extract = extraction->extract;
    LLVMBasicBlockRef stub = begin_block(builder, "exit");
    LLVMValueRef first = first_after_phis(target);
    if (LLVMIsALandingPadInst(first))
        build_copy(builder, first);
    if (block == extract->host_exiting && target == extract->host_exit) {
        build_results(extract, builder, mapping);
    } else if (LLVMIsALandingPadInst(first) || is_error_path(extraction->arena, target)) {
        build_intrinsic(builder, "llvm.trap", NULL, NULL, 0);
        LLVMBuildUnreachable(builder->ir);
    } else {
        LLVMBuildRet(builder->ir, constant_truth(builder, false));
    }
    return stub;
}

static void delete_function(void *function)
{
    LLVMDeleteFunction(function);
}

static bool finds_locale_table(LLVMValueRef call)
{
    LLVMValueRef callee = opcode(call) == LLVMCall ? callee_of(call) : NULL;
    return callee && LLVMIsDeclaration(callee) && !LLVMGetNumArgOperands(call) && is_locale_table(symbol_name(callee));
}

/* A thread-local address is fixed for the loop, so it is taken once, on the thread that enters the loop. */
static void hoist_thread_locals(LLVMValueRef function)
{
    LLVMValueRef entry_end = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function));
    EACH_BLOCK (block, function)
        for (LLVMValueRef next, instruction = LLVMGetFirstInstruction(block); instruction; instruction = next) {
            next = LLVMGetNextInstruction(instruction);
            if (block != block_of(entry_end) &&
                (calls_intrinsic(instruction, "llvm.threadlocal.address") || finds_locale_table(instruction)))
                move_before(instruction, entry_end);
        }
}

static void copy_loop(const Extraction *extraction, LLVMModuleRef module)
{
    Arena *arena = extraction->arena;
    Extract *extract = extraction->extract;
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef *types = NEW_ARRAY(arena, LLVMTypeRef, extract->inputs.count + 1);
    for (int i = 0; i < extract->inputs.count; i++)
        types[i] = LLVMTypeOf(extract->inputs.items[i]);
    types[extract->inputs.count] = LLVMPointerTypeInContext(context, 0);
    LLVMMetadataRef location = bridge_loop_location(extract->host_loop), subprogram = LLVMGetSubprogram(extract->host);
    if (!location && subprogram)
        location = LLVMDIBuilderCreateDebugLocation(context, 0, 0, subprogram, NULL);
    const char *name =
        arena_format(arena, "%s.heddle.%u", symbol_name(extract->host), location ? LLVMDILocationGetLine(location) : 0);
    LLVMTypeRef type =
        LLVMFunctionType(LLVMInt1TypeInContext(context), types, (unsigned)extract->inputs.count + 1, false);
    Builder *builder = begin_function(arena, extract->host, name, type);
    extract->function = builder->function;
    arena_defer(arena, delete_function, extract->function);

    BridgeMapping *mapping = mapping_new(arena);
    BasicBlocks blocks = blocks_in(extract->host_loop);
    build_entry(extraction, builder, mapping);
    bridge_map(mapping, LLVMBasicBlockAsValue(bridge_loop_preheader(extract->host_loop)),
               LLVMBasicBlockAsValue(current_block(builder)));
    bridge_clone_blocks(mapping, blocks.items, blocks.count, extract->function);
    LLVMBuildBr(builder->ir, mapped_block(mapping, blocks.items[0]));
    EACH (block, blocks) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
            if (!is_inside(extract, LLVMGetSuccessor(end, i)))
                LLVMSetSuccessor(bridge_mapped(mapping, end), i,
                                 build_exit(extraction, builder, mapping, block, LLVMGetSuccessor(end, i)));
    }
    if (subprogram)
        bridge_adopt_locations(extract->function, location);
}

/* A lifetime marker is valid only on the variable itself, not on an argument that stands for it. */
static void drop_foreign_lifetimes(LLVMValueRef function)
{
    EACH_BLOCK (block, function)
        for (LLVMValueRef next, instruction = LLVMGetFirstInstruction(block); instruction; instruction = next) {
            next = LLVMGetNextInstruction(instruction);
            if (calls_intrinsic(instruction, "llvm.lifetime.") && !LLVMIsAAllocaInst(operand(instruction, 0)))
                LLVMInstructionEraseFromParent(instruction);
        }
}

static bool can_be_copied(Program *program, BridgeLoop *loop)
{
    if (!bridge_loop_is_simplified(loop))
        return false;
    EACH_PHI (phi, bridge_loop_header(loop))
        if (LLVMGetTypeKind(LLVMTypeOf(phi)) == LLVMScalableVectorTypeKind ||
            store_size(program->module, LLVMTypeOf(phi)) > RESULT_SLOT_BYTES)
            return false;
    BasicBlocks blocks = blocks_in(loop);
    EACH (block, blocks)
        if (opcode(LLVMGetBasicBlockTerminator(block)) == LLVMCallBr)
            return false;
    return true;
}

BridgeLoop *loop_of_extract(BridgeFlow *flow, LLVMValueRef function)
{
    LLVMValueRef entry_end = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function));
    BridgeLoop *loop =
        LLVMGetNumSuccessors(entry_end) == 1 ? bridge_loop_of(flow, LLVMGetSuccessor(entry_end, 0)) : NULL;
    return loop && bridge_loop_is_simplified(loop) ? loop : NULL;
}

Extract *extract_loop(Arena *arena, Program *program, const Canonicalizer *canonicalizer, BridgeFlow *flow,
                      BridgeLoop *loop)
{
    if (!can_be_copied(program, loop))
        return NULL;
    Extract *extract = NEW(arena, Extract);
    *extract =
        (Extract){.host = LLVMGetBasicBlockParent(bridge_loop_header(loop)), .host_flow = flow, .host_loop = loop};
    Extraction extraction = {.arena = arena, .extract = extract};
    EACH_PHI (phi, bridge_loop_header(loop))
        PUSH(arena, extract->carried, phi);
    BasicBlocks blocks = blocks_in(loop);
    EACH (block, blocks)
        EACH_INSTRUCTION (instruction, block)
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                import(&extraction, operand(instruction, i), 0);
    gather_facts(&extraction);
    import_sizes(&extraction);
    choose_exit(arena, extract);
    copy_loop(&extraction, program->module);

    drop_foreign_lifetimes(extract->function);
    inline_calls(arena, program, extract);
    if (canonicalizer->conventions->resolve_calls(arena, extract))
        inline_calls(arena, program, extract);
    hoist_thread_locals(extract->function);
    canonicalizer->conventions->after_inlining(arena, canonicalizer, extract);
    simplify_extract(canonicalizer, extract->function);
    unroll_directions(arena, program, canonicalizer, extract);
    if (renew_private_arrays(arena, program, extract))
        simplify_extract(canonicalizer, extract->function);
    if (promote_cells(arena, program, extract->function))
        simplify_extract(canonicalizer, extract->function);
    if (privatize_asserted(program, extract))
        simplify_extract(canonicalizer, extract->function);
    if (drop_unread_results(program, extract))
        simplify_extract(canonicalizer, extract->function);
    canonicalizer->conventions->after_promotion(arena, canonicalizer, extract);
    respell_scalars(arena, extract);
    return extract;
}
