/* Call stacks, and the timer that samples them. Sampling leaves the program's code as it is, however short its loops.
 */
#include "runtime/profile/recorder.h"

#include <errno.h>
#include <execinfo.h>
#include <inttypes.h>
#include <link.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { DEEPEST_STACK = 128, MOST_STACKS = 1 << 16, MOST_FRAMES = 1 << 21, BUCKETS = 1 << 12 };
/* The kernel rounds this up to its tick. */
enum { NANOSECONDS_PER_SAMPLE = 1000000 };
/* Programs hardly use it, and it is ignored where they reset its handler. */
enum { SAMPLE_SIGNAL = SIGURG };

/* Its frames are those in the executable, innermost first, as the addresses that its file has. */
typedef struct {
    int next; /* in its bucket, plus one */
    int account, first_frame, depth;
    bool is_in_kernel;
    Costs costs;
} Stack;

static struct {
    uintptr_t bias, begin, end;
} executable;

static Stack *stacks;
static uintptr_t *frames;
static int *buckets, stack_count, frame_count;
static timer_t timer;
static bool has_timer;

/* The executable is the first that is visited. */
static int note_executable(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    executable.bias = object->dlpi_addr;
    executable.begin = UINTPTR_MAX;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part != object->dlpi_phdr + object->dlpi_phnum; part++) {
        uintptr_t begin = object->dlpi_addr + part->p_vaddr, end = begin + part->p_memsz;
        if (part->p_type == PT_LOAD && part->p_flags & PF_X) {
            executable.begin = begin < executable.begin ? begin : executable.begin;
            executable.end = end > executable.end ? end : executable.end;
        }
    }
    return 1;
}

static bool is_own_code(uintptr_t address)
{
    return address >= executable.begin && address < executable.end;
}

bool heddle_is_in_executable(void)
{
    dl_iterate_phdr(note_executable, NULL);
    return is_own_code((uintptr_t)note_executable);
}

uintptr_t heddle_own_code_at(uintptr_t code)
{
    void *returns[DEEPEST_STACK];
    if (!executable.end)
        dl_iterate_phdr(note_executable, NULL);
    if (is_own_code(code))
        return code - executable.bias;
    bool is_outside_handler = false;
    for (int i = 0, count = backtrace(returns, DEEPEST_STACK); i < count; i++) {
        is_outside_handler |= (uintptr_t)returns[i] == code;
        if (is_outside_handler && is_own_code((uintptr_t)returns[i]))
            return (uintptr_t)returns[i] - 1 - executable.bias;
    }
    return 0;
}

static void on_timer(int signal)
{
    (void)signal;
    int saved_errno = errno;
    heddle_sample();
    errno = saved_errno;
}

/* A timer of the thread's processor time interrupts no sleep and no wait for input. */
void heddle_start_sampling(void)
{
    /* The first call loads the unwinder, which a signal handler must not do. */
    backtrace((void *[1]){0}, 1);
    stacks = heddle_map_records(MOST_STACKS, sizeof(Stack));
    frames = heddle_map_records(MOST_FRAMES + DEEPEST_STACK, sizeof(uintptr_t));
    buckets = heddle_map_records(BUCKETS, sizeof(int));
    sigaction(SAMPLE_SIGNAL, &(struct sigaction){.sa_handler = on_timer, .sa_flags = SA_RESTART}, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLE_SIGNAL, ._sigev_un._tid = gettid()};
    const struct timespec period = {0, NANOSECONDS_PER_SAMPLE};
    has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0;
    if (has_timer)
        timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
}

void heddle_stop_sampling(void)
{
    if (has_timer)
        timer_delete(timer);
    has_timer = false;
}

int heddle_present_stack(int account, bool is_in_kernel)
{
    void *returns[DEEPEST_STACK];
    if (!stacks)
        return NO_STACK;
    uintptr_t *own = frames + frame_count, hash = (uintptr_t)account;
    int depth = 0;
    for (int i = 0, count = backtrace(returns, DEEPEST_STACK); i < count; i++)
        if (is_own_code((uintptr_t)returns[i])) {
            own[depth] = (uintptr_t)returns[i] - 1 - executable.bias;
            hash = (hash * 31) + own[depth++];
        }
    int *bucket = &buckets[hash % BUCKETS];
    for (int known = *bucket; known--; known = stacks[known].next) {
        const Stack *stack = &stacks[known];
        if (stack->account == account && stack->is_in_kernel == is_in_kernel && stack->depth == depth &&
            memcmp(frames + stack->first_frame, own, (size_t)depth * sizeof *own) == 0)
            return known;
    }
    if (stack_count == MOST_STACKS || frame_count + depth > MOST_FRAMES)
        return NO_STACK;
    stacks[stack_count] = (Stack){*bucket, account, frame_count, depth, is_in_kernel};
    frame_count += depth;
    *bucket = ++stack_count;
    return stack_count - 1;
}

void heddle_charge_stack(int stack, const Costs *costs)
{
    if (stack != NO_STACK)
        heddle_add_costs(&stacks[stack].costs, costs, 1);
}

void heddle_print_stacks(FILE *file)
{
    for (int number = 0; number < stack_count; number++) {
        const Stack *stack = &stacks[number];
        fprintf(file, "%s\n  {\"account\": %d, \"frames\": [", number ? "," : "", stack->account);
        for (int i = 0; i < stack->depth; i++)
            fprintf(file, "%s%" PRIuPTR, i ? "," : "", frames[stack->first_frame + i]);
        fputs("], ", file);
        if (stack->is_in_kernel)
            fprintf(file, "\"samples\": %.0f", stack->costs.seconds[ACTIVITY_USEFUL]);
        else
            heddle_print_costs(file, &stack->costs);
        fputc('}', file);
    }
}
