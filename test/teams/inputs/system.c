// Meets the system in the way that its argument names, after other ranks have taken part in a region.
#include <assert.h>
#include <fcntl.h>
#include <omp.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <unistd.h>

enum { SIZE = 1 << 17, PAGE = 4096 };

static unsigned char buffer[SIZE], *guarded;
static sigjmp_buf recovery;
static volatile sig_atomic_t has_rung;
static int *volatile nowhere;

static long sum_by_last(const unsigned char *bytes, int size)
{
    long sum = 0;
#pragma omp parallel reduction(+ : sum)
    for (int i = 0; i < size && omp_get_thread_num() == omp_get_num_threads() - 1; i++)
        sum += bytes[i];
    return sum;
}

static void recover(int number)
{
    siglongjmp(recovery, number);
}

static void mend(int number, siginfo_t *information, void *context)
{
    if (information->si_addr != guarded || mprotect(guarded, PAGE, PROT_READ) != 0)
        _exit(9);
}

static void give_up(int number)
{
    write(STDOUT_FILENO, "caught\n", 7);
    _exit(7);
}

static void ring(int number)
{
    has_rung = 1;
}

static void use_files(void)
{
    int file = open("scratch", O_RDWR | O_CREAT, 0600);
#pragma omp parallel
    {
        if (omp_get_thread_num() == omp_get_num_threads() - 1)
            memset(buffer, 3, SIZE / 2);
#pragma omp barrier
#pragma omp master
        printf("wrote %zd\n", write(file, buffer, SIZE / 2));
    }
    printf("before %ld\n", sum_by_last(buffer, SIZE));
    printf("read %zd\n", pread(file, buffer + SIZE / 2, SIZE / 2, 0));
    printf("after %ld\n", sum_by_last(buffer, SIZE));
}

static void use_handlers(void)
{
    signal(SIGSEGV, recover);
    if (!sigsetjmp(recovery, 1))
        *nowhere = 1;
    guarded = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    guarded[5] = 42;
    mprotect(guarded, PAGE, PROT_NONE);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = mend, .sa_flags = SA_SIGINFO}, NULL);
    printf("mended %ld\n", sum_by_last(guarded, 1) + sum_by_last(guarded, PAGE));
    signal(SIGALRM, ring);
    ualarm(20000, 0);
#pragma omp parallel
    while (!has_rung && omp_get_thread_num())
        continue;
    puts("rung");
}

static void go_wrong(const char *way)
{
#pragma omp parallel
    if (omp_get_thread_num() == omp_get_num_threads() - 1) {
        assert(strcmp(way, "asserts") != 0);
        if (strcmp(way, "exits") == 0) {
            printf("thread %d gives up\n", omp_get_thread_num());
            fprintf(stderr, "for %s\n", "good");
            exit(5);
        }
        buffer[0] = (unsigned char)*nowhere;
    }
}

static void report(void)
{
    printf("left %d\n", buffer[0]);
}

static void leave(int number)
{
    exit(0);
}

// The threads that do not leave would never stop.
static void succeed(int leaver)
{
    atexit(report);
    buffer[0] = leaver != 1;
#pragma omp parallel
    {
        if (omp_get_thread_num() == leaver) {
            buffer[0] = 1;
            exit(0);
        }
#pragma omp master
        if (leaver < 0)
            ualarm(50000, 0);
        for (volatile int goes_on = omp_get_thread_num(); goes_on;)
            continue;
    }
}

// The last thread never synchronizes again.
static void await_update(void)
{
    int count = 0;
#pragma omp parallel
    {
        for (int seen = omp_get_thread_num(); !seen;) {
#pragma omp atomic read
            seen = count;
        }
        if (omp_get_thread_num() == 0)
            exit(0);
#pragma omp atomic
        count++;
        for (volatile int goes_on = 1; goes_on;)
            continue;
    }
}

int main(int count, char **words)
{
    const char *way = words[count - 1];
    printf("%ld\n", sum_by_last(buffer, SIZE));
    fflush(stdout);
    if (strcmp(way, "works") == 0) {
        use_files();
        use_handlers();
        printf("restarted %d %d\n", getenv("HEDDLE_RESTARTED") || getenv("HEDDLE_PADDING"), personality(~0U));
        return 0;
    }
    if (strcmp(way, "catches") == 0)
        signal(SIGSEGV, give_up);
    if (strcmp(way, "times_out") == 0) {
        signal(SIGALRM, leave);
        succeed(-1);
    }
    if (strncmp(way, "succeeds", 8) == 0)
        succeed(!way[8]);
    if (strcmp(way, "polls") == 0)
        await_update();
    go_wrong(way);
}
