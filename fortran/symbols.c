/* The table has a line for each scope and each name, indented by its depth:
 *
 *     Subprogram scope: sweep size=264 alignment=8 sourceRange=418 bytes
 *       a, TARGET (Implicit) size=72 offset=24: ObjectEntity dummy type: REAL(4) shape: :,:
 *       grid: Use from g in fields */
#include "fortran/symbols.h"

#include "fortran/text.h"

#include <stdlib.h>
#include <string.h>

enum { INDENTATION = 2 };

/* The word after `key`, or an empty one. */
static const char *field(Arena *arena, const char *text, const char *key)
{
    const char *at = strstr(text, key);
    return at ? arena_format(arena, "%.*s", (int)strcspn(at + strlen(key), " "), at + strlen(key)) : "";
}

static FortranScope *add_scope(Arena *arena, FortranScope *parent, const char *line)
{
    const char *name = field(arena, line, " scope: ");
    FortranScope *scope = NEW(arena, FortranScope);
    *scope = (FortranScope){strchr(name, '=') ? "" : in_lower_case(arena, name), after_prefix(line, "Module "),
                            !after_any_prefix(line, "Module Subprogram MainProgram BlockData DerivedType Intrinsic"),
                            after_prefix(line, "BlockConstruct "), parent};
    if (after_prefix(line, "DerivedType"))
        PUSH(arena, parent->types, scope);
    else
        PUSH(arena, parent->children, scope);
    return scope;
}

static void add_symbol(Arena *arena, FortranScope *scope, char *line)
{
    char *details = strstr(line, ": "), *value = strstr(line, " init:");
    if (!details || !name_length(line) || after_prefix(details, ": CommonBlock"))
        return;
    if (value)
        *value = '\0';
    *details++ = '\0';
    FortranSymbol *symbol = NEW(arena, FortranSymbol);
    *symbol = (FortranSymbol){leading_name(arena, line), line + name_length(line), field(arena, details, " type: "),
                              field(arena, details, " shape: "), .scope = scope};
    symbol->rank = *symbol->shape ? split_at_commas(arena, symbol->shape).count : 0;
    symbol->size = strtoll(field(arena, line, " size="), NULL, 10);
    symbol->is_variable = after_prefix(details, " ObjectEntity") && !has_fortran_attribute(symbol, "PARAMETER");
    symbol->is_dummy = strstr(details, " dummy") != NULL;
    symbol->is_result = strstr(details, " funcResult") != NULL;
    symbol->has_constant_shape = !symbol->shape[strspn(symbol->shape, "0123456789_:,-")] && *symbol->shape != ':' &&
                                 (!symbol->rank || strrchr(symbol->shape, ':')[1]);
    if (after_prefix(details, " Use from ")) {
        symbol->original = field(arena, details, " from ");
        symbol->module = field(arena, details + strlen(" Use from ") + strlen(symbol->original), " in ");
    }
    if (!after_prefix(details, " HostAssoc"))
        PUSH(arena, scope->symbols, symbol);
}

static FortranSymbol *own_symbol(const FortranScope *scope, const char *name)
{
    EACH (symbol, scope->symbols)
        if (strcmp(symbol->name, name) == 0)
            return symbol;
    return NULL;
}

static void mark_equivalences(Arena *arena, const FortranScope *scope, const char *sets)
{
    for (; *sets; sets += name_length(sets) ? name_length(sets) : 1) {
        FortranSymbol *symbol = name_length(sets) ? own_symbol(scope, leading_name(arena, sets)) : NULL;
        if (symbol)
            symbol->is_equivalenced = true;
    }
}

FortranScope *read_fortran_symbols(Arena *arena, const char *table)
{
    FortranScope *global = NEW(arena, FortranScope), *scope = global;
    global->name = "";
    char *rest = arena_format(arena, "%s", table);
    int depth = 1;
    for (char *line; (line = strsep(&rest, "\n"));) {
        int own_depth = (int)strspn(line, " ") / INDENTATION;
        if (!own_depth)
            continue;
        for (; depth > own_depth && scope->parent; depth--)
            scope = scope->parent;
        line += strspn(line, " ");
        if (after_prefix(line + name_length(line), " scope:")) {
            scope = add_scope(arena, scope, line);
            depth++;
        } else if (after_prefix(line, "Equivalence Sets:")) {
            mark_equivalences(arena, scope, line);
        } else {
            add_symbol(arena, scope, line);
        }
    }
    return global;
}

/* A submodule lies within its parent, and an intrinsic module in a scope without a name. */
static const FortranScope *find_module(const FortranScope *scope, const char *name)
{
    EACH (child, scope->children)
        if (child->is_module && strcmp(child->name, name) == 0)
            return child;
    EACH (child, scope->children) {
        const FortranScope *found = child->is_module || !*child->name ? find_module(child, name) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

const FortranScope *scope_of_unit(const FortranScope *global, const FortranUnit *unit)
{
    if (unit->kind == FORTRAN_MODULE || unit->kind == FORTRAN_SUBMODULE)
        return find_module(global, unit->name);
    const FortranScope *host = unit->host ? scope_of_unit(global, unit->host) : global, *found = NULL;
    /* The last, since an interface may have the same name. */
    for (int i = 0; host && i < host->children.count; i++) {
        const FortranScope *child = host->children.items[i];
        found = !child->is_module && !child->is_construct && strcmp(child->name, unit->name) == 0 ? child : found;
    }
    return found;
}

const FortranSymbol *find_fortran_symbol(const FortranScope *scope, const char *name)
{
    const FortranSymbol *symbol = NULL;
    for (; scope->parent; scope = scope->parent)
        symbol = symbol ? symbol : own_symbol(scope, name);
    while (symbol && symbol->module) {
        const FortranScope *module = find_module(scope, symbol->module);
        symbol = module && module != symbol->scope ? own_symbol(module, symbol->original) : NULL;
    }
    return symbol;
}

bool is_named_in_construct(const FortranScope *scope, const char *name)
{
    EACH (child, scope->children)
        if (child->is_construct && (own_symbol(child, name) || is_named_in_construct(child, name)))
            return true;
    return false;
}

bool has_pointer_component(const FortranScope *scope, const char *name)
{
    EACH (type, scope->types)
        if (own_symbol(type, name) && has_fortran_attribute(own_symbol(type, name), "POINTER"))
            return true;
    EACH (child, scope->children)
        if (has_pointer_component(child, name))
            return true;
    return false;
}

bool has_fortran_attribute(const FortranSymbol *symbol, const char *attribute)
{
    for (const char *at = symbol->attributes; (at = strstr(at, attribute)); at++)
        if (at != symbol->attributes && strchr(" (", at[-1]) && !name_length(at + strlen(attribute)))
            return true;
    return false;
}

bool is_fortran_pointer(const FortranSymbol *symbol)
{
    return has_fortran_attribute(symbol, "POINTER") || has_fortran_attribute(symbol, "CrayPointee");
}

bool is_allocatable_or_pointer(const FortranSymbol *symbol)
{
    return has_fortran_attribute(symbol, "ALLOCATABLE") || has_fortran_attribute(symbol, "POINTER");
}
