/* Before the program's constructors, the ranks find out whether they can share its memory. */
#include "runtime/cluster/pages/pages.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <mpi.h>
#include <stdlib.h>

int omp_get_max_threads(void);
int omp_get_thread_limit(void);

enum { EXTRA_STACK = 64 << 20 };

int64_t heddle_ranks_share;
static int64_t *threads_before;

const int64_t *heddle_threads_before(void)
{
    return heddle_ledger.size > 1 ? threads_before : NULL;
}

static void report_threads(int64_t own, int64_t *all)
{
    MPI_Gather(&own, 1, MPI_INT64_T, all, 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
}

static void serve_on_new_stack(void *vacant)
{
    bool is_ready = heddle_protect_pages(vacant);
    heddle_catch_faults();
    heddle_ranks_share = true;
    report_threads(is_ready ? omp_get_max_threads() : 0, NULL);
    heddle_end_activity(ACTIVITY_SEQUENTIAL);
    heddle_serve_orders();
}

/* The rank leaves its first stack for good, since rank 0's has those addresses. */
static void prepare_rank(Message *order)
{
    const Intervals *vacant = heddle_vacant_addresses(heddle_take(order, sizeof(Layout)));
    if (vacant)
        heddle_run_with_stack(EXTRA_STACK, heddle_stack_size(), serve_on_new_stack, (void *)vacant);
    report_threads(0, NULL);
}

/* Code that is linked into the executable may hand out pointers to variables of its own, which are not shared. */
static const char *static_import(void)
{
    Dl_info executable, found;
    dladdr(&heddle_shared_program, &executable);
    for (int64_t i = 0; i < heddle_shared_program.import_count; i++) {
        const char *name = heddle_shared_program.imports[i];
        if (!dladdr(dlsym(RTLD_DEFAULT, name), &found) || found.dli_fbase == executable.dli_fbase)
            return name;
    }
    return NULL;
}

/* Returns whether all are ready. */
static bool prepare_ranks(void)
{
    Layout layout;
    char page[PAGE];
    if (!heddle_describe_layout(&layout) || !heddle_copy_pages(page, layout.image, 1) || !heddle_begin_span(NULL))
        return false;
    int64_t *before = heddle_allocate((size_t)heddle_ledger.size + 1, sizeof(int64_t));
    heddle_put(heddle_begin_order(prepare_rank), &layout, sizeof layout);
    heddle_send_order();
    report_threads(omp_get_max_threads(), before + 1);
    heddle_end_span();
    bool are_ready = true;
    for (int rank = 0; rank < heddle_ledger.size; rank++) {
        are_ready &= before[rank + 1] > 0;
        before[rank + 1] += before[rank];
    }
    if (are_ready)
        threads_before = before;
    else
        free(before);
    return are_ready;
}

#define WARNING "heddle: OpenMP regions run on rank 0 alone, since "

__attribute__((constructor(105))) static void start_sharing(void)
{
    if (heddle_ledger.size == 1)
        return;
    const char *import = static_import();
    if (import)
        fprintf(stderr, WARNING "'%s' is linked into the executable, but Heddle has not seen its code\n", import);
    else if (omp_get_thread_limit() < INT_MAX)
        fputs(WARNING "OMP_THREAD_LIMIT is set\n", stderr);
    else if (heddle_shared_program.version > HEDDLE_TEAM_ABI_VERSION || !prepare_ranks())
        fputs(WARNING "the system does not let the ranks have equal addresses\n", stderr);
    heddle_ranks_share = threads_before != NULL;
    errno = 0;
}
