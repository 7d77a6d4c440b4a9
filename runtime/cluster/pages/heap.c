/* What the other ranks allocate in a region comes from rank 0's `malloc`, so any rank can read it and free it later.
 *
 * A block passes between ranks as a lock does: it is freed after a release, and used after an acquisition. Small blocks
 * are fetched in batches. A recent one that no other rank can know of is used again without a letter. */
#include "runtime/cluster/pages/pages.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum { GRAIN = 16, SMALL_SIZES = 64, LARGEST_BATCH = 512, MOST_UNSENT_FREES = 4096, RECENT_BLOCKS = 32 };

typedef struct {
    size_t size, alignment; /* the latter 0 for `malloc`'s */
    void *old;              /* for `realloc` */
    int64_t count, is_zeroed;
} Allocation;

typedef struct {
    void **items;
    size_t count, capacity;
} BlockList;

typedef struct {
    void *block; /* or NULL */
    size_t size;
    bool is_free;
} Recent;

static Recent recents[RECENT_BLOCKS];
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
    heddle_team_expose_block(wanted->old);
    for (int64_t i = 0; i < wanted->count; i++) {
        void *block = wanted->alignment   ? memalign(wanted->alignment, wanted->size)
                      : wanted->is_zeroed ? calloc(1, wanted->size)
                                          : realloc(i ? NULL : wanted->old, wanted->size);
        heddle_put(answer, (const void *)&block, sizeof block);
    }
}

static void forget(Recent *recent)
{
    if (recent->is_free)
        push(&freed, recent->block);
    *recent = (Recent){0};
}

static Recent *recent_at(const void *block)
{
    for (Recent *recent = recents; recent != recents + RECENT_BLOCKS; recent++)
        if (recent->block == block)
            return recent;
    return NULL;
}

static void remember(void *block, size_t size)
{
    static size_t evictions;
    Recent *place = recent_at(NULL);
    if (!place)
        forget(place = &recents[evictions++ % RECENT_BLOCKS]);
    *place = (Recent){block, size};
}

static void *reuse(size_t size)
{
    for (Recent *recent = recents; recent != recents + RECENT_BLOCKS; recent++)
        if (recent->is_free && size <= recent->size && size >= recent->size / 2) {
            recent->is_free = false;
            return recent->block;
        }
    return NULL;
}

void heddle_publish_blocks(void)
{
    for (Recent *recent = recents; recent != recents + RECENT_BLOCKS; recent++)
        if (!recent->is_free)
            forget(recent);
}

static void release_memory(void)
{
    heddle_release_writes();
    while (freed.count)
        heddle_put_word(heddle_request(REQUEST_FREE), (int64_t)(uintptr_t)freed.items[--freed.count]);
}

void heddle_release(void)
{
    heddle_return_parked();
    heddle_publish_blocks();
    release_memory();
}

void heddle_return_stock(void)
{
    for (Recent *recent = recents; recent != recents + RECENT_BLOCKS; recent++)
        forget(recent);
    for (BlockList *stock = stocks; stock != stocks + SMALL_SIZES; stock++)
        while (stock->count)
            push(&freed, stock->items[--stock->count]);
    memset(batches, 0, sizeof batches);
}

/* The stock gives out its blocks in the order of their allocation. */
static void restock(BlockList *stock, Allocation wanted)
{
    release_memory();
    heddle_put(heddle_request(REQUEST_ALLOCATE), &wanted, sizeof wanted);
    heddle_request(REQUEST_ACQUIRE);
    Message *answer = heddle_ask();
    void *const *blocks = (void *const *)heddle_take(answer, (size_t)wanted.count * sizeof(void *));
    for (int64_t i = wanted.count; i--;)
        if (blocks[i])
            push(stock, blocks[i]);
    heddle_take_news(answer);
}

static void *take_from_stock(Allocation wanted)
{
    static BlockList single;
    size_t kind = wanted.size / GRAIN;
    bool is_small = kind < SMALL_SIZES && !wanted.alignment && !wanted.old && !wanted.is_zeroed;
    BlockList *stock = is_small ? &stocks[kind] : &single;
    Recent *old = wanted.old ? recent_at(wanted.old) : NULL;
    if (old)
        forget(old);
    wanted.count = 1;
    if (is_small && !stock->count) {
        wanted.size = (kind + 1) * GRAIN;
        wanted.count = batches[kind] = clamp(4 * batches[kind], 2, LARGEST_BATCH);
    }
    if (!stock->count)
        restock(stock, wanted);
    return stock->count ? stock->items[--stock->count] : NULL;
}

static void *allocate(Allocation wanted)
{
    int saved_errno = errno;
    heddle_begin_letter();
    void *reused = wanted.alignment || wanted.old ? NULL : reuse(wanted.size),
         *block = reused ? reused : take_from_stock(wanted);
    if (block && !reused)
        remember(block, wanted.size);
    heddle_end_letter();
    errno = block ? saved_errno : ENOMEM;
    return reused && wanted.is_zeroed ? memset(block, 0, wanted.size) : block;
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
    Recent *recent = recent_at(block);
    if (recent)
        recent->is_free = true;
    else
        push(&freed, block);
    if (freed.count > MOST_UNSENT_FREES)
        release_memory();
    heddle_end_letter();
    errno = saved_errno;
}
