/* Memory for one unit of work, released all at once, and the lists and maps that live in it. */
#ifndef HEDDLE_SUPPORT_ARENA_H
#define HEDDLE_SUPPORT_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_new(void);

/* Runs the deferred releases, newest first, then frees the arena's memory. */
void arena_free(Arena *arena);

/* Zeroed memory that is aligned for any type. Ends the process when there is none. */
void *arena_allocate(Arena *arena, size_t size);

/* Has `release(resource)` called when the arena is freed. */
void arena_defer(Arena *arena, void (*release)(void *), void *resource);

char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

void arena_leave_scope(Arena **arena);
#define SCOPED_ARENA __attribute__((cleanup(arena_leave_scope))) Arena

#define NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* A growing array. The zero value is the empty list. */
#define LIST(Type)           \
    struct {                 \
        Type *items;         \
        int count, capacity; \
    }

/* Returns `items`, or a larger copy when `count` has reached `*capacity`. */
void *arena_make_room(Arena *arena, void *items, int count, int *capacity, size_t item_size);

#define PUSH(arena, list, ...)                                                                                  \
    do {                                                                                                        \
        __typeof__(*(list).items) pushed = __VA_ARGS__;                                                         \
        (list).items = (__typeof__((list).items))arena_make_room(arena, (void *)(list).items, (list).count,     \
                                                                 &(list).capacity, sizeof(__typeof__(pushed))); \
        (list).items[(list).count++] = pushed;                                                                  \
    } while (0)

#define LAST(list) ((list).items[(list).count - 1])

/* Visits the items that the list holds when the loop begins. */
#define EACH(item, list)                                                                                    \
    for (__typeof__(*(list).items) item, *item##_at = (list).items, *item##_end = item##_at + (list).count; \
         item##_at != item##_end && (item = *item##_at, (void)item, true); item##_at++)

typedef LIST(const char *) Strings;

bool strings_contain(const Strings *strings, const char *text);

/* Appends `text` unless it is NULL or there already. */
void strings_add_once(Arena *arena, Strings *strings, const char *text);

char *strings_join(Arena *arena, const Strings *strings, const char *separator);

/* A hash map from pointers to pointers. The zero value is the empty map. */
typedef struct {
    struct MapSlot *slots;
    size_t count, capacity;
} Map;

/* The value of `key`, or NULL. */
void *map_get(const Map *map, const void *key);

void map_put(Arena *arena, Map *map, const void *key, const void *value);

/* Treats the map as a set; returns whether `key` is new to it. */
bool map_mark(Arena *arena, Map *map, const void *key);

#endif
