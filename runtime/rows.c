/* A pipeline leaves each row and comes back to it, so only the iterations of one row keep their order. */
#include "runtime/internal.h"

#include <stdlib.h>
#include <string.h>

void *heddle_total_of_row(const HeddleNest *nest, const HeddleLaunch *launch, int64_t row)
{
    return (char *)launch->total + (launch->start ? 0 : (row - launch->box.begin[0]) * nest->partial_size);
}

HeddleLaunch heddle_part_rows(const HeddleNest *nest, const HeddleLaunch *launch)
{
    HeddleLaunch by_rows = *launch;
    by_rows.start = NULL;
    by_rows.total =
        calloc((size_t)clamp(launch->box.end[0] - launch->box.begin[0], 1, INT64_MAX), (size_t)nest->partial_size);
    for (int64_t row = launch->box.begin[0]; by_rows.total && row < launch->box.end[0]; row++)
        memcpy(heddle_total_of_row(nest, &by_rows, row), launch->start, (size_t)nest->partial_size);
    return by_rows;
}

void heddle_join_rows(const HeddleNest *nest, const HeddleLaunch *by_rows, void *total)
{
    for (int64_t row = by_rows->box.begin[0]; row < by_rows->box.end[0]; row++)
        nest->combine(total, heddle_total_of_row(nest, by_rows, row));
    free(by_rows->total);
}

void heddle_run_rows(const HeddleNest *nest, const HeddleLaunch *by_rows, HeddleBox box, void *const *bases)
{
    for (const int64_t end = box.end[0]; box.begin[0] < end; box.begin[0]++) {
        box.end[0] = box.begin[0] + 1;
        nest->kernel(by_rows->environment, &box, heddle_total_of_row(nest, by_rows, box.begin[0]), bases);
    }
}
