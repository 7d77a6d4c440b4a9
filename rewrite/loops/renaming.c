/* rename: gives a local variable the name that is asked for, or makes the names within a function unique. */
#include "rewrite/loops/phrases.h"
#include "rewrite/loops/rewrites.h"

#include <ctype.h>
#include <string.h>

static bool declares_local(const Syntax *node, const Syntax *function)
{
    return (node->kind == CXCursor_VarDecl && clang_getCursorLinkage(node->cursor) == CXLinkage_NoLinkage) ||
           (node->kind == CXCursor_ParmDecl && node->parent == function && *node->entity->name);
}

static bool repeats_a_name(const Tree *tree, const Syntax *declaration, const Syntax *function)
{
    EACH_NODE (node, function)
        if (node->order < declaration->order && declares_local(node, function) &&
            strcmp(node->entity->name, declaration->entity->name) == 0)
            return true;
    EACH (global, tree->root->children)
        if (global->kind == CXCursor_VarDecl && strcmp(global->entity->name, declaration->entity->name) == 0)
            return true;
    return false;
}

static void require_free_name(RewriteJob *job, const Syntax *function, const char *name)
{
    bool is_name = !isdigit((unsigned char)name[0]);
    for (const char *letter = name; *letter; letter++)
        is_name &= isalnum((unsigned char)*letter) || *letter == '_' || (unsigned char)*letter > 0x7f;
    if (!is_name)
        refuse_at(job, NULL, "`%s` is not a name", name);
    Strings words = expanded_words(job->tree, (Span){function->begin, function->end});
    if (strings_contain(&words, name) || is_macro(job->tree, name))
        refuse_at(job, NULL, "the function or a macro already uses the name `%s`", name);
}

static void rename_as_asked(RewriteJob *job, const Syntax *function)
{
    const char *name = LAST(job->arguments);
    const Entity *variable = job->at->entity;
    if (job->arguments.count == 2) {
        const Syntax *scope = job->at == function ? function : chosen_statement(job);
        variable = local_named(scope, job->arguments.items[0]);
        EACH_NODE (node, scope)
            if (declares_local(node, function) && strcmp(node->entity->name, job->arguments.items[0]) == 0) {
                variable = node->entity;
                break;
            }
    }
    if (!variable || !is_within(variable->declaration, function) || !declares_local(variable->declaration, function))
        refuse_at(job, NULL,
                  "there is no such local variable here; point at its name, or give the old name and the new");
    require_free_name(job, function, name);
    rename_within(job, variable, function, name);
    job->title = arena_format(job->arena, "Rename `%s` to `%s`", variable->name, name);
}

void rename_locals(RewriteJob *job)
{
    const Syntax *function = chosen_function(job);
    if (job->arguments.count) {
        rename_as_asked(job, function);
        return;
    }
    const Syntax *scope = job->is_marked && job->at->parent != function ? job->at : function;
    EACH_NODE (node, scope)
        if (declares_local(node, function) && may_choose(job, node->entity) &&
            repeats_a_name(job->tree, node, function)) {
            rename_within(job, node->entity, function, fresh_name(job, node->entity->name));
            add_to_title(job, "Give a name of its own to", node->entity->name);
        }
    if (!job->title)
        refuse_at(job, NULL, "the local names here are unique already");
}
