/* Which arrays are distributed: those that DVMH's directives declare, and in a program without directives any. */
#include "runtime/debug/watching.h"
#include "runtime/memory/memory.h"

static Intervals arrays;
static Interval newest; /* of the variables and blocks; a directive about a block does not know its size */

bool heddle_is_distributed(const HeddleSite *site, const char *address, const char *base)
{
    if (!heddle_channel->declares_arrays)
        return site->subscript_count > 0;
    for (const Interval *array = arrays.items; array != arrays.items + arrays.count; array++)
        if ((uintptr_t)base == array->begin || ((uintptr_t)address >= array->begin && (uintptr_t)address < array->end))
            return true;
    return false;
}

void heddle_watch_death(void *address)
{
    if (!heddle_takes_part())
        return;
    for (size_t i = arrays.count; i-- > 0;)
        if (arrays.items[i].begin == (uintptr_t)address)
            arrays.items[i] = arrays.items[--arrays.count];
}

void heddle_watch_birth(HeddleVariable *variable, void *address, int64_t size)
{
    if (!heddle_takes_part())
        return;
    newest = (Interval){(uintptr_t)address, (uintptr_t)address + (uintptr_t)size};
    if (variable->storage != HEDDLE_STATIC_STORAGE)
        heddle_watch_death(address);
}

void heddle_watch_directive(HeddleDirective *directive, const int64_t *operands)
{
    if (directive->array_operand < 0 || !heddle_takes_part())
        return;
    uintptr_t begin = (uintptr_t)operands[directive->array_operand];
    heddle_watch_death((void *)begin);
    arrays.items = heddle_reserve(arrays.items, &arrays.capacity, arrays.count + 1, sizeof(Interval));
    arrays.items[arrays.count++] =
        begin == newest.begin ? newest : (Interval){begin, begin + (uintptr_t)operands[directive->array_operand + 1]};
}

void heddle_watch_directive_end(HeddleDirective *directive)
{
    (void)directive;
}
