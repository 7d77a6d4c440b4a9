/* The grammar of `#pragma spf`, as far as a compiler needs it. */
#include "directives/reader.h"

static void read_names(Reader *reader)
{
    expect(reader, "(");
    do
        read_name(reader);
    while (take(reader, ","));
    expect(reader, ")");
}

void read_sapfor(Reader *reader)
{
    Directive *directive = reader->directive;
    if (take(reader, "region")) {
        directive->kind = DIRECTIVE_SEARCHED_REGION;
        while (take(reader, "name"))
            read_names(reader);
        return;
    }
    directive->kind = DIRECTIVE_NOTHING;
    if (take(reader, "assert") || take(reader, "parallel"))
        directive->warning =
            arena_format(reader->arena, "'#pragma spf %s' has no effect in Heddle", directive->keyword->text);
    else if (!take(reader, "transform") && !take(reader, "analysis") && !take(reader, "metadata"))
        expected(reader, "'region', 'transform', 'assert', 'analysis', 'parallel' or 'metadata'");
    skip_to_end(reader);
}
