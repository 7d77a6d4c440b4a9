#include "analysis/device_memory.h"

#include "analysis/footprint.h"
#include "analysis/liveness.h"
#include "analysis/sources.h"

enum { MOST_UNDERLYING = 16, DEEPEST_WRAPPER = 4 };

/* None if they are not all known. */
static Values bases_of(const Nest *nest, const Object *object)
{
    return object->is_unknown ? (Values){0} : origins_of(nest, object);
}

/* A pointer that comes from memory, from an argument or from a call can only be to what has escaped. */
static bool comes_from_outside(LLVMValueRef base)
{
    return LLVMIsAArgument(base) || opcode(base) == LLVMLoad ||
           (callee_of(base) && !LLVMGetIntrinsicID(callee_of(base))) || opcode(base) == LLVMExtractValue;
}

/* Memory that a function hands out is known by the same sources inside and outside it. */
static bool add_sources(Arena *arena, LLVMValueRef pointer, int depth, Values *sources)
{
    SCOPED_ARENA *scratch = arena_new();
    Values found = sources_of(scratch, pointer);
    bool are_known = found.count || LLVMIsAConstantPointerNull(pointer);
    EACH (source, found) {
        LLVMValueRef callee = callee_of(source);
        if (!is_call(source) || (callee && LLVMIsDeclaration(callee))) {
            PUSH(arena, *sources, source);
            continue;
        }
        are_known &= callee && depth < DEEPEST_WRAPPER;
        for (LLVMBasicBlockRef block = are_known ? LLVMGetFirstBasicBlock(callee) : NULL; block;
             block = LLVMGetNextBasicBlock(block))
            if (opcode(LLVMGetBasicBlockTerminator(block)) == LLVMRet)
                are_known =
                    are_known && add_sources(arena, operand(LLVMGetBasicBlockTerminator(block), 0), depth + 1, sources);
    }
    return are_known;
}

static Values sources_for(DeviceMemory *memory, LLVMValueRef base)
{
    Arena *arena = memory->program->arena;
    Values *sources = map_get(&memory->sources, base);
    if (sources)
        return *sources;
    sources = NEW(arena, Values);
    if (!add_sources(arena, base, 0, sources))
        sources->count = 0;
    /* An extract's instruction will be gone, and another may get its address. */
    if (!is_in_generated_code(base))
        map_put(arena, &memory->sources, base, sources);
    return *sources;
}

/* Being returned is no escape to LLVM. */
static bool is_shared(DeviceMemory *memory, LLVMValueRef source)
{
    return is_call(source) || has_escaped(memory->program, source);
}

static void add_base(DeviceMemory *memory, Holding *holding, LLVMValueRef base)
{
    Values sources = sources_for(memory, base);
    holding->has_unknown |= !sources.count;
    holding->has_anything |= !sources.count && !comes_from_outside(base);
    EACH (source, sources) {
        map_mark(memory->program->arena, &holding->sources, source);
        holding->has_escaped |= is_shared(memory, source);
    }
}

void add_device_section(DeviceMemory *memory, Nest *nest, const Section *section)
{
    Values bases = bases_of(nest, section->object);
    for (int writes = 0; writes <= section->writes; writes++) {
        Holding *holding = writes ? &memory->written : &memory->touched;
        holding->has_anything |= !bases.count;
        EACH (base, bases)
            add_base(memory, holding, base);
    }
}

void add_device_target(DeviceMemory *memory, LLVMValueRef pointer)
{
    LLVMValueRef bases[MOST_UNDERLYING];
    int count = bridge_underlying_objects(pointer, bases, MOST_UNDERLYING);
    for (int writes = 0; writes < 2; writes++) {
        Holding *holding = writes ? &memory->written : &memory->touched;
        holding->has_anything |= count <= 0;
        for (int i = 0; i < count; i++)
            add_base(memory, holding, bases[i]);
    }
}

/* A variable lives only while its function runs, so it can reach a device only if that launches. */
static bool may_reach_device(DeviceMemory *memory, LLVMValueRef source)
{
    return LLVMIsAAllocaInst(source)
               ? map_get(&memory->launching, function_of(source)) != NULL
               : !LLVMIsAFunction(source) && !(LLVMIsAGlobalVariable(source) && LLVMIsGlobalConstant(source));
}

bool is_within_reach(DeviceMemory *memory, LLVMValueRef pointer)
{
    LLVMValueRef bases[MOST_UNDERLYING];
    int count = bridge_underlying_objects(pointer, bases, MOST_UNDERLYING);
    bool is_within = count > 0;
    for (int i = 0; i < count; i++) {
        Values sources = sources_for(memory, bases[i]);
        is_within &= sources.count > 0;
        EACH (source, sources)
            is_within &= may_reach_device(memory, source);
    }
    return is_within;
}

static bool may_hold(DeviceMemory *memory, const Holding *holding, LLVMValueRef base)
{
    Values sources = sources_for(memory, base);
    EACH (source, sources)
        if (may_reach_device(memory, source) && (holding->has_anything || map_get(&holding->sources, source) ||
                                                 (holding->has_unknown && is_shared(memory, source))))
            return true;
    if (sources.count || LLVMIsAConstantPointerNull(base) || LLVMIsUndef(base))
        return false;
    return holding->has_anything || holding->has_unknown ||
           (comes_from_outside(base) ? holding->has_escaped : holding->sources.count > 0);
}

bool must_announce(DeviceMemory *memory, LLVMValueRef pointer, bool writes)
{
    LLVMValueRef bases[MOST_UNDERLYING];
    int count = bridge_underlying_objects(pointer, bases, MOST_UNDERLYING);
    for (int i = 0; i < count; i++)
        if (may_hold(memory, writes ? &memory->touched : &memory->written, bases[i]))
            return true;
    return count <= 0;
}

bool must_announce_section(DeviceMemory *memory, Nest *nest, const Section *section)
{
    Values bases = bases_of(nest, section->object);
    bool must = !bases.count;
    EACH (base, bases)
        must = must || may_hold(memory, section->writes ? &memory->touched : &memory->written, base);
    return must;
}
