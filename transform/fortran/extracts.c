#include "bridge/fortran.h"
#include "transform/fortran/conventions.h"
#include "transform/fortran/steps.h"

static void prepare_function(LLVMValueRef function)
{
    if (bridge_is_fortran(function))
        start_descriptors(function);
}

static void separate_storage(Arena *arena, const Canonicalizer *canonicalizer, Extract *extract)
{
    /* A loop in C may call Fortran. */
    if (!join_alias_tags(arena, extract) && !bridge_is_fortran(extract->host))
        return;
    drop_stride_tests(extract->function);
    assume_usual(arena, extract);
    separate_commons(arena, extract);
    simplify_extract(canonicalizer, extract->function);
    fold_descriptors(canonicalizer, extract->function);
    settle_stack(arena, extract->function);
    /* A host's variable may be in a COMMON block. */
    if (resolve_host_variables(arena, extract))
        separate_commons(arena, extract);
}

static void respell(Arena *arena, const Canonicalizer *canonicalizer, Extract *extract)
{
    if (!bridge_is_fortran(extract->host))
        return;
    /* A DO variable in memory has become a register only now. */
    bool has_changed = test_do_variables(extract->function);
    if (respell_reductions(arena, extract) || has_changed) {
        bridge_passes_run(canonicalizer->fold, extract->function);
        simplify_extract(canonicalizer, extract->function);
    }
    expect_unit_strides(arena, extract);
}

const Conventions fortran_conventions = {prepare_function, assume_bindings, separate_storage, respell};
