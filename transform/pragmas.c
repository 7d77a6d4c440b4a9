#include "transform/pragmas.h"

#include "transform/builder.h"
#include "transform/extract.h"

#include <string.h>

static const char text_prefix[] = "heddle:", anchor_name[] = "heddle.anchor", own_load[] = "heddle.anchor.load";

/* The operands of an anchor. */
enum { HOLD, ASSERTION_INDEX };

typedef struct {
    Arena *arena;
    Program *program;
    Values region_functions; /* those that a region calls */
    Map is_region_function;
} Anchoring;

const char *annotation_text(LLVMValueRef call, int index)
{
    LLVMValueRef global = LLVMIsAGlobalVariable(operand(call, index));
    LLVMValueRef bytes = global ? LLVMIsAConstantDataArray(LLVMGetInitializer(global)) : NULL;
    return bytes ? LLVMGetAsString(bytes, &(size_t){0}) : "";
}

/* The clause that an annotation stands for, or NULL if it is somebody else's. */
static const char *clause_of(LLVMValueRef call)
{
    const char *text = annotation_text(call, ANNOTATION_TEXT);
    return strncmp(text, text_prefix, strlen(text_prefix)) == 0 ? text + strlen(text_prefix) : NULL;
}

static bool is_pragma(LLVMValueRef instruction)
{
    return calls_intrinsic(instruction, "llvm.annotation.") && clause_of(instruction);
}

LLVMBasicBlockRef statement_after(BridgeFlow *flow, LLVMBasicBlockRef block)
{
    LLVMBasicBlockRef above = bridge_immediate_dominator(flow, block);
    LLVMValueRef branch = above ? LLVMGetBasicBlockTerminator(above) : NULL;
    bool is_guard = branch && is_conditional_branch(branch) && LLVMIsNull(LLVMGetCondition(branch));
    return is_guard ? LLVMGetSuccessor(branch, 1) : NULL;
}

/* Where the two sides of a `?:` or `&&` that begins in `block` meet, or NULL. */
static LLVMBasicBlockRef end_of_choice(BridgeFlow *flow, LLVMBasicBlockRef block)
{
    LLVMBasicBlockRef join = block;
    while ((join = LLVMGetNextBasicBlock(join)))
        if (LLVMIsAPHINode(LLVMGetFirstInstruction(join)) && bridge_immediate_dominator(flow, join) == block)
            break;
    return join;
}

BridgeLoop *loop_starting_at(BridgeFlow *flow, LLVMBasicBlockRef block)
{
    while (block) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        if (opcode(end) == LLVMBr && !LLVMIsConditional(end)) {
            BridgeLoop *loop = bridge_loop_of(flow, LLVMGetSuccessor(end, 0));
            bool is_entered = loop && !loop_holds(flow, loop, block);
            return is_entered ? loop : NULL;
        }
        if (opcode(end) == LLVMInvoke)
            block = LLVMGetNormalDest(end);
        else if (!is_conditional_branch(end))
            return NULL;
        else
            block = LLVMIsNull(LLVMGetCondition(end)) ? LLVMGetSuccessor(end, 1) : end_of_choice(flow, block);
    }
    return NULL;
}

/* What stands for the pragma's variable in the loop: its value if it may go into a register, or else its address. */
static LLVMValueRef build_hold(Builder *builder, LLVMValueRef address, Assertion *assertion)
{
    /* Clang reaches a thread-local variable through a call, and a reference through a load. */
    if (calls_intrinsic(address, "llvm.threadlocal.address") || opcode(address) == LLVMLoad)
        address = operand(address, 0);
    if (!LLVMIsAAllocaInst(address))
        return LLVMIsAGlobalValue(address) ||
                       (LLVMIsAArgument(address) && assertion->is_directive && !assertion->means_variable)
                   ? address
                   : LLVMConstNull(builder->pointer);
    LLVMTypeRef type = LLVMGetAllocatedType(address);
    bool is_scalar = is_floating(type) || LLVMGetTypeKind(type) == LLVMIntegerTypeKind || type == builder->pointer;
    if (!is_scalar || !LLVMIsAConstant(operand(address, 0)))
        return address;
    assertion->is_held_by_value = true;
    LLVMValueRef load = LLVMBuildLoad2(builder->ir, type, address, "");
    attach_mark(load, own_load);
    return load;
}

static bool is_own_load(LLVMValueRef value)
{
    return opcode(value) == LLVMLoad && bears_mark(value, own_load);
}

void anchor_assertion(Program *program, LLVMBasicBlockRef header, LLVMValueRef variable, Assertion assertion)
{
    SCOPED_ARENA *arena = arena_new();
    Builder *builder = builder_for(arena, LLVMGetBasicBlockParent(header));
    /* The header may assign the variable, so the anchor goes before all its own work. */
    LLVMValueRef first = LLVMGetFirstInstruction(header);
    while (LLVMIsAPHINode(first) || calls_function(first, anchor_name) || is_own_load(first))
        first = LLVMGetNextInstruction(first);
    build_before(builder, first);
    LLVMValueRef arguments[] = {variable ? build_hold(builder, variable, &assertion) : LLVMConstNull(builder->pointer),
                                constant_word(builder, program->anchored.count)};
    PUSH(program->arena, program->anchored, NEW(program->arena, Assertion));
    *LAST(program->anchored) = assertion;
    call_external(builder, anchor_name, LLVMVoidTypeInContext(builder->context), arguments, COUNT(arguments));
}

static void read_clause(Assertion *assertion)
{
    static const char *const kinds[] = {"independent", "private", "reduction", "sequential", "region"};
    static const char *const operators[] = {NULL, "(+:", "(*:", "(&:", "(|:", "(^:", "(min:", "(max:"};
    for (int i = 0; i < COUNT(kinds); i++)
        if (strncmp(assertion->text, kinds[i], strlen(kinds[i])) == 0)
            assertion->kind = (AssertionKind)i;
    for (int i = OP_SUM; i < COUNT(operators); i++)
        if (strstr(assertion->text, operators[i]))
            assertion->op = (Operator)i;
    assertion->is_named = strchr(assertion->text, '(') != NULL;
}

static void anchor(Program *program, LLVMValueRef pragma, LLVMBasicBlockRef header)
{
    Assertion assertion = {.text = arena_format(program->arena, "%s", clause_of(pragma)),
                           .line = (int)LLVMConstIntGetZExtValue(operand(pragma, ANNOTATION_LINE))};
    read_clause(&assertion);
    LLVMValueRef integer = operand(pragma, ANNOTATION_VALUE);
    anchor_assertion(program, header, LLVMIsAConstantInt(integer) ? NULL : operand(integer, 0), assertion);
}

static void add_to_region(Anchoring *anchoring, LLVMValueRef pragma, BridgeFlow *flow, LLVMBasicBlockRef block)
{
    BridgeLoop *loop = bridge_loop_of(flow, block);
    if (loop && bridge_loop_header(loop) == block && !reason_to_leave(LLVMGetBasicBlockParent(block)))
        anchor(anchoring->program, pragma, block);
    EACH_INSTRUCTION (instruction, block)
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            LLVMValueRef function = LLVMIsAFunction(operand(instruction, i));
            if (function && !LLVMIsDeclaration(function) &&
                map_mark(anchoring->arena, &anchoring->is_region_function, function))
                PUSH(anchoring->arena, anchoring->region_functions, function);
        }
}

static void anchor_region(Anchoring *anchoring, LLVMValueRef pragma, BridgeFlow *flow, LLVMBasicBlockRef start)
{
    int done = anchoring->region_functions.count;
    EACH_BLOCK (block, function_of(pragma))
        if (bridge_immediate_dominator(flow, block) && bridge_dominates(flow, start, block))
            add_to_region(anchoring, pragma, flow, block);
    for (; done < anchoring->region_functions.count; done++) {
        LLVMValueRef function = anchoring->region_functions.items[done];
        BridgeFlow *own_flow = flow_of(anchoring->arena, function);
        EACH_BLOCK (block, function)
            add_to_region(anchoring, pragma, own_flow, block);
    }
}

static Values pragmas_in(Arena *arena, LLVMValueRef function)
{
    Values pragmas = {0};
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (is_pragma(instruction))
                PUSH(arena, pragmas, instruction);
    return pragmas;
}

Values annotated_functions(Arena *arena, LLVMModuleRef module)
{
    Map is_marked = {0};
    EACH_FUNCTION (function, module)
        if (strncmp(symbol_name(function), "llvm.annotation.", strlen("llvm.annotation.")) == 0)
            EACH_USER (user, function)
                map_mark(arena, &is_marked, function_of(user));
    Values functions = {0};
    EACH_FUNCTION (function, module)
        if (map_get(&is_marked, function))
            PUSH(arena, functions, function);
    return functions;
}

void anchor_pragmas(Program *program)
{
    SCOPED_ARENA *arena = arena_new();
    Anchoring anchoring = {arena, program};
    Values functions = annotated_functions(arena, program->module);
    EACH (function, functions) {
        Values pragmas = pragmas_in(arena, function);
        BridgeFlow *flow = pragmas.count ? flow_of(arena, function) : NULL;
        EACH (pragma, pragmas) {
            LLVMBasicBlockRef start = statement_after(flow, block_of(pragma));
            BridgeLoop *loop = loop_starting_at(flow, start);
            if (start && strcmp(clause_of(pragma), "region") == 0) {
                program->has_regions = true;
                anchor_region(&anchoring, pragma, flow, start);
            } else if (loop && !reason_to_leave(function)) {
                anchor(program, pragma, bridge_loop_header(loop));
            }
            LLVMInstructionEraseFromParent(pragma);
        }
    }
}

static LLVMValueRef base_of(LLVMValueRef pointer)
{
    while (LLVMIsAGetElementPtrInst(pointer) ||
           (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr))
        pointer = operand(pointer, 0);
    return pointer;
}

/* The base of `pointer`, unless the loop can reach other parts of it by other names: the analysis knows only bases. */
static LLVMValueRef sole_base(BridgeFlow *flow, BridgeLoop *loop, LLVMValueRef pointer)
{
    LLVMValueRef base = base_of(pointer);
    BasicBlocks blocks = blocks_in(loop);
    EACH (block, blocks)
        EACH_INSTRUCTION (instruction, block)
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
                LLVMValueRef other = operand(instruction, i);
                bool is_inside = LLVMIsAInstruction(other) && loop_holds(flow, loop, block_of(other));
                if (other != pointer && !is_inside && base_of(other) == base)
                    return NULL;
            }
    return LLVMIsAConstant(base) && !LLVMIsAFunction(base) ? NULL : base;
}

static void find_variable(Assertion *assertion, BridgeFlow *flow, BridgeLoop *loop, LLVMValueRef hold)
{
    if (LLVMIsAPHINode(hold) && block_of(hold) == bridge_loop_header(loop))
        assertion->phi = hold;
    else if (is_own_load(hold))
        assertion->address = operand(hold, 0);
    else if (assertion->means_variable && assertion->is_held_by_value)
        return;
    else if (LLVMIsAAllocaInst(hold) || LLVMIsAGlobalValue(hold))
        assertion->address = hold;
    else if (is_pointer(hold))
        assertion->is_lost = !(assertion->pointer = sole_base(flow, loop, hold));
}

static void add_property(BridgeLoop *loop, const char *name)
{
    LLVMValueRef end = bridge_loop_latch(loop) ? LLVMGetBasicBlockTerminator(bridge_loop_latch(loop)) : NULL;
    if (end)
        bridge_add_loop_property(end, loop_property(LLVMGetValueContext(end), name));
}

static void add_assertion(Program *program, BridgeLoop *loop, Assertion *assertion)
{
    Assertions *all = map_get(&program->assertions, bridge_loop_header(loop));
    if (!all) {
        all = NEW(program->arena, Assertions);
        map_put(program->arena, &program->assertions, bridge_loop_header(loop), all);
    }
    PUSH(program->arena, *all, assertion);
    if (assertion->kind == ASSERT_SEQUENTIAL)
        add_property(loop, SEQUENTIAL_PROPERTY);
}

Values unread_web(Arena *arena, LLVMValueRef phi, LLVMValueRef ignored)
{
    Values web = {0};
    Map seen = {0};
    map_mark(arena, &seen, phi);
    PUSH(arena, web, phi);
    for (int i = 0; i < web.count; i++)
        EACH_USER (user, web.items[i]) {
            if (user != ignored && !LLVMIsAPHINode(user))
                return (Values){0};
            if (user != ignored && map_mark(arena, &seen, user))
                PUSH(arena, web, user);
        }
    return web;
}

void erase_web(Values web)
{
    EACH (phi, web) {
        LLVMReplaceAllUsesWith(phi, LLVMGetPoison(LLVMTypeOf(phi)));
        LLVMInstructionEraseFromParent(phi);
    }
}

/* A private variable that only its anchor has kept alive would otherwise have a last value. */
static void release_variables(Arena *arena, Assertions assertions)
{
    Values unread = {0};
    Map is_unread = {0};
    EACH (assertion, assertions) {
        Values web = assertion->phi ? unread_web(arena, assertion->phi, NULL) : (Values){0};
        EACH (phi, web)
            if (map_mark(arena, &is_unread, phi))
                PUSH(arena, unread, phi);
        assertion->phi = web.count ? NULL : assertion->phi;
    }
    erase_web(unread);
}

static void read_anchors(Program *program, LLVMValueRef function, LLVMValueRef anchor_function)
{
    SCOPED_ARENA *arena = arena_new();
    BridgeFlow *flow = flow_of(arena, function);
    Values anchors = {0};
    Assertions added = {0};
    Map in_region = {0};
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (anchor_function && is_call(instruction) && LLVMGetCalledValue(instruction) == anchor_function)
                PUSH(arena, anchors, instruction);
    EACH (call, anchors) {
        BridgeLoop *loop = bridge_loop_of(flow, block_of(call));
        LLVMValueRef hold = operand(call, HOLD);
        Assertion *assertion = NEW(program->arena, Assertion);
        *assertion = *program->anchored.items[LLVMConstIntGetZExtValue(operand(call, ASSERTION_INDEX))];
        LLVMInstructionEraseFromParent(call);
        /* Constant conditions may have left no loop here. */
        if (loop &&
            (assertion->kind == ASSERT_REGION || (assertion->is_directive && assertion->kind != ASSERT_HOST_ONLY)))
            map_mark(arena, &in_region, loop);
        if (loop && assertion->kind != ASSERT_REGION) {
            find_variable(assertion, flow, loop, hold);
            add_assertion(program, loop, assertion);
            PUSH(arena, added, assertion);
        }
        if (is_own_load(hold) && !LLVMGetFirstUse(hold))
            LLVMInstructionEraseFromParent(hold);
    }
    release_variables(arena, added);
    EACH_BLOCK (block, function) {
        BridgeLoop *loop = bridge_loop_of(flow, block);
        if (program->has_regions && loop && bridge_loop_header(loop) == block && !map_get(&in_region, loop))
            add_property(loop, OUTSIDE_PROPERTY);
    }
}

void read_pragmas(Program *program)
{
    LLVMValueRef anchor_function = LLVMGetNamedFunction(program->module, anchor_name);
    if (!anchor_function && !program->has_regions)
        return;
    EACH_FUNCTION (function, program->module)
        if (!LLVMIsDeclaration(function))
            read_anchors(program, function, anchor_function);
    if (anchor_function)
        LLVMDeleteFunction(anchor_function);
}
