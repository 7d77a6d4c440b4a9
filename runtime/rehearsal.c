/* The guard that follows the addresses of one iteration. */
#include "runtime/inspection.h"
#include "runtime/internal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_SCRATCH = 1 << 28 };
#define FARTHEST_OFFSET (INT64_C(1) << 56)

struct HeddleStage {
    int64_t first, last;
    char *is_written; /* for each byte from `first` on; NULL while the extent is being found */
    bool has_failed;
};

void heddle_note_access(HeddleStage *stage, int64_t offset, int64_t size, int64_t writes)
{
    if (size <= 0 || size > FARTHEST_OFFSET || offset < -FARTHEST_OFFSET || offset > FARTHEST_OFFSET) {
        stage->has_failed |= size != 0;
    } else if (!stage->is_written) {
        stage->first = offset < stage->first ? offset : stage->first;
        stage->last = offset + size - 1 > stage->last ? offset + size - 1 : stage->last;
    } else if (writes) {
        memset(stage->is_written + (offset - stage->first), 1, (size_t)size);
    } else {
        stage->has_failed |= memchr(stage->is_written + (offset - stage->first), 0, (size_t)size) != NULL;
    }
}

static bool rehearse(HeddleRehearsal *rehearsal, const int64_t *inputs, bool must_write_first, int64_t extremes[2])
{
    HeddleStage stage = {.first = INT64_MAX, .last = INT64_MIN};
    if (!rehearsal(inputs, &stage) || stage.has_failed)
        return false;
    bool touches = stage.first <= stage.last;
    extremes[0] = touches ? stage.first : 0;
    extremes[1] = touches ? stage.last : -1;
    if (!must_write_first || !touches)
        return true;
    if (stage.last - stage.first < LARGEST_SCRATCH)
        stage.is_written = calloc((size_t)(stage.last - stage.first + 1), 1);
    bool has_passed = stage.is_written && rehearsal(inputs, &stage) && !stage.has_failed;
    free(stage.is_written);
    return has_passed;
}

int64_t heddle_rehearse(HeddleRehearsed *outcome, HeddleRehearsal *rehearsal, const int64_t *inputs,
                        int64_t input_count, int64_t must_write_first)
{
    size_t size = (size_t)input_count * sizeof(int64_t);
    if (!outcome->is_known || memcmp(outcome->inputs, inputs, size) != 0) {
        int saved_errno = errno;
        outcome->has_passed = rehearse(rehearsal, inputs, must_write_first, outcome->extremes);
        memcpy(outcome->inputs, inputs, size);
        outcome->is_known = true;
        errno = saved_errno;
    }
    return outcome->has_passed;
}
