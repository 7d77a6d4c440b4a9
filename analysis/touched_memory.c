#include "analysis/touched_memory.h"

#include "analysis/effects.h"
#include "analysis/names.h"
#include "analysis/overlap.h"
#include "analysis/sources.h"

#include <json-c/json.h>

enum { MOST_UNDERLYING = 16, MOST_TAGS = 16 };

typedef struct {
    Arena *arena;
    Program *program;
    Memories all;
    json_object *indices;      /* name -> its index in `all` */
    Map by_origin, by_address; /* -> Memory; the second for pointers that are loaded */
    unsigned tag_kind;
} Survey;

static Memory *memory_named(Survey *survey, const char *name)
{
    json_object *index = json_object_object_get(survey->indices, name);
    if (index && survey->all.items)
        return survey->all.items[json_object_get_int(index)];
    json_object_object_add(survey->indices, name, json_object_new_int(survey->all.count));
    PUSH(survey->arena, survey->all, NEW(survey->arena, Memory));
    LAST(survey->all)->name = name;
    return LAST(survey->all);
}

static void add_origin(Arena *arena, Memory *memory, LLVMValueRef origin)
{
    Values sources = memory->is_untraced ? (Values){0} : sources_of(arena, origin);
    memory->is_untraced = !sources.count;
    EACH (source, sources)
        if (!is_among(&memory->sources, source))
            PUSH(arena, memory->sources, source);
    EACH (known, memory->origins)
        if (!bridge_is_identified_object(known) && !bridge_is_identified_object(origin) &&
            LLVMGetValueKind(known) == LLVMGetValueKind(origin) && opcode(known) == opcode(origin))
            return;
    PUSH(arena, memory->origins, origin);
}

/* Null, functions, literals, the standard streams and the compiler's own temporaries are of no interest. */
static bool is_anonymous(LLVMValueRef origin, const char *name)
{
    if (name && is_word_of(" stdin stdout stderr ", name))
        return true;
    if (LLVMIsAGlobalVariable(origin))
        return LLVMGetLinkage(origin) == LLVMPrivateLinkage;
    return LLVMIsNull(origin) || LLVMIsUndef(origin) || LLVMIsAFunction(origin) || (!name && LLVMIsAAllocaInst(origin));
}

static Memory *memory_at(Survey *survey, LLVMValueRef origin)
{
    bool is_loaded = opcode(origin) == LLVMLoad;
    Map *known = is_loaded ? &survey->by_address : &survey->by_origin;
    LLVMValueRef key = is_loaded ? operand(origin, 0) : origin;
    if (map_get(known, key))
        return map_get(known, key);
    const char *name = pointer_name(survey->arena, survey->program, origin);
    if (is_anonymous(origin, name))
        return NULL;
    if (!name && callee_of(origin))
        name = arena_format(survey->arena, "%s()", function_name(survey->arena, callee_of(origin)));
    Memory *memory = memory_named(survey, name ? name : "unnamed memory");
    add_origin(survey->arena, memory, origin);
    map_put(survey->arena, known, key, memory);
    return memory;
}

static void add_type(Survey *survey, Memory *memory, LLVMValueRef access)
{
    LLVMValueRef tag = is_call(access) ? NULL : LLVMGetMetadata(access, survey->tag_kind);
    EACH (known, memory->typical)
        if (LLVMGetMetadata(known, survey->tag_kind) == tag)
            return;
    memory->is_untyped |= !tag || memory->typical.count == MOST_TAGS;
    if (!memory->is_untyped)
        PUSH(survey->arena, memory->typical, access);
}

static void touch(Survey *survey, LLVMValueRef access, LLVMValueRef pointer, bool writes)
{
    LLVMValueRef origins[MOST_UNDERLYING];
    int count = is_pointer(pointer) ? bridge_underlying_objects(pointer, origins, MOST_UNDERLYING) : 0;
    if (count < 0) {
        origins[0] = pointer;
        count = 1;
    }
    for (int i = 0; i < count; i++) {
        Memory *memory = memory_at(survey, origins[i]);
        if (!memory)
            continue;
        memory->first_access = memory->first_access ? memory->first_access : access;
        memory->is_written |= writes && !(LLVMIsAGlobalVariable(origins[i]) && LLVMIsGlobalConstant(origins[i]));
        add_type(survey, memory, access);
    }
}

/* A call that cannot be followed may change all that it is given. */
static void touch_by_call(Survey *survey, LLVMValueRef call)
{
    Effects effects = effects_of_call(survey->program, call);
    for (int i = 0; i < (int)LLVMGetNumArgOperands(call); i++) {
        if (effects.hazard || effects.frees || i >= MOST_TRACKED_ARGUMENTS)
            touch(survey, call, operand(call, i), bridge_call_effects(call).writes_arguments);
        else if ((effects.reads | effects.writes) >> i & 1)
            touch(survey, call, operand(call, i), effects.writes >> i & 1);
    }
    EACH (global, effects.read_globals)
        touch(survey, call, global, false);
    EACH (global, effects.written_globals)
        touch(survey, call, global, true);
}

Memories memory_touched_by(Arena *arena, Program *program, LLVMValueRef function)
{
    Survey survey = {arena, program, .indices = json_object_new_object(),
                     .tag_kind = LLVMGetMDKindIDInContext(LLVMGetModuleContext(program->module), "tbaa", 4)};
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block) {
            LLVMOpcode code = opcode(instruction);
            if (code == LLVMLoad || code == LLVMStore)
                touch(&survey, instruction, accessed_pointer(instruction), code == LLVMStore);
            else if (code == LLVMAtomicRMW || code == LLVMAtomicCmpXchg)
                touch(&survey, instruction, operand(instruction, 0), true);
            else if (is_call(instruction))
                touch_by_call(&survey, instruction);
        }
    json_object_put(survey.indices);
    return survey.all;
}

static bool may_share_origin(Program *program, const Memory *a, const Memory *b)
{
    EACH (x, a->origins)
        EACH (y, b->origins)
            if (!is_out_of_reach(program, x, y) && !is_out_of_reach(program, y, x))
                return true;
    return false;
}

static bool may_share_source(const Memory *a, const Memory *b)
{
    EACH (source, a->sources)
        if (is_among(&b->sources, source))
            return true;
    return a->is_untraced || b->is_untraced;
}

static bool may_share_type(const Memory *a, const Memory *b)
{
    if (a->is_untyped || b->is_untyped)
        return true;
    EACH (x, a->typical)
        EACH (y, b->typical)
            if (bridge_types_may_alias(x, y))
                return true;
    return false;
}

bool memories_may_overlap(Program *program, const Memory *a, const Memory *b)
{
    return may_share_source(a, b) && may_share_origin(program, a, b) && may_share_type(a, b);
}
