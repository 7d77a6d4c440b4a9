/* Many commands at once, with a line of progress on a terminal. */
#ifndef HEDDLE_TOOLCHAIN_SYSTEM_STEPS_H
#define HEDDLE_TOOLCHAIN_SYSTEM_STEPS_H

#include "toolchain/system/process.h"

typedef struct {
    const char *subject;
    Command command;
    bool has_failed;
} Step;

typedef LIST(Step) Steps;

int processor_count(void);

/* Runs one step on each processor, and passes their messages on in the steps' order. Returns whether all succeeded. */
bool run_steps(Arena *arena, const char *activity, Steps steps);

/* Whether what is written there may have colours. */
bool takes_colour(int descriptor);

/* Shows that step `index` of `count` is under way, until end_progress. Nothing else may be printed in between. */
void show_progress(const char *activity, const char *subject, int index, int count);
void end_progress(void);

#endif
