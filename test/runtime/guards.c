#include "runtime/internal.h"
#include "test/runtime/testing.h"

#include <sys/mman.h>
#include <unistd.h>

static char memory[1000];

static bool are_apart(HeddleSection first, HeddleSection second, bool may_coincide)
{
    return heddle_sections_apart((HeddleSection[]){first, second}, 2, &(HeddlePair){0, 1, may_coincide}, 1);
}

static HeddleSection bytes(int start, int begin, int end)
{
    return (HeddleSection){.base = memory + start, .bytes = {begin, end}};
}

TEST(sections_that_share_a_byte_overlap)
{
    assert_true(are_apart(bytes(0, 0, 100), bytes(100, 0, 100), false));
    assert_false(are_apart(bytes(0, 0, 101), bytes(100, 0, 100), false));
    assert_false(are_apart(bytes(100, -1, 100), bytes(0, 0, 100), false));
    assert_true(are_apart(bytes(0, 50, 50), bytes(0, 0, 100), false));
}

TEST(only_equal_bases_coincide)
{
    assert_true(are_apart(bytes(8, 0, 100), bytes(8, 0, 100), true));
    assert_false(are_apart(bytes(8, 0, 100), bytes(16, 0, 100), true));
}

TEST(rows_are_compared_in_any_order)
{
    char *table[] = {memory + 500, memory, NULL, memory + 100};
    HeddleSection rows = {(char *)table, {0, 100}, 1, {{0, sizeof table, sizeof *table}}, 1};
    assert_true(heddle_sections_apart(&rows, 1, &(HeddlePair){0, 0}, 1));
    assert_true(are_apart(rows, bytes(200, 0, 300), false));
    assert_false(are_apart(rows, bytes(200, 0, 301), false));
    table[2] = memory + 599;
    assert_false(heddle_sections_apart(&rows, 1, &(HeddlePair){0, 0}, 1));
}

TEST(memory_that_cannot_be_read_fails_the_guard)
{
    int64_t page = getpagesize(), extremes[2];
    char *pages = mmap(NULL, (size_t)(2 * page), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + page, (size_t)page, PROT_NONE), 0);
    assert_true(heddle_readable(pages + 1, page - 1));
    assert_false(heddle_readable(pages + 1, page));
    assert_false(heddle_readable(NULL, 1));
    assert_false(heddle_scan(pages, &(HeddleRange){0, page + 1, 4}, 4, 0, extremes));
    HeddleSection rows = {pages, {0, 8}, 1, {{0, page + 1, 8}}, 0};
    assert_false(heddle_sections_apart(&rows, 1, &(HeddlePair){0, 0}, 1));
    munmap(pages, (size_t)(2 * page));
}

TEST(a_scan_finds_extremes_and_falls_between_its_pieces)
{
    enum { COUNT = 200001 };
    static int32_t values[COUNT];
    int64_t extremes[2];
    HeddleRange all = {0, sizeof values - 3, sizeof *values};
    for (int i = 0; i < COUNT; i++)
        values[i] = i - 7;
    assert_true(heddle_scan((char *)values, &all, 4, HEDDLE_SCAN_RISING, extremes));
    assert_int_equal(extremes[0], -7);
    assert_int_equal(extremes[1], COUNT - 8);
    assert_true(heddle_scan((char *)values, &all, 4, HEDDLE_SCAN_UNSIGNED, extremes));
    assert_int_equal(extremes[1], UINT32_MAX);
    for (int at = (COUNT / 2) - 1; at <= (COUNT / 2) + 1; at++) {
        values[at] -= 2;
        assert_false(heddle_scan((char *)values, &all, 4, HEDDLE_SCAN_RISING, extremes));
        values[at] += 2;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sections_that_share_a_byte_overlap),
        cmocka_unit_test(only_equal_bases_coincide),
        cmocka_unit_test(rows_are_compared_in_any_order),
        cmocka_unit_test(memory_that_cannot_be_read_fails_the_guard),
        cmocka_unit_test(a_scan_finds_extremes_and_falls_between_its_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
