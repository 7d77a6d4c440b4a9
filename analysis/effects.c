#include "analysis/effects.h"

#include "analysis/sources.h"

#include <string.h>

enum { MOST_OBJECTS = 8, MOST_GLOBALS = 256, HUGE_SIZE = 1 << 28, DEEPEST_ACCESSOR = 6 };

typedef struct {
    Effects effects;
    bool is_open; /* its callees are being visited */
} Summary;

static const Effects *summary_of(Program *program, LLVMValueRef function);

bool has_known_body(LLVMValueRef function)
{
    return function && !LLVMIsDeclaration(function) && !bridge_is_interposable(function) &&
           !has_attribute(function, "naked") && !has_attribute(function, "strictfp");
}

static void add_hazard(Effects *effects, Hazard hazard, const char *culprit)
{
    if (hazard > effects->hazard) {
        effects->hazard = hazard;
        effects->culprit = culprit;
    }
}

static Effects effects_by_attributes(LLVMValueRef call, const char *name)
{
    BridgeCallEffects promised = bridge_call_effects(call);
    /* What else it reads may be thread-local, and so another thing on a worker. */
    if (promised.writes_other || promised.reads_other || !promised.always_returns ||
        LLVMGetNumArgOperands(call) > MOST_TRACKED_ARGUMENTS)
        return (Effects){.hazard = HAZARD_UNSAFE, .culprit = name};
    for (int i = 0; (promised.reads_arguments || promised.writes_arguments) && i < (int)LLVMGetNumArgOperands(call);
         i++)
        if (LLVMGetTypeKind(LLVMTypeOf(operand(call, i))) == LLVMVectorTypeKind)
            return (Effects){.hazard = HAZARD_UNSAFE, .culprit = name};
    return (Effects){.reads = promised.reads_arguments ? UINT64_MAX : 0,
                     .writes = promised.writes_arguments ? UINT64_MAX : 0,

                     .sets_errno = promised.writes_errno};
}

static Effects effects_of_intrinsic(LLVMValueRef call, const char *name)
{
    Effects effects = {0};
    if (is_annotation(call) || calls_intrinsic(call, "llvm.stacksave") || calls_intrinsic(call, "llvm.stackrestore"))
        return effects;
    if (calls_intrinsic(call, "llvm.threadlocal.address") || calls_intrinsic(call, "llvm.frameaddress") ||
        calls_intrinsic(call, "llvm.returnaddress"))
        return (Effects){.hazard = HAZARD_UNTRACKED_WRITE, .culprit = "a thread-local variable"};
    if (!LLVMIsAMemIntrinsic(call))
        return effects_by_attributes(call, name);
    library_effects(LLVMIsAMemSetInst(call) ? "memset" : "memmove", &effects);
    if (!LLVMIsNull(operand(call, 3)))
        add_hazard(&effects, HAZARD_VOLATILE, name);
    return effects;
}

/* A comparison that only reads what it is given adds nothing to the effects of sorting. */
static bool is_plain_comparison(Program *program, LLVMValueRef function)
{
    if (!has_known_body(LLVMIsAFunction(function)))
        return false;
    const Effects *effects = summary_of(program, function);
    return !effects->hazard && !effects->writes && !effects->reads_anything && !effects->sets_errno &&
           !effects->read_globals.count && !effects->written_globals.count;
}

/* Whether `call` is of `qsort` or `bsearch`, whose last argument is a comparison, and that one does more. */
static bool has_odd_comparison(Program *program, LLVMValueRef call, const char *name)
{
    int count = strcmp(name, "qsort") == 0 ? 4 : strcmp(name, "bsearch") == 0 ? 5 : 0;
    return count &&
           ((int)LLVMGetNumArgOperands(call) != count || !is_plain_comparison(program, operand(call, count - 1)));
}

static Effects effects_of_callee(Program *program, LLVMValueRef call, LLVMValueRef callee)
{
    const char *name = symbol_name(callee);
    Effects effects;
    if (LLVMGetIntrinsicID(callee))
        return effects_of_intrinsic(call, name);
    if (has_known_body(callee))
        return *summary_of(program, callee);
    /* The system's headers say that these do not throw. A program's own function of the same name lacks that mark. */
    bool is_own = is_library_extension(name) && !has_attribute(callee, "nounwind");
    if (!LLVMIsDeclaration(callee) || is_own || !library_effects(name, &effects))
        return effects_by_attributes(call, name);
    if (has_odd_comparison(program, call, name))
        add_hazard(&effects, HAZARD_UNSAFE, name);
    effects.may_throw = !has_attribute(callee, "nounwind");
    effects.sets_errno &= bridge_call_effects(call).writes_errno;
    return effects;
}

static void add_global(Arena *arena, Effects *effects, LLVMValueRef global, bool writes)
{
    Values *globals = writes ? &effects->written_globals : &effects->read_globals;
    if (is_among(globals, global))
        return;
    if (globals->count < MOST_GLOBALS)
        PUSH(arena, *globals, global);
    else if (writes)
        add_hazard(effects, HAZARD_UNTRACKED_WRITE, NULL);
    else
        effects->reads_anything = true;
}

/* Adds what `callee` does whatever its arguments. */
static void add_own_effects(Program *program, Effects *effects, const Effects *callee)
{
    add_hazard(effects, callee->hazard, callee->culprit);
    effects->reads_anything |= callee->reads_anything;
    effects->sets_errno |= callee->sets_errno;
    effects->may_throw |= callee->may_throw;
    EACH (global, callee->read_globals)
        add_global(program->arena, effects, global, false);
    EACH (global, callee->written_globals)
        add_global(program->arena, effects, global, true);
}

/* An extract has made its calls direct where it could, so only the program's own code has targets. */
Values indirect_targets(Program *program, LLVMValueRef call)
{
    if (!is_call(call) || callee_of(call) || is_generated(function_of(call)))
        return (Values){0};
    Values *targets = map_get(&program->targets, call);
    if (!targets) {
        SCOPED_ARENA *arena = arena_new();
        Values found = targets_of(arena, call, LLVMGetCalledValue(call));
        targets = NEW(program->arena, Values);
        EACH (target, found)
            PUSH(program->arena, *targets, target);
        map_put(program->arena, &program->targets, call, targets);
    }
    return *targets;
}

Effects effects_of_call(Program *program, LLVMValueRef call)
{
    if (callee_of(call))
        return effects_of_callee(program, call, callee_of(call));
    Effects any = {0};
    Values targets = indirect_targets(program, call);
    if (!targets.count)
        add_hazard(&any, HAZARD_UNSAFE,
                   LLVMIsAInlineAsm(LLVMGetCalledValue(call)) ? "inline assembly" : "a function pointer");
    EACH (target, targets) {
        Effects own = effects_of_callee(program, call, target);
        add_own_effects(program, &any, &own);
        add_hazard(&any, own.frees || own.allocates ? HAZARD_UNSAFE : HAZARD_NONE, "a function pointer");
        any.reads |= own.reads;
        any.writes |= own.writes;
        any.size = own.size > any.size && !own.is_recursive ? own.size : any.size;
    }
    return any;
}

Effects effects_of_instruction(Program *program, LLVMValueRef instruction)
{
    if (is_call(instruction))
        return effects_of_call(program, instruction);
    LLVMOpcode code = opcode(instruction);
    if (is_plain_access(instruction) ||
        (!bridge_touches_memory(instruction) && code != LLVMCallBr && code != LLVMResume))
        return (Effects){0};
    if (code == LLVMLoad || code == LLVMStore || code == LLVMAtomicRMW || code == LLVMAtomicCmpXchg ||
        code == LLVMFence)
        return (Effects){.hazard = HAZARD_VOLATILE};
    return (Effects){.hazard = HAZARD_UNSAFE,
                     .culprit = code == LLVMVAArg ? "va_arg" : "a jump that cannot be followed"};
}

static bool is_fresh(Program *program, LLVMValueRef object)
{
    return LLVMIsAAllocaInst(object) || (is_call(object) && effects_of_call(program, object).allocates);
}

/* The argument that the result of `value` points into, if it calls an accessor such as `begin`; else `value`. */
static LLVMValueRef behind_accessors(LLVMValueRef value, int depth)
{
    LLVMValueRef callee = callee_of(value), object;
    if (!depth || !has_known_body(callee) || !is_pointer(value))
        return value;
    LLVMValueRef end = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(callee));
    if (opcode(end) != LLVMRet || bridge_underlying_objects(operand(end, 0), &object, 1) != 1)
        return value;
    object = behind_accessors(object, depth - 1);
    if (!LLVMIsAArgument(object) || is_passed_by_value(object) ||
        bridge_underlying_objects(operand(value, argument_index(object)), &object, 1) != 1)
        return value;
    return behind_accessors(object, depth - 1);
}

static void add_touch(Program *program, Effects *effects, LLVMValueRef pointer, bool writes)
{
    LLVMValueRef objects[MOST_OBJECTS];
    int count = bridge_underlying_objects(pointer, objects, MOST_OBJECTS);
    bool is_untracked = count < 0;
    for (int i = 0; i < count; i++) {
        objects[i] = behind_accessors(objects[i], DEEPEST_ACCESSOR);
        if (LLVMIsAArgument(objects[i]) && argument_index(objects[i]) < MOST_TRACKED_ARGUMENTS)
            *(writes ? &effects->writes : &effects->reads) |= ARGUMENT(argument_index(objects[i]));
        else if (!LLVMIsAGlobalVariable(objects[i]))
            is_untracked |= !is_fresh(program, objects[i]) && !LLVMIsAConstantPointerNull(objects[i]);
        else if (!LLVMIsGlobalConstant(objects[i]))
            add_global(program->arena, effects, objects[i], writes);
    }
    if (is_untracked && writes)
        add_hazard(effects, HAZARD_UNTRACKED_WRITE, NULL);
    effects->reads_anything |= is_untracked;
}

static void add_call(Program *program, Effects *effects, LLVMValueRef call, const Effects *callee)
{
    for (int i = 0; i < (int)LLVMGetNumArgOperands(call) && i < MOST_TRACKED_ARGUMENTS; i++)
        for (int writes = 0; writes < 2 && is_pointer(operand(call, i)); writes++)
            if ((writes ? callee->writes : callee->reads) >> i & 1)
                add_touch(program, effects, operand(call, i), writes);
    LLVMValueRef freed;
    if (callee->frees && !(bridge_underlying_objects(operand(call, 0), &freed, 1) == 1 && is_fresh(program, freed)))
        add_hazard(effects, HAZARD_UNTRACKED_WRITE, "free");
}

/* Grows with everything that a summary holds but its size. */
static int weight_of(const Effects *effects)
{
    return (int)effects->hazard + __builtin_popcountll(effects->reads) + __builtin_popcountll(effects->writes) +
           effects->read_globals.count + effects->written_globals.count + effects->reads_anything +
           effects->sets_errno + effects->may_throw;
}

/* Adds what `function` does, by the present summaries of its callees; returns whether any of it was new. */
static bool summarize(Program *program, LLVMValueRef function)
{
    Effects *effects = &((Summary *)map_get(&program->effects, function))->effects;
    int before = weight_of(effects), size = 0;
    effects->own_size = 0;
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block) {
            Effects own = effects_of_instruction(program, instruction);
            add_own_effects(program, effects, &own);
            if (is_call(instruction))
                add_call(program, effects, instruction, &own);
            else if (is_plain_access(instruction))
                add_touch(program, effects, accessed_pointer(instruction), opcode(instruction) == LLVMStore);
            effects->own_size++;
            size = size > HUGE_SIZE ? size : size + 1 + (own.is_recursive ? 0 : own.size);
        }
    effects->size = size > HUGE_SIZE ? HUGE_SIZE : size;
    return weight_of(effects) != before;
}

/* Lists the functions without a summary that `function` can reach, callees first; returns whether any is recursive. */
static bool visit_callees(Program *program, LLVMValueRef function, Values *order)
{
    Summary *summary = map_get(&program->effects, function);
    if (summary) {
        summary->effects.is_recursive |= summary->is_open;
        return summary->is_open;
    }
    summary = NEW(program->arena, Summary);
    summary->is_open = true;
    map_put(program->arena, &program->effects, function, summary);
    bool has_cycle = false;
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block) {
            Values targets = indirect_targets(program, instruction);
            EACH (target, targets)
                if (has_known_body(target))
                    has_cycle |= visit_callees(program, target, order);
            for (int i = 0; is_call(instruction) && i < LLVMGetNumOperands(instruction); i++)
                if (has_known_body(LLVMIsAFunction(operand(instruction, i))))
                    has_cycle |= visit_callees(program, operand(instruction, i), order);
        }
    summary->is_open = false;
    PUSH(program->arena, *order, function);
    return has_cycle;
}

static const Effects *summary_of(Program *program, LLVMValueRef function)
{
    Values order = {0};
    bool has_cycle = visit_callees(program, function, &order), has_grown;
    do {
        has_grown = false;
        EACH (reached, order)
            has_grown |= summarize(program, reached);
    } while (has_grown && has_cycle);
    return &((Summary *)map_get(&program->effects, function))->effects;
}

Effects effects_of_function(Program *program, LLVMValueRef function)
{
    return *summary_of(program, function);
}
