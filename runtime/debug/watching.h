/* The comparison of single iterations and accesses, as a tool of runtime/watch_abi.h. Both runs select their events by
 * the same rules: the reference sends them, and the other run expects them. */
#ifndef HEDDLE_RUNTIME_DEBUG_WATCHING_H
#define HEDDLE_RUNTIME_DEBUG_WATCHING_H

#include "runtime/debug/session.h"
#include "runtime/watch_abi.h"

#pragma GCC visibility push(hidden)

/* Loops (iterations.c) */

/* The level of the running iteration, which is `off` if that is left out. */
Level heddle_current_level(void);
/* For the reference: where the bytes of that iteration are counted. */
int64_t *heddle_current_tally(void);
/* Reports the innermost running loop, and the counters of all. */
void heddle_report_iteration(void);

/* Distributed arrays (distributed.c) */

bool heddle_is_distributed(const HeddleSite *site, const char *address, const char *base);

#pragma GCC visibility pop

#endif
