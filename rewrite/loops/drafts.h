/* A program with edits that are not on disk, and the findings for its loops. */
#ifndef HEDDLE_REWRITE_LOOPS_DRAFTS_H
#define HEDDLE_REWRITE_LOOPS_DRAFTS_H

#include "rewrite/loops/job.h"
#include "toolchain/system/report.h"

/* The program with the edits applied. `*source` becomes what the tree's source is in it. */
Draft *draft_with(const Draft *draft, const Tree *tree, const EditedFile *edits, const Source **source);

/* NULL if the file is none of them. */
Source *source_named(Sources sources, const char *path);

/* The tree of the first source that is, or includes, the file at `path`; or NULL. */
Tree *tree_for_file(Arena *arena, Sources sources, const char *path);

/* Ends the process if the program does not compile. */
json_object *findings_of_draft(Draft *draft);

/* NULL unless the findings have exactly one. */
json_object *entry_for_loop(Draft *draft, const Tree *tree, const Syntax *loop);

/* The findings for a loop. Refuses if there are none, or if they show what no rewrite may move. */
json_object *checked_findings(RewriteJob *job, const Syntax *loop);

/* Whether one of an entry's lists has the name, by itself or as the `name` of an object. */
bool lists_name(Arena *arena, json_object *entry, const char *list, const char *name);

#endif
