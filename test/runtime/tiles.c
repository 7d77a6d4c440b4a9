#include "runtime/internal.h"
#include "test/runtime/testing.h"

#include <string.h>

void omp_set_num_threads(int count);

enum { STEPS = 41, LENGTH = 203, SCRATCH = 100 };

static int64_t cells[STEPS + 1][LENGTH + 2];
static _Atomic int64_t tile_count, oversized_count;

static bool launch(HeddleKernel *kernel, HeddleBox box, HeddleTiling tiling, int threads)
{
    HeddleNest nest = {.version = HEDDLE_ABI_VERSION,
                       .flags = HEDDLE_NEST_TILED | (tiling.parallel_rank ? 0 : HEDDLE_NEST_PIPELINE),
                       .rank = 2,
                       .loops = {{"\"test.c\"", 1}, {"\"test.c\"", 2}},
                       .kernel = kernel};
    tiling.least[0] = tiling.least[1] = 2;
    tiling.most[0] = 8;
    tiling.most[1] = 32;
    tiling.tiles_per_thread = 4;
    tiling.follows_threads = true;
    tiling.most_points = INT64_MAX;
    omp_set_num_threads(threads);
    tile_count = oversized_count = 0;
    return heddle_launch(&nest, &(HeddleLaunch){.box = box, .work = 1 << 24, .tiling = &tiling});
}

static void visit(const void *environment, const HeddleBox *box, void *partial, void *const *bases)
{
    (void)environment, (void)partial;
    memset(bases[0], 1, SCRATCH);
    tile_count++;
    if (box->end[0] - box->begin[0] > 8 || box->end[1] - box->begin[1] > 32)
        oversized_count++;
    for (int64_t i = box->begin[0]; i < box->end[0]; i++)
        for (int64_t j = box->begin[1]; j < box->end[1]; j++)
            cells[i + 7][j]++;
}

TEST(independent_tiles_cover_the_box_once)
{
    for (int rows = 1; rows <= STEPS; rows += 5) {
        memset(cells, 0, sizeof cells);
        HeddleTiling tiling = {.parallel_rank = 1 + (rows % 2), .own_bytes = SCRATCH};
        assert_true(launch(visit, (HeddleBox){{-7, 3}, {rows - 7, LENGTH}}, tiling, 3));
        assert_true(tile_count > 1 && oversized_count == 0);
        for (int i = 0; i < STEPS; i++)
            for (int j = 0; j < LENGTH; j++)
                assert_int_equal(cells[i][j], i < rows && j >= 3);
    }
}

/* The second coordinate is the place plus the step. */
static void smooth(const void *environment, const HeddleBox *box, void *partial, void *const *bases)
{
    (void)environment, (void)partial, (void)bases;
    for (int64_t t = box->begin[0]; t < box->end[0]; t++)
        for (int64_t i = clamp(box->begin[1] - t, 1, INT64_MAX); i < box->end[1] - t && i <= LENGTH; i++)
            cells[t + 1][i] = (cells[t][i - 1] + (2 * cells[t][i + 1]) + cells[t + 1][i - 1] + i) % 1009;
}

TEST(skewed_tiles_wait_for_those_before)
{
    static int64_t expected[STEPS + 1][LENGTH + 2];
    memset(cells, 0, sizeof cells);
    smooth(NULL, &(HeddleBox){{0, 0}, {STEPS, STEPS + LENGTH + 1}}, NULL, NULL);
    memcpy(expected, cells, sizeof cells);
    for (int threads = 1; threads < 12; threads += 2) {
        memset(cells, 0, sizeof cells);
        assert_true(
            launch(smooth, (HeddleBox){{0, 1}, {STEPS, LENGTH + 1}}, (HeddleTiling){.slopes = {{0}, {1}}}, threads));
        assert_memory_equal(cells, expected, sizeof cells);
    }
}

TEST(what_is_too_large_is_declined)
{
    assert_false(
        launch(visit, (HeddleBox){{0, 0}, {1, 1}}, (HeddleTiling){.parallel_rank = 2, .own_bytes = INT64_MAX}, 2));
    assert_false(launch(visit, (HeddleBox){{0, 0}, {1, INT64_MAX}}, (HeddleTiling){.parallel_rank = 2}, 2));
    assert_int_equal(tile_count, 0);
}

static void halve_fully(const void *environment, const HeddleBox *box, void *partial, void *const *bases)
{
    if (!heddle_halve(halve_fully, environment, box, partial, bases, 3))
        visit(environment, box, partial, bases);
}

TEST(halves_cover_their_tile_once)
{
    char scratch[SCRATCH];
    memset(cells, 0, sizeof cells);
    oversized_count = 0;
    halve_fully(NULL, &(HeddleBox){{-7, 0}, {STEPS - 7, LENGTH}}, NULL, (void *[]){scratch});
    assert_int_equal(oversized_count, 0);
    for (int i = 0; i <= STEPS; i++)
        for (int j = 0; j <= LENGTH; j++)
            assert_int_equal(cells[i][j], i < STEPS && j < LENGTH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(independent_tiles_cover_the_box_once),
        cmocka_unit_test(skewed_tiles_wait_for_those_before),
        cmocka_unit_test(what_is_too_large_is_declined),
        cmocka_unit_test(halves_cover_their_tile_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
