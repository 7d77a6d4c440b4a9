#include "analysis/liveness.h"

#include "analysis/effects.h"
#include "analysis/footprint.h"
#include "analysis/sources.h"

static bool is_internal_global(LLVMValueRef object)
{
    return LLVMIsAGlobalVariable(object) && is_internal(object);
}

static bool derives_pointer(LLVMValueRef user)
{
    LLVMOpcode code = LLVMIsAConstantExpr(user) ? LLVMGetConstOpcode(user) : opcode(user);
    return code == LLVMGetElementPtr || code == LLVMPHI || code == LLVMSelect ||
           calls_intrinsic(user, "llvm.threadlocal.address");
}

static bool stores_pointer(LLVMValueRef user, LLVMValueRef pointer)
{
    return opcode(user) == LLVMStore && operand(user, 0) == pointer;
}

/* Lists the instructions that use a pointer into `object`. Returns false if the pointer goes where uses cannot be
 * followed. A call counts as one use, if the body of its callee shows that it keeps no pointer. */
static bool find_uses(Program *program, Arena *arena, LLVMValueRef object, Values *uses, Map *seen)
{
    EACH_USER (user, object) {
        if (LLVMIsAInstruction(user) && is_generated(function_of(user)))
            continue;
        if (derives_pointer(user)) {
            if (map_mark(arena, seen, user) && !find_uses(program, arena, user, uses, seen))
                return false;
            continue;
        }
        if (!LLVMIsAInstruction(user) || stores_pointer(user, object))
            return false;
        LLVMValueRef callee = callee_of(user);
        if (has_known_body(callee) && !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee))) {
            Values inner_uses = {0};
            for (unsigned i = 0; i < LLVMCountParams(callee); i++)
                if (operand(user, (int)i) == object && map_mark(arena, seen, LLVMGetParam(callee, i)) &&
                    !find_uses(program, arena, LLVMGetParam(callee, i), &inner_uses, seen))
                    return false;
        } else if (is_call(user)) {
            if (!callee || effects_of_call(program, user).hazard || is_pointer(user) ||
                !(LLVMGetIntrinsicID(callee) || effects_of_call(program, user).frees))
                return false;
        } else if (opcode(user) != LLVMLoad && opcode(user) != LLVMStore && opcode(user) != LLVMICmp) {
            return false;
        }
        PUSH(arena, *uses, user);
    }
    return true;
}

static bool may_read(Program *program, LLVMValueRef use)
{
    if (opcode(use) == LLVMStore || opcode(use) == LLVMICmp || is_annotation(use) || LLVMIsAMemSetInst(use))
        return false;
    return !is_call(use) || !effects_of_call(program, use).frees;
}

static Map blocks_after_loop(Arena *arena, const Extract *extract)
{
    Map reached = {0};
    BasicBlocks pending = {0};
    EACH_BLOCK (block, extract->host) {
        BasicBlocks successors = successors_of(arena, block);
        EACH (successor, successors)
            if (loop_holds(extract->host_flow, extract->host_loop, block) &&
                !loop_holds(extract->host_flow, extract->host_loop, successor) && map_mark(arena, &reached, successor))
                PUSH(arena, pending, successor);
        EACH_INSTRUCTION (call, block)
            if (callee_of(call) && has_attribute(callee_of(call), "returns_twice") && map_mark(arena, &reached, block))
                PUSH(arena, pending, block);
    }
    while (pending.count) {
        BasicBlocks successors = successors_of(arena, pending.items[--pending.count]);
        EACH (successor, successors)
            if (map_mark(arena, &reached, successor))
                PUSH(arena, pending, successor);
    }
    return reached;
}

bool is_read_after_loop(Nest *nest, const Object *object, bool by_itself)
{
    const Extract *extract = nest->extract;
    LLVMValueRef variable;
    if (bridge_underlying_objects(object->pointer, &variable, 1) != 1 ||
        bridge_underlying_objects(host_value(nest, variable), &variable, 1) != 1)
        return true;
    bool is_global = is_internal_global(variable);
    bool is_hosts =
        LLVMIsAInstruction(variable) && function_of(variable) == extract->host &&
        (LLVMIsAAllocaInst(variable) || (is_call(variable) && effects_of_call(nest->program, variable).allocates));
    Values uses = {0};
    Map seen = {0};
    if ((!is_global && !is_hosts) || !find_uses(nest->program, nest->arena, variable, &uses, &seen))
        return true;
    Map after = blocks_after_loop(nest->arena, extract);
    EACH (use, uses) {
        bool is_in_loop =
            function_of(use) == extract->host && loop_holds(extract->host_flow, extract->host_loop, block_of(use));
        if ((by_itself || !is_in_loop) && may_read(nest->program, use) && (is_global || map_get(&after, block_of(use))))
            return true;
    }
    return false;
}

static bool find_escape(Program *program, LLVMValueRef object)
{
    if (bridge_is_function_local_object(object))
        return bridge_may_be_captured(object);
    SCOPED_ARENA *arena = arena_new();
    Values uses = {0};
    Map seen = {0};
    if (!is_internal_global(object) || !find_uses(program, arena, object, &uses, &seen))
        return true;
    EACH (use, uses)
        if (has_known_body(callee_of(use)))
            return true;
    return false;
}

bool has_escaped(Program *program, LLVMValueRef object)
{
    bool *known = map_get(&program->is_escaped, object);
    if (!known) {
        known = NEW(program->arena, bool);
        *known = find_escape(program, object);
        map_put(program->arena, &program->is_escaped, object, known);
    }
    return *known;
}
