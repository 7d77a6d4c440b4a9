/* The stream of records from the reference, through the channel's ring. */
#include "runtime/debug/session.h"
#include "runtime/memory/memory.h"
#include "support/hash.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Each end tells the other of its progress in such steps, since they share the cache line that it takes. */
enum { STEP_BYTES = 1 << 15 };

typedef struct {
    uint64_t key;
    char *description;
} Label;

typedef struct {
    Label *items;
    size_t count, capacity;
} Labels;

static Labels own_labels, their_labels;
/* This end's place in the stream, how much of that the other knows, and how far it may go without asking. */
static int64_t position, told, limit;

static void add_label(Labels *labels, const char *key, const char *description)
{
    labels->items = heddle_reserve(labels->items, &labels->capacity, labels->count + 1, sizeof(Label));
    labels->items[labels->count++] = (Label){hash_bytes(HASH_START, key, strlen(key)), strdup(description)};
}

static void wait_a_turn(int64_t turns)
{
    int saved_errno = errno;
    if (give_way(turns) && (atomic_load(&heddle_channel->is_abandoned) || kill(heddle_channel->driver, 0) != 0))
        _exit(EXIT_FAILURE);
    errno = saved_errno;
}

void heddle_flush_records(void)
{
    if (!heddle_channel->only_counts)
        atomic_store_explicit(&heddle_channel->written, told = position, memory_order_release);
}

void *heddle_send(RecordKind kind, int64_t label, size_t size, int64_t *tally)
{
    size_t word_count = (size + sizeof(int64_t) - 1) / sizeof(int64_t);
    int64_t bytes = (int64_t)(sizeof(Record) + (word_count * sizeof(int64_t)));
    *tally += bytes;
    if (heddle_channel->only_counts)
        return ring_at(heddle_channel, 0);
    if (position - told >= STEP_BYTES)
        heddle_flush_records();
    for (int64_t turns = 0; position + bytes > limit; turns++) {
        if (turns)
            wait_a_turn(turns);
        limit = atomic_load_explicit(&heddle_channel->read, memory_order_acquire) + RING_BYTES;
    }
    Record *record = (Record *)(void *)ring_at(heddle_channel, position);
    *record = (Record){(uint16_t)kind, (uint16_t)word_count, (uint32_t)label};
    if (word_count)
        record->words[word_count - 1] = 0;
    heddle_channel->pending = position += bytes;
    return record->words;
}

void heddle_name_label(int64_t *label, const char *key, const char *format, ...)
{
    if (*label)
        return;
    char description[2 * PLACE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(description, sizeof description, format, arguments);
    va_end(arguments);
    add_label(&own_labels, key, description);
    *label = (int64_t)own_labels.count;
    if (!heddle_is_reference)
        return;
    size_t size = strlen(description) + 1;
    int64_t *words = heddle_send(RECORD_LABEL, *label, sizeof(int64_t) + size, &heddle_channel->label_bytes);
    words[0] = (int64_t)own_labels.items[*label - 1].key;
    memcpy(words + 1, description, size);
}

static bool has_arrived(int64_t bytes)
{
    for (int64_t turns = 0; position + bytes > limit; turns++) {
        bool was_closed = atomic_load(&heddle_channel->is_closed);
        limit = atomic_load_explicit(&heddle_channel->written, memory_order_acquire);
        if (position + bytes > limit && was_closed)
            return false;
        if (position + bytes > limit)
            wait_a_turn(turns);
    }
    return true;
}

static const Record *record_here(void)
{
    return (const Record *)(const void *)ring_at(heddle_channel, position);
}

static int64_t bytes_of(const Record *record)
{
    return (int64_t)(sizeof(Record) + (record->word_count * sizeof(int64_t)));
}

const Record *heddle_next_record(void)
{
    static const Record none = {RECORD_NONE};
    for (; has_arrived(sizeof(Record)) && has_arrived(bytes_of(record_here())); heddle_skip_record()) {
        const Record *record = record_here();
        if (record->kind != RECORD_LABEL)
            return record;
        add_label(&their_labels, "", (const char *)(record->words + 1));
        their_labels.items[their_labels.count - 1].key = (uint64_t)record->words[0];
    }
    return &none;
}

void heddle_skip_record(void)
{
    position += bytes_of(record_here());
    if (position - told >= STEP_BYTES)
        atomic_store_explicit(&heddle_channel->read, told = position, memory_order_release);
}

const Record *heddle_next_deed(void)
{
    while (heddle_next_record()->kind == RECORD_READ)
        heddle_skip_record();
    return heddle_next_record();
}

bool heddle_is_about(const Record *record, int64_t label)
{
    return record->label && their_labels.items[record->label - 1].key == own_labels.items[label - 1].key;
}

void heddle_note_current_place(int64_t label)
{
    memccpy(heddle_channel->current_place, label ? own_labels.items[label - 1].description : "", 0, PLACE_BYTES - 1);
}

void heddle_report_other_way(void)
{
    static const char *const deeds[] = {[RECORD_ENTER] = "enters",
                                        [RECORD_LEAVE] = "leaves",
                                        [RECORD_READ] = "reads",
                                        [RECORD_ITERATION] = "goes on with",
                                        [RECORD_WRITE] = "writes"};
    const Record *record = heddle_next_record();
    heddle_channel->is_foreign = !heddle_channel->values && record->kind != RECORD_NONE;
    if (record->kind == RECORD_NONE)
        heddle_report("  reference  has ended\n");
    else
        heddle_report("  reference  %s %s\n", deeds[record->kind] ? deeds[record->kind] : "changes",
                      their_labels.items[record->label - 1].description);
}
