#include "transform/directives/markers.h"

#include "transform/lower.h"

/* Returns the interval's record. */
static LLVMValueRef begin_interval(Arena *arena, const Marker *marker)
{
    const Expressions *numbers = &marker->directive->numbers;
    Builder *builder = activate(arena, marker);
    LLVMValueRef fields[] = {quoted_file(builder, marker->position), constant_word(builder, marker->position.line),
                             LLVMConstNull(builder->pointer)};
    LLVMValueRef arguments[] = {build_descriptor_global(builder, (Values){fields, COUNT(fields)}),
                                constant_word(builder, numbers->count),
                                numbers->count ? value_of(marker, numbers->items[0]) : constant_word(builder, 0)};
    call_dvmh_runtime(builder, "begin_interval", arguments, COUNT(arguments));
    return arguments[0];
}

static void time_statement(Arena *arena, const Marker *marker)
{
    LLVMBasicBlockRef after = LLVMGetSuccessor(end_of_marker(marker), 0);
    LLVMValueRef interval = begin_interval(arena, marker);
    Builder *builder = builder_for(arena, function_of(marker->head));
    build_after_phis(builder, after);
    call_dvmh_runtime(builder, "end_interval", &interval, 1);
}

static void exit_intervals(Arena *arena, const Marker *marker)
{
    Builder *builder = activate(arena, marker);
    EACH (number, marker->directive->numbers)
        call_dvmh_runtime(builder, "exit_interval", &(LLVMValueRef){value_of(marker, number)}, 1);
}

void time_intervals(Arena *arena, Markers markers)
{
    Values open = {0};
    LLVMValueRef function = NULL;
    EACH (marker, markers) {
        DirectiveKind kind = marker->directive->kind;
        open.count *= function == function_of(marker->head);
        function = function_of(marker->head);
        if (kind == DIRECTIVE_TIMED_STATEMENT)
            time_statement(arena, marker);
        else if (kind == DIRECTIVE_INTERVAL)
            PUSH(arena, open, begin_interval(arena, marker));
        else if (kind == DIRECTIVE_END_INTERVAL && open.count)
            call_dvmh_runtime(activate(arena, marker), "end_interval", &open.items[--open.count], 1);
        else if (kind == DIRECTIVE_EXIT_INTERVAL)
            exit_intervals(arena, marker);
    }
}
