/* The last words and the exit of a thread on another rank, which rank 0 says and does for it. */
#include "runtime/cluster/pages/pages.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int64_t heddle_fails_away(void)
{
    return heddle_team_is_away;
}

void heddle_serve_print(Message *letter, Message *answer)
{
    FILE *stream = (FILE *)(uintptr_t)heddle_take_word(letter);
    size_t size = (size_t)heddle_take_word(letter);
    stream = (uintptr_t)stream == STDOUT_FILENO ? stdout : (uintptr_t)stream == STDERR_FILENO ? stderr : stream;
    heddle_put_word(answer, (int64_t)fwrite(heddle_take(letter, size), 1, size, stream));
}

/* The two standard streams are the rank's own, and any other is rank 0's. */
int heddle_team_vfprintf(FILE *stream, const char *format, va_list arguments)
{
    char *text;
    int size = vasprintf(&text, format, arguments);
    if (size < 0)
        return size;
    heddle_begin_letter();
    Message *letter = heddle_request(REQUEST_PRINT);
    heddle_put_word(letter, stream == stdout   ? STDOUT_FILENO
                            : stream == stderr ? STDERR_FILENO
                                               : (int64_t)(uintptr_t)stream);
    heddle_put_word(letter, size);
    heddle_put(letter, text, (size_t)size);
    size = (int)heddle_take_word(heddle_ask());
    heddle_end_letter();
    free(text);
    return size;
}

int heddle_team_fprintf(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = heddle_team_vfprintf(stream, format, arguments);
    va_end(arguments);
    return size;
}

int heddle_team_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = heddle_team_vfprintf(stdout, format, arguments);
    va_end(arguments);
    return size;
}

int heddle_team_fputs(const char *text, FILE *stream)
{
    return heddle_team_fprintf(stream, "%s", text);
}

int heddle_team_puts(const char *text)
{
    return heddle_team_printf("%s\n", text);
}

void heddle_team_perror(const char *text)
{
    bool has_text = text && *text;
    heddle_team_fprintf(stderr, "%s%s%s\n", has_text ? text : "", has_text ? ": " : "", strerror(errno));
}

/* There is no answer, but rank 0 dismisses this rank when it has run the program's exit handlers. */
_Noreturn void heddle_team_exit(int status)
{
    heddle_begin_letter();
    heddle_release();
    heddle_put_word(heddle_request(REQUEST_EXIT), status);
    for (;;)
        heddle_ask();
}
