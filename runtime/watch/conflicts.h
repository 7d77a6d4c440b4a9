/* Finds the iterations of a loop that touch the same cell. Each depth of loops is a layer, with its own clock, which
 * counts iterations, and its own table in each object. So nothing is cleared between two executions. */
#ifndef HEDDLE_RUNTIME_WATCH_CONFLICTS_H
#define HEDDLE_RUNTIME_WATCH_CONFLICTS_H

#include "runtime/watch/objects.h"

enum { ITERATION_TEXT_SIZE = 256 };

typedef struct {
    uint64_t time : 39, is_locked : 1, site : 24;
} Touch;

/* The last write, and the first read of a value from outside its iteration. */
typedef struct {
    Touch write, read;
} History;

/* One execution of a loop, or of a nest. The same record serves all executions in its layer. */
typedef struct {
    int layer;
    uint64_t first, now; /* times; `now` is below `first` until an iteration begins */
    uint64_t births;     /* before this iteration */
    int counter_count;
    const char *names[HEDDLE_MOST_SUBSCRIPTS];
    int64_t counters[HEDDLE_MOST_SUBSCRIPTS];
    /* Stretches of iterations in which only the last counter moves: each has a time, a step and the first counters. */
    int64_t *stretches;
    size_t length, capacity;
} Execution;

typedef enum { NO_CONFLICT, FLOW_CONFLICT, ANTI_CONFLICT, OUTPUT_CONFLICT } ConflictKind;

typedef struct {
    ConflictKind kind;
    Touch earlier;
} Conflict;

void begin_execution(Execution *execution, int layer, int counter_count);
/* With the values that are in `counters`. */
void begin_iteration(Execution *execution);

/* Writes such as `i = 3, j = 4`, or a number from 1 if there are no counters. */
void spell_iteration(char text[ITERATION_TEXT_SIZE], const Execution *execution, uint64_t time, bool has_names);

static inline History *histories_of(Object *object, const Execution *execution)
{
    return table_of(object, execution->layer, sizeof(History));
}

static inline Touch touch_by(const Execution *execution, const HeddleSite *site, bool is_locked)
{
    return (Touch){execution->now, is_locked, ((const SiteState *)site->state)->number};
}

/* Whether an earlier iteration of this execution made it. */
static inline bool is_earlier(const Execution *execution, Touch touch)
{
    return touch.time - execution->first < execution->now - execution->first;
}

static inline Conflict note_read(const Execution *execution, History *history, Touch touch)
{
    if (history->write.time != execution->now && history->read.time < execution->first)
        history->read = touch;
    return (Conflict){is_earlier(execution, history->write) ? FLOW_CONFLICT : NO_CONFLICT, history->write};
}

static inline Conflict note_write(const Execution *execution, History *history, Touch touch)
{
    Conflict conflict = {is_earlier(execution, history->write) ? OUTPUT_CONFLICT : NO_CONFLICT, history->write};
    history->write = touch;
    return is_earlier(execution, history->read) ? (Conflict){ANTI_CONFLICT, history->read} : conflict;
}

#endif
