/* What the files of the recording share. */
#ifndef HEDDLE_RUNTIME_PROFILE_RECORDER_H
#define HEDDLE_RUNTIME_PROFILE_RECORDER_H

#include "runtime/recording.h"

#include <signal.h>

#pragma GCC visibility push(hidden)

typedef struct {
    double origin;
    int ranks, threads;
    volatile sig_atomic_t is_busy; /* so that a sample does not meet records that are half changed */
} Recorder;

extern Recorder heddle_recorder;

/* Zeroed memory that costs nothing until it is used. */
void *heddle_map_records(size_t count, size_t size);

/* Accounts (accounts.c) */

typedef struct Account Account;

/* With a NULL nest, the account for what sequential code itself has moved. */
Account *heddle_account_of(HeddleNest *nest, const HeddleLaunch *launch, Way way);
int heddle_number_of(const Account *account);
/* Adds an episode that is just ending. */
void heddle_charge(Account *account, const Costs *costs);
void heddle_print_accounts(FILE *file);

/* Activities (activities.c) */

void heddle_begin_activities(void);
/* Takes a sample of the interrupted thread. */
void heddle_sample(void);

/* Stacks (stacks.c) */

enum { NO_ACCOUNT = -1, NO_STACK = -1 };

/* Whether this copy of the runtime is the executable's, and not a library's. */
bool heddle_is_in_executable(void);
/* Has heddle_sample called as the calling thread uses the processor, until heddle_stop_sampling. */
void heddle_start_sampling(void);
void heddle_stop_sampling(void);
/* The number of the calling thread's present stack, within a kernel of the account or at its launch. */
int heddle_present_stack(int account, bool is_in_kernel);
void heddle_charge_stack(int stack, const Costs *costs);
void heddle_print_stacks(FILE *file);

/* The trace (events.c) */

void heddle_begin_events(void);
void heddle_print_events(FILE *file);

#pragma GCC visibility pop

#endif
