/* Programs that are built to report their accesses to one of Heddle's libraries. */
#ifndef HEDDLE_DRIVER_RUNNING_WATCHED_RUNS_H
#define HEDDLE_DRIVER_RUNNING_WATCHED_RUNS_H

#include "driver/call.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

typedef struct {
    int status;
    JsonList records;
} WatchedRun;

/* Returns the program, or ends the process. `events` are those of -fheddle-watch=, and `tool` names the library. */
const char *build_watched(Arena *arena, const Call *call, const char *events, const char *tool);

/* Runs the command on one thread. */
WatchedRun run_watched(Arena *arena, Command command);

/* Makes the `file` of a place in a record count from the current folder. */
void resolve_place(Arena *arena, json_object *place);

/* The variables of which a loop's findings give each iteration or thread its own. */
Strings copied_names(Arena *arena, json_object *loop);

#endif
