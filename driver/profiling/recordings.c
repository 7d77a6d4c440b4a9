/* Reads a recording, and makes one account of a nest from those of all ranks. */
#include "driver/profiling/profiling.h"
#include "support/json.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

#include <math.h>
#include <string.h>

enum { RECORDING_SCHEMA = 1 };

/* A nest's costs on each rank. */
typedef struct {
    Costs first, mean;
    double longest_work;
} Spread;

static double work_in(Costs costs)
{
    return costs.seconds[USEFUL] + costs.seconds[SEQUENTIAL] + costs.seconds[IMBALANCE] + costs.seconds[TRANSFERS];
}

static bool is_same_nest(json_object *a, json_object *b)
{
    return number_at(a, "line") == number_at(b, "line") && text_is(a, "way", text_at(b, "way")) &&
           text_is(a, "file", text_at(b, "file"));
}

static Spread spread_of(const Recording *recording, json_object *nest)
{
    Spread spread = {0};
    EACH (rank, recording->ranks) {
        SCOPED_ARENA *arena = arena_new();
        Costs own = {0};
        JsonList accounts = list_at(arena, rank, "accounts");
        EACH (account, accounts)
            if (is_same_nest(account, nest))
                add_costs(&own, costs_at(account), 1);
        spread.first = rank == recording->first ? own : spread.first;
        spread.longest_work = fmax(spread.longest_work, work_in(own));
        add_costs(&spread.mean, own, 1.0 / recording->ranks.count);
    }
    return spread;
}

/* Divides up rank 0's time. What it has waited for a slower rank is imbalance, and only the rest communication. */
static Costs costs_over_ranks(const Recording *recording, json_object *nest)
{
    static const Cost order[] = {USEFUL, SEQUENTIAL, TRANSFERS, LAUNCHING, IMBALANCE, COMMUNICATION};
    Spread spread = spread_of(recording, nest);
    Costs costs = spread.mean, own = {0};
    double all = seconds_in(spread.first), left = all;
    costs.seconds[IMBALANCE] += spread.longest_work - work_in(spread.mean);
    costs.seconds[LAUNCHING] = spread.first.seconds[LAUNCHING];
    costs.seconds[COMMUNICATION] = all;
    for (int i = 0; i < COUNT(order); i++)
        left -= costs.seconds[order[i]] = fmin(costs.seconds[order[i]], left);
    add_costs(&own, costs, all > 0 ? seconds_in(costs_at(nest)) / all : 0);
    return own;
}

Recording read_recording(Arena *arena, const char *path, LoopIndex *index)
{
    json_object *document = read_json_file(arena, path, "the recording");
    const char *fault = format_fault(arena, document, "heddle recording", RECORDING_SCHEMA);
    Recording recording = {arena, list_at(arena, document, "ranks")};
    if (fault || !recording.ranks.count || seconds_in(costs_at(recording.ranks.items[0])) <= 0)
        fail(STATUS_FAULT, "'%s' %s", path, fault ? fault : "lacks its times");
    recording.first = recording.ranks.items[0];
    recording.costs = costs_at(recording.first);
    JsonList entries = list_at(arena, recording.first, "accounts");
    EACH (entry, entries) {
        bool is_spread = recording.ranks.count > 1 && text_is(entry, "way", "cluster");
        Costs costs = is_spread ? costs_over_ranks(&recording, entry) : costs_at(entry);
        add_costs(&recording.costs, costs_at(entry), -1);
        add_costs(&recording.costs, costs, 1);
        PUSH(arena, recording.accounts, (Account){entry, loop_named_by(index, entry), costs});
    }
    return recording;
}

/* Appends the entry to a list of the profile's, with its file named as the findings name it. */
static json_object *store_entry(json_object *owner, const char *list, json_object *entry, const TimedLoop *loop)
{
    json_object *copy = NULL;
    json_object_deep_copy(entry, &copy, NULL);
    copy = json_object_is_type(copy, json_type_object) ? copy : json_object_new_object();
    append_at(owner, list, copy);
    if (loop)
        add_text(copy, "file", text_at(loop->finding, "file"));
    return copy;
}

static void store_totals(const Recording *recording, json_object *run)
{
    static const char *const traffic[] = {"to_device", "from_device", "between_ranks"};
    add_number(run, "threads", number_at(recording->first, "threads"));
    add_number(run, "ranks", recording->ranks.count);
    set_costs(run, recording->costs);
    add_number(run, "peak_bytes", (int64_t)real_at(recording->first, "peak_bytes"));
    json_object *bytes = add_object(run, "bytes");
    for (int i = 0; i < COUNT(traffic); i++) {
        double sum = 0;
        EACH (rank, recording->ranks)
            sum += real_at(json_object_object_get(rank, "bytes"), traffic[i]);
        add_number(bytes, traffic[i], (int64_t)sum);
    }
    add_array(run, "nests");
    EACH (account, recording->accounts)
        if (*text_at(account.entry, "way"))
            set_costs(store_entry(run, "nests", account.entry, account.loop), account.costs);
}

void store_run(const Recording *recording, json_object *profile)
{
    store_totals(recording, profile);
    add_array(profile, "intervals");
    JsonList intervals = list_at(recording->arena, recording->first, "intervals");
    EACH (interval, intervals)
        set_costs(store_entry(profile, "intervals", interval, NULL), costs_at(interval));
}

void store_survey(const Recording *recording, LoopIndex *index, json_object *survey)
{
    store_totals(recording, survey);
    add_array(survey, "footprints");
    JsonList entries = list_at(recording->arena, recording->first, "survey");
    EACH (entry, entries)
        if (*text_at(entry, "file")) {
            store_entry(survey, "footprints", entry, loop_named_by(index, entry));
        } else {
            add_real(survey, "fetches", real_at(entry, "fetches"));
            add_real(survey, "fetched_bytes", real_at(entry, "fetched_bytes"));
        }
}
