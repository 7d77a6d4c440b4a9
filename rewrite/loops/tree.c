#include "rewrite/loops/tree.h"

#include "rewrite/loops/syntax.h"
#include "toolchain/system/arguments.h"
#include "toolchain/system/json_file.h"

#include <string.h>

typedef struct {
    Tree *tree;
    Map entities;
    Entities all;
    Syntax *parent, *previous, *outermost;
    int depth;
} Reader;

static void locate(const Tree *tree, Syntax *node)
{
    CXSourceRange extent = clang_getCursorExtent(node->cursor);
    CXFile first, last, spelt_in;
    unsigned begin, end, written_end, name, spelt_at;
    clang_getExpansionLocation(clang_getRangeStart(extent), &first, NULL, NULL, &begin);
    clang_getExpansionLocation(clang_getRangeEnd(extent), &last, NULL, NULL, &end);
    node->begin = node->end = node->name_at = -1;
    if (!clang_File_isEqual(first, tree->clang_file) || !clang_File_isEqual(last, first))
        return;
    node->begin = (int)begin;
    node->end = (int)end;
    /* An end within a macro's argument is reported as the start of the call. */
    clang_getSpellingLocation(clang_getRangeEnd(extent), &spelt_in, NULL, NULL, &written_end);
    if ((written_end != end || !clang_File_isEqual(spelt_in, first)) && macro_call_at(tree, node->end))
        node->end = macro_call_at(tree, node->end)->end;
    clang_getFileLocation(clang_getCursorLocation(node->cursor), NULL, NULL, NULL, &name);
    clang_getSpellingLocation(clang_getCursorLocation(node->cursor), &spelt_in, NULL, NULL, &spelt_at);
    if (clang_File_isEqual(spelt_in, first) && spelt_at == name)
        node->name_at = (int)name;
}

static void link_entity(Reader *reader, Syntax *node)
{
    Arena *arena = reader->tree->arena;
    bool declares = clang_isDeclaration(node->kind);
    if (!declares && node->kind != CXCursor_DeclRefExpr && node->kind != CXCursor_MemberRefExpr &&
        !clang_isReference(node->kind))
        return;
    CXCursor declaration = clang_getCanonicalCursor(declares ? node->cursor : clang_getCursorReferenced(node->cursor));
    enum CXCursorKind kind = clang_getCursorKind(declaration);
    if (!clang_isDeclaration(kind))
        return;
    Entity *entity = map_get(&reader->entities, declaration.data[0]);
    if (!entity) {
        entity = NEW(arena, Entity);
        *entity = (Entity){text_from_clang(arena, clang_getCursorSpelling(declaration)), declaration};
        entity->is_automatic = kind == CXCursor_ParmDecl ||
                               (kind == CXCursor_VarDecl && !clang_Cursor_hasVarDeclGlobalStorage(declaration));
        map_put(arena, &reader->entities, declaration.data[0], entity);
        PUSH(arena, reader->all, entity);
        json_object_object_add(reader->tree->names, entity->name, NULL);
    }
    node->entity = entity;
    if (!declares)
        PUSH(arena, entity->uses, node);
    else if (!entity->declaration || clang_isCursorDefinition(node->cursor))
        entity->declaration = node;
}

static enum CXChildVisitResult read_node(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Reader *reader = data;
    Tree *tree = reader->tree;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (clang_isPreprocessing(kind))
        return CXChildVisit_Continue;
    if (!reader->depth && clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))) {
        json_object_object_add(tree->names, text_from_clang(tree->arena, clang_getCursorSpelling(cursor)), NULL);
        return CXChildVisit_Continue;
    }
    if (reader->depth == DEEPEST_SYNTAX) {
        reader->outermost->is_too_deep = true;
        return CXChildVisit_Break;
    }
    Syntax *node = NEW(tree->arena, Syntax);
    *node = (Syntax){cursor,
                     kind,
                     clang_getCanonicalType(clang_getCursorType(cursor)),
                     reader->parent,
                     .place = reader->parent->children.count,
                     .order = reader->previous->order + 1};
    locate(tree, node);
    link_entity(reader, node);
    PUSH(tree->arena, reader->parent->children, node);
    reader->previous = reader->previous->next = reader->parent = node;
    reader->outermost = reader->depth++ ? reader->outermost : node;
    clang_visitChildren(cursor, read_node, reader);
    reader->depth--;
    reader->parent = node->parent;
    node->last = reader->previous->order;
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult read_preprocessing(CXCursor cursor, CXCursor parent, CXClientData tree)
{
    (void)parent;
    if (clang_getCursorKind(cursor) == CXCursor_MacroDefinition ||
        clang_getCursorKind(cursor) == CXCursor_MacroExpansion)
        read_macro(tree, cursor);
    return CXChildVisit_Continue;
}

/* Word -> the offsets at which it stands, but no node names anything: in a pragma, in skipped code, in an argument that
 * a macro drops, or in an attribute. */
static json_object *unexplained_words(const Tree *tree)
{
    const Text *text = tree->text;
    bool *is_explained = NEW_ARRAY(tree->arena, bool, text->tokens.count + 1);
    EACH_NODE (node, tree->root)
        if (node->name_at > 0 && (node->entity || node->kind == CXCursor_LabelStmt || node->kind == CXCursor_LabelRef))
            is_explained[token_from(text, node->name_at)] = true;
    json_object *words = json_map(tree->arena);
    for (int i = 0; i < text->tokens.count; i++) {
        Token token = text->tokens.items[i];
        bool is_code = !token.directive || token.is_skipped ||
                       (starts_with(token.directive, "pragma ") && !is_rewrite_mark(text, token.begin));
        if (token.is_word && is_code && !is_explained[i])
            append_at(words, text_between(text, token.begin, token.end), json_object_new_int(token.begin));
    }
    return words;
}

static bool is_named_unseen(const Tree *tree, const Entity *entity, json_object *unexplained)
{
    const Syntax *function = entity->declaration ? enclosing_function(entity->declaration->parent) : NULL;
    JsonList offsets = list_at(tree->arena, unexplained, entity->name);
    EACH (offset, offsets)
        if (!function ||
            (json_object_get_int(offset) >= function->begin && json_object_get_int(offset) < function->end))
            return true;
    return false;
}

static void find_escapes(const Tree *tree, Entity *variable)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(variable->cursor));
    const Syntax *home = variable->declaration ? enclosing_function(variable->declaration) : NULL;
    variable->escapes = variable->has_unseen_uses || clang_getCursorLinkage(variable->cursor) == CXLinkage_External ||
                        clang_isVolatileQualifiedType(type) || type.kind == CXType_Atomic || is_reference(type) ||
                        clang_Cursor_hasAttrs(variable->cursor) || (tree->is_cpp && !clang_isPODType(type)) ||
                        (home ? home->is_too_deep : !tree->shows_all_uses);
    EACH (use, variable->uses) {
        Usage usage = usage_of(widest_place(use));
        variable->escapes |= usage == USED_BY_ADDRESS || (variable->is_automatic && enclosing_function(use) != home);
        variable->is_assigned |= usage == USED_FOR_WRITING || usage == USED_FOR_UPDATE;
    }
}

Tree *read_file_tree(Arena *arena, const Source *source, const char *path)
{
    Tree *tree = NEW(arena, Tree);
    *tree = (Tree){arena, parse_if_possible(arena, source, CXTranslationUnit_DetailedPreprocessingRecord),
                   .source = source, .macros = json_map(arena), .names = json_map(arena)};
    EditedFiles files = {0};
    if (tree->unit)
        add_files_of_unit(arena, &files, tree->unit);
    EACH (file, files)
        if (path ? strcmp(file->path, path) == 0 : file->is_source)
            tree->file = *file;
    if (!tree->file.path)
        return NULL;
    tree->clang_file = clang_getFile(tree->unit, tree->file.is_source ? source->file : path);
    tree->text = read_text(arena, &tree->file, tree->unit, tree->clang_file);
    tree->shown_name = shown_path(arena, tree->file.path);
    tree->first_error = first_error_in(arena, tree->unit);
    tree->root = NEW(arena, Syntax);
    *tree->root = (Syntax){clang_getTranslationUnitCursor(tree->unit), CXCursor_TranslationUnit};
    EACH (token, tree->text->tokens)
        if (token.is_word)
            json_object_object_add(tree->names, text_between(tree->text, token.begin, token.end), NULL);
    clang_visitChildren(tree->root->cursor, read_preprocessing, tree);
    tree->is_cpp = source->is_cpp;
    Reader reader = {tree, .parent = tree->root, .previous = tree->root};
    clang_visitChildren(tree->root->cursor, read_node, &reader);
    tree->root->last = reader.previous->order;
    tree->shows_all_uses = tree->file.is_source;
    EACH (declaration, tree->root->children)
        tree->shows_all_uses &= !declaration->is_too_deep;
    json_object *unexplained = unexplained_words(tree);
    EACH (entity, reader.all) {
        entity->has_unseen_uses = is_named_unseen(tree, entity, unexplained);
        if (is_variable_entity(entity))
            find_escapes(tree, entity);
    }
    return tree;
}
