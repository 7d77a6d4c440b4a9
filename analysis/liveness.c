#include "analysis/liveness.h"

#include "analysis/effects.h"
#include "analysis/footprint.h"
#include "analysis/sources.h"

enum { MOST_STEPS = 20000 };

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
        if (is_in_generated_code(user))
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

static Map blocks_after_loop(Arena *arena, const Extract *extract)
{
    Map reached = {0};
    BasicBlocks pending = {0};
    EACH_BLOCK (block, extract->host) {
        BasicBlocks successors = successors_of(arena, block);
        EACH (successor, successors)
            if (is_in_host_loop(extract, block) && !is_in_host_loop(extract, successor) &&
                map_mark(arena, &reached, successor))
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

/* How a pointer has come to a use, which decides whether a read there can see what the loop leaves. */
typedef enum {
    WAY_ANY,
    WAY_IN_HOST, /* the host has made the object, and this is the same run of it */
    WAY_UNSEEING /* through a call that cannot see it, so only an escape matters */
} Way;

typedef struct {
    Nest *nest;
    bool by_itself;
    bool is_stored; /* a pointer to the object has gone through memory */
    Map after;
    Map seen[WAY_UNSEEING + 1];
    int steps;
} Search;

/* Whether `instruction` runs only as a part of the loop: in it, or in a function that nothing else calls. */
static bool is_part_of_loop(Search *search, LLVMValueRef instruction, Map *visited)
{
    const Extract *extract = search->nest->extract;
    LLVMValueRef function = function_of(instruction);
    if (function == extract->host)
        return is_in_host_loop(extract, block_of(instruction));
    Values calls = {0};
    if (!map_mark(search->nest->arena, visited, function))
        return true;
    if (++search->steps > MOST_STEPS || !find_calls(search->nest->arena, function, &calls))
        return false;
    EACH (call, calls)
        if (!is_part_of_loop(search, call, visited))
            return false;
    return true;
}

static bool can_see(Search *search, LLVMValueRef instruction, Way way)
{
    if (way == WAY_UNSEEING || (way == WAY_IN_HOST && !map_get(&search->after, block_of(instruction))))
        return false;
    return search->by_itself || !is_part_of_loop(search, instruction, &(Map){0});
}

static bool is_read_through(Search *search, LLVMValueRef pointer, Way way);

static bool is_read_through_any(Search *search, const Values *pointers)
{
    EACH (pointer, *pointers)
        if (!is_pointer(pointer) || is_read_through(search, pointer, WAY_ANY))
            return true;
    return false;
}

static bool is_read_by_call(Search *search, LLVMValueRef call, LLVMValueRef pointer, Way way)
{
    LLVMValueRef callee = callee_of(call);
    Effects effects = callee ? effects_of_call(search->nest->program, call) : (Effects){0};
    bool is_followed = has_known_body(callee) && !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee));
    bool keeps_nothing =
        callee && LLVMIsDeclaration(callee) && !effects.hazard && !(is_pointer(call) && LLVMGetFirstUse(call)) &&
        (LLVMIsAMemIntrinsic(call) || is_annotation(call) || library_effects(symbol_name(callee), &(Effects){0}));
    if (!is_followed && !keeps_nothing)
        return true;
    bool sees = can_see(search, call, way);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (operand(call, (int)i) == pointer &&
            (is_followed ? is_read_through(search, LLVMGetParam(callee, i), sees ? WAY_ANY : WAY_UNSEEING)
                         : sees && (i >= MOST_TRACKED_ARGUMENTS || effects.reads >> i & 1)))
            return true;
    return false;
}

static bool is_read_by(Search *search, LLVMValueRef user, LLVMValueRef pointer, Way way)
{
    Arena *arena = search->nest->arena;
    Values copies = {0};
    if (derives_pointer(user))
        return is_read_through(search, user, way);
    search->is_stored |= stores_pointer(user, pointer);
    if (stores_pointer(user, pointer))
        return !find_readers(arena, user, &copies) || is_read_through_any(search, &copies);
    if (opcode(user) == LLVMRet)
        return !find_calls(arena, function_of(user), &copies) || is_read_through_any(search, &copies);
    if (is_call(user))
        return is_read_by_call(search, user, pointer, way);
    if (opcode(user) == LLVMLoad)
        return can_see(search, user, way);
    return opcode(user) != LLVMStore && opcode(user) != LLVMICmp;
}

/* True also if the pointer goes where it cannot be followed. */
static bool is_read_through(Search *search, LLVMValueRef pointer, Way way)
{
    if (!map_mark(search->nest->arena, &search->seen[way], pointer))
        return false;
    EACH_USER (user, pointer)
        if (!is_in_generated_code(user) && (++search->steps > MOST_STEPS || is_read_by(search, user, pointer, way)))
            return true;
    return false;
}

/* Whether a later run of the loop may have, as `other`, what the finished search has followed from `sources`. */
static bool may_become(const Search *search, const Values *sources, const Object *other)
{
    LLVMValueRef variable = sole_origin_of(search->nest, other);
    Values own = variable ? sources_of(search->nest->arena, variable) : (Values){0};
    EACH (source, own)
        if (is_among(sources, source))
            return true;
    if (own.count || (variable && opcode(variable) == LLVMLoad))
        return !own.count && search->is_stored;
    return !variable || map_get(&search->seen[WAY_ANY], variable);
}

static bool is_read(const Object *object)
{
    EACH (reference, object->references)
        if (!reference->writes)
            return true;
    return false;
}

bool is_read_after_loop(Nest *nest, const Object *object, bool by_itself)
{
    LLVMValueRef variable = sole_origin_of(nest, object);
    if (!variable)
        return true;
    Values sources = sources_of(nest->arena, variable);
    Search search = {.nest = nest, .by_itself = by_itself, .after = blocks_after_loop(nest->arena, nest->extract)};
    EACH (source, sources) {
        bool is_hosts = source == variable && LLVMIsAInstruction(source);
        if (!(is_internal_global(source) || LLVMIsAAllocaInst(source) || is_allocation(source)) ||
            is_read_through(&search, source, is_hosts ? WAY_IN_HOST : WAY_ANY))
            return true;
    }
    EACH (other, nest->objects)
        if (other != object && !other->is_local && is_read(other) && may_become(&search, &sources, other))
            return true;
    return !sources.count;
}

static bool only_passes_for_reading(Program *program, LLVMValueRef call, LLVMValueRef global)
{
    if (!has_known_body(callee_of(call)))
        return false;
    Effects effects = effects_of_call(program, call);
    for (int i = 0; i < (int)LLVMGetNumArgOperands(call) && i < MOST_TRACKED_ARGUMENTS; i++)
        if (effects.writes >> i & 1 && operand(call, i) == global)
            return false;
    return !effects.hazard;
}

bool is_literal_argument(Program *program, LLVMValueRef global)
{
    SCOPED_ARENA *arena = arena_new();
    Values uses = {0};
    EACH_USER (user, global)
        if (derives_pointer(user))
            return false;
    if (!is_internal_global(global) || LLVMIsExternallyInitialized(global) ||
        !LLVMIsAConstantInt(LLVMGetInitializer(global)) || !find_uses(program, arena, global, &uses, &(Map){0}))
        return false;
    EACH (use, uses)
        if (!only_passes_for_reading(program, use, global))
            return false;
    return uses.count;
}

static bool find_escape(Program *program, LLVMValueRef object)
{
    SCOPED_ARENA *arena = arena_new();
    Values uses = {0};
    Map seen = {0};
    if (bridge_is_function_local_object(object))
        return bridge_may_be_captured(object) && !find_uses(program, arena, object, &uses, &seen);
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
