/* A contraction with any operation. Each thread keeps a square of results in registers, and takes its steps in the
 * source's order. This is compiled once for each width of elements. */
#include "transform/frames/frame.h"

#ifdef NARROW
typedef uint32_t Element;
#define heddle_contraction heddle_narrow_contraction
#else
typedef uint64_t Element;
#endif

/* A thread has two groups of neighbours on each side, which it reads with one instruction each. */
enum {
    SIDE = TILE_ROW_BYTES / sizeof(Element),
    DEPTH = PANEL_DEPTH,
    GROUP = 16 / sizeof(Element),
    OWN = 2 * GROUP,
    THREADS_ACROSS = SIDE / OWN
};

static Element *place_of(unsigned buffer, int side, int operand, unsigned lane, unsigned step)
{
    unsigned rows = (unsigned)heddle_traits.operand_counts[0],
             panels = rows + (unsigned)heddle_traits.operand_counts[1];
    unsigned panel = (buffer * panels) + (side ? rows : 0) + (unsigned)operand;
    return (Element *)shared_memory() + ((((panel * DEPTH) + step) * (SIDE + PANEL_PADDING)) + lane);
}

#include "transform/frames/panels.h"

/* Takes the result, the row's operands and the column's, and replaces the result. */
Piece heddle_step;

static unsigned own_lane(int side, unsigned index)
{
    unsigned position = side == ROWS ? thread_number() / THREADS_ACROSS : thread_number() % THREADS_ACROSS;
    return (index / GROUP * (SIDE / 2)) + (position * GROUP) + (index % GROUP);
}

static void move_results(const Tile *tile, Element results[OWN][OWN], bool stores)
{
    UNROLLED for (unsigned row = 0; row < OWN; row++)
    {
        UNROLLED for (unsigned column = 0; column < OWN; column++)
            move_result(tile, own_lane(ROWS, row), own_lane(COLUMNS, column), &results[row][column], stores);
    }
}

static void take_step(const Tile *tile, unsigned buffer, unsigned first_step, unsigned step, Element results[OWN][OWN])
{
    Element operands[2][OWN][MOST_CONTRACTED_OPERANDS];
    UNROLLED for (int side = ROWS; side <= COLUMNS; side++)
    {
        UNROLLED for (int operand = 0; operand < heddle_traits.operand_counts[side]; operand++)
        {
            UNROLLED for (unsigned index = 0; index < OWN; index++) operands[side][index][operand] =
                *place_of(buffer, side, operand, own_lane(side, index), step);
        }
    }
    UNROLLED for (unsigned row = 0; row < OWN; row++)
    {
        UNROLLED for (unsigned column = 0; column < OWN; column++)
        {
            Element values[1 + MOST_CONTRACTED_OPERANDS] = {results[row][column]};
            UNROLLED for (int operand = 0; operand < heddle_traits.operand_counts[ROWS]; operand++)
                values[1 + operand] = operands[ROWS][row][operand];
            UNROLLED for (int operand = 0; operand < heddle_traits.operand_counts[COLUMNS]; operand++)
                values[1 + heddle_traits.operand_counts[ROWS] + operand] = operands[COLUMNS][column][operand];
            Point point = point_at(tile->call, tile->batch, tile->origins[ROWS] + own_lane(ROWS, row),
                                   tile->origins[COLUMNS] + own_lane(COLUMNS, column), first_step + step);
            heddle_step(tile->call, &point, values, device_memory(tile->call->scratch));
            results[row][column] = values[0];
        }
    }
}

/* While one buffer is used, the operands for the other are on their way. */
void heddle_contraction(const HeddleCall *call)
{
    mark_progress(call);
    if (!call->tiles)
        return;
    const Tile tile = own_tile(call);
    const Element padding[2] = {0, 0};
    Element results[OWN][OWN];
    Fetched fetched;
    move_results(&tile, results, false);
    fetch(&tile, 0, padding, &fetched);
    deposit(&fetched, 0);
    barrier(0);
    unsigned first = 0, buffer = 0;
#pragma nounroll
    for (; first + DEPTH <= tile.steps; first += DEPTH, buffer ^= 1) {
        fetch(&tile, first + DEPTH, padding, &fetched);
        UNROLLED for (unsigned step = 0; step < DEPTH; step++) take_step(&tile, buffer, first, step, results);
        deposit(&fetched, buffer ^ 1);
        barrier(0);
    }
#pragma nounroll
    for (unsigned step = 0; first + step < tile.steps; step++)
        take_step(&tile, buffer, first, step, results);
    move_results(&tile, results, true);
}
