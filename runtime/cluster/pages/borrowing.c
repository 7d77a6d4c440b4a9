/* The pages that a rank has borrowed.
 *
 * They lie in a file in memory, through which a page is filled before any thread can see it. A page of the executable
 * that also holds something other than the program's globals is mixed: it stays the rank's own and writable, and only
 * the globals' bytes are exchanged. */
#include "runtime/cluster/pages/pages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Each edge between pages of different access costs one of the 65,530 mappings that Linux allows a process. */
enum { MOST_EDGES = 30000, MOST_IDLE_RELEASES = 16 };

typedef enum { ABSENT, READABLE, WRITABLE } Access;

typedef struct {
    uint8_t access, idle_releases;
    bool is_listed, is_mixed, is_ceded;
    uint32_t barrier; /* after which it has last faulted */
    Tally *tally;
} Copy;

static PageTable copies = {sizeof(Copy)}, twins = {PAGE};
static Intervals paged, globals, mixed, borrowed;
static uintptr_t *written; /* the writable pages, and some that were */
static size_t written_count, written_capacity;
static int64_t edges, ceded_count;
static uint32_t barriers;
static int file;

static Copy *copy_of(uintptr_t page)
{
    return heddle_item_of(&copies, page);
}

static char *twin_of(uintptr_t page)
{
    return heddle_item_of(&twins, page);
}

static void list_written(uintptr_t page)
{
    Copy *copy = copy_of(page);
    written = heddle_reserve(written, &written_capacity, written_count + 1, sizeof page);
    if (!copy->is_listed)
        written[written_count++] = page;
    copy->is_listed = true;
    copy->idle_releases = 0;
}

static void sort_globals(void)
{
    const HeddleSharedGlobal *all = heddle_shared_program.globals;
    for (const HeddleSharedGlobal *global = all; global != all + heddle_shared_program.global_count; global++)
        heddle_add_interval(&globals, (uintptr_t)global->address, (uintptr_t)(global->address + global->size));
    heddle_normalize(&globals);
    for (const Interval *bytes = globals.items; bytes != globals.items + globals.count; bytes++) {
        heddle_add_interval(&paged, page_of(bytes->begin + PAGE - 1), page_of(bytes->end));
        heddle_add_interval(&mixed, page_of(bytes->begin), page_of(bytes->end + PAGE - 1));
    }
    heddle_select_bytes(&mixed, &mixed, &paged, false);
}

bool heddle_protect_pages(const Intervals *vacant)
{
    struct rlimit limit;
    file = memfd_create("heddle pages", MFD_CLOEXEC);
    if (file < 0 || getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur < ADDRESS_END ||
        ftruncate(file, (off_t)ADDRESS_END) != 0)
        return false;
    sort_globals();
    heddle_add_all(&paged, vacant);
    for (const Interval *pages = paged.items; pages != paged.items + paged.count; pages++)
        if (mmap((void *)pages->begin, pages->end - pages->begin, PROT_NONE, MAP_SHARED | MAP_FIXED, file,
                 (off_t)pages->begin) == MAP_FAILED ||
            madvise((void *)pages->begin, pages->end - pages->begin, MADV_DONTDUMP) != 0)
            return false;
    return true;
}

bool heddle_is_paged(uintptr_t address)
{
    return address < ADDRESS_END && heddle_intervals_hold(&paged, address, address + 1);
}

static _Noreturn void fail_to_keep(void)
{
    heddle_fail("rank %d cannot keep a shared page: %s", heddle_ledger.rank, strerror(errno));
}

static void fill(uintptr_t first, const char *contents, size_t size)
{
    if (pwrite(file, contents, size, (off_t)first) != (ssize_t)size)
        fail_to_keep();
}

static int count_edges(Interval run)
{
    return (copy_of(run.begin - PAGE)->access != copy_of(run.begin)->access) +
           (copy_of(run.end - PAGE)->access != copy_of(run.end)->access);
}

/* All pages of the run have the same access. */
static void set_access(Interval run, Access access)
{
    static const int protections[] = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
    edges -= count_edges(run);
    for (uintptr_t page = run.begin; page < run.end; page += PAGE) {
        copy_of(page)->access = access;
        if (access == WRITABLE) {
            memcpy(twin_of(page), (const char *)page, PAGE);
            list_written(page);
        }
    }
    edges += count_edges(run);
    if (mprotect((void *)run.begin, run.end - run.begin, protections[access]) != 0)
        fail_to_keep();
}

/* The pages from `first` on that are like it, up to `limit`. */
static Interval run_at(uintptr_t first, uintptr_t limit)
{
    Interval run = {first, first + PAGE};
    while (run.end < limit && copy_of(run.end)->access == copy_of(first)->access &&
           copy_of(run.end)->is_ceded == copy_of(first)->is_ceded && heddle_is_paged(run.end))
        run.end += PAGE;
    return run;
}

/* The bytes of a page that are shared. They last until the next call. */
static const Intervals *shared_bytes(uintptr_t page)
{
    static Intervals part;
    Interval whole = {page, page + PAGE};
    heddle_select_bytes(&part, ONLY(whole), copy_of(page)->is_mixed ? &globals : &paged, true);
    return &part;
}

/* The traffic of a mixed page, which never faults, counts for the first variable that has changed. */
static Tally *tally_of_change(uintptr_t page, const char *now)
{
    if (!copy_of(page)->is_mixed)
        return copy_of(page)->tally;
    const Intervals *shared = shared_bytes(page);
    for (size_t i = 0; heddle_is_recording && i < shared->count; i++)
        for (uintptr_t at = shared->items[i].begin; at < shared->items[i].end; at++)
            if (now[at - page] != twin_of(page)[at - page])
                return heddle_tally_of(at, 0);
    return heddle_tally_of(0, 0);
}

/* Other threads may go on writing, so the page is read only once. Returns whether it had changed. */
static bool release_page(uintptr_t page)
{
    char *twin = twin_of(page), now[PAGE];
    if (memcmp((const char *)page, twin, PAGE) == 0)
        return false;
    memcpy(now, twin, PAGE);
    const Intervals *shared = shared_bytes(page);
    for (const Interval *bytes = shared->items; bytes != shared->items + shared->count; bytes++)
        memcpy(now + (bytes->begin - page), (const char *)bytes->begin, bytes->end - bytes->begin);
    if (memcmp(now, twin, PAGE) == 0)
        return false;
    Message *letter = heddle_request(REQUEST_MERGE);
    size_t before = letter->size;
    heddle_put_word(letter, (int64_t)page);
    heddle_put_difference(letter, now, twin);
    tally_of_change(page, now)->bytes += (int64_t)(letter->size - before);
    memcpy(twin, now, PAGE);
    return true;
}

/* Lowers the access to `most` of those pages that are not ceded, and releases what was written to them. */
static void restrict_pages(Interval pages, Access most)
{
    for (Interval run = {0, pages.begin}; run.end < pages.end;) {
        run = run_at(run.end, pages.end);
        if (copy_of(run.begin)->is_ceded)
            continue;
        if (copy_of(run.begin)->access == WRITABLE) {
            set_access(run, READABLE);
            for (uintptr_t page = run.begin; page < run.end; page += PAGE)
                release_page(page);
        }
        if (copy_of(run.begin)->access > most)
            set_access(run, most);
    }
}

static void limit_edges(void)
{
    if (edges < MOST_EDGES)
        return;
    heddle_normalize(&borrowed);
    for (size_t i = 0; i < borrowed.count; i++)
        restrict_pages(borrowed.items[i], ABSENT);
    if (!ceded_count)
        borrowed.count = 0;
}

/* Takes rank 0's contents of a page, but for what this rank has written and not released. */
static void update_page(uintptr_t page, const char *contents)
{
    Copy *copy = copy_of(page);
    tally_of_change(page, contents)->bytes += PAGE;
    if (copy->access == READABLE)
        fill(page, contents, PAGE);
    if (copy->access != WRITABLE && !copy->is_mixed)
        return;
    const Intervals *shared = shared_bytes(page);
    for (const Interval *bytes = shared->items; bytes != shared->items + shared->count; bytes++)
        heddle_write_changes((char *)bytes->begin, twin_of(page) + (bytes->begin - page),
                             contents + (bytes->begin - page), bytes->end - bytes->begin);
}

/* Returns the contents, and shortens the run to what rank 0 has. */
static const char *fetch(Interval *run, uintptr_t touched, bool is_for_good)
{
    Message *letter = heddle_request(REQUEST_FETCH);
    heddle_put_word(letter, (int64_t)touched);
    heddle_put_word(letter, (int64_t)((run->end - run->begin) / PAGE));
    heddle_put_word(letter, is_for_good);
    Message *answer = heddle_ask();
    run->end = run->begin + ((uintptr_t)heddle_take_word(answer) * PAGE);
    return heddle_take(answer, run->end - run->begin);
}

void heddle_borrow_mixed_pages(void)
{
    for (size_t i = 0; i < mixed.count; i++)
        for (uintptr_t page = mixed.items[i].begin; page < mixed.items[i].end; page += PAGE) {
            *copy_of(page) = (Copy){.is_mixed = true};
            memcpy(twin_of(page), (const char *)page, PAGE);
            list_written(page);
            update_page(page, fetch(&(Interval){page, page + PAGE}, page, true));
        }
    mixed.count = 0;
}

static bool is_swept(uintptr_t page, Access wanted)
{
    return copy_of(page)->access >= wanted && copy_of(page)->barrier == barriers;
}

/* A sweep takes as many pages ahead as it has taken behind it. Older ones would have each fault at the edge of a rank's
 * part reach into its neighbour's. */
static Interval run_ahead(uintptr_t page, Access wanted)
{
    uintptr_t behind = 0;
    while (behind < LONGEST_RUN && (behind + 1) * PAGE < page && is_swept(page - ((behind + 1) * PAGE), wanted))
        behind++;
    return run_at(page, page + (behind * PAGE));
}

/* A write to an absent page faults twice. A fault that another thread has resolved meanwhile costs a twin at worst. */
void heddle_resolve_fault(uintptr_t address, uintptr_t code)
{
    limit_edges();
    uintptr_t page = page_of(address);
    Access access = copy_of(page)->access;
    if (access == WRITABLE)
        return;
    Tally *tally = heddle_tally_of(address, code);
    Interval run = run_ahead(page, access + 1);
    if (access == ABSENT) {
        const char *contents = fetch(&run, address, false);
        fill(page, contents, run.end - run.begin);
        tally->bytes += (int64_t)(run.end - run.begin);
        if (borrowed.count == borrowed.capacity)
            heddle_normalize(&borrowed);
        heddle_add_interval(&borrowed, run.begin, run.end);
    }
    tally->faults++;
    for (uintptr_t each = run.begin; each < run.end; each += PAGE) {
        copy_of(each)->tally = tally;
        copy_of(each)->barrier = barriers;
    }
    set_access(run, access + 1);
}

/* A page stays writable for a while, since comparing it costs far less than a fault. */
void heddle_release_writes(void)
{
    static Intervals idle;
    size_t kept = 0;
    idle.count = 0;
    for (size_t i = 0; i < written_count; i++) {
        uintptr_t page = written[i];
        Copy *copy = copy_of(page);
        if (!(copy->is_listed = copy->access == WRITABLE || copy->is_mixed))
            continue;
        written[kept++] = page;
        if (copy->is_ceded)
            continue;
        if (release_page(page) || copy->is_mixed)
            copy->idle_releases = 0;
        else if (++copy->idle_releases >= MOST_IDLE_RELEASES)
            heddle_add_interval(&idle, page, page + PAGE);
    }
    written_count = kept;
    for (size_t i = 0; i < idle.count; i++) {
        restrict_pages(idle.items[i], READABLE);
        limit_edges();
    }
}

void heddle_take_news(Message *answer)
{
    for (uintptr_t page; (page = (uintptr_t)heddle_take_word(answer));)
        update_page(page, heddle_take(answer, PAGE));
    const Intervals dropped = heddle_take_intervals(answer);
    for (size_t i = 0; i < dropped.count; i++) {
        restrict_pages(dropped.items[i], ABSENT);
        limit_edges();
    }
}

void heddle_take_cessions(Message *answer)
{
    const Intervals ceded = heddle_take_intervals(answer);
    barriers++;
    for (size_t i = 0; i < ceded.count; i++)
        for (uintptr_t page = ceded.items[i].begin; page < ceded.items[i].end; page += PAGE, ceded_count++)
            copy_of(page)->is_ceded = true;
}

void heddle_give_up(Interval pages, Message *changes)
{
    for (uintptr_t page = pages.begin; page < pages.end; page += PAGE, ceded_count--) {
        Copy *copy = copy_of(page);
        char *twin = twin_of(page), now[PAGE];
        size_t before = changes->size;
        heddle_put_difference(changes, memcpy(now, copy->access == WRITABLE ? (const char *)page : twin, PAGE), twin);
        memcpy(twin, now, PAGE);
        copy->tally->bytes += (int64_t)(changes->size - before);
        copy->is_ceded = false;
    }
}

void heddle_return_ceded(void)
{
    if (ceded_count) {
        heddle_request(REQUEST_RETURN);
        heddle_ask();
    }
}

/* A summons overtakes the letter, which therefore must never have changes to a ceded page. A fetch reclaims it. */
char *heddle_settle_bytes(uintptr_t address, size_t size)
{
    limit_edges();
    uintptr_t page = page_of(address);
    const Copy *copy = copy_of(page);
    if (copy->is_ceded)
        update_page(page, fetch(&(Interval){page, page + PAGE}, page, false));
    if (copy->is_mixed ? !heddle_intervals_hold(&globals, address, address + size) : copy->access == ABSENT)
        return NULL;
    if (copy->access == READABLE)
        set_access((Interval){page, page + PAGE}, WRITABLE);
    char *twin = twin_of(page) + (address - page);
    if (memcmp((const char *)address, twin, size) != 0)
        release_page(page);
    return twin;
}
