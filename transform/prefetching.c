/* Asks for memory ahead of the accesses of a tile that a processor would not follow by itself. */
#include "analysis/symbols.h"
#include "transform/inner_loops.h"
#include "transform/kernel.h"

enum { WAVE_STEPS_AHEAD = 32, ROWS_AHEAD = 8 };

/* Whether no other access of the statement reaches farther into the same array. */
static bool leads(const Instance *instance, const Access *access)
{
    EACH (other, instance->statement->accesses) {
        const Poly *lead = other->base == access->base
                               ? poly_subtract(instance->kernel->nest->arena, other->offset, access->offset)
                               : NULL;
        if (lead && (lead->count ? lead->terms[0].coefficient > 0 : other->position < access->position))
            return false;
    }
    return true;
}

/* Rows that go on side by side are too many streams. */
static const Poly *ahead_in_wave(const Instance *instance, const Access *access)
{
    const Loop *length = instance->statement->wave_length;
    int64_t step;
    bool is_stream = length->parent == instance->kernel->nest->root &&
                     motion_of(instance->kernel->plan->cut, access, length, &step) == MOTION_DENSE;
    return is_stream ? poly_constant(instance->kernel->nest->arena, WAVE_STEPS_AHEAD * step) : NULL;
}

/* A few neighbouring columns that go on side by side take a short piece of each row. */
static const Poly *ahead_in_column(const Instance *instance, const Access *access)
{
    const Statement *statement = instance->statement;
    const Cut *cut = instance->kernel->plan->cut;
    Arena *arena = cut->nest->arena;
    const Poly *row = NULL;
    int64_t step;
    if (!map_get(&cut->temporary_for, access->reference) &&
        motion_of(cut, access, statement->innermost, &step) == MOTION_DENSE &&
        motion_of(cut, access, statement->loop, &step) == MOTION_FAR && !access->base->scope)
        poly_divide(arena, access->offset, poly_symbol(arena, statement->loop->counter), &row);
    return row && !poly_scope(row) ? poly_scale(arena, row, ROWS_AHEAD) : NULL;
}

void prefetch_ahead(Instance *instance)
{
    enum { FOR_READING = 0, TO_FIRST_CACHE = 3, AS_DATA = 1 };
    Builder *builder = instance->arithmetic.builder;
    LLVMTypeRef type = LLVMInt32TypeInContext(builder->context);
    EACH (access, instance->statement->accesses) {
        LLVMValueRef copy = copy_of(instance, access->instruction);
        const Poly *ahead = (instance->statement->wave_length ? ahead_in_wave : ahead_in_column)(instance, access);
        if (!ahead || is_call(copy) || !leads(instance, access))
            continue;
        build_before(builder, copy);
        LLVMValueRef arguments[] = {
            offset_pointer(builder, accessed_pointer(copy), build_poly(&instance->arithmetic, ahead)),
            LLVMConstInt(type, FOR_READING, false), LLVMConstInt(type, TO_FIRST_CACHE, false),
            LLVMConstInt(type, AS_DATA, false)};
        build_intrinsic(builder, "llvm.prefetch", builder->pointer, arguments, COUNT(arguments));
    }
}
