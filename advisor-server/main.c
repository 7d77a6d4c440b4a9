/* `heddle-advisor`: a language server on standard input and output. */
#include "advisor-server/methods.h"
#include "advisor-server/schedule.h"
#include "advisor-server/state/documents.h"
#include "toolchain/system/process.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

static const char usage[] =
    "usage: heddle-advisor [--compile-commands-dir=DIR] [--path-mappings=EDITOR=SERVER,...]\n"
    "       heddle-advisor --version\n\n"
    "Shows Heddle's findings in an editor, which starts it and speaks the Language Server Protocol with it.\n";

static const char *without_last_slash(char *folder)
{
    if (folder[strlen(folder) - 1] == '/')
        folder[strlen(folder) - 1] = '\0';
    return folder;
}

static void read_mappings(Server *server, char *list)
{
    while (list) {
        char *there = strsep(&list, ","), *here = strsep(&there, "=");
        if (!there || *here != '/' || *there != '/')
            fail(STATUS_WRONG_CALL,
                 "'--path-mappings' needs pairs of absolute paths, as in /laptop/project=/scratch/project");
        PUSH(server->arena, server->mappings, (PathMapping){without_last_slash(here), without_last_slash(there)});
    }
}

static void read_arguments(Server *server, char **words)
{
    for (; *words; words++) {
        if (matches_any(*words, "--help -h"))
            exit(fputs(usage, stdout) < 0);
        else if (strcmp(*words, "--version") == 0)
            exit(puts("heddle-advisor " HEDDLE_VERSION) < 0);
        else if (starts_with(*words, "--compile-commands-dir="))
            server->database = absolute_path(server->arena, ".", strchr(*words, '=') + 1);
        else if (starts_with(*words, "--path-mappings="))
            read_mappings(server, strchr(*words, '=') + 1);
        /* The specification has clients pass these two. */
        else if (!matches_any(*words, "--stdio --clientProcessId=*"))
            fail(STATUS_WRONG_CALL, "there is no option '%s'; see 'heddle-advisor --help'", *words);
    }
}

/* A descriptor that is ready when the server is told to end, or its client has gone. */
static int catch_signals(void)
{
    static const int endings[] = {SIGTERM, SIGINT, SIGHUP, SIGPIPE};
    sigset_t signals;
    sigemptyset(&signals);
    for (int i = 0; i < COUNT(endings); i++)
        sigaddset(&signals, endings[i]);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGCHLD, SIG_DFL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

/* Sleeps until there is input, a signal or a finished job, or until `time`. Takes the input. */
static void wait_until(Server *server, Stream *input, int signals, double time)
{
    SCOPED_ARENA *arena = arena_new();
    LIST(struct pollfd) sources = {0};
    PUSH(arena, sources, (struct pollfd){server->stage == FINISHING ? -1 : STDIN_FILENO, POLLIN});
    PUSH(arena, sources, (struct pollfd){signals, POLLIN});
    PUSH(arena, sources, (struct pollfd){server->analysis ? server->analysis->done : -1, POLLIN});
    for (const Request *request = server->requests; request; request = request->next)
        if (request->job)
            PUSH(arena, sources, (struct pollfd){request->job->done, POLLIN});
    poll(sources.items, (nfds_t)sources.count, isinf(time) ? -1 : (int)ceil(fmax(time - seconds_now(), 0) * 1000));
    server->has_ended |= sources.items[1].revents != 0;
    if (!sources.items[0].revents)
        return;
    char bytes[1 << 16];
    ssize_t size = read(STDIN_FILENO, bytes, sizeof bytes);
    if (size > 0)
        stream_add(input, bytes, (size_t)size);
    server->has_ended |= size == 0 || (size < 0 && errno != EINTR && errno != EAGAIN);
}

static void serve(Server *server, int signals)
{
    Stream input = {0};
    while (!server->has_ended) {
        double next = advance(server);
        if (server->stage == FINISHING && !server->requests) {
            send_result(server->shutdown_id, NULL);
            server->stage = SHUT_DOWN;
        }
        Frame frame = server->stage == FINISHING ? (Frame){FRAME_INCOMPLETE} : next_frame(&input);
        if (frame.kind == FRAME_INCOMPLETE)
            wait_until(server, &input, signals, next);
        else
            handle_frame(server, frame);
    }
    stream_free(&input);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    SCOPED_ARENA *arena = arena_new();
    Server server = {arena, .debounce = 0.05, .preview_after = 0.25};
    read_arguments(&server, argv + (argc > 0));
    int signals = catch_signals();
    /* Not the scratch folder, which the first child to fail would remove. */
    server.folder = make_temporary_folder(arena, "heddle-advisor");
    server.cache = arena_format(arena, "%s/cache", server.folder);
    serve(&server, signals);
    while (server.documents) {
        abandon_document(&server, server.documents);
        close_document(&server, server.documents);
    }
    remove_tree(server.folder);
    return server.stage == SHUT_DOWN ? STATUS_DONE : STATUS_FAULT;
}
