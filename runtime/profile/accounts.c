/* What each nest's launches have cost, and their shape. */
#include "runtime/profile/recorder.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MANY_THREADS = 1024 };

/* Unwinding takes microseconds, so a stack stands for all launches of a nest that add up to this. */
static const double seconds_per_stack = 4e-3;

/* Of a nest's largest launch. */
typedef struct {
    int64_t work, sides[HEDDLE_MAX_RANK], blocks, stages;
} Shape;

struct Account {
    Account *next;
    const LoopCounters *loop; /* NULL for sequential code */
    Way way;
    int number, stack;
    int64_t flags, launches;
    double work;
    Shape shape;
    Costs costs, unplaced; /* the latter are still to be charged to a stack */
};

static Account of_program = {.stack = NO_STACK}, *last = &of_program;

static Shape shape_of(const HeddleNest *nest, const HeddleLaunch *launch)
{
    Shape shape = {launch->work, {1, 1, 1}};
    for (int d = 0; d < nest->rank; d++)
        shape.sides[d] = launch->box.end[d] - launch->box.begin[d];
    if (nest->flags & HEDDLE_NEST_TILED) {
        Grid grid = heddle_lay_grid(nest, launch, MANY_THREADS);
        Span stages = grid.block_count ? heddle_stages_of(&grid, grid.block_count / 2) : (Span){0, 1};
        shape.blocks = grid.block_count;
        shape.stages = stages.end - stages.begin;
    } else {
        Blocks blocks = heddle_cut_box(nest, launch, heddle_blocks_for_copies(launch));
        shape.blocks = blocks.count;
        shape.stages = blocks.tiles;
    }
    return shape;
}

Account *heddle_account_of(HeddleNest *nest, const HeddleLaunch *launch, Way way)
{
    Site *site = nest ? heddle_site_of(nest) : NULL;
    if (!site)
        return &of_program;
    Account *account = site->accounts[way];
    if (!account) {
        if (!(account = malloc(sizeof(Account))))
            return &of_program;
        *account = (Account){NULL, site->loops, way, last->number + 1, NO_STACK, nest->flags, .shape.work = -1};
        last = last->next = site->accounts[way] = account;
    }
    account->launches++;
    account->work += (double)launch->work;
    if (launch->work - (launch->work / 4) > account->shape.work)
        account->shape = shape_of(nest, launch);
    return account;
}

int heddle_number_of(const Account *account)
{
    return account->number;
}

static void place_costs(Account *account)
{
    heddle_charge_stack(account->stack, &account->unplaced);
    heddle_add_costs(&account->costs, &account->unplaced, 1);
    account->unplaced = (Costs){0};
}

void heddle_charge(Account *account, const Costs *costs)
{
    double seconds = 0;
    heddle_add_costs(&account->unplaced, costs, 1);
    for (int i = 0; i < ACTIVITY_COUNT; i++)
        seconds += account->unplaced.seconds[i];
    if (seconds < seconds_per_stack && account->stack != NO_STACK)
        return;
    account->stack = heddle_present_stack(account->number, false);
    place_costs(account);
}

static void print_nest(FILE *file, const Account *account)
{
    static const char *const ways[] = {"threads", "device", "cluster"};
    const Shape *shape = &account->shape;
    fprintf(file,
            "\"file\": %s, \"line\": %" PRId64 ", \"way\": \"%s\", \"launches\": %" PRId64 ", \"work\": %.0f, "
            "\"pipeline\": %s, \"tiled\": %s, \"sides\": [%" PRId64 ", %" PRId64 ", %" PRId64 "], \"blocks\": %" PRId64
            ", \"stages\": %" PRId64 ", ",
            account->loop->file, account->loop->line, ways[account->way], account->launches, account->work,
            account->flags & HEDDLE_NEST_PIPELINE ? "true" : "false",
            account->flags & HEDDLE_NEST_TILED ? "true" : "false", shape->sides[0], shape->sides[1], shape->sides[2],
            shape->blocks, shape->stages);
}

void heddle_print_accounts(FILE *file)
{
    for (Account *account = &of_program; account; account = account->next) {
        place_costs(account);
        fputs(account->number ? ",\n  {" : "\n  {", file);
        if (account->loop && account->loop->file)
            print_nest(file, account);
        heddle_print_costs(file, &account->costs);
        fputc('}', file);
    }
}
