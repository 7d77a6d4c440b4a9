#include "rewrite/annotation/tree.h"

#include "rewrite/annotation/macros.h"
#include "toolchain/compiler/flang.h"
#include "toolchain/system/json_file.h"
#include "toolchain/system/process.h"

#include <string.h>

/* Walks over the tree recurse. */
enum { DEEPEST_TREE = 4000 };

typedef struct {
    Tree *tree;
    CXTranslationUnit unit;
    json_object *keys; /* -> index of the entity */
    Map known;         /* libclang's declaration or file -> Entity or Text */
    Node *parent;
    int depth;
} Reader;

static Text *text_at_location(Reader *reader, CXSourceLocation location, unsigned *offset)
{
    Tree *tree = reader->tree;
    CXFile file;
    clang_getExpansionLocation(location, &file, NULL, NULL, offset);
    Text *text = file ? map_get(&reader->known, file) : NULL;
    if (text || !file)
        return text;
    EditedFile *edited = edited_file(tree->arena, &tree->files, reader->unit, file);
    EACH (other, tree->texts)
        text = other->file == edited ? other : text;
    if (!text) {
        text = read_text(tree->arena, edited, reader->unit, file);
        PUSH(tree->arena, tree->texts, text);
    }
    map_put(tree->arena, &reader->known, file, text);
    return text;
}

/* What has no external linkage is known by its place, so that the units that include a header share what it declares.
 */
static const char *key_of(Reader *reader, CXCursor declaration)
{
    Arena *arena = reader->tree->arena;
    if (clang_getCursorLinkage(declaration) == CXLinkage_External ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(declaration)))
        return text_from_clang(arena, clang_getCursorUSR(declaration));
    unsigned offset;
    const Text *text = text_at_location(reader, clang_getCursorLocation(declaration), &offset);
    return arena_format(arena, "%p %u %s", (const void *)text, offset,
                        text_from_clang(arena, clang_getCursorSpelling(declaration)));
}

static Entity *entity_of(Reader *reader, CXCursor cursor)
{
    Tree *tree = reader->tree;
    CXCursor declaration = clang_getCanonicalCursor(clang_getCursorReferenced(cursor));
    CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
    declaration = clang_Cursor_isNull(pattern) ? declaration : clang_getCanonicalCursor(pattern);
    enum CXCursorKind kind = clang_getCursorKind(declaration);
    if (kind != CXCursor_VarDecl && kind != CXCursor_ParmDecl && !is_function_kind(kind))
        return NULL;
    Entity *entity = map_get(&reader->known, declaration.data[0]);
    if (entity)
        return entity;
    const char *key = key_of(reader, declaration);
    if (!json_object_object_get(reader->keys, key)) {
        json_object_object_add(reader->keys, key, json_object_new_int(tree->entities.count));
        PUSH(tree->arena, tree->entities, NEW(tree->arena, Entity));
        *LAST(tree->entities) =
            (Entity){text_from_clang(tree->arena, clang_getCursorSpelling(declaration)), declaration};
    }
    entity = tree->entities.items[number_at(reader->keys, key)];
    map_put(tree->arena, &reader->known, declaration.data[0], entity);
    return entity;
}

/* Returns false for a declaration that an earlier unit has had. */
static bool link_to_entity(Reader *reader, Node *node)
{
    Arena *arena = reader->tree->arena;
    bool declares = clang_isDeclaration(node->kind);
    if (declares || node->kind == CXCursor_DeclRefExpr || node->kind == CXCursor_CallExpr)
        node->entity = entity_of(reader, node->cursor);
    if (!node->entity || node->kind == CXCursor_CallExpr)
        return true;
    if (!declares) {
        PUSH(arena, node->entity->uses, node);
        return true;
    }
    EACH (earlier, node->entity->declarations)
        if (earlier->text == node->text && earlier->begin == node->begin)
            return false;
    PUSH(arena, node->entity->declarations, node);
    if (is_function_kind(node->kind) && clang_isCursorDefinition(node->cursor))
        PUSH(arena, reader->tree->functions, node);
    return true;
}

static enum CXChildVisitResult add_node(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Reader *reader = data;
    Arena *arena = reader->tree->arena;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (kind == CXCursor_MacroDefinition)
        note_macro(reader->tree, cursor);
    if (clang_isReference(kind) || clang_isPreprocessing(kind) || clang_isAttribute(kind) ||
        (clang_isDeclaration(kind) && clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))))
        return CXChildVisit_Continue;
    unsigned begin;
    Node *node = NEW(arena, Node), *outer = reader->parent;
    *node = (Node){cursor, kind, outer,
                   .text = text_at_location(reader, clang_getRangeStart(clang_getCursorExtent(cursor)), &begin)};
    node->text = node->text ? node->text : outer->text;
    node->begin = (int)begin;
    if (++reader->depth > DEEPEST_TREE)
        fail(STATUS_FAULT, "'%s' nests statements or expressions more than %d deep",
             presumed_place(arena, node->cursor).file, DEEPEST_TREE);
    reader->parent = node;
    if (link_to_entity(reader, node))
        clang_visitChildren(cursor, add_node, reader);
    reader->parent = outer;
    reader->depth--;
    if ((kind == CXCursor_ParenExpr || kind == CXCursor_UnexposedExpr) && node->children.count == 1) {
        node = node->children.items[0];
        node->parent = outer;
        node->begin = (int)begin;
        node->is_parenthesized |= kind == CXCursor_ParenExpr;
        node->is_converted |= kind == CXCursor_UnexposedExpr;
    }
    PUSH(arena, outer->children, node);
    return CXChildVisit_Continue;
}

Tree *read_tree(Arena *arena, Sources sources)
{
    Tree *tree = NEW(arena, Tree);
    *tree = (Tree){arena, .macros = json_map(arena)};
    json_object *keys = json_map(arena);
    bool has_all = true;
    EACH (source, sources) {
        bool is_read = source->is_wanted && !is_fortran_file(source->file);
        has_all &= is_read;
        if (!is_read)
            continue;
        Reader reader = {tree, parse_source(arena, source, CXTranslationUnit_DetailedPreprocessingRecord), keys,
                         .parent = NEW(arena, Node)};
        *reader.parent = (Node){clang_getTranslationUnitCursor(reader.unit), CXCursor_TranslationUnit};
        PUSH(arena, tree->units, reader.parent);
        add_files_of_unit(arena, &tree->files, reader.unit);
        clang_visitChildren(reader.parent->cursor, add_node, &reader);
    }
    EACH (function, tree->functions)
        tree->is_whole |= has_all && strcmp(function->entity->name, "main") == 0;
    return tree;
}

static void collect(Arena *arena, Node *node, Nodes *nodes)
{
    PUSH(arena, *nodes, node);
    EACH (child, node->children)
        collect(arena, child, nodes);
}

Nodes nodes_in(Arena *arena, Node *node)
{
    Nodes nodes = {0};
    collect(arena, node, &nodes);
    return nodes;
}

bool is_inside(const Node *node, const Node *outer)
{
    while (node && node != outer)
        node = node->parent;
    return node != NULL;
}

bool is_loop(const Node *node)
{
    return is_loop_kind(node->kind);
}

bool is_cpp(const Node *node)
{
    while (node->parent)
        node = node->parent;
    CXString name = clang_getCursorSpelling(node->cursor);
    bool has_ending = is_cpp_file(clang_getCString(name));
    clang_disposeString(name);
    return has_ending;
}

Node *function_around(Node *node)
{
    while (node && !is_function_kind(node->kind))
        node = node->parent;
    return node;
}

Node *neighbour(const Node *node, int side)
{
    const Nodes *all = &node->parent->children;
    for (int i = 0; node->parent->kind == CXCursor_CompoundStmt && i < all->count; i++)
        if (all->items[i] == node)
            return i + side >= 0 && i + side < all->count ? all->items[i + side] : NULL;
    return NULL;
}

/* The last declaration of the name that `node` brings into the scope around it, or NULL. */
static const Node *declaration_in(Arena *arena, const Node *node, const char *name)
{
    const Node *found = NULL;
    enum CXCursorKind kind = node->kind;
    if (kind == CXCursor_DeclStmt || kind == CXCursor_LinkageSpec || kind == CXCursor_EnumDecl ||
        kind == CXCursor_UnexposedDecl) {
        EACH (child, node->children) {
            const Node *own = declaration_in(arena, child, name);
            found = own ? own : found;
        }
        return found;
    }
    bool has_ordinary_name = kind == CXCursor_EnumConstantDecl || kind == CXCursor_TypedefDecl ||
                             kind == CXCursor_FieldDecl || kind == CXCursor_NonTypeTemplateParameter;
    const char *own = node->entity && clang_isDeclaration(kind) ? node->entity->name
                      : has_ordinary_name ? text_from_clang(arena, clang_getCursorSpelling(node->cursor))
                                          : "";
    return strcmp(own, name) == 0 ? node : NULL;
}

typedef struct {
    const char *name;
    bool is_found;
} MemberSearch;

static enum CXChildVisitResult find_member(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    MemberSearch *search = data;
    CXString name = clang_getCursorSpelling(cursor);
    search->is_found |= strcmp(clang_getCString(name), search->name) == 0;
    clang_disposeString(name);
    if (clang_getCursorKind(cursor) == CXCursor_CXXBaseSpecifier)
        clang_visitChildren(clang_getCursorReferenced(cursor), find_member, search);
    return CXChildVisit_Continue;
}

Entity *look_up(Arena *arena, const Node *node, const char *name)
{
    for (; node->parent; node = node->parent) {
        MemberSearch search = {name};
        if (is_function_kind(node->kind) && node->kind != CXCursor_FunctionDecl &&
            clang_isCursorDefinition(clang_getCursorSemanticParent(node->cursor)))
            clang_visitChildren(clang_getCursorSemanticParent(node->cursor), find_member, &search);
        const Node *found = NULL;
        for (Node **earlier = node->parent->children.items; *earlier != node; earlier++) {
            const Node *own = declaration_in(arena, *earlier, name);
            found = own ? own : found;
        }
        if (found || search.is_found)
            return search.is_found || is_function_kind(found->kind) ? NULL : found->entity;
    }
    return NULL;
}

bool has_entity(const Entities *entities, const Entity *entity)
{
    EACH (other, *entities)
        if (other == entity)
            return true;
    return false;
}

void add_entity(Arena *arena, Entities *entities, Entity *entity)
{
    if (!has_entity(entities, entity))
        PUSH(arena, *entities, entity);
}

const char *names_of(Arena *arena, Entities entities)
{
    Strings names = {0};
    EACH (entity, entities)
        PUSH(arena, names, entity->name);
    return strings_join(arena, &names, ", ");
}
