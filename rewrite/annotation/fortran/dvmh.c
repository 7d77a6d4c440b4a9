/* Fortran-DVMH's `parallel`, and the regions and transfers around it. */
#include "rewrite/annotation/fortran/internal.h"

#include <string.h>

static const char sentinel[] = "!dvm$";

static const char *operation_of(const DoCopy *copy)
{
    static const char *const logical[][2] = {
        {"and", "and"}, {"all", "and"}, {"or", "or"}, {"any", "or"}, {"xor", "neqv"}};
    bool is_logical = after_prefix(copy->symbol->type, "LOGICAL");
    for (int i = 0; i < COUNT(logical); i++)
        if (strcmp(copy->reduction, logical[i][0]) == 0)
            return is_logical ? logical[i][1] : NULL;
    return is_logical ? NULL : copy->reduction;
}

static const char *check_copy(const DoChoice *choice, const DoCopy *copy)
{
    bool is_position = strstr(copy->reduction, "loc");
    int partners = 0;
    EACH (other, choice->copies)
        partners += is_position && strcmp(other.extreme, copy->extreme) == 0;
    const char *fault = NULL;
    if (copy->keeps_last || (copy->copies_in && !copy->counts))
        fault = "keeps a value from before the loop or for after it, and no private of Fortran-DVMH does";
    else if (!copy->symbol->has_constant_shape)
        fault = "has a variable size, and Fortran-DVMH has copies only of variables of constant size";
    else if (*copy->reduction && !operation_of(copy))
        fault = "is reduced in a way that Fortran-DVMH does not have for its type";
    else if (is_position && (!*copy->extreme || partners > 1))
        fault = "is not the one variable with the first position of an extreme, as `maxloc` and `minloc` need";
    return fault ? arena_format(choice->arena, "`%s` %s", copy->name, fault) : NULL;
}

/* Adds how far the uses of the array lie from the written element, in a dimension that the counter runs through. */
static bool add_widths(const DoChoice *choice, const FortranReference *written, int dimension, const char *counter,
                       int widths[2])
{
    int centre, offset;
    read_offset(written->subscripts.items[dimension], counter, &centre);
    EACH (use, choice->references) {
        if (use.symbol != written->symbol || use.is_inquired)
            continue;
        if (use.subscripts.count != written->subscripts.count || use.callee ||
            !read_offset(use.subscripts.items[dimension], counter, &offset) || (use.is_assigned && offset != centre))
            return false;
        widths[0] = centre - offset > widths[0] ? centre - offset : widths[0];
        widths[1] = offset - centre > widths[1] ? offset - centre : widths[1];
    }
    return true;
}

/* Returns whether the array has one dimension for each of the pipeline's two counters. */
static bool add_crossing(const DoChoice *choice, const FortranSymbol *array, Strings *ties, Strings *crossings)
{
    Arena *arena = choice->arena;
    const FortranReference *written = NULL;
    for (int i = 0; !written && i < choice->references.count; i++)
        if (choice->references.items[i].symbol == array && choice->references.items[i].is_assigned)
            written = &choice->references.items[i];
    Strings axes = {0}, ranges = {0};
    int found[2] = {0}, reach = 0;
    for (int i = 0; written && i < written->subscripts.count; i++) {
        int widths[2] = {0};
        PUSH(arena, axes, "*");
        for (int level = 0; level < COUNT(found); level++) {
            const char *counter = choice->band.items[level]->counter;
            if (!read_offset(written->subscripts.items[i], counter, &(int){0}))
                continue;
            found[level] += add_widths(choice, written, i, counter, widths) ? 1 : 2;
            LAST(axes) = counter;
        }
        PUSH(arena, ranges, arena_format(arena, "%d:%d", widths[0], widths[1]));
        reach += widths[0] + widths[1];
    }
    if (written && reach) {
        PUSH(arena, *ties, clause_of(arena, arena_format(arena, "%s(", written->name), axes));
        PUSH(arena, *crossings, clause_of(arena, arena_format(arena, "%s(", written->name), ranges));
    }
    return found[0] == 1 && found[1] == 1;
}

static const char *fit_pipeline(DoChoice *choice)
{
    Arena *arena = choice->arena;
    if (choice->band.count < 2)
        return "a pipeline's directive needs two tightly nested loops with rectangular bounds that can be evaluated "
               "beforehand";
    if (number_at(choice->plan, "skew"))
        return "a dependence runs forwards in one of its loops and backwards in the other, which `across` cannot order";
    Strings ties = {0}, crossings = {0};
    EACH (array, choice->written)
        if (!add_crossing(choice, array, &ties, &crossings))
            return arena_format(arena,
                                "`across` needs a dimension of `%s` for each of the pipeline's two loops, with the "
                                "counter plus a number as its subscript",
                                array->name);
    choice->across =
        arena_format(arena, "%s%s", clause_of(arena, ", tie(", ties), clause_of(arena, ", across(", crossings));
    return crossings.count && !choice->writes_unnamed
               ? NULL
               : "its dependences go through calls or other names, and `across` names only arrays";
}

const char *fit_fortran_dvmh(DoChoice *choice)
{
    if (choice->leaves_counter)
        return arena_format(choice->arena, "its counter `%s` is used after it, and Fortran-DVMH leaves that undefined",
                            choice->loop->counter);
    const char *reason = NULL;
    EACH (copy, choice->copies)
        reason = reason ? reason : check_copy(choice, &copy);
    return reason || !is_true_at(choice->plan, "pipeline") ? reason : fit_pipeline(choice);
}

static const char *reduction_of(const DoChoice *choice, const DoCopy *copy)
{
    EACH (position, choice->copies)
        if (strcmp(position.extreme, copy->symbol->name) == 0)
            return arena_format(choice->arena, "%s(%s, %s, 1)", position.reduction, copy->name, position.name);
    return *copy->extreme ? NULL : arena_format(choice->arena, "%s(%s)", operation_of(copy), copy->name);
}

static void write_parallel(const DoChoice *choice)
{
    Arena *arena = choice->arena;
    Strings counters = {0}, privates = {0}, reductions = {0};
    EACH (loop, choice->band)
        PUSH(arena, counters, loop->counter);
    EACH (copy, choice->copies)
        if (*copy.reduction)
            strings_add_once(arena, &reductions, reduction_of(choice, &copy));
        else if (!strings_contain(&counters, copy.name))
            PUSH(arena, privates, copy.name);
    add_directive_before(choice, sentinel,
                         arena_format(arena, "%s%s%s%s", clause_of(arena, "parallel (", counters),
                                      clause_of(arena, ", private(", privates),
                                      clause_of(arena, ", reduction(", reductions),
                                      choice->across ? choice->across : ""));
}

/* A device gets only the variables that a region names, and no memory that those point to. */
static bool stays_on_host(const DoChoice *choice)
{
    bool stays = is_true_at(choice->plan, "unnamed_memory") || choice->writes_unnamed;
    EACH (reference, choice->references)
        stays |= reference.symbol && reference.symbol->is_variable &&
                 (after_any_prefix(reference.symbol->type, "TYPE CLASS") || is_fortran_pointer(reference.symbol));
    return stays;
}

/* Adds the variables that the loop takes from the host, and those of them that it changes. */
static void add_transfers(const DoChoice *choice, Strings *used, Strings *changed)
{
    EACH (reference, choice->references) {
        const FortranSymbol *symbol = reference.symbol;
        const DoCopy *copy = do_copy_of(choice, symbol);
        bool is_changed = copy ? *copy->reduction : is_among_symbols(&choice->written, symbol);
        if (symbol && symbol->is_variable && (is_changed || !varies_in(choice, symbol)))
            strings_add_once(choice->arena, used, reference.name);
        strings_add_once(choice->arena, changed, is_changed ? reference.name : NULL);
    }
}

static void write_region(DoChoices region)
{
    const DoChoice *first = region.items[0];
    Arena *arena = first->arena;
    Strings used = {0}, changed = {0}, only_read = {0}, clauses = {0};
    if (stays_on_host(first))
        PUSH(arena, clauses, "targets(host)");
    else
        EACH (choice, region)
            add_transfers(choice, &used, &changed);
    EACH (name, used)
        strings_add_once(arena, &only_read, strings_contain(&changed, name) ? NULL : name);
    strings_add_once(arena, &clauses, only_read.count ? clause_of(arena, "in(", only_read) : NULL);
    strings_add_once(arena, &clauses, changed.count ? clause_of(arena, "inout(", changed) : NULL);
    if (used.count)
        add_directive_before(first, sentinel, clause_of(arena, "actual(", used));
    add_directive_before(
        first, sentinel,
        arena_format(arena, "region%s%s", clauses.count ? " " : "", strings_join(arena, &clauses, ", ")));
    EACH (choice, region)
        write_parallel(choice);
    add_directive_after(LAST(region), sentinel, "end region");
    if (changed.count)
        add_directive_after(LAST(region), sentinel, clause_of(arena, "get_actual(", changed));
}

/* Whether only blank lines and plain comments lie between the two. */
static bool are_neighbours(const DoChoice *earlier, const DoChoice *later)
{
    const FortranSource *source = later->file->source;
    bool are = earlier->file == later->file && earlier->loop->end->index + 1 == later->loop->head->index;
    for (int i = earlier->loop->end->last_line; are && i < later->loop->head->first_line; i++)
        are = !preprocessor_command(&source->lines.items[i], source->form);
    EACH (comment, source->comments)
        are &= comment->next != later->loop->head->index;
    return are;
}

/* The host evaluates the heads of a region's loops, and would not see what an earlier loop has left on a device. */
static bool needs_result_of(const DoChoice *later, const DoChoice *earlier)
{
    EACH (reference, later->references)
        EACH (loop, later->band)
            if (reference.statement == loop->head && !reference.is_assigned && has_varying_value(earlier, &reference))
                return true;
    return false;
}

static bool can_join(DoChoices region, const DoChoice *next)
{
    bool can = are_neighbours(LAST(region), next) && stays_on_host(LAST(region)) == stays_on_host(next);
    EACH (earlier, region)
        can = can && !needs_result_of(next, earlier);
    return can;
}

void write_fortran_dvmh(DoChoices choices)
{
    for (int first = 0, end = 1; first < choices.count; first = end++) {
        while (end < choices.count && can_join((DoChoices){choices.items + first, end - first}, choices.items[end]))
            end++;
        write_region((DoChoices){choices.items + first, end - first});
    }
}
