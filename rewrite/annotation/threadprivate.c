/* Scratch variables that callees name, of which only `threadprivate` gives each thread its own. */
#include "rewrite/annotation/openmp.h"
#include "toolchain/system/arguments.h"

#include <string.h>

static bool lists_as_threadprivate(Arena *arena, Token token, const char *name)
{
    return token.directive && starts_with(token.directive, "pragma omp threadprivate ") &&
           strstr(token.directive, arena_format(arena, " %s ", name));
}

/* Whether the source has the directive for any variable of that name. */
static bool may_be_threadprivate(const Annotator *annotator, const char *name)
{
    EACH (text, annotator->tree->texts)
        EACH (token, text->tokens)
            if (lists_as_threadprivate(annotator->arena, token, name))
                return true;
    return false;
}

/* Whether it has one for this very variable: after a declaration, and in the same scope. */
static bool is_threadprivate(Arena *arena, const Entity *variable)
{
    EACH (declaration, variable->declarations) {
        const Text *text = declaration->text;
        for (int i = token_from(text, declaration->begin), depth = 0; i < text->tokens.count && depth >= 0; i++) {
            Token token = text->tokens.items[i];
            if (!depth && lists_as_threadprivate(arena, token, variable->name))
                return true;
            if (!token.directive && !token.is_skipped)
                depth += token_is(text, token, "{") - token_is(text, token, "}");
        }
    }
    return false;
}

static bool has_directives(const Annotator *annotator)
{
    EACH (text, annotator->tree->texts)
        EACH (token, text->tokens)
            if (token.directive && starts_with(token.directive, "pragma omp parallel "))
                return true;
    return false;
}

static bool is_scratch(const Copy *copy)
{
    return !*copy->reduction && !copy->is_induction && !copy->last && !copy->copies_in;
}

const char *check_threadprivate(const Annotator *annotator, const Copy *copy)
{
    Arena *arena = annotator->arena;
    const Entity *variable = copy->variable;
    if (!is_scratch(copy))
        return arena_format(arena,
                            "no clause reaches `%s` where it is named, and `threadprivate` cannot bring its value back",
                            variable->name);
    bool is_possible =
        has_static_storage(variable) && !has_directives(annotator) && !is_visible_elsewhere(annotator->tree, variable);
    EACH (declaration, variable->declarations)
        is_possible =
            is_possible && !obstacle_around(declaring_statement(declaration)) &&
            (!function_around(declaration) || clang_Cursor_getStorageClass(declaration->cursor) == CX_SC_Static);
    EACH (name, variable->uses)
        is_possible &= function_around(name) != NULL;
    return is_possible || is_threadprivate(arena, variable)
               ? NULL
               : arena_format(
                     arena,
                     "`%s` would have to become `threadprivate`, and not all its declarations and uses allow that",
                     variable->name);
}

/* Whether the choice makes a variable of this name `threadprivate`. */
static bool takes_over(const Choice *choice, const char *name)
{
    EACH (copy, choice->copies)
        if (copy.is_out_of_reach && strcmp(copy.variable->name, name) == 0)
            return true;
    return false;
}

const char *threadprivate_conflict(Annotator *annotator, const Choice *choice, Choices others)
{
    Arena *arena = annotator->arena;
    Strings touched = texts_at(arena, choice->plan, "globals_of_callees");
    Uses uses = outer_uses(arena, choice->loop);
    EACH (use, uses)
        if (has_static_storage(use.name->entity))
            strings_add_once(arena, &touched, use.name->entity->name);
    EACH (name, touched) {
        bool is_taken = may_be_threadprivate(annotator, name);
        EACH (other, others)
            is_taken |= takes_over(other, name);
        if (is_taken && !takes_over(choice, name))
            return arena_format(arena, "it uses `%s`, which is `threadprivate` for another loop", name);
    }
    return NULL;
}

void declare_threadprivates(Annotator *annotator)
{
    Arena *arena = annotator->arena;
    Entities variables = {0};
    EACH (choice, annotator->choices)
        EACH (copy, choice->copies)
            if (copy.is_out_of_reach && !is_threadprivate(arena, copy.variable))
                add_entity(arena, &variables, copy.variable);
    EACH (variable, variables)
        EACH (declaration, variable->declarations)
            add_after(arena, declaring_statement(declaration), IN_PLACE,
                      arena_format(arena, "#pragma omp threadprivate(%s)", variable->name));
}
