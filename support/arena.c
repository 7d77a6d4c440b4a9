#include "support/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 32 << 10 };

typedef struct Chunk {
    struct Chunk *previous;
    max_align_t bytes[];
} Chunk;

typedef struct Deferred {
    struct Deferred *previous;
    void (*release)(void *);
    void *resource;
} Deferred;

struct Arena {
    Chunk *chunks;
    char *next;
    size_t left;
    Deferred *deferred;
};

struct MapSlot {
    const void *key, *value;
};

static void *zeroed(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory) {
        fputs("heddle: out of memory\n", stderr);
        abort();
    }
    return memory;
}

Arena *arena_new(void)
{
    return zeroed(sizeof(Arena));
}

void arena_free(Arena *arena)
{
    if (!arena)
        return;
    for (Deferred *deferred = arena->deferred; deferred; deferred = deferred->previous)
        deferred->release(deferred->resource);
    while (arena->chunks) {
        Chunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        free(chunk);
    }
    free(arena);
}

void arena_leave_scope(Arena **arena)
{
    arena_free(*arena);
}

void *arena_allocate(Arena *arena, size_t size)
{
    size = (size / _Alignof(max_align_t) + 1) * _Alignof(max_align_t);
    if (size > arena->left) {
        arena->left = size > CHUNK_BYTES ? size : CHUNK_BYTES;
        Chunk *chunk = zeroed(sizeof(Chunk) + arena->left);
        chunk->previous = arena->chunks;
        arena->chunks = chunk;
        arena->next = (char *)chunk->bytes;
    }
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

void arena_defer(Arena *arena, void (*release)(void *), void *resource)
{
    Deferred *deferred = NEW(arena, Deferred);
    *deferred = (Deferred){arena->deferred, release, resource};
    arena->deferred = deferred;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_allocate(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_make_room(Arena *arena, void *items, int count, int *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : 4;
    void *larger = arena_allocate(arena, (size_t)*capacity * item_size);
    return count ? memcpy(larger, items, (size_t)count * item_size) : larger;
}

bool strings_contain(const Strings *strings, const char *text)
{
    EACH (other, *strings)
        if (strcmp(other, text) == 0)
            return true;
    return false;
}

void strings_add_once(Arena *arena, Strings *strings, const char *text)
{
    if (text && !strings_contain(strings, text))
        PUSH(arena, *strings, text);
}

char *strings_join(Arena *arena, const Strings *strings, const char *separator)
{
    size_t size = 1;
    EACH (text, *strings)
        size += strlen(text) + strlen(separator);
    char *joined = arena_allocate(arena, size), *end = joined;
    for (int i = 0; i < strings->count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), strings->items[i]);
    return joined;
}

static struct MapSlot *slot_for(const Map *map, const void *key)
{
    size_t at = (size_t)(((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
    for (;; at++) {
        struct MapSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key || slot->key == key)
            return slot;
    }
}

void *map_get(const Map *map, const void *key)
{
    return map->capacity ? (void *)slot_for(map, key)->value : NULL;
}

void map_put(Arena *arena, Map *map, const void *key, const void *value)
{
    if (2 * map->count >= map->capacity) {
        Map old = *map;
        map->capacity = old.capacity ? 4 * old.capacity : 16;
        map->slots = NEW_ARRAY(arena, struct MapSlot, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i].key)
                *slot_for(map, old.slots[i].key) = old.slots[i];
    }
    struct MapSlot *slot = slot_for(map, key);
    map->count += !slot->key;
    *slot = (struct MapSlot){key, value};
}

bool map_mark(Arena *arena, Map *map, const void *key)
{
    if (map_get(map, key))
        return false;
    map_put(arena, map, key, key);
    return true;
}
