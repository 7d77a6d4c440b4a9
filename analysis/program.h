/* The module under analysis, with what is worked out once for all its loops. */
#ifndef HEDDLE_ANALYSIS_PROGRAM_H
#define HEDDLE_ANALYSIS_PROGRAM_H

#include "analysis/ir.h"

#include <isl/ctx.h>

typedef struct {
    bool strict_floating_point;
    bool keeps_loop_order;
    bool only_analyze;  /* change no code, and print the findings */
    const char *report; /* a file for the findings, or NULL */
    bool appends_report;
    bool assumes_in_bounds, assumes_no_overlap;
} Options;

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    isl_ctx *isl;
    Options options;
    bool explains;  /* somebody reads the findings, so a blocked loop is analysed to the end */
    Map effects;    /* function -> Effects */
    Map targets;    /* call through a pointer -> Values */
    Map is_escaped; /* object -> bool */
    Map assertions; /* header of a loop -> Assertions */
} Program;

#endif
