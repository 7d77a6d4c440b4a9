/* Scans of index arrays within a span, which need not be repeated while the indices stay unwritten. */
#include "runtime/cluster_abi.h"
#include "runtime/memory/memory.h"

#include <string.h>

enum { MOST_SCANS = 32 };

typedef struct {
    Interval bytes;
    int64_t stride, width, flags;
} Question;

typedef struct {
    Question question;
    int64_t extremes[2];
} Answer;

static Answer answers[MOST_SCANS];
static int answer_count, next_replaced;
static Intervals watched;

int64_t heddle_watched_changes;

void heddle_forget_scans(const Intervals *written)
{
    if (heddle_intervals_meet(&watched, written)) {
        watched.count = 0;
        heddle_watched_changes++;
    }
    for (int i = answer_count; i-- > 0;)
        if (heddle_intervals_meet(ONLY(answers[i].question.bytes), written))
            answers[i] = answers[--answer_count];
}

static Interval bytes_of(const char *base, const HeddleRange *range, int64_t width)
{
    return (Interval){(uintptr_t)base + (uintptr_t)range->begin,
                      (uintptr_t)base + (uintptr_t)range->end - 1 + (uintptr_t)width};
}

int64_t heddle_scan_actual(const char *base, const HeddleRange *range, int64_t width, int64_t flags,
                           int64_t extremes[2])
{
    Interval bytes = bytes_of(base, range, width);
    if (heddle_in_span && range->begin < range->end)
        heddle_fetch(ONLY(bytes));
    return heddle_scan(base, range, width, flags, extremes);
}

int64_t heddle_scan_once(const char *base, const HeddleRange *range, int64_t width, int64_t flags, int64_t extremes[2])
{
    if (!heddle_in_span || range->begin >= range->end)
        return heddle_scan(base, range, width, flags, extremes);
    const Question question = {bytes_of(base, range, width), range->stride, width, flags};
    for (const Answer *answer = answers; answer != answers + answer_count; answer++)
        if (memcmp(&answer->question, &question, sizeof question) == 0) {
            memcpy(extremes, answer->extremes, sizeof answer->extremes);
            return 1;
        }
    if (!heddle_scan_actual(base, range, width, flags, extremes))
        return 0;
    next_replaced = (next_replaced + 1) % MOST_SCANS;
    answers[answer_count < MOST_SCANS ? answer_count++ : next_replaced] =
        (Answer){question, {extremes[0], extremes[1]}};
    return 1;
}

int64_t heddle_scan_watched(const char *base, const HeddleRange *range, int64_t width, int64_t flags,
                            int64_t extremes[2])
{
    Interval bytes = bytes_of(base, range, width);
    int64_t has_scanned = heddle_scan_actual(base, range, width, flags, extremes);
    heddle_add_all(&watched, &(Intervals){&bytes, range->begin < range->end, 1});
    return has_scanned;
}
