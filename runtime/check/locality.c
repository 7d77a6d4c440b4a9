/* Whether the process that runs an access holds the element. */
#include "runtime/check/internal.h"

#include <stdlib.h>
#include <string.h>

typedef enum { OWN, IN_SHADOW, FAR, ONE_OF_ITS_COPIES } Reach;

/* An access of sequential code, whose statement runs where the element that it assigns lies. */
typedef struct {
    KeptAccess kept;
    Array *array;
    int64_t indices[MOST_DIMENSIONS];
} Operand;

static LIST(Operand) operands;

static void find_indices(const Array *array, uintptr_t address, int64_t *indices)
{
    int64_t offset = (int64_t)(address - array->start);
    for (int i = 0; i < array->rank; i++) {
        indices[i] = offset / array->strides[i];
        offset %= array->strides[i];
    }
}

/* From the nearer end of the least block that holds `from`. */
static int64_t distance_along(const Split *split, int64_t from, int64_t to)
{
    int64_t first = split->multiple > 1 ? from - (from % split->multiple) : from, last = first + split->multiple - 1;
    return to < first ? to - first : to > last ? to - last : 0;
}

/* Stores by how many elements in each dimension the element may lie beyond the runner's part. */
static Reach reach_of(const Array *array, const int64_t *indices, const Position *runner, int64_t *offsets)
{
    const Template *root = array->placement.root;
    int runner_splits = runner->root ? runner->root->split_count : 0;
    Position element;
    locate(&array->placement, indices, &element);
    Reach reach = OWN;
    bool has_other_copies = false;
    for (int i = 0; i < array->rank; i++)
        offsets[i] = 0;
    for (int i = 0; i < root->split_count || i < runner_splits; i++) {
        const Split *split = &root->splits[i];
        bool is_run_everywhere = i >= runner_splits || runner->everywhere >> i & 1;
        if (i >= root->split_count || element.everywhere >> i & 1) {
            has_other_copies |= !is_run_everywhere;
            continue;
        }
        if (is_run_everywhere && split->extent <= split->multiple)
            continue;
        if (is_run_everywhere || (root != runner->root && !are_alike(split, &runner->root->splits[i])))
            return FAR;
        int64_t distance = distance_along(split, runner->at[i], element.at[i]);
        const Link *link = &array->placement.links[split->dimension];
        if (!distance)
            continue;
        if (link->axis < 0)
            return FAR;
        int64_t offset = offsets[link->axis] =
            link->scale == 1 ? distance : (distance + (distance > 0 ? 1 : -1) * (llabs(link->scale) - 1)) / link->scale;
        if (offset < -array->shadows[link->axis].low || offset > array->shadows[link->axis].high)
            return FAR;
        reach = IN_SHADOW;
    }
    return reach == OWN && has_other_copies ? ONE_OF_ITS_COPIES : reach;
}

static void check_shadow_read(const Access *access, const int64_t *offsets)
{
    const char *reason = why_stale(access, offsets);
    if (reason)
        report(access, STALE_SHADOW, "is read from a shadow that %s", reason);
}

static void judge_in_nest(Access *access, const Array *array, const int64_t *indices)
{
    int64_t offsets[MOST_DIMENSIONS];
    Reach reach = reach_of(array, indices, &dvmh_frame->position, offsets);
    if (reach == OWN || (reach == ONE_OF_ITS_COPIES && !access->writes) || (reach == IN_SHADOW && access->is_crossing))
        return;
    bool is_remote = reach != ONE_OF_ITS_COPIES && is_in_remote_section(access, indices);
    access->is_buffered = is_remote;
    if (is_remote && !access->writes)
        return;
    if (is_remote)
        report(access, REMOTE_BUFFER_WRITE, "is written in the copy that `remote_access` has made, and so is lost");
    else if (reach == IN_SHADOW && !access->writes)
        check_shadow_read(access, offsets);
    else if (reach == IN_SHADOW)
        report(access, SHADOW_WRITE, "is written, but may be only a shadow of another process's element");
    else if (reach == ONE_OF_ITS_COPIES)
        report(access, NONLOCAL_WRITE, "is written, but has copies on processes that do not run this iteration");
    else if (access->writes)
        report(access, NONLOCAL_WRITE, "is written, but may lie on another process than this iteration");
    else
        report(access, NONLOCAL_READ,
               "may lie on another process than this iteration, and neither a shadow nor a `remote_access` holds it");
}

static void judge_operand(Operand *operand, const Position *runner)
{
    int64_t offsets[MOST_DIMENSIONS];
    Reach reach = reach_of(operand->array, operand->indices, runner, offsets);
    Access access = *kept_access(&operand->kept);
    if (reach == OWN || (reach == ONE_OF_ITS_COPIES && !access.writes))
        return;
    access.object = object_at(access.address);
    if (access.writes)
        report(&access, NONLOCAL_WRITE, "is changed in sequential code by a statement that not only its owner runs");
    else if (reach != IN_SHADOW || !array_of(access.object) || why_stale(&access, offsets))
        report(&access, NONLOCAL_READ,
               "may lie on another process than this sequential statement, and no `remote_access` holds it");
}

/* `array` is what the statement assigns, or NULL if every process runs it. */
static void judge_operands(const HeddleSite *write, const Array *array, const int64_t *indices)
{
    Position runner = {0};
    if (array && indices)
        locate(&array->placement, indices, &runner);
    int kept = 0;
    for (Operand *operand = operands.items; operand < operands.items + operands.count; operand++)
        if (operand->kept.access.site->feeds != write)
            operands.items[kept++] = *operand;
        else if (!array || indices)
            judge_operand(operand, &runner);
    operands.count = kept;
}

/* The `inherit` directives that have run. */
static LIST(const Issued *) inheritances;

void inherit_parameters(const Issued *issued)
{
    EACH (known, inheritances)
        if (known == issued)
            return;
    PUSH(lasting_arena(), inheritances, issued);
}

static bool is_inherited(const HeddleSite *site)
{
    EACH (issued, inheritances)
        if (strcmp(issued->record->place.function, site->place.function) == 0)
            EACH (mention, issued->directive->mentions)
                if (strcmp(mention->name->text, site->name) == 0)
                    return true;
    return false;
}

/* A compiler can give an assignment to the element's owner only if it sees which array is meant. */
static bool hides_owner(const Access *access, const Array *array)
{
    const HeddleSite *site = access->site;
    if (array->has_free_aliases || !array->placement.root->split_count)
        return false;
    if (site->flags & HEDDLE_IS_BULK && access->size > (uintptr_t)array->strides[array->rank - 1])
        return true;
    if (!(site->flags & HEDDLE_THROUGH_POINTER))
        return false;
    return access->base != array->start ||
           !(site->flags & HEDDLE_THROUGH_ARGUMENT ? is_inherited(site) : is_name_of_array(site->name));
}

static void judge_in_sequence(Access *access, Array *array, const int64_t *indices)
{
    bool is_remote = is_in_remote_section(access, indices);
    if (is_remote && access->writes)
        report(access, REMOTE_BUFFER_WRITE, "is written in the copy that `remote_access` has made, and so is lost");
    else if (access->writes && hides_owner(access, array))
        report(access, NONLOCAL_WRITE, "is changed in sequential code on every process, but only one holds it%s",
               access->site->flags & HEDDLE_THROUGH_ARGUMENT && !is_inherited(access->site)
                   ? "; no `inherit` before the function names the parameter"
                   : "");
    if (is_remote || (access->writes && !access->site->feeds))
        return;
    Operand operand = {.array = array};
    keep_access(&operand.kept, access);
    memcpy(operand.indices, indices, sizeof *indices * (size_t)array->rank);
    if (!access->site->feeds) {
        judge_operand(&operand, &(Position){0});
        return;
    }
    int index = 0;
    while (index < operands.count && operands.items[index].kept.access.site != access->site)
        index++;
    if (index == operands.count)
        PUSH(lasting_arena(), operands, operand);
    operands.items[index] = operand;
}

void check_locality(Access *access)
{
    Array *array = array_of(access->object);
    bool is_located =
        array && array->rank && is_placed(&array->placement) && !(access->site->flags & HEDDLE_IS_TRANSFER);
    int64_t found[MOST_DIMENSIONS];
    const int64_t *indices = is_located ? written_subscripts(access, array) : NULL;
    if (is_located && !indices)
        find_indices(array, access->address, found);
    indices = indices || !is_located ? indices : found;
    if (access->writes && operands.count)
        judge_operands(access->site, array, indices);
    if (access->writes && array)
        note_shadowed_write(access);
    if (!indices)
        return;
    if (!dvmh_frame) {
        judge_in_sequence(access, array, indices);
        return;
    }
    const Directive *directive = dvmh_frame->issued.directive;
    if (!dvmh_frame->is_iterating || directive->kind == DIRECTIVE_COPY ||
        (directive->base && !dvmh_frame->position.root))
        return;
    judge_in_nest(access, array, indices);
    if (access->size > (uintptr_t)array->strides[array->rank - 1]) {
        find_indices(array, access->address + access->size - 1, found);
        judge_in_nest(access, array, found);
    }
}
