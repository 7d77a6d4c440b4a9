/* The panel beside the source: an overview, and a card with all that is known of each loop. */
#include "driver/reports/page.h"
#include "toolchain/profiles/times.h"

#include <string.h>

static const char legend[] =
    "<h3>Legend</h3><dl class=\"legend\">"
    "<dt><span class=\"badge parallel\">parallel</span><dd>iterations may run in any order"
    "<dt><span class=\"badge pipeline\">pipeline</span><dd>iterations may run in wavefronts"
    "<dt><span class=\"badge sequential\">sequential</span><dd>blocked as it is written"
    "<dt><span class=\"badge launched\">filled</span><dd>Heddle launches the loop in parallel"
    "<dt class=\"kind flow\">flow<dd>from a write to a later read"
    "<dt class=\"kind anti\">anti<dd>from a read to a later write"
    "<dt class=\"kind output\">output<dd>from a write to a later write</dl>"
    "<p class=\"hint\">Choose a verdict in the margin for its reasons. <kbd>j</kbd> and <kbd>k</kbd> step through the "
    "loops, and <kbd>Esc</kbd> leads back here.</p>\n";

static const char *reason_of(Page *page, json_object *loop)
{
    JsonList decisions = list_at(page->arena, loop, "decisions");
    return decisions.count ? text_at(decisions.items[0], "why") : "";
}

static void write_overview(Page *page)
{
    int left = page->outline.loops.count - page->outline.covered;
    fputs("<article class=\"card\" id=\"overview\">", page->out);
    if (left)
        fprintf(page->out, "<h2>%d loop%s sequential</h2>\n", left, left == 1 ? " stays" : "s stay");
    else
        fprintf(page->out, "<h2>%s</h2>\n", page->outline.covered ? "No loop stays sequential" : "There are no loops");
    EACH (loop, page->outline.loops)
        if (!loop->is_covered)
            fprintf(page->out, "<div class=\"item %s\"><p>%s in <code>%s</code></p><p>%s</p>%s</div>\n",
                    escaped_at(page, loop->entry, "verdict"), loop_link(page, loop, NULL),
                    escaped_at(page, loop->entry, "function"), prose(page, reason_of(page, loop->entry)),
                    json_object_object_get(loop->entry, "rewrites")
                        ? "<p class=\"fix\"><b>A rewrite makes it parallel.</b></p>"
                        : "");
    fprintf(page->out, "%s</article>\n", legend);
}

static void write_decisions(Page *page, json_object *loop)
{
    JsonList decisions = list_at(page->arena, loop, "decisions"), blockers = list_at(page->arena, loop, "blockers");
    EACH (decision, decisions) {
        const char *place = text_at(decision, "runs_on"), *why = text_at(decision, "why");
        bool is_told_below = blockers.count && strcmp(why, text_at(blockers.items[0], "message")) == 0;
        fprintf(page->out, "<p><b>%s%s</b>%s%s.</p>\n",
                strcmp(place, "sequential") == 0 ? "Stays "
                : strcmp(place, "threads") == 0  ? "Runs on "
                                                 : "Runs on the ",
                escaped(page, place), is_told_below ? "" : ": ", is_told_below ? "" : prose(page, why));
    }
}

/* The advice up to where it names a rewrite, since those have a place of their own. */
static const char *general_advice(Page *page, json_object *blocker)
{
    const char *advice = text_at(blocker, "advice"), *command = strstr(advice, "; `heddle rewrite ");
    return command ? arena_format(page->arena, "%.*s", (int)(command - advice), advice) : advice;
}

static void write_blockers(Page *page, json_object *loop, bool is_covered)
{
    JsonList blockers = list_at(page->arena, loop, "blockers");
    if (blockers.count)
        fprintf(page->out, "<h3>%s</h3>\n", is_covered ? "Why it is not parallel by itself" : "What blocks it");
    EACH (blocker, blockers) {
        json_object *other_end = json_object_object_get(blocker, "related");
        fprintf(page->out, "<div class=\"item sequential\" data-from=\"%s\" data-to=\"%s\"><p><b>%s</b> at %s",
                anchor_of(page, other_end), anchor_of(page, blocker), escaped_at(page, blocker, "code"),
                place_link(page, blocker, loop));
        if (other_end)
            fprintf(page->out, ", from %s", place_link(page, other_end, loop));
        fprintf(page->out, "</p><p>%s</p>", prose(page, text_at(blocker, "message")));
        if (!is_covered)
            fprintf(page->out, "<p class=\"fix\"><b>Fix:</b> %s</p>", prose(page, general_advice(page, blocker)));
        fputs("</div>\n", page->out);
    }
}

static void write_rewrites(Page *page, json_object *loop)
{
    JsonList rewrites = list_at(page->arena, loop, "rewrites");
    if (rewrites.count)
        fputs("<h3>What makes it parallel</h3>\n", page->out);
    EACH (rewrite, rewrites)
        fprintf(page->out, "<div class=\"item parallel\"><p>%s</p><pre>%s</pre></div>\n",
                prose(page, text_at(rewrite, "title")), escaped_at(page, rewrite, "command"));
}

static void write_dependences(Page *page, json_object *loop)
{
    JsonList dependences = list_at(page->arena, loop, "dependences");
    JsonList ends = list_at(page->arena, loop, "dependence_ends");
    if (!dependences.count)
        return;
    fputs("<h3>Dependences</h3><table><tr><th>kind<th>on<th>distance<th>at\n", page->out);
    for (int i = 0; i < dependences.count && i < ends.count; i++) {
        json_object *dependence = dependences.items[i], *sink = json_object_object_get(ends.items[i], "sink");
        const char *kind = escaped_at(page, dependence, "kind");
        fprintf(page->out,
                "<tr data-from=\"%s\" data-to=\"%s\" data-kind=\"%s%s\"><td><span class=\"kind %s\">%s</span>%s"
                "<td><code>%s</code><td>%s<td>%s\n",
                anchor_of(page, json_object_object_get(ends.items[i], "source")), anchor_of(page, sink), kind,
                is_true_at(dependence, "certain") ? "" : " possible", kind, kind,
                is_true_at(dependence, "certain") ? "" : "<abbr title=\"possible, but not certain\">?</abbr>",
                escaped_at(page, dependence, "name"), distance_text(page->arena, dependence),
                sink ? place_link(page, sink, loop) : "");
    }
    fputs("</table>\n", page->out);
}

static void write_list(Page *page, const char *heading, Strings items)
{
    if (items.count)
        fprintf(page->out, "<h3>%s</h3><ul><li>%s</ul>\n", heading, strings_join(page->arena, &items, "<li>"));
}

static void write_conditions(Page *page, json_object *loop)
{
    Strings tests = {0}, promises = {0};
    JsonList guards = list_at(page->arena, loop, "guards"), assertions = list_at(page->arena, loop, "assertions");
    EACH (guard, guards)
        PUSH(page->arena, tests, prose(page, json_object_get_string(guard)));
    EACH (assertion, assertions)
        if (is_true_at(assertion, "relied_on"))
            PUSH(page->arena, promises,
                 arena_format(page->arena, "<code>%s</code>", escaped_at(page, assertion, "text")));
    write_list(page, "Tested at run time", tests);
    write_list(page, "Taken at your word", promises);
}

static void add_term(Page *page, Strings *terms, const char *term, const char *markup)
{
    if (*markup)
        PUSH(page->arena, *terms, arena_format(page->arena, "<dt>%s<dd>%s", term, markup));
}

static void write_terms(Page *page, const char *heading, Strings terms)
{
    if (terms.count)
        fprintf(page->out, "<h3>%s</h3><dl>%s</dl>\n", heading, strings_join(page->arena, &terms, ""));
}

static void write_traits(Page *page, json_object *loop)
{
    Strings terms = {0};
    for (int i = 0; i < ALL_TRAITS; i++) {
        const char *names = escaped(page, trait_text(page->arena, loop, trait_names[i]));
        add_term(page, &terms, trait_names[i], *names ? arena_format(page->arena, "<code>%s</code>", names) : "");
    }
    int exits = number_at(loop, "exits");
    add_term(page, &terms, "form",
             arena_format(page->arena, "%scanonical, %sperfect, %d exit%s", is_true_at(loop, "canonical") ? "" : "not ",
                          is_true_at(loop, "perfect") ? "" : "not ", exits, exits == 1 ? "" : "s"));
    write_terms(page, "Traits", terms);
}

static void write_placement(Page *page, json_object *loop)
{
    Strings terms = {0};
    json_object *region = json_object_object_get(loop, "region");
    add_term(page, &terms, "merged with", place_links(page, region, "merged_with", loop));
    add_term(page, &terms, "hoisted out of", place_links(page, region, "hoisted_out_of", loop));
    add_term(page, &terms, "moved to calls", place_links(page, region, "moved_to", loop));
    if (region && !terms.count)
        add_term(page, &terms, "copies", "around this nest");
    write_terms(page, "Transfers", terms);
    terms = (Strings){0};
    JsonList arrays = list_at(page->arena, loop, "distribution");
    EACH (array, arrays)
        add_term(page, &terms, arena_format(page->arena, "<code>%s</code>", escaped_at(page, array, "name")),
                 escaped_at(page, array, "layout"));
    write_terms(page, "Distribution", terms);
}

static void write_run(Page *page, json_object *loop)
{
    Strings terms = {0}, observations = observation_texts(page->arena, loop);
    add_term(page, &terms, "time", time_text(page->arena, loop));
    add_term(page, &terms, "spent on", costs_text(page->arena, loop));
    add_term(page, &terms, "launches", launches_text(page->arena, loop));
    EACH (observation, observations)
        add_term(page, &terms, "observed", prose(page, observation));
    write_terms(page, "In the profiled run", terms);
}

static void write_card(Page *page, const OutlinedLoop *loop)
{
    json_object *entry = loop->entry;
    fprintf(page->out,
            "<article class=\"card\" id=\"loop-%d\" data-at=\"%s\" data-end=\"%d\">"
            "<a class=\"close\" href=\"#overview\" aria-label=\"Back to the overview\">&times;</a>"
            "<h2>%s %s</h2><p class=\"hint\">in <code>%s</code>%s%s</p>\n",
            loop->index, anchor_of(page, entry), number_at(entry, "end_line"), verdict_badge(page, loop),
            place_link(page, entry, NULL), escaped_at(page, entry, "function"),
            loop->parent ? ", inside the loop at " : "", loop->parent ? loop_link(page, loop->parent, entry) : "");
    write_decisions(page, entry);
    write_run(page, entry);
    write_blockers(page, entry, loop->is_covered);
    write_rewrites(page, entry);
    write_dependences(page, entry);
    write_conditions(page, entry);
    write_traits(page, entry);
    write_placement(page, entry);
    fputs("</article>\n", page->out);
}

void write_cards(Page *page)
{
    fputs("<aside>\n", page->out);
    write_overview(page);
    EACH (loop, page->outline.loops)
        write_card(page, loop);
    fputs("</aside>\n", page->out);
}
