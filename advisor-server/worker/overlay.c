#include "advisor-server/worker/overlay.h"

#include "advisor-server/state/documents.h"
#include "toolchain/system/words.h"

#include <regex.h>
#include <string.h>

/* With blanks in place of its `#line` directives, so that findings name the lines that the editor shows. */
static Contents without_line_directives(Arena *arena, const Text *text)
{
    char *bytes = memcpy(arena_allocate(arena, text->size + 1), text->bytes, text->size);
    regex_t directive;
    regcomp(&directive, "^[ \t]*#[ \t]*(line[ \t]+)?[0-9]+([ \t]+\"[^\"]*\"[ \t0-9]*)?", REG_EXTENDED);
    for (int line = 1; line <= text->starts.count; line++) {
        size_t begin = offset_at(text, line, 1);
        regmatch_t match = {0, (regoff_t)(end_of_line(text, line) - begin)};
        if (regexec(&directive, bytes + begin, 1, &match, REG_STARTEND) == 0)
            memset(bytes + begin, ' ', (size_t)match.rm_eo);
    }
    regfree(&directive);
    return (Contents){bytes, text->size};
}

bool is_altered_by_overlay(const Document *document)
{
    SCOPED_ARENA *arena = arena_new();
    const Text *text = &document->text;
    return memcmp(without_line_directives(arena, text).bytes, text->bytes, text->size) != 0;
}

Strings write_overlay(Arena *arena, const Server *server, const Document *own)
{
    json_object *overlay = held_by(arena, object_of("version", NUMBER(0), "use-external-names", TRUTH(false), NULL));
    int count = 0;
    for (const Document *document = server->documents; document; document = document->next) {
        const char *copy = scratch_path(arena, arena_format(arena, "text%d", count++));
        save_file(copy, without_line_directives(arena, &document_at(server, own, document->path)->text));
        append_at(overlay, "roots",
                  object_of("type", TEXT("file"), "name", TEXT(document->path), "external-contents", TEXT(copy), NULL));
    }
    Strings flags = {0};
    add_words(arena, &flags, "-ivfsoverlay", scratch_path(arena, "overlay.json"), NULL);
    save_file(LAST(flags), contents_of(json_text(arena, overlay)));
    return flags;
}
