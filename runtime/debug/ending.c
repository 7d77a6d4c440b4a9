/* The end of the run that is compared. */
#include "runtime/debug/session.h"

#include <stdlib.h>

/* The linker sends the calls of these here (`--wrap`, driver/debugging/runs.c). */
_Noreturn void real_exit(int status) __asm__("__real__exit");
_Noreturn void wrap_posix_exit(int status) __asm__("__wrap__exit");
_Noreturn void wrap_standard_exit(int status) __asm__("__wrap__Exit");

static pid_t own_process; /* which the child of a `vfork` is not, though it shares this memory */

/* The program's own destructors and exit handlers have run by then. */
__attribute__((destructor(104))) static void expect_end(void)
{
    if (!heddle_takes_part() || heddle_is_reference)
        return;
    heddle_channel->has_reached_end = true;
    if (heddle_next_deed()->kind == RECORD_NONE)
        return;
    heddle_report("error: this run ends before the reference does\n");
    heddle_report_other_way();
    heddle_channel->differences++;
}

/* The runtime's own failures end so too. If the reference goes on, the driver therefore reports as for a crash. */
static void note_sudden_end(void)
{
    if (getpid() != own_process)
        return;
    own_process = 0;
    if (heddle_takes_part() && !heddle_is_reference) {
        heddle_channel->has_reached_end = heddle_next_deed()->kind == RECORD_NONE;
        heddle_channel->has_skipped_handlers = true;
    }
}

__attribute__((constructor(104))) static void await_end(void)
{
    own_process = getpid();
    at_quick_exit(note_sudden_end);
}

void wrap_posix_exit(int status)
{
    note_sudden_end();
    real_exit(status);
}

void wrap_standard_exit(int status)
{
    wrap_posix_exit(status);
}
