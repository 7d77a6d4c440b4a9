/* The frame of the page, and the order of its views. */
#include "driver/reports/page.h"
#include "driver/reports/reports.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

extern const char page_css[], page_js[];

static int by_position(const void *left, const void *right)
{
    json_object *a = *(json_object *const *)left, *b = *(json_object *const *)right;
    int order = strcmp(text_at(a, "file"), text_at(b, "file"));
    order = order ? order : number_at(a, "line") - number_at(b, "line");
    return order ? order : number_at(a, "column") - number_at(b, "column");
}

static JsonList in_source_order(Page *page, const char *key)
{
    JsonList list = list_at(page->arena, page->findings, key);
    if (list.count)
        qsort((void *)list.items, (size_t)list.count, sizeof(json_object *), by_position);
    return list;
}

static void gather_files(Page *page)
{
    page->functions = in_source_order(page, "functions");
    page->transfers = in_source_order(page, "transfers");
    EACH (function, page->functions)
        source_text(&page->texts, text_at(function, "file"));
    EACH (loop, page->outline.loops)
        source_text(&page->texts, text_at(loop->entry, "file"));
    page->listed_files = page->texts.all.count;
}

/* The file with `main`, or else the first that is no header. */
static const char *title_of(Page *page)
{
    const char *file = page->listed_files ? page->texts.all.items[0]->name : "no code";
    for (int i = page->listed_files; i-- > 0;)
        file = fnmatch("*.h*", basename(page->texts.all.items[i]->name), 0) ? page->texts.all.items[i]->name : file;
    EACH (function, page->functions)
        file = text_is(function, "name", "main") ? text_at(function, "file") : file;
    const char *name = escaped(page, basename(file));
    return page->listed_files > 1 ? arena_format(page->arena, "%s and %d more", name, page->listed_files - 1) : name;
}

static void write_header(Page *page, const char *title, const char *target, bool has_transfers)
{
    static const char *const verdicts[] = {"parallel", "pipeline", "sequential"};
    json_object *totals = json_object_object_get(page->findings, "totals");
    fprintf(page->out,
            "<header>\n<h1><span>Heddle</span> %s</h1>\n<p class=\"summary\">%s <span>Target: "
            "<code>%s</code></span></p>\n<nav>"
            "<a href=\"#source\">Source</a> %s<a href=\"#loops\">Loops</a> <a href=\"#functions\">Functions</a> "
            "<a href=\"#calls\">Call graph</a> <a href=\"#aliases\">Aliases</a>%s</nav>\n<p class=\"totals\">",
            title, coverage_text(page->arena, &page->outline), escaped(page, target),
            json_object_object_get(page->findings, "profile") ? "<a href=\"#time\">Time</a> " : "",
            has_transfers ? " <a href=\"#transfers\">Transfers</a>" : "");
    for (int i = 0; i < COUNT(verdicts); i++)
        if (number_at(totals, verdicts[i]))
            fprintf(page->out, "<span class=\"%s\" style=\"flex-grow:%d\">%d %s</span> ", verdicts[i],
                    number_at(totals, verdicts[i]), number_at(totals, verdicts[i]), verdicts[i]);
    fputs("</p>\n</header>\n", page->out);
    const char *failed = trait_text(page->arena, page->findings, "not_compiled");
    if (*failed)
        fprintf(page->out, "<p class=\"alert\">Left out, since they do not compile: %s</p>\n", escaped(page, failed));
}

static void write_view(Page *page, const char *id, void (*write_content)(Page *))
{
    fprintf(page->out, "<section class=\"view\" id=\"%s\">\n", id);
    write_content(page);
    fputs("</section>\n", page->out);
}

static void write_source(Page *page)
{
    write_listings(page);
    write_cards(page);
}

Contents html_report(Arena *arena, json_object *findings, const char *target)
{
    Buffer *buffer = open_buffer(arena);
    Page page = {arena, buffer->out, findings, outline_loops(arena, findings), .texts = {arena}};
    gather_files(&page);
    bool has_transfers = false;
    EACH (loop, page.outline.loops)
        has_transfers |= json_object_object_get(loop->entry, "region") != NULL;
    const char *title = title_of(&page);
    fprintf(page.out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" "
            "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta name=\"generator\" content=\"Heddle " HEDDLE_VERSION "\">\n"
            /* Ahead of the body, so that the browser never lays out all views of a large program. */
            "<script>document.documentElement.classList.add(\"scripted\");</script>\n"
            "<title>%s - Heddle</title>\n<style>\n%s</style>\n</head>\n<body>\n",
            title, page_css);
    write_header(&page, title, target, has_transfers);
    fputs("<main>\n", page.out);
    write_view(&page, "source", write_source);
    if (json_object_object_get(findings, "profile"))
        write_view(&page, "time", write_time_table);
    write_view(&page, "loops", write_loop_table);
    write_view(&page, "functions", write_function_table);
    write_view(&page, "calls", write_call_graphs);
    write_view(&page, "aliases", write_alias_trees);
    if (has_transfers)
        write_view(&page, "transfers", write_transfer_tables);
    fprintf(page.out, "</main>\n<script type=\"module\">\n%s</script>\n</body>\n</html>\n", page_js);
    return close_buffer(arena, buffer);
}
