/* The page's tables, which its script sorts and filters. */
#include "driver/reports/page.h"
#include "toolchain/profiles/times.h"

#include <string.h>

/* `columns` has a bar between the headings. */
static void open_table(Page *page, const char *heading, const char *hint, const char *columns)
{
    fprintf(page->out, "<div class=\"table\"><h2>%s</h2><p class=\"hint\">%s</p>\n<table><thead><tr>", heading, hint);
    for (size_t length; *columns; columns += length + (columns[length] == '|')) {
        length = strcspn(columns, "|");
        fprintf(page->out, "<th>%.*s", (int)length, columns);
    }
    fputs("<tbody>\n", page->out);
}

static void close_table(Page *page)
{
    fputs("</table></div>\n", page->out);
}

static const char *flag(json_object *object, const char *key)
{
    return is_true_at(object, key) ? "yes" : "";
}

void write_loop_table(Page *page)
{
    open_table(page, "Loops", "A filled verdict marks a loop that Heddle launches.",
               "Loop|Function|Verdict|Runs on|Depth|Canonical|Perfect|Exits|Guards|Traits or blockers");
    EACH (loop, page->outline.loops) {
        json_object *entry = loop->entry;
        fprintf(page->out,
                "<tr><td class=\"nested\" style=\"--depth:%d\">%s<td><code>%s</code><td>%s<td>%s<td>%d<td>%s<td>%s"
                "<td>%d<td>%d<td class=\"wide\"><code>%s</code>\n",
                loop->depth, loop_link(page, loop, NULL), escaped_at(page, entry, "function"),
                verdict_badge(page, loop),
                loop->runs_on      ? escaped(page, loop->runs_on)
                : loop->is_covered ? "(within)"
                                   : "",
                loop->depth + 1, flag(entry, "canonical"), flag(entry, "perfect"), number_at(entry, "exits"),
                list_at(page->arena, entry, "guards").count, escaped(page, notes_on(page->arena, entry)));
    }
    close_table(page);
}

void write_time_table(Page *page)
{
    Arena *arena = page->arena;
    json_object *run = json_object_object_get(page->findings, "profile");
    open_table(page, "Time",
               arena_format(arena,
                            "The profiled run took %s on %s of %s. A loop&rsquo;s time includes the loops and calls "
                            "inside it; its own time does not, unless it is launched.",
                            seconds_text(arena, real_at(run, "seconds")), counted(arena, real_at(run, "ranks"), "rank"),
                            counted(arena, real_at(run, "threads"), "thread")),
               "Rank|Loop|Function|Verdict|Milliseconds|Share|Own|Spent on|Launches or blockers");
    JsonList entries = by_time(arena, list_at(arena, page->findings, "loops"));
    EACH (entry, entries) {
        json_object *time = json_object_object_get(entry, "time");
        const OutlinedLoop *loop = loop_with_id(&page->outline, text_at(entry, "id"));
        if (!time || !loop)
            continue;
        const char *launches = launches_text(arena, entry);
        fprintf(page->out,
                "<tr><td>%d<td>%s<td><code>%s</code><td>%s<td>%.1f<td><meter value=\"%.3f\"></meter> %.1f%%<td>%.1f%%"
                "<td class=\"wide\">%s<td class=\"wide\">%s\n",
                number_at(time, "rank"), loop_link(page, loop, NULL), escaped_at(page, entry, "function"),
                verdict_badge(page, loop), 1000 * real_at(time, "seconds"), real_at(time, "share"),
                100 * real_at(time, "share"), 100 * real_at(time, "own_seconds") / real_at(run, "seconds"),
                costs_text(arena, entry),
                *launches || loop->is_covered ? launches : escaped(page, notes_on(arena, entry)));
    }
    close_table(page);
}

void write_function_table(Page *page)
{
    static const char *const counts[] = {"loops", "parallel", "launched", "canonical", "perfect", "exits"};
    open_table(
        page, "Functions",
        "The first five numbers count a function&rsquo;s loops. Control flow is unsafe where a call may not return.",
        "Function|Defined at|Loops|Parallel|Launched|Canonical|Perfect|Exits|Input/output|Read-only|"
        "Unsafe control flow|Calls");
    EACH (function, page->functions) {
        fprintf(page->out, "<tr><td><code>%s</code><td>%s", escaped_at(page, function, "name"),
                place_link(page, function, NULL));
        for (int i = 0; i < COUNT(counts); i++)
            fprintf(page->out, "<td>%d", number_at(function, counts[i]));
        Strings callees = {0};
        JsonList calls = list_at(page->arena, function, "calls");
        EACH (call, calls)
            strings_add_once(page->arena, &callees, *text_at(call, "callee") ? text_at(call, "callee") : "(a pointer)");
        fprintf(page->out, "<td>%s<td>%s<td>%s<td class=\"wide\"><code>%s</code>\n", flag(function, "io"),
                flag(function, "read_only"), flag(function, "unsafe_control_flow"),
                escaped(page, strings_join(page->arena, &callees, ", ")));
    }
    close_table(page);
}

static const char *extent_words(const char *extent)
{
    return strcmp(extent, "element") == 0   ? "one element"
           : strcmp(extent, "section") == 0 ? "a section"
           : strcmp(extent, "loop") == 0    ? "all that a loop touches"
                                            : "everything: the span ends";
}

void write_transfer_tables(Page *page)
{
    open_table(page, "Where data stays",
               "A nest&rsquo;s data stays on the device or the ranks across the nests that it is merged with, the "
               "loops that its transfers are hoisted out of, and the calls that they have moved to.",
               "Nest|Function|Runs on|In|Out|Merged with|Hoisted out of|Moved to calls");
    EACH (loop, page->outline.loops) {
        json_object *region = json_object_object_get(loop->entry, "region");
        if (region)
            fprintf(
                page->out,
                "<tr><td>%s<td><code>%s</code><td>%s<td class=\"wide\"><code>%s</code>"
                "<td class=\"wide\"><code>%s</code><td class=\"wide\">%s<td class=\"wide\">%s"
                "<td class=\"wide\">%s\n",
                loop_link(page, loop, NULL), escaped_at(page, loop->entry, "function"),
                loop->runs_on ? escaped(page, loop->runs_on) : "", escaped(page, trait_text(page->arena, region, "in")),
                escaped(page, trait_text(page->arena, region, "out")), place_links(page, region, "merged_with", NULL),
                place_links(page, region, "hoisted_out_of", NULL), place_links(page, region, "moved_to", NULL));
    }
    close_table(page);
    open_table(page, "Where the host touches it",
               "At <code>get_actual</code> the host fetches what has been written elsewhere. At <code>actual</code> "
               "the other copies go out of date. Bytes move only if they are stale.",
               "Place|Column|Function|get_actual|actual|Extent");
    EACH (transfer, page->transfers)
        fprintf(page->out, "<tr><td>%s<td>%d<td><code>%s</code><td>%s<td>%s<td class=\"wide\">%s\n",
                place_link(page, transfer, NULL), number_at(transfer, "column"), escaped_at(page, transfer, "function"),
                flag(transfer, "get_actual"), flag(transfer, "actual"), extent_words(text_at(transfer, "extent")));
    close_table(page);
}
