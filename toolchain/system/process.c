#include "toolchain/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

__attribute__((format(printf, 2, 0))) static void print_message(const char *kind, const char *format, va_list arguments)
{
    fflush(stdout);
    fprintf(stderr, "%s: %s: ", program_invocation_short_name, kind);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void tell(const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(kind, format, arguments);
    va_end(arguments);
}

void fail(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message("error", format, arguments);
    va_end(arguments);
    exit(status);
}

static char *const *environment_with(Arena *arena, Strings variables)
{
    Strings all = {0};
    for (char **own = environ; *own; own++)
        if (!find_word(&variables, arena_format(arena, "%.*s=", (int)strcspn(*own, "="), *own)))
            PUSH(arena, all, *own);
    add_all(arena, &all, variables);
    PUSH(arena, all, NULL);
    return (char *const *)all.items;
}

pid_t start_command(Arena *arena, Command command)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (command.input)
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, command.input, O_RDONLY, 0);
    if (command.output)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, command.output, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (command.errors)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, command.errors, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (command.directory)
        posix_spawn_file_actions_addchdir_np(&actions, command.directory);
    Strings words = {0};
    add_all(arena, &words, command.words);
    PUSH(arena, words, NULL);
    fflush(stdout);
    pid_t child;
    int error = posix_spawnp(&child, words.items[0], &actions, NULL, (char *const *)words.items,
                             command.variables.count ? environment_with(arena, command.variables) : environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        fail(STATUS_FAULT, "cannot run '%s': %s", words.items[0], strerror(error));
    return child;
}

int wait_for(pid_t child)
{
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            fail(STATUS_FAULT, "cannot wait for a child process: %s", strerror(errno));
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int run_command(Arena *arena, Command command)
{
    return wait_for(start_command(arena, command));
}

double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + ((double)time.tv_nsec * 1e-9);
}
