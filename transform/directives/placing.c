#include "transform/directives/markers.h"

#include "analysis/effects.h"
#include "directives/markers.h"
#include "runtime/dvmh_abi.h"

#include <string.h>

_Static_assert((int64_t)MOST_DIMENSIONS <= (int64_t)HEDDLE_DVMH_MAX_RANK, "the runtime has room for every directive");

static LLVMValueRef build_words(Builder *builder, Values words)
{
    LLVMValueRef record = build_record(builder, (int64_t)sizeof(int64_t) * words.count);
    for (int i = 0; i < words.count; i++)
        store_at(builder, record, (int64_t)sizeof(int64_t) * i, words.items[i]);
    return record;
}

static LLVMValueRef value_or(Builder *builder, const Marker *marker, const Expression *expression, int64_t otherwise)
{
    return expression ? value_of(marker, expression) : constant_word(builder, otherwise);
}

/* The sizes of a `genblock` are made for the line of ranks that dvmh_get_num_procs reports. */
static int axis_count_of(const Mention *subject)
{
    int count = 0;
    EACH (format, subject->subscripts) {
        if (format.kind == SUBSCRIPT_GENBLOCK)
            return 1;
        count += format.kind != SUBSCRIPT_WHOLE;
    }
    return count;
}

static LLVMValueRef build_number(Builder *builder, const Marker *marker, const Subscript *format)
{
    if (format->kind != SUBSCRIPT_GENBLOCK)
        return value_or(builder, marker, format->low, 0);
    return LLVMBuildUDiv(builder->ir, size_of(marker, format->values, 0), size_of(marker, format->values, 1), "");
}

static void build_splits(Builder *builder, const Marker *marker, LLVMValueRef first)
{
    const Mention *subject = marker->directive->subject;
    int axis_count = axis_count_of(subject);
    for (int dimension = 0, axis = 0; axis < axis_count; dimension++) {
        const Subscript *format = &subject->subscripts.items[dimension];
        if (format->kind == SUBSCRIPT_WHOLE)
            continue;
        LLVMValueRef fields[] = {constant_word(builder, dimension),
                                 constant_word(builder, axis++),
                                 constant_word(builder, axis_count),
                                 constant_word(builder, HEDDLE_FORMAT_BLOCK + (format->kind - SUBSCRIPT_BLOCK)),
                                 build_number(builder, marker, format),
                                 format->values ? size_of(marker, format->values, 1) : constant_word(builder, 0)};
        LLVMValueRef arguments[] = {first, build_words(builder, (Values){fields, COUNT(fields)}),
                                    format->values ? address_of(marker, format->values)
                                                   : LLVMConstNull(builder->pointer)};
        call_dvmh_runtime(builder, "split", arguments, COUNT(arguments));
    }
}

static int dimension_for(const Mention *subject, const Subscript *position)
{
    for (int i = 0; position->kind == SUBSCRIPT_LINEAR && i < subject->subscripts.count; i++)
        if (subject->subscripts.items[i].kind == SUBSCRIPT_LINEAR &&
            subject->subscripts.items[i].counter == position->counter)
            return i;
    return position->kind == SUBSCRIPT_WHOLE ? HEDDLE_EVERYWHERE : HEDDLE_PINNED;
}

static void build_alignment(Builder *builder, const Marker *marker, LLVMValueRef first)
{
    const Mention *base = marker->directive->base;
    Values links = {0};
    EACH (position, base->subscripts) {
        PUSH(builder->arena, links, constant_word(builder, dimension_for(marker->directive->subject, &position)));
        PUSH(builder->arena, links, value_or(builder, marker, position.scale, position.is_negated ? -1 : 1));
        PUSH(builder->arena, links, value_or(builder, marker, position.low, 0));
    }
    LLVMValueRef arguments[] = {first, address_of(marker, base), constant_word(builder, base->subscripts.count),
                                build_words(builder, links)};
    call_dvmh_runtime(builder, "align", arguments, COUNT(arguments));
}

static void build_mapping(Builder *builder, const Marker *marker)
{
    const Mention *subject = marker->directive->subject;
    if (!subject->subscripts.count)
        return;
    Values sizes = {0};
    for (int i = 1; i <= subject->subscripts.count; i++)
        PUSH(builder->arena, sizes, size_of(marker, subject, i));
    LLVMValueRef first = address_of(marker, subject);
    LLVMValueRef arguments[] = {first, constant_word(builder, sizes.count), build_words(builder, sizes),
                                constant_string(builder, marker->where)};
    call_dvmh_runtime(builder, "begin_mapping", arguments, COUNT(arguments));
    if (marker->directive->is_distributed)
        build_splits(builder, marker, first);
    else
        build_alignment(builder, marker, first);
    call_dvmh_runtime(builder, "end_mapping", &first, 1);
}

static void destroy_before(Arena *arena, LLVMValueRef instruction, LLVMValueRef first)
{
    Builder *builder = builder_for(arena, function_of(instruction));
    build_before(builder, instruction);
    call_dvmh_runtime(builder, "destroy", &first, 1);
}

static void place_variable(Arena *arena, const Marker *marker)
{
    const Directive *directive = marker->directive;
    Builder *builder = activate(arena, marker);
    LLVMValueRef first = address_of(marker, directive->subject);
    if (directive->kind == DIRECTIVE_TEMPLATE) {
        Values extents = {0};
        EACH (extent, directive->numbers)
            PUSH(arena, extents, value_of(marker, extent));
        LLVMValueRef arguments[] = {first, constant_word(builder, extents.count), build_words(builder, extents)};
        call_dvmh_runtime(builder, "create_template", arguments, COUNT(arguments));
    } else {
        call_dvmh_runtime(builder, "create_array", (LLVMValueRef[]){first, size_of(marker, directive->subject, 0)}, 2);
    }
    build_mapping(builder, marker);
    Values ends = {0};
    if (LLVMIsAAllocaInst(first))
        EACH_USER (user, first)
            if (calls_intrinsic(user, "llvm.lifetime.end"))
                PUSH(arena, ends, user);
    EACH (end, ends)
        destroy_before(arena, end, first);
}

static bool calls_one_of(LLVMValueRef value, const char *names)
{
    return callee_of(value) && is_word_of(names, symbol_name(callee_of(value))) && LLVMGetNumArgOperands(value);
}

static bool is_in_constructor(const Marker *marker)
{
    return strstr(symbol_name(function_of(marker->head)), MARKER_CONSTRUCTOR) != NULL;
}

Values allocations_of(Arena *arena, const Marker *marker, LLVMValueRef pointer)
{
    Values stores = {0};
    EACH_USER (user, pointer)
        if (opcode(user) == LLVMStore && operand(user, 1) == pointer &&
            calls_one_of(operand(user, 0), " malloc _Znam ") &&
            (is_in_constructor(marker) || function_of(user) == function_of(marker->head)))
            PUSH(arena, stores, user);
    return stores;
}

/* A heap array is placed wherever its pointer is assigned from `malloc`, and forgotten where that is freed. */
static void place_allocations(Arena *arena, const Marker *marker, LLVMValueRef variable)
{
    Values stores = allocations_of(arena, marker, variable), frees = {0};
    EACH_USER (user, variable)
        if (opcode(user) == LLVMLoad)
            EACH_USER (call, user)
                if (calls_one_of(call, " free _ZdaPv "))
                    PUSH(arena, frees, call);
    EACH (store, stores) {
        Marker copy;
        Builder *builder = repeat_after(arena, marker, store, &copy);
        LLVMValueRef block = operand(store, 0);
        LLVMValueRef arguments[] = {block, LLVMBuildIntCast2(builder->ir, operand(block, 0), builder->word, false, "")};
        call_dvmh_runtime(builder, "create_array", arguments, COUNT(arguments));
        build_mapping(builder, &copy);
        erase_marker(&copy);
    }
    EACH (call, frees)
        destroy_before(arena, call, operand(call, 0));
}

LLVMValueRef declared_pointer(const Marker *marker)
{
    const Directive *directive = marker->directive;
    LLVMValueRef first =
        directive->kind == DIRECTIVE_ARRAY && !is_in_fortran(directive) ? address_of(marker, directive->subject) : NULL;
    return first && opcode(first) == LLVMLoad ? operand(first, 0) : NULL;
}

static bool has_addresses(const Marker *marker)
{
    EACH (mention, marker->directive->mentions)
        if (!address_of(marker, mention))
            return false;
    return true;
}

void place_arrays(Arena *arena, Markers markers)
{
    /* A pointer may be declared several times, but with its distribution only once. */
    Map declarations = {0};
    EACH (marker, markers) {
        LLVMValueRef pointer = declared_pointer(marker);
        if (pointer && (!map_get(&declarations, pointer) || marker->directive->subject->subscripts.count))
            map_put(arena, &declarations, pointer, marker);
    }
    EACH (marker, markers) {
        DirectiveKind kind = marker->directive->kind;
        LLVMValueRef pointer = declared_pointer(marker);
        if (!has_addresses(marker) || (pointer && map_get(&declarations, pointer) != marker))
            continue;
        if (pointer)
            place_allocations(arena, marker, pointer);
        else if (kind == DIRECTIVE_ARRAY || kind == DIRECTIVE_TEMPLATE)
            place_variable(arena, marker);
        else if (kind == DIRECTIVE_REDISTRIBUTE || kind == DIRECTIVE_REALIGN)
            build_mapping(activate(arena, marker), marker);
    }
}
