/* A sum of products of doubles, on the tensor cores of compute capability 9.0. */
#include "transform/frames/frame.h"

typedef double Element;

/* An instruction adds the product of 16 by 4 and 4 by 8 elements, and a warp has 4 by 4 such results. */
enum {
    SIDE = TENSOR_SIDE,
    DEPTH = TENSOR_DEPTH,
    TALL = 16,
    WIDE = 8,
    DEEP = 4,
    OWN = 4,
    WARPS_ACROSS = SIDE / (OWN * WIDE)
};

/* Either layout keeps the lanes of a warp in different banks, when they store and when they load. */
static Element *place_of(unsigned buffer, int side, int operand, unsigned lane, unsigned step)
{
    unsigned within = heddle_traits.along_steps[side] ? (lane * (DEPTH + PANEL_PADDING)) + step
                                                      : (step * (SIDE + PANEL_PADDING)) + lane;
    return (Element *)shared_memory() + ((((2 * buffer) + (unsigned)(side + operand)) * TENSOR_PANEL) + within);
}

#include "transform/frames/panels.h"

/* A lane's part of a result: two neighbours in its row, and two in the row 8 below. */
typedef struct {
    double first, second, third, fourth;
} Fragment;

Fragment multiply_add(double upper, double lower, double column, double first, double second, double third,
                      double fourth) __asm__("llvm.nvvm.mma.m16n8k4.row.col.f64");

static unsigned group_of_lane(void)
{
    return thread_number() % HEDDLE_WARP / DEEP;
}

static unsigned place_in_group(void)
{
    return thread_number() % DEEP;
}

static double value_of_lane(double value, unsigned group, unsigned place)
{
    return __builtin_bit_cast(double, word_of_lane(__builtin_bit_cast(uint64_t, value), (group * DEEP) + place));
}

/* What the instruction does, by its description. */
static Fragment simulate_multiply_add(double upper, double lower, double column, Fragment sum)
{
    for (unsigned step = 0; step < DEEP; step++) {
        double high = value_of_lane(upper, group_of_lane(), step), low = value_of_lane(lower, group_of_lane(), step);
        double left = value_of_lane(column, 2 * place_in_group(), step),
               right = value_of_lane(column, (2 * place_in_group()) + 1, step);
        sum = (Fragment){__builtin_fma(high, left, sum.first), __builtin_fma(high, right, sum.second),
                         __builtin_fma(low, left, sum.third), __builtin_fma(low, right, sum.fourth)};
    }
    return sum;
}

static unsigned first_row(unsigned index)
{
    return ((thread_number() / HEDDLE_WARP / WARPS_ACROSS * OWN) + index) * TALL;
}

static unsigned first_column(unsigned index)
{
    return ((thread_number() / HEDDLE_WARP % WARPS_ACROSS * OWN) + index) * WIDE;
}

static void move_results(const Tile *tile, Fragment results[OWN][OWN], bool stores)
{
    UNROLLED for (unsigned down = 0; down < OWN; down++)
    {
        UNROLLED for (unsigned across = 0; across < OWN; across++)
        {
            unsigned row = first_row(down) + group_of_lane(), column = first_column(across) + (2 * place_in_group());
            move_result(tile, row, column, &results[down][across].first, stores);
            move_result(tile, row, column + 1, &results[down][across].second, stores);
            move_result(tile, row + (TALL / 2), column, &results[down][across].third, stores);
            move_result(tile, row + (TALL / 2), column + 1, &results[down][across].fourth, stores);
        }
    }
}

static void take_steps(unsigned buffer, unsigned step, Fragment results[OWN][OWN])
{
    UNROLLED for (unsigned down = 0; down < OWN; down++)
    {
        double upper = *place_of(buffer, ROWS, 0, first_row(down) + group_of_lane(), step);
        double lower = *place_of(buffer, ROWS, 0, first_row(down) + group_of_lane() + (TALL / 2), step);
        UNROLLED for (unsigned across = 0; across < OWN; across++)
        {
            double column = *place_of(buffer, COLUMNS, 0, first_column(across) + group_of_lane(), step);
            Fragment *sum = &results[down][across];
            *sum = heddle_traits.is_simulated
                       ? simulate_multiply_add(upper, lower, column, *sum)
                       : multiply_add(upper, lower, column, sum->first, sum->second, sum->third, sum->fourth);
        }
    }
}

/* Steps beyond the last add a negative zero, which changes no sum. */
void heddle_tensor_contraction(const HeddleCall *call)
{
    mark_progress(call);
    if (!call->tiles)
        return;
    const Tile tile = own_tile(call);
    const Element padding[2] = {-0.0, 0.0};
    Fragment results[OWN][OWN];
    Fetched fetched;
    move_results(&tile, results, false);
    fetch(&tile, 0, padding, &fetched);
    deposit(&fetched, 0);
    barrier(0);
#pragma nounroll
    for (unsigned first = 0, buffer = 0; first < tile.steps; first += DEPTH, buffer ^= 1) {
        fetch(&tile, first + DEPTH, padding, &fetched);
        UNROLLED for (unsigned step = 0; step < DEPTH; step += DEEP)
            take_steps(buffer, step + place_in_group(), results);
        deposit(&fetched, buffer ^ 1);
        barrier(0);
    }
    move_results(&tile, results, true);
}
