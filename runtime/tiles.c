/* Cuts the box of a restructured nest into tiles that fit the cache and keep the threads busy. */
#include "runtime/internal.h"

enum {
    ASSUMED_THREADS = 8,
    LEAST_WORK_PER_TILE = 2048, /* with less, the box is mostly empty, as that of a banded nest is */
    FEW_TILES = 4096,
    MOST_BLOCKS = 1024,
    MOST_PIPELINE_BLOCKS = 1 << 16,
    FORCED_TILES = 3, /* along each dimension, so that small tests cross the edges of tiles */
};

/* Within this, no arithmetic on tiles overflows. */
#define FARTHEST_END (INT64_C(1) << 40)

static int64_t divide_down(int64_t dividend, int64_t divisor)
{
    return (dividend / divisor) - (dividend % divisor < 0);
}

static int64_t divide_up(int64_t dividend, int64_t divisor)
{
    return -divide_down(-dividend, divisor);
}

/* What a dimension spans while the outer ones are within `outer`. */
static Span span_within(const Grid *grid, const HeddleBox *outer, int dimension)
{
    Span span = {grid->box.begin[dimension], grid->box.end[dimension]};
    for (int other = 0; other < dimension; other++) {
        int64_t slope = grid->tiling->slopes[dimension][other], first = outer->begin[other],
                last = outer->end[other] - 1;
        span.begin += slope * (slope < 0 ? last : first);
        span.end += slope * (slope < 0 ? first : last);
    }
    return span;
}

static int64_t length_of(const Grid *grid, int dimension)
{
    return clamp(grid->box.end[dimension] - grid->box.begin[dimension], 1, INT64_MAX);
}

static double tiles_in(const Grid *grid, Span dimensions)
{
    double count = 1;
    for (int dimension = (int)dimensions.begin; dimension < dimensions.end; dimension++)
        count *= (double)divide_up(length_of(grid, dimension), grid->sides[dimension]);
    return count;
}

static double points_in_tile(const Grid *grid)
{
    double points = 1;
    for (int dimension = 0; dimension < grid->rank; dimension++)
        if (dimension != grid->tiling->repeating)
            points *= (double)clamp(length_of(grid, dimension), 1, grid->sides[dimension]);
    return points;
}

/* Halves the side that is the most times its least length; returns whether any could be. */
static bool shrink(Grid *grid, Span dimensions, int64_t spared)
{
    int best = -1;
    int64_t most_room = 1;
    for (int dimension = (int)dimensions.begin; dimension < dimensions.end; dimension++) {
        int64_t room = grid->sides[dimension] / grid->tiling->least[dimension];
        if (dimension != spared && room > most_room) {
            most_room = room;
            best = dimension;
        }
    }
    if (best >= 0)
        grid->sides[best] /= 2;
    return best >= 0;
}

static void shrink_to_count(Grid *grid, Span dimensions, int64_t count)
{
    while (tiles_in(grid, dimensions) < (double)count && shrink(grid, dimensions, -1)) {
    }
}

/* Gives independent tiles equal lengths, and the threads equal numbers of them where they are few. */
static void balance(Grid *grid, int dimension, int threads)
{
    int64_t length = length_of(grid, dimension), count = divide_up(length, grid->sides[dimension]);
    int64_t grain = divide_up(grid->tiling->least[dimension], 4);
    if (dimension == 0 && count > threads)
        count = divide_up(count, threads) * threads;
    grid->sides[dimension] = clamp(divide_up(length, count * grain) * grain, 1, grid->sides[dimension]);
}

static void fit_cache(Grid *grid)
{
    const HeddleTiling *tiling = grid->tiling;
    for (int dimension = 0; dimension < grid->rank; dimension++) {
        int64_t *side = &grid->sides[dimension];
        for (*side = tiling->most[dimension];
             *side / 2 >= length_of(grid, dimension) && *side / 2 >= tiling->least[dimension];)
            *side /= 2;
    }
    while (points_in_tile(grid) > (double)tiling->most_points &&
           shrink(grid, (Span){0, grid->rank}, tiling->repeating)) {
    }
}

static void share_among(Grid *grid, int threads)
{
    const HeddleTiling *tiling = grid->tiling;
    int64_t wanted = threads > 1 ? tiling->tiles_per_thread * threads : 1;
    if (tiling->parallel_rank) {
        shrink_to_count(grid, (Span){0, tiling->parallel_rank}, wanted);
    } else {
        shrink_to_count(grid, (Span){0, 1}, wanted / 2);
        shrink_to_count(grid, (Span){1, 2}, tiles_in(grid, (Span){0, 1}) > 8 * (double)wanted ? wanted / 2 : wanted);
    }
    for (int dimension = 0; dimension < grid->rank; dimension++) {
        if (tiling->parallel_rank == grid->rank ||
            (dimension < tiling->parallel_rank && tiling->least[dimension] < tiling->most[dimension]))
            balance(grid, dimension, threads);
        if (is_forced())
            grid->sides[dimension] =
                clamp(divide_up(length_of(grid, dimension), FORCED_TILES), 1, grid->sides[dimension]);
    }
}

Grid heddle_lay_grid(const HeddleNest *nest, const HeddleLaunch *launch, int threads)
{
    const HeddleTiling *tiling = launch->tiling;
    Grid grid = {.tiling = tiling, .box = launch->box, .rank = (int)nest->rank};
    for (int dimension = 0; dimension < grid.rank; dimension++)
        if (clamp(grid.box.begin[dimension], -FARTHEST_END, FARTHEST_END) != grid.box.begin[dimension] ||
            clamp(grid.box.end[dimension], -FARTHEST_END, FARTHEST_END) != grid.box.end[dimension])
            return grid;
    fit_cache(&grid);
    if (tiles_in(&grid, (Span){0, grid.rank}) > FEW_TILES + ((double)launch->work / LEAST_WORK_PER_TILE))
        return grid;
    share_among(&grid, tiling->follows_threads ? threads : ASSUMED_THREADS);
    /* Dependent tiles start at multiples of their sides, so that few of them straddle a diagonal. */
    HeddleBox whole = {0};
    for (int dimension = 0; dimension < grid.rank; dimension++) {
        Span span = span_within(&grid, &whole, dimension);
        int64_t side = grid.sides[dimension];
        whole.begin[dimension] = span.begin;
        whole.end[dimension] = span.end > span.begin ? span.end : span.begin + 1;
        grid.origins[dimension] = dimension < tiling->parallel_rank ? span.begin : divide_down(span.begin, side) * side;
        grid.counts[dimension] = divide_up(whole.end[dimension] - grid.origins[dimension], side);
    }
    grid.block_count = tiling->parallel_rank
                           ? clamp((int64_t)tiles_in(&grid, (Span){0, tiling->parallel_rank}), 1, MOST_BLOCKS)
                           : clamp(grid.counts[0], 1, MOST_PIPELINE_BLOCKS);
    return grid;
}

/* The numbers of the tiles along a dimension that have something of the box within `outer`. */
static Span tiles_within(const Grid *grid, const HeddleBox *outer, int dimension)
{
    Span span = span_within(grid, outer, dimension);
    int64_t origin = grid->origins[dimension], side = grid->sides[dimension];
    return (Span){divide_down(span.begin - origin, side), divide_up(span.end - origin, side)};
}

/* Sets one side of `box` to that of the numbered tiles; returns whether there is anything to it. */
static bool set_side(const Grid *grid, HeddleBox *box, int dimension, Span tiles)
{
    Span span = span_within(grid, box, dimension);
    box->begin[dimension] =
        clamp(grid->origins[dimension] + (tiles.begin * grid->sides[dimension]), span.begin, INT64_MAX);
    box->end[dimension] = clamp(grid->origins[dimension] + (tiles.end * grid->sides[dimension]), INT64_MIN, span.end);
    return box->begin[dimension] < box->end[dimension];
}

static Span share_of(int64_t count, int64_t part, int64_t parts)
{
    return (Span){(count / parts * part) + (count % parts * part / parts),
                  (count / parts * (part + 1)) + (count % parts * (part + 1) / parts)};
}

Span heddle_stages_of(const Grid *grid, int64_t block)
{
    if (grid->tiling->parallel_rank)
        return share_of((int64_t)tiles_in(grid, (Span){0, grid->tiling->parallel_rank}), block, grid->block_count);
    HeddleBox box = {0};
    return set_side(grid, &box, 0, share_of(grid->counts[0], block, grid->block_count)) ? tiles_within(grid, &box, 1)
                                                                                        : (Span){0, 0};
}

static void run_tiles(const Grid *grid, HeddleBox *box, int dimension, const KernelCall *call)
{
    if (dimension == grid->rank) {
        call->kernel(call->environment, box, call->partial, call->bases);
        return;
    }
    Span tiles = tiles_within(grid, box, dimension);
    for (int64_t tile = tiles.begin; tile < tiles.end; tile++)
        if (set_side(grid, box, dimension, (Span){tile, tile + 1}))
            run_tiles(grid, box, dimension + 1, call);
}

void heddle_run_stage(const Grid *grid, int64_t block, int64_t stage, const KernelCall *call)
{
    HeddleBox box = {0};
    int parallel_rank = (int)grid->tiling->parallel_rank;
    bool exists = parallel_rank || (set_side(grid, &box, 0, share_of(grid->counts[0], block, grid->block_count)) &&
                                    set_side(grid, &box, 1, (Span){stage, stage + 1}));
    for (int dimension = parallel_rank; dimension-- > 0; stage /= grid->counts[dimension])
        exists &= set_side(grid, &box, dimension,
                           (Span){stage % grid->counts[dimension], (stage % grid->counts[dimension]) + 1});
    if (exists)
        run_tiles(grid, &box, parallel_rank ? parallel_rank : 2, call);
}

int64_t heddle_halve(HeddleKernel *kernel, const void *environment, const HeddleBox *box, void *partial,
                     void *const *bases, int64_t least)
{
    int longest = 0;
    for (int dimension = 1; dimension < HEDDLE_MAX_RANK; dimension++)
        if (box->end[dimension] - box->begin[dimension] > box->end[longest] - box->begin[longest])
            longest = dimension;
    int64_t length = box->end[longest] - box->begin[longest], step = least;
    if (length <= least)
        return 0;
    while (2 * step < length)
        step *= 2;
    HeddleBox first = *box, second = *box;
    first.end[longest] = second.begin[longest] = (divide_down(box->begin[longest], step) + 1) * step;
    kernel(environment, &first, partial, bases);
    kernel(environment, &second, partial, bases);
    return 1;
}
