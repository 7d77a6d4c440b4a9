/* The trace: every event of the run's beginning, and after that the long ones. */
#include "runtime/profile/recorder.h"

#include <inttypes.h>

/* All ranks share these, though each has room for a few. */
enum { MOST_EVENTS = 1 << 15, FEWEST_EVENTS = 1 << 8 };
/* A quarter of the room is kept for events that last this part of the run so far. */
enum { PARTS_OF_RUN = 500 };

typedef struct {
    int kind, subject, thread;
    double start, seconds;
} Event;

static Event *events;
static int count, capacity;
static int64_t dropped;

void heddle_begin_events(void)
{
    capacity = (int)clamp(MOST_EVENTS / heddle_recorder.ranks, FEWEST_EVENTS, MOST_EVENTS);
    events = heddle_map_records((size_t)capacity, sizeof(Event));
}

void heddle_note_event(int kind, int subject, int thread, double start, double seconds)
{
    if (!heddle_is_recording)
        return;
    start -= heddle_recorder.origin;
    sig_atomic_t was_busy = heddle_recorder.is_busy;
    heddle_recorder.is_busy = true;
    atomic_signal_fence(memory_order_seq_cst);
    if (count < (seconds * PARTS_OF_RUN > start ? capacity : capacity / 4 * 3))
        events[count++] = (Event){kind, subject, thread, start, seconds};
    else
        dropped++;
    atomic_signal_fence(memory_order_seq_cst);
    heddle_recorder.is_busy = was_busy;
}

void heddle_print_events(FILE *file)
{
    fprintf(file, "\"dropped_events\": %" PRId64 ", \"events\": [", dropped);
    for (const Event *event = events; event != events + count; event++)
        fprintf(file, "%s[%d,%d,%d,%" PRId64 ",%" PRId64 "]", event == events ? "" : ",", event->kind, event->subject,
                event->thread, (int64_t)(event->start * 1e9), (int64_t)(event->seconds * 1e9));
    fputc(']', file);
}
