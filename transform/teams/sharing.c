/* Tells the runtime which globals to share. A static whose address goes nowhere is left to the optimizer, unless other
 * ranks use it and it can change. */
#include "analysis/effects.h"
#include "analysis/names.h"
#include "analysis/sources.h"
#include "runtime/team_abi.h"
#include "transform/lower.h"
#include "transform/teams/region.h"

/* The C library links these into the executable, and they hand out nothing. */
static const char plain_imports[] = " atexit at_quick_exit pthread_atfork __dso_handle __libc_single_threaded ";

typedef enum { ONLY_READ, WRITTEN, ESCAPING } Treatment;

static Treatment treatment_of(LLVMValueRef address)
{
    Treatment worst = ONLY_READ;
    EACH_USER (user, address) {
        Treatment own = opcode(user) == LLVMLoad                                         ? ONLY_READ
                        : opcode(user) == LLVMStore && operand(user, 0) != address       ? WRITTEN
                        : opcode(user) == LLVMGetElementPtr || LLVMIsAConstantExpr(user) ? treatment_of(user)
                        : LLVMIsAMemIntrinsic(user)                                      ? WRITTEN
                                                                                         : ESCAPING;
        worst = own > worst ? own : worst;
    }
    return worst;
}

static bool is_shared(LLVMValueRef global, const Values *named_away)
{
    if (LLVMIsDeclaration(global) || LLVMIsGlobalConstant(global) || LLVMIsThreadLocal(global) ||
        LLVMGetLinkage(global) == LLVMAppendingLinkage || LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage ||
        is_generated_variable(global))
        return false;
    Treatment treatment = is_internal(global) ? treatment_of(global) : ESCAPING;
    return treatment == ESCAPING || (treatment == WRITTEN && is_among(named_away, global));
}

bool may_hand_out_addresses(LLVMValueRef global)
{
    const char *name = symbol_name(global);
    if (!LLVMIsDeclaration(global) || !LLVMGetFirstUse(global) || LLVMGetLinkage(global) == LLVMExternalWeakLinkage ||
        is_word_of(plain_imports, name) || has_prefix(name, "heddle_") || has_prefix(name, "dvmh_") ||
        has_prefix(name, "_Fortran") || has_prefix(name, "_ZSt") || has_prefix(name, "_ZT"))
        return false;
    if (!LLVMIsAFunction(global))
        return treatment_of(global) == ESCAPING;
    bool has_pointer = LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(global))) == LLVMPointerTypeKind;
    for (LLVMValueRef parameter = LLVMGetFirstParam(global); parameter; parameter = LLVMGetNextParam(parameter))
        has_pointer |= is_pointer(parameter);
    return has_pointer && !LLVMGetIntrinsicID(global) && !library_effects(name, &(Effects){0});
}

static void add_import(Builder *builder, Values *imports, LLVMValueRef global)
{
    const char *name = symbol_name(global);
    name += *name == '\1'; /* the mark of an assembler name */
    if (may_hand_out_addresses(global))
        PUSH(builder->arena, *imports, constant_string(builder, name));
}

static void add_global(const Teams *teams, Builder *builder, Values *fields, LLVMValueRef global)
{
    const char *name = pointer_name(builder->arena, teams->program, global);
    LLVMValueRef quoted = quoted_file(builder, (Position){name ? name : ""});
    PUSH(builder->arena, *fields, global);
    PUSH(builder->arena, *fields,
         constant_word(builder, allocation_size(builder->module, LLVMGlobalGetValueType(global))));
    PUSH(builder->arena, *fields, quoted);
}

LLVMValueRef describe_sharing(const Teams *teams)
{
    enum { FIELDS_PER_GLOBAL = 3 };
    LLVMModuleRef module = teams->program->module;
    Builder *builder = builder_for(teams->arena, LLVMGetNamedFunction(module, "main"));
    Values named_away = {0}, globals = {0}, imports = {0};
    EACH (region, teams->regions)
        for (int i = 0; !region->obstacle && i < region->away.instructions.count; i++)
            add_named_globals(teams->arena, &named_away, region->away.instructions.items[i]);
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
        if (is_shared(global, &named_away))
            add_global(teams, builder, &globals, global);
        else
            add_import(builder, &imports, global);
    EACH_FUNCTION (function, module)
        add_import(builder, &imports, function);
    LLVMValueRef fields[] = {
        constant_word(builder, HEDDLE_TEAM_ABI_VERSION), constant_word(builder, globals.count / FIELDS_PER_GLOBAL),
        constant_global(builder, constant_record(builder, globals)), constant_word(builder, imports.count),
        constant_global(builder, constant_record(builder, imports))};
    LLVMValueRef initializer = constant_record(builder, (Values){fields, COUNT(fields)}),
                 description = LLVMAddGlobal(module, LLVMTypeOf(initializer), "heddle_shared_program");
    LLVMSetInitializer(description, initializer);
    LLVMSetGlobalConstant(description, true);
    LLVMSetVisibility(description, LLVMHiddenVisibility);
    return description;
}
