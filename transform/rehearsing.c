/* The code of a rehearsal. It runs before the guards against overlap, so its inputs may not be what the loop would
 * see; it therefore neither traps nor runs for ever, whatever they are. */
#include "analysis/rehearsals.h"
#include "analysis/structure.h"
#include "runtime/inspection.h"
#include "transform/inspector.h"
#include "transform/lower.h"

/* A rehearsal takes as long as several iterations do. */
enum { FEWEST_TRIPS = 32, MOST_PASSES = 1 << 24 };
enum { INPUTS, STAGE };

typedef struct {
    Nest *nest;
    const Rehearsal *rehearsal;
    Builder *builder;
    BridgeMapping *mapping;
    LLVMValueRef passes_left;
} Script;

static LLVMValueRef own(const Script *script, LLVMValueRef value)
{
    return LLVMIsAConstant(value) ? value : bridge_mapped(script->mapping, value);
}

static void map_inputs(const Script *script)
{
    const Slice *slice = &script->rehearsal->slice;
    LLVMValueRef extract = script->nest->extract->function, inputs = LLVMGetParam(script->builder->function, INPUTS);
    for (unsigned i = 0; i < LLVMCountParams(extract); i++)
        bridge_map(script->mapping, LLVMGetParam(extract, i), LLVMGetPoison(LLVMTypeOf(LLVMGetParam(extract, i))));
    for (int i = 0; i < slice->inputs.count; i++)
        bridge_map(script->mapping, slice->inputs.items[i],
                   load_at(script->builder, LLVMTypeOf(slice->inputs.items[i]), inputs, i * (int64_t)sizeof(int64_t)));
    EACH (member, slice->members)
        if (loop_carrying(script->nest, member) == script->nest->root)
            bridge_map(script->mapping, member, own(script, initial_value(script->nest->root, member)));
}

static void note_access(const Script *script, const Access *access)
{
    Builder *builder = script->builder;
    LLVMValueRef copy = own(script, access->instruction);
    build_before(builder, copy);
    LLVMValueRef address = LLVMBuildPtrToInt(builder->ir, operand(copy, access->operand), builder->word, "");
    LLVMValueRef base = LLVMBuildPtrToInt(builder->ir, own(script, access->base->value), builder->word, "");
    LLVMValueRef size = LLVMIsAMemIntrinsic(copy)
                            ? LLVMBuildZExtOrBitCast(builder->ir, operand(copy, 2), builder->word, "")
                            : constant_word(builder, poly_constant_term(access->size));
    LLVMValueRef arguments[] = {LLVMGetParam(builder->function, STAGE), LLVMBuildSub(builder->ir, address, base, ""),
                                size, constant_word(builder, access->writes)};
    call_external(builder, "heddle_note_access", LLVMVoidTypeInContext(builder->context), arguments, COUNT(arguments));
}

static void disarm(const Script *script, LLVMValueRef member)
{
    LLVMValueRef copy = own(script, member);
    if (opcode(member) == LLVMPHI)
        return;
    bridge_drop_poison_flags(copy);
    build_before(script->builder, copy);
    if (is_division(copy))
        LLVMSetOperand(copy, 1, harmless_divisor(script->builder, copy, operand(copy, 0), operand(copy, 1)));
}

/* Counts one more pass, and returns whether it is allowed. */
static LLVMValueRef take_pass(const Script *script)
{
    Builder *builder = script->builder;
    LLVMValueRef left = load_at(builder, builder->word, script->passes_left, 0);
    store_at(builder, script->passes_left, 0, LLVMBuildSub(builder->ir, left, constant_word(builder, 1), ""));
    return LLVMBuildICmp(builder->ir, LLVMIntSGT, left, constant_word(builder, 0), "");
}

static void limit_passes(const Script *script, const Exit *exit)
{
    Builder *builder = script->builder;
    LLVMValueRef original = LLVMGetBasicBlockTerminator(exit->from->ir), branch = own(script, original);
    if (!map_get(&script->rehearsal->slice.has, original))
        return;
    build_before(builder, branch);
    LLVMValueRef leaves = constant_truth(builder, LLVMGetSuccessor(original, 0) == exit->to);
    LLVMSetCondition(branch, LLVMBuildSelect(builder->ir, take_pass(script), LLVMGetCondition(branch), leaves, ""));
}

/* Makes the root's header lead into the body, and its latch out of the function. */
static void run_once(const Script *script)
{
    Builder *builder = script->builder;
    const Loop *root = script->nest->root;
    LLVMValueRef test = LLVMGetBasicBlockTerminator(root->header->ir);
    LLVMBasicBlockRef body = LLVMGetSuccessor(test, LLVMGetSuccessor(test, 0) == root->exits.items[0].to);
    LLVMBasicBlockRef done = begin_block(builder, "done");
    LLVMBuildRet(builder->ir, LLVMBuildZExt(builder->ir, take_pass(script), builder->word, ""));
    LLVMValueRef copy = own(script, test);
    LLVMSetCondition(copy, constant_truth(builder, LLVMGetSuccessor(test, 0) == body));
    redirect(builder, mapped_block(script->mapping, root->latch->ir), done);
    redirect(builder, mapped_block(script->mapping, root->exits.items[0].to), NULL);
}

/* The HeddleRehearsal. */
static LLVMValueRef build_rehearsal(Nest *nest, const Rehearsal *rehearsal)
{
    Arena *arena = nest->arena;
    LLVMContextRef context = LLVMGetModuleContext(nest->program->module);
    LLVMTypeRef pointer = LLVMPointerTypeInContext(context, 0);
    Builder *builder = begin_function(
        arena, nest->extract->host, arena_format(arena, "%s.rehearse", symbol_name(nest->extract->function)),
        LLVMFunctionType(LLVMInt64TypeInContext(context), (LLVMTypeRef[]){pointer, pointer}, 2, false));
    add_attribute(builder->function, LLVMAttributeFunctionIndex, "optsize");
    Script script = {nest, rehearsal, builder, mapping_new(arena), build_variable(builder, builder->word)};
    store_at(builder, script.passes_left, 0, constant_word(builder, MOST_PASSES));
    map_inputs(&script);
    copy_blocks(nest, builder, script.mapping);
    EACH (access, nest->accesses)
        if (access->reference->object == rehearsal->object)
            note_access(&script, access);
    Map kept = {0};
    map_mark(arena, &kept, LLVMGetBasicBlockTerminator(nest->root->header->ir));
    EACH (input, rehearsal->slice.inputs)
        map_mark(arena, &kept, input);
    EACH (member, rehearsal->slice.members) {
        map_mark(arena, &kept, member);
        disarm(&script, member);
    }
    EACH (loop, nest->loops)
        if (loop != nest->root && emergency_exit(nest, loop))
            limit_passes(&script, emergency_exit(nest, loop));
    keep_slice(nest, builder, script.mapping, &kept);
    run_once(&script);
    bridge_tidy_blocks(builder->function);
    return builder->function;
}

/* A HeddleRehearsed for each thread. */
static LLVMValueRef build_outcome(Builder *builder, int input_count)
{
    LLVMTypeRef type = LLVMArrayType2(builder->word, (sizeof(HeddleRehearsed) / sizeof(int64_t)) + (size_t)input_count);
    LLVMValueRef outcome = constant_global(builder, LLVMConstNull(type));
    LLVMSetGlobalConstant(outcome, false);
    LLVMSetThreadLocal(outcome, true);
    return build_intrinsic(builder, "llvm.threadlocal.address", builder->pointer, &outcome, 1);
}

LLVMValueRef evaluate_rehearsal(Evaluator *evaluator, const Rehearsal *rehearsal)
{
    Nest *nest = evaluator->arithmetic.nest;
    Builder *builder = evaluator->arithmetic.builder;
    LLVMValueRef outcome = map_get(&evaluator->values, rehearsal);
    if (outcome)
        return outcome;
    insist_on_worth(evaluator,
                    build_poly(&evaluator->arithmetic, poly_subtract(nest->arena, nest->root->end, nest->root->first)),
                    constant_word(builder, FEWEST_TRIPS / WORK_PER_GUARD));
    const Values *inputs = &rehearsal->slice.inputs;
    LLVMValueRef record = build_record(builder, inputs->count * (int64_t)sizeof(int64_t));
    for (int i = 0; i < inputs->count; i++) {
        store_at(builder, record, i * (int64_t)sizeof(int64_t), constant_word(builder, 0));
        store_at(builder, record, i * (int64_t)sizeof(int64_t), evaluate_value(evaluator, inputs->items[i]));
    }
    outcome = build_outcome(builder, inputs->count);
    LLVMValueRef arguments[] = {outcome, build_rehearsal(nest, rehearsal), record,
                                constant_word(builder, inputs->count),
                                constant_word(builder, rehearsal->must_write_first)};
    insist_on_answer(evaluator, "heddle_rehearse", arguments, COUNT(arguments));
    map_put(nest->arena, &evaluator->values, rehearsal, outcome);
    return outcome;
}
