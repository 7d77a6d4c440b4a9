#include "toolchain/system/steps.h"

#include "toolchain/system/files.h"

#include <ctype.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_terminal(int descriptor)
{
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool takes_colour(int descriptor)
{
    return is_terminal(descriptor) && !getenv("NO_COLOR");
}

void show_progress(const char *activity, const char *subject, int index, int count)
{
    int length = 0;
    while (subject[length] && !iscntrl((unsigned char)subject[length]))
        length++;
    /* Wrapping is off meanwhile, since only one line can be erased. */
    if (is_terminal(STDERR_FILENO))
        fprintf(stderr, "\033[?7l[%d/%d] %s %.*s\033[?7h", index + 1, count, activity, length, subject);
}

void end_progress(void)
{
    if (is_terminal(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

int processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

bool run_steps(Arena *arena, const char *activity, Steps steps)
{
    pid_t *children = NEW_ARRAY(arena, pid_t, steps.count);
    bool has_succeeded = true;
    for (int done = 0, started = 0, width = processor_count(); done < steps.count; done++) {
        for (; started < steps.count && started < done + width; started++) {
            Command *command = &steps.items[started].command;
            command->errors = scratch_path(arena, arena_format(arena, "%d.messages", started));
            children[started] = start_command(arena, *command);
        }
        Step *step = &steps.items[done];
        show_progress(activity, step->subject, done, steps.count);
        step->has_failed = wait_for(children[done]) != 0;
        end_progress();
        has_succeeded &= !step->has_failed;
        Contents messages = read_file(arena, step->command.errors);
        if (messages.size)
            fwrite(messages.bytes, 1, messages.size, stderr);
    }
    return has_succeeded;
}
