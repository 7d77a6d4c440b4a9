#include "analysis/commons.h"

typedef struct {
    int64_t offset;
    LLVMMetadataRef unit;
    BridgeCommonMember best;
    bool is_divided;
} Search;

static void consider(void *context, const BridgeCommonMember *member)
{
    Search *search = context;
    int lead = (member->unit == search->unit) - (search->best.unit == search->unit);
    search->is_divided |= member->offset != 0;
    if (member->offset <= search->offset &&
        (!search->best.name.length || lead > 0 || (lead == 0 && member->offset > search->best.offset)))
        search->best = *member;
}

BridgeCommonMember member_at(LLVMValueRef global, int64_t offset, LLVMMetadataRef unit)
{
    Search search = {.offset = offset, .unit = unit};
    bridge_members_of(global, consider, &search);
    return search.is_divided ? search.best : (BridgeCommonMember){0};
}
