/* The alias tree of each function. */
#include "driver/reports/drawings.h"

/* A row for each name. Graphviz refuses a table without rows. */
static const char *label_of(Page *page, json_object *node)
{
    Strings rows = {0};
    JsonList names = list_at(page->arena, node, "names"), positions = list_at(page->arena, node, "positions");
    for (int i = 0; i < names.count && i < positions.count; i++)
        PUSH(page->arena, rows,
             arena_format(page->arena,
                          "<tr><td align=\"left\" %s>%s</td>"
                          "<td align=\"right\">" SMALL_PRINT(" %s") "</td></tr>",
                          link_attributes(page, positions.items[i]),
                          escaped(page, json_object_get_string(names.items[i])),
                          is_true_at(positions.items[i], "written") ? "written" : "read"));
    if (!rows.count)
        return "shape=point width=0.08 height=0.08 class=root";
    return arena_format(page->arena, TABLE_LABEL("%s"), strings_join(page->arena, &rows, ""));
}

/* Returns the number of the node. */
static int draw_node(Page *page, Drawing *drawing, json_object *node, bool is_below_names)
{
    int number = drawing->statements.count, names = list_at(page->arena, node, "names").count;
    JsonList children = list_at(page->arena, node, "children");
    bool may_overlap = names > 1 || (names && (children.count || is_below_names));
    PUSH(
        page->arena, drawing->statements,
        arena_format(page->arena, "n%d [%s%s]", number, label_of(page, node), may_overlap ? " class=overlapping" : ""));
    EACH (child, children) {
        int below = draw_node(page, drawing, child, names > 0);
        PUSH(page->arena, drawing->statements, arena_format(page->arena, "n%d -> n%d [dir=none]", number, below));
    }
    return number;
}

void write_alias_trees(Page *page)
{
    Drawings drawings = {0};
    EACH (function, page->functions) {
        json_object *root = json_object_object_get(function, "aliases");
        if (!list_at(page->arena, root, "children").count && !list_at(page->arena, root, "names").count)
            continue;
        Drawing drawing = {arena_format(page->arena, "<code>%s</code> %s", escaped_at(page, function, "name"),
                                        place_link(page, function, NULL))};
        draw_node(page, &drawing, root, false);
        PUSH(page->arena, drawings, drawing);
    }
    fputs("<h2>Alias trees</h2><p class=\"hint\">The memory that each function touches. Names in one box, or on one "
          "branch, may overlap and are amber. Names on different branches cannot. What a call might change counts as "
          "written.</p>\n",
          page->out);
    write_drawings(page, "aliases", drawings);
}
