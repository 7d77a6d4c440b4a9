/* The frames that run a body once for each point, and combine the partial results of a block. */
#include "transform/frames/frame.h"

Piece heddle_body;
void heddle_fold(void *earlier, const void *later);

enum { UNROLLING = 4 };

/* The word after the partial results says what the latest point has left in errno. */
typedef struct {
    uint64_t words[HEDDLE_MOST_PARTIAL_WORDS + 1];
} Results;

static unsigned word_count(void)
{
    return (unsigned)(heddle_traits.partial_words + heddle_traits.reports_errno);
}

static void copy_words(uint64_t *to, const uint64_t *from, unsigned count)
{
    UNROLLED for (unsigned i = 0; i < count; i++) to[i] = from[i];
}

static void begin_block(const HeddleCall *call, Results *results)
{
    mark_progress(call);
    copy_words(results->words, (const uint64_t *)(call + 1), (unsigned)heddle_traits.partial_words);
    results->words[heddle_traits.partial_words] = 0;
}

static void keep_latest(Results *results, uint64_t word)
{
    uint64_t *latest = &results->words[heddle_traits.partial_words];
    *latest = word > *latest ? word : *latest;
}

/* Visits the point that is `down` rows and `across` columns on. Their addresses then differ by constant steps. */
static void visit_beside(const HeddleCall *call, unsigned z, unsigned y, unsigned x, unsigned down, unsigned across,
                         Results *results)
{
    Point point = point_at(call, z, y, x, 0);
    point.at[HEDDLE_Y] += down;
    point.at[HEDDLE_X] += across;
    heddle_body(call, &point, results->words, device_memory(call->scratch));
    int64_t order =
        (z * call->order[HEDDLE_Z]) + ((y + down) * call->order[HEDDLE_Y]) + ((x + across) * call->order[HEDDLE_X]);
    if (heddle_traits.reports_errno && point.error)
        keep_latest(results, (uint64_t)order << 8 | (uint64_t)point.error);
}

static void visit(const HeddleCall *call, unsigned z, unsigned y, unsigned x, Results *results)
{
    visit_beside(call, z, y, x, 0, 0, results);
}

static void fold(Results *earlier, const Results *later)
{
    if (heddle_traits.partial_words)
        heddle_fold(earlier->words, later->words);
    if (heddle_traits.reports_errno)
        keep_latest(earlier, later->words[heddle_traits.partial_words]);
}

/* Folds the threads' results in their order, and leaves the block's for the host. */
static void end_block(const HeddleCall *call, Results *results)
{
    if (!word_count())
        return;
    Results later = {0};
    UNROLLED for (unsigned distance = 1; distance < HEDDLE_WARP; distance *= 2)
    {
        UNROLLED for (unsigned i = 0; i < word_count(); i++) later.words[i] =
            word_of_lane(results->words[i], thread_number() + distance);
        fold(results, &later);
    }
    uint64_t *of_warps = shared_memory();
    if (thread_number() % HEDDLE_WARP == 0)
        copy_words(of_warps + (uint64_t)(thread_number() / HEDDLE_WARP * word_count()), results->words, word_count());
    barrier(0);
    if (thread_number())
        return;
#pragma nounroll
    for (uint64_t warp = 1; warp < thread_count() / HEDDLE_WARP; warp++) {
        copy_words(later.words, of_warps + (warp * word_count()), word_count());
        fold(results, &later);
    }
    copy_words((uint64_t *)device_memory(call->results) + ((uint64_t)block_number() * word_count()), results->words,
               word_count());
}

/* Visits `count` points. Unrolled, their loads overlap and neighbouring rows stay in registers. */
static void visit_run(const HeddleCall *call, unsigned z, unsigned y, unsigned x, unsigned count, Results *results)
{
    unsigned down = heddle_traits.rank > 1, across = down ? 0 : HEDDLE_BLOCK, done = 0;
    if (!heddle_traits.is_unrolled) {
        visit(call, z, y, x, results);
        return;
    }
#pragma nounroll
    for (; done + UNROLLING <= count; done += UNROLLING) {
        UNROLLED for (unsigned i = 0; i < UNROLLING; i++)
            visit_beside(call, z, y + (done * down), x + (done * across), i * down, i * across, results);
    }
#pragma nounroll
    for (; done < count; done++)
        visit(call, z, y + (done * down), x + (done * across), results);
}

static unsigned at_most(unsigned value, unsigned limit)
{
    return value < limit ? value : limit;
}

void heddle_sweep(const HeddleCall *call)
{
    Results results;
    begin_block(call, &results);
    unsigned threads = heddle_traits.is_unrolled ? HEDDLE_BLOCK : thread_count(),
             run = heddle_traits.is_unrolled ? (unsigned)call->run : 1;
    unsigned columns = (unsigned)call->length[HEDDLE_X], rows = (unsigned)call->length[HEDDLE_Y],
             bits = (unsigned)call->width_bits;
#pragma nounroll
    for (unsigned tile = block_number(); tile < (unsigned)call->tiles; tile += block_count()) {
        unsigned z = 0, y = 0, x, count;
        if (heddle_traits.rank == 1) {
            x = (tile * threads * run) + thread_number();
            count = x < columns ? at_most(run, ((columns - x - 1) / HEDDLE_BLOCK) + 1) : 0;
        } else {
            unsigned band = tile / (unsigned)call->tiles_across,
                     row = (band * (threads >> bits)) + (thread_number() >> bits);
            x = ((tile - (band * (unsigned)call->tiles_across)) << bits) + (thread_number() & ((1U << bits) - 1));
            z = heddle_traits.rank > 2 ? row / (unsigned)call->runs : 0;
            y = (row - (z * (unsigned)call->runs)) * run;
            count = x < columns && y < rows && z < (unsigned)call->length[HEDDLE_Z] ? at_most(run, rows - y) : 0;
        }
        if (count)
            visit_run(call, z, y, x, count, &results);
    }
    end_block(call, &results);
}

/* Each thread takes points that follow each other in the source, and so do the threads and the blocks. */
void heddle_ordered_sweep(const HeddleCall *call)
{
    Results results;
    begin_block(call, &results);
    uint64_t columns = (uint64_t)call->length[HEDDLE_X], rows = (uint64_t)call->length[HEDDLE_Y];
    uint64_t first = (((uint64_t)block_number() * thread_count()) + thread_number()) * (uint64_t)call->run;
    uint64_t row = heddle_traits.rank > 1 && call->tiles ? first / columns : 0,
             plane = heddle_traits.rank > 2 && call->tiles ? row / rows : 0;
    uint64_t end = call->tiles ? columns * rows * (uint64_t)call->length[HEDDLE_Z] : 0;
    end = first + (uint64_t)call->run < end ? first + (uint64_t)call->run : end;
    unsigned z = (unsigned)plane, y = (unsigned)(row - (plane * rows)), x = (unsigned)(first - (row * columns));
#pragma nounroll
    for (uint64_t point = first; point < end; point++) {
        visit(call, z, y, x++, &results);
        if (heddle_traits.rank > 1 && x == (unsigned)columns) {
            x = 0;
            y++;
        }
        if (heddle_traits.rank > 2 && y == (unsigned)rows) {
            y = 0;
            z++;
        }
    }
    end_block(call, &results);
}

/* Within a tile, each row stays one point behind the row before it. Each row has its own results, which it takes on
 * from wave to wave. */
void heddle_wavefront(const HeddleCall *call)
{
    Results start;
    begin_block(call, &start);
    for (unsigned tile = block_number(); tile < (unsigned)call->tiles; tile += block_count()) {
        unsigned tile_row = (unsigned)call->first_row + tile, y = (tile_row * HEDDLE_WAVE_SIDE) + thread_number();
        unsigned first = ((unsigned)call->wave - tile_row) * HEDDLE_WAVE_SIDE;
        unsigned count = y < (unsigned)call->length[HEDDLE_Y]
                             ? at_most(HEDDLE_WAVE_SIDE, (unsigned)call->length[HEDDLE_X] - first)
                             : 0;
        unsigned steps = at_most(HEDDLE_WAVE_SIDE, (unsigned)call->length[HEDDLE_Y] - (tile_row * HEDDLE_WAVE_SIDE)) +
                         at_most(HEDDLE_WAVE_SIDE, (unsigned)call->length[HEDDLE_X] - first) - 1;
        uint64_t *of_row = (uint64_t *)device_memory(call->results) + ((uint64_t)y * word_count());
        Results results;
        copy_words(results.words, start.words, word_count());
        if (count && first)
            copy_words(results.words, of_row, word_count());
#pragma nounroll
        for (unsigned step = 0; step < steps; step++) {
            if (step - thread_number() < count)
                visit(call, 0, y, first + step - thread_number(), &results);
            barrier(0);
        }
        if (count)
            copy_words(of_row, results.words, word_count());
    }
}
