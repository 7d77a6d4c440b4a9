#include "bridge/modules.h"
#include "passes/assembly.h"
#include "passes/linking.h"
#include "support/json.h"

#include <llvm-c/BitReader.h>
#include <string.h>

typedef LIST(Origin *) Origins;

/* The globals of all units that stand for one symbol. */
typedef struct {
    const char *name;
    Origins namesakes;
} Symbol;

typedef struct {
    WholeProgram *program;
    json_object *manifest, *used;
    json_object *by_name; /* each member's user data is its Symbol */
    LIST(Symbol *) symbols;
} Joining;

Values globals_of(Arena *arena, LLVMModuleRef module)
{
    Values globals = {0};
    EACH_FUNCTION (function, module)
        PUSH(arena, globals, function);
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable; variable = LLVMGetNextGlobal(variable))
        PUSH(arena, globals, variable);
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias; alias = LLVMGetNextGlobalAlias(alias))
        PUSH(arena, globals, alias);
    for (LLVMValueRef ifunc = LLVMGetFirstGlobalIFunc(module); ifunc; ifunc = LLVMGetNextGlobalIFunc(ifunc))
        PUSH(arena, globals, ifunc);
    return globals;
}

static json_object *member(json_object *object, const char *key)
{
    return json_object_object_get(object, key);
}

static bool is_in(const Joining *joining, const char *set, const char *name)
{
    return json_object_object_get_ex(member(joining->manifest, set), name, NULL);
}

/* Assembly can name any symbol, and code generation adds calls, such as of `memcpy`, that the bitcode does not have. */
static void add_hidden_uses(Joining *joining, LLVMModuleRef module, json_object *undefined)
{
    Strings words = words_in_assembly(joining->program->arena, module);
    EACH (word, words)
        json_object_object_add(joining->used, word, NULL);
    json_object_object_foreach (undefined, name, nothing) {
        (void)nothing;
        if (!bridge_find_global(module, name))
            json_object_object_add(joining->used, name, NULL);
    }
}

static void add_origin(Joining *joining, Unit *unit, LLVMValueRef global)
{
    Arena *arena = joining->program->arena;
    Origin *origin = NEW(arena, Origin);
    *origin = (Origin){global,
                       unit,
                       arena_format(arena, "%s", symbol_name(global)),
                       LLVMGetLinkage(global),
                       LLVMGetVisibility(global),
                       bridge_is_dso_local(global)};
    PUSH(arena, joining->program->origins, origin);
    map_put(arena, &joining->program->origin_of, global, origin);
    if (is_local_linkage(origin->linkage) || origin->linkage == LLVMAppendingLinkage)
        return;
    const char *name = origin->name + (origin->name[0] == '\1'); /* the mark of an assembler name */
    json_object *entry = member(joining->by_name, name);
    Symbol *symbol = entry ? json_object_get_userdata(entry) : NEW(arena, Symbol);
    if (!entry) {
        symbol->name = name;
        entry = json_object_new_boolean(true);
        json_object_set_userdata(entry, symbol, NULL);
        json_object_object_add(joining->by_name, name, entry);
        PUSH(arena, joining->symbols, symbol);
    }
    PUSH(arena, symbol->namesakes, origin);
}

static const char *read_unit(Joining *joining, json_object *description, Strings common_words)
{
    WholeProgram *program = joining->program;
    Arena *arena = program->arena;
    Unit *unit = NEW(arena, Unit);
    unit->output = json_object_get_string(member(description, "output"));
    json_object *words = member(description, "settings");
    for (size_t i = 0; i < json_object_array_length(words); i++) {
        const char *word = json_object_get_string(json_object_array_get_idx(words, i));
        if (read_settings(&unit->settings, &word, 1))
            return arena_format(arena, "unknown Heddle setting '%s' in an object", word);
    }
    Settings own = unit->settings;
    read_settings(&unit->settings, common_words.items, common_words.count);
    unit->settings.options.strict_floating_point |= own.options.strict_floating_point;
    unit->settings.has_vector_math = own.has_vector_math;

    const char *path = json_object_get_string(member(description, "bitcode"));
    LLVMMemoryBufferRef buffer;
    char *error;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &error) ||
        LLVMParseBitcodeInContext2(LLVMGetModuleContext(program->module), buffer, &unit->module))
        return arena_format(arena, "cannot read the bitcode '%s'", path);
    unit->digest = bridge_digest((BridgeText){LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)});
    LLVMDisposeMemoryBuffer(buffer);
    LLVMSetTarget(program->module, LLVMGetTarget(unit->module));
    LLVMSetDataLayout(program->module, LLVMGetDataLayoutStr(unit->module));
    PUSH(arena, program->units, unit);
    add_hidden_uses(joining, unit->module, member(description, "undefined"));
    Values globals = globals_of(arena, unit->module);
    EACH (global, globals)
        add_origin(joining, unit, global);
    return NULL;
}

static bool is_strong(LLVMValueRef global)
{
    return !LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage;
}

static bool is_one_of_equals(LLVMValueRef global)
{
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return linkage == LLVMLinkOnceODRLinkage || linkage == LLVMWeakODRLinkage ||
           linkage == LLVMAvailableExternallyLinkage;
}

/* Definitions rank as for the linker. Of declarations, the one that promises least ranks highest. */
static int64_t rank_of(LLVMValueRef global)
{
    enum { DECLARED = 0, INLINE_ONLY = 4, EQUAL, WEAK, COMMON };
    if (LLVMIsDeclaration(global))
        return DECLARED + (LLVMGetLinkage(global) == LLVMExternalWeakLinkage ? 2 : 0) +
               (LLVMIsAGlobalVariable(global) && !LLVMIsGlobalConstant(global));
    if (LLVMGetLinkage(global) == LLVMCommonLinkage)
        return COMMON + store_size(LLVMGetGlobalParent(global), LLVMGlobalGetValueType(global));
    if (LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage)
        return INLINE_ONLY;
    return is_strong(global) ? INT64_MAX : is_one_of_equals(global) ? EQUAL : WEAK;
}

static void internalize(LLVMValueRef global)
{
    /* A section of the user's can be reached through its start symbol. */
    if ((is_strong(global) || LLVMGetLinkage(global) == LLVMCommonLinkage) && LLVMIsAGlobalObject(global) &&
        !LLVMGetSection(global) && strcmp(symbol_name(global), "main") != 0)
        LLVMSetLinkage(global, LLVMInternalLinkage);
}

void internalize_module(LLVMModuleRef module)
{
    SCOPED_ARENA *arena = arena_new();
    LLVMValueRef main = LLVMGetNamedFunction(module, "main");
    Values globals = main && !LLVMIsDeclaration(main) ? globals_of(arena, module) : (Values){0};
    EACH (global, globals)
        internalize(global);
}

static void move_in(const Joining *joining, Origin *origin)
{
    bridge_move_global(origin->global, joining->program->module);
    origin->has_moved = true;
}

/* Each unit keeps its own view of a function that may be replaced, as when it is compiled alone. */
static void keep_apart(const Joining *joining, const Symbol *symbol)
{
    EACH (origin, symbol->namesakes) {
        if (LLVMIsDeclaration(origin->global) && is_in(joining, "wrapped", symbol->name)) {
            /* A wrapper need not behave like the library's function of that name. */
            const char *name = arena_format(joining->program->arena, "__wrap_%s", symbol->name);
            LLVMSetValueName2(origin->global, name, strlen(name));
        }
        if (!origin->has_moved)
            move_in(joining, origin);
    }
}

static void drop_attribute(LLVMValueRef function, const char *name)
{
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

/* The callers of `other` must not get promises that only another unit's flags or declaration make. Exceptions do pass
 * through C code, although its definitions say otherwise. */
static void keep_common_promises(Arena *arena, LLVMValueRef best, LLVMValueRef other)
{
    const LLVMAttributeIndex own = LLVMAttributeFunctionIndex;
    EACH_USER (user, other)
        if (opcode(user) == LLVMInvoke)
            drop_attribute(best, "nounwind");
    if (!LLVMIsDeclaration(best))
        return;
    unsigned count = LLVMGetAttributeCountAtIndex(best, own);
    LLVMAttributeRef *attributes = NEW_ARRAY(arena, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(best, own, attributes);
    bool returns_twice = has_attribute(best, "returns_twice") || has_attribute(other, "returns_twice");
    for (unsigned i = 0; i < count; i++)
        if (LLVMIsEnumAttribute(attributes[i]) &&
            attributes[i] != LLVMGetEnumAttributeAtIndex(other, own, LLVMGetEnumAttributeKind(attributes[i])))
            LLVMRemoveEnumAttributeAtIndex(best, own, LLVMGetEnumAttributeKind(attributes[i]));
    if (returns_twice)
        add_attribute(best, own, "returns_twice");
}

/* Makes one global stand for the symbol, so that one object is never taken for two. */
static void resolve(const Joining *joining, const Symbol *symbol)
{
    Origin *best = symbol->namesakes.items[0];
    int strong_count = 0;
    bool is_function = true;
    EACH (origin, symbol->namesakes) {
        best = rank_of(origin->global) > rank_of(best->global) ? origin : best;
        strong_count += is_strong(origin->global);
        is_function &= LLVMGetTypeKind(LLVMGlobalGetValueType(origin->global)) == LLVMFunctionTypeKind;
    }
    /* What a partial link makes may yet become a shared library. */
    bool may_be_exported =
        json_object_get_boolean(member(joining->manifest, "partial")) && !bridge_is_dso_local(best->global);
    bool is_replaceable =
        is_in(joining, "wrapped", symbol->name) || strong_count > 1 ||
        (!LLVMIsDeclaration(best->global) && (is_in(joining, "redirected", symbol->name) || may_be_exported));
    if (is_replaceable && is_function) {
        keep_apart(joining, symbol);
        return;
    }
    move_in(joining, best);
    bool is_reachable =
        json_object_get_boolean(member(joining->manifest, "open")) || is_in(joining, "used", symbol->name);
    EACH (origin, symbol->namesakes) {
        if (origin == best)
            continue;
        if (LLVMIsAFunction(best->global) && LLVMIsAFunction(origin->global))
            keep_common_promises(joining->program->arena, best->global, origin->global);
        /* Each copy of an inline function keeps its callers, which may inline it. */
        bool keeps_calls = is_one_of_equals(origin->global) && is_one_of_equals(best->global);
        if (LLVMTypeOf(origin->global) == LLVMTypeOf(best->global))
            bridge_redirect_uses(origin->global, best->global, keeps_calls);
        is_reachable |= LLVMGetFirstUse(origin->global) != NULL;
        if (LLVMGetFirstUse(origin->global) && (keeps_calls || LLVMIsDeclaration(origin->global)))
            move_in(joining, origin);
    }
    if (is_replaceable && !LLVMIsDeclaration(best->global) && symbol->namesakes.count > 1)
        LLVMSetLinkage(best->global, LLVMWeakAnyLinkage);
    else if (!is_reachable && !is_replaceable)
        internalize(best->global);
}

const char *join_units(WholeProgram *program, json_object *manifest, Strings words)
{
    Joining joining = {program, manifest, member(manifest, "used"), json_object_new_object()};
    arena_defer(program->arena, release_json, joining.by_name);
    json_object *units = member(manifest, "units");
    for (size_t i = 0; i < json_object_array_length(units); i++) {
        const char *fault = read_unit(&joining, json_object_array_get_idx(units, i), words);
        if (fault)
            return fault;
    }
    /* Symbols go first, so that no static function takes the name of one in the library. */
    EACH (symbol, joining.symbols)
        resolve(&joining, symbol);
    EACH (origin, program->origins)
        if (is_local_linkage(origin->linkage))
            move_in(&joining, origin);
    /* Findings follow the order of the functions. */
    EACH (origin, program->origins)
        if (origin->has_moved)
            move_in(&joining, origin);
    return NULL;
}
