#include "toolchain/compiler/unit.h"

#include "support/hash.h"
#include "support/unit.h"
#include "toolchain/system/words.h"

#include <string.h>
#include <sys/stat.h>

Contents unit_prefix(Arena *arena, const Unit *unit)
{
    UnitHeader header = {UNIT_MAGIC, UNIT_VERSION, (uint32_t)unit->options.count, (uint32_t)unit->settings.count, 0};
    Strings words = {0};
    add_all(arena, &words, unit->options);
    add_all(arena, &words, unit->settings);
    size_t size = sizeof header;
    EACH (word, words)
        size += strlen(word) + 1;
    char *bytes = arena_allocate(arena, size), *end = mempcpy(bytes, &header, sizeof header);
    EACH (word, words)
        end = stpcpy(end, word) + 1;
    return (Contents){bytes, size};
}

/* A hash of all but the seal's own bytes. */
static uint64_t seal_of(Contents object, const char *header)
{
    size_t seal_at = (size_t)(header - object.bytes) + offsetof(UnitHeader, seal);
    size_t rest = seal_at + sizeof(uint64_t);
    return hash_bytes(hash_bytes(HASH_START, object.bytes, seal_at), object.bytes + rest, object.size - rest);
}

void seal_object(Arena *arena, const char *path, Contents prefix)
{
    struct stat status;
    Contents object = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? read_file(arena, path) : (Contents){0};
    char *header = object.bytes ? memmem(object.bytes, object.size, prefix.bytes, prefix.size) : NULL;
    if (!header)
        return;
    uint64_t seal = seal_of(object, header);
    memcpy(header + offsetof(UnitHeader, seal), &seal, sizeof seal);
    save_file(path, object);
}

static bool take_words(Arena *arena, Contents *rest, uint32_t count, Strings *words)
{
    for (uint32_t i = 0; i < count; i++) {
        size_t size = strnlen(rest->bytes, rest->size) + 1;
        if (size > rest->size)
            return false;
        PUSH(arena, *words, rest->bytes);
        *rest = (Contents){rest->bytes + size, rest->size - size};
    }
    return true;
}

const char *read_unit(Arena *arena, Contents object, Contents section, bool needs_seal, Unit *unit)
{
    UnitHeader header = {0};
    if (section.size >= sizeof header)
        memcpy(&header, section.bytes, sizeof header);
    if (memcmp(header.magic, UNIT_MAGIC, sizeof header.magic) != 0 || header.version != UNIT_VERSION)
        return "another version of Heddle compiled it";
    *unit = (Unit){.bitcode = {section.bytes + sizeof header, section.size - sizeof header}};
    if ((needs_seal && header.seal != seal_of(object, section.bytes)) ||
        !take_words(arena, &unit->bitcode, header.option_count, &unit->options) ||
        !take_words(arena, &unit->bitcode, header.setting_count, &unit->settings))
        return "another tool changed it after it was compiled";
    return NULL;
}
