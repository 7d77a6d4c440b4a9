/* The running loops, and which of their iterations are recorded. */
#include "runtime/debug/watching.h"
#include "runtime/memory/memory.h"

#include <inttypes.h>
#include <stdlib.h>

/* Where an iteration lies in the loops around it that are limited to their boundaries. */
typedef enum {
    UNLIMITED,
    ON_FACE,
    INTERIOR, /* a loop inside may still reach a face */
    OFF_CORNER
} Standing;

typedef struct {
    int64_t label, tally, runs;
    Detail detail;
    bool is_agreed; /* both runs know its detail */
} LoopState;

typedef struct {
    const HeddleLoop *loop; /* NULL for the code outside loops */
    LoopState *state;
    ChannelLoop *tally; /* of the reference */
    int64_t iterations, counter;
    Standing around, standing;
    bool is_announced;
} Frame;

static Frame *frames, *top;
static size_t frame_capacity;

static void report_loop(const Frame *frame)
{
    const HeddlePlace *place = &frame->loop->place;
    heddle_report("  loop       %s:%" PRId64 ":%" PRId64 " in `%s`, run %" PRId64 "\n", place->file, place->line,
                  place->column, place->function, frame->state->runs);
}

void heddle_report_iteration(void)
{
    if (top->loop)
        report_loop(top);
    const char *separator = "  iteration  ";
    for (const Frame *frame = frames + 1; frame <= top; frame++) {
        if (!frame->iterations)
            continue;
        if (frame->loop->counter_count)
            heddle_report("%s%s = %" PRId64, separator, frame->loop->counters[0], frame->counter);
        else
            heddle_report("%spass %" PRId64 " of line %" PRId64, separator, frame->iterations, frame->loop->place.line);
        separator = ", ";
    }
    heddle_report("%s", *separator == ',' ? "\n" : "");
}

/* The reference's next record, which must be of that kind and about the innermost loop. */
static const Record *expect(RecordKind kind, const char *deed)
{
    const Record *record = heddle_next_deed();
    if (record->kind == kind && heddle_is_about(record, top->state->label))
        return record;
    if (top->loop)
        heddle_report("%s:%" PRId64 ":%" PRId64 ": error: this run %s a loop where the reference does not\n",
                      top->loop->place.file, top->loop->place.line, top->loop->place.column, deed);
    else
        heddle_report("error: this run begins otherwise than the reference\n");
    heddle_report_iteration();
    heddle_report_other_way();
    heddle_stop_at_difference();
}

static void announce_entry(void)
{
    LoopState *state = top->state;
    if (heddle_is_reference) {
        *(Detail *)heddle_send(RECORD_ENTER, state->label, sizeof(Detail), &top->tally->bytes) = state->detail =
            top->tally->detail;
    } else {
        state->detail = *(const Detail *)(const void *)expect(RECORD_ENTER, "enters")->words;
        heddle_skip_record();
        heddle_channel->loop_runs += top->loop && state->detail.level != LEVEL_OFF;
        heddle_note_current_place(top->loop ? state->label : 0);
    }
    state->is_agreed = true;
    top->is_announced = state->detail.level != LEVEL_OFF;
}

static void push_frame(const HeddleLoop *loop, LoopState *state)
{
    size_t depth = top ? (size_t)(top - frames) + 1 : 0;
    Standing around = top ? top->standing : UNLIMITED;
    frames = heddle_reserve(frames, &frame_capacity, depth + 1, sizeof(Frame));
    top = frames + depth;
    *top = (Frame){loop, state, .around = around, .standing = around};
    state->runs++;
    if (heddle_is_reference) {
        HeddlePlace place = loop ? loop->place : (HeddlePlace){0};
        top->tally = heddle_tally_of(&state->tally, place.file, place.line, place.column);
        top->tally->runs++;
    }
    if (around != OFF_CORNER && (!state->is_agreed || state->detail.level != LEVEL_OFF))
        announce_entry();
}

void heddle_watch_unit(int64_t version, HeddleSite *const *sites, int64_t site_count)
{
    static LoopState outside;
    (void)sites;
    (void)site_count;
    if (version != HEDDLE_WATCH_VERSION)
        heddle_fail("a file was compiled by another version of Heddle");
    if (top || !heddle_takes_part())
        return;
    heddle_name_label(&outside.label, "", "the program");
    push_frame(NULL, &outside);
}

/* The key has no line, so that a source may be edited after its trace is recorded. */
static LoopState *state_of(HeddleLoop *loop)
{
    if (loop->state)
        return loop->state;
    const HeddlePlace *place = &loop->place;
    LoopState *state = loop->state = heddle_allocate(1, sizeof(LoopState));
    char key[PLACE_BYTES];
    snprintf(key, sizeof key, "%s %s", place->function, loop->counter_count ? loop->counters[0] : "");
    heddle_name_label(&state->label, key, "the loop at %s:%" PRId64 ":%" PRId64 " in `%s`", place->file, place->line,
                      place->column, place->function);
    return state;
}

void heddle_watch_enter(HeddleLoop *loop)
{
    if (heddle_takes_part())
        push_frame(loop, state_of(loop));
}

/* Drops the loops that a jump has left. Returns false if `loop` was not entered at its head. */
static bool return_to(const HeddleLoop *loop)
{
    Frame *frame = top;
    while (frame != frames && frame->loop != loop)
        frame--;
    top = frame->loop ? frame : top;
    return frame->loop;
}

static Standing standing_of(const Frame *frame, int64_t remaining)
{
    Detail detail = frame->state->detail;
    if (!frame->is_announced || detail.boundary == ALL_ITERATIONS)
        return frame->around;
    bool is_at_end = frame->iterations <= detail.width || (remaining >= 0 && remaining < detail.width);
    if (detail.boundary == ONLY_CORNERS)
        return is_at_end ? frame->around : OFF_CORNER;
    return is_at_end || frame->around == ON_FACE ? ON_FACE : INTERIOR;
}

Level heddle_current_level(void)
{
    return top->standing <= ON_FACE ? top->state->detail.level : LEVEL_OFF;
}

int64_t *heddle_current_tally(void)
{
    return &top->tally->bytes;
}

static void compare_iteration(void)
{
    const HeddleLoop *loop = top->loop;
    const Record *record = expect(RECORD_ITERATION, "goes on with");
    heddle_channel->values++;
    if (loop->counter_count && record->words[0] != top->counter) {
        heddle_report("%s:%" PRId64 ":%" PRId64 ": error: `%s` differs from the reference\n", loop->place.file,
                      loop->place.line, loop->place.column, loop->counters[0]);
        heddle_report_iteration();
        heddle_report_values((ValueType){VALUE_SIGNED, sizeof(int64_t)}, &top->counter, record->words);
        heddle_stop_at_difference();
    }
    heddle_skip_record();
}

void heddle_watch_iteration(HeddleLoop *loop, int64_t counter, int64_t remaining)
{
    if (!heddle_takes_part() || !return_to(loop))
        return;
    top->iterations++;
    top->counter = counter;
    top->standing = standing_of(top, remaining);
    if (heddle_is_reference)
        top->tally->iterations++;
    if (heddle_current_level() == LEVEL_OFF)
        return;
    if (heddle_is_reference)
        *(int64_t *)heddle_send(RECORD_ITERATION, top->state->label, sizeof counter, &top->tally->bytes) = counter;
    else
        compare_iteration();
}

void heddle_watch_leave(HeddleLoop *loop)
{
    if (!heddle_takes_part() || !return_to(loop))
        return;
    if (top->is_announced && heddle_is_reference) {
        heddle_send(RECORD_LEAVE, top->state->label, 0, &top->tally->bytes);
    } else if (top->is_announced) {
        expect(RECORD_LEAVE, "leaves");
        heddle_skip_record();
        heddle_note_current_place(top[-1].loop ? top[-1].state->label : 0);
    }
    top--;
}
