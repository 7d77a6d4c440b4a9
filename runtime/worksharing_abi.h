/* What compiled code tells the runtime of an OpenMP loop that it leaves to the program's own threads. */
#ifndef HEDDLE_RUNTIME_WORKSHARING_ABI_H
#define HEDDLE_RUNTIME_WORKSHARING_ABI_H

#include "runtime/abi.h"

enum { HEDDLE_WORKSHARING_ABI_VERSION = 1 };

typedef struct {
    int64_t version;
    void *site; /* the runtime's own; starts as NULL */
    HeddleSourceLoop loop;
} HeddleSharedLoop;

/* The time in nanoseconds, for heddle_count_fork. */
int64_t heddle_time_fork(void);

/* Counts a launch on threads that began at `start`. */
void heddle_count_fork(HeddleSharedLoop *shared, int64_t start);

#endif
