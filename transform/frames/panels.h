/* What the frames of contractions share: a tile, and its operands on their way through registers into shared memory.
 * The file that includes this defines Element, SIDE, DEPTH and place_of. */
#ifndef HEDDLE_TRANSFORM_FRAMES_PANELS_H
#define HEDDLE_TRANSFORM_FRAMES_PANELS_H

Piece heddle_row_operands, heddle_column_operands, heddle_load_result, heddle_store_result;

enum { ROWS, COLUMNS, LOADS = SIDE * DEPTH / HEDDLE_BLOCK };

typedef struct {
    const HeddleCall *call;
    unsigned batch, origins[2], lengths[2], steps;
} Tile;

typedef struct {
    Element values[2][LOADS][MOST_CONTRACTED_OPERANDS];
} Fetched;

static inline Tile own_tile(const HeddleCall *call)
{
    unsigned band = block_number() / (unsigned)call->tiles_across;
    return (Tile){call,
                  band / (unsigned)call->runs,
                  {band % (unsigned)call->runs * SIDE, block_number() % (unsigned)call->tiles_across * SIDE},
                  {(unsigned)call->length[HEDDLE_Y], (unsigned)call->length[HEDDLE_X]},
                  (unsigned)call->length[HEDDLE_STEP]};
}

/* Neighbouring threads fetch neighbours in memory. */
static inline unsigned lane_of(int side, unsigned load)
{
    return heddle_traits.along_steps[side] ? (thread_number() / DEPTH) + (load * (HEDDLE_BLOCK / DEPTH))
                                           : thread_number() % SIDE;
}

static inline unsigned step_of(int side, unsigned load)
{
    return heddle_traits.along_steps[side] ? thread_number() % DEPTH
                                           : (thread_number() / SIDE) + (load * (HEDDLE_BLOCK / SIDE));
}

/* What lies beyond an edge is `padding[side]`. */
static inline void fetch(const Tile *tile, unsigned first_step, const Element padding[2], Fetched *fetched)
{
    UNROLLED for (int side = ROWS; side <= COLUMNS; side++)
    {
        UNROLLED for (unsigned load = 0; load < LOADS; load++)
        {
            unsigned lane = tile->origins[side] + lane_of(side, load), step = first_step + step_of(side, load);
            Point point = point_at(tile->call, tile->batch, side == ROWS ? lane : 0, side == ROWS ? 0 : lane, step);
            UNROLLED for (int operand = 0; operand < heddle_traits.operand_counts[side]; operand++)
                fetched->values[side][load][operand] = padding[side];
            if (lane >= tile->lengths[side] || step >= tile->steps)
                continue;
            if (side == ROWS)
                heddle_row_operands(tile->call, &point, fetched->values[side][load],
                                    device_memory(tile->call->scratch));
            else
                heddle_column_operands(tile->call, &point, fetched->values[side][load],
                                       device_memory(tile->call->scratch));
        }
    }
}

static inline void deposit(const Fetched *fetched, unsigned buffer)
{
    UNROLLED for (int side = ROWS; side <= COLUMNS; side++)
    {
        UNROLLED for (unsigned load = 0; load < LOADS; load++)
        {
            UNROLLED for (int operand = 0; operand < heddle_traits.operand_counts[side]; operand++) *
                place_of(buffer, side, operand, lane_of(side, load), step_of(side, load)) =
                fetched->values[side][load][operand];
        }
    }
}

static inline void move_result(const Tile *tile, unsigned row, unsigned column, Element *result, bool stores)
{
    row += tile->origins[ROWS];
    column += tile->origins[COLUMNS];
    Point point = point_at(tile->call, tile->batch, row, column, 0);
    if (!stores)
        *result = 0;
    if (row >= tile->lengths[ROWS] || column >= tile->lengths[COLUMNS])
        return;
    if (stores)
        heddle_store_result(tile->call, &point, result, device_memory(tile->call->scratch));
    else
        heddle_load_result(tile->call, &point, result, device_memory(tile->call->scratch));
}

#endif
