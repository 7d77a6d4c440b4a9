/* The library of `heddle profile --dependences`, which looks for conflicts between the iterations of chosen loops. */
#include "runtime/watch/conflicts.h"
#include "runtime/watch/records.h"
#include "runtime/watch/spelling.h"
#include "support/watching.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CONFLICTS = 32, ELEMENT_TEXT_SIZE = 256 };

typedef struct {
    const HeddleVariable *variable;
    ConflictKind kind;
} Seen;

/* What HeddleLoop.state points to. Copies of one source loop share it. */
typedef struct {
    json_object *request;
    int64_t iterations;
    Seen seen[MOST_CONFLICTS];
    int seen_count;
    bool has_flow; /* no copy of a variable removes that, so the loop needs no more watching */
    int reentries;
} Observed;

typedef struct {
    Execution execution;
    Observed *observed;
    bool is_done;
} Layer;

static Observed *requested, unwanted;
static size_t requested_count;
static Layer layers[MOST_LAYERS];
static int layer_count;

__attribute__((constructor)) static void read_requests(void)
{
    const char *path = getenv(OBSERVED_VARIABLE);
    json_object *loops = path ? json_object_object_get(json_object_from_file(path), "loops") : NULL;
    requested_count = loops ? json_object_array_length(loops) : 0;
    requested = allocate(sizeof *requested * requested_count);
    for (size_t i = 0; i < requested_count; i++)
        requested[i].request = json_object_array_get_idx(loops, i);
}

static json_object *record_about(const Observed *observed)
{
    json_object *record = json_object_new_object();
    add_number(record, "loop", observed - requested);
    return record;
}

__attribute__((destructor)) static void send_counts(void)
{
    for (const Observed *observed = requested; observed < requested + requested_count; observed++)
        if (observed->iterations) {
            json_object *record = record_about(observed);
            add_number(record, "iterations", observed->iterations);
            send_record(record);
        }
}

static Observed *observed_for(HeddleLoop *loop)
{
    for (size_t i = 0; !loop->state && i < requested_count; i++) {
        json_object *request = requested[i].request;
        if (json_object_get_int64(json_object_object_get(request, "line")) == loop->place.line &&
            json_object_get_int64(json_object_object_get(request, "column")) == loop->place.column &&
            strcmp(basename(json_object_get_string(json_object_object_get(request, "file"))),
                   basename(loop->place.file)) == 0)
            loop->state = &requested[i];
    }
    return loop->state ? loop->state : (loop->state = &unwanted);
}

static Layer *layer_of(const HeddleLoop *loop)
{
    for (int i = 0; is_watched_thread && i < layer_count; i++)
        if (layers[i].observed == loop->state)
            return &layers[i];
    return NULL;
}

void heddle_watch_enter(HeddleLoop *loop)
{
    Observed *observed = is_watched_thread ? observed_for(loop) : &unwanted;
    if (observed == &unwanted)
        return;
    /* In a recursion, the outermost execution stands for those within it. */
    if (layer_of(loop)) {
        observed->reentries++;
    } else if (!observed->has_flow && layer_count < MOST_LAYERS) {
        layers[layer_count].observed = observed;
        observed->reentries = 0;
        begin_execution(&layers[layer_count].execution, layer_count, (int)loop->counter_count);
        layer_count++;
    }
}

void heddle_watch_iteration(HeddleLoop *loop, int64_t counter, int64_t remaining)
{
    (void)remaining;
    Layer *layer = layer_of(loop);
    if (!layer || layer->observed->reentries)
        return;
    layer->observed->iterations++;
    layer->is_done = layer->observed->has_flow;
    layer->execution.counters[0] = counter;
    if (!layer->is_done)
        begin_iteration(&layer->execution);
}

void heddle_watch_leave(HeddleLoop *loop)
{
    Layer *layer = layer_of(loop);
    if (layer && layer->observed->reentries)
        layer->observed->reentries--;
    else if (layer)
        layer_count = layer->execution.layer;
}

static bool is_ignored(const Observed *observed, const char *name)
{
    json_object *names = json_object_object_get(observed->request, "ignored");
    for (size_t i = 0; i < json_object_array_length(names); i++)
        if (strcmp(json_object_get_string(json_object_array_get_idx(names, i)), name) == 0)
            return true;
    return false;
}

static bool is_new(Observed *observed, const Object *object, ConflictKind kind)
{
    for (int i = 0; i < observed->seen_count; i++)
        if (observed->seen[i].variable == object->variable && observed->seen[i].kind == kind)
            return false;
    if (observed->seen_count == MOST_CONFLICTS)
        return false;
    observed->seen[observed->seen_count++] = (Seen){object->variable, kind};
    return true;
}

static void add_end(json_object *conflict, const char *key, const Layer *layer, const HeddleSite *site, uint64_t time)
{
    char iteration[ITERATION_TEXT_SIZE];
    spell_iteration(iteration, &layer->execution, time, false);
    add_text(with_place(add_object(conflict, key), &site->place), "iteration", iteration);
}

static void send_conflict(const Layer *layer, const Object *object, const HeddleSite *site, const int64_t *subscripts,
                          Conflict conflict)
{
    static const char *const kinds[] = {NULL, "flow", "anti", "output"};
    const char *name = *site->name ? site->name : object->variable->name;
    /* A scalar from which no value flows on can have a copy in each iteration. */
    if ((conflict.kind != FLOW_CONFLICT && is_scalar(object, site)) ||
        !is_new(layer->observed, object, conflict.kind) || is_ignored(layer->observed, name) ||
        is_ignored(layer->observed, object->variable->name))
        return;
    layer->observed->has_flow |= conflict.kind == FLOW_CONFLICT;
    char element[ELEMENT_TEXT_SIZE];
    spell_access(element, sizeof element, site, subscripts);
    json_object *record = record_about(layer->observed), *entry = add_object(record, "conflict");
    add_text(entry, "kind", kinds[conflict.kind]);
    add_text(entry, "name", name);
    add_text(entry, "element", *site->name ? element : name);
    add_end(entry, "first", layer, site_by_number(conflict.earlier.site), conflict.earlier.time);
    add_end(entry, "second", layer, site, layer->execution.now);
    send_record(record);
}

static void observe(const HeddleSite *site, uintptr_t address, uintptr_t size, const int64_t *subscripts)
{
    Object *object = NULL;
    for (Layer *layer = layers; is_watched_thread && layer < layers + layer_count; layer++) {
        const Execution *execution = &layer->execution;
        if (layer->is_done || execution->now < execution->first)
            continue;
        if (!object && !(object = object_accessed(site, address)))
            return;
        if (object->serial > execution->births)
            continue;
        Cells cells = cells_of(object, address, size);
        History *histories = histories_of(object, execution);
        Touch touch = touch_by(execution, site, false);
        for (uintptr_t cell = cells.first; cell < cells.end; cell++) {
            Conflict conflict = site->flags & HEDDLE_WRITES ? note_write(execution, &histories[cell], touch)
                                                            : note_read(execution, &histories[cell], touch);
            if (conflict.kind)
                send_conflict(layer, object, site, subscripts, conflict);
        }
    }
}

void heddle_watch_read(HeddleSite *site, void *address, int64_t size, void *base, const int64_t *subscripts)
{
    (void)base;
    observe(site, (uintptr_t)address, (uintptr_t)size, subscripts);
}

void heddle_watch_write(HeddleSite *site, void *address, int64_t size, void *base, const int64_t *subscripts)
{
    heddle_watch_read(site, address, size, base, subscripts);
}
