/* The HTML page while it is written. All of its content is markup; the script only selects, sorts and draws arrows. */
#ifndef HEDDLE_DRIVER_REPORTS_PAGE_H
#define HEDDLE_DRIVER_REPORTS_PAGE_H

#include "driver/reports/source_texts.h"
#include "toolchain/project/outline.h"

#include <stdio.h>

typedef struct {
    Arena *arena;
    FILE *out;
    json_object *findings;
    Outline outline;
    JsonList functions, transfers; /* by position */
    SourceTexts texts;
    int listed_files; /* the first of the texts; the others are the system's */
} Page;

/* Markup from the findings' text (markup.c). Text from anywhere but this program goes through one of these. */

void write_escaped(FILE *out, Contents text);
const char *escaped(Page *page, const char *text);
const char *escaped_at(Page *page, json_object *object, const char *key);

/* With what stands between backquotes as code. */
const char *prose(Page *page, const char *text);

/* The text of a position's file, or NULL unless the page lists its line. */
const SourceText *listed_text(Page *page, json_object *position);

/* `fFILE-LINE-COLUMN`, by which the script finds a position; "" unless the page lists its line. */
const char *anchor_of(Page *page, json_object *position);

/* A link to a position, as "line 7" if it is in the file of `seen_from`, which may be NULL. */
const char *place_link(Page *page, json_object *position, json_object *seen_from);

/* A link to a loop, likewise. */
const char *loop_link(Page *page, const OutlinedLoop *loop, json_object *seen_from);

/* The verdict as a badge that leads to the loop's card. */
const char *verdict_badge(Page *page, const OutlinedLoop *loop);

/* The places in a list, as links with commas. */
const char *place_links(Page *page, json_object *object, const char *key, json_object *seen_from);

/* The views */

void write_listings(Page *page);        /* listing.c */
void write_cards(Page *page);           /* cards.c */
void write_loop_table(Page *page);      /* tables.c */
void write_time_table(Page *page);      /* tables.c */
void write_function_table(Page *page);  /* tables.c */
void write_transfer_tables(Page *page); /* tables.c */
void write_call_graphs(Page *page);     /* call_graph.c */
void write_alias_trees(Page *page);     /* alias_trees.c */

#endif
