/* Builds and runs the two programs. Each has a copy of the current folder, and its output goes to scratch files. */
#include "driver/call.h"
#include "driver/debugging/debugging.h"
#include "driver/running/builds.h"
#include "toolchain/project/fortran_sources.h"
#include "toolchain/system/installation.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static const char *own_path(Arena *arena, const Side *side, const char *ending)
{
    return scratch_path(arena, arena_format(arena, "%s.%s", side->name, ending));
}

static void check_target(const Debugging *debugging, const Side *side)
{
    const char *target = target_of(sources_of(debugging->arena, &side->call));
    if (follows_accesses(debugging->level) && strcmp(target, "threads") != 0)
        fail(STATUS_WRONG_CALL,
             "the level '%s' runs every loop in source order; compare the target '%s' at 'ends' or 'checksums'",
             level_name(debugging->level), target);
    if (debugging->level == LEVEL_REGIONS && side == &debugging->tested && !starts_with(target, "cuda"))
        fail(STATUS_WRONG_CALL,
             "the level 'regions' needs a device and one rank: add '-- -fheddle-target=cuda', or cuda-sim");
}

static const char *instrumentation(const Debugging *debugging, const Side *side, bool chooses_blocks)
{
    if (follows_accesses(debugging->level))
        return arena_format(debugging->arena, "-fheddle-watch=loops,writes,locals%s%s",
                            debugging->level == LEVEL_EVERYTHING ? ",reads" : "",
                            debugging->channel->declares_arrays ? ",variables,directives" : "");
    return arena_format(debugging->arena, "-fheddle-blocks=%s,%s,%s", chooses_blocks ? "choose" : "follow",
                        side->is_sequential ? "sequential" : "parallel", debugging->block_list);
}

void build_side(const Debugging *debugging, Side *side, bool chooses_blocks)
{
    Arena *arena = debugging->arena;
    check_target(debugging, side);
    if (chooses_blocks)
        save_file(debugging->block_list, (Contents){""});
    Strings flags = {0};
    /* A program that meets no block must still see whether the reference does. */
    add_words(arena, &flags, instrumentation(debugging, side, chooses_blocks), "-g",
              "-Wl,--undefined=__wrap__exit,--wrap=_exit,--wrap=_Exit", "-Xlinker",
              installed_path(arena, "lib/libheddle_debug.a"), NULL);
    if (!follows_accesses(debugging->level))
        PUSH(arena, flags,
             "-Wl,--undefined=__wrap_malloc,"
             "--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=posix_memalign,--wrap=free,"
             "--wrap=_Znwm,--wrap=_Znam,--wrap=_ZdlPv,--wrap=_ZdaPv,--wrap=_ZdlPvm,--wrap=_ZdaPvm");
    /* Clang would otherwise name a file from the folder that it shares with the current one. */
    if (!has_fortran(sources_of(arena, &side->call)))
        add_words(arena, &flags, "-fdebug-compilation-dir=/", NULL);
    const Call call = with_flags(arena, &side->call, flags);
    side->program = build_parallel(arena, &call, arena_format(arena, "%s.program", side->name),
                                   arena_format(arena, "the %s program", side->name));
}

static Command command_of(const Debugging *debugging, const Side *side)
{
    Arena *arena = debugging->arena;
    Command command = {{0}, side->sandbox.path, debugging->input, side->output, side->errors};
    add_words(arena, &command.variables, arena_format(arena, "HEDDLE_STATS=%s", side->stats),
              getenv("HEDDLE_FORCE") ? NULL : "HEDDLE_FORCE=1", NULL);
    /* Threads that spin would take the processors from the other program. */
    if (!getenv("OMP_WAIT_POLICY"))
        PUSH(arena, command.variables, "OMP_WAIT_POLICY=passive");
    const char *channel = arena_format(
        arena, "%s=%s", side == &debugging->reference ? SENDER_VARIABLE : RECEIVER_VARIABLE, debugging->channel_path);
    /* Only the rank that runs the program joins the channel. */
    if (side->ranks > 1)
        add_words(arena, &command.words, "mpirun", "-n", "1", "env", channel, NULL);
    else
        PUSH(arena, command.variables, channel);
    PUSH(arena, command.words, side->program);
    add_all(arena, &command.words, debugging->arguments);
    if (side->ranks > 1)
        add_words(arena, &command.words, ":", "-n", arena_format(arena, "%d", side->ranks - 1), side->program, NULL);
    return command;
}

static volatile sig_atomic_t tested_process;
static struct sigaction usual_interrupt;

/* Ends a tested program that hangs, and lives on to say how far it has come. */
static void pass_on_interrupt(int number)
{
    kill(tested_process, number);
}

void start_side(const Debugging *debugging, Side *side)
{
    Arena *arena = debugging->arena;
    side->output = own_path(arena, side, "output");
    side->errors = own_path(arena, side, "errors");
    side->stats = own_path(arena, side, "stats");
    side->sandbox = make_sandbox(arena, own_path(arena, side, "folder"), debugging->arguments);
    side->process = start_command(arena, command_of(debugging, side));
    if (side != &debugging->tested)
        return;
    tested_process = side->process;
    sigaction(SIGINT,
              &(struct sigaction){.sa_handler = pass_on_interrupt, .sa_flags = (int)(SA_RESTART | SA_RESETHAND)},
              &usual_interrupt);
}

void finish_side(const Debugging *debugging, Side *side)
{
    if (!side->process)
        return;
    side->status = wait_for(side->process);
    side->process = 0;
    if (side != &debugging->reference) {
        sigaction(SIGINT, &usual_interrupt, NULL);
        return;
    }
    Channel *channel = debugging->channel;
    atomic_store(&channel->written, channel->pending);
    atomic_store(&channel->is_closed, true);
}

bool has_ended(const Debugging *debugging, Side *side)
{
    siginfo_t ending = {0};
    if (side->process && (waitid(P_PID, (id_t)side->process, &ending, WEXITED | WNOHANG | WNOWAIT) || ending.si_pid))
        finish_side(debugging, side);
    return !side->process;
}

bool run_together(Debugging *debugging)
{
    enum { POLL_MICROSECONDS = 2000 };
    Side *reference = &debugging->reference;
    start_side(debugging, reference);
    start_side(debugging, &debugging->tested);
    while (!has_ended(debugging, reference) && !has_ended(debugging, &debugging->tested))
        usleep(POLL_MICROSECONDS);
    finish_side(debugging, &debugging->tested);
    bool is_complete = has_ended(debugging, reference);
    if (!is_complete)
        kill(reference->process, SIGTERM);
    atomic_store(&debugging->channel->is_abandoned, true);
    finish_side(debugging, reference);
    return is_complete;
}
