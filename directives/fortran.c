/* The grammar of Fortran-DVMH, in lower case. A declaration or a remapping names one array. */
#include "directives/reader.h"

#include <string.h>

static const char *const reductions[] = {NULL, "sum", "product", "and", "or", "neqv", "min", "max", "minloc", "maxloc"};

static bool is_alone(const Reader *reader, const char *sign)
{
    return comes(reader, 0, sign) && (comes(reader, 1, ",") || comes(reader, 1, ")"));
}

/* The colons on the two sides of an alignment go together in their order. */
static void read_colon(Reader *reader, Subscript *subscript, SubscriptForm *form, int earlier_colons)
{
    Directive *directive = reader->directive;
    if (form == as_axis)
        PUSH(reader->arena, directive->counters, here(reader));
    subscript->kind = SUBSCRIPT_LINEAR;
    for (subscript->counter = 0; subscript->counter < directive->counters.count; subscript->counter++)
        if (*directive->counters.items[subscript->counter]->text == ':' && !earlier_colons--)
            break;
    if (subscript->counter == directive->counters.count)
        refuse(reader, here(reader), "this ':' has none to go with on the left of 'with'");
    take(reader, ":");
}

Subscripts read_fortran_subscripts(Reader *reader, SubscriptForm *form)
{
    Subscripts written = {0}, reversed = {0};
    bool is_alignment = reader->directive->subject && (form == as_axis || form == as_position);
    if (comes(reader, 1, "corner") || !take(reader, "("))
        return written;
    int colons = 0;
    do {
        Subscript subscript = {SUBSCRIPT_WHOLE, here(reader)};
        if (written.count == MOST_DIMENSIONS)
            refuse(reader, subscript.at, "a directive may have at most %d dimensions", MOST_DIMENSIONS);
        if (is_alignment && is_alone(reader, ":"))
            read_colon(reader, &subscript, form, colons++);
        else if (is_alone(reader, "*") || (is_alone(reader, ":") && form != as_format))
            reader->next++;
        else
            form(reader, &subscript);
        /* Lower bounds make an offset where none is written. */
        if (form == as_position && subscript.kind == SUBSCRIPT_LINEAR && !subscript.low)
            subscript.low = new_expression(reader, 0);
        PUSH(reader->arena, written, subscript);
    } while (take(reader, ","));
    expect(reader, ")");
    while (written.count)
        PUSH(reader->arena, reversed, written.items[--written.count]);
    return reversed;
}

/* Either bound of a section may be left out. */
static void as_section(Reader *reader, Subscript *subscript)
{
    subscript->kind = SUBSCRIPT_RANGE;
    subscript->low = comes(reader, 0, ":") ? NULL : read_expression(reader);
    if (!take(reader, ":"))
        subscript->high = subscript->low;
    else if (!comes(reader, 0, ",") && !comes(reader, 0, ")"))
        subscript->high = read_expression(reader);
}

static Mention *read_fortran_reduction(Reader *reader)
{
    const char *names[COUNT(reductions)];
    memcpy((void *)names, (const void *)reductions, sizeof names);
    if (comes(reader, 0, "eqv"))
        names[REDUCE_XOR] = "eqv";
    return read_reduction(reader, names);
}

static Mention *read_item(Reader *reader, ClauseKind kind)
{
    return kind == CLAUSE_REDUCTION ? read_fortran_reduction(reader) : read_clause_item(reader, kind, as_section);
}

static void read_items(Reader *reader, Clause *clause)
{
    read_clause_items(reader, clause, read_item);
}

static void read_group(Reader *reader)
{
    Directive *directive = reader->directive;
    *(directive->clauses.count ? &LAST(directive->clauses)->group_name : &directive->group_name) = read_name(reader);
}

static void read_arguments(Reader *reader, Clause *clause)
{
    expect(reader, "(");
    if (clause->kind != CLAUSE_ACROSS && comes(reader, 1, ":")) {
        read_group(reader);
        expect(reader, ":");
    }
    read_items(reader, clause);
    expect(reader, ")");
}

typedef struct {
    const char *name;
    ClauseKind kind;
} ClauseName;

static void read_clauses(Reader *reader, const ClauseName *names, int count)
{
    Strings known = {0};
    for (int i = 0; i < count; i++)
        PUSH(reader->arena, known, names[i].name);
    while (!is_at_end(reader)) {
        take(reader, ",");
        const Word *name = here(reader);
        int index = take_one_of(reader, known.items, count);
        if (index < 0) {
            expected(reader, arena_format(reader->arena, "a clause (%s)", strings_join(reader->arena, &known, ", ")));
            return;
        }
        Clause *clause = begin_clause(reader, names[index].kind, name);
        if (clause->kind == CLAUSE_SHADOW_START || clause->kind == CLAUSE_SHADOW_WAIT)
            read_group(reader);
        else if (clause->kind != CLAUSE_ASYNC && (clause->kind != CLAUSE_SHADOW_COMPUTE || comes(reader, 0, "(")))
            read_arguments(reader, clause);
        end_clause(reader, clause);
    }
}

static void read_parallel(Reader *reader)
{
    static const ClauseName names[] = {{"private", CLAUSE_PRIVATE},
                                       {"new", CLAUSE_PRIVATE},
                                       {"reduction", CLAUSE_REDUCTION},
                                       {"shadow_renew", CLAUSE_SHADOW_RENEW},
                                       {"across", CLAUSE_ACROSS},
                                       {"remote_access", CLAUSE_REMOTE_ACCESS},
                                       {"cuda_block", CLAUSE_CUDA_BLOCK},
                                       {"stage", CLAUSE_STAGE},
                                       {"tie", CLAUSE_TIE},
                                       {"shadow_start", CLAUSE_SHADOW_START},
                                       {"shadow_wait", CLAUSE_SHADOW_WAIT},
                                       {"shadow_compute", CLAUSE_SHADOW_COMPUTE},
                                       {"consistent", CLAUSE_LIST}};
    read_counters(reader);
    if (comes(reader, 0, "on"))
        read_alignment(reader, "on");
    read_clauses(reader, names, COUNT(names));
}

static void read_region(Reader *reader)
{
    static const ClauseName names[] = {{"in", CLAUSE_IN},          {"out", CLAUSE_OUT},         {"local", CLAUSE_LOCAL},
                                       {"inout", CLAUSE_INOUT},    {"inlocal", CLAUSE_INLOCAL}, {"async", CLAUSE_ASYNC},
                                       {"targets", CLAUSE_TARGETS}};
    read_clauses(reader, names, COUNT(names));
}

static void refuse_tasks(Reader *reader)
{
    static const char *const names[] = {"processors", "task", "task_region", "map", "on", "onto"};
    const Word *name = here(reader);
    if (take_one_of(reader, names, COUNT(names)) >= 0)
        refuse(reader, name, "'%s' belongs to task arrays, which Heddle does not support yet", name->text);
}

static void read_mapping(Reader *reader)
{
    Directive *directive = reader->directive;
    directive->subject = read_mention(reader, NULL);
    if (directive->kind == DIRECTIVE_ARRAY && is_at_end(reader))
        return;
    if (strstr(directive->keyword->text, "distribute"))
        read_distribution(reader);
    else
        read_alignment(reader, "with");
    refuse_tasks(reader);
}

/* Each number stands for the extent of a dimension. */
static void read_template(Reader *reader)
{
    Directive *directive = reader->directive;
    directive->subject = read_mention(reader, NULL);
    if (!comes(reader, 0, "("))
        expect(reader, "(");
    Subscripts bounds = read_subscripts(reader, as_range);
    EACH (bound, bounds) {
        if (!bound.low)
            refuse(reader, bound.at,
                   "a template whose bounds come later is valid DVMH, but Heddle does not support it");
        PUSH(reader->arena, directive->numbers, bound.high);
    }
}

static void read_list_of(Reader *reader, ClauseKind kind, void (*read)(Reader *, Clause *))
{
    Clause *clause = begin_clause(reader, kind, reader->directive->keyword);
    read(reader, clause);
    end_clause(reader, clause);
}

static void read_names(Reader *reader)
{
    read_list_of(reader, CLAUSE_LIST, read_items);
}

static void read_shadow(Reader *reader)
{
    read_list_of(reader, CLAUSE_SHADOW_RENEW, read_items);
}

static void read_shadow_group(Reader *reader)
{
    read_group(reader);
    read_list_of(reader, CLAUSE_SHADOW_RENEW, read_arguments);
}

static void read_remote_access(Reader *reader)
{
    read_list_of(reader, CLAUSE_REMOTE_ACCESS, read_arguments);
}

/* Without a list, they are about all variables. */
static void read_sections(Reader *reader)
{
    if (!is_at_end(reader))
        read_list_of(reader, CLAUSE_LIST, read_arguments);
}

static void read_debugging(Reader *reader)
{
    reader->directive->warning =
        arena_format(reader->arena, "'%s' has no effect in Heddle", reader->directive->keyword->text);
    skip_to_end(reader);
}

/* Takes `end region` as well as `endregion`. */
static bool take_keyword(Reader *reader, const char *name)
{
    bool is_split = reader->directive->words.count > 1 && (comes(reader, 0, "end") || comes(reader, 0, "exit")) &&
                    strcmp(arena_format(reader->arena, "%s%s", here(reader)[0].text, here(reader)[1].text), name) == 0;
    reader->next += 2 * is_split;
    return is_split || take(reader, name);
}

void read_fortran(Reader *reader)
{
    static const char *const unsupported[] = {"shadow_add", "localize",       "template_create", "template_delete",
                                              "pointer",    "indirect_group", "indirect_access", "heap",
                                              "io_mode",    "cp_create",      "cp_save",         "cp_load"};
    static const struct {
        const char *name;
        DirectiveKind kind;
        void (*read)(Reader *reader);
    } directives[] = {{"distribute", DIRECTIVE_ARRAY, read_mapping},
                      {"align", DIRECTIVE_ARRAY, read_mapping},
                      {"template", DIRECTIVE_TEMPLATE, read_template},
                      {"inherit", DIRECTIVE_INHERIT, read_names},
                      {"shadow", DIRECTIVE_NOTHING, read_shadow},
                      {"dynamic", DIRECTIVE_NOTHING, read_names},
                      {"common", DIRECTIVE_NOTHING, read_names},
                      {"consistent", DIRECTIVE_NOTHING, read_names},
                      {"redistribute", DIRECTIVE_REDISTRIBUTE, read_mapping},
                      {"realign", DIRECTIVE_REALIGN, read_mapping},
                      {"new_value", DIRECTIVE_NOTHING, skip_to_end},
                      {"parallel", DIRECTIVE_PARALLEL, read_parallel},
                      {"region", DIRECTIVE_REGION, read_region},
                      {"endregion", DIRECTIVE_END_REGION},
                      {"host_section", DIRECTIVE_HOST_SECTION},
                      {"hostsection", DIRECTIVE_HOST_SECTION},
                      {"endhost_section", DIRECTIVE_END_HOST_SECTION},
                      {"endhostsection", DIRECTIVE_END_HOST_SECTION},
                      {"actual", DIRECTIVE_ACTUAL, read_sections},
                      {"get_actual", DIRECTIVE_GET_ACTUAL, read_sections},
                      {"remote_access", DIRECTIVE_REMOTE_ACCESS, read_remote_access},
                      {"interval", DIRECTIVE_INTERVAL, read_interval_numbers},
                      {"endinterval", DIRECTIVE_END_INTERVAL},
                      {"exitinterval", DIRECTIVE_EXIT_INTERVAL, read_interval_numbers},
                      {"shadow_group", DIRECTIVE_CREATE_SHADOW_GROUP, read_shadow_group},
                      {"shadow_start", DIRECTIVE_SHADOW_START, read_group},
                      {"shadow_wait", DIRECTIVE_SHADOW_WAIT, read_group},
                      {"reduction_group", DIRECTIVE_REDUCTION_GROUP, skip_to_end},
                      {"reduction_start", DIRECTIVE_REDUCTION_START, read_group},
                      {"reduction_wait", DIRECTIVE_REDUCTION_WAIT, read_group},
                      {"remote_group", DIRECTIVE_REMOTE_GROUP, skip_to_end},
                      {"prefetch", DIRECTIVE_PREFETCH, read_group},
                      {"reset", DIRECTIVE_RESET, read_group},
                      {"consistent_group", DIRECTIVE_NOTHING, skip_to_end},
                      {"consistent_start", DIRECTIVE_NOTHING, read_group},
                      {"consistent_wait", DIRECTIVE_NOTHING, read_group},
                      {"asyncid", DIRECTIVE_NOTHING, skip_to_end},
                      {"asynchronous", DIRECTIVE_NOTHING, skip_to_end},
                      {"endasynchronous", DIRECTIVE_NOTHING},
                      {"asyncwait", DIRECTIVE_NOTHING, skip_to_end},
                      {"own", DIRECTIVE_NOTHING},
                      {"barrier", DIRECTIVE_BARRIER},
                      {"debug", DIRECTIVE_NOTHING, read_debugging},
                      {"enddebug", DIRECTIVE_NOTHING, skip_to_end},
                      {"trace", DIRECTIVE_NOTHING, read_debugging}};
    for (int i = 0; i < COUNT(directives); i++) {
        if (!take_keyword(reader, directives[i].name))
            continue;
        reader->directive->kind = directives[i].kind;
        if (directives[i].read)
            directives[i].read(reader);
        return;
    }
    take(reader, "end");
    refuse_tasks(reader);
    const Word *name = here(reader);
    if (take_one_of(reader, unsupported, COUNT(unsupported)) >= 0)
        refuse(reader, name, "'%s' is valid DVMH, but Heddle does not support it", name->text);
    expected(reader, "a directive such as 'distribute', 'align', 'parallel', 'region' or 'end region'");
}
