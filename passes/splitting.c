/* A unit is written without a trace of the others that it does not need, so that the cache knows it in any link. */
#include "bridge/modules.h"
#include "passes/linking.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Comdat.h>
#include <string.h>

/* Makes one unit's module stand alone again. */
typedef struct {
    WholeProgram *program;
    Unit *unit;
    Values pending; /* globals whose references are still to be looked at */
} Separation;

static void rename_global(LLVMValueRef global, const char *name)
{
    LLVMSetValueName2(global, name, strlen(name));
}

static void mark_users(const WholeProgram *program, LLVMValueRef value)
{
    EACH_USER (user, value) {
        const Origin *origin = map_get(&program->origin_of, LLVMIsAInstruction(user) ? function_of(user) : user);
        if (origin)
            origin->unit->has_changed = true;
        else if (LLVMIsAConstant(user) && !LLVMIsAGlobalValue(user))
            mark_users(program, user);
    }
}

static void move_to_unit(const Origin *origin)
{
    rename_global(origin->global, "");
    bridge_move_global(origin->global, origin->unit->module);
    rename_global(origin->global, origin->name);
}

static void move_back(const Origin *origin)
{
    move_to_unit(origin);
    LLVMSetLinkage(origin->global, origin->linkage);
    LLVMSetVisibility(origin->global, origin->visibility);
    bridge_set_dso_local(origin->global, origin->is_dso_local);
}

/* The name of a hidden symbol for a static. */
static const char *exported_name(Arena *arena, const Origin *origin)
{
    const char *name = symbol_name(origin->global);
    return arena_format(arena, "%s.heddle.%s", name + (name[0] == '\1' || name[0] == '.'), origin->unit->digest.text);
}

/* Makes sure that the object of a global's unit has a symbol for it, since another unit now refers to it. */
static void export(WholeProgram *program, Origin *origin)
{
    LLVMLinkage linkage = LLVMGetLinkage(origin->global);
    if (is_local_linkage(linkage)) {
        rename_global(origin->global, exported_name(program->arena, origin));
        LLVMSetLinkage(origin->global, LLVMExternalLinkage);
        LLVMSetVisibility(origin->global, LLVMHiddenVisibility);
        if (LLVMIsAGlobalObject(origin->global))
            LLVMSetComdat(origin->global, NULL);
    } else if (linkage == LLVMLinkOnceODRLinkage || linkage == LLVMLinkOnceAnyLinkage) {
        LLVMSetLinkage(origin->global, linkage == LLVMLinkOnceODRLinkage ? LLVMWeakODRLinkage : LLVMWeakAnyLinkage);
    } else {
        return;
    }
    origin->unit->has_changed = true;
}

static LLVMValueRef declare(LLVMModuleRef module, LLVMValueRef global, const char *name)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    LLVMValueRef declaration;
    if (LLVMGetTypeKind(type) == LLVMFunctionTypeKind) {
        declaration = LLVMAddFunction(module, name, type);
        if (LLVMIsAFunction(global))
            bridge_copy_interface(global, declaration);
    } else {
        declaration = LLVMAddGlobalInAddressSpace(module, type, name, LLVMGetPointerAddressSpace(LLVMTypeOf(global)));
        LLVMSetThreadLocal(declaration, LLVMIsThreadLocal(global));
        if (LLVMIsAGlobalVariable(global)) {
            LLVMSetAlignment(declaration, LLVMGetAlignment(global));
            LLVMSetGlobalConstant(declaration, LLVMIsGlobalConstant(global));
        }
    }
    if (LLVMGetLinkage(global) == LLVMExternalWeakLinkage)
        LLVMSetLinkage(declaration, LLVMExternalWeakLinkage);
    LLVMSetVisibility(declaration, LLVMGetVisibility(global));
    return declaration;
}

/* Without the number that told it from a namesake elsewhere in the program. */
static const char *plain_name(Arena *arena, const char *name)
{
    const char *dot = strrchr(name, '.');
    bool is_numbered = dot && !dot[1 + strspn(dot + 1, "0123456789")];
    return arena_format(arena, "%.*s", (int)(is_numbered ? (size_t)(dot - name) : strlen(name)), name);
}

/* Generated code goes to the first unit that uses it. */
static void adopt(Separation *separation, LLVMValueRef global)
{
    WholeProgram *program = separation->program;
    Origin *origin = NEW(program->arena, Origin);
    *origin = (Origin){global, separation->unit, plain_name(program->arena, symbol_name(global))};
    PUSH(program->arena, program->origins, origin);
    map_put(program->arena, &program->origin_of, global, origin);
    move_to_unit(origin);
    PUSH(program->arena, separation->pending, global);
}

/* What stands for `global` within the unit. */
static LLVMValueRef own_version(void *context, LLVMValueRef global)
{
    Separation *separation = context;
    WholeProgram *program = separation->program;
    LLVMModuleRef module = separation->unit->module;
    Origin *origin = map_get(&program->origin_of, global);
    if (LLVMGetGlobalParent(global) == module)
        return global;
    if (!origin && !LLVMIsDeclaration(global)) {
        adopt(separation, global);
        return global;
    }
    LLVMValueRef own =
        origin && is_local_linkage(LLVMGetLinkage(global)) ? NULL : bridge_find_global(module, symbol_name(global));
    if (own && !is_local_linkage(LLVMGetLinkage(own)))
        return own;
    if (own)
        rename_global(own, arena_format(program->arena, "%s.static", symbol_name(own)));
    if (origin)
        export(program, origin);
    return declare(module, global, symbol_name(global));
}

static void separate(WholeProgram *program, Unit *unit)
{
    Separation separation = {program, unit, globals_of(program->arena, unit->module)};
    for (int i = 0; i < separation.pending.count; i++)
        if (!LLVMIsDeclaration(separation.pending.items[i]))
            bridge_replace_globals(separation.pending.items[i], own_version, &separation);
}

/* Clears the unit's output if it cannot be written. */
static void write_unit(void *context)
{
    Unit *unit = context;
    finish_module(unit->module, &unit->settings);
    bridge_forget_type_names(unit->module);
    if (LLVMWriteBitcodeToFile(unit->module, unit->output) != 0)
        unit->output = NULL;
}

const char *write_changed_units(WholeProgram *program)
{
    Values globals = globals_of(program->arena, program->module);
    EACH (global, globals)
        if (!map_get(&program->origin_of, global) && !(LLVMIsAFunction(global) && LLVMGetIntrinsicID(global)))
            mark_users(program, global);
    /* Those that never left move too, which restores their order. */
    EACH (origin, program->origins)
        move_back(origin);
    /* A unit that has to export a static changes too. */
    Map separated = {0};
    for (size_t count = SIZE_MAX; count != separated.count;) {
        count = separated.count;
        EACH (unit, program->units)
            if (unit->has_changed && map_mark(program->arena, &separated, unit))
                separate(program, unit);
    }
    /* The verifier follows each global's uses, also into modules that are not written. */
    bridge_drop_references(program->module);
    EACH (unit, program->units)
        if (!unit->has_changed)
            bridge_drop_references(unit->module);
    EACH (unit, program->units) {
        const char *output = unit->output;
        if (unit->has_changed)
            bridge_with_inlined_units(unit->module, write_unit, unit);
        if (!unit->output)
            return arena_format(program->arena, "cannot write '%s'", output);
    }
    return NULL;
}
