/* What a box of iterations reaches, as equal pieces at regular distances. */
#include "runtime/memory/memory.h"

enum { MOST_PIECES = 1 << 20 };

typedef struct {
    int64_t step, count;
    bool is_cut;
} Side;

/* Returns how many terms vary in the box, and stores them by rising steps; -1 on overflow. */
static int find_sides(const HeddleMotion *motion, const HeddleBox *box, Lattice *lattice, Side *sides)
{
    int count = 0;
    for (int d = 0; d < HEDDLE_MOTION_TERMS; d++) {
        const HeddleTerm *term = &motion->terms[d];
        if (!term->slope)
            continue;
        int64_t begin = d < HEDDLE_MAX_RANK && box->begin[d] > term->begin ? box->begin[d] : term->begin,
                end = d < HEDDLE_MAX_RANK && box->end[d] < term->end ? box->end[d] : term->end, least, reach;
        Side side = {term->slope, .is_cut = begin != term->begin || end != term->end};
        if (begin >= end) {
            lattice->pieces = 0;
            continue;
        }
        if (__builtin_sub_overflow(end, begin, &side.count) ||
            __builtin_mul_overflow(term->slope, term->slope < 0 ? -1 : 1, &side.step) ||
            __builtin_mul_overflow(term->slope, term->slope < 0 ? end - 1 : begin, &least) ||
            __builtin_mul_overflow(side.step, side.count - 1, &reach) ||
            __builtin_add_overflow(lattice->first, least, &lattice->first) ||
            __builtin_add_overflow(lattice->end, least, &lattice->end) ||
            __builtin_add_overflow(lattice->end, reach, &lattice->end))
            return -1;
        int at = count++;
        for (; at && sides[at - 1].step > side.step; at--)
            sides[at] = sides[at - 1];
        sides[at] = side;
    }
    return count;
}

/* Gaps are bridged as far as the first side that is cut, since only beyond it can they be another box's. */
bool heddle_find_lattice(Lattice *lattice, const HeddleMotion *motion, const HeddleBox *box)
{
    Side sides[HEDDLE_MOTION_TERMS];
    int64_t span;
    *lattice = (Lattice){motion->rest_begin, .pieces = 1, .end = motion->rest_end, .is_exact = true};
    int count = find_sides(motion, box, lattice, sides), kept = 0;
    if (count < 0 || __builtin_sub_overflow(lattice->end, lattice->first, &span) ||
        __builtin_sub_overflow(motion->rest_end, motion->rest_begin, &lattice->width))
        return false;
    if (!lattice->pieces || lattice->width <= 0) {
        *lattice = (Lattice){.pieces = 1};
        return true;
    }
    bool has_passed_cut = false;
    for (const Side *side = sides; side != sides + count; has_passed_cut |= side++->is_cut) {
        if (!kept && (!has_passed_cut || side->step <= lattice->width || side->count == 1)) {
            lattice->is_exact &= side->step <= lattice->width || side->count == 1;
            lattice->width += side->step * (side->count - 1);
        } else if (side->count > MOST_PIECES / lattice->pieces) {
            *lattice = (Lattice){lattice->first, span, .pieces = 1, .end = lattice->end};
            return true;
        } else {
            lattice->steps[kept] = side->step;
            lattice->pieces *= lattice->counts[kept++] = side->count;
        }
    }
    return true;
}

int64_t heddle_piece_of(const Lattice *lattice, int64_t piece)
{
    int64_t offset = lattice->first;
    for (int d = 0; piece; piece /= lattice->counts[d++])
        offset += piece % lattice->counts[d] * lattice->steps[d];
    return offset;
}
