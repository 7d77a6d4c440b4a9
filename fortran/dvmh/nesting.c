/* Checks that nests are as their directives say, and what stands within what. */
#include "fortran/dvmh/internal.h"

#include <string.h>

typedef struct {
    FortranDvmh *dvmh;
    LIST(const PlacedDirective *) blocks; /* the regions, host sections and intervals that are open */
    const PlacedDirective *parallel;      /* the last one, if it has its nest */
} Nesting;

static const struct {
    DirectiveKind opening, closing;
    const char *name;
} block_kinds[] = {{DIRECTIVE_REGION, DIRECTIVE_END_REGION, "region"},
                   {DIRECTIVE_HOST_SECTION, DIRECTIVE_END_HOST_SECTION, "host_section"},
                   {DIRECTIVE_INTERVAL, DIRECTIVE_END_INTERVAL, "interval"}};

static bool is_within(const Nesting *nesting, DirectiveKind kind)
{
    EACH (block, nesting->blocks)
        if (block->directive->kind == kind)
            return true;
    return false;
}

static bool is_hint_or_declaration(DirectiveKind kind)
{
    return kind <= DIRECTIVE_INHERIT || kind == DIRECTIVE_NOTHING;
}

/* Why the directive cannot stand where it does, or NULL. */
static const char *misplacement(const Nesting *nesting, const PlacedDirective *placed)
{
    DirectiveKind kind = placed->directive->kind;
    FortranUnitKind unit = placed->next->unit->kind;
    bool in_host_section = is_within(nesting, DIRECTIVE_HOST_SECTION);
    if (is_hint_or_declaration(kind))
        return NULL;
    if (unit != FORTRAN_PROGRAM && unit != FORTRAN_PROCEDURE)
        return "must stand among the statements of a program or a procedure";
    if (nesting->parallel && placed->next->index <= nesting->parallel->next->loop->end->index)
        return placed->next == nesting->parallel->next ? "cannot stand between a 'parallel' and its loop"
                                                       : "cannot stand inside a parallel loop";
    switch (kind) {
    case DIRECTIVE_PARALLEL:
        return in_host_section ? "cannot stand inside a host section" : NULL;
    case DIRECTIVE_HOST_SECTION:
        return is_within(nesting, DIRECTIVE_REGION) && !in_host_section ? NULL : "must stand directly inside a region";
    case DIRECTIVE_REGION:
    case DIRECTIVE_REDISTRIBUTE:
    case DIRECTIVE_REALIGN:
        return is_within(nesting, DIRECTIVE_REGION) ? "cannot stand inside a region" : NULL;
    default:
        return NULL;
    }
}

static void check_nest(Nesting *nesting, const PlacedDirective *placed)
{
    FortranDvmh *dvmh = nesting->dvmh;
    Directive *directive = placed->directive;
    const FortranLoop *loop = placed->next->kind == FORTRAN_DO ? placed->next->loop : NULL;
    nesting->parallel = loop ? placed : NULL;
    if (directive->base && !is_within(nesting, DIRECTIVE_REGION))
        directive->dialect = DIALECT_OLDER_FORTRAN;
    for (int level = 0; level < directive->counters.count; level++) {
        const Word *counter = directive->counters.items[level];
        if (!loop && level) {
            error_at(dvmh, placed, counter,
                     "the nest is not tight: the loop over '%s' must be all of the body of the one over '%s'",
                     counter->text, directive->counters.items[level - 1]->text);
        } else if (!loop || !loop->counter) {
            error_at(dvmh, placed, counter, "expected a DO loop with the counter '%s' after the directive",
                     counter->text);
        } else if (strcmp(loop->counter, counter->text) != 0) {
            error_at(dvmh, placed, counter, "the counter of loop %d of the nest is '%s', not '%s'", level + 1,
                     loop->counter, counter->text);
        } else {
            loop = tightly_nested_loop(dvmh->source, loop);
            continue;
        }
        return;
    }
}

static void report_unclosed(Nesting *nesting)
{
    EACH (block, nesting->blocks)
        error_at(nesting->dvmh, block, block->directive->keyword, "'%s' has no 'end %s' in its block",
                 block->directive->keyword->text, block->directive->keyword->text);
    nesting->blocks.count = 0;
}

static void follow_blocks(Nesting *nesting, const PlacedDirective *placed)
{
    for (int i = 0; i < COUNT(block_kinds); i++) {
        if (placed->directive->kind == block_kinds[i].opening)
            PUSH(nesting->dvmh->arena, nesting->blocks, placed);
        if (placed->directive->kind != block_kinds[i].closing)
            continue;
        const PlacedDirective *open = nesting->blocks.count ? LAST(nesting->blocks) : NULL;
        bool is_open = open && open->directive->kind == block_kinds[i].opening;
        nesting->blocks.count -= is_open;
        if (!is_open || open->next->enclosure != placed->next->enclosure)
            error_at(nesting->dvmh, placed, placed->directive->keyword, "'end %s' has no '%s' in its block",
                     block_kinds[i].name, block_kinds[i].name);
    }
}

void check_nesting(FortranDvmh *dvmh)
{
    Nesting nesting = {dvmh};
    EACH (placed, dvmh->directives) {
        if (nesting.blocks.count && LAST(nesting.blocks)->next->unit != placed->next->unit)
            report_unclosed(&nesting);
        const char *complaint = misplacement(&nesting, placed);
        if (complaint)
            error_at(dvmh, placed, placed->directive->keyword, "this directive %s", complaint);
        else if (placed->directive->kind == DIRECTIVE_PARALLEL)
            check_nest(&nesting, placed);
        follow_blocks(&nesting, placed);
    }
    report_unclosed(&nesting);
}
