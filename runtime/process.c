/* What the runtime asks of the process that it is part of. */
#include "runtime/internal.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

void heddle_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(NULL);
    fputs("heddle: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(EXIT_FAILURE);
}

double heddle_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (1e-9 * (double)now.tv_nsec);
}

int64_t heddle_peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * 1024;
}

char *heddle_absolute_path(const char *path)
{
    int saved_errno = errno;
    char *directory = *path == '/' ? NULL : getcwd(NULL, 0), *absolute;
    if (asprintf(&absolute, "%s%s%s", directory ? directory : "", directory ? "/" : "", path) < 0)
        absolute = NULL;
    free(directory);
    errno = saved_errno;
    return absolute;
}
