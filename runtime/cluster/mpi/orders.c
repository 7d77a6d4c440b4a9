#include "runtime/cluster/mpi/ranks.h"

#include <mpi.h>
#include <string.h>

/* Most orders fit into the first broadcast. */
enum { HEAD_BYTES = 512, LONGEST_BROADCAST = 1 << 30, MOST_LOOSE_CLAIMS = 1 << 12 };

int64_t heddle_orders_sent;
static Message order;
static Intervals claims;

static size_t in_words(size_t size)
{
    return (size + sizeof(int64_t) - 1) / sizeof(int64_t) * sizeof(int64_t);
}

void *heddle_put(Message *message, const void *bytes, size_t size)
{
    message->bytes = heddle_reserve(message->bytes, &message->capacity, message->size + in_words(size) + HEAD_BYTES, 1);
    char *place = memset(message->bytes + message->size, 0, in_words(size));
    message->size += in_words(size);
    return bytes && size ? memcpy(place, bytes, size) : place;
}

void heddle_put_word(Message *message, int64_t word)
{
    heddle_put(message, &word, sizeof word);
}

void heddle_put_intervals(Message *message, const Intervals *intervals)
{
    heddle_put_word(message, (int64_t)intervals->count);
    heddle_put(message, intervals->items, intervals->count * sizeof(Interval));
}

void *heddle_take(Message *message, size_t size)
{
    message->read += in_words(size);
    return message->bytes + message->read - in_words(size);
}

int64_t heddle_take_word(Message *message)
{
    return *(const int64_t *)heddle_take(message, sizeof(int64_t));
}

Intervals heddle_take_intervals(Message *message)
{
    size_t count = (size_t)heddle_take_word(message);
    return (Intervals){heddle_take(message, count * sizeof(Interval)), count, count};
}

void heddle_put_symbol(Message *message, const void *symbol)
{
    heddle_put_word(message, symbol ? (int64_t)((uintptr_t)symbol - (uintptr_t)&order) : 0);
}

void *heddle_take_symbol(Message *message)
{
    int64_t distance = heddle_take_word(message);
    return distance ? (void *)((uintptr_t)&order + (uintptr_t)distance) : NULL;
}

void heddle_defer_claim(const Intervals *where)
{
    for (size_t i = 0; i < where->count; i++)
        heddle_add_interval(&claims, where->items[i].begin, where->items[i].end);
    if (claims.count == claims.capacity && claims.count > MOST_LOOSE_CLAIMS)
        heddle_normalize(&claims);
}

Message *heddle_begin_order(Service *service)
{
    order.size = 0;
    heddle_put_word(&order, 0);
    heddle_put_symbol(&order, (const void *)service);
    heddle_normalize(&claims);
    heddle_put_intervals(&order, &claims);
    claims.count = 0;
    order.read = order.size;
    return &order;
}

static void broadcast(void)
{
    MPI_Bcast(order.bytes, HEAD_BYTES, MPI_BYTE, 0, MPI_COMM_WORLD);
    order.size = (size_t)*(const int64_t *)order.bytes;
    order.bytes = heddle_reserve(order.bytes, &order.capacity, order.size, 1);
    for (size_t at = HEAD_BYTES; at < order.size; at += LONGEST_BROADCAST)
        MPI_Bcast(order.bytes + at, (int)clamp((int64_t)(order.size - at), 0, LONGEST_BROADCAST), MPI_BYTE, 0,
                  MPI_COMM_WORLD);
}

void heddle_send_order(void)
{
    *(int64_t *)order.bytes = (int64_t)order.size;
    heddle_orders_sent++;
    Activity before = heddle_begin_activity(ACTIVITY_COMMUNICATION);
    broadcast();
    heddle_end_activity(before);
}

Message *heddle_receive_order(Service **service)
{
    order.bytes = heddle_reserve(order.bytes, &order.capacity, HEAD_BYTES, 1);
    broadcast();
    order.read = sizeof(int64_t);
    *service = (Service *)heddle_take_symbol(&order);
    const Intervals claimed = heddle_take_intervals(&order);
    if (claimed.count) {
        heddle_settle_claim(&heddle_ledger, &claimed);
        heddle_note_writes(HOST, &claimed, false);
        heddle_release_pages(&heddle_ledger.lost);
    }
    return &order;
}
