/* The directory against a model that knows the latest value of every byte. */
#include "runtime/memory/memory.h"
#include "test/runtime/testing.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE = 600, SPACES = 3, STEPS = 20000 };

static unsigned char memory[SPACES][SIZE], latest[SIZE];
static int64_t copied;

static void copy(const Intervals *intervals, int to, int from)
{
    for (const Interval *part = intervals->items; part != intervals->items + intervals->count; part++) {
        uintptr_t offset = part->begin - (uintptr_t)memory[HOST];
        memcpy(memory[to] + offset, memory[from] + offset, part->end - part->begin);
    }
    copied += heddle_bytes_in(intervals);
}

static void send_to(int space, const Intervals *intervals, bool are_solid)
{
    (void)are_solid;
    copy(intervals, space, HOST);
}

static void receive_from(int space, const Intervals *intervals, bool are_solid)
{
    (void)are_solid;
    copy(intervals, HOST, space);
}

static void wait_for_nothing(void)
{
}

static unsigned draw(unsigned limit)
{
    static unsigned state = 1;
    state = (state * 1664525) + 1013904223;
    return (state >> 8) % limit;
}

static void draw_intervals(Intervals *intervals)
{
    intervals->count = 0;
    for (unsigned count = draw(5); count-- > 0;) {
        unsigned begin = draw(SIZE), length = draw(1 + (draw(4) ? 20 : SIZE));
        heddle_add_interval(intervals, (uintptr_t)memory[HOST] + begin,
                            (uintptr_t)memory[HOST] + (begin + length < SIZE ? begin + length : SIZE));
    }
    heddle_normalize(intervals);
}

static void fetch(int space, const Intervals *where, bool is_solid)
{
    if (space == HOST)
        heddle_bring_home(where);
    else
        assert_true(heddle_supply(space, is_solid ? &(Needs){.solid = *where} : &(Needs){.loose = *where}));
}

static void every_space_reads_the_latest_values(void **unused)
{
    (void)unused;
    static const Transport transport = {send_to, receive_from, wait_for_nothing};
    Intervals where = {0};
    for (int step = 0; step < STEPS; step++) {
        assert_true(heddle_begin_span(&transport));
        int space = (int)draw(SPACES);
        bool writes = draw(2);
        draw_intervals(&where);
        fetch(space, &where, draw(2));
        int64_t before = copied;
        fetch(space, &where, draw(2));
        assert_int_equal(copied, before);
        for (size_t i = 0; i < where.count; i++)
            for (uintptr_t at = where.items[i].begin - (uintptr_t)memory[HOST];
                 at < where.items[i].end - (uintptr_t)memory[HOST]; at++) {
                assert_int_equal(memory[space][at], latest[at]);
                memory[space][at] = latest[at] += writes;
            }
        if (writes)
            heddle_note_writes(space, &where, false);
        if (space != HOST && !draw(10))
            heddle_evict(space, &where);
        if (draw(200))
            continue;
        heddle_end_span();
        assert_memory_equal(memory[HOST], latest, SIZE);
        assert_int_equal(heddle_resident_bytes() + (int64_t)heddle_segment_count(), 0);
    }
    free(where.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_space_reads_the_latest_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
