/* The pages that rank 0 has lent.
 *
 * Its own threads write unhindered, so each lent page has a twin here too, which every copy that is not outdated
 * equals. The program may unmap a page at any time, so pages are read through the kernel. */
#include "runtime/cluster/pages/pages.h"

#include <errno.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

/* A copy gets so many updates before it is dropped, and has to show by a fault that it is still used. */
enum { UPDATES_PER_FAULT = 8, FOR_GOOD = 127, MOST_UPDATES_AT_ONCE = 1024 };

typedef struct {
    uint8_t life; /* 0 if the rank has no copy */
    bool is_outdated;
} Loan;

static PageTable loans, twins = {PAGE};
static Intervals lent, returned, *outdated; /* the last for each rank */

/* One for each rank. That of rank 0 has a life if the page is lent at all. */
static Loan *loans_of(uintptr_t page)
{
    loans.item_size = (size_t)heddle_ledger.size * sizeof(Loan);
    return heddle_item_of(&loans, page);
}

char *heddle_lent_twin(uintptr_t page)
{
    return heddle_item_of(&twins, page);
}

static Intervals *outdated_of(int rank)
{
    if (!outdated)
        outdated = heddle_allocate((size_t)heddle_ledger.size, sizeof(Intervals));
    return &outdated[rank];
}

size_t heddle_copy_pages(void *target, uintptr_t first, size_t count)
{
    int saved_errno = errno;
    ssize_t copied = process_vm_readv(getpid(), &(struct iovec){target, count * PAGE}, 1,
                                      &(struct iovec){(void *)first, count * PAGE}, 1, 0);
    errno = saved_errno;
    return copied < 0 ? 0 : (size_t)copied / PAGE;
}

void heddle_outdate(uintptr_t page, int rank)
{
    Loan *loan = &loans_of(page)[rank];
    if (loan->life && !loan->is_outdated)
        heddle_add_interval(outdated_of(rank), page, page + PAGE);
    loan->is_outdated = loan->life;
}

static void outdate_others(uintptr_t page, int except)
{
    for (int rank = 1; rank < heddle_ledger.size; rank++)
        if (rank != except)
            heddle_outdate(page, rank);
}

static void note_contents(uintptr_t page, const char *contents)
{
    char *twin = heddle_lent_twin(page);
    if (memcmp(twin, contents, PAGE) != 0) {
        memcpy(twin, contents, PAGE);
        outdate_others(page, 0);
    }
}

static void recall(uintptr_t page)
{
    outdate_others(page, 0);
    for (int rank = 1; rank < heddle_ledger.size; rank++)
        loans_of(page)[rank].life = loans_of(page)[rank].life != 0;
}

/* A page that cannot be read is touched, so that the program gets the fault, and its handler may mend the cause. */
void heddle_serve_fetch(Message *letter, Message *answer, int rank)
{
    static char contents[LONGEST_RUN * PAGE];
    uintptr_t address = (uintptr_t)heddle_take_word(letter), first = page_of(address);
    heddle_reclaim_page(first);
    size_t wanted = (size_t)heddle_take_word(letter), count = heddle_copy_pages(contents, first, wanted);
    uint8_t life = heddle_take_word(letter) ? FOR_GOOD : UPDATES_PER_FAULT + 1;
    if (!count) {
        (void)*(const volatile char *)address;
        memcpy(contents, (const char *)first, PAGE);
        count = 1;
    }
    for (size_t i = 0; i < count; i++) {
        uintptr_t page = first + (i * PAGE);
        note_contents(page, contents + (i * PAGE));
        if (!loans_of(page)->life)
            heddle_add_interval(&lent, page, page + PAGE);
        loans_of(page)->life = 1;
        loans_of(page)[rank] = (Loan){life};
    }
    heddle_put_word(answer, (int64_t)count);
    heddle_put(answer, contents, count * PAGE);
}

void heddle_serve_merge(Message *letter, int rank)
{
    uintptr_t page = (uintptr_t)heddle_take_word(letter);
    char *twin = heddle_lent_twin(page);
    uint64_t before[PAGE / sizeof(uint64_t)];
    bool is_candidate = heddle_count_merge(page, rank);
    if (is_candidate)
        memcpy(before, twin, PAGE);
    heddle_take_difference(letter, (char *)page, twin);
    outdate_others(page, rank);
    if (is_candidate)
        heddle_consider_ceding(page, before, twin);
}

bool heddle_is_sole_borrower(uintptr_t page, int rank)
{
    const Loan *all = loans_of(page);
    for (int other = 1; other < heddle_ledger.size; other++)
        if (other != rank && all[other].life)
            return false;
    return all[rank].life && all[rank].life != FOR_GOOD && !all[rank].is_outdated;
}

void heddle_watch_lent(const Intervals *pages, bool watches)
{
    heddle_normalize(&lent);
    if (watches)
        heddle_add_all(&lent, pages);
    else
        heddle_select_bytes(&lent, &lent, pages, false);
}

static void compare_pages(Interval pages)
{
    static char contents[LONGEST_RUN * PAGE];
    for (uintptr_t page = pages.begin; page < pages.end;) {
        size_t count =
            heddle_copy_pages(contents, page, (size_t)clamp((int64_t)((pages.end - page) / PAGE), 1, LONGEST_RUN));
        if (!count)
            recall(page);
        for (size_t i = 0; i < count; i++)
            note_contents(page + (i * PAGE), contents + (i * PAGE));
        page += (count ? count : 1) * PAGE;
    }
}

static bool is_borrowed(uintptr_t page)
{
    for (int rank = 1; rank < heddle_ledger.size; rank++)
        if (loans_of(page)[rank].life)
            return true;
    return false;
}

static void forget_returned(void)
{
    static Intervals unused;
    unused.count = 0;
    heddle_normalize(&lent);
    heddle_normalize(&returned);
    for (size_t i = 0; i < returned.count; i++)
        for (uintptr_t page = returned.items[i].begin; page < returned.items[i].end; page += PAGE)
            if (!(loans_of(page)->life = is_borrowed(page)))
                heddle_add_interval(&unused, page, page + PAGE);
    returned.count = 0;
    if (unused.count)
        heddle_select_bytes(&lent, &lent, &unused, false);
}

void heddle_find_changes(bool trusts_kernel)
{
    static Intervals written;
    written.count = 0;
    forget_returned();
    for (size_t i = 0; trusts_kernel && i < lent.count; i++)
        heddle_list_written(lent.items[i], &written);
    const Intervals *suspects = trusts_kernel ? &written : &lent;
    for (size_t i = 0; i < suspects->count; i++)
        compare_pages(suspects->items[i]);
}

void heddle_recall_unreadable(void)
{
    for (const Interval *pages = lent.items; pages != lent.items + lent.count; pages++)
        if (!heddle_readable((const void *)pages->begin, (int64_t)(pages->end - pages->begin)))
            compare_pages(*pages);
}

void heddle_put_news(Message *answer, int rank)
{
    static Intervals dropped;
    Intervals *pages = outdated_of(rank);
    int updates = 0;
    dropped.count = 0;
    heddle_normalize(pages);
    for (size_t i = 0; i < pages->count; i++)
        for (uintptr_t page = pages->items[i].begin; page < pages->items[i].end; page += PAGE) {
            Loan *loan = &loans_of(page)[rank];
            if (!loan->is_outdated)
                continue;
            loan->is_outdated = false;
            if (loan->life != FOR_GOOD)
                loan->life = updates++ < MOST_UPDATES_AT_ONCE ? loan->life - 1 : 0;
            if (loan->life) {
                heddle_put_word(answer, (int64_t)page);
                heddle_put(answer, heddle_lent_twin(page), PAGE);
            } else {
                heddle_add_interval(&dropped, page, page + PAGE);
                heddle_add_interval(&returned, page, page + PAGE);
            }
        }
    pages->count = 0;
    heddle_put_word(answer, 0);
    heddle_put_intervals(answer, &dropped);
}
