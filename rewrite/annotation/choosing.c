/* Picks the outermost loops that can have a directive, and none that would run within another. */
#include "rewrite/annotation/openmp.h"
#include "support/json.h"

#include <string.h>

typedef struct {
    Annotator *annotator;
    Map reasons;     /* loop -> why it is left alone */
    Map has_callers; /* the functions that sequential code may call */
    Choices candidates;
    const char *conflict; /* of the whole program with OpenMP */
} Search;

bool is_under_directive(const Node *node)
{
    static const char *const others[] = {"pragma omp threadprivate ", "pragma omp declare ", "pragma omp barrier "};
    bool is_bound = follows_directive(node, "pragma omp ");
    for (int i = 0; i < COUNT(others) && !is_loop(node); i++)
        is_bound &= !follows_directive(node, others[i]);
    return is_statement(node) && (is_bound || follows_directive(node, "pragma dvm parallel ") ||
                                  follows_directive(node, "pragma dvm region "));
}

static bool is_asked_for(const Request *request, const Node *loop)
{
    unsigned line, column;
    clang_getExpansionLocation(clang_getCursorLocation(loop->cursor), NULL, &line, &column, NULL);
    return strcmp(loop->text->file->path, request->path) == 0 && (int)line == request->line &&
           (!request->column || (int)column == request->column);
}

static const char *existing_directive(const Node *loop)
{
    for (const Node *outer = loop; outer->text; outer = outer->parent)
        if (is_under_directive(outer))
            return outer == loop ? "it has a directive already" : "it runs under a directive already";
    if (is_in_fallback(loop))
        return "it is the sequential copy of a loop with a directive";
    if (follows_directive(loop, "pragma dvm remote_access "))
        return "it has a directive already";
    return holds_directive(loop, "pragma omp ") || holds_directive(loop, "pragma dvm ") ? "it has a directive inside it"
                                                                                        : NULL;
}

/* Returns whether the loop that was asked for has been met. */
static bool find_candidates(Search *search, Node *node)
{
    Annotator *annotator = search->annotator;
    const Request *request = annotator->request;
    if (is_loop(node) && (request->path ? is_asked_for(request, node) : entries_of(annotator, node).count)) {
        const char *reason = existing_directive(node);
        node->choice = reason ? NULL : match_plan(annotator, node, &reason);
        map_put(annotator->arena, &search->reasons, node, reason);
        if (node->choice)
            PUSH(annotator->arena, search->candidates, node->choice);
        if (node->choice || request->path)
            return request->path;
    }
    EACH (child, node->children)
        if (find_candidates(search, child))
            return true;
    return false;
}

static void follow_calls(Annotator *annotator, Node *node, Map *reached, bool enters_parallel_code);

static void reach(Annotator *annotator, const Entity *function, Map *reached, bool enters_parallel_code)
{
    if (map_mark(annotator->arena, reached, function))
        EACH (declaration, function->declarations)
            follow_calls(annotator, declaration, reached, enters_parallel_code);
}

static void follow_calls(Annotator *annotator, Node *node, Map *reached, bool enters_parallel_code)
{
    if (!enters_parallel_code && (node->choice || is_under_directive(node) || (is_loop(node) && is_in_fallback(node))))
        return;
    bool is_call = node->kind == CXCursor_CallExpr;
    if (is_call && node->entity && !is_variable(node->entity))
        reach(annotator, node->entity, reached, enters_parallel_code);
    else if (is_call)
        EACH (function, annotator->tree->functions)
            EACH (name, function->entity->uses)
                if (!is_called_directly(name))
                    reach(annotator, function->entity, reached, enters_parallel_code);
    EACH (child, node->children)
        follow_calls(annotator, child, reached, enters_parallel_code);
}

static void find_callees(Search *search)
{
    Annotator *annotator = search->annotator;
    EACH (function, annotator->tree->functions) {
        Nodes all = nodes_in(annotator->arena, function);
        EACH (node, all)
            if (node->choice || is_under_directive(node))
                follow_calls(annotator, node, &annotator->in_parallel, true);
    }
    EACH (function, annotator->tree->functions)
        if (!map_get(&annotator->in_parallel, function->entity) ||
            has_unknown_callers(annotator->tree, function->entity))
            reach(annotator, function->entity, &search->has_callers, false);
}

/* Whether the function has an OpenMP directive that would bind to a team around its call. */
static bool has_orphaned_directive(const Node *body)
{
    static const char *const binding[] = {"pragma omp for ",    "pragma omp barrier ",  "pragma omp single ",
                                          "pragma omp master ", "pragma omp sections ", "pragma omp masked "};
    bool binds = false;
    for (int i = 0; i < COUNT(binding); i++)
        binds |= holds_directive(body, binding[i]);
    return binds && !holds_directive(body, "pragma omp parallel ");
}

static bool calls_directives(Annotator *annotator, Node *loop)
{
    Map reached = {0};
    follow_calls(annotator, loop, &reached, true);
    EACH (function, annotator->tree->functions)
        if (map_get(&reached, function->entity) && (holds_directive(LAST(function->children), "pragma dvm ") ||
                                                    has_orphaned_directive(LAST(function->children))))
            return true;
    return false;
}

/* OpenMP runs an inner team on one thread, so a function that is also called from sequential code keeps its directives.
 */
static const char *nesting_obstacle(Search *search, const Choice *choice)
{
    Annotator *annotator = search->annotator;
    const Node *function = function_around(choice->loop);
    bool may_nest = annotator->request->model == MODEL_OPENMP && map_get(&search->has_callers, function->entity);
    if (map_get(&annotator->in_parallel, function->entity) && !may_nest)
        return "a parallel loop calls its function";
    return calls_directives(annotator, choice->loop) ? "it calls a function that has directives" : NULL;
}

/* Whether a loop around it comes from the same use of a macro, as a `do ... while (0)` does. */
static bool shares_place_with_outer(const Node *loop)
{
    for (const Node *outer = loop->parent; outer->text == loop->text && outer->begin == loop->begin;
         outer = outer->parent)
        if (is_loop(outer))
            return true;
    return false;
}

static void report_loops(Search *search, Node *node)
{
    Annotator *annotator = search->annotator;
    const char *reason = map_get(&search->reasons, node);
    if (node->choice) {
        report(annotator, "annotated", node, NULL);
    } else if (reason && !shares_place_with_outer(node)) {
        JsonList entries = entries_of(annotator, node);
        const char *verdict = existing_directive(node) ? "annotated"
                              : entries.count          ? text_at(entries.items[0], "verdict")
                                                       : "sequential";
        add_text(report(annotator, "left_alone", node, reason), "verdict", verdict);
    }
    EACH (child, node->children)
        report_loops(search, child);
}

/* Keeps the candidates for which `obstacle` gives no reason. */
static void sift(Search *search, const char *(*obstacle)(Search *, const Choice *))
{
    Choices kept = {0};
    EACH (choice, search->candidates) {
        const char *reason = obstacle(search, choice);
        map_put(search->annotator->arena, &search->reasons, choice->loop, reason);
        if (reason)
            choice->loop->choice = NULL;
        else
            PUSH(search->annotator->arena, kept, choice);
    }
    search->candidates = kept;
}

static const char *team_obstacle(Search *search, const Choice *choice)
{
    return search->conflict ? search->conflict : threadprivate_conflict(search->annotator, choice, search->candidates);
}

void choose_loops(Annotator *annotator)
{
    Search search = {annotator};
    EACH (unit, annotator->tree->units)
        if (find_candidates(&search, unit))
            break;
    find_callees(&search);
    sift(&search, nesting_obstacle);
    if (annotator->request->model == MODEL_OPENMP) {
        search.conflict = idle_threads_conflict(annotator);
        sift(&search, team_obstacle);
    }
    annotator->choices = search.candidates;
    EACH (unit, annotator->tree->units)
        report_loops(&search, unit);
}
