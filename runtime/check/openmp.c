/* OpenMP's loops, of which one thread runs all iterations. */
#include "runtime/check/internal.h"

#include <string.h>
#include <sys/single_threaded.h>

enum { DEEPEST_TEAM = 64 };

typedef struct {
    uint64_t births; /* before it */
    bool is_alone;
} Team;

int lock_depth, static_depth;
bool knows_thread_number;

static Team teams[DEEPEST_TEAM];
static int team_count;
static bool is_ordered;
/* A schedule deals out chunks, and the loop is entered once for each. */
static const HeddleLoop *resumable;

void heddle_watch_team(int64_t event)
{
    if (!is_watched_thread)
        return;
    switch (event) {
    case HEDDLE_TEAM_BEGINS:
    case HEDDLE_LONE_TEAM_BEGINS:
        report_activity();
        /* Or C++'s library would count references without atomics. */
        __libc_single_threaded = false;
        if (team_count < DEEPEST_TEAM)
            teams[team_count] = (Team){birth_count, event == HEDDLE_LONE_TEAM_BEGINS};
        knows_thread_number &= team_count++ > 0;
        break;
    case HEDDLE_TEAM_ENDS:
        team_count -= team_count > 0;
        knows_thread_number &= team_count > 0;
        break;
    case HEDDLE_LOCKS:
        lock_depth++;
        break;
    case HEDDLE_UNLOCKS:
        lock_depth -= lock_depth > 0;
        break;
    case HEDDLE_BEGINS_STATIC:
    case HEDDLE_ENDS_STATIC:
        static_depth += event == HEDDLE_BEGINS_STATIC ? 1 : -1;
        break;
    case HEDDLE_SHARES_LOOP:
        resumable = NULL;
        break;
    case HEDDLE_ORDERS_ITERATIONS:
    case HEDDLE_ENDS_ORDER:
        is_ordered = event == HEDDLE_ORDERS_ITERATIONS;
        break;
    default:
        knows_thread_number = team_count > 0;
    }
}

void enter_shared_loop(const HeddleLoop *loop)
{
    bool is_shared = loop->kind == HEDDLE_WORKSHARING_LOOP;
    const Team *team = team_count && team_count <= DEEPEST_TEAM ? &teams[team_count - 1] : NULL;
    if (is_shared && (!team || team->is_alone || is_ordered))
        return;
    if (loop == resumable && frame_count < MOST_LAYERS && frames[frame_count].loop == loop) {
        frame_count++;
        return;
    }
    Frame *frame = push_frame(OPENMP_FRAME, loop, (int)loop->counter_count);
    if (frame && is_shared) {
        frame->shared_births = team->births;
        resumable = loop;
    }
}

typedef struct {
    const HeddleVariable *copy;
    const Object **best;
} Search;

static void consider(Object *object, const void *context)
{
    const Search *search = context;
    const HeddleVariable *variable = object->variable;
    bool is_visible = variable->storage == HEDDLE_STATIC_STORAGE ||
                      (variable->storage == HEDDLE_LOCAL_STORAGE &&
                       strcmp(variable->place.function, search->copy->place.function) == 0);
    if (is_visible && !variable->rank && strcmp(variable->name, search->copy->name) == 0 &&
        (!*search->best || object->serial > (*search->best)->serial))
        *search->best = object;
}

Object *original_of(const Object *copy)
{
    static Map originals;
    const HeddleVariable *variable = map_get(&originals, copy->variable);
    if (!variable) {
        const Object *best = NULL;
        visit_objects(consider, &(Search){copy->variable, &best});
        /* A static variable of another function or file may have the name too. */
        bool is_meant = best && (best->variable->storage == HEDDLE_LOCAL_STORAGE ||
                                 strcmp(best->variable->place.file, copy->variable->place.file) == 0);
        map_put(lasting_arena(), &originals, copy->variable, variable = is_meant ? best->variable : copy->variable);
    }
    Object *object = variable->state;
    return object != copy && object->variable == variable && object->size == copy->size ? object : NULL;
}

Role role_in_shared_loop(const Frame *frame, const Access *access)
{
    Object *object = access->object;
    if (object->serial > frame->execution.births)
        return ROLE_FREE;
    bool is_own_copy = object->variable->storage == HEDDLE_COPY_STORAGE &&
                       (object->serial > frame->shared_births || frame->loop->kind == HEDDLE_SIMD_LOOP);
    if (is_own_copy) {
        static const ReductionKind reductions[HEDDLE_MIXED_UPDATE + 1] = {
            [HEDDLE_SUM_UPDATE] = REDUCE_SUM, [HEDDLE_PRODUCT_UPDATE] = REDUCE_PRODUCT,
            [HEDDLE_AND_UPDATE] = REDUCE_AND, [HEDDLE_OR_UPDATE] = REDUCE_OR,
            [HEDDLE_XOR_UPDATE] = REDUCE_XOR, [HEDDLE_MIN_UPDATE] = REDUCE_MIN,
            [HEDDLE_MAX_UPDATE] = REDUCE_MAX};
        ReductionKind reduction = reductions[object->variable->reduction];
        /* Another copy that was set before the loop is as a `firstprivate`. */
        Role role = reduction ? ROLE_REDUCTION : facts_of(object)->is_set ? ROLE_FREE : ROLE_PRIVATE;
        claim(frame, object->start, role)->reduction = reduction;
        return role;
    }
    return object->serial > frame->shared_births || object->variable->storage == HEDDLE_THREAD_STORAGE ? ROLE_FREE
                                                                                                       : ROLE_SHARED;
}

/* It conflicts only with plain accesses, as if it were under a lock. */
void check_atomic_write(Access *access)
{
    Object *object = access->object;
    if (!object || object->variable->storage == HEDDLE_COPY_STORAGE)
        return;
    access->cells = cells_of(object, access->address, access->size);
    lock_depth++;
    for (Frame *frame = frames; frame < frames + frame_count; frame++)
        if (frame->kind == OPENMP_FRAME && frame->is_iterating && role_in_shared_loop(frame, access) == ROLE_SHARED)
            check_dependences(frame, access, ROLE_SHARED);
    lock_depth--;
}
