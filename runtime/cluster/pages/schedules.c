/* The schedules of worksharing loops and sections. Rank 0 counts the iterations that dynamic ones have given out. */
#include "runtime/cluster/pages/pages.h"

#include <errno.h>
#include <pthread.h>

/* The numbers that the compiler and `omp_get_schedule` have for them. */
enum {
    STATIC_CHUNKED = 33,
    STATIC = 34,
    DYNAMIC = 35,
    GUIDED = 36,
    RUNTIME = 37,
    GUIDED_SIMD = 46,
    RUNTIME_SIMD = 47,
    MODIFIERS = 3 << 29,
    RUNTIME_STATIC = 1,
    RUNTIME_DYNAMIC = 2,
    RUNTIME_GUIDED = 3,
};

/* A thread of another rank takes several chunks at once while they are less than this part of its share of the rest. */
enum { REMOTE_SHARES = 64 };

/* Holds any bound of any type of counter. */
typedef __int128 Bound;

typedef struct {
    Bound first, step;
    int64_t trips, chunk;
    int schedule;
    int64_t number; /* among the loops since the last barrier */
    int64_t taken;  /* chunks of a static schedule */
} Loop;

typedef struct {
    int64_t loop, trips, chunk;
    int64_t parts; /* if not 0, it takes one of so many parts of the rest, where that is more than a chunk */
} Claim;

static _Thread_local Loop current;
static pthread_mutex_t counting = PTHREAD_MUTEX_INITIALIZER;
static int64_t *given;
static size_t loop_count, loop_capacity;

void heddle_forget_loops(void)
{
    loop_count = 0;
}

static Span give_chunk(const Claim *claim)
{
    pthread_mutex_lock(&counting);
    given = heddle_reserve(given, &loop_capacity, (size_t)claim->loop + 1, sizeof *given);
    while (loop_count <= (size_t)claim->loop)
        given[loop_count++] = 0;
    int64_t begin = given[claim->loop], rest = claim->trips - begin,
            chunks = claim->parts ? rest / claim->parts / claim->chunk : 0;
    Span span = {begin, given[claim->loop] += clamp((chunks ? chunks : 1) * claim->chunk, 0, rest)};
    pthread_mutex_unlock(&counting);
    return span;
}

void heddle_serve_chunk(Message *letter, Message *answer)
{
    const Span span = give_chunk(heddle_take(letter, sizeof(Claim)));
    heddle_put(answer, &span, sizeof span);
}

static Span claim_chunk(const Loop *loop)
{
    int64_t shares = loop->schedule == GUIDED ? 2 : heddle_team_is_away ? REMOTE_SHARES : 0;
    const Claim claim = {loop->number, loop->trips, loop->chunk, shares * heddle_member.team->size};
    if (!heddle_team_is_away)
        return give_chunk(&claim);
    int saved_errno = errno;
    heddle_begin_letter();
    heddle_put(heddle_request(REQUEST_CHUNK), &claim, sizeof claim);
    const Span span = *(const Span *)heddle_take(heddle_ask(), sizeof(Span));
    heddle_end_letter();
    errno = saved_errno;
    return span;
}

static Loop describe_loop(int schedule, Bound first, Bound last, Bound step, int64_t chunk)
{
    const Team *team = heddle_member.team;
    schedule &= ~MODIFIERS;
    if (schedule == RUNTIME || schedule == RUNTIME_SIMD) {
        int kind = team->schedule & INT32_MAX;
        chunk = team->chunk;
        schedule = kind == RUNTIME_DYNAMIC               ? DYNAMIC
                   : kind == RUNTIME_GUIDED              ? GUIDED
                   : kind == RUNTIME_STATIC && chunk > 0 ? STATIC_CHUNKED
                                                         : STATIC;
    }
    int64_t trips = (step > 0 ? last < first : last > first) ? 0 : (int64_t)((last - first) / step) + 1;
    return (Loop){first, step, trips, clamp(chunk, 1, trips ? trips : 1), schedule == GUIDED_SIMD ? GUIDED : schedule};
}

/* The thread's next iterations. Any schedule that is not known here is static, with chunks. */
static Span next_chunk(Loop *loop)
{
    int64_t size = heddle_member.team->size, number = heddle_member.number, trips = loop->trips;
    if (loop->schedule == DYNAMIC || loop->schedule == GUIDED)
        return claim_chunk(loop);
    int64_t round = loop->taken++;
    if (loop->schedule == STATIC) {
        int64_t begin = (number * (trips / size)) + clamp(number, 0, trips % size);
        return round ? (Span){0} : (Span){begin, begin + (trips / size) + (number < trips % size)};
    }
    Bound begin = (Bound)((round * size) + number) * loop->chunk;
    return begin >= trips ? (Span){0}
                          : (Span){(int64_t)begin, (int64_t)begin + clamp(loop->chunk, 1, trips - (int64_t)begin)};
}

/* The compiled loop cuts each chunk off at the last iteration, and finds the next by adding the stride. */
static Span first_static_chunk(Loop *loop, int32_t *is_last, int64_t *stride)
{
    int64_t size = heddle_member.team->size, chunks = (loop->trips + loop->chunk - 1) / loop->chunk;
    Span span = next_chunk(loop);
    bool is_empty = span.begin == span.end;
    *stride = loop->schedule == STATIC ? loop->trips : loop->chunk * clamp(chunks, 1, size);
    *is_last =
        !is_empty && (loop->schedule == STATIC ? span.end == loop->trips : (chunks - 1) % size == heddle_member.number);
    return is_empty ? (Span){loop->trips, loop->trips} : span;
}

#define DEFINE_SCHEDULES(suffix, Counter, Step)                                                                    \
    void heddle_team_for_static_init_##suffix(void *place, int32_t thread, int32_t schedule, int32_t *is_last,     \
                                              Counter *first, Counter *last, Step *stride, Step step, Step chunk)  \
    {                                                                                                              \
        (void)place, (void)thread;                                                                                 \
        /* Flang ends a loop without iterations at -1, though its counter is unsigned. */                          \
        Loop loop =                                                                                                \
            describe_loop(schedule, *first, !*first && *last == (Counter) - 1 ? -1 : (Bound) * last, step, chunk); \
        int64_t iterations;                                                                                        \
        Span span = first_static_chunk(&loop, is_last, &iterations);                                               \
        *stride = (Step)(loop.step * iterations);                                                                  \
        if (loop.trips) {                                                                                          \
            *first = (Counter)(loop.first + (loop.step * span.begin));                                             \
            *last = (Counter)(loop.first + (loop.step * (span.end - 1)));                                          \
        }                                                                                                          \
    }                                                                                                              \
                                                                                                                   \
    void heddle_team_dispatch_init_##suffix(void *place, int32_t thread, int32_t schedule, Counter first,          \
                                            Counter last, Step step, Step chunk)                                   \
    {                                                                                                              \
        (void)place, (void)thread;                                                                                 \
        current = describe_loop(schedule, first, last, step, chunk);                                               \
        current.number = heddle_member.loops++;                                                                    \
    }                                                                                                              \
                                                                                                                   \
    int32_t heddle_team_dispatch_next_##suffix(void *place, int32_t thread, int32_t *is_last, Counter *first,      \
                                               Counter *last, Step *stride)                                        \
    {                                                                                                              \
        (void)place, (void)thread;                                                                                 \
        Span span = next_chunk(&current);                                                                          \
        if (span.begin == span.end)                                                                                \
            return 0;                                                                                              \
        *is_last = span.end == current.trips;                                                                      \
        *first = (Counter)(current.first + (current.step * span.begin));                                           \
        *last = (Counter)(current.first + (current.step * (span.end - 1)));                                        \
        *stride = (Step)current.step;                                                                              \
        return 1;                                                                                                  \
    }

DEFINE_SCHEDULES(4, int32_t, int32_t)
DEFINE_SCHEDULES(4u, uint32_t, int32_t)
DEFINE_SCHEDULES(8, int64_t, int64_t)
DEFINE_SCHEDULES(8u, uint64_t, int64_t)
