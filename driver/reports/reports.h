/* The findings as files for other programs to show. Each lasts as long as the arena. */
#ifndef HEDDLE_DRIVER_REPORTS_REPORTS_H
#define HEDDLE_DRIVER_REPORTS_REPORTS_H

#include "toolchain/system/files.h"
#include "toolchain/system/json_file.h"

/* One self-contained page, with the text of the source files that the findings name (html.c). */
Contents html_report(Arena *arena, json_object *findings, const char *target);

/* A SARIF 2.1.0 log with the blockers of the loops that stay sequential (sarif.c). */
Contents sarif_report(Arena *arena, json_object *findings);

#endif
