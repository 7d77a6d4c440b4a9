#include "runtime/internal.h"
#include "test/runtime/testing.h"

#include <errno.h>
#include <string.h>

void omp_set_num_threads(int count);

enum { SIDE = 300, BINS = 7, MUCH_WORK = 1 << 24, HUGE_FRAME = 40 << 20 };

static int64_t cells[SIDE][SIDE];

static int64_t run(HeddleNest nest, HeddleLaunch launch, int threads)
{
    omp_set_num_threads(threads);
    nest.version = HEDDLE_ABI_VERSION;
    nest.loops[0] = nest.loops[1] = (HeddleSourceLoop){"\"test.c\"", 1};
    launch.work = MUCH_WORK;
    assert_true(heddle_launch(&nest, &launch));
    return ((Site *)nest.site)->loops[0].threads;
}

static void count_visits(const void *environment, const HeddleBox *box, void *partial, void *const *bases)
{
    (void)environment, (void)partial, (void)bases;
    for (int64_t i = box->begin[0]; i < box->end[0]; i++)
        for (int64_t j = box->begin[1]; j < box->end[1]; j++)
            cells[i + 5][j]++;
}

TEST(every_iteration_runs_once)
{
    for (int rows = 1; rows < SIDE; rows += 1 + rows) {
        memset(cells, 0, sizeof cells);
        HeddleLaunch launch = {.box = {{-5, 3}, {rows - 5, SIDE}}};
        assert_int_equal(run((HeddleNest){.rank = 2, .kernel = count_visits}, launch, 3), 1);
        for (int i = 0; i < SIDE; i++)
            for (int j = 0; j < SIDE; j++)
                assert_int_equal(cells[i][j], i < rows && j >= 3);
    }
}

static void add_reciprocals(const void *environment, const HeddleBox *box, void *partial, void *const *bases)
{
    (void)environment, (void)bases;
    for (int64_t i = box->begin[0]; i < box->end[0]; i++)
        *(double *)partial += 1.0 / (double)i;
}

static void add_partial(void *total, const void *partial)
{
    *(double *)total += *(const double *)partial;
}

TEST(sums_have_the_same_bits_on_any_team)
{
    double sums[9] = {0}, zero = 0;
    for (int threads = 1; threads < 9; threads++) {
        HeddleNest nest = {.rank = 1, .kernel = add_reciprocals, .combine = add_partial, .partial_size = sizeof zero};
        run(nest, (HeddleLaunch){.box = {{1}, {100001}}, .start = &zero, .total = &sums[threads]}, threads);
        assert_memory_equal(&sums[threads], &sums[1], sizeof zero);
    }
    assert_true(sums[1] > 12.0901 && sums[1] < 12.0902);
}

static void sweep(const void *environment, const HeddleBox *box, void *partial, void *const *bases)
{
    (void)environment, (void)partial, (void)bases;
    for (int64_t i = box->begin[0]; i < box->end[0]; i++)
        for (int64_t j = box->begin[1]; j < box->end[1]; j++)
            cells[i][j] = (cells[i - 1][j] + (3 * cells[i][j - 1]) + 1) % 1009;
}

TEST(a_pipeline_keeps_its_order_with_more_threads_than_cores)
{
    static int64_t expected[SIDE][SIDE];
    HeddleBox box = {{1, 1}, {SIDE, SIDE}};
    memset(cells, 0, sizeof cells);
    sweep(NULL, &box, NULL, NULL);
    memcpy(expected, cells, sizeof cells);
    memset(cells, 0, sizeof cells);
    assert_int_equal(
        run((HeddleNest){.flags = HEDDLE_NEST_PIPELINE, .rank = 2, .kernel = sweep}, (HeddleLaunch){box}, 24), 1);
    assert_memory_equal(cells, expected, sizeof cells);
}

static void use_copies(const void *environment, const HeddleBox *box, void *partial, void *const *bases)
{
    (void)environment, (void)partial;
    int64_t *bins = bases[0], *scratch = bases[1];
    for (int64_t i = box->begin[0]; i < box->end[0]; i++) {
        scratch[1] = scratch[0] + i;
        bins[i % BINS] += scratch[1];
    }
}

static void clear_bins(void *original, void *copy, int64_t size)
{
    (void)original;
    memset(copy, 0, (size_t)size);
}

static void merge_bins(void *original, void *copy, int64_t size)
{
    for (int64_t i = 0; i < size / (int64_t)sizeof(int64_t); i++)
        ((int64_t *)original)[i] += ((int64_t *)copy)[i];
}

TEST(copies_are_filled_merged_and_left_as_by_the_last_iteration)
{
    int64_t bins[BINS] = {1}, scratch[2] = {10, 0};
    HeddleCopy copies[] = {{(char *)bins, 0, sizeof bins, 0, clear_bins, merge_bins},
                           {(char *)scratch, 0, sizeof scratch, 1}};
    run((HeddleNest){.rank = 1, .kernel = use_copies},
        (HeddleLaunch){.box = {{0}, {700}}, .copy_count = 2, .copies = copies}, 4);
    assert_int_equal(bins[0], 1 + (100 * 10) + (BINS * 4950));
    assert_int_equal(scratch[1], 709);
}

static void set_errno(const void *environment, const HeddleBox *box, void *partial, void *const *bases)
{
    (void)environment, (void)partial, (void)bases;
    for (int64_t i = box->begin[0]; i < box->end[0]; i++)
        if (i == 10 || i == 900)
            errno = i == 10 ? ERANGE : EDOM;
}

TEST(errno_is_that_of_the_last_iteration_to_set_it)
{
    HeddleNest nest = {.flags = HEDDLE_NEST_SETS_ERRNO, .rank = 1, .kernel = set_errno};
    errno = EINTR;
    run(nest, (HeddleLaunch){.box = {{11}, {800}}}, 4);
    assert_int_equal(errno, EINTR);
    run(nest, (HeddleLaunch){.box = {{0}, {1000}}}, 4);
    assert_int_equal(errno, EDOM);
}

static void use_huge_frame(const void *environment, const HeddleBox *box, void *partial, void *const *bases)
{
    (void)environment, (void)partial, (void)bases;
    volatile char frame[HUGE_FRAME];
    for (int64_t i = box->begin[0]; i < box->end[0]; i++) {
        frame[0] = frame[HUGE_FRAME - 1] = 1;
        cells[0][i] = frame[0] + i;
    }
}

TEST(a_frame_may_be_larger_than_any_stack)
{
    HeddleNest nest = {.flags = HEDDLE_NEST_DEEP_STACK, .rank = 1, .kernel = use_huge_frame, .frame_size = HUGE_FRAME};
    assert_int_equal(run(nest, (HeddleLaunch){.box = {{0}, {4}}}, 2), 1);
    assert_int_equal(cells[0][3], 4);
}

TEST(a_newer_abi_is_turned_down)
{
    HeddleNest nest = {.version = HEDDLE_ABI_VERSION + 1, .rank = 1, .kernel = count_visits};
    assert_false(heddle_launch(&nest, &(HeddleLaunch){.box = {{0}, {4}}}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_iteration_runs_once),
        cmocka_unit_test(sums_have_the_same_bits_on_any_team),
        cmocka_unit_test(a_pipeline_keeps_its_order_with_more_threads_than_cores),
        cmocka_unit_test(copies_are_filled_merged_and_left_as_by_the_last_iteration),
        cmocka_unit_test(errno_is_that_of_the_last_iteration_to_set_it),
        cmocka_unit_test(a_frame_may_be_larger_than_any_stack),
        cmocka_unit_test(a_newer_abi_is_turned_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
