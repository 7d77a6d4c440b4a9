/* The private folder for intermediate files, which goes with the process. */
#include "toolchain/system/files.h"
#include "toolchain/system/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char *scratch;

const char *make_temporary_folder(Arena *arena, const char *prefix)
{
    const char *parent = getenv("TMPDIR");
    char *folder = arena_format(arena, "%s/%s-XXXXXX", parent && *parent ? parent : "/tmp", prefix);
    if (!mkdtemp(folder))
        fail(STATUS_FAULT, "cannot make the temporary folder '%s': %s", folder, strerror(errno));
    return real_path(arena, folder);
}

static void remove_scratch(void)
{
    remove_tree(scratch);
}

/* Reading a folder allocates, which a signal's handler must not. */
static void end_by_signal(int number)
{
    pid_t child = _Fork();
    if (child == 0)
        _exit(execl("/bin/rm", "rm", "-rf", scratch, (char *)NULL));
    if (child > 0)
        waitpid(child, NULL, 0);
    raise(number);
}

static void catch_endings(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = (int)SA_RESETHAND}, before;
    sigfillset(&action.sa_mask);
    for (int i = 0; i < COUNT(endings); i++)
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(endings[i], &action, NULL);
}

const char *scratch_path(Arena *arena, const char *name)
{
    if (!scratch) {
        scratch = arena_format(arena_new(), "%s", make_temporary_folder(arena, "heddle"));
        atexit(remove_scratch);
        catch_endings();
    }
    return arena_format(arena, "%s/%s", scratch, name);
}
