/* The recording that HEDDLE_PROFILE asks for: where the time of a process's main thread goes.
 *
 * That thread is always in one activity. An episode lasts from leaving sequential code until coming back, and is
 * charged to the account of the nest that it launches. Without a recording, and on other threads, all this does
 * nothing.
 */
#ifndef HEDDLE_RUNTIME_RECORDING_H
#define HEDDLE_RUNTIME_RECORDING_H

#include "runtime/internal.h"

#pragma GCC visibility push(hidden)

typedef enum {
    ACTIVITY_USEFUL,
    ACTIVITY_SEQUENTIAL,
    ACTIVITY_IMBALANCE,
    ACTIVITY_COMMUNICATION,
    ACTIVITY_TRANSFER,
    ACTIVITY_LAUNCHING,
    ACTIVITY_COUNT,
    ACTIVITY_UNRECORDED = ACTIVITY_COUNT
} Activity;

typedef struct {
    double seconds[ACTIVITY_COUNT];
} Costs;

typedef enum { WAY_THREADS, WAY_DEVICE, WAY_CLUSTER, WAY_COUNT } Way;

extern bool heddle_is_recording;

/* Activities (activities.c) */

/* Returns the activity before, which heddle_end_activity takes. */
Activity heddle_begin_activity(Activity activity);
/* Likewise, for work outside a launch that one rank's threads share. It is useful unless other ranks wait. */
Activity heddle_begin_shared_work(void);
void heddle_end_activity(Activity before);

/* Charges the present episode to a nest, unless it has one. */
void heddle_charge_launch(HeddleNest *nest, const HeddleLaunch *launch, Way way);

/* Returns whether the launch on threads that follows is recorded; if so, heddle_end_team must follow. */
bool heddle_begin_team(HeddleNest *nest, const HeddleLaunch *launch, int threads);
/* Each member of such a team of several calls this when it is done. */
void heddle_end_member(int thread, double start, double seconds, double seconds_waited);
void heddle_end_team(double start, double seconds);

/* All costs so far. */
Costs heddle_costs(void);
/* Adds `factor` times `more`. */
void heddle_add_costs(Costs *costs, const Costs *more, double factor);

/* The trace (events.c) */

typedef enum { EVENT_LAUNCH = ACTIVITY_COUNT, EVENT_INTERVAL, EVENT_SAMPLE } EventKind;

/* `kind` is an Activity or an EventKind, and `subject` the number of an account, an interval or a stack. */
void heddle_note_event(int kind, int subject, int thread, double start, double seconds);

/* The file (writing.c) */

/* Starts to record on the calling thread, as one of so many ranks. Stacks are taken only where the program runs. */
void heddle_begin_recording(int ranks, bool runs_program);
/* Ends the recording, and returns this rank's part of the file, from `malloc`. */
char *heddle_end_recording(size_t *size);
/* Writes the file from the parts of all ranks, each of which ends in a comma. */
void heddle_write_recording(const char *parts, size_t size);
/* Whether this process was asked for a recording. */
bool heddle_wants_recording(void);

/* Seconds are printed as integers with an exponent, which no locale changes. */
void heddle_print_seconds(FILE *file, double seconds);
void heddle_print_costs(FILE *file, const Costs *costs);

/* Unless NULL, prints the members of the recording's `survey`. */
extern void (*heddle_print_survey)(FILE *file);
/* Likewise for its `pages`. */
extern void (*heddle_print_pages)(FILE *file);

/* Stacks (stacks.c) */

/* For the handler of a fault at `code`: that instruction, or else its nearest caller in the executable, as the address
 * that the file has; or 0. */
uintptr_t heddle_own_code_at(uintptr_t code);

#pragma GCC visibility pop

#endif
