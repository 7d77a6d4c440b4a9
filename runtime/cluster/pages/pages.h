/* Memory that the ranks share by pages, for OpenMP teams that span them.
 *
 * Rank 0 is the home of every page, and its memory is the program's own. Another rank borrows a page at its first
 * touch, and has it at the same address. It sends home what differs from the page's twin when it releases, unless rank
 * 0 has ceded the page to it, and learns which pages have changed when it acquires. */
#ifndef HEDDLE_RUNTIME_CLUSTER_PAGES_H
#define HEDDLE_RUNTIME_CLUSTER_PAGES_H

#include "runtime/cluster/mpi/ranks.h"
#include "runtime/team_abi.h"

#include <signal.h>

#pragma GCC visibility push(hidden)

enum { PAGE = 4096, LONGEST_RUN = 64 /* pages in one fetch */ };
#define ADDRESS_END ((uintptr_t)1 << 47)

extern const HeddleSharedProgram heddle_shared_program;

static inline uintptr_t page_of(uintptr_t address)
{
    return address & -(uintptr_t)PAGE;
}

/* The shared global that has this byte, or NULL. */
static inline const HeddleSharedGlobal *heddle_global_at(uintptr_t address)
{
    const HeddleSharedGlobal *all = heddle_shared_program.globals;
    for (const HeddleSharedGlobal *global = all; global != all + heddle_shared_program.global_count; global++)
        if (address - (uintptr_t)global->address < (uintptr_t)global->size)
            return global;
    return NULL;
}

/* Tables with an item for every page (tables.c) */

typedef struct {
    size_t item_size;
    char **parts;
} PageTable;

/* An item starts as zeros. */
void *heddle_item_of(PageTable *table, uintptr_t page);

/* Equal addresses (layout.c) */

typedef struct {
    uintptr_t image;     /* the executable's address */
    uintptr_t stack_end; /* on rank 0, where the program's stack and environment end */
} Layout;

/* Whether an address is where the other ranks keep their libraries, stacks and heaps, and rank 0 has nothing. */
bool heddle_is_private(uintptr_t address);
/* Whether this is another rank than 0, and the address may be one of rank 0's. */
static inline bool heddle_is_far(uintptr_t address)
{
    return heddle_team_is_away && !heddle_is_private(address) && address >= PAGE && address < ADDRESS_END;
}
/* On rank 0: stores what the others must fit. Returns whether its own addresses leave them room. */
bool heddle_describe_layout(Layout *layout);
/* On another rank: the addresses that it keeps free for rank 0's memory, which include most of the stack that it
 * started on. NULL if it does not fit the layout. */
const Intervals *heddle_vacant_addresses(const Layout *layout);

/* Letters between rank 0 and another (letters.c) */

/* A letter to rank 0 is a row of requests, which are carried out in order. All their answers come in one letter. */
typedef enum {
    REQUEST_FETCH,    /* first page, count, whether for good -> count, contents */
    REQUEST_MERGE,    /* page, difference */
    REQUEST_ACQUIRE,  /* -> news */
    REQUEST_ATOMIC,   /* Atomic -> old value unless it is unread, news if it acquires */
    REQUEST_ALLOCATE, /* Allocation -> addresses */
    REQUEST_FREE,     /* address */
    REQUEST_CHUNK,    /* Claim -> Span */
    REQUEST_ARRIVE,   /* -> once all have, a word of rank 0's, ceded pages and news */
    REQUEST_RETURN,   /* -> a word, once rank 0 has reclaimed what it has ceded */
    REQUEST_LEAVE,    /* seconds of work */
    REQUEST_PRINT,    /* stream, size, text -> size */
    REQUEST_EXIT,     /* status */
    REQUEST_SIGNAL,   /* number -> a word, if the program survives it */
} Request;

/* The seconds that this rank has spent on letters, or rank 0 at barriers. */
extern double heddle_sharing_seconds;

void heddle_send_letter(Message *letter, int rank);
/* On rank 0: receives a letter and returns its sender, or -1 if none is there. */
int heddle_receive_letter(Message *letter);
/* On rank 0: has a rank give up ceded pages, whatever it is doing, and returns their differences. */
Message *heddle_summon(int rank, Interval pages);
/* Likewise has it take the order to quit. */
void heddle_dismiss(int rank);

/* On the other ranks, one thread at a time writes the letter and changes pages. Returns false if this one does already.
 */
bool heddle_begin_letter(void);
void heddle_end_letter(void);
/* Appends a request, whose contents the caller puts. Earlier requests may be sent, and so must need no answer. */
Message *heddle_request(Request request);
void heddle_post(void);
/* Sends the letter, unless it is empty, and waits for an answer. */
Message *heddle_ask(void);
/* Whether a thread looks out for summonses, as it must in a region. */
void heddle_listen(bool listens);

/* Differences (differences.c) */

/* Appends the bytes in which a page differs from its twin. */
void heddle_put_difference(Message *message, const char *now, const char *twin);
/* Stores those bytes, and no others, to a page and its twin. */
void heddle_take_difference(Message *message, char *page, char *twin);

/* Borrowed pages (borrowing.c). All but the first two need the letter. */

/* Protects the vacant addresses and the program's globals. Returns whether it could. */
bool heddle_protect_pages(const Intervals *vacant);
/* Whether a fault there asks for a page. */
bool heddle_is_paged(uintptr_t address);
/* Borrows the pages that hold this rank's variables beside the program's, and cannot be protected. */
void heddle_borrow_mixed_pages(void);
/* Allows more of a page that the instruction at `code` has touched. */
void heddle_resolve_fault(uintptr_t address, uintptr_t code);
/* Requests that rank 0 merge all that this rank has written. */
void heddle_release_writes(void);
void heddle_take_news(Message *answer);
void heddle_take_cessions(Message *answer);
/* Appends the differences of ceded pages, which are then ordinary ones. It may interrupt any request. */
void heddle_give_up(Interval pages, Message *changes);
void heddle_return_ceded(void);
/* Before an atomic operation: releases the bytes if they were written. Returns their twin, or NULL if they are absent.
 */
char *heddle_settle_bytes(uintptr_t address, size_t size);

/* Faults and other signals on the other ranks (faults.c) */

void heddle_catch_faults(void);

/* Lent pages (lending.c). Rank 0 uses them from one thread at a time. */

void heddle_serve_fetch(Message *letter, Message *answer, int rank);
void heddle_serve_merge(Message *letter, int rank);
/* Notes that the rank's copy of a page, if it has one, is out of date. */
void heddle_outdate(uintptr_t page, int rank);
/* Finds the lent pages that rank 0 has changed. With `trusts_kernel`, it reads only those that may have been written.
 */
void heddle_find_changes(bool trusts_kernel);
/* Takes back the lent pages that the program can no longer read. */
void heddle_recall_unreadable(void);
/* Appends the rank's outdated pages: those that it is to drop, and the contents of the others. */
void heddle_put_news(Message *answer, int rank);
/* Copies pages of this process up to the first that cannot be read, and returns their number. */
size_t heddle_copy_pages(void *target, uintptr_t first, size_t count);

/* Whether that rank's copy is up to date, and there is no other. */
bool heddle_is_sole_borrower(uintptr_t page, int rank);
char *heddle_lent_twin(uintptr_t page);
/* Whether heddle_find_changes looks at these lent pages. */
void heddle_watch_lent(const Intervals *pages, bool watches);

/* Ceded pages (ceding.c). Rank 0 uses them while it is at home. */

/* On the main thread, around each region. */
void heddle_begin_ceding(bool is_allowed);
void heddle_end_ceding(void);
/* Returns whether the page is worth considering, with its contents before and after the merge. */
bool heddle_count_merge(uintptr_t page, int rank);
void heddle_consider_ceding(uintptr_t page, const void *before, const void *after);
/* At a barrier, once rank 0's changes are known: cedes pages to the rank, and appends them. */
void heddle_put_cessions(Message *answer, int rank);
void heddle_count_barrier(void);
/* Returns whether the page was ceded. */
bool heddle_reclaim_page(uintptr_t page);
/* With 0, from all ranks. */
void heddle_reclaim_from(int rank);

/* Writes that the kernel notes (watching.c) */

/* Appends those of the pages that may have been written since they were last listed. */
void heddle_list_written(Interval pages, Intervals *written);

/* Rank 0's service (home.c) */

typedef struct {
    sigset_t blocked;
    int saved_errno;
    bool is_outermost;
} HomeVisit;

/* One thread at a time is at home, where only it uses MPI, and no signal but a fault interrupts it. Visits may nest. */
HomeVisit heddle_enter_home(void);
void heddle_leave_home(const HomeVisit *visit);
/* Sends news to the ranks from 1 to below `ranks` that have threads, and serves them until they have left. */
void heddle_open_home(const int64_t *first_threads, const HeddleRegion *region);
/* Waits until they have all arrived, and sends them `word` and news. */
void heddle_hold_barrier(int64_t word);
/* Waits until they have left. Returns the seconds that their threads have worked. */
double heddle_close_home(void);
/* Serves a letter if there is one, for a thread that has nothing better to do. */
void heddle_lend_a_hand(void);

/* Atomic operations (atomics.c) */

void heddle_serve_atomic(Message *letter, Message *answer, int rank);
void heddle_team_flush(void);
/* Needs the letter. */
void heddle_unlock_at_home(void *lock);

/* Locks on the other ranks (leases.c) */

/* Returns whether the calling thread has got the lock without a letter. */
bool heddle_take_parked(const uint64_t *lock);
/* For a lock that rank 0 has just granted. */
void heddle_consider_lease(uint64_t *lock, double first_try, double last_try);
void heddle_park_or_return(uint64_t *lock);
/* Needs the letter. */
void heddle_return_parked(void);

/* Error paths on the other ranks (failing.c) */

void heddle_serve_print(Message *letter, Message *answer);

/* The heap (heap.c) */

void heddle_serve_allocation(Message *letter, Message *answer);
/* From now on, another rank may free the blocks that this one has allocated. */
void heddle_publish_blocks(void);
/* Gives back a parked lock, what this rank has written, and the blocks that it has freed. */
void heddle_release(void);
/* Frees the blocks that this rank has in stock. */
void heddle_return_stock(void);

/* Schedules (schedules.c) */

void heddle_serve_chunk(Message *letter, Message *answer);
/* On rank 0, while no thread is in a loop. */
void heddle_forget_loops(void);

/* The start (start.c) */

/* On rank 0: the threads of the ranks before each, and then of all. NULL if teams cannot span the ranks. */
const int64_t *heddle_threads_before(void);

/* Teams (teams.c) */

typedef struct {
    int64_t size, first, count; /* all its threads, and the numbers of this rank's */
    int32_t schedule, chunk;    /* of `schedule(runtime)` */
} Team;

typedef struct {
    const Team *team; /* or NULL */
    int64_t number;
    int64_t loops; /* that it has begun since the last barrier */
} Member;

extern _Thread_local Member heddle_member;

/* A barrier of the whole team. Returns the `word` of thread 0. */
int64_t heddle_meet(void *place, int32_t thread, int64_t word);

/* Counters and costs (paying.c) */

bool heddle_spreading_pays(HeddleRegion *region);
/* `seconds_alone` is what a run that has spread would have taken on rank 0, and negative for any other. */
void heddle_count_region(HeddleRegion *region, double seconds, double seconds_alone);

/* What a profile shows (tallies.c) */

typedef struct Tally {
    struct Tally *next;
    const HeddleRegion *region;
    uintptr_t code;
    const char *variable;
    int64_t faults, bytes;
} Tally;

extern const HeddleRegion *heddle_tallied_region;
/* For an access by the instruction at `code`, or with 0 by the region as a whole. */
Tally *heddle_tally_of(uintptr_t address, uintptr_t code);

#pragma GCC visibility pop

#endif
