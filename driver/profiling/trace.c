/* A recording's events as a trace for Perfetto. Each rank is a process, with a track for each thread. */
#include "driver/profiling/profiling.h"
#include "support/json.h"
#include "toolchain/system/json_file.h"

#include <string.h>

/* The kinds of a recording's events that follow the costs. */
enum { LAUNCH = COST_COUNT, INTERVAL, SAMPLE };
/* Tracks of a rank beside those of its threads. */
enum { SAMPLE_TRACK = 1 << 16, INTERVAL_TRACK };
enum { TRACE_SCHEMA = 1, MOST_RANKS = 128 };

typedef struct {
    int kind, subject, thread;
    int64_t start, nanoseconds;
} Event;

typedef struct {
    Arena *arena;
    const Recording *recording;
    LoopIndex *index;
    json_object *trace, *tracks;
    int rank;
    JsonList accounts, intervals;
} Tracer;

static json_object *add_event(const Tracer *tracer, const char *phase, const char *name, int track)
{
    json_object *event = append_object(tracer->trace, "traceEvents");
    add_text(event, "ph", phase);
    add_text(event, "name", name);
    add_number(event, "pid", tracer->rank + 1);
    add_number(event, "tid", track + 1);
    return event;
}

static void add_microseconds(const Tracer *tracer, json_object *event, const char *key, int64_t nanoseconds)
{
    double value = (double)nanoseconds / 1000;
    json_object_object_add(event, key, json_object_new_double_s(value, arena_format(tracer->arena, "%.3f", value)));
}

static void add_slice(const Tracer *tracer, Event event, int track, const char *name, const char *category)
{
    const char *key = arena_format(tracer->arena, "%d %d", tracer->rank, track);
    if (!json_object_object_get_ex(tracer->tracks, key, NULL)) {
        json_object_object_add(tracer->tracks, key, NULL);
        add_text(add_object(add_event(tracer, "M", "thread_name", track), "args"), "name",
                 track == SAMPLE_TRACK     ? "sequential code, sampled"
                 : track >= INTERVAL_TRACK ? "intervals"
                                           : arena_format(tracer->arena, "thread %d", track));
    }
    json_object *slice = add_event(tracer, "X", name, track);
    add_text(slice, "cat", category);
    add_microseconds(tracer, slice, "ts", event.start);
    add_microseconds(tracer, slice, "dur", event.nanoseconds);
}

static const char *name_of(Arena *arena, json_object *place, const char *function)
{
    return arena_format(arena, "%s%s%s:%d", function, *function ? " " : "", basename(text_at(place, "file")),
                        number_at(place, "line"));
}

static json_object *item_of(JsonList list, int number)
{
    return number >= 0 && number < list.count ? list.items[number] : NULL;
}

static const TimedLoop *sampled_loop(const Tracer *tracer, Event event)
{
    const TimedLoops *loops = &tracer->recording->stack_loops;
    return event.subject >= 0 && event.subject < loops->count ? loops->items[event.subject] : NULL;
}

static void add_recorded(const Tracer *tracer, Event event)
{
    Arena *arena = tracer->arena;
    if (event.kind == SAMPLE) {
        const TimedLoop *loop = sampled_loop(tracer, event);
        add_slice(tracer, event, SAMPLE_TRACK,
                  loop ? name_of(arena, loop->finding, text_at(loop->finding, "function")) : "outside loops",
                  cost_names[SEQUENTIAL]);
    } else if (event.kind == INTERVAL) {
        json_object *interval = item_of(tracer->intervals, event.subject);
        const char *number = text_at(interval, "number");
        add_slice(tracer, event, INTERVAL_TRACK,
                  name_of(arena, interval, arena_format(arena, "interval%s%s", *number ? " " : "", number)),
                  "interval");
    } else if (event.kind == LAUNCH || (event.kind == USEFUL && event.subject)) {
        json_object *account = item_of(tracer->accounts, event.subject);
        const TimedLoop *loop = loop_named_by(tracer->index, account);
        add_slice(tracer, event, event.thread, name_of(arena, account, loop ? text_at(loop->finding, "function") : ""),
                  event.kind == LAUNCH ? text_at(account, "way") : cost_names[USEFUL]);
    } else if (event.kind >= 0 && event.kind < COST_COUNT) {
        add_slice(tracer, event, 0, cost_names[event.kind], cost_names[event.kind]);
    }
}

static Event event_of(json_object *recorded)
{
    int64_t fields[5] = {0};
    for (size_t i = 0; json_object_is_type(recorded, json_type_array) && i < COUNT(fields); i++)
        fields[i] = json_object_get_int64(json_object_array_get_idx(recorded, i));
    return (Event){(int)fields[0], (int)fields[1], (int)fields[2], fields[3], fields[4]};
}

/* Samples of one loop that follow each other make one slice. */
static void add_rank(Tracer *tracer, json_object *rank)
{
    tracer->accounts = list_at(tracer->arena, rank, "accounts");
    tracer->intervals = list_at(tracer->arena, rank, "intervals");
    add_text(add_object(add_event(tracer, "M", "process_name", 0), "args"), "name",
             arena_format(tracer->arena, "rank %d", tracer->rank));
    Event pending = {-1};
    JsonList events = list_at(tracer->arena, rank, "events");
    EACH (recorded, events) {
        Event event = event_of(recorded);
        if (event.kind == SAMPLE && pending.kind == SAMPLE &&
            sampled_loop(tracer, event) == sampled_loop(tracer, pending)) {
            pending.nanoseconds = event.start + event.nanoseconds - pending.start;
        } else {
            add_recorded(tracer, pending);
            pending = event;
        }
    }
    add_recorded(tracer, pending);
}

Contents chrome_trace(const Recording *recording, LoopIndex *index)
{
    Arena *arena = recording->arena;
    Tracer tracer = {arena, recording, index, json_map(arena), json_map(arena)};
    double dropped = 0;
    for (; tracer.rank < recording->ranks.count && tracer.rank < MOST_RANKS; tracer.rank++) {
        add_rank(&tracer, recording->ranks.items[tracer.rank]);
        dropped += real_at(recording->ranks.items[tracer.rank], "dropped_events");
    }
    json_object *about = add_object(tracer.trace, "otherData");
    add_text(about, "format", "heddle trace");
    add_number(about, "schema", TRACE_SCHEMA);
    add_number(about, "dropped_events", (int64_t)dropped);
    return contents_of(json_object_to_json_string_ext(tracer.trace, JSON_C_TO_STRING_NOSLASHESCAPE));
}
