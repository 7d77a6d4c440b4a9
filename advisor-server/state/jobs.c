#include "advisor-server/state/jobs.h"

#include "toolchain/system/files.h"
#include "toolchain/system/process.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Trees of aliases are deeper than JSON-C allows by default. */
enum { DEEPEST_RESULT = 256 };

static const char *result_path;

static void redirect(int descriptor, const char *path)
{
    int file = open(path, O_RDWR | O_CREAT, 0600);
    if (file < 0 || dup2(file, descriptor) < 0)
        _exit(STATUS_FAULT);
    close(file);
}

static void become_child(const Job *job)
{
    setpgid(0, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    redirect(STDIN_FILENO, "/dev/null");
    redirect(STDOUT_FILENO, "/dev/null");
    redirect(STDERR_FILENO, arena_format(job->arena, "%s/messages", job->folder));
    setenv("TMPDIR", job->folder, true);
    /* The compilers live so briefly that page faults are much of their time. */
    setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", false);
    result_path = arena_format(job->arena, "%s/result", job->folder);
    /* Findings name the files below the current folder from there, unless that is the root. */
    if (chdir("/") != 0)
        _exit(STATUS_FAULT);
}

Job *start_job(const char *parent, double seconds)
{
    static int count;
    Arena *arena = arena_new();
    Job *job = NEW(arena, Job);
    *job = (Job){arena, arena_format(arena, "%s/job%d", parent, count++), .start = seconds_now()};
    job->deadline = job->start + seconds;
    /* Something may have swept the temporary files of a server that has run for days. */
    mkdir(parent, 0700);
    /* The tools of a killed child then become the server's own, so that it can wait for them. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    int ends[2];
    if (mkdir(job->folder, 0700) != 0 || pipe2(ends, O_CLOEXEC) != 0) {
        job->done = -1;
        return job;
    }
    job->child = fork();
    if (job->child == 0) {
        become_child(job);
        return NULL;
    }
    if (job->child > 0)
        setpgid(job->child, job->child);
    close(ends[1]);
    job->done = ends[0];
    return job;
}

void return_from_job(json_object *result)
{
    save_file(result_path, contents_of(json_object_to_json_string_ext(result, JSON_C_TO_STRING_NOSLASHESCAPE)));
    _exit(STATUS_DONE);
}

bool is_over(const Job *job)
{
    return job->child <= 0 || seconds_now() >= job->deadline || poll(&(struct pollfd){job->done, POLLIN}, 1, 0) > 0;
}

/* Returns the child's status as `waitpid` gives it. */
static int end_processes(const Job *job)
{
    int status = 0;
    kill(-job->child, SIGKILL);
    waitpid(job->child, &status, 0);
    while (waitpid(-job->child, NULL, 0) > 0)
        continue;
    return status;
}

static void release(Job *job)
{
    if (job->done >= 0)
        close(job->done);
    remove_tree(job->folder);
    arena_free(job->arena);
}

Outcome finish_job(Arena *arena, Job *job)
{
    Outcome outcome = {.messages = arena_format(arena, "cannot start a process with files in '%s'", job->folder)};
    if (job->child > 0) {
        int status = end_processes(job);
        const char *messages = read_file(arena, arena_format(arena, "%s/messages", job->folder)).bytes;
        const char *result = read_file(arena, arena_format(arena, "%s/result", job->folder)).bytes;
        outcome = (Outcome){result && status == 0, NULL, messages ? messages : ""};
        if (outcome.has_result) {
            json_tokener *tokener = json_tokener_new_ex(DEEPEST_RESULT);
            outcome.result = json_tokener_parse_ex(tokener, result, -1);
            json_tokener_free(tokener);
        } else if (seconds_now() >= job->deadline) {
            outcome.messages = arena_format(arena, "it took more than %.0f seconds", job->deadline - job->start);
        } else if (WIFSIGNALED(status)) {
            outcome.messages = arena_format(arena, "it crashed: %s\n%s", strsignal(WTERMSIG(status)), outcome.messages);
        }
    }
    release(job);
    return outcome;
}

void cancel_job(Job *job)
{
    if (!job)
        return;
    if (job->child > 0)
        end_processes(job);
    release(job);
}
