#include "analysis/names.h"

#include "analysis/commons.h"
#include "analysis/effects.h"
#include "analysis/flang_library.h"
#include "analysis/footprint.h"
#include "analysis/structure.h"
#include "bridge/declarations.h"
#include "support/totals.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NAME = 4 };

/* An expression of the source. With `is_storage` the IR value is its address. */
typedef struct {
    const char *text;
    LLVMMetadataRef type;
    bool is_storage;
} Name;

typedef struct {
    BridgeVariable best;
    LLVMBasicBlockRef home;
} Naming;

static int rank_of(const BridgeVariable *variable, LLVMBasicBlockRef home)
{
    return (variable->name.length ? 8 : 0) + (variable->is_inlined ? 0 : 4) + (variable->is_storage ? 2 : 0) +
           (variable->block == home);
}

static void prefer(void *context, const BridgeVariable *variable)
{
    Naming *naming = context;
    int lead = rank_of(variable, naming->home) - rank_of(&naming->best, naming->home);
    if (lead > 0 || (lead == 0 && variable->line < naming->best.line))
        naming->best = *variable;
}

/* Descends into the struct members that hold byte `offset`. */
static Name with_members(Arena *arena, Name name, uint64_t offset, const char *separator)
{
    for (BridgeText member; (member = bridge_enter_member(&name.type, &offset)).length; separator = ".")
        name.text = arena_format(arena, "%s%s%.*s", name.text, separator, (int)member.length, member.bytes);
    return name;
}

static Name name_of_variable(Arena *arena, const BridgeVariable *variable)
{
    Name name = {arena_format(arena, "%.*s", (int)variable->name.length, variable->name.bytes), variable->type,
                 variable->is_storage};
    return variable->is_storage ? name : with_members(arena, name, variable->offset, ".");
}

static Name name_of(Nest *nest, LLVMValueRef value, int depth);

/* The variable of a COMMON block at a constant address, if it is one. */
static Name name_in_common(const Nest *nest, LLVMValueRef address)
{
    if (!LLVMIsAConstant(address) || !is_pointer(address))
        return (Name){0};
    int64_t offset;
    LLVMValueRef block = bridge_strip_constant_offset(nest->program->module, address, &offset);
    BridgeCommonMember member =
        member_at(block, offset, nest->extract->host ? LLVMGetSubprogram(nest->extract->host) : NULL);
    if (!member.name.length)
        return (Name){0};
    return (Name){arena_format(nest->arena, "%.*s", (int)member.name.length, member.name.bytes), member.type, true};
}

bool is_fortran_nest(const Nest *nest)
{
    return nest->extract->host && bridge_is_fortran(nest->extract->host);
}

/* Fortran has one way to select a component. */
static const char *in_language(const Nest *nest, const char *name)
{
    if (!name || !is_fortran_nest(nest))
        return name;
    char *text = arena_format(nest->arena, "%s", name), *end = text;
    for (; *name; name++) {
        name += name[0] == '-' && name[1] == '>';
        *end++ = *name == '.' || *name == '>' ? '%' : *name;
    }
    *end = '\0';
    return text;
}

static const char *key_of_offset(Arena *arena, int64_t offset)
{
    return arena_format(arena, "heddle-variable-at-%lld", (long long)offset);
}

void keep_name_at(Arena *arena, LLVMValueRef argument, int64_t offset, LLVMValueRef copy)
{
    Naming naming = {0};
    bridge_variables_of(copy, prefer, &naming);
    const char *key = key_of_offset(arena, offset);
    if (naming.best.name.length)
        LLVMAddAttributeAtIndex(LLVMGetParamParent(argument), (unsigned)argument_index(argument) + 1,
                                LLVMCreateStringAttribute(LLVMGetValueContext(argument), key, (unsigned)strlen(key),
                                                          naming.best.name.bytes, (unsigned)naming.best.name.length));
}

static const char *name_kept_at(Arena *arena, LLVMValueRef pointer, int64_t offset)
{
    if (!LLVMIsAArgument(pointer))
        return NULL;
    const char *key = key_of_offset(arena, offset);
    LLVMAttributeRef kept = LLVMGetStringAttributeAtIndex(
        LLVMGetParamParent(pointer), (unsigned)argument_index(pointer) + 1, key, (unsigned)strlen(key));
    unsigned length = 0;
    const char *name = kept ? LLVMGetStringAttributeValue(kept, &length) : NULL;
    return name ? arena_format(arena, "%.*s", (int)length, name) : NULL;
}

/* The name of what is stored at `pointer`. An element of an array goes by the array's name. */
static Name name_at(Nest *nest, LLVMValueRef pointer, int depth)
{
    int64_t offset;
    LLVMValueRef base = bridge_strip_constant_offset(nest->program->module, pointer, &offset);
    const char *kept = name_kept_at(nest->arena, host_value(nest, base), offset);
    if (kept)
        return (Name){kept};
    Name holder = name_of(nest, name_in_common(nest, pointer).text ? pointer : base, depth);
    if (!holder.text || holder.is_storage)
        return holder.text ? with_members(nest->arena, (Name){holder.text, holder.type, false}, (uint64_t)offset, ".")
                           : holder;
    holder.type = bridge_pointee_type(holder.type);
    return with_members(nest->arena, holder, (uint64_t)offset, "->");
}

static Name name_of(Nest *nest, LLVMValueRef value, int depth)
{
    value = host_value(nest, value);
    if (name_in_common(nest, value).text)
        return name_in_common(nest, value);
    LLVMValueRef moved = LLVMIsAAllocaInst(value) ? map_get(&nest->extract->moved_variables, value) : NULL;
    value = moved ? moved : value;
    Naming naming = {.home = LLVMIsAInstruction(value) ? block_of(value) : NULL};
    bridge_variables_of(value, prefer, &naming);
    Name own = naming.best.name.length ? name_of_variable(nest->arena, &naming.best) : (Name){0};
    if (own.text && !naming.best.is_inlined)
        return own;
    Name derived = {0};
    if (LLVMIsAGlobalValue(value))
        derived.text = is_fortran_nest(nest) ? readable_symbol(nest->arena, symbol_name(value)) : symbol_name(value);
    else if (callee_of(value) && is_locale_table(symbol_name(callee_of(value))))
        derived.text = "<ctype.h>";
    else if (depth < DEEPEST_NAME && opcode(value) == LLVMLoad)
        derived = name_at(nest, operand(value, 0), depth + 1);
    else if (depth < DEEPEST_NAME && calls_intrinsic(value, "llvm.threadlocal.address"))
        derived = name_of(nest, operand(value, 0), depth + 1);
    else if (depth < DEEPEST_NAME &&
             (opcode(value) == LLVMGetElementPtr || opcode(value) == LLVMPHI || LLVMIsACastInst(value)))
        derived.text = name_of(nest, operand(value, 0), depth + 1).text;
    return derived.text ? derived : own;
}

const char *object_name(Nest *nest, const Object *object)
{
    const char *name = object->pointer ? name_of(nest, object->pointer, 0).text : "whatever the call reads";
    if (name && *name)
        return in_language(nest, name);
    return object->is_local || is_fortran_nest(nest) || LLVMIsAAllocaInst(host_value(nest, object->pointer))
               ? TEMPORARY_NAME
               : "an unnamed array";
}

LLVMMetadataRef pointee_type(LLVMMetadataRef type)
{
    static const char vector[] = "vector<";
    BridgeText name = bridge_type(bridge_type(type).bare).name;
    if (name.length > strlen(vector) && strncmp(name.bytes, vector, strlen(vector)) == 0)
        while (bridge_type(type).kind == BRIDGE_RECORD)
            type = bridge_member_at(type, 0).type;
    return bridge_pointee_type(type);
}

LLVMMetadataRef object_type(Nest *nest, const Object *object, bool *is_variable)
{
    Name name = name_of(nest, object->base->value, 0);
    *is_variable = name.is_storage;
    bool is_described = is_fortran_nest(nest) && bridge_type(name.type).kind == BRIDGE_ARRAY;
    return name.is_storage || is_described ? name.type : pointee_type(name.type);
}

const char *pointer_name(Arena *arena, Program *program, LLVMValueRef pointer)
{
    Nest outside_loops = {.arena = arena, .program = program, .extract = &(Extract){0}};
    const char *name = name_of(&outside_loops, pointer, 0).text;
    return name && *name ? name : NULL;
}

LLVMValueRef result_of(const Nest *nest, LLVMValueRef phi)
{
    if (nest->finish)
        EACH_INSTRUCTION (store, nest->finish->ir)
            if (opcode(store) == LLVMStore && without_exit_phis(operand(store, 0)) == phi)
                return store;
    return NULL;
}

/* The variable that a store of the extract's results is for. */
static const char *result_name(Nest *nest, LLVMValueRef store)
{
    int64_t offset;
    bool is_slot = bridge_strip_constant_offset(nest->program->module, accessed_pointer(store), &offset) ==
                   LLVMGetLastParam(nest->extract->function);
    Name name = is_slot ? name_of(nest, nest->extract->carried.items[offset / RESULT_SLOT_BYTES], DEEPEST_NAME)
                        : name_at(nest, accessed_pointer(store), 0);
    return in_language(nest, name.text);
}

const char *scalar_name(Nest *nest, LLVMValueRef phi)
{
    LLVMValueRef store = result_of(nest, phi);
    const char *name = store ? result_name(nest, store) : NULL;
    name = name ? name : name_of(nest, phi, DEEPEST_NAME).text;
    return name ? name : TEMPORARY_NAME;
}

typedef struct {
    Arena *arena;
    Strings names;
} Assigned;

static void note_assignment(void *context, const BridgeVariable *variable)
{
    Assigned *assigned = context;
    if (!variable->is_inlined && variable->name.length)
        strings_add_once(assigned->arena, &assigned->names,
                         arena_format(assigned->arena, "%.*s", (int)variable->name.length, variable->name.bytes));
}

Strings assigned_variables(Nest *nest)
{
    Assigned assigned = {.arena = nest->arena};
    BasicBlocks blocks = blocks_in(nest->extract->host_loop);
    EACH (block, blocks)
        bridge_variables_set_in(block, note_assignment, &assigned);
    return assigned.names;
}

const char *tested_name(Nest *nest, LLVMValueRef condition)
{
    return name_of(nest, LLVMIsACmpInst(condition) ? operand(condition, 0) : condition, 0).text;
}

const char *function_name(Arena *arena, LLVMValueRef function)
{
    BridgeText name = bridge_function_name(function);
    char *text = arena_format(arena, "%.*s", (int)name.length, name.bytes);
    /* Flang has only the main program's name in capitals. */
    for (char *letter = text; *letter && bridge_is_fortran(function); letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return text;
}

const char *readable_symbol(Arena *arena, const char *symbol)
{
    const char *in_fortran = fortran_name_of(arena, symbol);
    if (in_fortran)
        return arena_format(arena, "%s", in_fortran);
    char *demangled = bridge_demangle(symbol);
    const char *text = arena_format(arena, "%s", demangled);
    free(demangled);
    return text;
}
