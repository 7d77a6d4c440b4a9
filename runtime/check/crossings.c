/* `across` allows an iteration to read the cells around the one that it writes. */
#include "runtime/check/internal.h"

#include <string.h>

static void follow_subscripts(Crossing *crossing, const Issued *issued, const Subscripts *subscripts)
{
    for (int i = 0; i < subscripts->count && subscripts->count == crossing->mention->subscripts.count; i++)
        if (subscripts->items[i].kind == SUBSCRIPT_LINEAR) {
            crossing->counters[i] = subscripts->items[i].counter;
            crossing->scales[i] = scale_of(issued, &subscripts->items[i]);
        }
}

static bool have_like_templates(const Placement *a, const Placement *b)
{
    bool is_alike =
        is_placed(a) && is_placed(b) && a->link_count == b->link_count && a->root->split_count == b->root->split_count;
    for (int i = 0; is_alike && i < a->root->split_count; i++)
        is_alike = a->root->splits[i].dimension == b->root->splits[i].dimension &&
                   are_alike(&a->root->splits[i], &b->root->splits[i]);
    return is_alike;
}

static void follow_template(Crossing *crossing, const Placement *elements, const Placement *iterations)
{
    for (int i = 0; i < elements->link_count; i++) {
        Link element = elements->links[i], iteration = iterations->links[i];
        if (element.axis >= 0 && iteration.axis >= 0 && iteration.scale % element.scale == 0) {
            crossing->counters[element.axis] = iteration.axis;
            crossing->scales[element.axis] = iteration.scale / element.scale;
        }
    }
    /* Where a block may end anywhere, an iteration can write only the cell at its own place. */
    for (int i = 0; i < elements->root->split_count; i++) {
        const Split *split = &elements->root->splits[i];
        Link element = elements->links[split->dimension], iteration = iterations->links[split->dimension];
        if (split->multiple == 1 && element.axis >= 0 && (iteration.offset - element.offset) % element.scale == 0) {
            crossing->offsets[element.axis] = (iteration.offset - element.offset) / element.scale;
            crossing->has_offsets[element.axis] = true;
        }
    }
}

static void begin_crossing(const Frame *frame, const Mention *mention, Crossing *crossing)
{
    const Issued *issued = &frame->issued;
    const Directive *directive = issued->directive;
    bool has_direction = strcmp(mention->name[-1].text, ":") == 0;
    *crossing = (Crossing){mention, .start = address_of(issued, mention),
                           .allows_writes = strcasecmp(mention->name[-1 - has_direction].text, "out") == 0};
    for (int i = 0; i < mention->subscripts.count; i++) {
        crossing->counters[i] = -1;
        crossing->widths[i] = widths_of(issued, &mention->subscripts.items[i], (Widths){0});
        crossing->strides[i] = size_of(issued, mention, i + 1);
    }
    const Array *array = array_at(crossing->start);
    if (array && have_like_templates(&array->placement, &frame->placement))
        follow_template(crossing, &array->placement, &frame->placement);
    else if (directive->base)
        follow_subscripts(crossing, issued, &directive->base->subscripts);
    EACH (clause, directive->clauses)
        EACH (tied, clause->mentions)
            if (clause->kind == CLAUSE_TIE && strcmp(tied->name->text, mention->name->text) == 0)
                follow_subscripts(crossing, issued, &tied->subscripts);
}

void begin_crossings(Frame *frame)
{
    EACH (clause, frame->issued.directive->clauses)
        for (int i = 0; clause->kind == CLAUSE_ACROSS && i < clause->mentions.count; i++) {
            frame->crossings = reallocate(frame->crossings, sizeof(Crossing) * (size_t)(frame->crossing_count + 1));
            begin_crossing(frame, clause->mentions.items[i], &frame->crossings[frame->crossing_count++]);
        }
}

/* Returns whether the array's shape or the subscripts tell them. */
static bool find_indices(const Crossing *crossing, const Access *access, int64_t *indices)
{
    int rank = crossing->mention->subscripts.count;
    int64_t offset = (int64_t)(access->address - crossing->start);
    for (int i = 0; i < rank; i++)
        if (crossing->strides[i] > 0) {
            indices[i] = offset / crossing->strides[i];
            offset %= crossing->strides[i];
        } else if (access->site->subscript_count == rank) {
            indices[i] = access->subscripts[i];
        } else {
            return false;
        }
    return true;
}

/* Neither `tie` nor `on` need name the written cell itself, so the first write shows where that is. */
static bool is_within(Crossing *crossing, const Frame *frame, const Access *access)
{
    int64_t indices[MOST_DIMENSIONS];
    if (!find_indices(crossing, access, indices))
        return true;
    bool is_near = true;
    for (int i = 0; i < crossing->mention->subscripts.count; i++) {
        if (crossing->counters[i] < 0)
            continue;
        int64_t offset = indices[i] - (crossing->scales[i] * frame->execution.counters[crossing->counters[i]]);
        crossing->offsets[i] = crossing->has_offsets[i] ? crossing->offsets[i] : offset;
        crossing->has_offsets[i] |= access->writes;
        offset -= crossing->offsets[i];
        is_near &= offset >= -crossing->widths[i].low && offset <= crossing->widths[i].high;
    }
    return is_near && (!access->writes || crossing->allows_writes);
}

void note_crossing(Frame *frame, Access *access)
{
    for (Crossing *crossing = frame->crossings; crossing < frame->crossings + frame->crossing_count; crossing++) {
        /* The rows of a table are objects of their own. */
        bool is_meant = crossing->start - access->object->start < access->object->size ||
                        (!crossing->strides[0] && strcmp(access->site->name, crossing->mention->name->text) == 0);
        access->is_crossing |= frame->is_iterating && is_meant && is_within(crossing, frame, access);
    }
}
