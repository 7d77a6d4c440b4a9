/* Work in a child process, which may crash, hang or be cancelled without harm to the server. */
#ifndef HEDDLE_ADVISOR_SERVER_STATE_JOBS_H
#define HEDDLE_ADVISOR_SERVER_STATE_JOBS_H

#include "support/arena.h"

#include <json-c/json.h>
#include <sys/types.h>

typedef struct {
    Arena *arena;
    const char *folder;
    pid_t child; /* leads a process group */
    int done;    /* a descriptor that is ready when the child has ended */
    double start, deadline;
} Job;

/* Returns the job in the server, and NULL in the child, whose temporary files go to a new folder within `parent`. The
 * child must end with return_from_job, or with `fail`. */
Job *start_job(const char *parent, double seconds);

_Noreturn void return_from_job(json_object *result);

/* Whether the child has ended, or is past its deadline. */
bool is_over(const Job *job);

typedef struct {
    bool has_result;
    json_object *result;  /* the caller owns it */
    const char *messages; /* what the child and its tools wrote to standard error, and how it ended if abnormally */
} Outcome;

/* Ends what is left of the job, and frees it. */
Outcome finish_job(Arena *arena, Job *job);

/* NULL is no job. */
void cancel_job(Job *job);

#endif
