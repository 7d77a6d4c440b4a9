/* The launch ABI's guards that look at single addresses. */
#ifndef HEDDLE_RUNTIME_INSPECTION_H
#define HEDDLE_RUNTIME_INSPECTION_H

#include "runtime/abi.h"

typedef struct HeddleStage HeddleStage;

/* Works out the accesses of one iteration from `inputs` alone, and notes each. Returns 0 if it has given up. */
typedef int64_t HeddleRehearsal(const int64_t *inputs, HeddleStage *stage);

void heddle_note_access(HeddleStage *stage, int64_t offset, int64_t size, int64_t writes);

/* What a rehearsal found when the calling thread last ran it. It starts as zeros. */
typedef struct {
    int64_t extremes[2]; /* the first and last byte touched */
    int64_t is_known, has_passed;
    int64_t inputs[];
} HeddleRehearsed;

/* Brings `outcome` up to date for `inputs`. Returns 0 if the rehearsal gives up or, with `must_write_first`, if it
 * reads a byte that it has not written. */
int64_t heddle_rehearse(HeddleRehearsed *outcome, HeddleRehearsal *rehearsal, const int64_t *inputs,
                        int64_t input_count, int64_t must_write_first);

/* Whether no two of the integers are equal whose `extremes` heddle_scan has found. Answers 0 where they are spread too
 * thinly to tell cheaply. */
int64_t heddle_distinct(const char *base, const HeddleRange *range, int64_t width, const int64_t extremes[2]);

#endif
