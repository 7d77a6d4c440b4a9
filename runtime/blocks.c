#include "runtime/internal.h"

enum {
    WORK_PER_BLOCK = 1 << 15,
    FEWEST_BLOCKS = 8,
    MOST_BLOCKS = 256,
    PLENTY_OF_ROWS = 64, /* with this many, the inner dimensions stay whole */
    VECTOR_LENGTH = 64,  /* long pieces start at multiples of this */
    PIPELINE_BLOCKS = 64,
    TALLEST_PIPELINE_BLOCK = 32,
    MOST_PIPELINE_BLOCKS = 1 << 16,
    WORK_PER_TILE_ROW = 1 << 13, /* shorter pieces of a row defeat the prefetcher */
    FEWEST_TILES = 4,
    MOST_TILES = 32,
};

static int64_t length_of(const HeddleBox *box, int dimension)
{
    return box->end[dimension] - box->begin[dimension];
}

static int64_t at_most(int64_t count, int64_t length)
{
    return length < 1 ? 1 : clamp(count, 1, length);
}

Blocks heddle_cut_box(const HeddleNest *nest, const HeddleLaunch *launch, int64_t most_blocks)
{
    Blocks blocks = {.box = launch->box, .pieces = {1, 1, 1}, .count = 1, .tiles = 1};
    for (int64_t dimension = nest->rank; dimension < HEDDLE_MAX_RANK; dimension++)
        blocks.box.begin[dimension] = blocks.box.end[dimension] = 0;
    int64_t rows = length_of(&blocks.box, 0);
    if (nest->flags & HEDDLE_NEST_PIPELINE) {
        blocks.count = blocks.pieces[0] =
            at_most(clamp(rows / TALLEST_PIPELINE_BLOCK, PIPELINE_BLOCKS, MOST_PIPELINE_BLOCKS), rows);
        blocks.tiles =
            at_most(clamp(launch->work / (rows > 0 ? rows : 1) / WORK_PER_TILE_ROW, FEWEST_TILES, MOST_TILES),
                    length_of(&blocks.box, 1));
        return blocks;
    }
    int64_t wanted = clamp(clamp(launch->work / WORK_PER_BLOCK, FEWEST_BLOCKS, MOST_BLOCKS), 1, most_blocks);
    for (int dimension = 0; dimension < nest->rank; dimension++) {
        int64_t length = length_of(&blocks.box, dimension);
        blocks.pieces[dimension] = at_most(wanted / blocks.count, length);
        blocks.count *= blocks.pieces[dimension];
        /* Blocks keep the order of iterations only if an inner dimension is cut within single outer iterations. */
        if (blocks.pieces[dimension] < length || blocks.count >= PLENTY_OF_ROWS)
            break;
    }
    return blocks;
}

static int64_t edge(const HeddleBox *box, int dimension, int64_t piece, int64_t pieces)
{
    int64_t length = length_of(box, dimension), offset = (length / pieces * piece) + (length % pieces * piece / pieces);
    bool is_long = piece < pieces && length / pieces >= (int64_t)8 * VECTOR_LENGTH;
    return box->begin[dimension] + offset - (is_long ? offset % VECTOR_LENGTH : 0);
}

HeddleBox heddle_tile_of(const Blocks *blocks, int64_t block, int64_t tile)
{
    HeddleBox box;
    for (int dimension = HEDDLE_MAX_RANK; dimension-- > 0;) {
        bool is_tiled = dimension == 1 && blocks->tiles > 1;
        int64_t pieces = is_tiled ? blocks->tiles : blocks->pieces[dimension], piece = is_tiled ? tile : block % pieces;
        box.begin[dimension] =
            pieces == 1 ? blocks->box.begin[dimension] : edge(&blocks->box, dimension, piece, pieces);
        box.end[dimension] =
            pieces == 1 ? blocks->box.end[dimension] : edge(&blocks->box, dimension, piece + 1, pieces);
        block /= blocks->pieces[dimension];
    }
    return box;
}
