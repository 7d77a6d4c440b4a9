/* The cost model on simulated machines, whose times are made up. */
#include "runtime/internal.h"
#include "test/runtime/testing.h"

#include <string.h>

enum { THREADS = 2, WORK = 100000, LAUNCHES = 20000 };

static const double alone = 20e-6;

/* The time that the model's choices take, over that of always making the better one. */
static double regret(CostModel *model, double fork)
{
    double team = fork + (alone / THREADS), total = 0;
    for (int i = 0; i < LAUNCHES; i++) {
        bool forks = heddle_team_pays(model, WORK, THREADS);
        heddle_learn(model, WORK, forks ? THREADS : 1, forks ? team : alone, forks ? fork : 0);
        total += forks ? team : alone;
    }
    return total / LAUNCHES / (team < alone ? team : alone);
}

TEST(it_follows_the_cost_of_a_fork_as_that_changes)
{
    CostModel model = {0};
    assert_true(regret(&model, 0.4e-6) < 1.05);
    assert_true(regret(&model, 60e-6) < 1.05);
    assert_true(regret(&model, 0.4e-6) < 1.1);
}

TEST(a_long_launch_forks_at_once_and_a_short_one_does_not)
{
    assert_true(heddle_team_pays(&(CostModel){0}, INT64_C(1) << 32, THREADS));
    assert_false(heddle_team_pays(&(CostModel){0}, 100, THREADS));
}

TEST(the_first_fork_waits_until_launches_matter)
{
    CostModel model = {0};
    double after_a_minute = heddle_seconds() + 60;
    assert_true(heddle_workers_pay(&model, INT64_C(1) << 32, after_a_minute));
    assert_false(heddle_workers_pay(&model, WORK, after_a_minute));
    for (int i = 0; i < 10 * LAUNCHES; i++)
        heddle_learn(&model, WORK, 1, alone, 0);
    assert_true(heddle_workers_pay(&model, WORK, after_a_minute));
}

static void clear(void *original, void *copy, int64_t size)
{
    (void)original;
    memset(copy, 0, (size_t)size);
}

static int64_t blocks_for(int64_t bytes, int64_t work_per_byte)
{
    HeddleCopy copy = {.end = bytes, .clear = clear};
    return heddle_blocks_for_copies(&(HeddleLaunch){.work = bytes * work_per_byte, .copies = &copy, .copy_count = 1});
}

static void large_reduction_arrays_need_more_work_for_each_copy(void **state)
{
    (void)state;
    assert_int_equal(blocks_for(1 << 16, 160), 20);
    assert_int_equal(blocks_for(1 << 22, 160), 4);
    assert_int_equal(blocks_for(1 << 22, 1280), 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_fork_waits_until_launches_matter),
        cmocka_unit_test(a_long_launch_forks_at_once_and_a_short_one_does_not),
        cmocka_unit_test(it_follows_the_cost_of_a_fork_as_that_changes),
        cmocka_unit_test(large_reduction_arrays_need_more_work_for_each_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
