/* The start and the end of a job. The other ranks never reach the program's own code. */
#include "runtime/cluster/mpi/ranks.h"

#include <errno.h>
#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void omp_set_num_threads(int count);

enum { MIRROR_BITS = 44 };

Ledger heddle_ledger = {.size = 1};
Mirror heddle_rank_mirror;
double *heddle_weights;
bool (*heddle_interrupt_ranks)(void);
static pid_t leader; /* which the child of a `vfork` is not, though it shares this memory */

void heddle_join_cluster(void)
{
}

static void read_weights(void)
{
    const char *text = getenv("HEDDLE_WEIGHTS"), *at = text;
    bool are_given = text && *text;
    double all = 0;
    heddle_weights = heddle_allocate((size_t)heddle_ledger.size, sizeof(double));
    for (int rank = 0; rank < heddle_ledger.size; rank++) {
        char *end = NULL;
        all += heddle_weights[rank] = are_given ? strtod(at, &end) : 1;
        bool is_last = rank == heddle_ledger.size - 1;
        if (are_given && (end == at || !(heddle_weights[rank] >= 0 && all < 1e15) ||
                          *(end += strspn(end, " ")) != (is_last ? '\0' : ',') || (is_last && all <= 0)))
            heddle_fail("HEDDLE_WEIGHTS is '%s', but must be the speeds of all %d ranks, as in '1,2,2'", text,
                        heddle_ledger.size);
        at = are_given ? end + 1 : at;
    }
    for (int rank = 0; rank < heddle_ledger.size; rank++)
        heddle_weights[rank] /= all;
}

/* Ranks that share a node share its cores and its GPUs. */
static void share_node(void)
{
    MPI_Comm node;
    int neighbours;
    cpu_set_t own, all;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &neighbours);
    MPI_Comm_rank(node, &heddle_first_device);
    CPU_ZERO(&own);
    sched_getaffinity(0, sizeof own, &own);
    MPI_Allreduce(&own, &all, sizeof own, MPI_BYTE, MPI_BOR, node);
    MPI_Comm_free(&node);
    if (!getenv("OMP_NUM_THREADS"))
        omp_set_num_threads((int)clamp(CPU_COUNT(&all) / neighbours, 1, CPU_COUNT(&own) ? CPU_COUNT(&own) : 1));
}

static void reserve_mirror(void)
{
    void *start = mmap(NULL, (size_t)1 << MIRROR_BITS, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        heddle_fail("rank %d cannot reserve address space for the program's memory: %s", heddle_ledger.rank,
                    strerror(errno));
    madvise(start, (size_t)1 << MIRROR_BITS, MADV_DONTDUMP);
    heddle_rank_mirror = (Mirror){(uintptr_t)start, ((uintptr_t)1 << MIRROR_BITS) - 1};
}

void heddle_serve_orders(void)
{
    heddle_own_mirror = heddle_rank_mirror;
    heddle_begin_span(NULL);
    for (Service *service;;) {
        Message *order = heddle_receive_order(&service);
        if (!service)
            break;
        Activity before = heddle_begin_activity(ACTIVITY_LAUNCHING);
        service(order);
        heddle_end_activity(before);
    }
    heddle_quit();
}

/* Adds up the counters, and ends MPI. Every rank calls it. */
static void finish_job(void)
{
    int64_t own[] = {heddle_traffic.to_device, heddle_traffic.from_device, heddle_traffic.between_ranks}, all[3] = {0},
            peak = heddle_peak_bytes();
    static int64_t *peaks;
    peaks = heddle_allocate((size_t)heddle_ledger.size, sizeof(int64_t));
    heddle_gather_recordings();
    MPI_Reduce(own, all, 3, MPI_INT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
    MPI_Gather(&peak, 1, MPI_INT64_T, peaks, 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
    heddle_traffic = (Traffic){all[0], all[1], all[2], heddle_ledger.size - 1, peaks + 1};
    heddle_ledger.size = 1;
    MPI_Finalize();
}

void heddle_quit(void)
{
    finish_job();
    _exit(EXIT_SUCCESS);
}

static void leave_alone(void)
{
    heddle_ledger.size = 1;
}

/* A crash must look as it does without MPI, and signals for the process must not reach MPI's threads. */
static void start_mpi(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    enum { FAULT_COUNT = sizeof faults / sizeof faults[0] };
    struct sigaction actions[FAULT_COUNT];
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    for (int i = 0; i < FAULT_COUNT; i++)
        sigaction(faults[i], NULL, &actions[i]);
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &(int){0});
    for (int i = 0; i < FAULT_COUNT; i++)
        sigaction(faults[i], &actions[i], NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* After `pthread_exit` in `main`, MPI's threads would keep the process alive. */
static void leave_with_thread(void *unused)
{
    (void)unused;
    heddle_leave_cluster();
}

/* Without a launcher there is one rank, which needs no MPI. So it is for a program that this one starts. */
__attribute__((constructor(103))) static void start_job(void)
{
    int has_started;
    MPI_Initialized(&has_started);
    if (has_started || getenv("HEDDLE_IN_JOB") ||
        !(getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMI_SIZE") || getenv("PMIX_RANK")))
        return;
    start_mpi();
    setenv("HEDDLE_IN_JOB", "1", true);
    MPI_Comm_rank(MPI_COMM_WORLD, &heddle_ledger.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &heddle_ledger.size);
    if (heddle_ledger.size == 1) {
        MPI_Finalize();
    } else {
        share_node();
        reserve_mirror();
        heddle_begin_recordings();
        if (heddle_ledger.rank)
            heddle_serve_orders();
        read_weights();
        heddle_read_grid();
        leader = getpid();
        pthread_atfork(NULL, NULL, leave_alone);
        pthread_key_t key;
        if (pthread_key_create(&key, leave_with_thread) == 0)
            pthread_setspecific(key, &heddle_ledger);
    }
    errno = 0;
}

/* Another thread may be in a span, and talking to the other ranks; then the launcher ends them. */
__attribute__((destructor(103))) void heddle_leave_cluster(void)
{
    if (heddle_ledger.size == 1 || getpid() != leader ||
        !(heddle_begin_span(NULL) || (heddle_interrupt_ranks && heddle_interrupt_ranks())))
        return;
    heddle_begin_order(NULL);
    heddle_send_order();
    finish_job();
}
