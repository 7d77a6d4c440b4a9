/* The calls between the program's own functions. */
#include "driver/reports/drawings.h"
#include "support/json.h"
#include "toolchain/system/json_file.h"

/* A larger program gets a graph for each file. */
enum { MOST_FUNCTIONS_IN_ONE = 80 };

typedef struct {
    Page *page;
    json_object *indices; /* of the page's functions, by function_key */
    json_object *drawn;   /* the statements so far */
    Drawing drawing;
} CallGraph;

/* The instances of a template share a key, and so a node. */
static const char *function_key(Page *page, json_object *function)
{
    return arena_format(page->arena, "%d %d %s", source_text(&page->texts, text_at(function, "file"))->index,
                        number_at(function, "line"), text_at(function, "name"));
}

static void draw(CallGraph *graph, const char *statement)
{
    if (!is_true_at(graph->drawn, statement))
        PUSH(graph->page->arena, graph->drawing.statements, statement);
    add_truth(graph->drawn, statement, true);
}

/* Returns the number of its node, or -1 if the findings lack the function. */
static int draw_function(CallGraph *graph, json_object *definition)
{
    Page *page = graph->page;
    const char *key = function_key(page, definition);
    if (!json_object_object_get(graph->indices, key))
        return -1;
    int index = number_at(graph->indices, key);
    json_object *function = page->functions.items[index];
    int loops = number_at(function, "loops"), launched = number_at(function, "launched");
    const char *counts = arena_format(page->arena, "<tr><td>" SMALL_PRINT("%d of %d loop%s launched") "</td></tr>",
                                      launched, loops, loops == 1 ? "" : "s");
    draw(graph, arena_format(page->arena, "n%d [" TABLE_LABEL("<tr><td>%s</td></tr>%s") " class=%s %s]", index,
                             *text_at(function, "name") ? escaped_at(page, function, "name") : "(unnamed)",
                             loops ? counts : "",
                             launched ? "parallel"
                             : loops  ? "sequential"
                                      : "plain",
                             link_attributes(page, function)));
    return index;
}

static void draw_calls(CallGraph *graph, json_object *function)
{
    Arena *arena = graph->page->arena;
    int caller = draw_function(graph, function);
    JsonList calls = list_at(arena, function, "calls");
    EACH (call, calls) {
        bool is_direct = *text_at(call, "callee");
        JsonList definitions = list_at(arena, call, "definitions");
        EACH (definition, definitions) {
            int callee = draw_function(graph, definition);
            if (callee >= 0)
                draw(graph, arena_format(arena, "n%d -> n%d%s", caller, callee, is_direct ? "" : " [style=dashed]"));
        }
        if (!is_direct && !definitions.count) {
            draw(graph, "unknown [label=\"a pointer\" style=\"rounded,dashed\"]");
            draw(graph, arena_format(arena, "n%d -> unknown [style=dashed]", caller));
        }
    }
}

void write_call_graphs(Page *page)
{
    CallGraph graph = {page, json_map(page->arena)};
    for (int i = page->functions.count; i-- > 0;)
        add_number(graph.indices, function_key(page, page->functions.items[i]), i);
    bool is_split = page->functions.count > MOST_FUNCTIONS_IN_ONE;
    Drawings drawings = {0};
    for (int next = 0; next < page->functions.count;) {
        const char *file = text_at(page->functions.items[next], "file");
        graph.drawn = json_map(page->arena);
        graph.drawing = (Drawing){is_split ? escaped(page, file) : ""};
        while (next < page->functions.count && (!is_split || text_is(page->functions.items[next], "file", file)))
            draw_calls(&graph, page->functions.items[next++]);
        PUSH(page->arena, drawings, graph.drawing);
    }
    fputs("<h2>Call graph</h2><p class=\"hint\">The program&rsquo;s own functions, each a link to its source. Green "
          "ones launch loops, and red ones have loops but launch none. Dashed calls go through a pointer.</p>\n",
          page->out);
    write_drawings(page, "calls", drawings);
}
