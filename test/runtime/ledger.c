/* The cluster's directory alone, for more ranks than a machine has. */
#include "runtime/cluster/ledger.h"
#include "test/runtime/testing.h"

enum { ROW_BYTES = 800, ROWS_PER_RANK = 4, MOST_RANKS = 4096, WRITES = HEDDLE_ACCESS_WRITES | HEDDLE_ACCESS_COVERS };

static HeddleAccess rows_of(uintptr_t array, int64_t rows, int64_t shift, int64_t flags)
{
    return (HeddleAccess){{(const char *)array, {shift * ROW_BYTES, (rows + shift) * ROW_BYTES}},
                          flags | HEDDLE_ACCESS_SOLID | HEDDLE_ACCESS_BYTES_MOVE,
                          ROW_BYTES,
                          shift * ROW_BYTES,
                          (shift + 1) * ROW_BYTES};
}

/* Runs sweeps of a stencil between two arrays as a rank in the middle, and returns the ranks looked at in the last. */
static int64_t steps_of_last_sweep(int size)
{
    static HeddleBox boxes[MOST_RANKS];
    static Exchange exchanges[2];
    static Transfers sends, receives;
    static Ledger ledger;
    const uintptr_t arrays[] = {(uintptr_t)1 << 32, (uintptr_t)1 << 33};
    int64_t rows = (int64_t)size * ROWS_PER_RANK;
    heddle_settle_claim(&ledger, &(Intervals){&(Interval){0, UINTPTR_MAX}, 1, 1});
    ledger.rank = size / 2;
    ledger.size = size;
    for (int rank = 0; rank < size; rank++)
        boxes[rank] = (HeddleBox){{(int64_t)rank * ROWS_PER_RANK}, {(rank + 1L) * ROWS_PER_RANK, 1, 1}};
    HeddleAccess accesses[2][3];
    for (int turn = 0; turn < 2; turn++) {
        accesses[turn][0] = rows_of(arrays[turn], rows, 0, WRITES);
        accesses[turn][1] = rows_of(arrays[!turn], rows, -1, 0);
        accesses[turn][2] = rows_of(arrays[!turn], rows, 1, 0);
        exchanges[turn].iterations = (Iterations){{accesses[turn], 3, 0, rows}, {{0}, {rows, 1, 1}}};
        exchanges[turn].boxes = boxes;
        exchanges[turn].epoch = 0;
    }
    for (int sweep = 0; sweep < 8; sweep++) {
        Exchange *exchange = &exchanges[sweep % 2];
        ledger.steps = 0;
        if (!heddle_is_planned(&ledger, exchange))
            heddle_plan_exchange(&ledger, exchange);
        assert_true(exchange->is_possible);
        heddle_find_transfers(&ledger, exchange, &sends, &receives);
        heddle_note_transfers(&ledger, &sends, &receives);
        heddle_settle_exchange(&ledger, exchange);
    }
    assert_int_equal(sends.count, 2);
    assert_int_equal(receives.count, 2);
    for (int side = 0; side < 2; side++) {
        assert_int_equal(sends.items[side].peer, ledger.rank - 1 + (2 * side));
        assert_int_equal(receives.items[side].peer, ledger.rank - 1 + (2 * side));
        assert_int_equal(heddle_bytes_in(&sends.items[side].bytes), ROW_BYTES);
        assert_int_equal(heddle_bytes_in(&receives.items[side].bytes), ROW_BYTES);
    }
    return ledger.steps;
}

static void a_repeated_launch_looks_only_at_neighbours(void **unused)
{
    (void)unused;
    int64_t among_few = steps_of_last_sweep(8);
    assert_int_equal(steps_of_last_sweep(MOST_RANKS), among_few);
    assert_in_range(among_few, 1, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_repeated_launch_looks_only_at_neighbours)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
