/* The plugin's settings, from `-mllvm -heddle=WORD` or `-passes='heddle<WORD;WORD>'`. */
#ifndef HEDDLE_PASSES_SETTINGS_H
#define HEDDLE_PASSES_SETTINGS_H

#include "analysis/program.h"

/* What is left of the debug information once Heddle has used it. */
typedef enum { DEBUG_INFO_ALL, DEBUG_INFO_LINES, DEBUG_INFO_NONE } DebugInfo;

typedef struct {
    Options options;
    DebugInfo keep;
    bool verifies; /* the module is checked after lowering */
} Settings;

/* Returns the first word that is not understood, or NULL. */
const char *read_settings(Settings *settings, const char *const *words, int count);

#endif
