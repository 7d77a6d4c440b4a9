/* The plugin's settings, from `-mllvm -heddle=WORD` or `-passes='heddle<WORD;WORD>'`. */
#ifndef HEDDLE_PASSES_SETTINGS_H
#define HEDDLE_PASSES_SETTINGS_H

#include "analysis/program.h"

/* What is left of the debug information once Heddle has used it. */
typedef enum { DEBUG_INFO_ALL, DEBUG_INFO_LINES, DEBUG_INFO_NONE } DebugInfo;

typedef struct {
    Options options;
    DebugInfo keep;
    bool has_vector_math;
    bool verifies;        /* the module is checked after lowering */
    const char *embed;    /* a file with the start of a unit: the module is embedded after it and stays sequential */
    bool is_quiet;        /* and is not analysed for remarks either */
    const char *manifest; /* a file that describes a link, whose units take the place of the module */
    bool is_whole;        /* the module is a whole program, if it has a `main` */
    const char *watch;    /* the events that the program reports to a tool, or NULL */
    bool prints_passed, prints_missed; /* remarks, at link time */
} Settings;

/* Returns the first word that is not understood, or NULL. */
const char *read_settings(Settings *settings, const char *const *words, int count);

/* The last steps before LLVM's optimizer, as the settings ask: vector math, less debug information, verification. */
void finish_module(LLVMModuleRef module, const Settings *settings);

#endif
