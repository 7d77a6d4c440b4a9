/* Hands each directive to the part that models it. */
#include "runtime/check/internal.h"
#include "runtime/watch/records.h"

#include <string.h>

Arena *lasting_arena(void)
{
    static Arena *arena;
    return arena ? arena : (arena = arena_new());
}

static const Issued *issue(HeddleDirective *record, const int64_t *operands)
{
    Issued *issued = record->state;
    if (!issued) {
        ParseFault fault;
        const Directive *directive = directive_from_text(lasting_arena(), record->text, &fault);
        if (!directive)
            give_up(fault.message);
        issued = record->state = NEW(lasting_arena(), Issued);
        *issued = (Issued){record, directive, NEW_ARRAY(lasting_arena(), int64_t, directive->operand_count + 1)};
    }
    memcpy(issued->operands, operands, sizeof *operands * (size_t)issued->directive->operand_count);
    return issued;
}

void heddle_watch_directive(HeddleDirective *record, const int64_t *operands)
{
    if (!is_watched_thread)
        return;
    const Issued *issued = issue(record, operands);
    const Directive *directive = issued->directive;
    const Clause *clause = directive->clauses.count ? directive->clauses.items[0] : NULL;
    const char *group = directive->group_name ? directive->group_name->text : clause ? group_of(clause) : NULL;
    report_activity();
    end_remote_statement();
    switch (directive->kind) {
    case DIRECTIVE_ARRAY:
    case DIRECTIVE_TEMPLATE:
    case DIRECTIVE_REDISTRIBUTE:
    case DIRECTIVE_REALIGN:
        map_array(issued);
        break;
    case DIRECTIVE_INHERIT:
        inherit_parameters(issued);
        break;
    case DIRECTIVE_PARALLEL:
    case DIRECTIVE_COPY:
        announce_nest(issued);
        break;
    case DIRECTIVE_REGION:
        begin_region(issued);
        break;
    case DIRECTIVE_END_REGION:
        end_region();
        break;
    case DIRECTIVE_HOST_SECTION:
    case DIRECTIVE_END_HOST_SECTION:
        set_host_section(directive->kind == DIRECTIVE_HOST_SECTION);
        break;
    case DIRECTIVE_REMOTE_ACCESS:
        begin_remote_access(issued);
        break;
    case DIRECTIVE_ACTUAL:
    case DIRECTIVE_GET_ACTUAL:
        move_data(issued);
        break;
    case DIRECTIVE_CREATE_SHADOW_GROUP:
        create_shadow_group(issued, group);
        break;
    case DIRECTIVE_SHADOW_START:
        start_shadow_group(group);
        break;
    case DIRECTIVE_SHADOW_WAIT:
        wait_for_shadow_group(group);
        break;
    case DIRECTIVE_REDUCTION_WAIT:
        wait_for_reductions(group);
        break;
    case DIRECTIVE_NOTHING:
        declare_shadows(issued);
        break;
    default:
        break;
    }
}

void heddle_watch_directive_end(HeddleDirective *record)
{
    const Issued *issued = is_watched_thread ? record->state : NULL;
    DirectiveKind kind = issued ? issued->directive->kind : DIRECTIVE_NOTHING;
    if (kind == DIRECTIVE_REGION)
        end_region();
    else if (kind == DIRECTIVE_HOST_SECTION)
        set_host_section(false);
    else if (kind == DIRECTIVE_REMOTE_ACCESS)
        end_remote_access(record);
}
