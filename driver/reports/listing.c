/* The source files, with verdicts in the margin and notes after the lines. */
#include "driver/reports/colouring.h"
#include "driver/reports/page.h"

#include <string.h>

/* What stands beside one line. */
typedef struct {
    const OutlinedLoop *first_loop;
    Strings notes; /* markup */
    bool fetches, outdates;
} Margin;

typedef struct {
    Page *page;
    Map margins; /* the start of a line -> Margin */
    Map marked;  /* the bytes at which an arrow or a blocker may stand */
} Listing;

static Margin *margin_at(Listing *listing, json_object *position)
{
    Arena *arena = listing->page->arena;
    const SourceText *text = listed_text(listing->page, position);
    if (!text)
        return NEW(arena, Margin);
    const char *line = text->lines.items[number_at(position, "line") - 1].bytes;
    if (!map_get(&listing->margins, line))
        map_put(arena, &listing->margins, line, NEW(arena, Margin));
    return map_get(&listing->margins, line);
}

static void mark(Listing *listing, json_object *position)
{
    const SourceText *text = listed_text(listing->page, position);
    if (text)
        map_mark(listing->page->arena, &listing->marked,
                 split_line(text, number_at(position, "line"), number_at(position, "column")).after.bytes);
}

static void note_span(Listing *listing, json_object *loop, const char *key, const char *words)
{
    Arena *arena = listing->page->arena;
    JsonList places = list_at(arena, json_object_object_get(loop, "region"), key);
    EACH (place, places)
        strings_add_once(arena, &margin_at(listing, place)->notes,
                         arena_format(arena, "<a class=\"note span\" href=\"#transfers\">%s</a>", words));
}

static void note_loop(Listing *listing, const OutlinedLoop *loop)
{
    Page *page = listing->page;
    Margin *margin = margin_at(listing, loop->entry);
    JsonList blockers = list_at(page->arena, loop->entry, "blockers");
    /* A blocked loop that is launched as part of its nest has nothing to mend. */
    const char *notes =
        loop->runs_on && blockers.count ? "with its nest" : escaped(page, notes_on(page->arena, loop->entry));
    if (margin->first_loop)
        PUSH(page->arena, margin->notes, verdict_badge(page, loop));
    else
        margin->first_loop = loop;
    if (loop->runs_on || *notes)
        PUSH(page->arena, margin->notes,
             arena_format(page->arena, "<a class=\"note\" href=\"#loop-%d\"><b>%s</b> %s</a>", loop->index,
                          loop->runs_on ? escaped(page, loop->runs_on) : "", notes));
    EACH (blocker, blockers) {
        mark(listing, blocker);
        mark(listing, json_object_object_get(blocker, "related"));
    }
    JsonList dependences = list_at(page->arena, loop->entry, "dependence_ends");
    EACH (ends, dependences) {
        mark(listing, json_object_object_get(ends, "source"));
        mark(listing, json_object_object_get(ends, "sink"));
    }
}

static void note_transfers(Listing *listing)
{
    Page *page = listing->page;
    EACH (loop, page->outline.loops) {
        note_span(listing, loop->entry, "hoisted_out_of", "transfers hoisted out of this loop");
        note_span(listing, loop->entry, "moved_to", "data stays after this call");
    }
    EACH (transfer, page->transfers) {
        margin_at(listing, transfer)->fetches |= is_true_at(transfer, "get_actual");
        margin_at(listing, transfer)->outdates |= is_true_at(transfer, "actual");
    }
}

/* Writes the line's text, and drops the tokens that end before it. A token may span lines. */
static void write_code(Listing *listing, const SourceText *text, int line, StyledTokens *tokens)
{
    FILE *out = listing->page->out;
    const char *bytes = text->contents.bytes;
    Contents shown = split_line(text, line, 1).after;
    size_t at = (size_t)(shown.bytes - bytes), end = at + shown.size;
    for (; tokens->count && tokens->items->end <= at; tokens->count--)
        tokens->items++;
    for (int i = 0; i < tokens->count && tokens->items[i].start < end; i++) {
        StyledToken token = tokens->items[i];
        bool is_marked = token.start >= at && map_get(&listing->marked, bytes + token.start);
        if (!token.style && !is_marked)
            continue;
        size_t start = token.start > at ? token.start : at;
        write_escaped(out, (Contents){bytes + at, start - at});
        fputs("<span", out);
        if (token.style)
            fprintf(out, " class=\"%s\"", token.style);
        if (is_marked)
            fprintf(out, " id=\"f%d-%d-%d\"", text->index, line,
                    (int)(bytes + start - text->lines.items[line - 1].bytes) + 1);
        fputc('>', out);
        at = token.end < end ? token.end : end;
        write_escaped(out, (Contents){bytes + start, at - start});
        fputs("</span>", out);
    }
    write_escaped(out, (Contents){bytes + at, end - at});
}

static void write_line(Listing *listing, const SourceText *text, int line, StyledTokens *tokens)
{
    Page *page = listing->page;
    const Margin *margin = map_get(&listing->margins, text->lines.items[line - 1].bytes);
    fprintf(page->out, "<div class=\"line\" id=\"f%d-%d\" data-n=\"%d\">%s<code>", text->index, line, line,
            margin && margin->first_loop ? verdict_badge(page, margin->first_loop) : "");
    write_code(listing, text, line, tokens);
    fputs("</code>", page->out);
    if (margin)
        fputs(strings_join(page->arena, &margin->notes, ""), page->out);
    if (margin && margin->fetches)
        fputs("<a class=\"note transfer\" href=\"#transfers\" title=\"The host fetches what has been written "
              "elsewhere\">get_actual</a>",
              page->out);
    if (margin && margin->outdates)
        fputs("<a class=\"note transfer\" href=\"#transfers\" title=\"Other copies go out of date\">actual</a>",
              page->out);
    fputs("</div>\n", page->out);
}

/* A bar beside the lines of each loop. */
static void write_bars(Page *page, const SourceText *text)
{
    EACH (loop, page->outline.loops) {
        if (listed_text(page, loop->entry) != text)
            continue;
        int line = number_at(loop->entry, "line"), last = number_at(loop->entry, "end_line");
        last = last < text->lines.count ? last : text->lines.count;
        fprintf(page->out,
                "<a class=\"bar %s\" href=\"#loop-%d\" tabindex=\"-1\" aria-hidden=\"true\" "
                "style=\"--line:%d;--lines:%d;--depth:%d\"></a>\n",
                escaped_at(page, loop->entry, "verdict"), loop->index, line, last > line ? last - line + 1 : 1,
                loop->depth);
    }
}

static void write_file_listing(Listing *listing, const SourceText *text)
{
    Page *page = listing->page;
    SCOPED_ARENA *arena = arena_new();
    fprintf(page->out, "<article class=\"file\" id=\"f%d\"><h2>%s</h2>\n", text->index, escaped(page, text->name));
    if (!text->lines.count)
        fputs("<p class=\"empty\">This file cannot be read.</p>\n", page->out);
    fputs("<div class=\"listing\">\n", page->out);
    StyledTokens tokens = text->lines.count ? styled_tokens(arena, text) : (StyledTokens){0};
    for (int line = 1; line <= text->lines.count; line++)
        write_line(listing, text, line, &tokens);
    write_bars(page, text);
    fputs("</div></article>\n", page->out);
}

void write_listings(Page *page)
{
    Listing listing = {page};
    EACH (loop, page->outline.loops)
        note_loop(&listing, loop);
    note_transfers(&listing);
    fputs("<nav class=\"files\" aria-label=\"Files\">", page->out);
    for (int i = 0; page->listed_files > 1 && i < page->listed_files; i++)
        fprintf(page->out, "<a href=\"#f%d\">%s</a> ", i, escaped(page, page->texts.all.items[i]->name));
    fputs("</nav>\n<div class=\"listings\">\n", page->out);
    for (int i = 0; i < page->listed_files; i++)
        write_file_listing(&listing, page->texts.all.items[i]);
    fputs("</div>\n", page->out);
}
