/* Decides where each marker goes. A hint gets none, unless a tool wants it.
 *
 * An array is placed where its unit starts to run, or after each `allocate`. A module has procedures for both: one runs
 * as a constructor, and one for each allocatable array can be called from other files. */
#include "directives/markers.h"
#include "fortran/dvmh/internal.h"
#include "support/hash.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

static bool is_module(const FortranUnit *unit)
{
    return unit->kind == FORTRAN_MODULE || unit->kind == FORTRAN_SUBMODULE;
}

static void put(FortranDvmh *dvmh, int line, const char *statement)
{
    add_statement(dvmh->copy, line, line, statement);
}

static bool is_executable(const FortranDvmh *dvmh, const FortranStatement *statement)
{
    if (statement->kind != FORTRAN_ASSIGNMENT)
        return statement->kind != FORTRAN_UNIT && statement->kind != FORTRAN_SPECIFICATION &&
               statement->kind != FORTRAN_NESTED;
    const FortranScope *scope = scope_of_unit(dvmh->global, statement->unit);
    const FortranSymbol *symbol = scope ? find_fortran_symbol(scope, leading_name(dvmh->arena, statement->text)) : NULL;
    return !symbol || !has_fortran_attribute(symbol, "StmtFunction");
}

/* The first executable statement of its unit, from `statement` on, before which lines can be added; or NULL. */
static const FortranStatement *executable_from(const FortranDvmh *dvmh, const FortranStatement *statement)
{
    const FortranUnit *unit = statement->unit;
    bool has_begun = false;
    for (int i = unit->first->index; i <= (unit->contains ? unit->contains : unit->end)->index; i++) {
        const FortranStatement *own = dvmh->source->statements.items[i];
        has_begun = has_begun || is_executable(dvmh, own);
        if (has_begun && i >= statement->index && own->starts_line)
            return own;
    }
    return NULL;
}

/* Nothing may come between a statement and its OpenMP directive. */
static int line_before(const FortranDvmh *dvmh, const FortranStatement *statement)
{
    EACH (comment, dvmh->source->comments)
        if (comment->next == statement->index && comment->sentinel == SENTINEL_OPENMP && comment->tokens.count &&
            strncasecmp(comment->tokens.items[0].text, "end", strlen("end")) != 0)
            return comment->first_line;
    return statement->first_line;
}

static const char *placer_of(Arena *arena, const FortranSymbol *symbol)
{
    const char *name = arena_format(arena, "%s %s", symbol->scope->name, symbol->name);
    return arena_format(arena, "heddle_place_%" PRIx64, hash_bytes(HASH_START, name, strlen(name)));
}

static bool is_placed_when_allocated(const PlacedDirective *placed)
{
    return placed && placed->directive->kind == DIRECTIVE_ARRAY &&
           is_allocatable_or_pointer(symbol_of(placed, placed->directive->subject));
}

/* A dummy argument keeps its distribution, and a common block has that of the main program. */
static bool is_placed_at_start(const PlacedDirective *placed)
{
    if (placed->directive->kind != DIRECTIVE_ARRAY)
        return false;
    const FortranSymbol *symbol = symbol_of(placed, placed->directive->subject);
    return !symbol->is_dummy && !is_allocatable_or_pointer(symbol) &&
           (!has_fortran_attribute(symbol, "InCommonBlock") || placed->next->unit->kind != FORTRAN_PROCEDURE) &&
           (!after_prefix(symbol->type, "CHARACTER(0_") || placed->directive->subject->subscripts.count);
}

static void write_declarations(FortranDvmh *dvmh, const FortranUnit *unit, int line)
{
    EACH (placed, dvmh->directives)
        if (placed->next->unit == unit && placed->directive->kind == DIRECTIVE_TEMPLATE)
            write_marker(dvmh, placed, line, false);
    EACH (placed, dvmh->directives)
        if (placed->next->unit == unit && is_placed_at_start(placed))
            write_declaration(dvmh, placed, line);
}

static bool has_declarations(const FortranDvmh *dvmh, const FortranUnit *unit)
{
    EACH (placed, dvmh->directives)
        if (placed->next->unit == unit && placed->directive->kind <= DIRECTIVE_TEMPLATE)
            return true;
    return false;
}

static bool can_take_procedures(const FortranUnit *unit)
{
    return unit->end->starts_line && (!unit->contains || unit->contains->starts_line);
}

static void write_module_procedures(FortranDvmh *dvmh, const FortranUnit *unit)
{
    Arena *arena = dvmh->arena;
    int declarations = (unit->contains ? unit->contains : unit->end)->first_line, end = unit->end->first_line;
    if (unit->kind == FORTRAN_MODULE) {
        put(dvmh, declarations, "private :: " MARKER_CONSTRUCTOR);
        EACH (placed, dvmh->directives)
            if (placed->next->unit == unit && is_placed_when_allocated(placed))
                put(dvmh, declarations,
                    arena_format(arena, "public :: %s",
                                 placer_of(arena, symbol_of(placed, placed->directive->subject))));
    }
    if (!unit->contains)
        put(dvmh, end, "contains");
    put(dvmh, end, "subroutine " MARKER_CONSTRUCTOR);
    write_declarations(dvmh, unit, end);
    put(dvmh, end, "end subroutine");
    EACH (placed, dvmh->directives) {
        if (placed->next->unit != unit || !is_placed_when_allocated(placed))
            continue;
        put(dvmh, end,
            arena_format(arena, "pure subroutine %s", placer_of(arena, symbol_of(placed, placed->directive->subject))));
        write_declaration(dvmh, placed, end);
        put(dvmh, end, "end subroutine");
    }
}

static void place_allocated(FortranDvmh *dvmh, const FortranStatement *statement, const FortranSymbol *symbol, int line)
{
    const PlacedDirective *placed = map_get(&dvmh->declarations, symbol);
    const char *placer = placer_of(dvmh->arena, symbol);
    const FortranUnit *owner = statement->unit;
    while (owner && scope_of_unit(dvmh->global, owner) != symbol->scope)
        owner = owner->host;
    bool has_placer = placed ? is_placed_when_allocated(placed) && can_take_procedures(placed->next->unit)
                             : find_fortran_symbol(symbol->scope, placer) != NULL;
    if (owner && !is_module(owner) && is_placed_when_allocated(placed)) {
        write_declaration(dvmh, placed, line);
    } else if (symbol->scope->is_module && has_placer) {
        put(dvmh, line, "block");
        if (!owner)
            put(dvmh, line, arena_format(dvmh->arena, "use %s, only: %s", symbol->scope->name, placer));
        put(dvmh, line, arena_format(dvmh->arena, "call %s", placer));
        put(dvmh, line, "end block");
    }
}

/* What stands in the brackets of an `allocate`, or NULL for any other statement. */
static const char *allocations_of(const FortranStatement *statement)
{
    const char *list =
        statement->kind == FORTRAN_ACTION ? after_prefix(after_condition(statement->text), "allocate(") : NULL;
    return list && strstr(list, "::") ? strstr(list, "::") + strlen("::") : list;
}

bool allocates_anything(const FortranSource *source)
{
    EACH (statement, source->statements)
        if (allocations_of(statement))
            return true;
    return false;
}

static void follow_allocation(FortranDvmh *dvmh, const FortranStatement *statement)
{
    const FortranScope *scope = scope_of_unit(dvmh->global, statement->unit);
    if (!scope || statement == statement->unit->end)
        return;
    const FortranStatement *next = executable_from(dvmh, dvmh->source->statements.items[statement->index + 1]);
    Strings items = split_at_commas(dvmh->arena, allocations_of(statement));
    EACH (item, items) {
        const char *name = leading_name(dvmh->arena, item);
        const FortranSymbol *symbol = is_named_in_construct(scope, name) ? NULL : find_fortran_symbol(scope, name);
        if (symbol && !*after_brackets(item + strlen(name)) && next && next->enclosure == statement->enclosure)
            place_allocated(dvmh, statement, symbol, line_before(dvmh, next));
    }
}

static void write_statements(FortranDvmh *dvmh)
{
    bool is_region_marked = false;
    EACH (placed, dvmh->directives) {
        DirectiveKind kind = placed->directive->kind;
        const Clause *targets = find_clause(placed->directive, CLAUSE_TARGETS);
        bool is_marked = targets ? !targets->allows_devices
                                 : kind == DIRECTIVE_PARALLEL || kind == DIRECTIVE_REDISTRIBUTE ||
                                       kind == DIRECTIVE_REALIGN ||
                                       (kind >= DIRECTIVE_INTERVAL && kind <= DIRECTIVE_EXIT_INTERVAL);
        bool closes = kind == DIRECTIVE_END_REGION && is_region_marked;
        const FortranStatement *next = is_marked || closes ? executable_from(dvmh, placed->next) : NULL;
        if (next && closes)
            put(dvmh, line_before(dvmh, next), "end if");
        else if (next)
            write_marker(dvmh, placed, line_before(dvmh, next), targets != NULL);
        is_region_marked = kind == DIRECTIVE_REGION ? next != NULL : is_region_marked;
    }
}

/* Each is a statement of its own, the end of a region too. */
static void write_statements_with_hints(FortranDvmh *dvmh)
{
    EACH (placed, dvmh->directives) {
        DirectiveKind kind = placed->directive->kind;
        bool is_statement = kind >= DIRECTIVE_PARALLEL && kind <= DIRECTIVE_END_HOST_SECTION;
        const FortranStatement *next = is_statement ? executable_from(dvmh, placed->next) : NULL;
        if (next)
            write_marker(dvmh, placed, line_before(dvmh, next), false);
    }
}

void add_fortran_markers(FortranDvmh *dvmh)
{
    EACH (unit, dvmh->source->units) {
        if (!has_declarations(dvmh, unit) || unit->kind == FORTRAN_DATA)
            continue;
        const FortranStatement *first = is_module(unit) ? NULL : executable_from(dvmh, unit->first);
        if (is_module(unit) && can_take_procedures(unit))
            write_module_procedures(dvmh, unit);
        else if (first && !first->enclosure)
            write_declarations(dvmh, unit, line_before(dvmh, first));
    }
    EACH (statement, dvmh->source->statements)
        if (allocations_of(statement))
            follow_allocation(dvmh, statement);
    (dvmh->marks_hints ? write_statements_with_hints : write_statements)(dvmh);
}
