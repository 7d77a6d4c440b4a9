/* Single reads and writes of numbers, and the assignments that they cover. */
#include "runtime/debug/watching.h"
#include "runtime/memory/memory.h"
#include "runtime/watch/spelling.h"

#include <float.h>
#include <string.h>

typedef struct SiteState {
    const HeddleSite *site;
    struct SiteState *next; /* of assignments, the one that first ran after this */
    int64_t label;
    ValueType type; /* its size is 0 unless it is a number */
    bool is_ignored, is_recorded;
} SiteState;

static SiteState *assignments, **last_assignment = &assignments;

static ValueType type_at(const HeddleSite *site, int64_t size)
{
    enum { LONG_DOUBLE_BYTES = LDBL_MANT_DIG == 64 ? 10 : sizeof(long double) };
    bool is_integer = site->kind == HEDDLE_SIGNED_VALUE || site->kind == HEDDLE_UNSIGNED_VALUE;
    if (is_integer && size <= (int64_t)sizeof(int64_t))
        return (ValueType){site->kind == HEDDLE_SIGNED_VALUE ? VALUE_SIGNED : VALUE_UNSIGNED, (int)size};
    bool is_known = size == sizeof(float) || size == sizeof(double) || size == LONG_DOUBLE_BYTES;
    return (ValueType){VALUE_REAL, site->kind == HEDDLE_FLOATING_VALUE && is_known ? (int)size : 0};
}

static SiteState *meet_site(HeddleSite *site, int64_t size)
{
    SiteState *state = site->state = heddle_allocate(1, sizeof(SiteState));
    *state = (SiteState){site, .type = type_at(site, size), .is_ignored = heddle_is_ignored(site->name)};
    if (site->flags & HEDDLE_WRITES && state->type.size) {
        *last_assignment = state;
        last_assignment = &state->next;
    }
    return state;
}

static void name_site(SiteState *state)
{
    const HeddleSite *site = state->site;
    const HeddlePlace *place = &site->place;
    char key[2 * PLACE_BYTES];
    snprintf(key, sizeof key, "%s %s %d %d", place->function, site->spelling, state->type.kind, state->type.size);
    heddle_name_label(&state->label, key, "`%s` at %s:%" PRId64 ":%" PRId64, site->name, place->file, place->line,
                      place->column);
}

/* With its backquotes. */
static const char *element_name(const HeddleSite *site, const int64_t *subscripts)
{
    static char name[PLACE_BYTES], quoted[PLACE_BYTES + 2];
    spell_access(name, sizeof name, site, subscripts);
    snprintf(quoted, sizeof quoted, "`%s`", name);
    return *name ? quoted : "an unnamed element";
}

static void begin_report(const HeddleSite *site, const int64_t *subscripts, const char *before, const char *after)
{
    heddle_report("%s:%" PRId64 ":%" PRId64 ": error: %s%s %s\n", site->place.file, site->place.line,
                  site->place.column, before, element_name(site, subscripts), after);
    heddle_report_iteration();
}

static _Noreturn void stop_at_stray_write(const SiteState *state, const int64_t *subscripts, const Record *record)
{
    begin_report(state->site, subscripts, "this run writes ", "where the reference does not");
    if (record->kind == RECORD_WRITE && heddle_is_about(record, state->label))
        heddle_report("  reference  writes %s\n", element_name(state->site, record->words));
    else
        heddle_report_other_way();
    heddle_stop_at_difference();
}

/* Returns whether the value is to be replaced by the reference's. */
static bool judge(const SiteState *state, const int64_t *subscripts, const void *own, const void *reference)
{
    const HeddleSite *site = state->site;
    if (state->is_ignored)
        return true;
    if (!heddle_are_close(state->type, own, reference)) {
        begin_report(site, subscripts, "",
                     site->flags & HEDDLE_WRITES ? "differs from the reference"
                                                 : "differs from the reference when it is read");
        heddle_report_values(state->type, own, reference);
        if (!(site->flags & HEDDLE_WRITES))
            heddle_report("  It is unset, or was set by what is not compared. For a time or a seed, give --ignore.\n");
        heddle_stop_at_difference();
    }
    if (heddle_note_rounding(state->type, own, reference))
        snprintf(heddle_channel->worst_place, PLACE_BYTES, "`%s` at %s:%" PRId64, site->name, site->place.file,
                 site->place.line);
    return heddle_channel->corrects;
}

/* What is read may be constant, so it is replaced only at the user's word. */
static void compare_access(const SiteState *state, RecordKind kind, void *address, const int64_t *subscripts)
{
    int64_t count = state->site->subscript_count;
    const Record *record = kind == RECORD_WRITE ? heddle_next_deed() : heddle_next_record();
    if (record->kind != kind || !heddle_is_about(record, state->label) ||
        memcmp(record->words, subscripts, (size_t)count * sizeof(int64_t)) != 0) {
        if (kind == RECORD_WRITE)
            stop_at_stray_write(state, subscripts, record);
        return;
    }
    heddle_channel->values++;
    size_t size = (size_t)state->type.size;
    if (memcmp(address, record->words + count, size) != 0 && judge(state, subscripts, address, record->words + count) &&
        (kind == RECORD_WRITE || state->is_ignored))
        memcpy(address, record->words + count, size);
    heddle_skip_record();
}

static void exchange(SiteState *state, RecordKind kind, void *address, const int64_t *subscripts)
{
    if (!state->label)
        name_site(state);
    state->is_recorded = true;
    if (!heddle_is_reference) {
        compare_access(state, kind, address, subscripts);
        return;
    }
    size_t bytes = (size_t)state->site->subscript_count * sizeof(int64_t), size = (size_t)state->type.size;
    memcpy(mempcpy(heddle_send(kind, state->label, bytes + size, heddle_current_tally()), subscripts, bytes), address,
           size);
}

void heddle_watch_read(HeddleSite *site, void *address, int64_t size, void *base, const int64_t *subscripts)
{
    (void)base;
    if (!heddle_takes_part() || heddle_current_level() != LEVEL_EVERYTHING)
        return;
    SiteState *state = site->state ? site->state : meet_site(site, size);
    if (state->type.size)
        exchange(state, RECORD_READ, address, subscripts);
}

void heddle_watch_write(HeddleSite *site, void *address, int64_t size, void *base, const int64_t *subscripts)
{
    if (!heddle_takes_part())
        return;
    SiteState *state = site->state ? site->state : meet_site(site, size);
    Level level = heddle_current_level();
    if (state->type.size &&
        (level >= LEVEL_WRITES || (level == LEVEL_DISTRIBUTED && heddle_is_distributed(site, address, base))))
        exchange(state, RECORD_WRITE, address, subscripts);
}

__attribute__((destructor(104))) static void count_coverage(void)
{
    enum { MOST_SHOWN = 5 };
    if (!heddle_takes_part())
        return;
    Coverage *coverage = &heddle_channel->coverage[heddle_is_reference];
    for (const SiteState *state = assignments; state; state = state->next) {
        size_t length = strlen(coverage->missed);
        coverage->run++;
        coverage->recorded += state->is_recorded;
        if (!state->is_recorded && coverage->run - coverage->recorded <= MOST_SHOWN)
            snprintf(coverage->missed + length, sizeof coverage->missed - length, "%s%s:%" PRId64, length ? ", " : "",
                     state->site->place.file, state->site->place.line);
    }
}
