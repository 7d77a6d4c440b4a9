/* The grammar of the older `DVM(...)`. */
#include "directives/reader.h"

static const char *const reductions[] = {NULL, "SUM", "PRODUCT", "AND", "OR", "XOR", "MIN", "MAX", "MINLOC", "MAXLOC"};

static void refuse_tasks(Reader *reader)
{
    static const char *const names[] = {"PROCESSORS", "TASK", "TASK_REGION", "MAP", "ON", "ONTO"};
    const Word *name = here(reader);
    if (take_one_of(reader, names, COUNT(names)) >= 0)
        refuse(reader, name, "'%s' belongs to task arrays, which Heddle does not support yet", name->text);
}

static Mention *read_item(Reader *reader, ClauseKind kind)
{
    if (kind == CLAUSE_REDUCTION)
        return read_reduction(reader, reductions);
    if (kind == CLAUSE_ACROSS && !comes(reader, 1, "[") && !take(reader, "IN"))
        take(reader, "OUT");
    Mention *mention = read_mention(reader, kind == CLAUSE_REMOTE_ACCESS ? as_position : as_range);
    mention->has_corners = kind != CLAUSE_REMOTE_ACCESS && take(reader, "CORNER");
    return mention;
}

/* Items, with blanks or commas between them, and perhaps the name of their group before. */
static void read_items(Reader *reader, Clause *clause)
{
    if (comes(reader, 1, ":")) {
        clause->group = read_variable(reader);
        expect(reader, ":");
    }
    do
        PUSH(reader->arena, clause->mentions, read_item(reader, clause->kind));
    while (take(reader, ",") || (!is_at_end(reader) && !comes(reader, 0, ";")));
}

static void read_clause(Reader *reader)
{
    static const char *const names[] = {[CLAUSE_REDUCTION] = "REDUCTION",
                                        [CLAUSE_SHADOW_RENEW] = "SHADOW_RENEW",
                                        [CLAUSE_ACROSS] = "ACROSS",
                                        [CLAUSE_REMOTE_ACCESS] = "REMOTE_ACCESS",
                                        [CLAUSE_SHADOW_START] = "SHADOW_START",
                                        [CLAUSE_SHADOW_WAIT] = "SHADOW_WAIT",
                                        [CLAUSE_SHADOW_COMPUTE] = "SHADOW_COMPUTE"};
    const Word *name = here(reader);
    if (take(reader, "PIPE") || take(reader, "INDIRECT_ACCESS"))
        refuse(reader, name, "'%s' is valid C-DVM, but Heddle does not support it", name->text);
    int kind = take_one_of(reader, names, COUNT(names));
    if (kind < 0) {
        expected(reader, "a clause (REDUCTION, SHADOW_RENEW, ACROSS, REMOTE_ACCESS, SHADOW_START, SHADOW_WAIT, "
                         "SHADOW_COMPUTE)");
        return;
    }
    Clause *clause = begin_clause(reader, (ClauseKind)kind, name);
    if (kind == CLAUSE_SHADOW_START || kind == CLAUSE_SHADOW_WAIT)
        clause->group = read_variable(reader);
    else if (kind != CLAUSE_SHADOW_COMPUTE || (!is_at_end(reader) && !comes(reader, 0, ";")))
        read_items(reader, clause);
    end_clause(reader, clause);
}

static void read_parallel(Reader *reader)
{
    read_counters(reader);
    read_alignment(reader, "ON");
    while (take(reader, ";") && !is_at_end(reader))
        read_clause(reader);
}

static void read_subject(Reader *reader)
{
    reader->directive->subject = new_mention(reader, NULL);
}

static void read_attributes(Reader *reader)
{
    Directive *directive = reader->directive;
    refuse_tasks(reader);
    while (take(reader, ";") && !is_at_end(reader)) {
        if (take(reader, "SHADOW")) {
            directive->shadows = read_subscripts(reader, as_range);
        } else if (!directive->base && take(reader, "TEMPLATE")) {
            directive->kind = DIRECTIVE_TEMPLATE;
            directive->numbers = read_extents(reader);
        } else {
            expected(reader, directive->base ? "'SHADOW'" : "'SHADOW' or 'TEMPLATE'");
        }
    }
}

static void read_distribute(Reader *reader)
{
    read_subject(reader);
    if (comes(reader, 0, "["))
        read_distribution(reader);
    read_attributes(reader);
}

static void read_align(Reader *reader)
{
    read_subject(reader);
    if (comes(reader, 0, "["))
        read_alignment(reader, "WITH");
    read_attributes(reader);
}

static void read_remapping(Reader *reader)
{
    Directive *directive = reader->directive;
    directive->subject = read_mention(reader, NULL);
    if (directive->kind == DIRECTIVE_REDISTRIBUTE)
        read_distribution(reader);
    else
        read_alignment(reader, "WITH");
    refuse_tasks(reader);
    directive->drops_values = take(reader, "NEW");
}

static void read_list(Reader *reader)
{
    bool is_remote = reader->directive->kind == DIRECTIVE_REMOTE_ACCESS;
    Clause *clause = begin_clause(reader, is_remote ? CLAUSE_REMOTE_ACCESS : CLAUSE_LIST, reader->directive->keyword);
    if (!is_remote && !comes(reader, 1, ":"))
        expected(reader, "the name of a group and ':'");
    read_items(reader, clause);
    end_clause(reader, clause);
}

static void read_group(Reader *reader)
{
    Clause *clause = begin_clause(reader, CLAUSE_LIST, reader->directive->keyword);
    clause->group = read_variable(reader);
    end_clause(reader, clause);
}

static void read_flag(Reader *reader)
{
    take(reader, "&");
    read_group(reader);
    LAST(reader->directive->clauses)->group->element = read_extents(reader);
}

static void read_debugging(Reader *reader)
{
    reader->directive->warning = "'DEBUG' has no effect: Heddle keeps no traces";
    skip_to_end(reader);
}

static void read_creation(Reader *reader)
{
    reader->directive->warning = "'CREATE_TEMPLATE' has no effect: Heddle chooses the distribution of what is aligned "
                                 "with this template";
    read_subscripted(reader, as_range);
}

void read_macro(Reader *reader)
{
    static const struct {
        const char *name;
        DirectiveKind kind;
        void (*read)(Reader *reader);
    } directives[] = {{"DISTRIBUTE", DIRECTIVE_ARRAY, read_distribute},
                      {"ALIGN", DIRECTIVE_ARRAY, read_align},
                      {"SHADOW_GROUP", DIRECTIVE_SHADOW_GROUP, read_subject},
                      {"REDUCTION_GROUP", DIRECTIVE_REDUCTION_GROUP, read_subject},
                      {"REMOTE_GROUP", DIRECTIVE_REMOTE_GROUP, read_subject},
                      {"COPY_FLAG", DIRECTIVE_COPY_FLAG, read_subject},
                      {"PARALLEL", DIRECTIVE_PARALLEL, read_parallel},
                      {"COPY", DIRECTIVE_COPY},
                      {"COPY_START", DIRECTIVE_COPY, read_flag},
                      {"COPY_WAIT", DIRECTIVE_COPY_WAIT, read_flag},
                      {"REMOTE_ACCESS", DIRECTIVE_REMOTE_ACCESS, read_list},
                      {"INTERVAL", DIRECTIVE_TIMED_STATEMENT, read_interval_numbers},
                      {"REDISTRIBUTE", DIRECTIVE_REDISTRIBUTE, read_remapping},
                      {"REALIGN", DIRECTIVE_REALIGN, read_remapping},
                      {"CREATE_SHADOW_GROUP", DIRECTIVE_CREATE_SHADOW_GROUP, read_list},
                      {"SHADOW_START", DIRECTIVE_SHADOW_START, read_group},
                      {"SHADOW_WAIT", DIRECTIVE_SHADOW_WAIT, read_group},
                      {"REDUCTION_START", DIRECTIVE_REDUCTION_START, read_group},
                      {"REDUCTION_WAIT", DIRECTIVE_REDUCTION_WAIT, read_group},
                      {"PREFETCH", DIRECTIVE_PREFETCH, read_group},
                      {"RESET", DIRECTIVE_RESET, read_group},
                      {"BARRIER", DIRECTIVE_BARRIER},
                      {"CREATE_TEMPLATE", DIRECTIVE_NOTHING, read_creation},
                      {"DEBUG", DIRECTIVE_NOTHING, read_debugging}};
    bool is_borrowed = take(reader, "*");
    if (is_borrowed && !comes(reader, 0, "DISTRIBUTE") && !comes(reader, 0, "ALIGN"))
        expected(reader, "'DISTRIBUTE' or 'ALIGN'");
    reader->directive->keyword = here(reader);
    for (int i = 0; i < COUNT(directives); i++) {
        if (!take(reader, directives[i].name))
            continue;
        reader->directive->kind = directives[i].kind;
        if (directives[i].read)
            directives[i].read(reader);
        if (is_borrowed)
            reader->directive->kind = DIRECTIVE_BORROWED;
        return;
    }
    refuse_tasks(reader);
    const Word *name = here(reader);
    if (take(reader, "INDIRECT_GROUP") || take(reader, "INDIRECT_ACCESS"))
        refuse(reader, name, "'%s' is valid C-DVM, but Heddle does not support it", name->text);
    expected(reader, "a directive such as 'DISTRIBUTE', 'ALIGN' or 'PARALLEL'");
}
