#include "fortran/references.h"

#include "fortran/text.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const FortranScope *scope;
    const FortranStatement *statement; /* NULL for a bare expression */
    FortranReferences found;
} Scanner;

static const char letters[] = "abcdefghijklmnopqrstuvwxyz";

bool is_procedure(const FortranSymbol *symbol)
{
    return symbol && !has_fortran_attribute(symbol, "INTRINSIC") && !symbol->is_variable &&
           (has_fortran_attribute(symbol, "Function") || has_fortran_attribute(symbol, "Subroutine") ||
            has_fortran_attribute(symbol, "EXTERNAL"));
}

static bool is_block(const FortranStatement *statement)
{
    return statement->kind == FORTRAN_CONSTRUCT && strcmp(statement->text, "block") == 0;
}

/* The table has the blocks in the order of the text. */
static const FortranScope *block_after(const FortranScope *scope, int *skipped)
{
    EACH (child, scope->children) {
        if (child->is_block && !(*skipped)--)
            return child;
        const FortranScope *found = child->is_construct ? block_after(child, skipped) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

const FortranScope *scope_of_statement(const FortranSource *source, const FortranScope *global,
                                       const FortranStatement *statement)
{
    const FortranScope *scope = scope_of_unit(global, statement->unit);
    const FortranStatement *block = statement->enclosure;
    while (block && !is_block(block))
        block = block->enclosure;
    int earlier = 0;
    for (int i = statement->unit->first->index; block && i < block->index; i++)
        earlier += is_block(source->statements.items[i]);
    return scope && block ? block_after(scope, &earlier) : scope;
}

static bool is_associated(const Scanner *scanner, const char *name)
{
    for (const FortranStatement *outer = scanner->statement; outer && (outer = outer->enclosure);) {
        const char *list = after_any_prefix(outer->text, "associate( selecttype( selectrank(");
        Strings items = list ? split_at_commas(scanner->arena, list) : (Strings){0};
        EACH (item, items)
            if (strcmp(leading_name(scanner->arena, item), name) == 0)
                return true;
    }
    return false;
}

/* What follows the sign, the operator such as `.and.`, or the part of a number that the text starts with. */
static const char *after_other(const char *text)
{
    size_t word = strspn(text + 1, letters);
    bool takes_letters = isdigit((unsigned char)*text) || strchr("._%", *text);
    if (*text == '.' && word && text[word + 1] == '.')
        return text + word + 2;
    do
        text++;
    while (takes_letters && (isalnum((unsigned char)*text) || *text == '_'));
    return text;
}

static void scan_expression(Scanner *scanner, const char *text, const FortranSymbol *callee);

static bool is_inquiry(const FortranSymbol *symbol)
{
    const char *rest = after_any_prefix(symbol->name, "size lbound ubound");
    return rest && !*rest && has_fortran_attribute(symbol, "INTRINSIC");
}

/* As the argument `dim` is. */
static bool is_scalar_integer(const FortranReference *reference)
{
    return !reference->symbol || (!reference->symbol->rank && after_prefix(reference->symbol->type, "INTEGER"));
}

/* Returns what follows the name, its brackets and its components. */
static const char *scan_designator(Scanner *scanner, const char *text, const FortranSymbol *callee)
{
    Arena *arena = scanner->arena;
    FortranReference reference = {leading_name(arena, text), .statement = scanner->statement};
    reference.is_associated = is_associated(scanner, reference.name);
    reference.symbol = reference.is_associated ? NULL : find_fortran_symbol(scanner->scope, reference.name);
    text += name_length(text);
    reference.subscripts = *text == '(' ? split_at_commas(arena, text + 1) : (Strings){0};
    Strings inner = {0};
    while (*text && strchr("([%", *text)) {
        Strings parts = *text == '%' ? (Strings){0} : split_at_commas(arena, text + 1);
        EACH (part, parts) {
            PUSH(arena, inner, part);
            if (reference.components.count)
                PUSH(arena, reference.component_subscripts, part);
        }
        if (*text == '%')
            PUSH(arena, reference.components, leading_name(arena, text + 1));
        text = *text == '%' ? text + 1 + name_length(text + 1) : after_brackets(text);
    }
    bool is_argument = callee && !*text;
    reference.is_inquired = is_argument && is_inquiry(callee) && !inner.count && !is_scalar_integer(&reference);
    reference.callee = is_argument && !has_fortran_attribute(callee, "INTRINSIC") ? callee : NULL;
    PUSH(arena, scanner->found, reference);
    /* A component may be a bound procedure. */
    bool takes_arguments =
        (reference.symbol && !reference.symbol->is_variable && !*reference.symbol->shape) || reference.components.count;
    EACH (part, inner)
        scan_expression(scanner, part, takes_arguments ? reference.symbol : NULL);
    return text;
}

static void scan_expression(Scanner *scanner, const char *text, const FortranSymbol *callee)
{
    while (*text) {
        const char *rest = text + name_length(text);
        bool is_keyword = *rest == '=' && rest[1] != '=';
        if (rest == text) {
            text = after_other(text);
            callee = NULL;
        } else if (is_keyword || *rest == '\'' || *rest == '"') {
            text = rest + is_keyword;
        } else {
            text = scan_designator(scanner, text, callee);
        }
    }
}

static void scan_assignment(Scanner *scanner, const char *text)
{
    int target = scanner->found.count;
    scan_expression(scanner, scan_designator(scanner, text, NULL), NULL);
    scanner->found.items[target].is_assigned = true;
}

static void scan_statement(Scanner *scanner, const char *text)
{
    const char *brackets = text + name_length(text), *rest = after_brackets(brackets);
    if (is_fortran_assignment(text)) {
        scan_assignment(scanner, text);
    } else if (after_any_prefix(text, "call stop errorstop return")) {
        scan_expression(scanner, after_any_prefix(text, "call stop errorstop return"), NULL);
    } else {
        scan_expression(scanner, arena_format(scanner->arena, "%.*s", (int)(rest - brackets), brackets), NULL);
        if (after_any_prefix(text, "if( where( forall("))
            scan_statement(scanner, rest);
        else if (!after_any_prefix(text, "else case type class rank"))
            scan_expression(scanner, rest, NULL);
    }
}

FortranReferences references_from(Arena *arena, const FortranSource *source, const FortranScope *global,
                                  const FortranStatement *first, const FortranStatement *last)
{
    Scanner scanner = {arena};
    for (int i = first->index; i <= last->index; i++) {
        const FortranStatement *statement = scanner.statement = source->statements.items[i];
        scanner.scope = scope_of_statement(source, global, statement);
        if (!scanner.scope || statement->kind > FORTRAN_BRANCH)
            continue;
        if (statement->kind == FORTRAN_DO && statement->loop->counter)
            scan_assignment(&scanner, strchr(statement->text, '=') - strlen(statement->loop->counter));
        else
            scan_statement(&scanner, statement->text);
    }
    return scanner.found;
}

FortranReferences references_in_expression(Arena *arena, const FortranScope *scope, const char *expression)
{
    Scanner scanner = {arena, scope};
    scan_expression(&scanner, expression, NULL);
    return scanner.found;
}
