/* Gives the executable the same address on all ranks, and keeps all else of rank 0 apart from all else of the others.
 *
 * Before any constructor runs, each rank executes itself again without randomized addresses. The other ranks ask for
 * the kernel's older layout, which maps from a third of the address space upwards. All stacks start at the top, so rank
 * 0 pads its environment to put its own below the arguments and the environment of the others. */
#include "runtime/cluster/pages/pages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <unistd.h>

#define RESTART_MARK "HEDDLE_RESTARTED="
#define PADDING_MARK "HEDDLE_PADDING="
#define PRIVATE_BEGIN ((uintptr_t)0x2000 << 32)
#define PRIVATE_END ((uintptr_t)0x5000 << 32)

enum { PADDING_BYTES = 32 << 10, LOWEST_ADDRESS = 1 << 16, STACK_FOR_STARTING = 64 << 20, MOST_GAPS = 4 };

extern const char __ehdr_start[]; /* NOLINT(bugprone-reserved-identifier): the linker's name */

static uintptr_t stack_end;
static Interval gaps[MOST_GAPS];
static Intervals vacant = {gaps, 0, MOST_GAPS};

bool heddle_is_private(uintptr_t address)
{
    return address >= PRIVATE_BEGIN && address < PRIVATE_END;
}

/* The C library does not know the environment yet. */
static char **find_variable(char **environment, const char *mark)
{
    while (*environment && strncmp(*environment, mark, strlen(mark)) != 0)
        environment++;
    return environment;
}

/* This process's rank among several, or -1. */
static long launched_rank(char **environment)
{
    static const char *const marks[] = {"OMPI_COMM_WORLD_RANK=", "PMIX_RANK=", "PMI_RANK="};
    const char *size = *find_variable(environment, "OMPI_COMM_WORLD_SIZE=");
    if (*find_variable(environment, "HEDDLE_IN_JOB=") || (size && strcmp(strchr(size, '='), "=1") == 0))
        return -1;
    for (size_t i = 0; i < sizeof marks / sizeof marks[0]; i++) {
        const char *variable = *find_variable(environment, marks[i]);
        if (variable)
            return strtol(variable + strlen(marks[i]), NULL, 10);
    }
    return -1;
}

static size_t count_words(char **words, size_t *bytes)
{
    size_t count = 0;
    for (; words[count]; count++)
        *bytes += strlen(words[count]) + 1 + sizeof(char *);
    return count;
}

/* Returns if the system refuses. */
static void restart(char **arguments, char **environment, long rank)
{
    size_t bytes = 0, count = count_words(environment, &bytes);
    count_words(arguments, &bytes);
    size_t paddings = rank ? 0 : 2 + (bytes / PADDING_BYTES);
    char mark[sizeof RESTART_MARK + 16], padding[PADDING_BYTES], *longer[count + paddings + 2];
    int persona = personality(UINT32_MAX);
    snprintf(mark, sizeof mark, RESTART_MARK "%d", persona);
    memset(padding, '.', sizeof padding - 1);
    padding[sizeof padding - 1] = '\0';
    memcpy(padding, PADDING_MARK, sizeof PADDING_MARK - 1);
    memcpy((void *)longer, (void *)environment, count * sizeof(char *));
    longer[count++] = mark;
    while (paddings--)
        longer[count++] = padding;
    longer[count] = NULL;
    if (personality((unsigned)persona | ADDR_NO_RANDOMIZE | (rank ? ADDR_COMPAT_LAYOUT : 0)) < 0)
        return;
    execve((const char *)getauxval(AT_EXECFN), arguments, longer);
    personality((unsigned)persona);
}

/* Nothing has been allocated yet. With the heap's usual place taken, `malloc` maps its memory too. */
static void reserve_gaps(uintptr_t own_stack)
{
    Interval image = {(uintptr_t)__ehdr_start, page_of((uintptr_t)sbrk(0) + PAGE - 1)},
             private = {PRIVATE_BEGIN, PRIVATE_END};
    const Interval lower = image.begin < private.begin ? image : private,
                   upper = image.begin < private.begin ? private : image;
    if (!heddle_is_private(getauxval(AT_BASE)) || lower.end > upper.begin || own_stack > ADDRESS_END)
        return;
    heddle_add_interval(&vacant, LOWEST_ADDRESS, lower.begin);
    heddle_add_interval(&vacant, lower.end, upper.begin);
    heddle_add_interval(&vacant, upper.end, own_stack);
    for (const Interval *gap = gaps; gap < gaps + vacant.count; gap++)
        if (mmap((void *)gap->begin, gap->end - gap->begin - (gap->end == own_stack ? STACK_FOR_STARTING : 0),
                 PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED)
            vacant.count = 0;
}

static void arrange_addresses(int argument_count, char **arguments, char **environment)
{
    (void)argument_count;
    long rank = launched_rank(environment);
    char **mark = find_variable(environment, RESTART_MARK);
    if (rank < 0 || getpagesize() != PAGE)
        return;
    if (!*mark) {
        restart(arguments, environment, rank);
        return;
    }
    personality(strtoul(*mark + strlen(RESTART_MARK), NULL, 10));
    stack_end = (uintptr_t)*mark;
    *mark = NULL;
    if (rank)
        reserve_gaps(page_of((uintptr_t)arguments - sizeof(long)));
}

__attribute__((used, section(".preinit_array"))) static void (*const first_of_all)(int, char **,
                                                                                   char **) = arrange_addresses;

bool heddle_describe_layout(Layout *layout)
{
    *layout = (Layout){(uintptr_t)__ehdr_start, stack_end};
    return stack_end && !heddle_is_private(getauxval(AT_BASE)) && !heddle_is_private(heddle_rank_mirror.start);
}

const Intervals *heddle_vacant_addresses(const Layout *layout)
{
    bool fits =
        vacant.count && layout->image == (uintptr_t)__ehdr_start && layout->stack_end <= gaps[vacant.count - 1].end;
    return fits ? &vacant : NULL;
}
