/* What a name means at a place, and how to give a variable another. */
#include "rewrite/loops/phrases.h"

#include "toolchain/system/arguments.h"

#include <ctype.h>
#include <string.h>

/* A macro may use one argument many times, and in other ways than as the variable. */
static void require_plain_argument(RewriteJob *job, const Syntax *name, const Span *call)
{
    Strings words = expanded_words(job->tree, *call);
    if (strings_contain(&words, "#") || strings_contain(&words, "##"))
        refuse_at(job, name, "a macro makes text out of `%s`", name->entity->name);
    const Syntax *function = enclosing_function(name);
    EACH_NODE (node, function)
        if (node->name_at == name->name_at && node->entity && node->entity != name->entity)
            refuse_at(job, name, "a macro uses `%s` in two meanings", name->entity->name);
}

void replace_name(RewriteJob *job, const Syntax *name, const char *text)
{
    int length = (int)strlen(name->entity->name);
    if (name->name_at < 0 ||
        !token_is(job->tree->text, token_after(job->tree->text, name->name_at), name->entity->name))
        refuse_at(job, name, "`%s` stands in the definition of a macro", name->entity->name);
    const Span *call = macro_call_at(job->tree, name->name_at);
    if (call)
        require_plain_argument(job, name, call);
    EACH (edit, job->file.edits)
        if ((int)edit.begin == name->name_at && (int)edit.end == name->name_at + length && !strcmp(edit.text, text))
            return;
    replace_text(job, name->name_at, name->name_at + length, text);
}

void rename_within(RewriteJob *job, const Entity *variable, const Syntax *scope, const char *name)
{
    if (variable->has_unseen_uses)
        refuse_at(job, variable->declaration, "a pragma, an attribute, or code that this build leaves out, names `%s`",
                  variable->name);
    EACH_NODE (node, scope)
        if (node->entity == variable)
            replace_name(job, node, name);
}

const char *fresh_name(RewriteJob *job, const char *wanted)
{
    const char *name = wanted, *joint = isdigit((unsigned char)wanted[strlen(wanted) - 1]) ? "_" : "";
    for (int number = 2;
         json_object_object_get_ex(job->tree->names, name, NULL) || strings_contain(&job->new_names, name); number++)
        name = arena_format(job->arena, "%s%s%d", wanted, joint, number);
    PUSH(job->arena, job->new_names, name);
    return name;
}

static Entity *declared_by(const Syntax *node, const char *name)
{
    if (clang_isDeclaration(node->kind) && node->kind != CXCursor_FieldDecl && node->entity &&
        strcmp(node->entity->name, name) == 0)
        return node->entity;
    Entity *found = NULL;
    /* In C, the tags and constants within a struct belong to the block around it. */
    if (node->kind == CXCursor_DeclStmt || node->kind == CXCursor_EnumDecl || node->kind == CXCursor_StructDecl ||
        node->kind == CXCursor_UnionDecl || node->kind == CXCursor_LabelStmt || node->kind == CXCursor_CaseStmt ||
        node->kind == CXCursor_DefaultStmt)
        EACH (part, node->children)
            found = found ? found : declared_by(part, name);
    return found;
}

Entity *local_named(const Syntax *place, const char *name)
{
    for (; enclosing_function(place->parent); place = place->parent)
        for (int i = place->place - (place->kind != CXCursor_VarDecl); i >= 0; i--) {
            Entity *found = declared_by(child_of(place->parent, i), name);
            if (found)
                return found;
        }
    return NULL;
}

static bool changes_macro(const Text *text, Span directive, const Strings *words)
{
    EACH (word, *words)
        if (is_directive(text, directive, arena_format(text->arena, "define %s ", word)) ||
            is_directive(text, directive, arena_format(text->arena, "undef %s ", word)))
            return true;
    return false;
}

/* Whether it is a pragma that changes layouts, rounding or macros from here on. */
static bool changes_settings(const Text *text, Span directive)
{
    static const char *const pragmas[] = {"pack ",     "STDC ",         "float_control ", "fp_contract ",
                                          "clang fp ", "GCC optimize ", "pop_macro "};
    for (int i = 0; i < COUNT(pragmas); i++)
        if (is_directive(text, directive, arena_format(text->arena, "pragma %s", pragmas[i])))
            return true;
    return false;
}

/* A header can change only macros, and in C++ the choice among overloads. */
static bool may_depend_on_header(const Tree *tree, const Strings *words)
{
    EACH (word, *words)
        if (is_macro(tree, word))
            return true;
    return tree->is_cpp;
}

/* Whether C++ may find other functions or variables for the words after this declaration than before it. */
static bool widens_lookup(const Syntax *node, const Strings *words)
{
    bool declares_function = is_function_kind(node->kind) && clang_equalCursors(node->cursor, node->entity->cursor);
    return node->kind == CXCursor_UsingDirective || node->kind == CXCursor_UsingDeclaration ||
           (declares_function &&
            (strings_contain(words, node->entity->name) || starts_with(node->entity->name, "operator")));
}

static void require_nothing_new_between(RewriteJob *job, const Syntax *text, const Syntax *place)
{
    const Tree *tree = job->tree;
    int from = text->begin < place->begin ? text->begin : place->begin, to = text->begin + place->begin - from;
    Strings words = expanded_words(tree, (Span){text->begin, text->end});
    EACH (directive, tree->text->directives) {
        if (directive.begin <= from || directive.begin >= to)
            continue;
        if (changes_macro(tree->text, directive, &words))
            refuse_at(job, text, "a macro changes its meaning at line %d", line_of(tree, directive.begin));
        if (changes_settings(tree->text, directive) ||
            (is_directive(tree->text, directive, "include") && may_depend_on_header(tree, &words)))
            refuse_at(job, text, "this may mean something else after line %d", line_of(tree, directive.begin));
    }
    const Syntax *first = text->begin < place->begin ? text : place, *last = first == text ? place : text;
    for (const Syntax *node = first->next; tree->is_cpp && node && node->order < last->order; node = node->next)
        if (!is_within(node, text) && widens_lookup(node, &words))
            refuse_at(job, text, "this may mean something else after line %d", line_of(tree, node->begin));
}

void require_same_meaning(RewriteJob *job, const Syntax *text, const Syntax *place)
{
    EACH_NODE (node, text) {
        const Entity *entity = node->entity;
        if (!entity || clang_isDeclaration(node->kind) || is_selected_member(node) ||
            (entity->declaration != text && is_within(entity->declaration, text)))
            continue;
        if (local_named(node, entity->name) != local_named(place, entity->name))
            refuse_at(job, node, "`%s` means something else at line %d", entity->name,
                      line_of(job->tree, place->begin));
    }
    require_nothing_new_between(job, text, place);
}

void require_same_type_names(RewriteJob *job, const Syntax *declaration, const Syntax *place)
{
    EACH (part, declaration->children)
        if (part->kind == CXCursor_TypeRef)
            require_same_meaning(job, part, place);
}
