/* Child processes, and the driver's own ways to end. */
#ifndef HEDDLE_TOOLCHAIN_SYSTEM_PROCESS_H
#define HEDDLE_TOOLCHAIN_SYSTEM_PROCESS_H

#include "toolchain/system/words.h"

#include <sys/types.h>

enum { STATUS_DONE = 0, STATUS_FAULT = 1, STATUS_WRONG_CALL = 2 };

/* A command and where it runs. A file that is NULL is inherited. */
typedef struct {
    Strings words;
    const char *directory, *input, *output, *errors;
    Strings variables; /* each `NAME=VALUE`, in addition to the inherited ones or in their place */
} Command;

/* Returns the command's exit status, or 128 plus the signal that ended it. */
int run_command(Arena *arena, Command command);

/* The two halves of run_command. */
pid_t start_command(Arena *arena, Command command);
int wait_for(pid_t child);

/* Seconds on a monotonic clock. */
double seconds_now(void);

/* Prints `program: KIND: ...` on standard error. */
void tell(const char *kind, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints `program: error: ...` and exits. */
_Noreturn void fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
