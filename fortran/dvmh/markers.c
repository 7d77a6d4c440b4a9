/* Writes a directive's marker. Its operands count from zero and in C's order, as the plugin expects. */
#include "directives/markers.h"

#include "fortran/dvmh/internal.h"

#include <string.h>

enum { LONGEST_LITERAL = 48 };

typedef struct {
    FortranDvmh *dvmh;
    Arena *arena;
    const PlacedDirective *placed;
    const Directive *directive;
    int line;
} Writer;

/* The interfaces are pure, so that a marker may stand in a pure procedure. */
static const char *const preamble[] = {"block",
                                       "interface",
                                       "pure subroutine heddle_head(t) bind(c, name='" FORTRAN_MARKER_HEAD "')",
                                       "character, intent(in) :: t(*)",
                                       "end subroutine",
                                       "pure subroutine heddle_operand(n, v) bind(c, name='" FORTRAN_MARKER_OPERAND
                                       "')",
                                       "integer(8), value :: n, v",
                                       "end subroutine",
                                       "pure subroutine heddle_name(n, t) bind(c, name='" FORTRAN_MARKER_NAME "')",
                                       "integer(8), value :: n",
                                       "character, intent(in) :: t(*)",
                                       "end subroutine",
                                       "end interface"};

static void put(const Writer *writer, const char *statement)
{
    add_statement(writer->dvmh->copy, writer->line, writer->placed->comment->first_line, statement);
}

static const char *as_literal(Arena *arena, const char *text)
{
    Strings pieces = {0};
    for (size_t at = 0; at < strlen(text); at += LONGEST_LITERAL)
        PUSH(arena, pieces, arena_format(arena, "'%.*s'", LONGEST_LITERAL, text + at));
    PUSH(arena, pieces, "achar(0)");
    return strings_join(arena, &pieces, " // ");
}

static void put_operand(const Writer *writer, int number, const char *value)
{
    put(writer, arena_format(writer->arena, "call heddle_operand(%d_8, %s)", number, value));
}

/* Opens a block in which the intrinsic functions have their own names, whatever the program calls its variables.
 * Returns the name that the variable has there. */
static const char *begin_inquiry(const Writer *writer, const Mention *mention)
{
    static const char *const intrinsics[] = {"loc", "size", "lbound", "storage_size"};
    const Strings all = {(const char **)intrinsics, COUNT(intrinsics)};
    bool needs_alias = strings_contain(&all, mention->name->text);
    put(writer, arena_format(writer->arena, "associate (heddle_alias => %s)", needs_alias ? mention->name->text : "0"));
    put(writer, "block");
    put(writer, arena_format(writer->arena, "intrinsic %s", strings_join(writer->arena, &all, ", ")));
    return needs_alias ? "heddle_alias" : mention->name->text;
}

static void end_inquiry(const Writer *writer)
{
    put(writer, "end block");
    put(writer, "end associate");
}

/* `index` counts the subscripts in C's order. */
static const char *inquiry_about(const Writer *writer, const Mention *mention, const char *function, int index)
{
    const FortranSymbol *symbol = symbol_of(writer->placed, mention);
    return symbol ? arena_format(writer->arena, "%s(%s, %d, 8)", function, mention->name->text, symbol->rank - index)
                  : "0";
}

static bool is_template(const FortranSymbol *symbol)
{
    return after_prefix(symbol->type, "CHARACTER(0_") != NULL;
}

static void put_address(const Writer *writer, const Mention *mention)
{
    put_operand(writer, mention->operand, arena_format(writer->arena, "loc(%s)", begin_inquiry(writer, mention)));
    end_inquiry(writer);
}

/* Equal strings have one address in the whole program. */
static void put_template(const Writer *writer, const Mention *mention, const FortranSymbol *symbol)
{
    const char *owner = symbol->scope->name;
    EACH (other, writer->dvmh->directives)
        if (other->scope == symbol->scope && strcmp(other->directive->keyword->text, "common") == 0)
            EACH (member, other->directive->mentions)
                owner = symbol_of(other, member) == symbol ? "" : owner;
    put(writer,
        arena_format(writer->arena, "call heddle_name(%d_8, %s)", mention->operand,
                     as_literal(writer->arena, arena_format(writer->arena, "template %s of %s", symbol->name, owner))));
}

static void put_array(const Writer *writer, const Mention *mention)
{
    const FortranSymbol *symbol = symbol_of(writer->placed, mention);
    if (symbol && is_template(symbol))
        put_template(writer, mention, symbol);
    if (!symbol || is_template(symbol) || has_fortran_attribute(symbol, "OPTIONAL"))
        return;
    const char *name = begin_inquiry(writer, mention);
    if (symbol->is_variable)
        put_operand(writer, mention->operand, arena_format(writer->arena, "loc(%s)", name));
    const char *bytes = arena_format(writer->arena, "storage_size(%s, 8) / 8", name);
    bool lacks_last_extent = symbol->rank && symbol->shape[strlen(symbol->shape) - 1] == '*';
    for (int count = mention->subscripts.count; mention != writer->directive->base && count >= lacks_last_extent;
         count--) {
        put_operand(writer, mention->operand + 1 + count, bytes);
        bytes = arena_format(writer->arena, "%s * size(%s, %d, 8)", bytes, name, symbol->rank - count + 1);
    }
    end_inquiry(writer);
}

/* With 64 bits. */
static const char *value_or(const Writer *writer, const Expression *expression, const char *otherwise)
{
    bool is_written = expression && expression->count;
    return arena_format(writer->arena, "(0_8 + (%s))",
                        is_written ? as_written(writer->dvmh, writer->placed, *expression) : otherwise);
}

/* The first index of the subject along the axis that a position in the base follows. */
static const char *first_index_for(const Writer *writer, const Subscript *position)
{
    const Mention *subject = writer->directive->subject;
    for (int i = 0; position->kind == SUBSCRIPT_LINEAR && i < subject->subscripts.count; i++)
        if (subject->subscripts.items[i].kind == SUBSCRIPT_LINEAR &&
            subject->subscripts.items[i].counter == position->counter)
            return inquiry_about(writer, subject, "lbound", i);
    return "0";
}

static void put_offsets(const Writer *writer)
{
    const Directive *directive = writer->directive;
    for (int i = 0; i < directive->base->subscripts.count; i++) {
        const Subscript *position = &directive->base->subscripts.items[i];
        const char *scale = value_or(writer, position->scale, position->is_negated ? "-1" : "1");
        if (position->scale)
            put_operand(writer, position->scale->operand, scale);
        if (!position->low ||
            (position->kind == SUBSCRIPT_LINEAR && *directive->counters.items[position->counter]->text == ':'))
            continue;
        put_operand(writer, position->low->operand,
                    arena_format(writer->arena, "%s * %s + %s - %s", scale, first_index_for(writer, position),
                                 value_or(writer, position->low, "0"),
                                 inquiry_about(writer, directive->base, "lbound", i)));
    }
}

static void put_mapping(const Writer *writer)
{
    const Directive *directive = writer->directive;
    EACH (mention, directive->mentions)
        put_array(writer, mention);
    EACH (format, directive->subject->subscripts)
        if (format.low)
            put_operand(writer, format.low->operand, value_or(writer, format.low, "0"));
    if (directive->base)
        put_offsets(writer);
    if (directive->kind != DIRECTIVE_TEMPLATE)
        return;
    const char *name = begin_inquiry(writer, directive->subject);
    for (int i = 0; i < directive->numbers.count; i++)
        put_operand(writer, directive->numbers.items[i]->operand,
                    arena_format(writer->arena, "size(%s, %d, 8)", name, directive->numbers.count - i));
    end_inquiry(writer);
}

/* Whether the address stands for that variable and no other. Without one, Heddle must prove what a clause asserts. */
static bool is_known_by_address(const Writer *writer, const Mention *mention)
{
    const FortranSymbol *symbol = symbol_of(writer->placed, mention);
    if (!symbol || !symbol->is_variable || is_template(symbol) || symbol->is_equivalenced ||
        is_allocatable_or_pointer(symbol) || has_fortran_attribute(symbol, "InCommonBlock"))
        return false;
    /* The plugin has no operator for `eqv`. */
    return !mention->means_variable || (!symbol->is_dummy && symbol->has_constant_shape &&
                                        (!mention->reduction || strcmp(mention->name[-2].text, "eqv") != 0));
}

/* Widths stay as they are, and indices come to count from the array's first. */
static void put_subscripts(const Writer *writer, const Mention *mention, bool are_indices)
{
    for (int i = 0; i < mention->subscripts.count; i++) {
        const Subscript *subscript = &mention->subscripts.items[i];
        const Expression *ends[] = {subscript->low, subscript->high == subscript->low ? NULL : subscript->high};
        if (subscript->scale)
            put_operand(writer, subscript->scale->operand, value_or(writer, subscript->scale, "1"));
        for (int end = 0; end < COUNT(ends); end++)
            if (ends[end])
                put_operand(writer, ends[end]->operand,
                            arena_format(writer->arena, "%s - %s", value_or(writer, ends[end], "0"),
                                         are_indices ? inquiry_about(writer, mention, "lbound", i) : "0"));
    }
}

static void put_hints(const Writer *writer)
{
    const Directive *directive = writer->directive;
    EACH (mention, directive->mentions)
        put_array(writer, mention);
    if (directive->base)
        put_subscripts(writer, directive->base, true);
    EACH (clause, directive->clauses)
        EACH (mention, clause->mentions)
            put_subscripts(writer, mention,
                           clause->kind != CLAUSE_SHADOW_RENEW && clause->kind != CLAUSE_SHADOW_COMPUTE &&
                               clause->kind != CLAUSE_ACROSS);
}

static void put_operands(const Writer *writer)
{
    const Directive *directive = writer->directive;
    if (directive->subject)
        put_mapping(writer);
    else if (writer->dvmh->marks_hints)
        put_hints(writer);
    else if (directive->kind == DIRECTIVE_PARALLEL)
        EACH (mention, directive->mentions) {
            if (is_known_by_address(writer, mention))
                put_address(writer, mention);
        }
    else
        EACH (number, directive->numbers)
            put_operand(writer, number->operand, value_or(writer, number, "0"));
}

/* A template exists by its own directive, so `distribute` and `align` only map it. */
static const char *text_of(const Writer *writer)
{
    const Directive *directive = writer->directive;
    const FortranSymbol *subject =
        directive->kind == DIRECTIVE_ARRAY ? symbol_of(writer->placed, directive->subject) : NULL;
    char *text = arena_format(writer->arena, "%s", directive_to_text(writer->arena, directive));
    const char *dialect = strsep(&text, "\n");
    for (char *at = text; *at; at++)
        *at = (char)(*at == '\n' ? ' ' : strchr("'\\", *at) ? '"' : *at);
    return arena_format(writer->arena, "%s %s%s", dialect, subject && is_template(subject) ? "re" : "", text);
}

void write_marker(FortranDvmh *dvmh, const PlacedDirective *placed, int line, bool governs)
{
    const Writer writer = {dvmh, dvmh->arena, placed, placed->directive, line};
    put(&writer, "if (command_argument_count() .lt. 0) then");
    for (int i = 0; i < COUNT(preamble); i++)
        put(&writer, preamble[i]);
    put(&writer, arena_format(dvmh->arena, "call heddle_head(%s)", as_literal(dvmh->arena, text_of(&writer))));
    put_operands(&writer);
    put(&writer, "end block");
    put(&writer, governs ? "else" : "end if");
}

void write_declaration(FortranDvmh *dvmh, const PlacedDirective *placed, int line)
{
    write_marker(dvmh, placed, line, false);
    EACH (other, dvmh->directives) {
        const Clause *shadows =
            other->directive->kind == DIRECTIVE_NOTHING ? find_clause(other->directive, CLAUSE_SHADOW_RENEW) : NULL;
        for (int i = 0; dvmh->marks_hints && shadows && i < shadows->mentions.count; i++)
            if (symbol_of(other, shadows->mentions.items[i]) == symbol_of(placed, placed->directive->subject))
                write_marker(dvmh, other, line, false);
    }
}
