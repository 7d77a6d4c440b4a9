#include "runtime/debug/session.h"

#include "runtime/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

int omp_get_level(void);

Channel *heddle_channel;
bool heddle_is_reference;

static _Thread_local enum { ROLE_UNKNOWN, ROLE_IDLE, ROLE_ACTIVE } role;

static void stay_out(void)
{
    role = ROLE_IDLE;
}

/* The variables go, so that a program that this one starts stays out. */
static bool join(void)
{
    const char *sending = getenv(SENDER_VARIABLE), *path = sending ? sending : getenv(RECEIVER_VARIABLE);
    if (!path)
        return false;
    int saved_errno = errno, file = open(path, O_RDWR | O_CLOEXEC);
    heddle_channel = file < 0 ? NULL : map_channel(file);
    if (!heddle_channel)
        heddle_fail("cannot reach 'heddle debug' through '%s': %s", path, strerror(errno));
    close(file);
    heddle_is_reference = sending != NULL;
    unsetenv(sending ? SENDER_VARIABLE : RECEIVER_VARIABLE);
    pthread_atfork(NULL, NULL, stay_out);
    errno = saved_errno;
    return true;
}

bool heddle_takes_part(void)
{
    if (role == ROLE_UNKNOWN) {
        stay_out(); /* if joining fails, and the program ends */
        role = gettid() == getpid() && join() ? ROLE_ACTIVE : ROLE_IDLE;
    }
    if (role != ROLE_ACTIVE || omp_get_level() == 0)
        return role == ROLE_ACTIVE;
    heddle_channel->has_met_team = true;
    return false;
}

ChannelLoop *heddle_tally_of(int64_t *slot, const char *file, int64_t line, int64_t column)
{
    Channel *channel = heddle_channel;
    if (*slot)
        return &channel->loops[*slot - 1];
    ChannelLoop own = {OUTSIDE_LOOPS, channel->detail};
    if (file)
        snprintf(own.place, sizeof own.place, "%s:%" PRId64 ":%" PRId64, file, line, column);
    while (*slot < channel->loop_count && strcmp(channel->loops[*slot].place, own.place) != 0)
        ++*slot;
    if (*slot == MOST_CHANNEL_LOOPS)
        heddle_fail("'heddle debug' cannot follow more than %d loops", MOST_CHANNEL_LOOPS);
    if (*slot == channel->loop_count)
        channel->loops[channel->loop_count++] = own;
    return &channel->loops[(*slot)++];
}

static bool is_listed(const char *name, size_t length)
{
    char listed[PLACE_BYTES];
    snprintf(listed, sizeof listed, ",%.*s,", (int)length, name);
    return length && strstr(heddle_channel->ignored, listed);
}

bool heddle_is_ignored(const char *name)
{
    return *heddle_channel->ignored && (is_listed(name, strlen(name)) || is_listed(name, strcspn(name, ".-%")));
}

void heddle_report(const char *format, ...)
{
    size_t length = strlen(heddle_channel->report);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(heddle_channel->report + length, REPORT_BYTES - length, format, arguments);
    va_end(arguments);
}

/* An orderly exit dismisses the other ranks. */
void heddle_stop_at_difference(void)
{
    heddle_channel->differences++;
    stay_out();
    exit(EXIT_SUCCESS);
}
