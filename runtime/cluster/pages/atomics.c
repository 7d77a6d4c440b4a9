/* Rank 0's threads use the processor's atomic instructions, so those of the others are carried out there too. */
#include "runtime/cluster/pages/pages.h"

#include <errno.h>
#include <math.h>
#include <string.h>

typedef struct {
    void *address;
    int64_t size, operation;
    uint64_t operand, expected;
    int64_t flags;
} Atomic;

/* The processors that Heddle runs on put the lowest byte first. */
typedef union {
    uint64_t bits;
    float narrow;
    double wide;
} Value;

/* The sum of two floats is the same when it is rounded to a double first. */
static uint64_t real_result(const Atomic *atomic, Value old)
{
    bool is_narrow = atomic->size == sizeof(float);
    const Value operand = {atomic->operand};
    double a = is_narrow ? old.narrow : old.wide, b = is_narrow ? operand.narrow : operand.wide;
    Value result = {.wide = atomic->operation == HEDDLE_ATOMIC_REAL_ADD        ? a + b
                            : atomic->operation == HEDDLE_ATOMIC_REAL_SUBTRACT ? a - b
                            : atomic->operation == HEDDLE_ATOMIC_REAL_MAX      ? fmax(a, b)
                                                                               : fmin(a, b)};
    if (is_narrow)
        result.narrow = (float)result.wide;
    return result.bits;
}

static uint64_t result_of(const Atomic *atomic, uint64_t old)
{
    uint64_t operand = atomic->operand, sign = UINT64_C(1) << ((8 * atomic->size) - 1);
    switch (atomic->operation) {
    case HEDDLE_ATOMIC_LOAD:
        return old;
    case HEDDLE_ATOMIC_SWAP:
        return operand;
    case HEDDLE_ATOMIC_COMPARE_AND_SWAP:
        return old == atomic->expected ? operand : old;
    case HEDDLE_ATOMIC_ADD:
        return old + operand;
    case HEDDLE_ATOMIC_SUBTRACT:
        return old - operand;
    case HEDDLE_ATOMIC_AND:
        return old & operand;
    case HEDDLE_ATOMIC_NAND:
        return ~(old & operand);
    case HEDDLE_ATOMIC_OR:
        return old | operand;
    case HEDDLE_ATOMIC_XOR:
        return old ^ operand;
    case HEDDLE_ATOMIC_MAX:
        return (old ^ sign) > (operand ^ sign) ? old : operand;
    case HEDDLE_ATOMIC_MIN:
        return (old ^ sign) < (operand ^ sign) ? old : operand;
    case HEDDLE_ATOMIC_UNSIGNED_MAX:
        return old > operand ? old : operand;
    case HEDDLE_ATOMIC_UNSIGNED_MIN:
        return old < operand ? old : operand;
    default:
        return real_result(atomic, (Value){old});
    }
}

#define DEFINE_APPLY(bits)                                                           \
    static uint64_t apply_##bits(const Atomic *atomic)                               \
    {                                                                                \
        _Atomic uint##bits##_t *place = atomic->address;                             \
        uint##bits##_t old = *place, result;                                         \
        do                                                                           \
            result = (uint##bits##_t)result_of(atomic, old);                         \
        while (result != old && !atomic_compare_exchange_weak(place, &old, result)); \
        return old;                                                                  \
    }

DEFINE_APPLY(8)
DEFINE_APPLY(16)
DEFINE_APPLY(32)
DEFINE_APPLY(64)

static uint64_t apply(const Atomic *atomic)
{
    static uint64_t (*const by_size[])(const Atomic *) = {apply_8, apply_16, apply_32, apply_64};
    return by_size[__builtin_ctzll((uint64_t)atomic->size)](atomic);
}

static bool acquires(const Atomic *atomic, uint64_t old)
{
    return atomic->flags & HEDDLE_ATOMIC_ACQUIRES ||
           (atomic->flags & HEDDLE_ATOMIC_ACQUIRES_IF_EQUAL && old == atomic->expected);
}

void heddle_serve_atomic(Message *letter, Message *answer, int rank)
{
    const Atomic *atomic = heddle_take(letter, sizeof(Atomic));
    heddle_reclaim_page(page_of((uintptr_t)atomic->address));
    uint64_t old = apply(atomic);
    /* The rank puts a value into its copy that the twin here may never have. */
    heddle_outdate(page_of((uintptr_t)atomic->address), rank);
    if (!(atomic->flags & HEDDLE_ATOMIC_IS_UNREAD))
        heddle_put_word(answer, (int64_t)old);
    if (acquires(atomic, old)) {
        heddle_find_changes(true);
        heddle_put_news(answer, rank);
    }
}

/* A relaxed update whose result is unread travels with the next letter. The rank's copy gets the result too, since the
 * thread may read it without an atomic operation. */
static uint64_t send_home(const Atomic *atomic)
{
    size_t size = (size_t)atomic->size;
    heddle_return_parked();
    heddle_publish_blocks();
    if (atomic->flags & HEDDLE_ATOMIC_RELEASES)
        heddle_release();
    char *twin = heddle_settle_bytes((uintptr_t)atomic->address, size);
    heddle_put(heddle_request(REQUEST_ATOMIC), atomic, sizeof(Atomic));
    Message *answer = atomic->flags & HEDDLE_ATOMIC_IS_UNREAD ? NULL : heddle_ask();
    uint64_t old = answer ? (uint64_t)heddle_take_word(answer) : 0;
    if (twin && !answer)
        memcpy(&old, twin, size);
    uint64_t result = result_of(atomic, old);
    if (twin)
        memcpy(atomic->address, memcpy(twin, &result, size), size);
    if (answer && acquires(atomic, old))
        heddle_take_news(answer);
    if (!answer && (atomic->operation == HEDDLE_ATOMIC_SWAP || atomic->flags & HEDDLE_ATOMIC_RELEASES))
        heddle_post();
    return old;
}

void heddle_unlock_at_home(void *lock)
{
    send_home(&(Atomic){lock, sizeof(uint64_t), HEDDLE_ATOMIC_SWAP,
                        .flags = HEDDLE_ATOMIC_RELEASES | HEDDLE_ATOMIC_IS_UNREAD});
}

uint64_t heddle_team_atomic(void *address, int64_t size, int64_t operation, uint64_t operand, uint64_t expected,
                            int64_t flags)
{
    const Atomic atomic = {address,   size,
                           operation, operand,
                           expected,  flags & HEDDLE_ATOMIC_ACQUIRES ? flags & ~HEDDLE_ATOMIC_IS_UNREAD : flags};
    if (!heddle_is_far((uintptr_t)address))
        return apply(&atomic);
    int saved_errno = errno;
    heddle_begin_letter();
    uint64_t old = send_home(&atomic);
    heddle_end_letter();
    errno = saved_errno;
    return old;
}

void heddle_team_flush(void)
{
    atomic_thread_fence(memory_order_seq_cst);
    if (!heddle_team_is_away) {
        heddle_lend_a_hand();
        return;
    }
    int saved_errno = errno;
    heddle_begin_letter();
    heddle_release();
    heddle_request(REQUEST_ACQUIRE);
    heddle_take_news(heddle_ask());
    heddle_end_letter();
    errno = saved_errno;
}
