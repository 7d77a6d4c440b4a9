/* `heddle profile`: builds the program, runs it with a recording, and makes the profile of that. */
#include "driver/commands.h"
#include "driver/profiling/pages.h"
#include "driver/profiling/profiling.h"
#include "driver/running/builds.h"
#include "driver/running/sandbox.h"
#include "support/json.h"
#include "toolchain/profiles/cold.h"
#include "toolchain/project/analysis.h"
#include "toolchain/system/installation.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"
#include "toolchain/system/steps.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_PROCESSORS = 1 << 20 };

typedef struct {
    Arena *arena;
    const Call *call;
    const char *target;
    int ranks, threads; /* 0 where they are not given */
    bool surveys;
    Strings arguments;
    const char *input;
} Session;

static Session begin_session(Arena *arena, const Call *call)
{
    Session session = {arena, call, .ranks = count_option(call, "--ranks", MOST_PROCESSORS),
                       .threads = count_option(call, "--threads", MOST_PROCESSORS)};
    const char *input = option_value(call, "--input");
    session.target = target_for(arena, sources_of(arena, call), session.ranks);
    session.surveys = option_value(call, "--scaling") || session.ranks == 1;
    if (session.surveys && !has_cluster_target(arena))
        fail(STATUS_WRONG_CALL, "'--scaling' and '--ranks' need Open MPI; install it (Debian: libopenmpi-dev), and "
                                "build Heddle again");
    session.arguments = words_option(arena, call, "--args");
    bool runs_again = session.surveys || option_value(call, "--dependences");
    session.input = input || runs_again ? saved_input(arena, input) : NULL;
    return session;
}

static Call call_for(const Session *session, const char *target)
{
    Strings flags = {0};
    add_words(session->arena, &flags, "-g", arena_format(session->arena, "-fheddle-target=%s", target), NULL);
    return with_flags(session->arena, session->call, flags);
}

static const char *build(const Session *session, const char *target, const char *name)
{
    const Call call = call_for(session, target);
    return build_parallel(session->arena, &call, name, "the program");
}

/* `command` has the words that come before the program. Returns its exit status. */
static int run_recorded(const Session *session, Command command, const char *program, const char *recording)
{
    Arena *arena = session->arena;
    PUSH(arena, command.variables, arena_format(arena, "HEDDLE_PROFILE=%s", recording));
    PUSH(arena, command.words, program);
    add_all(arena, &command.words, session->arguments);
    command.input = session->input;
    int status = run_command(arena, command);
    if (access(recording, R_OK) != 0)
        fail(STATUS_FAULT, "the program ended with status %d and left no recording, as after a signal or '_exit'",
             status);
    return status;
}

static int run_timed(const Session *session, const char *program, const char *recording)
{
    Command command = {0};
    if (session->threads)
        PUSH(session->arena, command.variables, arena_format(session->arena, "OMP_NUM_THREADS=%d", session->threads));
    if (session->ranks > 1)
        add_words(session->arena, &command.words, "mpirun", "-n", arena_format(session->arena, "%d", session->ranks),
                  NULL);
    return run_recorded(session, command, program, recording);
}

/* It comes first and has a copy of the folder, so that both runs find the same files. */
static void survey(const Session *session, const char *program, LoopIndex *index, json_object *profile)
{
    Arena *arena = session->arena;
    const char *path = scratch_path(arena, "survey.json");
    Command command = {{0},
                       make_sandbox(arena, scratch_path(arena, "survey"), session->arguments).path,
                       NULL,
                       "/dev/null",
                       "/dev/null"};
    add_words(arena, &command.variables, "HEDDLE_SURVEY=1", "OMP_NUM_THREADS=1", NULL);
    program = strcmp(session->target, "mpi") == 0 ? program : build(session, "mpi", "surveyed");
    show_progress("running", "as ranks would", 0, 1);
    run_recorded(session, command, program, path);
    end_progress();
    const Recording recording = read_recording(arena, path, index);
    store_survey(&recording, index, add_object(profile, "survey"));
}

static json_object *analyse(const Session *session)
{
    const Call call = call_for(session, session->target);
    json_object *findings = findings_of(session->arena, sources_of(session->arena, &call), option_value(&call, "-p"));
    if (!findings)
        fail(STATUS_FAULT, "the program cannot be built");
    return findings;
}

static json_object *begin_profile(const Session *session)
{
    const Call *call = session->call;
    json_object *profile = json_map(session->arena);
    add_text(profile, "format", PROFILE_FORMAT);
    add_number(profile, "schema", PROFILE_SCHEMA);
    add_text(profile, "program", call->files.count ? call->files.items[0] : option_value(call, "-p"));
    add_text(profile, "arguments", option_value(call, "--args"));
    add_text(profile, "target", session->target);
    return profile;
}

static void check_recording_options(const Call *call)
{
    static const char *const of_runs[] = {"--args", "--input", "--ranks", "--threads", "--scaling", "--dependences"};
    const char *executable = option_value(call, "--executable");
    if (!option_value(call, "--recording") != !executable)
        fail(STATUS_WRONG_CALL, "'--recording' and '--executable' go together");
    for (int i = 0; executable && i < COUNT(of_runs); i++)
        if (option_value(call, of_runs[i]))
            fail(STATUS_WRONG_CALL, "with '--recording' nothing is run, so '%s' has no use", of_runs[i]);
    if (executable && access(executable, R_OK) != 0)
        fail(STATUS_FAULT, "cannot read '%s': %s", executable, strerror(errno));
}

static int make_profile(Arena *arena, const Call *call)
{
    check_recording_options(call);
    Sources sources = sources_of(arena, call);
    const char *output = output_path(call, "-o", sources), *trace = output_path(call, "--trace", sources),
               *recorded = option_value(call, "--recording"), *program = option_value(call, "--executable");
    output = output ? output : DEFAULT_PROFILE;
    check_outputs(arena, (const char *[]){output, trace}, 2,
                  (const char *[]){recorded, program, option_value(call, "--input")}, 3);
    const Session session = begin_session(arena, call);
    json_object *findings = analyse(&session), *profile = begin_profile(&session);
    LoopIndex index = index_loops(arena, findings);
    int status = 0;
    if (!recorded) {
        program = build(&session, session.target, "program");
        if (session.surveys)
            survey(&session, program, &index, profile);
        if (option_value(call, "--dependences"))
            observe_dependences(call, session.arguments, session.input, &index);
        status = run_timed(&session, program, recorded = scratch_path(arena, "recording.json"));
        putchar('\n');
    }
    Recording recording = read_recording(arena, recorded, &index);
    time_loops(&recording, &index, program);
    store_run(&recording, profile);
    store_pages(arena, recording.ranks, findings, program, profile);
    store_loops(&index, profile);
    mark_cold_loops(arena, profile);
    save_file(output, contents_of(json_text(arena, profile)));
    if (trace)
        save_file(trace, chrome_trace(&recording, &index));
    print_profile(arena, profile);
    printf("\nThe profile is in %s%s%s.\n", output, trace ? ", and the trace in " : "", trace ? trace : "");
    if (status)
        tell("warning", "the program ended with status %d%s", status,
             session.arguments.count ? "" : "; if it needs arguments, give them with --args");
    return status ? STATUS_FAULT : STATUS_DONE;
}

static int profile_program(Arena *arena, const Call *call)
{
    const char *shown = option_value(call, "--show");
    if (shown && (call->files.count || call->options.count > 1))
        fail(STATUS_WRONG_CALL, "'--show' takes a profile and nothing else");
    if (!shown && !call->files.count && !option_value(call, "-p"))
        fail(STATUS_WRONG_CALL, "'heddle profile' needs a source file or '-p DIR'; see 'heddle --help'");
    if (!shown)
        return make_profile(arena, call);
    print_profile(arena, read_profile(arena, shown));
    return STATUS_DONE;
}

const Subcommand profile_command = {
    "profile",
    "[--args \"...\"] [--input FILE] [--threads N] [--ranks N] [--scaling] [--dependences]\n"
    "                      [-o PROFILE] [--trace FILE] [--recording FILE --executable FILE] PROGRAM | --show PROFILE",
    "Runs the program, and says how long each loop takes and where time is lost.",
    profile_program,
    false,
    {"-p=", "--args=", "--input=", "--threads=", "--ranks=", "--scaling", "--dependences",
     "-o=", "--trace=", "--recording=", "--executable=", "--show="}};
