/* What the other ranks allocate in a region comes from rank 0's `malloc`, so any rank can read it and free it later.
 *
 * A block passes between ranks as a lock does: it is freed after a release, and used after an acquisition. Small blocks
 * are fetched in batches. */
#include "runtime/cluster/pages/pages.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum { GRAIN = 16, SMALL_SIZES = 64, LARGEST_BATCH = 512, MOST_UNSENT_FREES = 4096 };

typedef struct {
    size_t size, alignment; /* the latter 0 for `malloc`'s */
    void *old;              /* for `realloc` */
    int64_t count, is_zeroed;
} Allocation;

typedef struct {
    void **items;
    size_t count, capacity;
} BlockList;

static BlockList stocks[SMALL_SIZES], freed;
static int64_t batches[SMALL_SIZES];

static void push(BlockList *list, void *block)
{
    list->items = (void **)heddle_reserve((void *)list->items, &list->capacity, list->count + 1, sizeof block);
    list->items[list->count++] = block;
}

void heddle_serve_allocation(Message *letter, Message *answer)
{
    const Allocation *wanted = heddle_take(letter, sizeof(Allocation));
    for (int64_t i = 0; i < wanted->count; i++) {
        void *block = wanted->alignment   ? memalign(wanted->alignment, wanted->size)
                      : wanted->is_zeroed ? calloc(1, wanted->size)
                                          : realloc(wanted->old, wanted->size);
        heddle_put(answer, (const void *)&block, sizeof block);
    }
}

void heddle_release(void)
{
    heddle_return_parked();
    heddle_release_writes();
    while (freed.count)
        heddle_put_word(heddle_request(REQUEST_FREE), (int64_t)(uintptr_t)freed.items[--freed.count]);
}

void heddle_return_stock(void)
{
    for (BlockList *stock = stocks; stock != stocks + SMALL_SIZES; stock++)
        while (stock->count)
            push(&freed, stock->items[--stock->count]);
    memset(batches, 0, sizeof batches);
}

/* The stock gives out its blocks in the order of their allocation. */
static void restock(BlockList *stock, Allocation wanted)
{
    heddle_release();
    heddle_put(heddle_request(REQUEST_ALLOCATE), &wanted, sizeof wanted);
    heddle_request(REQUEST_ACQUIRE);
    Message *answer = heddle_ask();
    void *const *blocks = (void *const *)heddle_take(answer, (size_t)wanted.count * sizeof(void *));
    for (int64_t i = wanted.count; i--;)
        if (blocks[i])
            push(stock, blocks[i]);
    heddle_take_news(answer);
}

static void *allocate(Allocation wanted)
{
    static BlockList single;
    size_t kind = wanted.size / GRAIN;
    bool is_small = kind < SMALL_SIZES && !wanted.alignment && !wanted.old && !wanted.is_zeroed;
    BlockList *stock = is_small ? &stocks[kind] : &single;
    int saved_errno = errno;
    heddle_begin_letter();
    wanted.count = 1;
    if (is_small && !stock->count) {
        wanted.size = (kind + 1) * GRAIN;
        wanted.count = batches[kind] = clamp(4 * batches[kind], 2, LARGEST_BATCH);
    }
    if (!stock->count)
        restock(stock, wanted);
    void *block = stock->count ? stock->items[--stock->count] : NULL;
    heddle_end_letter();
    errno = block ? saved_errno : ENOMEM;
    return block;
}

void *heddle_team_malloc(size_t size)
{
    return allocate((Allocation){size});
}

void *heddle_team_calloc(size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size))
        size = SIZE_MAX;
    bool is_large = size / GRAIN >= SMALL_SIZES;
    void *block = allocate((Allocation){size, .is_zeroed = is_large});
    return block && !is_large ? memset(block, 0, size) : block;
}

void *heddle_team_realloc(void *old, size_t size)
{
    return allocate((Allocation){size, .old = old});
}

void *heddle_team_aligned_alloc(size_t alignment, size_t size)
{
    return allocate((Allocation){size, alignment});
}

int heddle_team_posix_memalign(void **result, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || alignment & (alignment - 1))
        return EINVAL;
    void *block = heddle_team_aligned_alloc(alignment, size);
    if (block)
        *result = block;
    return block ? 0 : ENOMEM;
}

/* An exception could not leave the region. */
void *heddle_team_new(size_t size)
{
    void *block = heddle_team_malloc(size);
    if (!block)
        heddle_fail("rank 0 has no memory left for %zu bytes that rank %d asked for", size, heddle_ledger.rank);
    return block;
}

void heddle_team_free(void *block)
{
    if (!block)
        return;
    int saved_errno = errno;
    heddle_begin_letter();
    push(&freed, block);
    if (freed.count > MOST_UNSENT_FREES)
        heddle_release();
    heddle_end_letter();
    errno = saved_errno;
}
