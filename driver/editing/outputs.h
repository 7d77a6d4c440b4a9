/* What the commands that edit source share: the place that `--at` names, and the ways to hand the edits over. */
#ifndef HEDDLE_DRIVER_EDITING_OUTPUTS_H
#define HEDDLE_DRIVER_EDITING_OUTPUTS_H

#include "driver/call.h"
#include "rewrite/edits.h"
#include "toolchain/system/json_file.h"

#define OUTPUT_OPTIONS "-o=", "--diff", "--in-place", "--json"
#define OUTPUT_USAGE "(-o DIR | --diff | --in-place | --json)"

/* Ends the process unless the call has exactly one of OUTPUT_OPTIONS. */
void require_one_output(const Call *call);

/* Hands the edits over as the call asks, or ends the process. `-o` writes all `files` that lie below the common folder
 * of the sources and the edited files. `--json` prints the members of `more`, which may be NULL, after "edits". */
void deliver_edits(Arena *arena, const Call *call, EditedFiles files, json_object *more);

/* Appends the file's edits to the member "edits". */
void describe_edits(json_object *owner, const EditedFile *file);

typedef struct {
    const char *path; /* as that of an EditedFile; NULL if the call has no `--at` */
    int line, column; /* from 1; the column counts bytes, and is 0 if none was given */
} AskedPlace;

/* Reads `--at FILE:LINE[:COLUMN]`, and ends the process at a wrong one. */
AskedPlace asked_place(Arena *arena, const Call *call);

#endif
