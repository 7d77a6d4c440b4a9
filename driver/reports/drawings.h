/* Graphs that Graphviz lays out, all in one run of `dot`. */
#ifndef HEDDLE_DRIVER_REPORTS_DRAWINGS_H
#define HEDDLE_DRIVER_REPORTS_DRAWINGS_H

#include "driver/reports/page.h"

/* Pieces of formats. The style sheet knows small print by its colour. */
#define TABLE_LABEL(rows) "margin=\"0.1,0.03\" label=<<table border=\"0\" cellspacing=\"0\">" rows "</table>>"
#define SMALL_PRINT(text) "<font point-size=\"9\" color=\"gray\">" text "</font>"

typedef struct {
    const char *caption; /* markup */
    Strings statements;  /* in the DOT language, with labels in its HTML form */
} Drawing;

typedef LIST(Drawing) Drawings;

/* Writes a figure for each. `name` sets their ids apart from others in the page. */
void write_drawings(Page *page, const char *name, Drawings drawings);

/* The attributes that make a node or a cell lead to a position, if the page lists it. */
const char *link_attributes(Page *page, json_object *position);

#endif
