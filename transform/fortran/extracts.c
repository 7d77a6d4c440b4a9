#include "bridge/fortran.h"
#include "transform/fortran/conventions.h"
#include "transform/fortran/steps.h"

void separate_fortran_storage(Arena *arena, const Canonicalizer *canonicalizer, Extract *extract)
{
    /* A loop in C may call Fortran. */
    join_alias_tags(arena, extract);
    if (!bridge_is_fortran(extract->host))
        return;
    drop_stride_tests(extract->function);
    separate_commons(arena, extract);
    simplify_extract(canonicalizer, extract->function);
    /* A host's variable may be in a COMMON block. */
    if (resolve_host_variables(arena, extract))
        separate_commons(arena, extract);
}

void respell_fortran(Arena *arena, const Canonicalizer *canonicalizer, Extract *extract)
{
    if (!bridge_is_fortran(extract->host))
        return;
    /* A DO variable in memory has become a register only now. */
    bool has_changed = test_do_variables(extract->function);
    if (respell_reductions(arena, extract) || has_changed)
        simplify_extract(canonicalizer, extract->function);
    expect_unit_strides(arena, extract);
}
