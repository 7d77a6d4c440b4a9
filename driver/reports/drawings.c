#include "driver/reports/drawings.h"

#include "toolchain/system/process.h"

#include <string.h>

/* Past this many nodes and edges, a layout takes long and shows little. */
enum { MOST_STATEMENTS = 1000 };

const char *link_attributes(Page *page, json_object *position)
{
    const SourceText *text = listed_text(page, position);
    int line = number_at(position, "line");
    return text ? arena_format(page->arena, "href=\"#f%d-%d\" tooltip=\"line %d\"", text->index, line, line) : "";
}

static const char *dot_source(Arena *arena, const char *name, Drawings drawings)
{
    Strings graphs = {0};
    EACH (drawing, drawings)
        if (drawing.statements.count <= MOST_STATEMENTS)
            PUSH(arena, graphs,
                 arena_format(arena,
                              "digraph {\nid=%s%d rankdir=LR bgcolor=transparent nodesep=0.14 ranksep=0.55 nslimit=4\n"
                              "node [shape=box style=\"rounded,filled\" fontname=monospace fontsize=10 height=0.3]\n"
                              "edge [arrowsize=0.6 tailport=e headport=w]\n%s\n}\n",
                              name, graphs.count, strings_join(arena, &drawing.statements, "\n")));
    return strings_join(arena, &graphs, "");
}

/* The SVG documents, one after the other. Without Graphviz there are none, and the page is still of use. */
static const char *lay_out(Arena *arena, const char *name, const char *source)
{
    Command dot = {.input = scratch_path(arena, "graphs.dot"),
                   .output = scratch_path(arena, "graphs.svg"),
                   .errors = scratch_path(arena, "graphs.txt")};
    save_file(dot.input, contents_of(source));
    add_words(arena, &dot.words, "/usr/bin/env", "dot", "-Tsvg", NULL);
    if (run_command(arena, dot) == 0)
        return read_file(arena, dot.output).bytes;
    const char *errors = read_file(arena, dot.errors).bytes;
    tell("warning", "the page's %s are not drawn, for which it needs `dot` of the package graphviz: %.*s", name,
         errors ? (int)strcspn(errors, "\n") : 0, errors ? errors : "");
    return NULL;
}

/* Copies the next drawing, without its namespaces, and without the titles that would show the graph's inner names. */
static bool copy_drawing(FILE *out, const char **documents)
{
    const char *start = *documents ? strstr(*documents, "<svg ") : NULL;
    const char *namespaces = start ? strstr(start, " xmlns") : NULL, *end = start ? strstr(start, "</svg>") : NULL;
    if (!namespaces || !end)
        return false;
    fwrite(start, 1, (size_t)(namespaces - start), out);
    const char *rest = namespaces + strcspn(namespaces, ">");
    for (const char *title; (title = memmem(rest, (size_t)(end - rest), "<title>", strlen("<title>")));) {
        fwrite(rest, 1, (size_t)(title - rest), out);
        rest = title + strcspn(title, "\n");
    }
    fprintf(out, "%.*s</svg>", (int)(end - rest), rest);
    *documents = end;
    return true;
}

void write_drawings(Page *page, const char *name, Drawings drawings)
{
    const char *source = dot_source(page->arena, name, drawings);
    const char *documents = *source ? lay_out(page->arena, name, source) : NULL;
    fputs("<div class=\"figures\">\n", page->out);
    EACH (drawing, drawings) {
        fprintf(page->out, "<figure><figcaption>%s</figcaption>\n", drawing.caption);
        if (drawing.statements.count > MOST_STATEMENTS)
            fprintf(page->out, "<p class=\"empty\">Not drawn: it has over %d nodes and edges.</p>", MOST_STATEMENTS);
        else if (!copy_drawing(page->out, &documents))
            fputs("<p class=\"empty\">Not drawn: install Graphviz, and make the page again.</p>", page->out);
        fputs("</figure>\n", page->out);
    }
    fputs("</div>\n", page->out);
}
