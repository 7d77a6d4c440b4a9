/* Turns the time of each recorded stack into time of the loops that it passes through. */
#include "driver/profiling/profiling.h"
#include "support/json.h"
#include "toolchain/system/json_file.h"

#include <string.h>

typedef struct {
    Recording *recording;
    LoopIndex *index;
    Symbols symbols;
    double *samples; /* for each account, those in its kernels */
} Attribution;

static void add_with_parents(Arena *arena, TimedLoops *loops, TimedLoop *loop)
{
    for (; loop; loop = loop->parent) {
        bool is_known = false;
        EACH (known, *loops)
            is_known |= known == loop;
        if (!is_known)
            PUSH(arena, *loops, loop);
    }
}

/* Each loop once, innermost first. The stack of a sample in a kernel is followed only as far as the launch. */
static TimedLoops loops_on(Attribution *attribution, json_object *stack, bool is_in_kernel)
{
    Arena *arena = attribution->recording->arena;
    TimedLoops loops = {0};
    JsonList frames = list_at(arena, stack, "frames");
    EACH (frame, frames) {
        Places places = places_at(&attribution->symbols, frame);
        if (is_in_kernel && places.count && strcmp(LAST(places).function, "heddle_launch") == 0)
            break;
        EACH (place, places)
            add_with_parents(arena, &loops, loop_around(attribution->index, place));
    }
    return loops;
}

static Account *account_of(const Attribution *attribution, json_object *stack)
{
    int number = number_at(stack, "account");
    const Recording *recording = attribution->recording;
    return number >= 0 && number < recording->accounts.count ? &recording->accounts.items[number] : NULL;
}

static bool is_in_kernel(json_object *stack)
{
    return real_at(stack, "samples") > 0;
}

static TimedLoop *charge_kernel_sample(Attribution *attribution, json_object *stack, const Account *account)
{
    double share = real_at(stack, "samples") / attribution->samples[account - attribution->recording->accounts.items];
    TimedLoops loops = loops_on(attribution, stack, true);
    EACH (loop, loops)
        if (!lies_within(account->loop, loop)) {
            add_costs(&loop->costs, account->costs, share);
            loop->seconds_in_nests += share * seconds_in(account->costs);
        }
    return account->loop;
}

/* The stack tells which of the loops on a nest's line was launched; without lines, only the nest itself is known. */
static TimedLoops loops_at_launch(Attribution *attribution, json_object *stack, Account *account)
{
    TimedLoops callers = loops_on(attribution, stack, false), loops = {0};
    if (callers.count && account->loop && callers.items[0]->parent == account->loop->parent &&
        number_at(callers.items[0]->finding, "line") == number_at(account->entry, "line"))
        account->loop = callers.items[0];
    add_with_parents(attribution->recording->arena, &loops, account->loop);
    EACH (caller, callers)
        add_with_parents(attribution->recording->arena, &loops, caller);
    return loops;
}

static TimedLoop *charge_stack(Attribution *attribution, json_object *stack)
{
    Account *account = account_of(attribution, stack);
    if (is_in_kernel(stack))
        return account ? charge_kernel_sample(attribution, stack, account) : NULL;
    Costs costs = costs_at(stack);
    bool is_launch = account && seconds_in(account->costs) > 0 && *text_at(account->entry, "way");
    if (is_launch) {
        double share = seconds_in(costs) / seconds_in(account->costs);
        costs = (Costs){0};
        add_costs(&costs, account->costs, share);
    }
    TimedLoops loops = is_launch ? loops_at_launch(attribution, stack, account) : loops_on(attribution, stack, false);
    EACH (loop, loops)
        add_costs(&loop->costs, costs, 1);
    if (!loops.count)
        return NULL;
    loops.items[0]->own_seconds += seconds_in(costs);
    return loops.items[0];
}

static void count_launches(Arena *arena, const Account *account)
{
    TimedLoop *loop = account->loop;
    const char *way = text_at(account->entry, "way");
    loop->launches = loop->launches ? loop->launches : json_map(arena);
    add_number(loop->launches, way, (int64_t)(real_at(loop->launches, way) + real_at(account->entry, "launches")));
}

void time_loops(Recording *recording, LoopIndex *index, const char *executable)
{
    Arena *arena = recording->arena;
    Attribution attribution = {recording, index, .samples = NEW_ARRAY(arena, double, recording->accounts.count)};
    JsonList stacks = list_at(arena, recording->first, "stacks"), addresses = {0};
    EACH (stack, stacks) {
        JsonList frames = list_at(arena, stack, "frames");
        EACH (frame, frames)
            PUSH(arena, addresses, frame);
        if (account_of(&attribution, stack))
            attribution.samples[number_at(stack, "account")] += real_at(stack, "samples");
    }
    attribution.symbols = look_up_addresses(arena, executable, addresses);
    EACH (stack, stacks)
        PUSH(arena, recording->stack_loops, charge_stack(&attribution, stack));
    EACH (account, recording->accounts)
        if (account.loop)
            count_launches(arena, &account);
}
