#include "advisor-server/state/documents.h"

#include "advisor-server/state/moving.h"
#include "toolchain/compiler/flang.h"
#include "toolchain/system/words.h"

#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

Document *document_of(const Server *server, json_object *params)
{
    Document *document = server->documents;
    while (document && !text_is(member_at(params, "textDocument"), "uri", document->uri))
        document = document->next;
    return document;
}

const Document *document_at(const Server *server, const Document *own, const char *path)
{
    const Document *document = is_same_file(own->path, path) ? own : server->documents;
    while (document && !is_same_file(document->path, path))
        document = document->next;
    return document;
}

static Contents contents_at(json_object *object)
{
    json_object *text = member_at(object, "text");
    return (Contents){json_object_get_string(text), (size_t)json_object_get_string_len(text)};
}

void locate_document(Server *server, Document *document)
{
    SCOPED_ARENA *arena = arena_new();
    const char *path = path_of_uri(arena, server->mappings, document->uri);
    path = path ? absolute_path(arena, "/", path) : NULL;
    if (path && !document->folder)
        document->folder = dirname(arena_format(document->arena, "%s", path));
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        /* Clang's driver looks for its input on disk, whatever an overlay says. */
        const char *ending = document->fortran_ending ? document->fortran_ending : document->is_cpp ? ".cpp" : ".c";
        path = arena_format(arena, "%s/unsaved-%p%s", server->folder, (void *)document, ending);
        write_file(path, (Contents){""});
    }
    if (document->path && strcmp(document->path, path) == 0)
        return;
    document->path = arena_format(document->arena, "%s", path);
    json_object_put(document->findings);
    document->findings = NULL;
}

/* Editors call the language `fortran`, `f90`, `FortranFreeForm` or `fortran_fixed-form`, among others. */
static const char *fortran_ending(const char *uri, const char *language)
{
    if (is_fortran_file(uri))
        return strrchr(uri, '.');
    if (!strcasestr(language, "fortran") && strcmp(language, "f90") != 0)
        return NULL;
    return starts_with(uri, "file:") ? "" : strcasestr(language, "fixed") ? ".f" : ".f90";
}

Document *open_document(Server *server, json_object *item)
{
    Arena *arena = arena_new();
    Document *document = NEW(arena, Document);
    *document = (Document){server->documents, arena, arena_new(), arena_format(arena, "%s", text_at(item, "uri"))};
    document->is_cpp = text_is(item, "languageId", "cpp") || is_cpp_file(document->uri);
    document->fortran_ending = fortran_ending(document->uri, text_at(item, "languageId"));
    document->version = number_at(item, "version");
    document->text = spliced_text(document->text_arena, &(Text){.encoding = server->encoding}, 0, 0, contents_at(item));
    locate_document(server, document);
    server->documents = document;
    return document;
}

void close_document(Server *server, Document *document)
{
    Document **link = &server->documents;
    while (*link && *link != document)
        link = &(*link)->next;
    *link = document->next;
    json_object_put(document->findings);
    json_object_put(document->rest);
    json_object_put(document->project_fault);
    json_object_put(document->fault);
    arena_free(document->text_arena);
    arena_free(document->arena);
}

static void edit_document(Document *document, size_t begin, size_t end, Contents inserted)
{
    Arena *arena = arena_new();
    Text text = spliced_text(arena, &document->text, begin, end, inserted);
    follow_edit(document, &text);
    arena_free(document->text_arena);
    document->text_arena = arena;
    document->text = text;
}

void change_document(Document *document, json_object *change)
{
    json_object *start = member_at(change, "range.start"), *end = member_at(change, "range.end");
    bool has_range = member_at(change, "range");
    size_t from = is_position(start) ? offset_of_position(&document->text, start) : 0;
    size_t to = is_position(end) ? offset_of_position(&document->text, end) : document->text.size;
    bool is_valid = has_member(change, "text", json_type_string) &&
                    (!has_range || (is_position(start) && is_position(end))) && from <= to;
    if (is_valid)
        edit_document(document, from, to, contents_at(change));
    document->may_differ = !is_valid || (document->may_differ && has_range);
}

bool is_unsaved(const Document *document)
{
    SCOPED_ARENA *arena = arena_new();
    return !is_same_contents(read_file(arena, document->path), (Contents){document->text.bytes, document->text.size});
}
