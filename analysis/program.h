/* The module under analysis, with what is worked out once for all its loops. */
#ifndef HEDDLE_ANALYSIS_PROGRAM_H
#define HEDDLE_ANALYSIS_PROGRAM_H

#include "analysis/ir.h"

#include <isl/ctx.h>

typedef enum { DEVICE_NONE, DEVICE_CUDA, DEVICE_SIMULATED } DeviceKind;
/* How far a span may reach; each allows less than the one before. */
typedef enum { HOIST_TO_CALLERS, HOIST_OUT_OF_LOOPS, HOIST_OVER_NEIGHBOURS, HOIST_NOWHERE } Hoisting;

typedef struct {
    DeviceKind device;
    bool is_cluster;
    Hoisting hoisting;
    bool strict_floating_point;
    bool keeps_loop_order;
    bool only_analyze;  /* change no code, and print the findings */
    const char *report; /* a file for the findings, or NULL */
    bool appends_report;
    const char *focus;    /* with `only_analyze`, the loops to look at (focus.h) */
    bool describes_plans; /* with `only_analyze`, each loop's findings get the `plan` that annotation prints */
    bool assumes_in_bounds, assumes_no_overlap;
    const char *profile;    /* whose cold loops get no launch, or NULL */
    bool leaves_unmarked;   /* only loops with a directive or in a region may change */
    const char *block_list; /* for `heddle debug`, a file with the loops that are compared; or NULL */
    bool chooses_blocks;    /* this build writes that list */
    bool is_reference;      /* and launches nothing */
} Options;

/* What holds for the whole program, as far as devices and other ranks are concerned. */
typedef struct {
    DeviceKind device;
    bool is_cluster;
    bool has_spans; /* for either */
    Hoisting hoisting;
    const char *hidden_access; /* a function through which memory is read at moments that cannot be known, or NULL */
    bool is_closed;            /* all its code is known, and it has no threads of its own */
    bool reads_errno, tests_exceptions;
    bool has_epilogue; /* some of its code may run after `main` or `exit` */
} Surroundings;

typedef struct ColdLoops ColdLoops;

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    isl_ctx *isl;
    Options options;
    Surroundings surroundings;
    bool explains;                      /* somebody reads the findings, so a blocked loop is analysed to the end */
    Map effects;                        /* function -> Effects */
    Map targets;                        /* call through a pointer -> Values */
    Map is_escaped;                     /* object -> bool */
    Map assertions;                     /* header of a loop -> Assertions */
    LIST(struct Assertion *) anchored;  /* until they have reached their loops */
    LIST(const ColdLoops *) cold_loops; /* of each profile that has been read */
    bool has_regions;
} Program;

#endif
