/* `heddle debug`: builds a reference and a tested program, and joins their runs, or one of them and a trace, by a
 * channel. */
#ifndef HEDDLE_DRIVER_DEBUGGING_DEBUGGING_H
#define HEDDLE_DRIVER_DEBUGGING_DEBUGGING_H

#include "driver/call.h"
#include "driver/running/sandbox.h"
#include "support/channel.h"
#include "toolchain/system/files.h"
#include "toolchain/system/process.h"

/* One of the two programs. */
typedef struct {
    const char *name; /* `reference` or `tested` */
    Call call;        /* with all its flags */
    int ranks;        /* 0 without `mpirun` */
    bool is_sequential;
    const char *program, *output, *errors, *stats;
    Sandbox sandbox;
    pid_t process;
    int status;
} Side;

typedef struct {
    Arena *arena;
    const Call *call;
    Channel *channel;
    const char *channel_path;
    Level level; /* the highest of any loop */
    Strings arguments;
    const char *input;
    const char *block_list; /* a file */
    Side reference, tested;
} Debugging;

static inline bool follows_accesses(Level level)
{
    return level >= LEVEL_ITERATIONS;
}

/* Settings (settings.c). These end the process at a wrong one. */

const char *level_name(Level level);
/* Returns whether there is such a level. */
bool find_level(const char *name, Level *level);
/* Opens the channel, and fills it in from the call. */
Debugging begin_debugging(Arena *arena, const Call *call);

/* The list of loops that `--estimate` writes and `--loops` reads (loop_lists.c) */

void read_loop_list(Debugging *debugging, const char *path);
Contents loop_list(Arena *arena, const Channel *channel);
/* Of the loops that were listed and have not run. */
void warn_of_idle_loops(const Channel *channel);

/* Builds and runs (runs.c) */

/* One side chooses the blocks, unless a trace has their list. */
void build_side(const Debugging *debugging, Side *side, bool chooses_blocks);
void start_side(const Debugging *debugging, Side *side);
/* Returns whether it has ended, and if so sets its status. After the reference, the channel is closed. */
bool has_ended(const Debugging *debugging, Side *side);
void finish_side(const Debugging *debugging, Side *side);
/* Runs both, until the tested program ends. Returns whether the reference has come to its end too. */
bool run_together(Debugging *debugging);

/* Traces (traces.c) */

/* Runs the reference into the file. Returns the file's size, or -1 for a pipe. */
int64_t record_trace(Debugging *debugging, const char *path);
/* Takes the level, the arguments and the blocks from a trace. Ends the process unless it is whole, and of this program.
 */
void adopt_trace(Debugging *debugging, const char *path);
void run_against_trace(Debugging *debugging, const char *path);

/* What is printed (summary.c) */

/* The size of the reference's records. */
int64_t recorded_bytes(const Channel *channel);
void print_coverage(const Coverage *coverage);
/* Its status and its standard error. `place` says where it was, or is empty. */
void print_ending(Arena *arena, const Side *side, const char *place);
/* Returns the exit status. `trace` is NULL if the reference has run, and `has_outputs` if that was to its end. */
int print_comparison(const Debugging *debugging, const char *trace, bool has_outputs);

#endif
